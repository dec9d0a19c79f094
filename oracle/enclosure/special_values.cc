// What the relaxations around special values do to any result.
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <ranges>

#include "hlo/literal.h"
#include "hlo/number_format.h"
#include "oracle/enclosure/enclosure.h"
#include "oracle/enclosure/ops.h"
#include "oracle/enclosure/relaxations.h"

namespace hlocheck {
namespace {

// Machines flush only the types with the range of f32 or more.
constexpr int kFlushedExponentBits = 8;
// How many flushed terms a result may have lost.
constexpr double kFlushedTerms = 16;

// Whether a subnormal would show in the element, or in a part of it.
bool IsNearUnderflow(const Enclosure& array, int64_t i,
                     const FloatFormat& format) {
  const std::complex<double> value = array.center().GetComplex(i);
  const double radius = array.radius(i);
  const auto is_near = [&](double part) {
    return part + radius > 0 &&
           part - radius < format.min_normal / format.epsilon;
  };
  return is_near(std::abs(value.real())) ||
         (IsComplex(array.center().type()) && is_near(std::abs(value.imag())));
}

}  // namespace

double LargestUnderflow(ElementType type) {
  const FloatFormat& format = FormatOf(type);
  return format.exponent_bits >= kFlushedExponentBits ? format.min_normal
                                                      : format.min_positive;
}

void AllowSpecialValues(Enclosure& array, int64_t i) {
  const Literal& center = array.center();
  const FloatFormat& format = FormatOf(center.type());
  const double magnitude = MagnitudeAt(center, i);
  const double radius = array.radius(i);
  // A type with neither has its largest number for infinity, and -0 for NaN.
  const bool stands_in =
      !format.has_nan() &&
      (magnitude == format.max ||
       (magnitude == 0 && std::signbit(center.GetDouble(i))));
  // This type has no zero, so what is flushed becomes NaN.
  const bool may_vanish = center.type() == ElementType::kF8E8M0FNU &&
                          magnitude - radius <= format.min_positive;
  if (!IsFiniteAt(center, i) || stands_in || may_vanish) {
    array.Widen(i, kOpen);
  } else if (format.exponent_bits >= kFlushedExponentBits &&
             IsNearUnderflow(array, i, format)) {
    array.Widen(i, radius + kFlushedTerms * format.min_normal);
  }
}

void AllowSpecialValues(Enclosure& array) {
  if (!IsInexact(array.center().type())) return;
  ForEachNearlySpecial(array, [&](int64_t i) { AllowSpecialValues(array, i); });
}

void ForEachNearlySpecial(const Enclosure& array,
                          absl::FunctionRef<void(int64_t)> visit) {
  const ElementType type = array.shape().type();
  const FloatFormat& format = FormatOf(type);
  // Narrower types have special values elsewhere too.
  const double least = IsComplex(type) || BitWidth(type) < 16 ? kOpen
                       : format.exponent_bits >= kFlushedExponentBits
                           ? format.min_normal / format.epsilon
                           : format.min_normal;
  for (int64_t i = 0; i < array.size(); ++i) {
    const double size = std::abs(RealAt(array.center(), i));
    if (!(size - array.radius(i) >= least && size < kOpen)) visit(i);
  }
}

bool IsFinite(const Literal& array) {
  return std::ranges::all_of(std::views::iota(int64_t{0}, array.size()),
                             [&](int64_t i) { return IsFiniteAt(array, i); });
}

bool BitsAreOpen(const Relaxations& relaxations, const Literal& array,
                 int64_t i) {
  if (!IsInexact(array.type())) return false;
  if (relaxations.nan_bits && IsNanAt(array, i)) return true;
  if (!relaxations.special_values) return false;
  const std::complex<double> value = array.GetComplex(i);
  return value.real() == 0 || (IsComplex(array.type()) && value.imag() == 0);
}

}  // namespace hlocheck
