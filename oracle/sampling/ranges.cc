#include "oracle/sampling/ranges.h"

#include <algorithm>
#include <cmath>
#include <complex>

#include "hlo/number_format.h"

namespace hlocheck {
namespace {

// In a range wider than this, an even spread would give huge numbers alone.
constexpr double kWidestEvenSpread = 0x1p20;

bool Holds(const ValueRange& range, double x) {
  return x >= range.low && x <= range.high;
}

// The value of the type nearest to `end`, on the side of it that `inward` (1 or
// -1) says.
double Inside(ElementType type, double end, double inward) {
  if (!IsInexact(type)) {
    return std::clamp(inward > 0 ? std::ceil(end) : std::floor(end),
                      static_cast<double>(MinInteger(type)),
                      static_cast<double>(MaxInteger(type)));
  }
  const FloatFormat& format = FormatOf(type);
  const ElementType real = RealType(type);
  const double rounded =
      RoundFloat(real, std::clamp(end, -format.max, format.max));
  if ((rounded - end) * inward >= 0) return rounded;
  // Over half a place on either side of a power of two, and less than 1.5.
  const double step = std::max(
      format.min_positive,
      std::ldexp(0.625 * format.epsilon,
                 std::ilogb(std::max(std::abs(rounded), format.min_normal))));
  return RoundFloat(real, rounded + inward * step);
}

}  // namespace

bool IsInRange(const Literal& array, const ValueRange& range) {
  for (int64_t i = 0; i < array.size(); ++i) {
    const std::complex<double> value = array.GetComplex(i);
    if (!Holds(range, value.real()) ||
        (IsComplex(array.type()) && !Holds(range, value.imag())))
      return false;
  }
  return true;
}

void Confine(Literal& array, const ValueRange& range, bool favour_ends,
             Random& random) {
  if (array.size() == 0) return;
  const ElementType type = array.type();
  const double low = Inside(type, range.low, 1);
  const double high = Inside(type, range.high, -1);
  if (!Holds(range, low) || !Holds(range, high)) return;

  const auto moved = [&](double x) {
    if (Holds(range, x)) return x;
    if (!std::isfinite(x) || (favour_ends && random.OneIn(2)))
      return random.OneIn(2) ? low : high;
    if (high - low > kWidestEvenSpread) {
      const double from = std::clamp(0.0, low, high);
      const double reach = std::abs(x) * std::max(1.0, std::abs(from) / 8);
      return std::clamp(from + (from < high ? reach : -reach), low, high);
    }
    return IsInexact(type) ? std::min(high, low + (high - low) * random.Unit())
                           : low + std::floor((high - low + 1) * random.Unit());
  };
  for (int64_t i = 0; i < array.size(); ++i) {
    const std::complex<double> value = array.GetComplex(i);
    const std::complex<double> within(
        moved(value.real()), IsComplex(type) ? moved(value.imag()) : 0);
    // A 64-bit integer that stays must not pass through a double.
    if (within != value) array.SetComplex(i, within);
  }
}

}  // namespace hlocheck
