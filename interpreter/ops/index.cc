#include "interpreter/ops/index.h"

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <vector>

#include "absl/types/span.h"
#include "hlo/dims.h"

namespace hlocheck::ops {

std::vector<int64_t> OffsetsAlong(DimSpan sizes, DimSpan dimensions) {
  const Dims along = Pick(sizes, dimensions);
  if (IsEmpty(along)) return {};
  std::vector<int64_t> offsets(Product(along));
  if (IsEmpty(sizes)) return offsets;
  const Dims strides = RowMajorStrides(sizes);
  int64_t done = 1;
  for (const int64_t d : std::views::reverse(dimensions)) {
    for (int64_t i = done; i < done * sizes[d]; ++i)
      offsets[i] = offsets[i - done] + strides[d];
    done *= sizes[d];
  }
  return offsets;
}

Landing::Landing(__int128 start, __int128 distance, int64_t points,
                 int64_t size) {
  const auto points_before = [&](int64_t place) -> int64_t {
    return std::clamp<__int128>((place - start + distance - 1) / distance, 0,
                                points);
  };
  first = points_before(0);
  count = points_before(size) - first;
  if (count > 0) position = static_cast<int64_t>(start + first * distance);
  if (count > 1) step = static_cast<int64_t>(distance);
}

Literal Take(const Literal& operand, absl::Span<const int64_t> offsets,
             const Dims& sizes) {
  Literal result = Literal::Uninitialized(Shape(operand.type(), sizes));
  VisitCarrier(operand.type(), [&]<typename T>(T) {
    std::ranges::transform(
        offsets, result.mutable_data<T>().begin(),
        [in = operand.data<T>()](int64_t i) { return in[i]; });
  });
  return result;
}

Literal Fill(const Literal& scalar, const Dims& sizes) {
  Literal result = Literal::Uninitialized(Shape(scalar.type(), sizes));
  VisitCarrier(scalar.type(), [&]<typename T>(T) {
    std::ranges::fill(result.mutable_data<T>(), scalar.data<T>()[0]);
  });
  return result;
}

}  // namespace hlocheck::ops
