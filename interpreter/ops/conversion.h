// What the ops that change an element's type do to one element.
#ifndef HLOCHECK_INTERPRETER_OPS_CONVERSION_H_
#define HLOCHECK_INTERPRETER_OPS_CONVERSION_H_

#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "hlo/number_format.h"
#include "interpreter/ops/scalar.h"

namespace hlocheck::ops {

template <typename T>
constexpr bool kIsComplex = !std::is_arithmetic_v<T>;

// An f64 that every narrower type rounds as it would round `x` itself: bits
// that do not fit are folded into the last one that does.
template <typename T>
double StickyDouble(T x) {
  const bool negative = std::cmp_less(+x, 0);
  uint64_t magnitude = negative ? -static_cast<uint64_t>(x) : x;
  constexpr uint64_t kSpare = (1 << 11) - 1;
  if (magnitude >> 53 != 0 && (magnitude & kSpare) != 0) {
    magnitude = (magnitude & ~kSpare) | (kSpare + 1);
  }
  return negative ? -static_cast<double>(magnitude)
                  : static_cast<double>(magnitude);
}

template <typename To>
To Saturate(ElementType type, double x) {
  if (std::isnan(x)) return 0;
  const auto least = static_cast<To>(MinInteger(type));
  const auto greatest = static_cast<To>(MaxInteger(type));
  if (x <= static_cast<double>(least)) return least;
  return x >= static_cast<double>(greatest) ? greatest : static_cast<To>(x);
}

// A NaN keeps the sign and payload that the type has room for.
template <typename From>
float ToNarrowFloat(ElementType type, From x) {
  if (RealType(type) == ElementType::kF32) return static_cast<float>(x);
  if constexpr (std::is_integral_v<From>) {
    return static_cast<float>(RoundFloat(type, StickyDouble(x)));
  } else if (std::isnan(x) && FormatOf(type).has_nan()) {
    return DecodeFloat(type, EncodeFloat(type, static_cast<float>(x)));
  } else {
    return static_cast<float>(RoundFloat(type, x));
  }
}

// To a float: rounds once. To an integer: wraps an integer; truncates and
// saturates a float, NaN giving 0. To pred: whether it is not zero. A complex
// number gives any other type its real part.
template <typename To, typename From>
To ConvertElement(const Scalar& s, From x) {
  if constexpr (kIsComplex<To> && kIsComplex<From>) {
    return To(x);
  } else if constexpr (kIsComplex<To>) {
    return To(ConvertElement<typename To::value_type>(s, x));
  } else if constexpr (kIsComplex<From>) {
    return ConvertElement<To>(s, x.real());
  } else if constexpr (std::is_same_v<To, uint8_t>) {
    return x != 0;
  } else if constexpr (std::is_same_v<To, double>) {
    return static_cast<double>(x);
  } else if constexpr (std::is_same_v<To, float>) {
    return ToNarrowFloat(s.to, x);
  } else if constexpr (std::is_integral_v<From>) {
    return Wrap<To>(s, x);
  } else {
    return Saturate<To>(s.to, x);
  }
}

// Between real types of one width.
template <typename To, typename From>
To BitcastElement(const Scalar& s, From x) {
  uint64_t code = 0;
  if constexpr (std::is_same_v<From, float>) code = EncodeFloat(s.from, x);
  if constexpr (std::is_same_v<From, double>) code = std::bit_cast<uint64_t>(x);
  if constexpr (std::is_integral_v<From>)
    code = WrapUnsigned(x, BitWidth(s.from));
  if constexpr (std::is_same_v<To, float>) return DecodeFloat(s.to, code);
  if constexpr (std::is_same_v<To, double>) return std::bit_cast<double>(code);
  if constexpr (std::is_integral_v<To>) return Wrap<To>(s, code);
  return To();
}

}  // namespace hlocheck::ops

#endif  // HLOCHECK_INTERPRETER_OPS_CONVERSION_H_
