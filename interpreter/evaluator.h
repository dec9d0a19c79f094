// The domain of literals: the plain definitions, or their fast paths.
#ifndef HLOCHECK_INTERPRETER_EVALUATOR_H_
#define HLOCHECK_INTERPRETER_EVALUATOR_H_

#include <cstdint>
#include <optional>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "interpreter/budget.h"
#include "interpreter/fast/fast_paths.h"
#include "interpreter/interpreter.h"
#include "interpreter/ops/op.h"
#include "interpreter/ops/sorting.h"
#include "interpreter/plan.h"
#include "interpreter/walker.h"

namespace hlocheck {

// One evaluation, within one budget.
class Evaluator final : public Walker<Literal>, ops::Caller {
 public:
  // What lasts from one evaluation to the next.
  struct Cache {
    explicit Cache(const InterpreterOptions& options);

    EvaluationLimits limits;
    std::optional<fast::FastPaths> fast;
    Plans fused;
    // For an observer, which must see every instruction.
    Plans whole;
  };

  explicit Evaluator(Cache& cache, const Observer* observer = nullptr)
      : Walker(Budget(cache.limits)), cache_(cache), observer_(observer) {}

  Budget& budget() { return budget_; }
  bool IsAtBounds(const Literal& value, const Shape& bounds) const;

  absl::StatusOr<const Plan*> PlanOf(const Computation& computation) override;
  Result Compute(const Instruction& instruction, const Shape& shape,
                 Values operands) override {
    return Apply({instruction, shape, operands, this});
  }
  Result Apply(const ops::Op& op);
  absl::StatusOr<ops::Order> SortOrder(const Instruction& sort,
                                       const Shape& shape, Values operands);

 private:
  Decision Decide(const Literal& scalar) override {
    return {scalar.GetInt(0), true};
  }
  Literal Uncertain(Literal value) override { return value; }
  Result Visit(const Plan::Step& step, Values operands) override;
  Result VisitObserved(const Plan::Step& step, Values operands);
  absl::Status CallOnElements(const Computation& callee,
                              absl::Span<const ops::Element> arguments,
                              absl::Span<Literal> results,
                              int64_t offset) override;

  Cache& cache_;
  const Observer* observer_;
  // The callee of the map that is being observed.
  const Computation* observed_map_ = nullptr;
};

}  // namespace hlocheck

#endif  // HLOCHECK_INTERPRETER_EVALUATOR_H_
