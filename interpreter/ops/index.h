// Indices into arrays, and the row-major offsets that they stand for.
#ifndef HLOCHECK_INTERPRETER_OPS_INDEX_H_
#define HLOCHECK_INTERPRETER_OPS_INDEX_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "hlo/dims.h"
#include "hlo/literal.h"
#include "hlo/shape.h"

namespace hlocheck::ops {

using Index = Dims;

inline bool IsEmpty(DimSpan sizes) { return std::ranges::count(sizes, 0) > 0; }

// In row-major order.
template <typename Visitor>
void ForEachIndex(DimSpan sizes, Visitor visit) {
  if (IsEmpty(sizes)) return;
  Index index(sizes.size(), 0);
  do {
    visit(std::as_const(index));
  } while (NextIndex(index, sizes));
}

inline int64_t OffsetOf(DimSpan index, DimSpan sizes) {
  int64_t offset = 0;
  for (size_t d = 0; d < sizes.size(); ++d)
    offset = offset * sizes[d] + index[d];
  return offset;
}

// The offsets of the indices that are 0 but along `dimensions`, the last of
// which runs fastest. An offset is the sum of those along disjoint dimensions.
std::vector<int64_t> OffsetsAlong(DimSpan sizes, DimSpan dimensions);

// Of the points at `start`, `start + distance` and so on, those in [0, size).
struct Landing {
  Landing(__int128 start, __int128 distance, int64_t points, int64_t size);

  int64_t first;         // The number of the first of them,
  int64_t position = 0;  // and where it is.
  int64_t count;
  // The distance if it is ever taken; else 1, which cannot overflow a stride.
  int64_t step = 1;
};

// An array of these sizes whose element i is the operand's element offsets[i].
Literal Take(const Literal& operand, absl::Span<const int64_t> offsets,
             const Dims& sizes);
// An array of these sizes whose every element is `scalar`.
Literal Fill(const Literal& scalar, const Dims& sizes);

}  // namespace hlocheck::ops

#endif  // HLOCHECK_INTERPRETER_OPS_INDEX_H_
