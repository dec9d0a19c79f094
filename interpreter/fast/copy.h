// Moves elements in runs and tiles. Only their size in bytes matters here.
#ifndef HLOCHECK_INTERPRETER_FAST_COPY_H_
#define HLOCHECK_INTERPRETER_FAST_COPY_H_

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "hlo/literal.h"
#include "hlo/shape.h"
#include "interpreter/fast/block.h"
#include "interpreter/fast/vector_unit.h"
#include "interpreter/ops/indexing.h"
#include "interpreter/ops/movement.h"
#include "interpreter/ops/op.h"

namespace hlocheck::fast {

// Calls `[]<int64_t kSize>() {...}` with the size of a carrier.
template <typename Visitor>
[[gnu::always_inline]] inline void VisitSize(int64_t size, Visitor visit) {
  if (size == 4) return visit.template operator()<4>();
  if (size == 8) return visit.template operator()<8>();
  if (size == 1) return visit.template operator()<1>();
  visit.template operator()<16>();
}

inline void CopyElement(int64_t size, const void* from, void* to) {
  VisitSize(size, [=]<int64_t kSize>() { std::memcpy(to, from, kSize); });
}

// The steps count elements.
void CopyRun(int64_t size, int64_t count, const std::byte* from,
             int64_t from_step, std::byte* to, int64_t to_step);

// Copies a block that is not empty, in any order.
void CopyBlock(int64_t size, const Block& block, const std::byte* from,
               std::byte* to, VectorUnit unit);

// These are as in `ops`, for operands and results that are not empty.

Literal Move(const ops::Op& op,
             void (*index_map)(const ops::Op&, ops::IndexMap&),
             VectorUnit unit);
Literal Gather(const ops::Op& op);
// One that only reorders.
Literal Bitcast(const ops::Op& op, VectorUnit unit);

// Dimension d of the result is dimension permutation[d] of the operand.
Literal Transpose(const Literal& operand, DimSpan permutation, VectorUnit unit);

// From the first window of the operand to the first of the pack.
Block FirstWindow(const ops::IndexedWindows& windows, DimSpan operand,
                  DimSpan pack);

}  // namespace hlocheck::fast

#endif  // HLOCHECK_INTERPRETER_FAST_COPY_H_
