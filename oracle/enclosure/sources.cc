// Constants and iotas.
#include <cmath>

#include "base/status_macros.h"
#include "hlo/number_format.h"
#include "oracle/enclosure/ops.h"

namespace hlocheck {
namespace {

// A small whole number is taken at its word: as an exponent or a bound, a
// neighbour of it would mean something else.
bool IsSmallInteger(double value, const FloatFormat& format) {
  return value == std::trunc(value) && std::abs(value) * format.epsilon <= 1;
}

// So is a fraction of a few bits, such as 0.5, which rounding seldom gives.
bool IsShortFraction(double value, const FloatFormat& format) {
  const double scaled = std::ldexp(value, format.mantissa_bits / 3);
  return scaled == std::trunc(scaled) && IsSmallInteger(scaled * 4, format);
}

double RoundingRadius(double value, const FloatFormat& format) {
  if (!std::isfinite(value) || IsSmallInteger(value, format) ||
      IsShortFraction(value, format))
    return 0;
  return format.epsilon * std::abs(value) + format.min_positive;
}

Enclosure Constant(const EnclosedOp& op, const Literal& value) {
  const Relaxations& relaxations = op.relaxations();
  if (value.shape().is_tuple()) {
    std::vector<Enclosure> elements;
    for (const Literal& element : value.elements())
      elements.push_back(Constant(op, element));
    return Enclosure::Tuple(std::move(elements));
  }
  Enclosure array(value);
  if (!IsInexact(value.type()) ||
      !(relaxations.rounds || relaxations.special_values))
    return array;
  const bool rounds = relaxations.rounds && relaxations.rounds(op.instruction);
  const FloatFormat& format = FormatOf(value.type());
  for (int64_t i = 0; i < value.size(); ++i) {
    const std::complex<double> number = value.GetComplex(i);
    const bool folded =
        relaxations.folded &&
        (relaxations.folded(number.real()) ||
         (number.imag() != 0 && relaxations.folded(number.imag())));
    if (folded && rounds && IsFiniteAt(value, i)) {
      array.Widen(i, RoundingRadius(number.real(), format) +
                         RoundingRadius(number.imag(), format));
    }
    const bool is_mask = std::isinf(number.real()) && !folded;
    if (relaxations.special_values && !is_mask) AllowSpecialValues(array, i);
  }
  return array;
}

}  // namespace

absl::StatusOr<Enclosure> EncloseSource(const EnclosedOp& op) {
  ASSIGN_OR_RETURN(const Literal center, op.Center());
  if (op.opcode() == Opcode::kConstant) return Constant(op, center);

  Enclosure result(center);
  if (op.opcode() == Opcode::kCustomCall)
    return op.unspecified ? result.Opened() : result;
  for (int64_t i = 0; op.rounds && i < center.size(); ++i) {
    result.Widen(i,
                 RoundingRadius(center.GetDouble(i), FormatOf(center.type())));
  }
  if (op.relaxations().special_values) AllowSpecialValues(result);
  return result;
}

}  // namespace hlocheck
