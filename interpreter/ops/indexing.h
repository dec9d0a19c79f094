// The windows of an operand that gather and scatter index.
#ifndef HLOCHECK_INTERPRETER_OPS_INDEXING_H_
#define HLOCHECK_INTERPRETER_OPS_INDEXING_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "hlo/attributes.h"
#include "hlo/literal.h"
#include "hlo/shape.h"
#include "interpreter/ops/index.h"

namespace hlocheck::ops {

// Each index vector pairs a window of the operand with a window of the "pack":
// gather's result, or scatter's updates.
class IndexedWindows {
 public:
  // `indices` and `dims` must outlive this.
  IndexedWindows(DimSpan operand, const Literal& indices, DimSpan pack,
                 const IndexingDims& dims);

  // A window's sizes along the operand's dimensions.
  const Dims& sizes() const { return sizes_; }

  // In the order of the indices: where a window is asked to start in the
  // operand, and where it starts in the pack.
  void ForEach(absl::FunctionRef<void(const Index& start, const Index& corner)>
                   visit) const;

  // Where element i of a window is in the pack.
  Index InPack(Index corner, const Index& i) const {
    for (size_t w = 0; w < spanned_.size(); ++w)
      corner[dims_.window[w]] = i[spanned_[w]];
    return corner;
  }

  bool Fits(const Index& start) const {
    for (const int64_t d : dims_.index_map) {
      if (start[d] < 0 || start[d] > operand_[d] - sizes_[d]) return false;
    }
    return true;
  }

  Index Clamped(Index start) const {
    for (const int64_t d : dims_.index_map)
      start[d] = std::clamp<int64_t>(start[d], 0, operand_[d] - sizes_[d]);
    return start;
  }

 private:
  const Literal& indices_;
  const IndexingDims& dims_;
  Dims operand_;
  Dims pack_;
  // The operand's dimensions along which the pack's window dimensions run.
  Dims spanned_;
  Dims sizes_;
};

}  // namespace hlocheck::ops

#endif  // HLOCHECK_INTERPRETER_OPS_INDEXING_H_
