#include "hlo/element_type.h"

#include <algorithm>
#include <array>
#include <iterator>

namespace hlocheck {
namespace {

using enum ElementType;

struct TypeInfo {
  std::string_view name;
  int bits;
};

// In the enum's order.
// clang-format off
constexpr TypeInfo kTypes[] = {
    {"pred", 8},
    {"s1", 1}, {"s2", 2}, {"s4", 4}, {"s8", 8}, {"s16", 16}, {"s32", 32}, {"s64", 64},
    {"u1", 1}, {"u2", 2}, {"u4", 4}, {"u8", 8}, {"u16", 16}, {"u32", 32}, {"u64", 64},
    {"f4e2m1fn", 4}, {"f6e2m3fn", 6}, {"f6e3m2fn", 6},
    {"f8e3m4", 8}, {"f8e4m3", 8}, {"f8e4m3b11fnuz", 8}, {"f8e4m3fn", 8},
    {"f8e4m3fnuz", 8}, {"f8e5m2", 8}, {"f8e5m2fnuz", 8}, {"f8e8m0fnu", 8},
    {"bf16", 16}, {"f16", 16}, {"f32", 32}, {"f64", 64},
    {"c64", 64}, {"c128", 128},
    {"token", 0}, {"opaque", 0}, {"tuple", 0}, {"buffer", 0},
};
// clang-format on
static_assert(std::size(kTypes) == static_cast<int>(kBuffer) + 1);

constexpr auto kArrayTypes = [] {
  std::array<ElementType, static_cast<int>(kC128) + 1> types{};
  for (int i = 0; i < std::ssize(types); ++i)
    types[i] = static_cast<ElementType>(i);
  return types;
}();

}  // namespace

std::string_view Name(ElementType type) {
  return kTypes[static_cast<int>(type)].name;
}

std::optional<ElementType> ElementTypeNamed(std::string_view name) {
  // Text has no word for a tuple or a buffer.
  for (int i = static_cast<int>(kOpaque); i >= 0 && !name.empty(); --i) {
    const std::string_view known = kTypes[i].name;
    if (known[0] == name[0] && known.back() == name.back() && known == name)
      return static_cast<ElementType>(i);
  }
  return std::nullopt;
}

std::span<const ElementType> AllArrayTypes() { return kArrayTypes; }

int BitWidth(ElementType type) { return kTypes[static_cast<int>(type)].bits; }

std::optional<ElementType> IntegerType(int bits, bool is_signed) {
  for (const ElementType type : kArrayTypes) {
    if (IsInteger(type) && IsSigned(type) == is_signed &&
        BitWidth(type) == bits)
      return type;
  }
  return std::nullopt;
}

}  // namespace hlocheck
