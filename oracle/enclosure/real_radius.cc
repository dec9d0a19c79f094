// Bounds one element of an elementwise op on real numbers. Nearly every such op
// is monotonic on each side of zero, so its range over intervals is spanned by
// its values at their ends and at zero.
#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <numbers>

#include "hlo/number_format.h"
#include "oracle/enclosure/ops.h"

namespace hlocheck {
namespace {

using enum Opcode;

// Doubles hold every integer up to here.
constexpr double kLargestSafeInteger = 0x1p52;
// What another library's elementary functions may be off by, in f32 and f64.
constexpr double kLibraryUlps = 8;

struct Interval {
  double center = 0;
  double low = 0;
  double high = 0;

  bool is_point() const { return !(low < high); }
  bool is_open() const { return low == -kOpen && high == kOpen; }
  bool Holds(double x) const { return low <= x && x <= high; }
  std::array<double, 3> Extremes() const {
    return {low, high, Holds(0) ? 0 : low};
  }
};

// The values that a result may take.
struct Range {
  double low = kOpen;
  double high = -kOpen;
  bool nan = false;

  void Add(double x) {
    nan |= std::isnan(x);
    low = std::min(low, x);
    high = std::max(high, x);
  }
};

constexpr Range kAnything = {-kOpen, kOpen, true};

Interval IntervalAt(const Enclosure& array, int64_t i) {
  const ElementType type = array.center().type();
  const double center = array.center().GetDouble(i);
  const double radius = array.radius(i);
  if (radius == 0) return {center, center, center};
  if (!IsFloat(type)) {
    return {center,
            std::max(center - radius, static_cast<double>(MinInteger(type))),
            std::min(center + radius, static_cast<double>(MaxInteger(type)))};
  }
  if (radius == kOpen) return {center, -kOpen, kOpen};
  const double outward = radius + DBL_EPSILON * (std::abs(center) + radius);
  return {center, center - outward, center + outward};
}

template <typename Function>
Range Span(const Interval& x, Function f) {
  Range range;
  range.Add(f(x.low));
  range.Add(f(x.high));
  if (x.Holds(0)) range.Add(f(0.0));
  return range;
}

template <typename Function>
Range Span(const Interval& x, const Interval& y, Function f) {
  Range range;
  for (const double a : x.Extremes()) {
    for (const double b : y.Extremes()) range.Add(f(a, b));
  }
  return range;
}

double Larger(double a, double b) { return std::isnan(b) ? b : std::max(a, b); }
double Smaller(double a, double b) {
  return std::isnan(b) ? b : std::min(a, b);
}

using Function = double (*)(double);

// Null for an op that is not monotonic on each side of zero.
Function MonotonicFunction(Opcode opcode) {
  switch (opcode) {
      // clang-format off
    case kAbs: return [](double x) { return std::abs(x); };
    case kAcos: return [](double x) { return std::acos(x); };
    case kAcosh: return [](double x) { return std::acosh(x); };
    case kAsin: return [](double x) { return std::asin(x); };
    case kAsinh: return [](double x) { return std::asinh(x); };
    case kAtanh: return [](double x) { return std::atanh(x); };
    case kCbrt: return [](double x) { return std::cbrt(x); };
    case kCeil: return [](double x) { return std::ceil(x); };
    case kCosh: return [](double x) { return std::cosh(x); };
    case kErf: return [](double x) { return std::erf(x); };
    case kExponential: return [](double x) { return std::exp(x); };
    case kExponentialMinusOne: return [](double x) { return std::expm1(x); };
    case kFloor: return [](double x) { return std::floor(x); };
    case kImag: return [](double) { return 0.0; };
    case kIsFinite: return [](double x) { return std::isfinite(x) ? 1.0 : 0.0; };
    case kLog: return [](double x) { return std::log(x); };
    case kLogPlusOne: return [](double x) { return std::log1p(x); };
    case kLogistic: return [](double x) { return 1 / (1 + std::exp(-x)); };
    case kNegate: return [](double x) { return -x; };
    case kReal: return [](double x) { return x; };
    case kRoundNearestAfz: return [](double x) { return std::round(x); };
    case kRoundNearestEven: return [](double x) { return std::nearbyint(x); };
    case kRsqrt: return [](double x) { return 1 / std::sqrt(x); };
    case kSign: return [](double x) { return x == 0 ? 0 : std::copysign(1, x); };
    case kSinh: return [](double x) { return std::sinh(x); };
    case kSqrt: return [](double x) { return std::sqrt(x); };
    case kTanh: return [](double x) { return std::tanh(x); };
    default: return nullptr;
      // clang-format on
  }
}

Range CompareRange(const EnclosedOp& op, const Interval& x, const Interval& y,
                   double center) {
  const bool same_value =
      op.instruction.operand(0) == op.instruction.operand(1);
  const bool decided = same_value || !(x.low <= y.high && y.low <= x.high);
  return decided ? Range{center, center} : Range{0, 1};
}

Range RemainderRange(const Interval& x, const Interval& y, double center) {
  const Range quotient =
      Span(x, y, [](double a, double b) { return std::trunc(a / b); });
  if (quotient.nan || y.Holds(0)) return kAnything;
  const double divisor = std::max(-y.low, y.high);
  // Beyond this, a quotient in doubles does not show a wrap.
  if (quotient.low != quotient.high || std::abs(quotient.low) > 0x1p20)
    return {-divisor, divisor};
  const double reach =
      (x.high - x.low) + std::abs(quotient.low) * (y.high - y.low);
  return {center - reach, center + reach};
}

// Rounding to `bits` of mantissa, flushing and overflowing.
Range ReducedPrecisionRange(const Attributes& attributes, const Interval& x) {
  const int top_exponent =
      1 << (std::min<int64_t>(attributes.exponent_bits, 12) - 1);
  const double largest = std::max(-x.low, x.high);
  const double step = std::ldexp(
      largest,
      -static_cast<int>(std::min<int64_t>(attributes.mantissa_bits, 52)) - 1);
  if (largest + step >= std::ldexp(1, top_exponent - 1)) return kAnything;
  Range range = {x.low - step, x.high + step};
  const double min_normal = std::ldexp(1, 2 - top_exponent);
  if (range.low < min_normal && range.high > -min_normal) range.Add(0);
  return range;
}

Range ConvertedRange(ElementType to, const Interval& x) {
  if (to == ElementType::kPred)
    return Span(x, [](double a) { return a != 0 ? 1.0 : 0.0; });
  if (IsInteger(to)) return Span(x, [](double a) { return std::trunc(a); });
  return Span(x, [](double a) { return a; });
}

// The result over the reals, for operands anywhere in their intervals.
Range RangeOf(const EnclosedOp& op, const std::array<Interval, 3>& operands,
              ElementType type, double center) {
  const auto& [x, y, z] = operands;
  const bool is_pred = type == ElementType::kPred;
  switch (op.opcode()) {
    case kAdd:
      return Span(x, y, std::plus<>());
    case kSubtract:
      return Span(x, y, std::minus<>());
    case kMultiply:
      return Span(x, y, std::multiplies<>());
    case kDivide:
      if (y.Holds(0) || !IsFloat(type)) return kAnything;
      return Span(x, y, std::divides<>());
    case kMaximum:
      return Span(x, y, Larger);
    case kMinimum:
      return Span(x, y, Smaller);
    case kAnd:
      if (is_pred) return Span(x, y, Smaller);
      return x.low < 0 && y.low < 0
                 ? kAnything
                 : Range{0, std::min(x.low < 0 ? kOpen : x.high,
                                     y.low < 0 ? kOpen : y.high)};
    case kOr:
      return is_pred ? Span(x, y, Larger) : kAnything;
    case kClamp:
      return Span(Interval{0, Smaller(Larger(x.low, y.low), z.low),
                           Smaller(Larger(x.high, y.high), z.high)},
                  std::identity());
    case kCompare:
      return CompareRange(op, x, y, center);
    case kConvert:
      return ConvertedRange(type, x);
    case kReducePrecision:
      return ReducedPrecisionRange(op.attributes(), x);
    case kRemainder:
      return IsFloat(type) ? RemainderRange(x, y, center) : kAnything;
    case kPower:
      if (!IsFloat(type) || (x.low <= 0 && !y.is_point()) ||
          (x.Holds(0) && y.low < 0))
        return kAnything;
      return Span(x, y, [](double a, double b) { return std::pow(a, b); });
    case kAtan2:
      if (x.Holds(0) && y.low <= 0)
        return {-std::numbers::pi, std::numbers::pi};
      return Span(x, y, [](double a, double b) { return std::atan2(a, b); });
    case kSine:
    case kCosine:
      return {std::max(-1.0, center - (x.high - x.low)),
              std::min(1.0, center + (x.high - x.low))};
    case kTan:
      if (x.high - x.low > 1 || std::tan(x.low) > std::tan(x.high))
        return kAnything;
      return Span(x, [](double a) { return std::tan(a); });
    default:
      const Function function = MonotonicFunction(op.opcode());
      return function != nullptr ? Span(x, function) : kAnything;
  }
}

double IntegerRadius(const Range& range, ElementType type, double center) {
  const bool wraps = range.low < static_cast<double>(MinInteger(type)) ||
                     range.high > static_cast<double>(MaxInteger(type));
  if (range.nan || wraps ||
      std::max(-range.low, range.high) > kLargestSafeInteger)
    return kOpen;
  return std::max(center - range.low, range.high - center);
}

// Whether everything in the range gives the NaN or the infinity `center`.
bool IsCertain(const Range& range, ElementType type, double center) {
  if (range.low > range.high) return range.nan;
  const double nearest = range.low > 0    ? range.low
                         : range.high < 0 ? range.high
                                          : 0;
  const double rounded =
      RoundFloat(type, nearest / (1 + FormatOf(type).epsilon));
  return !range.nan && rounded == center;
}

// Whether `result` is the sum, difference, product or quotient to the last bit.
bool IsExactResult(Opcode opcode, double x, double y, double result) {
  if (opcode == kSubtract) return IsExactResult(kAdd, x, -y, result);
  if (opcode == kAdd) return result - x == y && result - y == x;
  // Below this, what is left over would underflow.
  if (std::min(std::abs(x), std::abs(result)) < DBL_MIN / DBL_EPSILON)
    return false;
  return (opcode == kMultiply && std::fma(x, y, -result) == 0) ||
         (opcode == kDivide && std::fma(result, y, -x) == 0);
}

// How far the op's own rounding may take a result that is within `spread` of
// `center`.
double RoundingError(const EnclosedOp& op,
                     const std::array<Interval, 3>& operands, ElementType type,
                     double center, double spread) {
  const FloatFormat& format = FormatOf(type);
  const auto& [x, y, z] = operands;
  if (op.opcode() == kAdd || op.opcode() == kSubtract) {
    // Relative to the terms, since a pass may merge one with a constant.
    return format.epsilon * (std::abs(x.center) + std::abs(y.center) + spread);
  }
  const bool exactly_zero =
      center == 0 && spread == 0 &&
      (x.center == 0 || (op.opcode() == kMultiply && y.center == 0));
  if (exactly_zero) return 0;
  const double ulps =
      IsTranscendental(op.opcode()) && BitWidth(type) >= 32 ? kLibraryUlps : 1;
  return ulps *
         (format.epsilon * (std::abs(center) + spread) + format.min_positive);
}

double FloatRadius(const EnclosedOp& op,
                   const std::array<Interval, 3>& operands, const Range& range,
                   ElementType type, double center) {
  if (!std::isfinite(center)) return IsCertain(range, type, center) ? 0 : kOpen;
  if (range.nan) return kOpen;
  const auto reach = [&](double low, double high) {
    return std::max(std::abs(center - low), std::abs(high - center));
  };
  const double spread = reach(range.low, range.high);
  if (!op.rounds || op.opcode() == kConvert) {
    if (!op.may_round) return spread;
    // Rounding as written is a step function like any other.
    const double low = RoundFloat(type, range.low);
    const double high = RoundFloat(type, range.high);
    if (!std::isfinite(low) || !std::isfinite(high)) return kOpen;
    return std::max(reach(low, high), op.rounds ? spread : 0);
  }
  const double radius =
      spread + RoundingError(op, operands, type, center, spread);
  return std::abs(center) + radius > FormatOf(type).max ? kOpen : radius;
}

}  // namespace

double RealRadius(const EnclosedOp& op, const Literal& center, int64_t i) {
  const ElementType type = center.type();
  const double value = center.GetDouble(i);
  std::array<Interval, 3> operands;
  bool exact = true;
  bool open = false;
  for (int64_t k = 0; k < std::ssize(op.operands); ++k) {
    const Interval& x = operands[k] =
        IntervalAt(op.operands[k], op.Offset(k, i));
    const bool has_radius = op.operands[k].radius(op.Offset(k, i)) > 0;
    if (std::isnan(x.center) && !has_radius && std::isnan(value)) return 0;
    const bool too_large = !IsFloat(op.operands[k].center().type()) &&
                           std::max(-x.low, x.high) > kLargestSafeInteger;
    if (too_large && op.opcode() == kConvert && op.rounds && !has_radius) {
      return std::isfinite(value) ? FormatOf(type).epsilon * std::abs(value)
                                  : 0;
    }
    exact &= !has_radius;
    open |= x.is_open() || too_large;
  }
  if (exact && (!op.rounds || !std::isfinite(value))) return 0;
  if (open && !exact) return kOpen;
  const auto& trusts = op.relaxations().trusts_exact_results;
  if (exact && trusts &&
      IsExactResult(op.opcode(), operands[0].center, operands[1].center,
                    value) &&
      trusts(type))
    return 0;
  const Range range = exact && op.opcode() != kConvert
                          ? Range{value, value}
                          : RangeOf(op, operands, type, value);
  return IsFloat(type) ? FloatRadius(op, operands, range, type, value)
                       : IntegerRadius(range, type, value);
}

}  // namespace hlocheck
