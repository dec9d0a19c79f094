#include "interpreter/ops/movement.h"

#include <algorithm>
#include <numeric>
#include <string>

#include "absl/strings/str_cat.h"
#include "hlo/dims.h"
#include "interpreter/ops/conversion.h"

namespace hlocheck::ops {
namespace {

View ReversedView(DimSpan operand, DimSpan dimensions) {
  View view = WholeView(operand);
  for (const int64_t d : dimensions) {
    view.offset += (operand[d] - 1) * view.strides[d];
    view.strides[d] = -view.strides[d];
  }
  return view;
}

View SlicedView(DimSpan operand, absl::Span<const SliceDim> slice) {
  View view = WholeView(operand);
  for (size_t d = 0; d < slice.size(); ++d) {
    view.offset += slice[d].start * view.strides[d];
    // A stride past the end is never taken, and might overflow.
    view.strides[d] *= std::min(slice[d].stride, operand[d]);
  }
  return view;
}

// The dimensions from the outermost in memory to the innermost.
Dims MajorToMinor(const Shape& shape) {
  Dims order = shape.minor_to_major();
  std::ranges::reverse(order);
  return order;
}

// The bits from one element in memory to the next. Narrow ones take a byte
// each, unless the layout packs them.
int Pitch(const Shape& shape) {
  const int width = BitWidth(shape.type());
  const bool packed =
      width < 8 && shape.layout_details().element_size_in_bits == width;
  return packed ? width : 8 * ByteWidth(shape.type());
}

// A tile of one dimension only pads the end of an array of one or none.
bool TilesMoveElements(const Shape& shape) {
  return shape.rank() > 1 && !shape.layout_details().tiles.empty();
}

}  // namespace

View BroadcastView(DimSpan operand, DimSpan dimensions, int64_t rank) {
  const View whole = WholeView(operand);
  View view = {0, Dims(rank, 0)};
  for (size_t d = 0; d < dimensions.size(); ++d) {
    view.strides[dimensions[d]] = whole.strides[d];
  }
  return view;
}

View ClampedView(DimSpan operand, absl::Span<const Literal> starts,
                 DimSpan sizes) {
  View view = WholeView(operand);
  for (size_t d = 0; d < operand.size(); ++d) {
    const int64_t start =
        starts.size() == 1 ? starts[0].GetInt(d) : starts[d].GetInt(0);
    view.offset +=
        std::clamp<int64_t>(start, 0, operand[d] - sizes[d]) * view.strides[d];
  }
  return view;
}

std::optional<View> ResultView(const Instruction& instruction,
                               absl::Span<const Literal> operands) {
  const Dims& operand = operands[0].shape().dims();
  const Shape& shape = instruction.shape();
  switch (instruction.opcode()) {
    case Opcode::kBroadcast:
      return BroadcastView(operand, instruction.dimensions(), shape.rank());
    case Opcode::kTranspose:
      return View{0,
                  Pick(WholeView(operand).strides, instruction.dimensions())};
    case Opcode::kReverse:
      return ReversedView(operand, instruction.dimensions());
    case Opcode::kSlice:
      return SlicedView(operand, instruction.attributes().slice);
    case Opcode::kDynamicSlice:
      return ClampedView(operand, operands.subspan(1), shape.dims());
    default:
      return std::nullopt;
  }
}

Literal DynamicUpdateSlice(Literal operand, const Literal& update,
                           absl::Span<const Literal> starts) {
  const Dims& sizes = update.shape().dims();
  CopyBlock(sizes, update, WholeView(sizes), operand,
            ClampedView(operand.shape().dims(), starts, sizes));
  return operand;
}

Literal Concatenate(absl::Span<const Literal> operands, int64_t dimension,
                    const Shape& shape) {
  Literal result = Literal::Uninitialized(shape);
  View rest = WholeView(shape.dims());
  for (const Literal& operand : operands) {
    const Dims& sizes = operand.shape().dims();
    CopyBlock(sizes, operand, WholeView(sizes), result, rest);
    rest.offset += sizes[dimension] * rest.strides[dimension];
  }
  return result;
}

Literal Pad(const Literal& operand, const Literal& value,
            absl::Span<const PadDim> padding, const Shape& shape) {
  Literal result = Fill(value, shape.dims());
  Dims kept = operand.shape().dims();
  View from = WholeView(kept);
  View to = WholeView(shape.dims());
  for (int64_t d = 0; d < shape.rank(); ++d) {
    // Negative padding cuts some elements off.
    const Landing landing(padding[d].low,
                          static_cast<__int128>(padding[d].interior) + 1,
                          kept[d], shape.dim(d));
    if (landing.count == 0) return result;
    kept[d] = landing.count;
    from.offset += landing.first * from.strides[d];
    to.offset += landing.position * to.strides[d];
    to.strides[d] *= landing.step;
  }
  CopyBlock(kept, operand, from, result, to);
  return result;
}

Literal Iota(const Shape& shape, int64_t dimension) {
  const Shape line_shape(ElementType::kS64, {shape.dim(dimension)});
  Literal line = Literal::Uninitialized(line_shape);
  const absl::Span<int64_t> numbers = line.mutable_data<int64_t>();
  std::iota(numbers.begin(), numbers.end(), int64_t{0});
  return Read(Convert(line, shape.type()),
              BroadcastView(line_shape.dims(), {dimension}, shape.rank()),
              shape.dims());
}

Literal Bitcast(const Literal& operand, const Shape& from, const Shape& to) {
  if (!to.is_array()) return operand;
  const Literal memory = Transpose(operand, MajorToMinor(from));
  const Dims order = MajorToMinor(to);
  const Shape laid_out(to.type(), Pick(to.dims(), order));
  // `from` lends only its layout, and may be of another type than the operand.
  const int pitch = Pitch(from.WithType(operand.type()));
  const bool same_elements = operand.type() == to.type() &&
                             pitch == Pitch(to) &&
                             operand.size() == to.element_count();
  return Transpose(same_elements
                       ? memory.Reshaped(laid_out)
                       : Reinterpret(memory, pitch, laid_out, Pitch(to)),
                   InversePermutation(order));
}

bool IsPlainBitcast(const Shape& from, const Shape& to) {
  if (!from.is_array() || !to.is_array()) return Compatible(from, to);
  if (TilesMoveElements(from) || TilesMoveElements(to)) {
    const auto sizes = [](const Shape& s) {
      return Pick(s.dims(), MajorToMinor(s));
    };
    return sizes(from) == sizes(to) && Pitch(from) == Pitch(to) &&
           from.layout_details() == to.layout_details();
  }
  const auto bits = [](const Shape& s) {
    return static_cast<__int128>(s.element_count()) * Pitch(s);
  };
  return bits(to) <= bits(from);
}

}  // namespace hlocheck::ops
