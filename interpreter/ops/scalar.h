// The columns of the table of scalar ops, and what its rows are written with.
#ifndef HLOCHECK_INTERPRETER_OPS_SCALAR_H_
#define HLOCHECK_INTERPRETER_OPS_SCALAR_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "hlo/literal.h"
#include "hlo/number_format.h"
#include "hlo/opcode.h"
#include "interpreter/math/complex.h"

namespace hlocheck::ops {

struct ScalarOp;

// How two elements stand to each other, as bits of a set.
enum Outcome : uint8_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

// An elementwise instruction, resolved for its types.
struct Scalar {
  const ScalarOp* row;
  ElementType from;  // Of the operands; for a select, of those it chooses from.
  ElementType to;
  int arity = 1;
  int bits = 0;          // Of `to`; 1 for pred.
  uint8_t outcomes = 0;  // compare: those that give true.
  bool total_order = false;
  bool compares_with_itself = false;
  int exponent_bits = 0;  // reduce-precision.
  int mantissa_bits = 0;
  // What rounding to a float needs of FloatFormat, by value for a loop's sake.
  struct Format {
    double max;
    double min_normal;
    double epsilon;
    int mantissa_bits;
    bool operator==(const Format&) const = default;
  } format = {};

  bool operator==(const Scalar&) const = default;
};

// A lambda without captures, of one to three operands, before which it may take
// the Scalar. It is always called with three.
template <typename Out, typename T = Out>
class Function {
 public:
  constexpr Function() = default;
  template <typename Lambda>
  constexpr Function(Lambda) : call_(Call<Lambda>), is_set_(true) {}

  constexpr explicit operator bool() const { return is_set_; }
  [[gnu::always_inline]] Out operator()(const Scalar& s, T x, T y, T z) const {
    return call_(s, x, y, z);
  }

 private:
  template <typename F>
  [[gnu::always_inline]] static Out Call(const Scalar& s, T x, T y, T z) {
    if constexpr (std::is_invocable_v<F, T>) {
      [[clang::always_inline]] return F()(x);
    } else if constexpr (std::is_invocable_v<F, T, T>) {
      return F()(x, y);
    } else if constexpr (std::is_invocable_v<F, T, T, T>) {
      return F()(x, y, z);
    } else if constexpr (std::is_invocable_v<F, Scalar, T>) {
      return F()(s, x);
    } else {
      return F()(s, x, y);
    }
  }

  Out (*call_)(const Scalar&, T, T, T) = nullptr;
  bool is_set_ = false;
};

// One lambda for two types of operand.
template <typename A, typename B>
struct Overloads : A, B {
  constexpr Overloads() = default;
  template <typename Lambda>
  constexpr Overloads(Lambda lambda) : A(lambda), B(lambda) {}

  constexpr explicit operator bool() const { return A::operator bool(); }
  using A::operator();
  using B::operator();
};

// The real numbers that an operand may be.
struct Interval {
  double center = 0;
  double low = 0;
  double high = 0;

  bool is_point() const { return !(low < high); }
  bool Holds(double x) const { return low <= x && x <= high; }
};
using Intervals = std::array<Interval, 3>;

// The values that a result may take. At first there are none.
struct Range {
  double low = INFINITY;
  double high = -INFINITY;
  bool nan = false;

  void Add(double x) {
    nan |= std::isnan(x);
    low = std::min(low, x);
    high = std::max(high, x);
  }
};
inline constexpr Range kAnything = {-INFINITY, INFINITY, true};

// The complex numbers within `radius` of one of magnitude `size`.
struct Disc {
  double size = 0;
  double radius = 0;
};

// What an op's own rounding error is measured by.
enum class Rounding : uint8_t {
  kNone,
  kSum,      // The size of its terms.
  kProduct,  // The size of its result.
  kLibrary,  // Likewise, but several units in the last place.
};

// All that is known of what an elementwise op does to one element.
struct ScalarOp {
  Opcode opcode;

  // On pred and integers, in 64 bits. The result is wrapped.
  Overloads<Function<uint64_t, int64_t>, Function<uint64_t>> integer;
  // On floats: either in f64, to be rounded once; or in the carrier itself,
  // which keeps the bits of a NaN.
  Function<double> real;
  Overloads<Function<float>, Function<double>> exact;
  // On complex numbers, likewise. A real result is the real part.
  Function<math::Complex> complex;
  Function<math::Complex> exact_complex;

  Rounding rounding = Rounding::kNone;
  // The results over the reals, for operands anywhere in their intervals.
  // `center` is the result at their centers. Null if they may be anything.
  Range (*bound)(const Scalar&, const Intervals&, double center) = nullptr;
  // How far discs of operands may move a complex result of magnitude `size`.
  double (*complex_bound)(Disc x, Disc y, double size) = nullptr;

  // Whether HLO leaves the integer result at offset i unspecified.
  bool (*unspecified)(const Scalar&, const Literal& x, const Literal& y,
                      int64_t i) = nullptr;
};

// Which NaN a processor returns hangs on the order of the operands, which a
// compiler may swap. So all arithmetic gives the one positive, quiet NaN.
template <typename T>
T Canonical(T x) {
  return x != x ? std::numeric_limits<T>::quiet_NaN() : x;
}

// These round an f64 result to the instruction's type.
struct ToF64 {
  using Carrier = double;
  static double Round(const Scalar&, double x) { return Canonical(x); }
};

struct ToF32 {
  using Carrier = float;
  static float Round(const Scalar&, double x) {
    return Canonical(static_cast<float>(x));
  }
};

struct ToSmallFloat {
  using Carrier = float;
  static float Round(const Scalar& s, double x) {
    return static_cast<float>(RoundFloat(s.to, Canonical(x)));
  }
};

// T is the carrier of pred or an integer type.
template <typename T>
T Wrap(const Scalar& s, uint64_t x) {
  if constexpr (std::is_same_v<T, uint8_t>) return x != 0;
  return std::is_signed_v<T> ? WrapSigned(x, s.bits) : WrapUnsigned(x, s.bits);
}

// Whether a float type has a number, or a NaN, without its negative.
inline bool LacksANegative(ElementType type) {
  const FloatFormat& format = FormatOf(type);
  return !format.has_sign ||
         format.specials == FloatFormat::Specials::kMinusZeroNan;
}

template <typename T>
using BitsOf = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;

// An integer that orders floats as -NaN, -inf, ..., -0, +0, ..., inf, NaN.
template <typename T>
auto TotalOrderKey(T x) {
  using Key = std::make_signed_t<BitsOf<T>>;
  const auto bits = std::bit_cast<Key>(x);
  return bits < 0 ? bits ^ std::numeric_limits<Key>::max() : bits;
}

}  // namespace hlocheck::ops

#endif  // HLOCHECK_INTERPRETER_OPS_SCALAR_H_
