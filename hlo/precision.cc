#include "hlo/precision.h"

#include <iterator>

namespace hlocheck {

std::span<const DotAlgorithmInfo> DotAlgorithmTable() {
  using enum ElementType;
  static constexpr DotAlgorithmInfo kTable[] = {
      {"unset", 0, 0, kF32, 1},
      {"dot_any_f8_any_f8_f32", 0, 0, kF32, 1},
      {"dot_any_f8_any_f8_f32_fast_accum", 0, 0, kF32, 1},
      {"dot_f16_f16_f16", 5, 10, kF16, 1},
      {"dot_f16_f16_f32", 5, 10, kF32, 1},
      {"dot_bf16_bf16_bf16", 8, 7, kBF16, 1},
      {"dot_bf16_bf16_f32", 8, 7, kF32, 1},
      {"dot_bf16_bf16_f32_x3", 8, 7, kF32, 3},
      {"dot_bf16_bf16_f32_x6", 8, 7, kF32, 6},
      {"dot_bf16_bf16_f32_x9", 8, 7, kF32, 9},
      {"dot_tf32_tf32_f32", 8, 10, kF32, 1},
      {"dot_tf32_tf32_f32_x3", 8, 10, kF32, 3},
      {"dot_f32_f32_f32", 8, 23, kF32, 1},
      {"dot_f64_f64_f64", 11, 52, kF64, 1},
  };
  static_assert(std::size(kTable) ==
                static_cast<int>(DotAlgorithm::kF64F64F64) + 1);
  return kTable;
}

}  // namespace hlocheck
