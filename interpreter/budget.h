// What is left of one evaluation's limits.
#ifndef HLOCHECK_INTERPRETER_BUDGET_H_
#define HLOCHECK_INTERPRETER_BUDGET_H_

#include <cstdint>

#include "absl/status/status.h"
#include "hlo/module.h"
#include "interpreter/evaluation_limits.h"

namespace hlocheck {

// Each method names the instruction that a refusal would blame.
class Budget {
 public:
  // Calls run on the stack, which no flag can grow.
  static constexpr int kMaxCallDepth = 1000;

  // A value takes `weight` times the bytes of a literal.
  explicit Budget(const EvaluationLimits& limits, double weight = 1)
      : limits_(limits), weight_(weight) {}

  // Takes memory and a level of calls, until Leave.
  absl::Status Enter(double bytes, const Instruction& blamed);
  void Leave(double bytes);

  absl::Status Spend(double work, const Instruction& blamed);
  absl::Status CountTrip(const Instruction& loop);

  double work() const { return work_; }
  int64_t trips() const { return trips_; }

 private:
  EvaluationLimits limits_;
  double weight_;
  double bytes_ = 0;
  double work_ = 0;
  int64_t trips_ = 0;
  int depth_ = 0;
};

}  // namespace hlocheck

#endif  // HLOCHECK_INTERPRETER_BUDGET_H_
