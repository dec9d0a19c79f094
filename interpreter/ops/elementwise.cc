#include "interpreter/ops/elementwise.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "absl/types/span.h"
#include "hlo/number_format.h"
#include "interpreter/math/complex.h"
#include "interpreter/ops/op.h"
#include "interpreter/ops/scalar.h"
#include "interpreter/ops/scalar_ops.h"

namespace hlocheck::ops {
namespace {

uint8_t OutcomesOf(Direction direction) {
  switch (direction) {
    case Direction::kEq:
      return kEqual;
    case Direction::kNe:
      return kLess | kGreater | kUnordered;
    case Direction::kLt:
      return kLess;
    case Direction::kLe:
      return kLess | kEqual;
    case Direction::kGt:
      return kGreater;
    case Direction::kGe:
      return kGreater | kEqual;
  }
}

// A scalar operand, as of a select or a clamp, stands for every element.
Literal MapElements(const Scalar& s, const Shape& shape,
                    absl::Span<const Literal> operands) {
  Literal result = Literal::Uninitialized(shape);
  VisitElementFunction(s, [&]<typename F>(F function) {
    using Types = Signature<F>;
    const auto at = [&]<typename T>(T, int k, int64_t i) {
      const Literal& operand = operands[std::min(k, s.arity - 1)];
      return operand.data<T>()[operand.size() == 1 ? 0 : i];
    };
    const typename Types::Other other = {};
    for (int64_t i = 0;
         auto& element : result.mutable_data<typename Types::Out>()) {
      element = function(s, at(typename Types::First(), 0, i), at(other, 1, i),
                         at(other, 2, i));
      ++i;
    }
  });
  return result;
}

// A complex array as a vector of its parts, or the reverse. The carriers have
// the same bytes.
Literal CopyBytes(const Literal& operand, Shape shape) {
  Literal result = Literal::Uninitialized(std::move(shape));
  std::copy_n(operand.raw(), result.size() * CarrierSize(result.type()),
              result.mutable_raw());
  return result;
}

Shape PartsOf(const Shape& complex) {
  return Shape(RealType(complex.type()), {2 * complex.element_count()});
}

}  // namespace

Scalar ConversionOf(ElementType from, ElementType to) {
  Scalar s = {.row = RowOf(Opcode::kConvert),
              .from = from,
              .to = to,
              .bits = to == ElementType::kPred ? 1 : BitWidth(to)};
  if (IsFloat(to)) {
    const FloatFormat& format = FormatOf(to);
    s.format = {format.max, format.min_normal, format.epsilon,
                format.mantissa_bits};
  }
  return s;
}

Scalar ScalarOf(const Instruction& instruction, ElementType from,
                ElementType to) {
  const Attributes& attributes = instruction.attributes();
  Scalar s = ConversionOf(from, to);
  s.row = RowOf(instruction.opcode());
  s.arity = static_cast<int>(instruction.operand_count());
  if (instruction.opcode() == Opcode::kCompare) {
    s.outcomes = OutcomesOf(attributes.direction);
    s.total_order = attributes.comparison_type == ComparisonType::kTotalOrder;
    s.compares_with_itself = instruction.operand(0) == instruction.operand(1);
  } else if (instruction.opcode() == Opcode::kReducePrecision) {
    // No type has 64 bits of either.
    s.exponent_bits = std::min<int64_t>(attributes.exponent_bits, 64);
    s.mantissa_bits = std::min<int64_t>(attributes.mantissa_bits, 64);
  }
  return s;
}

bool HasElementFunction(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode();
  if (opcode != Opcode::kBitcastConvert)
    return RowOf(opcode) != nullptr && opcode != Opcode::kStochasticConvert;
  const ElementType from = instruction.operand(0)->type();
  return !IsComplex(from) && BitWidth(from) == BitWidth(instruction.type());
}

Literal Elementwise(const Op& op) {
  return MapElements(
      ScalarOf(op.instruction, op.operands.back().type(), op.shape.type()),
      op.shape, op.operands);
}

Literal BitcastConvert(const Op& op) {
  if (HasElementFunction(op.instruction)) return Elementwise(op);
  return Reinterpret(op.operands[0], BitWidth(op.operands[0].type()), op.shape,
                     BitWidth(op.shape.type()));
}

Literal StochasticConvert(const Op& op) {
  const Literal& random = op.operands[1];
  Literal result = Literal::Uninitialized(op.shape);
  for (int64_t i = 0; i < result.size(); ++i) {
    const double x = op.operands[0].GetDouble(i);
    double whole = std::trunc(std::fabs(x));
    if (std::isfinite(x)) {
      const double threshold =
          std::ldexp(std::fabs(x) - whole, BitWidth(random.type()));
      if (random.GetBits(i) < static_cast<uint64_t>(threshold)) ++whole;
    }
    result.SetDouble(i, std::copysign(whole, x));
  }
  return result;
}

Literal Convert(const Literal& operand, ElementType type) {
  if (operand.type() == type) return operand;
  return MapElements(ConversionOf(operand.type(), type),
                     Shape(type, operand.shape().dims()), {&operand, 1});
}

Literal RoundResult(Literal wide, const Shape& shape) {
  if (wide.type() == ElementType::kF64) {
    for (double& x : wide.mutable_data<double>()) x = Canonical(x);
  } else if (wide.type() == ElementType::kC128) {
    for (math::Complex& z : wide.mutable_data<math::Complex>())
      z = {Canonical(z.real()), Canonical(z.imag())};
  }
  return Convert(wide, shape.type()).Reshaped(shape);
}

Literal Reinterpret(const Literal& operand, int operand_pitch,
                    const Shape& shape, int pitch) {
  if (IsComplex(operand.type())) {
    return Reinterpret(CopyBytes(operand, PartsOf(operand.shape())),
                       operand_pitch / 2, shape, pitch);
  }
  if (IsComplex(shape.type())) {
    return CopyBytes(
        Reinterpret(operand, operand_pitch, PartsOf(shape), pitch / 2), shape);
  }
  const int width = BitWidth(shape.type());
  Literal result = Literal::Uninitialized(shape);
  unsigned __int128 stream = 0;
  int held = 0;
  for (int64_t i = 0, next = 0; i < result.size(); ++i) {
    for (; held < pitch; held += operand_pitch) {
      stream |= static_cast<unsigned __int128>(operand.GetBits(next++)) << held;
    }
    result.SetBits(i, WrapUnsigned(static_cast<uint64_t>(stream), width));
    stream >>= pitch;
    held -= pitch;
  }
  return result;
}

}  // namespace hlocheck::ops
