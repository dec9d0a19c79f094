#include "oracle/sampling/ordinary.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <utility>
#include <vector>

#include "base/random.h"
#include "hlo/number_format.h"

namespace hlocheck {
namespace {

constexpr int kWideExponentBits = 8;
// What stands for zero: small beside 1, and far from underflow.
constexpr double kSmall = 0x1p-12;

struct Magnitudes {
  explicit Magnitudes(ElementType type) {
    const FloatFormat& format = FormatOf(type);
    const bool is_wide = format.exponent_bits >= kWideExponentBits;
    least = is_wide ? std::sqrt(format.min_normal) : format.min_normal;
    root_of_max = std::sqrt(format.max);
    most = is_wide ? root_of_max : format.max;
  }

  bool Hold(double x) const {
    return std::abs(x) >= least && std::abs(x) <= most;
  }

  double least;
  double most;
  double root_of_max;
};

template <typename Test>
bool AnyFloat(const Literal& value, const Test& test) {
  if (!IsInexact(value.type())) {
    return std::ranges::any_of(value.elements(), [&](const Literal& element) {
      return AnyFloat(element, test);
    });
  }
  const Magnitudes ordinary(value.type());
  const bool is_complex = IsComplex(value.type());
  for (int64_t i = 0; i < value.size(); ++i) {
    const std::complex<double> number = value.GetComplex(i);
    if (test(number.real(), ordinary) ||
        (is_complex && test(number.imag(), ordinary)))
      return true;
  }
  return false;
}

bool IsOrdinary(const Literal& value) {
  return !AnyFloat(value, [](double x, const Magnitudes& ordinary) {
    return !ordinary.Hold(x);
  });
}

void MakeOrdinary(Literal& value, Random& random) {
  if (IsOrdinary(value)) return;
  if (value.shape().is_tuple()) {
    std::vector<Literal> elements(value.elements().begin(),
                                  value.elements().end());
    for (Literal& element : elements) MakeOrdinary(element, random);
    value = Literal::Tuple(value.shape(), std::move(elements));
    return;
  }
  const Magnitudes ordinary(value.type());
  const auto replaced = [&](double x) {
    if (ordinary.Hold(x)) return x;
    const double size =
        std::abs(x) < ordinary.least ? std::max(kSmall, ordinary.least) : 1;
    return std::copysign(size * (1 + random.Unit()), std::isnan(x) ? 1 : x);
  };
  for (int64_t i = 0; i < value.size(); ++i) {
    const std::complex<double> number = value.GetComplex(i);
    value.SetComplex(i,
                     {replaced(number.real()),
                      IsComplex(value.type()) ? replaced(number.imag()) : 0});
  }
}

}  // namespace

bool IsOrdinary(const Arguments& arguments) {
  return std::ranges::all_of(
      arguments, [](const Literal& argument) { return IsOrdinary(argument); });
}

bool IsOrdinaryOrZero(const Arguments& arguments) {
  return !AnyFloat(Literal::Tuple(arguments),
                   [](double x, const Magnitudes& ordinary) {
                     return x != 0 && !ordinary.Hold(x);
                   });
}

bool HasExtremeNumber(const Literal& value) {
  return AnyFloat(value, [](double x, const Magnitudes& magnitudes) {
    return std::isfinite(x) && x != 0 &&
           std::max(std::abs(x), 1 / std::abs(x)) > magnitudes.root_of_max;
  });
}

Arguments MadeOrdinary(Arguments arguments) {
  Random random(0);  // Fixed, so that a witness replays under any seed.
  for (Literal& argument : arguments) MakeOrdinary(argument, random);
  return arguments;
}

}  // namespace hlocheck
