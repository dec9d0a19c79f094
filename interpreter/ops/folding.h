// The ops that apply a computation to elements. Those that fold do so from the
// left, in the order of their contributions, and use the initial value once.
#ifndef HLOCHECK_INTERPRETER_OPS_FOLDING_H_
#define HLOCHECK_INTERPRETER_OPS_FOLDING_H_

#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "hlo/literal.h"
#include "hlo/shape.h"
#include "interpreter/ops/op.h"

namespace hlocheck::ops {

void ReduceContributions(const Op& op, Contribution visit);
// Without padding and holes.
void ReduceWindowContributions(const Op& op, Contribution visit);
// Without the windows that do not fit.
void ScatterContributions(const Op& op, Contribution visit);

// The operand's elements in each of the `windows`.
void ForEachInWindow(DimSpan operand, absl::Span<const WindowDim> window,
                     DimSpan windows, Contribution visit);
// With `partial`, also what is in bounds of a window that does not fit.
void ForEachScattered(const Op& op, bool partial, Contribution visit);

// An array of the result's sizes for each initial value, filled with it.
std::vector<Literal> InitialResults(absl::Span<const Literal> inits,
                                    const Shape& shape);

absl::StatusOr<Literal> Map(const Op& op);
absl::StatusOr<Literal> Reduce(const Op& op);
absl::StatusOr<Literal> ReduceWindow(const Op& op);
absl::StatusOr<Literal> Scatter(const Op& op);
absl::StatusOr<Literal> SelectAndScatter(const Op& op);

}  // namespace hlocheck::ops

#endif  // HLOCHECK_INTERPRETER_OPS_FOLDING_H_
