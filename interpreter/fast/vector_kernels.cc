#include "interpreter/fast/vector_kernels.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "hlo/number_format.h"
#include "interpreter/fast/kernel.h"
#include "interpreter/fast/vector_unit.h"
#include "interpreter/ops/scalar.h"
#include "interpreter/ops/scalar_ops.h"

// Under a sanitizer no loop vectorises, which is no fault.
#pragma clang diagnostic ignored "-Wpass-failed"

namespace hlocheck::fast {
namespace {

using enum ElementType;
using K = const ops::Scalar&;

template <typename F>
[[gnu::always_inline]] inline void VectorLoop(K scalar, const void* const* in,
                                              void* out, int64_t count) {
  // Copies, which no store to `out` can change.
  const ops::Scalar constants = scalar;
  const Operands<F> operands(in, scalar.arity);
  // `out` may be an operand, but never overlaps one in part.
#pragma clang loop vectorize(assume_safety) interleave_count(2) unroll(disable)
  for (int64_t i = 0; i < count; ++i) operands.Apply(constants, i, out);
}

template <typename F>
HLOCHECK_FOR_AVX2 void Avx2Loop(K s, const void* const* in, void* out,
                                int64_t count) {
  VectorLoop<F>(s, in, out, count);
}

template <typename F>
HLOCHECK_FOR_AVX512 void Avx512Loop(K s, const void* const* in, void* out,
                                    int64_t count) {
  VectorLoop<F>(s, in, out, count);
}

template <typename F>
Kernel::Loop LoopOf(F, VectorUnit unit) {
  if (unit == VectorUnit::kSse2) return PlainLoop<F>;
  return unit == VectorUnit::kAvx512 ? Avx512Loop<F> : Avx2Loop<F>;
}

bool IsSmallIeee(ElementType type) {
  return IsFloat(type) && BitWidth(type) < 32 && FormatOf(type).has_infinity();
}

// RoundFloat for the small types that have infinities, with no branch.
struct ToSmallIeee {
  using Carrier = float;
  [[gnu::always_inline]] static float Round(K k, double x) {
    constexpr uint64_t kExponentMask = uint64_t{0x7ff} << 52;
    const double magnitude = std::min(std::fabs(x), 2 * k.format.max);
    const auto bits =
        std::bit_cast<uint64_t>(std::max(magnitude, k.format.min_normal));
    // Its last place is the type's, so that adding it rounds.
    const double shifter = std::bit_cast<double>(bits & kExponentMask) *
                           (k.format.epsilon * 0x1p52);
    const double rounded = (magnitude + shifter) - shifter;
    return ops::Canonical(static_cast<float>(
        std::copysign(rounded > k.format.max ? INFINITY : rounded, x)));
  }

  // A conversion keeps what it can of a NaN.
  [[gnu::always_inline]] static float Convert(K k, double x, float nearest) {
    constexpr uint32_t kMantissa = 0x7fffff;
    constexpr uint32_t kQuiet = 0x400000;
    const uint32_t kept = std::bit_cast<uint32_t>(nearest) &
                          ~(kMantissa >> k.format.mantissa_bits);
    const auto nan =
        std::bit_cast<float>((kept & kMantissa) != 0 ? kept : kept | kQuiet);
    const float rounded = Round(k, x);
    return nearest != nearest ? nan : rounded;
  }
};

template <typename From>
Kernel::Loop ConvertLoop(ElementType to, VectorUnit unit) {
  if (to == kF64) return LoopOf(ops::Converts<double, From>(), unit);
  if (to == kF32)
    return LoopOf([](K, From x, From, From) { return static_cast<float>(x); },
                  unit);
  if constexpr (std::is_integral_v<From>) {
    if (IsSigned(to)) return LoopOf(ops::Converts<int64_t, From>(), unit);
    if (IsUnsigned(to)) return LoopOf(ops::Converts<uint64_t, From>(), unit);
  } else if (IsSmallIeee(to)) {
    return LoopOf(
        [](K k, From x, From, From) {
          return ToSmallIeee::Convert(k, x, static_cast<float>(x));
        },
        unit);
  }
  return nullptr;
}

template <Opcode kOpcode>
struct KnownRow {
  static constexpr const ops::ScalarOp& kRow = *ops::RowOf(kOpcode);
  static const ops::ScalarOp& Of(K) { return kRow; }
};

// A comparison of floats vectorises only if its order is known when compiling.
template <typename T, bool kTotalOrder>
struct InOrder {
  uint8_t operator()(K s, T x, T y, T z) const {
    const ops::Scalar known = {.outcomes = s.outcomes,
                               .total_order = kTotalOrder};
    [[clang::always_inline]] return ops::Exactly<KnownRow<Opcode::kCompare>,
                                                 uint8_t, T>()(known, x, y, z);
  }
};

template <typename T, Opcode kOpcode>
Kernel::Loop RowLoop(K s, VectorUnit unit) {
  using Row = KnownRow<kOpcode>;
  using Out = std::conditional_t<
      kOpcode == Opcode::kCompare || kOpcode == Opcode::kIsFinite, uint8_t, T>;
  if constexpr (std::is_integral_v<T>) {
    return LoopOf(ops::OnIntegers<Row, Out, T>(), unit);
  } else if constexpr (kOpcode == Opcode::kCompare) {
    return s.total_order ? LoopOf(InOrder<T, true>(), unit)
                         : LoopOf(InOrder<T, false>(), unit);
  } else if constexpr (static_cast<bool>(Row::kRow.exact)) {
    return LoopOf(ops::Exactly<Row, Out, T>(), unit);
  } else if constexpr (std::is_same_v<T, double>) {
    return LoopOf(ops::OnReals<Row, ops::ToF64>(), unit);
  } else {
    if (s.to == kF32) return LoopOf(ops::OnReals<Row, ops::ToF32>(), unit);
    return IsSmallIeee(s.to) ? LoopOf(ops::OnReals<Row, ToSmallIeee>(), unit)
                             : nullptr;
  }
}

template <typename T, Opcode... kOpcodes>
Kernel::Loop OneOf(K s, VectorUnit unit) {
  Kernel::Loop loop = nullptr;
  ((s.row->opcode == kOpcodes && (loop = RowLoop<T, kOpcodes>(s, unit))) ||
   ...);
  return loop;
}

}  // namespace

Kernel::Loop CompiledLoop(K s, VectorUnit unit) {
  using enum Opcode;
  return VisitCarrier(s.from, [&]<typename T>(T) -> Kernel::Loop {
    if constexpr (!std::is_arithmetic_v<T>) {
      return nullptr;
    } else if (s.row->opcode == kSelect) {
      return LoopOf(ops::Select<T>(), unit);
    } else if (s.row->opcode == kConvert) {
      return ConvertLoop<T>(s.to, unit);
    } else if constexpr (std::is_same_v<T, uint8_t>) {
      return OneOf<T, kAnd, kOr, kNot, kXor, kCompare, kMaximum, kMinimum>(
          s, unit);
    } else if constexpr (std::is_integral_v<T>) {
      return OneOf<T, kAdd, kCompare, kSubtract, kMultiply, kNegate, kNot, kAnd,
                   kOr, kXor, kMaximum, kMinimum, kClamp, kShiftLeft,
                   kShiftRightLogical, kShiftRightArithmetic>(s, unit);
    } else {
      if (BitWidth(s.from) < 16 && ops::LacksANegative(s.from)) return nullptr;
      return OneOf<T, kAdd, kMultiply, kSubtract, kDivide, kCompare, kMaximum,
                   kMinimum, kClamp, kAbs, kNegate, kSign, kIsFinite, kSqrt,
                   kRsqrt, kFloor, kCeil, kRoundNearestEven, kExponential, kLog,
                   kLogistic, kTanh>(s, unit);
    }
  });
}

}  // namespace hlocheck::fast
