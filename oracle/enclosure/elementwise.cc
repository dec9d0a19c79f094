// Elementwise ops: where special values and unspecified cases enter. The radii
// themselves come from radius.cc.
#include "interpreter/ops/elementwise.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>

#include "absl/status/statusor.h"
#include "base/status_macros.h"
#include "hlo/literal.h"
#include "hlo/number_format.h"
#include "interpreter/ops/scalar.h"
#include "interpreter/ops/scalar_ops.h"
#include "oracle/enclosure/enclosure.h"
#include "oracle/enclosure/ops.h"
#include "oracle/enclosure/relaxations.h"

namespace hlocheck {
namespace {

using enum Opcode;

const Literal& Operand(const EnclosedOp& op, int64_t k) {
  return op.operands[k].center();
}

// Whether the result hangs on the sign of a zero or on the bits of a NaN.
bool ReadsOpenBits(const EnclosedOp& op, int64_t i) {
  const auto open = [&](int64_t k) {
    return BitsAreOpen(op.relaxations(), Operand(op, k), i);
  };
  if (op.opcode() != kCompare)
    return open(0) || open(std::ssize(op.operands) - 1);
  return (open(0) && (open(1) || IsNanAt(Operand(op, 0), i))) ||
         (open(1) && IsNanAt(Operand(op, 1), i));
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
  bool zero_constant = false;
  const InstructionFilter& may_be_constant = op.relaxations().may_be_constant;
  double largest = 0;
  for (int64_t k = 0; k < std::ssize(op.operands); ++k) {
    const double magnitude = MagnitudeAt(Operand(op, k), op.Offset(k, i));
    infinite_operand |= std::isinf(magnitude);
    zero_operand |= magnitude == 0;
    zero_constant |= magnitude == 0 && op.opcode() == kMultiply &&
                     (!may_be_constant || k >= op.instruction.operand_count() ||
                      may_be_constant(*op.instruction.operand(k)));
    largest = std::max(largest, magnitude);
  }
  const Literal& center = result.center();
  if (infinite_operand && IsFloat(center.type()) && !IsNanAt(center, i)) {
    // A mask's infinity goes on being exact, up to the exponential or the
    // division that ends it.
    const bool vanished = IsFiniteAt(center, i) && op.may_round;
    if (vanished && !IsAmong(op.opcode(), {kExponential, kDivide}))
      result.Widen(i, kOpen);
    return;
  }
  if (SquaresOutOfRange(op, i)) result.Widen(i, kOpen);
  const double least = FormatOf(center.type()).min_positive;
  if (zero_constant) {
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
  const bool is_sum = ops::RowOf(op.opcode())->rounding == ops::Rounding::kSum;
  const bool may_have_underflowed =
      op.may_round && !is_sum && !zero_operand && MagnitudeAt(center, i) == 0;
  if (may_have_underflowed) result.Widen(i, least);
  AllowSpecialValues(result, i);
}

// A ball around zero is rounded to zeros of both signs.
void AllowEitherZero(const EnclosedOp& op, Enclosure& result) {
  const Enclosure& x = op.operands[0];
  if (x.is_exact() ||
      (op.opcode() != kRoundNearestAfz && op.opcode() != kRoundNearestEven))
    return;
  for (int64_t i = 0; i < x.size(); ++i) {
    if (x.radius(i) > 0 && MagnitudeAt(x.center(), i) <= x.radius(i))
      result.Widen(i, FormatOf(result.shape().type()).min_positive);
  }
}

}  // namespace

absl::StatusOr<Enclosure> EncloseElementwise(const EnclosedOp& op) {
  ASSIGN_OR_RETURN(const Literal center, op.Center());
  const ops::Scalar scalar = ops::ScalarOf(
      op.instruction, op.operands.back().shape().type(), center.type());
  Enclosure result =
      op.rounds || !AllExact(op.operands)
          ? Enclosure(center, ElementwiseRadii(op, scalar, center))
          : Enclosure(center);
  if (op.opcode() == kSelect) return result;
  AllowEitherZero(op, result);

  const Relaxations& relaxations = op.relaxations();
  if (op.unspecified && IsInteger(scalar.to) &&
      scalar.row->unspecified != nullptr) {
    for (int64_t i = 0; i < center.size(); ++i) {
      if (scalar.row->unspecified(scalar, Operand(op, 0),
                                  op.operands.back().center(), i))
        result.Widen(i, kOpen);
    }
  }
  // On which side of a branch cut an operand is hangs on the sign of a zero.
  const bool has_cuts = op.opcode() == kAtan2 ||
                        (scalar.row->rounding == ops::Rounding::kLibrary &&
                         IsComplex(scalar.from));
  if ((relaxations.special_values && has_cuts) ||
      ((relaxations.special_values || relaxations.nan_bits) &&
       scalar.total_order)) {
    for (int64_t i = 0; i < center.size(); ++i) {
      if (ReadsOpenBits(op, i)) result.Widen(i, kOpen);
    }
  }
  if (relaxations.special_values && IsInexact(scalar.to)) {
    const auto allow = [&](int64_t i) { AllowSpecialResult(op, result, i); };
    // Only these make an ordinary result of a special operand.
    if (IsComplex(scalar.from) || op.opcode() == kReducePrecision ||
        (scalar.row->rounding == ops::Rounding::kLibrary &&
         !std::ranges::all_of(op.operands, IsFinite, &Enclosure::center))) {
      for (int64_t i = 0; i < center.size(); ++i) allow(i);
    } else {
      ForEachNearlySpecial(result, allow);
    }
  }
  return result;
}

}  // namespace hlocheck
