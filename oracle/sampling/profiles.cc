#include "oracle/sampling/profiles.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "hlo/number_format.h"

namespace hlocheck {
namespace {

using enum Profile;
using Landmarks = InputSource::Landmarks;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// A large array repeats after this many elements. It is a prime, so that no
// likely mistake in an index is a multiple of it.
constexpr int64_t kPeriod = 131071;

double Sign(Random& random) { return random.OneIn(2) ? -1 : 1; }

// Bell-shaped about 0, with a deviation of 1, and with no call to libm.
double Bell(Random& random) {
  const uint64_t bits = random.Bits();
  const auto sum = static_cast<double>((bits & 0x1fffff) +
                                       (bits >> 21 & 0x1fffff) + (bits >> 43));
  return ((sum + random.Unit()) * 0x1p-21 - 1.5) * 2;
}

// Draws the elements of one array. Integers are drawn as codes, which wrap.
class Drawer {
 public:
  Drawer(ElementType type, const Landmarks& landmarks, Random theme)
      : type_(RealType(type)),
        landmarks_(landmarks),
        size_(std::max<int64_t>(1, theme.Pick(landmarks.sizes))),
        level_(theme.Unit()) {}

  uint64_t Integer(Profile profile, Random& random) const {
    const int bits = BitWidth(type_);
    switch (profile) {
      case kOrdinary:
        if (level_ < 0.5) return random.Below(size_);
        return IsSigned(type_) ? random.Between(-9, 9) : random.Below(19);
      case kBenign:
        return random.Below(landmarks_.sizes.front() + 1);
      case kTies:
      case kTiny:
        return IsSigned(type_) ? random.Between(-2, 2) : random.Below(4);
      case kConstants: {
        const auto constant =
            static_cast<uint64_t>(random.Pick(landmarks_.integers));
        const uint64_t near = random.OneIn(6)   ? -constant
                              : random.OneIn(6) ? constant * random.Below(5)
                                                : constant;
        return near + random.Between(-1, 1);
      }
      case kSpread: {
        const int width =
            static_cast<int>(random.OneIn(3) ? bits : random.Between(1, bits));
        return IsSigned(type_) ? WrapSigned(random.Bits(), width)
                               : WrapUnsigned(random.Bits(), width);
      }
      case kLarge:
        return random.Bits();
      default:
        return RemarkableInteger(random);
    }
  }

  double Float(Profile profile, Random& random) const {
    const FloatFormat& format = FormatOf(type_);
    const int range = std::ilogb(format.max);
    switch (profile) {
      case kOrdinary:
        return Bell(random);
      case kBenign:
        return 0.125 + 0.875 * random.Unit();
      case kTies:
        return static_cast<double>(level_ < 0.5 ? random.Between(-2, 2)
                                                : random.Between(-7, 7)) /
               (level_ < 0.5 ? 1 : 2);
      case kConstants:
        return NearAConstant(random);
      case kSpread: {
        const int reach = random.OneIn(8) ? range : std::min(range, 12);
        const double value = Sign(random) * (1 + random.Unit());
        return std::ldexp(value,
                          static_cast<int>(random.Between(-reach, reach - 1)));
      }
      case kSpecial:
        return random.OneIn(level_ < 0.5 ? 2 : 8) ? SpecialFloat(random)
                                                  : Bell(random);
      case kTiny:
        return std::ldexp(Bell(random), -Scale(range));
      case kLarge:
        return std::ldexp(Bell(random), Scale(range));
      case kUniform:
        return random.OneIn(2)   ? SpecialFloat(random)
               : random.OneIn(2) ? NearAConstant(random)
                                 : RemarkableFloat(random);
      case kEdges:
        return RemarkableFloat(random);
    }
  }

  // Keeps what should be finite from overflowing a small type.
  double Fitted(double value) const {
    const FloatFormat& format = FormatOf(type_);
    if (!std::isfinite(value)) return value;
    if (!format.has_sign)
      value = std::max(std::abs(value), format.min_positive);
    return std::clamp(value, -format.max, format.max);
  }

 private:
  // Mostly a modest power of two, and at most half the type's range.
  int Scale(int range) const {
    return 2 + static_cast<int>(level_ * level_ * std::min(range / 2, 40));
  }

  uint64_t RemarkableInteger(Random& random) const {
    const int bits = BitWidth(type_);
    const uint64_t nudge = random.OneIn(2) ? 0 : random.Between(-2, 2);
    switch (random.Below(8)) {
      case 0:
        return MinInteger(type_) + nudge;
      case 1:
        return MaxInteger(type_) + nudge;
      case 2:
        return random.Between(-1, 1);
      case 3: {  // The ends of the narrower types among them.
        const uint64_t power =
            uint64_t{1} << (random.OneIn(2) ? random.Below(bits)
                                            : (8 << random.Below(3)) - 1);
        return (random.OneIn(3) ? -power : power) + nudge;
      }
      case 4:
        return bits + nudge;  // As the amount of a shift.
      case 5:
        return random.Pick(landmarks_.integers) + nudge;
      default:
        return random.Pick(landmarks_.sizes) + nudge;
    }
  }

  double RemarkableFloat(Random& random) const {
    const FloatFormat& format = FormatOf(type_);
    const double power = std::ldexp(
        1, static_cast<int>(random.Pick(std::array{7, 8, 15, 16, 24, 31, 32})));
    const double value = random.Pick(std::array{
        0.0, 0.0, 0.5, 1.0, 1.0, 1.5, 2.0, 2.5, 3.0, power, 1 / format.epsilon,
        format.epsilon, format.min_normal, format.max});
    const double nudged = value != 0 && random.OneIn(4)
                              ? Neighbour(type_, value, random.Between(-1, 1))
                              : value;
    return value == 0 ? 0 : Sign(random) * nudged;
  }

  double SpecialFloat(Random& random) const {
    const FloatFormat& format = FormatOf(type_);
    const double tiny = Sign(random) * format.min_positive;
    return random.Pick(
        std::array{kNan, kInfinity, -kInfinity, 0.0, 0.0, -0.0, -0.0, tiny});
  }

  double NearAConstant(Random& random) const {
    const double constant =
        random.OneIn(8) ? static_cast<double>(random.Pick(landmarks_.integers))
                        : random.Pick(landmarks_.floats);
    switch (random.Below(8)) {
      case 0:
        return -constant;
      case 1:
        return constant * static_cast<double>(random.Between(-4, 4));
      case 2:
        return constant * Bell(random);
      case 3:
      case 4:
        return Neighbour(type_, constant, random.OneIn(2) ? 1 : -1);
      default:
        return constant;
    }
  }

  ElementType type_;
  const Landmarks& landmarks_;
  int64_t size_;  // A dimension that indices may be meant for.
  double level_;  // In [0, 1): which variant of a profile this array is.
};

// What solvers and promises of sorted or unique indices ask for.
void MakeBenign(Literal& array, Random& random) {
  const Shape& shape = array.shape();
  if (IsInteger(array.type()) && array.size() > 1 && random.OneIn(2)) {
    for (int64_t i = 0; i < array.size(); ++i) array.SetInt(i, i);
  }
  const int64_t order = shape.rank() >= 2 ? shape.dims().back() : 0;
  if (!IsInexact(array.type()) || order < 2 ||
      shape.dim(shape.rank() - 2) != order)
    return;
  const double diagonal =
      std::min(static_cast<double>(2 * order), FormatOf(array.type()).max);
  for (int64_t i = 0; i < array.size(); ++i) {
    const int64_t row = i / order % order;
    const int64_t column = i % order;
    if (row == column) array.SetDouble(i, diagonal);
    if (row > column)
      array.SetComplex(
          i, std::conj(array.GetComplex(i + (column - row) * (order - 1))));
  }
}

}  // namespace

Literal DrawArray(const Shape& shape, Profile profile,
                  const Landmarks& landmarks, uint64_t theme, Random& random) {
  const ElementType type = shape.type();
  const Drawer drawer(type, landmarks, Random(theme));
  Literal array = Literal::Uninitialized(shape);
  const int64_t drawn = std::min(array.size(), kPeriod);
  for (int64_t i = 0; i < drawn; ++i) {
    Random again(theme + 1);
    Random& source = profile == kUniform ? again : random;
    if (type == ElementType::kPred) {
      array.SetInt(i, source.Below(2));
    } else if (IsInteger(type)) {
      array.SetBits(i, drawer.Integer(profile, source));
    } else {
      const double real = drawer.Fitted(drawer.Float(profile, source));
      array.SetComplex(
          i,
          {real,
           IsComplex(type) ? drawer.Fitted(drawer.Float(profile, source)) : 0});
    }
  }
  const auto width = static_cast<int64_t>(CarrierSize(type));
  for (int64_t i = drawn; i < array.size(); i += drawn) {
    std::copy_n(array.raw(), std::min(drawn, array.size() - i) * width,
                array.mutable_raw() + i * width);
  }
  if (profile == kBenign) MakeBenign(array, random);
  return array;
}

double Neighbour(ElementType type, double value, int64_t steps) {
  const FloatFormat& format = FormatOf(type);
  const double place = std::ldexp(
      format.epsilon, std::ilogb(std::max(std::abs(value), format.min_normal)));
  return value + static_cast<double>(steps) * place;
}

}  // namespace hlocheck
