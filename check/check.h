// The one loop that judges steps, whatever yields them.
#ifndef HLOCHECK_CHECK_CHECK_H_
#define HLOCHECK_CHECK_CHECK_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "check/step.h"
#include "hlo/module.h"
#include "oracle/judgement.h"
#include "oracle/oracle.h"
#include "oracle/verdict.h"
#include "passes/analysis/cost.h"

namespace hlocheck {

struct CheckOptions {
  // `given` must fit the first module's parameters, leaf by leaf.
  OracleOptions oracle;
  // If not, a compiler generates no code, and its passes are judged only if its
  // last module may not stand for its first.
  bool thorough = true;
  bool measure_costs = false;
  // Called before each pass is run or judged.
  std::function<void(std::string_view pass)> on_pass;
};

// A cost before and after a step, or the sums over several steps.
struct CostChange {
  double before = 0;
  double after = 0;
  bool operator==(const CostChange&) const = default;
};

struct StepResult {
  // Whether the pass gave another module, code, or places in memory.
  bool changed() const {
    return std::holds_alternative<Rewritten>(step.outcome) ||
           std::holds_alternative<Executed>(step.outcome) ||
           std::holds_alternative<Assigned>(step.outcome);
  }
  bool is_idle() const {
    return std::holds_alternative<Unchanged>(step.outcome);
  }
  bool is_finding() const {
    return broke_guarantee || IsFinding(judgement.verdict, allowed);
  }

  // Of several runs of code, only the one that the judgement is about is kept.
  Step step;
  // `identical` and proved, if the step changed nothing.
  Judgement judgement;
  // The worst verdict that is harmless for this step: the user's or, if a
  // built-in pass did worse than it promised, the promise.
  Verdict allowed = kDefaultAllowed;
  bool broke_guarantee = false;
  // Zero unless CheckOptions::measure_costs.
  CostChange flops;
  CostChange bytes_accessed;
};

// Judges the steps of one module, and hands the results on.
class Driver {
 public:
  Driver(CheckOptions options, std::function<void(StepResult)> on_result);

  const CheckOptions& options() const { return options_; }
  void Announce(std::string_view pass) const {
    if (options_.on_pass) options_.on_pass(pass);
  }

  // Judges the step and reports it.
  Verdict Take(Step step);
  // The two halves, for a source that reports only some of its steps.
  StepResult Judge(Step step);
  void Report(StepResult result) const { on_result_(std::move(result)); }

  // Later steps are also tried on this input.
  void AlsoTry(Arguments input);

 private:
  Judgement JudgeRewrite(const Step& step);
  void MeasureCosts(StepResult& result);

  CheckOptions options_;
  std::function<void(StepResult)> on_result_;
  // How many of the inputs in options_ are the user's.
  int64_t users_inputs_;
  // Made for the parameters of `oracle_signature_`.
  std::optional<Oracle> oracle_;
  Shape oracle_signature_;
  // The last module whose cost was measured.
  std::shared_ptr<const Module> measured_;
  Cost cost_;
};

// What yields steps: built-in passes, a command, a compiler or a dump.
class StepSource {
 public:
  virtual ~StepSource() = default;

  // Gives `driver` each step that starts from `module`, which verifies. What a
  // pass does wrong is a step: an error means that the passes could not be run.
  virtual absl::Status Run(std::shared_ptr<const Module> module,
                           Driver& driver) const = 0;
};

// The result of each step. Nothing is explained or saved: see check/record.h.
absl::StatusOr<std::vector<StepResult>> CheckModule(
    std::shared_ptr<const Module> module, const StepSource& source,
    const CheckOptions& options = {});

// The same for a source of one step.
absl::StatusOr<StepResult> CheckStep(std::shared_ptr<const Module> module,
                                     const StepSource& source,
                                     const OracleOptions& options = {});

// For what a pass printed, if it does not parse or verify. Our own limits say
// nothing of whether it is valid.
Outcome UnreadableOutput(const absl::Status& error, std::string text);

}  // namespace hlocheck

#endif  // HLOCHECK_CHECK_CHECK_H_
