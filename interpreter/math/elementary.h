// The elementary functions that programs spend their time in. They are written
// in plain f64 arithmetic with no branch, so that a loop over one vectorises
// and gives the same bits at any vector width.
#ifndef HLOCHECK_INTERPRETER_MATH_ELEMENTARY_H_
#define HLOCHECK_INTERPRETER_MATH_ELEMENTARY_H_

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

namespace hlocheck::math {
namespace internal {

// ln 2 in two parts; a product of the first with an exponent is exact.
inline constexpr double kLn2High = 0x1.62e42feep-1;
inline constexpr double kLn2Low = 0x1.a39ef35793c76p-33;
// Adding this rounds to an integer, which the sum's low bits then hold.
inline constexpr double kShifter = 0x1.8p52;

// 2^k, for a whole k in [-1022, 1023].
[[gnu::always_inline]] inline double PowerOfTwo(double k) {
  return std::bit_cast<double>(std::bit_cast<uint64_t>(k + (kShifter + 1023))
                               << 52);
}

// e^x as 2^exponent * (1 + fraction).
struct Exponential {
  double exponent;
  double fraction;
};

[[gnu::always_inline]] inline Exponential SplitExp(double x) {
  const double k = (x * std::numbers::log2e + kShifter) - kShifter;
  const double r = (x - k * kLn2High) - k * kLn2Low;
  // Taylor's series to r^13, in pairs of terms that do not wait for each other.
  const double r2 = r * r;
  const double r4 = r2 * r2;
  const double low = (1. / 2 + r * (1. / 6)) + r2 * (1. / 24 + r * (1. / 120));
  const double middle =
      (1. / 720 + r * (1. / 5040)) + r2 * (1. / 40320 + r * (1. / 362880));
  const double high = (1. / 3628800 + r * (1. / 39916800)) +
                      r2 * (1. / 479001600 + r * (1. / 6227020800));
  return {k, r + r2 * (low + r4 * (middle + r4 * high))};
}

}  // namespace internal

// std::sqrt may set errno, which keeps it out of vectors. And given the root of
// a negative number, the compiler takes the processor's NaN for any other.
inline double Sqrt(double x) {
  const double root =
      std::copysign(__builtin_elementwise_sqrt(std::fabs(x)), x);
  return x < 0 ? std::numeric_limits<double>::quiet_NaN() : root;
}

[[gnu::always_inline]] inline double Exp(double x) {
  using namespace internal;
  // Beyond these the result is 0 or infinite. A NaN passes through.
  x = x < -746 ? -746 : x;
  x = x > 710 ? 710 : x;
  const auto [exponent, fraction] = SplitExp(x);
  // Two factors, since the one may be out of range when the result is not.
  const double half = (exponent * 0.5 + kShifter) - kShifter;
  return (1 + fraction) * PowerOfTwo(half) * PowerOfTwo(exponent - half);
}

[[gnu::always_inline]] inline double Tanh(double x) {
  using namespace internal;
  const double magnitude = std::fabs(x) > 20 ? 20 : std::fabs(x);
  const auto [exponent, fraction] = SplitExp(2 * magnitude);
  const double scale = PowerOfTwo(exponent);
  const double expm1 = scale * fraction + (scale - 1);
  return std::copysign(expm1 / (expm1 + 2), x);
}

[[gnu::always_inline]] inline double Logistic(double x) {
  const double small = Exp(-std::fabs(x));
  return (x < 0 ? small : 1) / (1 + small);
}

[[gnu::always_inline]] inline double Log(double x) {
  using namespace internal;
  using Limits = std::numeric_limits<double>;
  // x = 2^k * (1 + f), with 1 + f in [sqrt(1/2), sqrt(2)).
  constexpr auto kOne = std::bit_cast<uint64_t>(1.0);
  constexpr auto kLeast = std::bit_cast<uint64_t>(std::numbers::sqrt2 / 2);
  const bool subnormal = x < Limits::min();
  const auto bits = std::bit_cast<uint64_t>(x * (subnormal ? 0x1p54 : 1));
  const uint64_t biased = (bits + (kOne - kLeast)) >> 52;
  const double f = std::bit_cast<double>(bits - (biased << 52) + kOne) - 1;
  const double k =
      std::bit_cast<double>(std::bit_cast<uint64_t>(kShifter) + biased) -
      (subnormal ? kShifter + 1023 + 54 : kShifter + 1023);

  // log(1 + f) = 2 atanh(s) = f - f^2/2 + s * (f^2/2 + tail).
  const double s = f / (2 + f);
  const double z = s * s;
  const double w = z * z;
  const double odd =
      2. / 3 + w * (2. / 7 + w * (2. / 11 + w * (2. / 15 + w * (2. / 19))));
  const double even =
      2. / 5 + w * (2. / 9 + w * (2. / 13 + w * (2. / 17 + w * (2. / 21))));
  const double tail = z * odd + w * even;
  const double half_square = 0.5 * f * f;
  const double small = s * (half_square + tail) + k * kLn2Low;
  double result = k * kLn2High + (f - (half_square - small));

  result = x < Limits::infinity() ? result : x;
  result = x == 0 ? -Limits::infinity() : result;
  return x < 0 ? Limits::quiet_NaN() : result;
}

}  // namespace hlocheck::math

#endif  // HLOCHECK_INTERPRETER_MATH_ELEMENTARY_H_
