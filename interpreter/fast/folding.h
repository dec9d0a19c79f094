// The ops of ops/folding.h, on many elements at a time. Each result element
// still meets its inputs in the definition's order, or in one that cannot
// change its bits. No array may be empty.
#ifndef HLOCHECK_INTERPRETER_FAST_FOLDING_H_
#define HLOCHECK_INTERPRETER_FAST_FOLDING_H_

#include <optional>

#include "absl/types/span.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "interpreter/fast/formula.h"
#include "interpreter/fast/tuning.h"
#include "interpreter/ops/op.h"

namespace hlocheck::fast {

// The formula has one output.
Literal Map(const Formula& formula, absl::Span<const Literal> operands,
            const Shape& shape, const Tuning& tuning);

Literal Reduce(const ops::Op& op, const Formula& combiner,
               const Tuning& tuning);

// Nothing if the operand is dilated.
std::optional<Literal> ReduceWindow(const ops::Op& op, const Formula& combiner,
                                    const Tuning& tuning);

Literal Scatter(const ops::Op& op, const Formula& combiner,
                const Tuning& tuning);

}  // namespace hlocheck::fast

#endif  // HLOCHECK_INTERPRETER_FAST_FOLDING_H_
