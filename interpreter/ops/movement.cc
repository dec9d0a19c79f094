#include "interpreter/ops/movement.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "hlo/dims.h"
#include "interpreter/ops/index.h"
#include "interpreter/ops/indexing.h"
#include "interpreter/ops/op.h"

namespace hlocheck::ops {
namespace {

Index Same(Index i) { return i; }

// result[i] = operands[k][from(i)]
void Read(const Op& op, IndexMap& map, int64_t k, IndexMap::Function from) {
  map.Copy(k, op.shape.dims(), from, Same);
}

Index Plus(Index i, const Index& start) {
  for (size_t d = 0; d < i.size(); ++d) i[d] += start[d];
  return i;
}

// The starts are scalars, or one vector. Each is clamped so that the box fits.
Index ClampedStart(absl::Span<const Literal> starts, DimSpan box,
                   DimSpan sizes) {
  Index start(sizes.size());
  for (size_t d = 0; d < sizes.size(); ++d) {
    const int64_t asked =
        starts.size() == 1 ? starts[0].GetInt(d) : starts[d].GetInt(0);
    start[d] = std::clamp<int64_t>(asked, 0, sizes[d] - box[d]);
  }
  return start;
}

}  // namespace

void Mover::Copy(int64_t k, DimSpan box, Function from, Function to) {
  ForEachIndex(box, [&](const Index& i) {
    result().SetFrom(OffsetOf(to(i), op_.shape.dims()), op_.operands[k],
                     OffsetOf(from(i), op_.sizes(k)));
  });
}

void Mover::StartAs(int64_t k) {
  result_ = std::exchange(op_.operands[k], Literal()).Reshaped(op_.shape);
}

Literal& Mover::result() {
  if (result_.shape().is_tuple()) result_ = Literal::Uninitialized(op_.shape);
  return result_;
}

void Reshape(const Op&, IndexMap& map) { map.StartAs(0); }

void Broadcast(const Op& op, IndexMap& map) {
  Read(op, map, 0, [&](const Index& i) { return Pick(i, op.dimensions()); });
}

void Transpose(const Op& op, IndexMap& map) {
  const Dims inverse = InversePermutation(op.dimensions());
  Read(op, map, 0, [&](const Index& i) { return Pick(i, inverse); });
}

void Reverse(const Op& op, IndexMap& map) {
  Read(op, map, 0, [&](Index i) {
    for (const int64_t d : op.dimensions()) i[d] = op.shape.dim(d) - 1 - i[d];
    return i;
  });
}

void Slice(const Op& op, IndexMap& map) {
  const std::vector<SliceDim>& slice = op.attributes().slice;
  Read(op, map, 0, [&](Index i) {
    for (size_t d = 0; d < i.size(); ++d)
      i[d] = slice[d].start + i[d] * slice[d].stride;
    return i;
  });
}

void DynamicSlice(const Op& op, IndexMap& map) {
  const Index start =
      ClampedStart(op.operands.subspan(1), op.shape.dims(), op.sizes(0));
  Read(op, map, 0, [&](Index i) { return Plus(std::move(i), start); });
}

void DynamicUpdateSlice(const Op& op, IndexMap& map) {
  const Index start =
      ClampedStart(op.operands.subspan(2), op.sizes(1), op.shape.dims());
  map.StartAs(0);
  map.Copy(1, op.sizes(1), Same,
           [&](Index i) { return Plus(std::move(i), start); });
}

void Concatenate(const Op& op, IndexMap& map) {
  const int64_t along = op.dimensions()[0];
  Index start(op.shape.rank(), 0);
  for (int64_t k = 0; k < std::ssize(op.operands); ++k) {
    map.Copy(k, op.sizes(k), Same,
             [&](Index i) { return Plus(std::move(i), start); });
    start[along] += op.sizes(k)[along];
  }
}

// Element i lands at low + i * (interior + 1). Negative padding cuts some off.
void Pad(const Op& op, IndexMap& map) {
  Read(op, map, 1, [](const Index&) { return Index(); });
  Dims kept, first, position, step;
  for (int64_t d = 0; const PadDim& padding : op.attributes().padding) {
    const Landing landing(padding.low,
                          static_cast<__int128>(padding.interior) + 1,
                          op.sizes(0)[d], op.shape.dim(d));
    kept.push_back(landing.count);
    first.push_back(landing.first);
    position.push_back(landing.position);
    step.push_back(landing.step);
    ++d;
  }
  map.Copy(
      0, kept, [&](Index i) { return Plus(std::move(i), first); },
      [&](Index i) {
        for (size_t d = 0; d < i.size(); ++d)
          i[d] = position[d] + i[d] * step[d];
        return i;
      });
}

// Each window's start is clamped so that it fits.
void Gather(const Op& op, IndexMap& map) {
  const IndexedWindows windows(op.sizes(0), op.operands[1], op.shape.dims(),
                               op.attributes().indexing);
  windows.ForEach([&](const IndexedWindows::Window& window) {
    const Index start = Unravel(window.in_operand, op.sizes(0));
    const Index corner = Unravel(window.in_pack, op.shape.dims());
    map.Copy(
        0, windows.sizes(), [&](Index i) { return Plus(std::move(i), start); },
        [&](const Index& i) { return windows.InPack(corner, i); });
  });
}

}  // namespace hlocheck::ops
