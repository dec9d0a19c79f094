// sort and topk.
#ifndef HLOCHECK_INTERPRETER_OPS_SORTING_H_
#define HLOCHECK_INTERPRETER_OPS_SORTING_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "hlo/literal.h"
#include "interpreter/ops/op.h"

namespace hlocheck::ops {

// For each element of a sort's results, its offset in the operands.
using Order = std::vector<int64_t>;

// `arrange` gets the offsets of each row along the sort's dimension, and leaves
// them in their new order.
Order OrderOfRows(const Op& op,
                  absl::FunctionRef<void(absl::Span<int64_t>)> arrange);
// Always stable. A comparator that is no order still gives a permutation.
absl::StatusOr<Order> SortOrder(const Op& op);
Literal Permuted(const Op& op, const Order& order);
absl::StatusOr<Literal> Sort(const Op& op);

// The values and the indices that the result has room for, from each last row.
// Floats are in total order, and of equal elements the earlier comes first.
Literal TopK(const Op& op);

}  // namespace hlocheck::ops

#endif  // HLOCHECK_INTERPRETER_OPS_SORTING_H_
