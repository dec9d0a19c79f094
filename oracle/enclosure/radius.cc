// Bounds the elements of an elementwise op: the row's bound over the reals, and
// then the op's own rounding.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <iterator>

#include "absl/types/span.h"
#include "hlo/literal.h"
#include "hlo/number_format.h"
#include "hlo/precision.h"
#include "interpreter/ops/scalar.h"
#include "oracle/enclosure/enclosure.h"
#include "oracle/enclosure/ops.h"

namespace hlocheck {
namespace {

using enum Opcode;
using ops::Interval;
using ops::Range;
using ops::Rounding;

// Doubles hold every integer up to here.
constexpr double kLargestSafeInteger = 0x1p52;
// What another library's elementary functions may be off by, in f32 and f64.
constexpr double kLibraryUlps = 8;
// The same for complex numbers, relative to the whole number.
constexpr double kComplexArithmeticUlps = 4;
constexpr double kComplexLibraryUlps = 32;

// What result_accuracy lets a result of this size be off by.
double Tolerance(const ResultAccuracy& accuracy, const FloatFormat& format,
                 double size) {
  return accuracy.atol +
         (accuracy.rtol + accuracy.ulps * format.epsilon) * size +
         accuracy.ulps * format.min_positive;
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

class RealRadius {
 public:
  RealRadius(const EnclosedOp& op, const ops::Scalar& scalar)
      : op_(op),
        scalar_(scalar),
        type_(scalar.to),
        format_(FormatOf(IsFloat(type_) ? type_ : ElementType::kF64)),
        converts_(op.opcode() == kConvert),
        trusts_exact_results_(op.rounds &&
                              op.relaxations().trusts_exact_results &&
                              op.relaxations().trusts_exact_results(type_)),
        ulps_(scalar.row->rounding == Rounding::kLibrary &&
                      BitWidth(type_) >= 32
                  ? kLibraryUlps
                  : 1),
        accuracy_(op.attributes().result_accuracy),
        has_tolerance_(Tolerance(accuracy_, format_, 1) > 0) {}

  double At(int64_t i, double center) const {
    ops::Intervals in;
    bool exact = true;
    bool open = false;
    for (int64_t k = 0; k < std::ssize(op_.operands); ++k) {
      const Enclosure& operand = op_.operands[k];
      const double radius = operand.radius(op_.Offset(k, i));
      const Interval& x = in[k] =
          IntervalOf(operand.shape().type(),
                     RealAt(operand.center(), op_.Offset(k, i)), radius);
      if (std::isnan(x.center) && radius == 0 && std::isnan(center)) return 0;
      const bool is_float = IsFloat(operand.shape().type());
      const bool too_large =
          !is_float && std::max(-x.low, x.high) > kLargestSafeInteger;
      if (too_large && converts_ && op_.rounds && radius == 0) {
        return std::isfinite(center) ? format_.epsilon * std::abs(center) : 0;
      }
      exact &= radius == 0;
      open |= too_large || (is_float && radius == kOpen);
    }
    if (exact) {
      if (!op_.rounds || !std::isfinite(center)) return 0;
      if (converts_) return std::abs(center - in[0].center);
      if (trusts_exact_results_ &&
          IsExactResult(op_.opcode(), in[0].center, in[1].center, center))
        return 0;
      return WithRounding(in, center, 0);
    }
    if (open || scalar_.row->bound == nullptr) return kOpen;
    const Range range = scalar_.row->bound(scalar_, in, center);
    return IsFloat(type_) ? FloatRadius(in, range, center)
                          : IntegerRadius(range, center);
  }

  // As At, for arithmetic that may round on arrays of carrier T. Where all is
  // finite, the row's bound for discs spares trying the intervals' ends.
  template <typename T>
  void FillForArithmetic(const Literal& center,
                         absl::Span<double> radii) const {
    const Enclosure &a = op_.operands[0], &b = op_.operands[1];
    const T *xs = a.center().data<T>().data(),
            *ys = b.center().data<T>().data(),
            *centers = center.data<T>().data();
    ops::Intervals in;
    for (int64_t i = 0; i < std::ssize(radii); ++i) {
      const double x = in[0].center = xs[i], y = in[1].center = ys[i],
                   z = centers[i];
      const ops::Disc p = {std::abs(x), a.radius(i)},
                      q = {std::abs(y), b.radius(i)};
      double spread = 0;
      if (p.radius + q.radius > 0) {
        const double unrounded = scalar_.row->real(scalar_, x, y, 0);
        spread = scalar_.row->complex_bound(p, q, std::abs(unrounded));
        spread += std::abs(unrounded - z) +
                  (spread > 0 ? 2 * DBL_EPSILON * (spread + std::abs(z)) : 0);
      }
      if (!std::isfinite(p.size + q.size + spread + z)) {
        radii[i] = At(i, z);
      } else if (p.radius + q.radius == 0 && trusts_exact_results_ &&
                 IsExactResult(op_.opcode(), x, y, z)) {
        radii[i] = 0;
      } else {
        radii[i] = WithRounding(in, z, spread);
      }
      if (std::isnan(radii[i])) radii[i] = kOpen;
    }
  }

 private:
  static Interval IntervalOf(ElementType type, double center, double radius) {
    if (radius == 0) return {center, center, center};
    if (!IsFloat(type)) {
      return {center,
              std::max(center - radius, static_cast<double>(MinInteger(type))),
              std::min(center + radius, static_cast<double>(MaxInteger(type)))};
    }
    const double outward = radius + DBL_EPSILON * (std::abs(center) + radius);
    return {center, center - outward, center + outward};
  }

  double IntegerRadius(const Range& range, double center) const {
    const bool wraps = range.low < static_cast<double>(MinInteger(type_)) ||
                       range.high > static_cast<double>(MaxInteger(type_));
    if (range.nan || wraps ||
        std::max(-range.low, range.high) > kLargestSafeInteger)
      return kOpen;
    return std::max(center - range.low, range.high - center);
  }

  // Whether everything in the range gives the NaN or the infinity `center`.
  bool IsCertain(const Range& range, double center) const {
    if (range.low > range.high) return range.nan;
    const double nearest = std::clamp(0.0, range.low, range.high);
    return !range.nan &&
           RoundFloat(type_, nearest / (1 + format_.epsilon)) == center;
  }

  double FloatRadius(const ops::Intervals& in, const Range& range,
                     double center) const {
    if (!std::isfinite(center)) return IsCertain(range, center) ? 0 : kOpen;
    if (range.nan) return kOpen;
    const auto reach = [&](double low, double high) {
      return std::max(std::abs(center - low), std::abs(high - center));
    };
    const double spread = reach(range.low, range.high);
    if (!op_.may_round) return spread;
    if (op_.rounds && !converts_) return WithRounding(in, center, spread);
    // Rounding as written is a step function like any other.
    const double low = RoundFloat(type_, range.low);
    const double high = RoundFloat(type_, range.high);
    if (!std::isfinite(low) || !std::isfinite(high)) return kOpen;
    return std::max(reach(low, high), op_.rounds ? spread : 0);
  }

  // How far the op's own rounding may take a result within `spread` of
  // `center`.
  [[gnu::always_inline]] double WithRounding(const ops::Intervals& in,
                                             double center,
                                             double spread) const {
    const double size = std::abs(center) + spread;
    double radius =
        has_tolerance_ ? spread + Tolerance(accuracy_, format_, size) : spread;
    if (scalar_.row->rounding == Rounding::kSum) {
      // Relative to the terms, since a pass may merge one with a constant.
      radius += format_.epsilon *
                (std::abs(in[0].center) + std::abs(in[1].center) + spread);
    } else if (size > 0 || !(in[0].center == 0 || (op_.opcode() == kMultiply &&
                                                   in[1].center == 0))) {
      radius += ulps_ * (format_.epsilon * size + format_.min_positive);
    }
    return std::abs(center) + radius > format_.max ? kOpen : radius;
  }

  const EnclosedOp& op_;
  const ops::Scalar& scalar_;
  ElementType type_;
  FloatFormat format_;
  bool converts_;
  bool trusts_exact_results_;
  double ulps_;
  ResultAccuracy accuracy_;
  bool has_tolerance_;
};

double ComplexRadius(const EnclosedOp& op, const ops::ScalarOp& row,
                     const Literal& center, int64_t i) {
  ops::Disc discs[3];
  bool exact = true;
  bool finite = IsFiniteAt(center, i);
  for (int64_t k = 0; k < std::ssize(op.operands); ++k) {
    const int64_t at = op.Offset(k, i);
    discs[k] = {MagnitudeAt(op.operands[k].center(), at),
                op.operands[k].radius(at)};
    exact &= discs[k].radius == 0;
    finite &= IsFiniteAt(op.operands[k].center(), at);
  }
  if (!exact &&
      (!finite || row.complex_bound == nullptr || !IsInexact(center.type())))
    return kOpen;
  if (!finite || (exact && !op.rounds)) return 0;
  const double size = MagnitudeAt(center, i);
  const double spread = exact ? 0 : row.complex_bound(discs[0], discs[1], size);
  if (!op.may_round) return spread;
  const FloatFormat& format = FormatOf(center.type());
  const bool is_sum = row.rounding == Rounding::kSum;
  double scale = spread + (is_sum ? discs[0].size + discs[1].size : size);
  // The logarithm of a number near 1 has that number's error.
  if (op.opcode() == kLog || op.opcode() == kAtan2) scale += 1;
  double ulps = row.rounding == Rounding::kLibrary ? kComplexLibraryUlps
                                                   : kComplexArithmeticUlps;
  // x^y is exp(y log x), so the logarithm's error grows with the exponent.
  if (op.opcode() == kPower && discs[0].size > 0)
    ulps *= 1 + discs[1].size * (1 + std::abs(std::log(discs[0].size)));
  const double radius =
      spread +
      ulps * (format.epsilon * scale + (is_sum ? 0 : format.min_positive)) +
      Tolerance(op.attributes().result_accuracy, format, size + spread);
  return size + radius > format.max ? kOpen : radius;
}

double SelectRadius(const EnclosedOp& op, int64_t i) {
  const int64_t at = op.Offset(0, i);
  const bool first = op.operands[0].center().data<uint8_t>()[at] != 0;
  const Enclosure& chosen = op.operands[first ? 1 : 2];
  if (op.operands[0].radius(at) == 0) return chosen.radius(i);
  return std::max(chosen.radius(i),
                  Reach(chosen.center(), i, op.operands[first ? 2 : 1], i));
}

}  // namespace

Literal ElementwiseRadii(const EnclosedOp& op, const ops::Scalar& scalar,
                         const Literal& center) {
  if (op.opcode() == kConvert && !op.may_round && IsFloat(scalar.from) &&
      IsFloat(scalar.to))
    return op.operands[0].Radii();
  Literal radii =
      Literal::Uninitialized(Shape(ElementType::kF64, center.shape().dims()));
  const auto fill = [&](auto radius_at) {
    for (int64_t i = 0; double& radius : radii.mutable_data<double>()) {
      radius = radius_at(i++);
      if (std::isnan(radius)) radius = kOpen;
    }
  };
  if (op.opcode() == kSelect) {
    fill([&](int64_t i) { return SelectRadius(op, i); });
  } else if (IsComplex(scalar.from) || IsComplex(scalar.to)) {
    fill([&](int64_t i) { return ComplexRadius(op, *scalar.row, center, i); });
  } else if (const RealRadius real(op, scalar);
             op.rounds && (scalar.row->rounding == Rounding::kSum ||
                           scalar.row->rounding == Rounding::kProduct)) {
    scalar.to == ElementType::kF64
        ? real.FillForArithmetic<double>(center, radii.mutable_data<double>())
        : real.FillForArithmetic<float>(center, radii.mutable_data<double>());
  } else {
    fill([&](int64_t i) { return real.At(i, RealAt(center, i)); });
  }
  return radii;
}

}  // namespace hlocheck
