// Elementwise ops: where special values and unspecified cases enter. The radii
// themselves come from real_radius.cc and complex_radius.cc.
#include <algorithm>
#include <cmath>

#include "base/status_macros.h"
#include "hlo/number_format.h"
#include "oracle/enclosure/ops.h"

namespace hlocheck {
namespace {

using enum Opcode;

const Literal& Operand(const EnclosedOp& op, int64_t k) {
  return op.operands[k].center();
}

bool FitsInteger(double value, ElementType type) {
  const double beyond =
      std::ldexp(1.0, BitWidth(type) - (IsSigned(type) ? 1 : 0));
  return std::trunc(value) >= static_cast<double>(MinInteger(type)) &&
         value < beyond;
}

// For an integer result.
bool IsUnspecified(const EnclosedOp& op, ElementType type, int64_t i) {
  switch (op.opcode()) {
    case kDivide:
    case kRemainder: {
      const int64_t divisor = Operand(op, 1).GetInt(i);
      return divisor == 0 ||
             (divisor == -1 && Operand(op, 0).GetInt(i) == MinInteger(type));
    }
    case kPower: {
      const int64_t exponent = Operand(op, 1).GetInt(i);
      return exponent < 0 || exponent >= BitWidth(type);
    }
    case kConvert:
    case kStochasticConvert:
      return IsInexact(Operand(op, 0).type()) &&
             !FitsInteger(Operand(op, 0).GetDouble(i), type);
    default:
      return false;
  }
}

// Whether the result hangs on the sign of a zero or on the bits of a NaN.
bool ReadsOpenBits(const EnclosedOp& op, int64_t i) {
  const auto open = [&](int64_t k) {
    return BitsAreOpen(op.relaxations(), Operand(op, k), i);
  };
  if (op.opcode() == kCompare) {
    if (op.attributes().comparison_type != ComparisonType::kTotalOrder)
      return false;
    return (open(0) && (open(1) || IsNanAt(Operand(op, 0), i))) ||
           (open(1) && IsNanAt(Operand(op, 1), i));
  }
  // The side of a branch cut.
  const bool has_cuts =
      op.opcode() == kAtan2 ||
      (IsTranscendental(op.opcode()) && IsComplex(Operand(op, 0).type()));
  return has_cuts && op.relaxations().special_values &&
         (open(0) || open(std::ssize(op.operands) - 1));
}

double LeastNormal(int64_t exponent_bits) {
  return std::ldexp(1, 2 - (1 << (std::min<int64_t>(exponent_bits, 11) - 1)));
}

// The usual formulas for complex numbers square the parts of their operands.
bool SquaresOutOfRange(const EnclosedOp& op, int64_t i) {
  if (!IsComplex(Operand(op, 0).type()) ||
      !(IsTranscendental(op.opcode()) || op.opcode() == kDivide ||
        op.opcode() == kAbs || op.opcode() == kSign))
    return false;
  const FloatFormat& format = FormatOf(Operand(op, 0).type());
  for (int64_t k = 0; k < std::ssize(op.operands); ++k) {
    const double size = MagnitudeAt(Operand(op, k), op.Offset(k, i));
    if (2 * size > std::sqrt(format.max) ||
        (size > 0 && size < std::sqrt(format.min_normal)))
      return true;
  }
  return false;
}

void AllowSpecialResult(const EnclosedOp& op, Enclosure& result, int64_t i) {
  bool infinite_operand = false;
  bool zero_operand = false;
  double largest = 0;
  for (int64_t k = 0; k < std::ssize(op.operands); ++k) {
    const double magnitude = MagnitudeAt(Operand(op, k), op.Offset(k, i));
    infinite_operand |= std::isinf(magnitude);
    zero_operand |= magnitude == 0;
    largest = std::max(largest, magnitude);
  }
  const Literal& center = result.center();
  if (infinite_operand && IsFloat(center.type()) && !IsNanAt(center, i)) {
    // A mask's infinity goes on being exact, up to the exponential that ends
    // it.
    const bool vanished = IsFiniteAt(center, i) && op.may_round;
    if (vanished && op.opcode() != kExponential) result.Widen(i, kOpen);
    return;
  }
  if (SquaresOutOfRange(op, i)) result.Widen(i, kOpen);
  const double least = FormatOf(center.type()).min_positive;
  if (op.opcode() == kMultiply && zero_operand) {
    // The zero may be a product that underflowed when constants were folded.
    result.Widen(i,
                 result.radius(i) + largest * LargestUnderflow(center.type()));
  }
  if (op.opcode() == kReducePrecision &&
      largest < std::max(LeastNormal(op.attributes().exponent_bits),
                         FormatOf(center.type()).min_normal)) {
    // In a wider type it flushes a subnormal, or rounds it at another bit.
    result.Widen(i,
                 result.radius(i) + std::max(largest, MagnitudeAt(center, i)));
  }
  const bool is_sum = op.opcode() == kAdd || op.opcode() == kSubtract;
  const bool may_have_underflowed =
      op.may_round && !is_sum && !zero_operand && MagnitudeAt(center, i) == 0;
  if (may_have_underflowed) result.Widen(i, least);
  AllowSpecialValues(result, i);
}

double SelectRadius(const EnclosedOp& op, int64_t i) {
  const int64_t at = op.Offset(0, i);
  const bool first = Operand(op, 0).GetInt(at) != 0;
  const Enclosure& chosen = op.operands[first ? 1 : 2];
  const Enclosure& other = op.operands[first ? 2 : 1];
  if (op.operands[0].radius(at) == 0) return chosen.radius(i);
  double apart = Distance(chosen.center(), i, other.center(), i);
  if (apart == 0 && !SameElement(chosen.center(), i, other.center(), i)) {
    apart = FormatOf(chosen.center().type()).min_positive;  // Opposite zeros.
  }
  return std::max(chosen.radius(i), apart + other.radius(i));
}

}  // namespace

absl::StatusOr<Enclosure> EncloseElementwise(const EnclosedOp& op) {
  ASSIGN_OR_RETURN(const Literal center, op.Center());
  const ElementType type = center.type();
  const Relaxations& relaxations = op.relaxations();
  Enclosure result(center);

  if (op.rounds || !AllExact(op.operands)) {
    const bool complex = IsComplex(type) || IsComplex(Operand(op, 0).type());
    Literal radii =
        Literal::Uninitialized(Shape(ElementType::kF64, center.shape().dims()));
    const absl::Span<double> radius = radii.mutable_data<double>();
    for (int64_t i = 0; i < center.size(); ++i) {
      radius[i] = op.opcode() == kSelect ? SelectRadius(op, i)
                  : complex              ? ComplexRadius(op, center, i)
                                         : RealRadius(op, center, i);
    }
    result = Enclosure(center, std::move(radii));
  }
  if (op.opcode() == kSelect) return result;

  const bool unspecified = relaxations.unspecified && IsInteger(type);
  const bool open_bits = (relaxations.special_values || relaxations.nan_bits) &&
                         IsInexact(Operand(op, 0).type());
  const bool special = relaxations.special_values && IsInexact(type);
  for (int64_t i = 0;
       (unspecified || open_bits || special) && i < center.size(); ++i) {
    if ((unspecified && IsUnspecified(op, type, i)) ||
        (open_bits && ReadsOpenBits(op, i)))
      result.Widen(i, kOpen);
    if (special) AllowSpecialResult(op, result, i);
  }
  return result;
}

}  // namespace hlocheck
