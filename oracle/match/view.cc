#include "oracle/match/view.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "hlo/dims.h"
#include "interpreter/ops/bitcast.h"

namespace hlocheck {
namespace {

using enum Opcode;
// The axes that make up each dimension.
using Dimensions = absl::InlinedVector<View::Axes, 4>;

std::optional<Dimensions> Split(View::Axes axes, DimSpan sizes) {
  Dimensions dimensions;
  auto* axis = axes.begin();
  for (int64_t rest : sizes) {
    View::Axes& own = dimensions.emplace_back();
    while (rest > 1) {
      if (rest % axis->size == 0) {
        rest /= axis->size;
        own.push_back(*axis++);
      } else if (axis->size % rest == 0) {
        axis->size /= rest;
        own.push_back({std::exchange(rest, 1), axis->stride * axis->size});
      } else {
        return std::nullopt;
      }
    }
  }
  return dimensions;
}

View Join(int64_t origin, const Dimensions& dimensions) {
  View view = {.origin = origin};
  for (const View::Axes& axes : dimensions) {
    for (const View::Axis& axis : axes) {
      if (axis.size == 1) continue;
      if (!view.axes.empty() &&
          view.axes.back().stride == axis.stride * axis.size) {
        view.axes.back() = {view.axes.back().size * axis.size, axis.stride};
      } else {
        view.axes.push_back(axis);
      }
    }
  }
  return view;
}

std::optional<View> Transpose(const View& view, DimSpan sizes,
                              DimSpan permutation) {
  if (std::ranges::is_sorted(permutation)) return view;
  const std::optional<Dimensions> from = Split(view.axes, sizes);
  if (!from) return std::nullopt;
  Dimensions to;
  for (const int64_t d : permutation) to.push_back((*from)[d]);
  return Join(view.origin, to);
}

// The elements keep their order in memory.
std::optional<View> Bitcast(const View& view, const Shape& from,
                            const Shape& to) {
  const std::optional<View> memory =
      Transpose(view, from.dims(), ops::MajorToMinor(from));
  if (!memory) return std::nullopt;
  const Dims order = ops::MajorToMinor(to);
  return Transpose(*memory, Pick(to.dims(), order), InversePermutation(order));
}

View Broadcast(int64_t origin, const Dimensions& from, const Instruction& op) {
  Dimensions to;
  for (int64_t d = 0; d < op.shape().rank(); ++d) {
    const int64_t source = IndexOf(op.dimensions(), d);
    to.push_back(source < 0 || from[source].empty()
                     ? View::Axes{{op.shape().dim(d), 0}}
                     : from[source]);
  }
  return Join(origin, to);
}

View Reverse(int64_t origin, Dimensions dimensions, DimSpan reversed) {
  for (const int64_t d : reversed) {
    for (View::Axis& axis : dimensions[d]) {
      origin += (axis.size - 1) * axis.stride;
      axis.stride = -axis.stride;
    }
  }
  return Join(origin, dimensions);
}

std::optional<View> Slice(int64_t origin, Dimensions dimensions,
                          const Instruction& op) {
  for (int64_t d = 0; d < op.shape().rank(); ++d) {
    const int64_t size = op.shape().dim(d);
    if (size == op.operand(0)->shape().dim(d)) continue;
    if (dimensions[d].size() != 1) return std::nullopt;
    const SliceDim& slice = op.attributes().slice[d];
    View::Axis& axis = dimensions[d][0];
    origin += slice.start * axis.stride;
    axis = {size, size == 1 ? 0 : axis.stride * slice.stride};
  }
  return Join(origin, dimensions);
}

bool IsPlainArray(const Shape& shape) {
  return shape.is_array() && shape.is_static() && shape.element_count() > 0;
}

bool IsDense(const Shape& shape) {
  return shape.layout_details().tiles.empty() &&
         shape.layout_details().element_size_in_bits == 0 &&
         shape.layout_details().level_types.empty();
}

}  // namespace

View View::Whole(int64_t count) { return Join(0, {{{count, 1}}}); }

int64_t View::OffsetInBase(int64_t offset) const {
  int64_t result = origin;
  for (const Axis& axis : std::views::reverse(axes)) {
    result += offset % axis.size * axis.stride;
    offset /= axis.size;
  }
  return result;
}

bool IsView(const Instruction& instruction) {
  constexpr Opcode kViews[] = {kBitcast, kBroadcast, kReshape,
                               kReverse, kSlice,     kTranspose};
  if (std::ranges::count(kViews, instruction.opcode()) == 0) return false;
  const Shape& from = instruction.operand(0)->shape();
  const Shape& to = instruction.shape();
  return IsPlainArray(from) && IsPlainArray(to) && from.type() == to.type() &&
         (instruction.opcode() != kBitcast ||
          (from.element_count() == to.element_count() && IsDense(from) &&
           IsDense(to)));
}

std::optional<View> ViewThrough(const Instruction& instruction,
                                const View& operand) {
  const Shape& from = instruction.operand(0)->shape();
  const Opcode opcode = instruction.opcode();
  if (opcode == kReshape) return operand;
  if (opcode == kTranspose)
    return Transpose(operand, from.dims(), instruction.dimensions());
  if (opcode == kBitcast) return Bitcast(operand, from, instruction.shape());
  const std::optional<Dimensions> dimensions = Split(operand.axes, from.dims());
  if (!dimensions) return std::nullopt;
  if (opcode == kBroadcast)
    return Broadcast(operand.origin, *dimensions, instruction);
  if (opcode == kReverse)
    return Reverse(operand.origin, *dimensions, instruction.dimensions());
  return Slice(operand.origin, *dimensions, instruction);
}

}  // namespace hlocheck
