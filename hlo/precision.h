// How precise a dot, a convolution or a function is asked to be.
#ifndef HLOCHECK_HLO_PRECISION_H_
#define HLOCHECK_HLO_PRECISION_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "hlo/element_type.h"

namespace hlocheck {

// From the least precise to the most.
enum class Precision : uint8_t { kDefault, kHigh, kHighest };

// Where one is set, the operands' Precision is ignored.
enum class DotAlgorithm : uint8_t {
  kUnset,
  kAnyF8AnyF8F32,
  kAnyF8AnyF8F32FastAccum,
  kF16F16F16,
  kF16F16F32,
  kBf16Bf16Bf16,
  kBf16Bf16F32,
  kBf16Bf16F32X3,
  kBf16Bf16F32X6,
  kBf16Bf16F32X9,
  kTf32Tf32F32,
  kTf32Tf32F32X3,
  kF32F32F32,
  kF64F64F64,
};

struct DotAlgorithmInfo {
  std::string_view name;
  // What each part of an operand is rounded to. 0 where the operands are taken
  // as they are stored.
  int operand_exponent_bits;
  int operand_mantissa_bits;
  ElementType accumulator;
  // How many products of parts stand for one product: 1; 3, of two parts each;
  // or 6 or 9, of three.
  int products;
};

// In the enum's order.
std::span<const DotAlgorithmInfo> DotAlgorithmTable();
inline const DotAlgorithmInfo& Info(DotAlgorithm algorithm) {
  return DotAlgorithmTable()[static_cast<int>(algorithm)];
}

// All zero unless one was asked for: the highest, or a tolerance.
struct ResultAccuracy {
  bool highest = false;
  double atol = 0;
  double rtol = 0;
  double ulps = 0;
  bool operator==(const ResultAccuracy&) const = default;
};

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_PRECISION_H_
