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

  struct Window {
    // Where it is asked to start in the operand, and whether it fits there.
    Index start;
    bool fits;
    // The offsets of its start, clamped so that it fits, and of its start in
    // the pack.
    int64_t in_operand;
    int64_t in_pack;
  };

  // In the order of the indices.
  void ForEach(absl::FunctionRef<void(const Window&)> visit) const;

  // Where element i of a window is in the pack.
  Index InPack(Index corner, const Index& i) const {
    for (size_t w = 0; w < spanned_.size(); ++w)
      corner[dims_.window[w]] = i[spanned_[w]];
    return corner;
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
