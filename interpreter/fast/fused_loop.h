// Elementwise ops and the broadcasts that feed them, run a cache's worth of
// elements at a time, so that only the last result is ever stored.
#ifndef HLOCHECK_INTERPRETER_FAST_FUSED_LOOP_H_
#define HLOCHECK_INTERPRETER_FAST_FUSED_LOOP_H_

#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "hlo/literal.h"
#include "interpreter/fast/block.h"
#include "interpreter/fast/formula.h"
#include "interpreter/fast/tuning.h"

namespace hlocheck::fast {

struct FusedLoop {
  // It may take an input's storage. Nothing if one is below its bounds.
  std::optional<Literal> operator()(absl::Span<Literal> inputs) const;

  Formula formula;
  // For each input: from it to the result's elements in order.
  std::vector<Block> reads;
  Dims input_sizes;
  Shape shape;
  Tuning tuning;
};

}  // namespace hlocheck::fast

#endif  // HLOCHECK_INTERPRETER_FAST_FUSED_LOOP_H_
