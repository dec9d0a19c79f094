// The functions and bounds that are too long for their rows in scalar_ops.h.
#ifndef HLOCHECK_INTERPRETER_OPS_SCALAR_FUNCTIONS_H_
#define HLOCHECK_INTERPRETER_OPS_SCALAR_FUNCTIONS_H_

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

#include "hlo/literal.h"
#include "interpreter/math/complex.h"
#include "interpreter/ops/scalar.h"

namespace hlocheck::ops {

// IEEE's maximum and minimum: a NaN wins, and -0 is less than +0. Equal numbers
// differ in their sign bit at most.
template <typename T>
T Maximum(T x, T y) {
  const T tie = std::bit_cast<T>(std::bit_cast<BitsOf<T>>(x) &
                                 std::bit_cast<BitsOf<T>>(y));
  const T greater = x == y ? tie : (x > y ? x : y);
  return std::isunordered(x, y) ? std::numeric_limits<T>::quiet_NaN() : greater;
}

template <typename T>
T Minimum(T x, T y) {
  const T tie = std::bit_cast<T>(std::bit_cast<BitsOf<T>>(x) |
                                 std::bit_cast<BitsOf<T>>(y));
  const T lesser = x == y ? tie : (x < y ? x : y);
  return std::isunordered(x, y) ? std::numeric_limits<T>::quiet_NaN() : lesser;
}

// Complex numbers are ordered by their real parts, then their imaginary ones.
math::Complex Maximum(math::Complex x, math::Complex y);
math::Complex Minimum(math::Complex x, math::Complex y);

template <typename T>
bool Compare(const Scalar& s, T x, T y) {
  const Outcome outcome =
      x < y ? kLess : (x > y ? kGreater : (x == y ? kEqual : kUnordered));
  return (outcome & s.outcomes) != 0;
}

// x / 0 has every bit set, and the least number over -1 is itself.
template <typename T>
uint64_t Quotient(T x, T y) {
  if (y == 0) return ~uint64_t{0};
  if (std::is_signed_v<T> && y == T(-1)) return -static_cast<uint64_t>(x);
  return x / y;
}

// x % 0 is x.
template <typename T>
T Remainder(T x, T y) {
  if (y == 0) return x;
  return std::is_signed_v<T> && y == T(-1) ? 0 : x % y;
}

// A negative exponent gives the reciprocal, truncated, and 0 for 0.
template <typename T>
uint64_t IntegerPower(T base, T exponent) {
  if (std::cmp_less(exponent, 0) && base != 1 && base != T(-1)) return 0;
  uint64_t result = 1;
  uint64_t square = base;
  for (uint64_t rest = exponent; rest != 0; rest >>= 1, square *= square) {
    if (rest & 1) result *= square;
  }
  return result;
}

template <typename T>
uint64_t HighProduct(const Scalar& s, T x, T y) {
  using Wide =
      std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>;
  return Wide{x} * y >> s.bits;
}

double ReducePrecision(const Scalar& s, double x);

// Where a result is unspecified.
bool DividesBadly(const Scalar& s, const Literal& x, const Literal& y,
                  int64_t i);
bool ExponentIsOutOfRange(const Scalar& s, const Literal& x, const Literal& y,
                          int64_t i);
bool FloatIsOutOfRange(const Scalar& s, const Literal& x, const Literal& y,
                       int64_t i);

// The bound of an op that is monotonic in each operand on each side of zero:
// its own function's values at the ends of the intervals and at zero.
Range Monotonic(const Scalar& s, const Intervals& in, double center);
Range AndBound(const Scalar& s, const Intervals& in, double center);
Range OrBound(const Scalar& s, const Intervals& in, double center);
Range Atan2Bound(const Scalar& s, const Intervals& in, double center);
Range CompareBound(const Scalar& s, const Intervals& in, double center);
Range ConvertBound(const Scalar& s, const Intervals& in, double center);
Range DivideBound(const Scalar& s, const Intervals& in, double center);
Range PowerBound(const Scalar& s, const Intervals& in, double center);
Range ReducePrecisionBound(const Scalar& s, const Intervals& in, double center);
Range RemainderBound(const Scalar& s, const Intervals& in, double center);
Range SinusoidBound(const Scalar& s, const Intervals& in, double center);
Range TanBound(const Scalar& s, const Intervals& in, double center);

inline double SumOfRadii(Disc x, Disc y, double) { return x.radius + y.radius; }

}  // namespace hlocheck::ops

#endif  // HLOCHECK_INTERPRETER_OPS_SCALAR_FUNCTIONS_H_
