// One row for each elementwise op: its function on each kind of element, how it
// rounds, what bounds it, and where it is unspecified. scalar.h has the
// columns.
#ifndef HLOCHECK_INTERPRETER_OPS_SCALAR_OPS_H_
#define HLOCHECK_INTERPRETER_OPS_SCALAR_OPS_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "hlo/number_format.h"
#include "interpreter/math/complex.h"
#include "interpreter/math/elementary.h"
#include "interpreter/ops/scalar.h"
#include "interpreter/ops/scalar_functions.h"

namespace hlocheck::ops {
namespace rows {

using enum Opcode;
using enum Rounding;
using C = math::Complex;
using S = const Scalar&;
using U = uint64_t;

// clang-format off
inline constexpr ScalarOp kTable[] = {
    // Arithmetic.
    {.opcode = kAdd,
     .integer = [](U x, U y) { return x + y; },
     .real = [](double x, double y) { return x + y; },
     .complex = [](C x, C y) { return x + y; },
     .rounding = kSum, .bound = Monotonic, .complex_bound = SumOfRadii},
    {.opcode = kSubtract,
     .integer = [](U x, U y) { return x - y; },
     .real = [](double x, double y) { return x - y; },
     .complex = [](C x, C y) { return x - y; },
     .rounding = kSum, .bound = Monotonic, .complex_bound = SumOfRadii},
    {.opcode = kMultiply,
     .integer = [](U x, U y) { return x * y; },
     .real = [](double x, double y) { return x * y; },
     .complex = [](C x, C y) { return math::Multiply(x, y); },
     .rounding = kProduct, .bound = Monotonic,
     .complex_bound = [](Disc x, Disc y, double) { return x.size * y.radius + (y.size + y.radius) * x.radius; }},
    {.opcode = kDivide,
     .integer = [](auto x, auto y) { return Quotient(x, y); },
     .real = [](double x, double y) { return x / y; },
     .complex = [](C x, C y) { return math::Divide(x, y); },
     .rounding = kProduct, .bound = DivideBound,
     .complex_bound = [](Disc x, Disc y, double size) { return (x.radius + size * y.radius) / std::max(0.0, y.size - y.radius); },
     .unspecified = DividesBadly},
    {.opcode = kRemainder,
     .integer = [](auto x, auto y) { return Remainder(x, y); },
     .real = [](double x, double y) { return std::fmod(x, y); },
     .bound = RemainderBound, .unspecified = DividesBadly},
    {.opcode = kPower,
     .integer = [](auto x, auto y) { return IntegerPower(x, y); },
     // To the C library, a signalling NaN to the power 0 is not 1.
     .real = [](double x, double y) { return std::pow(Canonical(x), Canonical(y)); },
     .complex = [](C x, C y) { return math::Power(x, y); },
     .rounding = kLibrary, .bound = PowerBound, .unspecified = ExponentIsOutOfRange},
    {.opcode = kMulhi, .integer = [](S s, auto x, auto y) { return HighProduct(s, x, y); }},

    // Signs, parts and order.
    {.opcode = kAbs,
     .integer = [](int64_t x) -> U { return x < 0 ? -static_cast<U>(x) : x; },
     .exact = [](auto x) { return std::fabs(x); },
     .complex = [](C z) { return std::abs(z); },
     .bound = Monotonic, .complex_bound = SumOfRadii},
    {.opcode = kNegate,
     .integer = [](U x) { return -x; },
     .exact = [](auto x) { return -x; },
     .exact_complex = [](C z) { return -z; },
     .bound = Monotonic, .complex_bound = SumOfRadii},
    {.opcode = kSign,
     .integer = [](int64_t x) { return (x > 0) - (x < 0); },
     .exact = [](auto x) { return x > 0 ? 1 : (x < 0 ? -1 : x); },
     .complex = [](C z) { return math::Sign(z); },
     .bound = Monotonic},
    {.opcode = kReal,
     .exact = [](auto x) { return x; },
     .exact_complex = [](C z) { return z.real(); },
     .bound = Monotonic, .complex_bound = SumOfRadii},
    {.opcode = kImag,
     .real = [](double) { return 0.0; },
     .exact_complex = [](C z) { return z.imag(); },
     .bound = Monotonic, .complex_bound = SumOfRadii},
    {.opcode = kMaximum,
     .integer = [](auto x, auto y) { return std::max(x, y); },
     .exact = [](auto x, auto y) { return Maximum(x, y); },
     .exact_complex = [](C x, C y) { return Maximum(x, y); },
     .bound = Monotonic},
    {.opcode = kMinimum,
     .integer = [](auto x, auto y) { return std::min(x, y); },
     .exact = [](auto x, auto y) { return Minimum(x, y); },
     .exact_complex = [](C x, C y) { return Minimum(x, y); },
     .bound = Monotonic},
    {.opcode = kClamp,
     .integer = [](auto low, auto x, auto high) { return std::min(std::max(low, x), high); },
     .exact = [](auto low, auto x, auto high) { return Minimum(Maximum(low, x), high); },
     .exact_complex = [](C low, C z, C high) { return Minimum(Maximum(low, z), high); },
     .bound = Monotonic},
    {.opcode = kCompare,
     .integer = [](S s, auto x, auto y) { return Compare(s, x, y); },
     .exact = [](S s, auto x, auto y) { return s.total_order ? Compare(s, TotalOrderKey(x), TotalOrderKey(y)) : Compare(s, x, y); },
     .exact_complex = [](S s, C x, C y) { return x.real() == y.real() ? Compare(s, x.imag(), y.imag()) : Compare(s, x.real(), y.real()); },
     .bound = CompareBound},
    {.opcode = kIsFinite, .exact = [](auto x) { return std::isfinite(x); }, .bound = Monotonic},

    // Bits. A shift by the width or more, or by a negative amount, shifts every bit out.
    {.opcode = kAnd, .integer = [](U x, U y) { return x & y; }, .bound = AndBound},
    {.opcode = kOr, .integer = [](U x, U y) { return x | y; }, .bound = OrBound},
    {.opcode = kXor, .integer = [](U x, U y) { return x ^ y; }},
    {.opcode = kNot, .integer = [](S s, U x) { return WrapUnsigned(~x, s.bits); }},
    {.opcode = kShiftLeft, .integer = [](U x, U by) { return by < 64 ? x << by : 0; }},
    {.opcode = kShiftRightLogical, .integer = [](S s, U x, U by) { return by < 64 ? WrapUnsigned(x, s.bits) >> by : 0; }},
    {.opcode = kShiftRightArithmetic, .integer = [](S s, U x, U by) { return WrapSigned(x, s.bits) >> std::min<U>(by, 63); }},
    {.opcode = kPopcnt, .integer = [](S s, U x) { return std::popcount(WrapUnsigned(x, s.bits)); }},
    {.opcode = kCountLeadingZeros, .integer = [](S s, U x) { return s.bits - std::bit_width(WrapUnsigned(x, s.bits)); }},

    // Rounding.
    {.opcode = kCeil, .real = [](double x) { return std::ceil(x); }, .bound = Monotonic},
    {.opcode = kFloor, .real = [](double x) { return std::floor(x); }, .bound = Monotonic},
    {.opcode = kRoundNearestAfz, .real = [](double x) { return std::round(x); }, .bound = Monotonic},
    {.opcode = kRoundNearestEven, .real = [](double x) { return std::rint(x); }, .bound = Monotonic},
    {.opcode = kReducePrecision,
     .exact = [](S s, auto x) { return std::isnan(x) ? x : static_cast<decltype(x)>(ReducePrecision(s, x)); },
     .bound = ReducePrecisionBound},

    // Elementary functions.
    {.opcode = kAcos, .real = [](double x) { return std::acos(x); }, .complex = [](C z) { return std::acos(z); }, .rounding = kLibrary, .bound = Monotonic},
    {.opcode = kAcosh, .real = [](double x) { return std::acosh(x); }, .complex = [](C z) { return std::acosh(z); }, .rounding = kLibrary, .bound = Monotonic},
    {.opcode = kAsin, .real = [](double x) { return std::asin(x); }, .complex = [](C z) { return std::asin(z); }, .rounding = kLibrary, .bound = Monotonic},
    {.opcode = kAsinh, .real = [](double x) { return std::asinh(x); }, .complex = [](C z) { return std::asinh(z); }, .rounding = kLibrary, .bound = Monotonic},
    {.opcode = kAtan2, .real = [](double y, double x) { return std::atan2(y, x); }, .complex = [](C y, C x) { return math::Atan2(y, x); }, .rounding = kLibrary, .bound = Atan2Bound},
    {.opcode = kAtanh, .real = [](double x) { return std::atanh(x); }, .complex = [](C z) { return std::atanh(z); }, .rounding = kLibrary, .bound = Monotonic},
    // The C library's cbrt in f64 misses exact cubes.
    {.opcode = kCbrt, .real = [](long double x) { return std::cbrt(x); }, .rounding = kLibrary, .bound = Monotonic},
    {.opcode = kCosh, .real = [](double x) { return std::cosh(x); }, .complex = [](C z) { return std::cosh(z); }, .rounding = kLibrary, .bound = Monotonic},
    {.opcode = kCosine, .real = [](double x) { return std::cos(x); }, .complex = [](C z) { return std::cos(z); }, .rounding = kLibrary, .bound = SinusoidBound},
    {.opcode = kErf, .real = [](double x) { return std::erf(x); }, .rounding = kLibrary, .bound = Monotonic},
    {.opcode = kExponential, .real = [](double x) { return math::Exp(x); }, .complex = [](C z) { return std::exp(z); }, .rounding = kLibrary, .bound = Monotonic,
     .complex_bound = [](Disc x, Disc, double size) { return size * std::expm1(x.radius); }},
    {.opcode = kExponentialMinusOne, .real = [](double x) { return std::expm1(x); }, .complex = [](C z) { return math::Expm1(z); }, .rounding = kLibrary, .bound = Monotonic},
    {.opcode = kLog, .real = [](double x) { return math::Log(x); }, .complex = [](C z) { return std::log(z); }, .rounding = kLibrary, .bound = Monotonic},
    {.opcode = kLogPlusOne, .real = [](double x) { return std::log1p(x); }, .complex = [](C z) { return math::Log1p(z); }, .rounding = kLibrary, .bound = Monotonic},
    {.opcode = kLogistic, .real = [](double x) { return math::Logistic(x); }, .complex = [](C z) { return math::Logistic(z); }, .rounding = kLibrary, .bound = Monotonic},
    {.opcode = kRsqrt, .real = [](double x) { return 1 / math::Sqrt(x); }, .complex = [](C z) { return math::Rsqrt(z); }, .rounding = kLibrary, .bound = Monotonic},
    {.opcode = kSine, .real = [](double x) { return std::sin(x); }, .complex = [](C z) { return std::sin(z); }, .rounding = kLibrary, .bound = SinusoidBound},
    {.opcode = kSinh, .real = [](double x) { return std::sinh(x); }, .complex = [](C z) { return std::sinh(z); }, .rounding = kLibrary, .bound = Monotonic},
    {.opcode = kSqrt, .real = [](double x) { return math::Sqrt(x); }, .complex = [](C z) { return std::sqrt(z); }, .rounding = kLibrary, .bound = Monotonic},
    {.opcode = kTan, .real = [](double x) { return std::tan(x); }, .complex = [](C z) { return std::tan(z); }, .rounding = kLibrary, .bound = TanBound},
    {.opcode = kTanh, .real = [](double x) { return math::Tanh(x); }, .complex = [](C z) { return std::tanh(z); }, .rounding = kLibrary, .bound = Monotonic},

    // These go from one kind of element to another: see elementwise.h.
    {.opcode = kBitcastConvert},
    {.opcode = kComplex, .complex_bound = SumOfRadii},
    {.opcode = kConvert, .bound = ConvertBound, .complex_bound = SumOfRadii, .unspecified = FloatIsOutOfRange},
    {.opcode = kSelect},
    {.opcode = kStochasticConvert, .unspecified = FloatIsOutOfRange},
};
// clang-format on

inline constexpr auto kByOpcode = [] {
  std::array<const ScalarOp*, kOpcodeCount> by_opcode = {};
  for (const ScalarOp& row : kTable)
    by_opcode[static_cast<int>(row.opcode)] = &row;
  return by_opcode;
}();

}  // namespace rows

// Null unless the op is elementwise.
constexpr const ScalarOp* RowOf(Opcode opcode) {
  return rows::kByOpcode[static_cast<int>(opcode)];
}

}  // namespace hlocheck::ops

#endif  // HLOCHECK_INTERPRETER_OPS_SCALAR_OPS_H_
