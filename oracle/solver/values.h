// One element's value in three forms: its bits, as Literal::GetBits gives them;
// its carrier; and its rank, which is an integer's value and a float's place in
// the total order.
#ifndef HLOCHECK_ORACLE_SOLVER_VALUES_H_
#define HLOCHECK_ORACLE_SOLVER_VALUES_H_

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "hlo/element_type.h"
#include "hlo/number_format.h"

namespace hlocheck::solver {

using Int = __int128;

// Both ends are included.
struct Interval {
  Int low = 0;
  Int high = 0;

  Int count() const { return high - low + 1; }
  bool Holds(Int x) const { return low <= x && x <= high; }
  bool Holds(const Interval& x) const { return low <= x.low && x.high <= high; }
  Int Nearest(Int x) const { return std::clamp(x, low, high); }
};

// Unlike BitWidth, 1 for pred.
inline int WidthOf(ElementType type) {
  return type == ElementType::kPred ? 1 : BitWidth(type);
}

inline uint64_t AllBits(ElementType type) {
  return ~uint64_t{0} >> (64 - WidthOf(type));
}

// Whether it is a float with infinities, NaNs and two zeros.
inline bool IsIeee(ElementType type) {
  return IsFloat(type) && FormatOf(type).has_infinity();
}

inline Interval AllRanks(ElementType type) {
  const Int most = AllBits(type);
  return IsSigned(type) || IsFloat(type) ? Interval{-most / 2 - 1, most / 2}
                                         : Interval{0, most};
}

inline Int RankOf(ElementType type, uint64_t bits) {
  if (!IsSigned(type) && !IsFloat(type)) return bits;
  const int64_t number = WrapSigned(bits, WidthOf(type));
  return IsFloat(type) && number < 0
             ? number ^ static_cast<int64_t>(AllBits(type) >> 1)
             : number;
}

inline uint64_t BitsOfRank(ElementType type, Int rank) {
  const uint64_t bits = static_cast<uint64_t>(rank) & AllBits(type);
  return IsFloat(type) && rank < 0 ? bits ^ AllBits(type) >> 1 : bits;
}

// Of element i of an array of carriers.
inline void Store(ElementType type, uint64_t bits, void* carriers, int64_t i) {
  const auto store = [&](auto x) {
    std::memcpy(static_cast<char*>(carriers) + i * sizeof x, &x, sizeof x);
  };
  if (type == ElementType::kPred) return store(static_cast<uint8_t>(bits));
  if (IsSigned(type)) return store(WrapSigned(bits, BitWidth(type)));
  if (IsUnsigned(type) || type == ElementType::kF64) return store(bits);
  store(DecodeFloat(type, bits));
}

inline uint64_t Load(ElementType type, const void* carriers, int64_t i) {
  const auto load = [&](auto x) {
    std::memcpy(&x, static_cast<const char*>(carriers) + i * sizeof x,
                sizeof x);
    return x;
  };
  if (type == ElementType::kPred) return load(uint8_t{});
  if (IsInteger(type) || type == ElementType::kF64)
    return load(uint64_t{}) & AllBits(type);
  return EncodeFloat(type, load(float{}));
}

// A 64-bit integer may be rounded.
inline double NumberOf(ElementType type, uint64_t bits) {
  if (type == ElementType::kF64) return std::bit_cast<double>(bits);
  return IsFloat(type) ? DecodeFloat(type, bits)
                       : static_cast<double>(RankOf(type, bits));
}

// Of the nearest value of a float type.
inline uint64_t BitsOfFloat(ElementType type, double x) {
  return type == ElementType::kF64
             ? std::bit_cast<uint64_t>(x)
             : EncodeFloat(type, static_cast<float>(RoundFloat(type, x)));
}

}  // namespace hlocheck::solver

#endif  // HLOCHECK_ORACLE_SOLVER_VALUES_H_
