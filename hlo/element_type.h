// The element types, and what is known of each.
#ifndef HLOCHECK_HLO_ELEMENT_TYPE_H_
#define HLOCHECK_HLO_ELEMENT_TYPE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace hlocheck {

// The predicates below rely on this order.
// clang-format off
enum class ElementType : uint8_t {
  kPred,
  kS1, kS2, kS4, kS8, kS16, kS32, kS64,
  kU1, kU2, kU4, kU8, kU16, kU32, kU64,
  kF4E2M1FN, kF6E2M3FN, kF6E3M2FN,
  kF8E3M4, kF8E4M3, kF8E4M3B11FNUZ, kF8E4M3FN, kF8E4M3FNUZ, kF8E5M2,
  kF8E5M2FNUZ, kF8E8M0FNU,
  kBF16, kF16, kF32, kF64,
  kC64, kC128,
  kToken, kOpaque, kTuple, kBuffer,
};
// clang-format on

constexpr bool IsSigned(ElementType type) {
  return type >= ElementType::kS1 && type <= ElementType::kS64;
}
constexpr bool IsUnsigned(ElementType type) {
  return type >= ElementType::kU1 && type <= ElementType::kU64;
}
// Not pred.
constexpr bool IsInteger(ElementType type) {
  return IsSigned(type) || IsUnsigned(type);
}
// Not complex.
constexpr bool IsFloat(ElementType type) {
  return type >= ElementType::kF4E2M1FN && type <= ElementType::kF64;
}
constexpr bool IsComplex(ElementType type) {
  return type == ElementType::kC64 || type == ElementType::kC128;
}
constexpr bool IsInexact(ElementType type) {
  return IsFloat(type) || IsComplex(type);
}
// Whether arithmetic on the type never rounds.
constexpr bool IsExact(ElementType type) {
  return type == ElementType::kPred || IsInteger(type);
}
// Whether arrays of this type exist.
constexpr bool IsArrayType(ElementType type) {
  return type <= ElementType::kC128;
}
// The type of a complex number's parts; any other type itself.
constexpr ElementType RealType(ElementType type) {
  if (type == ElementType::kC64) return ElementType::kF32;
  return type == ElementType::kC128 ? ElementType::kF64 : type;
}

// As in HLO text: "f32".
std::string_view Name(ElementType type);
std::optional<ElementType> ElementTypeNamed(std::string_view name);
std::span<const ElementType> AllArrayTypes();

// The bits of one element. A pred has 8, as in XLA.
int BitWidth(ElementType type);
// The bytes of one element that is not packed with its neighbours.
inline int ByteWidth(ElementType type) { return (BitWidth(type) + 7) / 8; }

std::optional<ElementType> IntegerType(int bits, bool is_signed);

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_ELEMENT_TYPE_H_
