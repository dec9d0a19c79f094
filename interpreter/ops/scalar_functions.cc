#include "interpreter/ops/scalar_functions.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "hlo/number_format.h"
#include "interpreter/math/complex.h"
#include "interpreter/ops/scalar.h"

namespace hlocheck::ops {

using math::Complex;

Complex Maximum(Complex x, Complex y) {
  if (x != x || y != y) return {NAN, NAN};
  if (x.real() != y.real()) return x.real() > y.real() ? x : y;
  if (x.imag() != y.imag()) return x.imag() > y.imag() ? x : y;
  return {Maximum(x.real(), y.real()), Maximum(x.imag(), y.imag())};
}

Complex Minimum(Complex x, Complex y) {
  if (x != x || y != y) return {NAN, NAN};
  return -Maximum(-x, -y);
}

// Rounds the mantissa, ties to even. Then, if the exponent has fewer bits than
// the type's, what is too large is infinite and what would be subnormal zero.
double ReducePrecision(const Scalar& s, double x) {
  if (x == 0 || !std::isfinite(x)) return x;
  const FloatFormat& format = FormatOf(s.to);
  if (s.mantissa_bits < format.mantissa_bits) {
    const int exponent = std::ilogb(std::max(std::fabs(x), format.min_normal));
    const double scaled = std::ldexp(x, s.mantissa_bits - exponent);
    // With no mantissa, the last bit is that of the biased exponent.
    const bool tie_down =
        s.mantissa_bits == 0 && std::fabs(scaled) == 1.5 && exponent % 2 != 0;
    x = std::ldexp(tie_down ? std::trunc(scaled) : std::rint(scaled),
                   exponent - s.mantissa_bits);
  }
  if (s.exponent_bits < format.exponent_bits) {
    const int bias = (1 << (s.exponent_bits - 1)) - 1;
    if (std::fabs(x) >= std::ldexp(2.0, bias)) x = std::copysign(INFINITY, x);
    if (std::fabs(x) < std::ldexp(2.0, -bias)) x = std::copysign(0.0, x);
  }
  return RoundFloat(s.to, x);
}

bool DividesBadly(const Scalar& s, const Literal& x, const Literal& y,
                  int64_t i) {
  return y.GetInt(i) == 0 ||
         (y.GetInt(i) == -1 && x.GetInt(i) == MinInteger(s.to));
}

bool ExponentIsOutOfRange(const Scalar& s, const Literal&, const Literal& y,
                          int64_t i) {
  return y.GetInt(i) < 0 || y.GetInt(i) >= s.bits;
}

bool FloatIsOutOfRange(const Scalar& s, const Literal& x, const Literal&,
                       int64_t i) {
  if (!IsInexact(x.type())) return false;
  const double value = x.GetDouble(i);
  return !(std::trunc(value) >= static_cast<double>(MinInteger(s.to)) &&
           value < std::ldexp(1.0, s.bits - (IsSigned(s.to) ? 1 : 0)));
}

namespace {

template <typename Visitor>
void ForEachExtreme(const Interval& x, Visitor visit) {
  visit(x.low);
  if (x.is_point()) return;
  visit(x.high);
  if (x.Holds(0)) visit(0.0);
}

template <typename F>
Range Span(const Interval& x, const Interval& y, F f) {
  Range range;
  ForEachExtreme(x, [&](double a) {
    ForEachExtreme(y, [&](double b) { range.Add(f(a, b)); });
  });
  return range;
}

}  // namespace

Range Monotonic(const Scalar& s, const Intervals& in, double) {
  const Function<double>& f = s.row->real ? s.row->real : s.row->exact;
  Range range;
  ForEachExtreme(in[0], [&](double x) {
    ForEachExtreme(in[1], [&](double y) {
      ForEachExtreme(in[2], [&](double z) { range.Add(f(s, x, y, z)); });
    });
  });
  return range;
}

Range AndBound(const Scalar& s, const Intervals& in, double) {
  const auto& [x, y, unused] = in;
  if (s.to == ElementType::kPred) return Span(x, y, Minimum<double>);
  if (x.low < 0 && y.low < 0) return kAnything;
  return {0, std::min<double>(x.low < 0 ? INFINITY : x.high,
                              y.low < 0 ? INFINITY : y.high)};
}

Range OrBound(const Scalar& s, const Intervals& in, double) {
  return s.to == ElementType::kPred ? Span(in[0], in[1], Maximum<double>)
                                    : kAnything;
}

Range Atan2Bound(const Scalar& s, const Intervals& in, double center) {
  if (in[0].Holds(0) && in[1].low <= 0)
    return {-std::numbers::pi, std::numbers::pi};
  return Monotonic(s, in, center);
}

Range CompareBound(const Scalar& s, const Intervals& in, double center) {
  const bool meet = in[0].low <= in[1].high && in[1].low <= in[0].high;
  return meet && !s.compares_with_itself ? Range{0, 1} : Range{center, center};
}

Range ConvertBound(const Scalar& s, const Intervals& in, double) {
  if (IsFloat(s.to) && !std::isnan(in[0].low)) return {in[0].low, in[0].high};
  return Span(in[0], {}, [&](double x, double) -> double {
    return s.to == ElementType::kPred ? x != 0 : std::trunc(x);
  });
}

Range DivideBound(const Scalar& s, const Intervals& in, double center) {
  return in[1].Holds(0) || !IsFloat(s.to) ? kAnything
                                          : Monotonic(s, in, center);
}

Range PowerBound(const Scalar& s, const Intervals& in, double center) {
  const auto& [x, y, unused] = in;
  if (!IsFloat(s.to) || (x.low <= 0 && !y.is_point()) ||
      (x.Holds(0) && y.low < 0))
    return kAnything;
  return Monotonic(s, in, center);
}

Range ReducePrecisionBound(const Scalar& s, const Intervals& in, double) {
  const Interval& x = in[0];
  const int top_exponent = 1 << (std::min(s.exponent_bits, 12) - 1);
  const double largest = std::max(-x.low, x.high);
  const double step = std::ldexp(largest, -std::min(s.mantissa_bits, 52) - 1);
  if (largest + step >= std::ldexp(1, top_exponent - 1)) return kAnything;
  Range range = {x.low - step, x.high + step};
  const double min_normal = std::ldexp(1, 2 - top_exponent);
  if (range.low < min_normal && range.high > -min_normal) range.Add(0);
  return range;
}

Range RemainderBound(const Scalar& s, const Intervals& in, double center) {
  // Beyond this, a quotient in doubles does not show a wrap.
  constexpr double kLargestQuotient = 0x1p20;
  const auto& [x, y, unused] = in;
  const Range quotient =
      Span(x, y, [](double a, double b) { return std::trunc(a / b); });
  if (!IsFloat(s.to) || quotient.nan || y.Holds(0)) return kAnything;
  const double divisor = std::max(-y.low, y.high);
  if (quotient.low != quotient.high ||
      std::abs(quotient.low) > kLargestQuotient)
    return {-divisor, divisor};
  const double reach =
      (x.high - x.low) + std::abs(quotient.low) * (y.high - y.low);
  return {center - reach, center + reach};
}

Range SinusoidBound(const Scalar&, const Intervals& in, double center) {
  const double width = in[0].high - in[0].low;
  return {std::max(-1.0, center - width), std::min(1.0, center + width)};
}

Range TanBound(const Scalar& s, const Intervals& in, double center) {
  const Interval& x = in[0];
  const bool has_pole =
      x.high - x.low > 1 || std::tan(x.low) > std::tan(x.high);
  return has_pole ? kAnything : Monotonic(s, in, center);
}

}  // namespace hlocheck::ops
