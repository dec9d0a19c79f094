#include "interpreter/evaluator.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "base/status_macros.h"
#include "interpreter/fast/fuse.h"
#include "interpreter/fast/scalar_program.h"
#include "interpreter/fast/tuning.h"
#include "interpreter/ops/definitions.h"
#include "interpreter/ops/dynamic.h"
#include "interpreter/ops/elementwise.h"
#include "interpreter/ops/op.h"
#include "interpreter/ops/sorting.h"
#include "interpreter/plan.h"

namespace hlocheck {

Evaluator::Cache::Cache(const InterpreterOptions& options)
    : limits(options.limits) {
  if (options.reference) return;
  const fast::Tuning tuning =
      options.tuning != nullptr ? *options.tuning : fast::Tuning();
  fast.emplace(tuning);
  fused = Plans([tuning](const Computation& computation, Plan& plan) {
    fast::FuseElementwise(computation, tuning, plan);
  });
}

bool Evaluator::IsAtBounds(const Literal& value, const Shape& bounds) const {
  return !below_bounds_ || std::ranges::equal(value.Leaves(), bounds.Leaves(),
                                              Compatible, &Literal::shape);
}

absl::StatusOr<const Plan*> Evaluator::PlanOf(const Computation& computation) {
  return (observer_ != nullptr || below_bounds_ ? cache_.whole : cache_.fused)
      .Of(computation);
}

auto Evaluator::Apply(const ops::Op& op) -> Result {
  if (cache_.fast &&
      (observer_ == nullptr || op.instruction.opcode() != Opcode::kMap)) {
    if (std::optional<Literal> result = cache_.fast->TryApply(op))
      return *std::move(result);
  }
  return ops::Define(op);
}

absl::StatusOr<ops::Order> Evaluator::SortOrder(const Instruction& sort,
                                                const Shape& shape,
                                                Values operands) {
  const ops::Op op = {sort, shape, operands, this};
  if (!ops::CalleesTakeItsElements(sort)) {
    // Only the keys are converted, since the order is all that is wanted.
    for (size_t k = 0; k < operands.size(); ++k)
      operands[k] =
          ops::Convert(operands[k], sort.callee()->Parameters()[2 * k]->type());
  }
  if (cache_.fast) {
    if (std::optional<ops::Order> order = cache_.fast->TrySortOrder(op))
      return *std::move(order);
  }
  return ops::SortOrder(op);
}

auto Evaluator::Visit(const Plan::Step& step, Values operands) -> Result {
  const Instruction& instruction = *step.instruction;
  if (observer_ != nullptr) return VisitObserved(step, operands);
  if (step.shortcut) {
    std::optional<Literal> result = step.shortcut(operands);
    if (!result) return ops::UndefinedBelowBounds(instruction);
    return *std::move(result);
  }
  if (instruction.opcode() == Opcode::kWhile && cache_.fast && !below_bounds_) {
    if (auto state = cache_.fast->TryLoop(instruction, operands[0], budget_))
      return *std::move(state);
  }
  return Step(instruction, *step.definition, operands);
}

auto Evaluator::VisitObserved(const Plan::Step& step, Values operands)
    -> Result {
  const Instruction& instruction = *step.instruction;
  const Computation* outer =
      std::exchange(observed_map_, step.definition->role == ops::Role::kMap
                                       ? instruction.callee()
                                       : nullptr);
  Result result = Step(instruction, *step.definition, operands);
  observed_map_ = outer;
  if (result.ok() && IsAtBounds(*result, instruction.shape()))
    (*observer_)(instruction, *result);
  return result;
}

absl::Status Evaluator::CallOnElements(const Computation& callee,
                                       absl::Span<const ops::Element> arguments,
                                       absl::Span<Literal> results,
                                       int64_t offset) {
  const bool is_observed = &callee == observed_map_;
  if (fast::ScalarProgram* program = cache_.fast && !is_observed
                                         ? cache_.fast->ProgramOf(callee)
                                         : nullptr) {
    program->Call(arguments, results, offset);
    return absl::OkStatus();
  }
  absl::InlinedVector<Literal, 4> scalars;
  for (const ops::Element& element : arguments)
    scalars.push_back(element.array->At(element.offset));
  const Observer* observer =
      std::exchange(observer_, is_observed ? observer_ : nullptr);
  const absl::Cleanup resume = [&] { observer_ = observer; };
  ASSIGN_OR_RETURN(const Literal value, Call(callee, absl::MakeSpan(scalars)));
  for (size_t k = 0; k < results.size(); ++k)
    results[k].SetFrom(offset, ops::UnpackResults(value)[k], 0);
  return absl::OkStatus();
}

}  // namespace hlocheck
