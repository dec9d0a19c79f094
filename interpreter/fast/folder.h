// Folds whole runs of elements into runs of accumulators.
#ifndef HLOCHECK_INTERPRETER_FAST_FOLDER_H_
#define HLOCHECK_INTERPRETER_FAST_FOLDER_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "hlo/literal.h"
#include "interpreter/fast/block.h"
#include "interpreter/fast/formula.h"
#include "interpreter/fast/lanes.h"
#include "interpreter/fast/tuning.h"

namespace hlocheck::fast {

class Folder {
 public:
  // The combiner and the results must outlive this.
  Folder(const Formula& combiner, absl::Span<Literal> results,
         const Tuning& tuning);

  // For each index of the block, run by run:
  //   results[to] = combiner(results[to], inputs[from])
  // No two elements of a run may have the same target.
  void Fold(const Block& block, absl::Span<const Literal> inputs);

 private:
  struct Result {
    int64_t size;
    std::byte* data;
  };

  // Of at most as many elements as there are lanes.
  void FoldRun(const Block& block, absl::Span<const Literal> inputs,
               int64_t from, int64_t to, int64_t count);
  void Load(int64_t input, int64_t size, const std::byte* data, int64_t step,
            int64_t count);

  Lanes lanes_;
  absl::InlinedVector<Result, 2> results_;
  // The whole combiner, if it is one commutative op.
  std::optional<Kernel> kernel_;
};

}  // namespace hlocheck::fast

#endif  // HLOCHECK_INTERPRETER_FAST_FOLDER_H_
