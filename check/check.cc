#include "check/check.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/functional/overload.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "base/status_macros.h"
#include "check/given.h"
#include "check/step.h"
#include "hlo/module.h"
#include "hlo/shape.h"
#include "oracle/buffers/buffers.h"
#include "oracle/judgement.h"
#include "oracle/oracle.h"
#include "oracle/verdict.h"
#include "passes/analysis/cost.h"

namespace hlocheck {
namespace {

// The worst judgement of any run, which is then the only run kept. A generated
// input that cannot be judged counts only if no other can.
Judgement JudgeRuns(const Module& module, Executed& executed,
                    OracleOptions options) {
  options.full_precision |= executed.full_precision;
  Judgement worst;
  Executed::Run worst_run;
  int worst_rank = -1;
  int64_t inputs = 0;
  int64_t set_aside = 0;
  std::vector<ResultChange> given;
  for (Executed::Run& run : executed.runs) {
    Judgement judgement = JudgeResult(module, run.input, run.result, options);
    ++inputs;
    set_aside += judgement.set_aside;
    if (run.given && !judgement.given.empty()) {
      given.push_back(judgement.given.front());
      given.back().input = *run.given;
    }
    const int rank = judgement.verdict == Verdict::kInconclusive && !run.given
                         ? 0
                         : 1 + static_cast<int>(judgement.verdict);
    if (rank <= worst_rank) continue;
    worst_rank = rank;
    worst = std::move(judgement);
    worst_run = std::move(run);
    if (IsFinding(worst.verdict, options.allowed)) break;
  }
  executed.runs = {std::move(worst_run)};
  worst.inputs = inputs;
  worst.set_aside = set_aside;
  worst.given = std::move(given);
  worst.exhaustive = worst.proved = false;
  return worst;
}

void HoldToPromise(Verdict promised, StepResult& result) {
  // From `inconclusive` on, the verdict says more than a guarantee can.
  if (result.judgement.verdict < Verdict::kInconclusive &&
      result.judgement.guarantee > promised) {
    result.broke_guarantee = true;
    result.allowed = std::min(result.allowed, promised);
  }
}

}  // namespace

Driver::Driver(CheckOptions options, std::function<void(StepResult)> on_result)
    : options_(std::move(options)),
      on_result_(std::move(on_result)),
      users_inputs_(std::ssize(options_.oracle.given)) {}

Verdict Driver::Take(Step step) {
  StepResult result = Judge(std::move(step));
  const Verdict verdict = result.judgement.verdict;
  Report(std::move(result));
  return verdict;
}

StepResult Driver::Judge(Step step) {
  StepResult result = {.allowed = options_.oracle.allowed};
  Judgement& judgement = result.judgement;
  std::visit(
      absl::Overload(
          [&](const Unchanged&) { judgement.proved = true; },
          [&](const Rewritten& rewritten) {
            judgement = JudgeRewrite(step);
            if (rewritten.promised) HoldToPromise(*rewritten.promised, result);
          },
          [&](Executed& executed) {
            judgement = JudgeRuns(*step.before, executed, options_.oracle);
          },
          [&](const Assigned& assigned) {
            judgement = JudgeBufferAssignment(*step.before, assigned.text);
          },
          [&](const Crashed& crashed) {
            judgement = {.verdict = Verdict::kCrash, .reason = crashed.reason};
          },
          [&](const IllFormed& ill) {
            judgement = {.verdict = Verdict::kInvalid, .reason = ill.reason};
          },
          [&](const NotJudged& gap) {
            judgement = {.verdict = Verdict::kInconclusive,
                         .reason = gap.reason,
                         .cause = gap.cause};
          }),
      step.outcome);
  result.step = std::move(step);
  if (options_.measure_costs && result.step.before) MeasureCosts(result);
  return result;
}

void Driver::AlsoTry(Arguments input) {
  options_.oracle.given.push_back(std::move(input));
  oracle_.reset();
}

Judgement Driver::JudgeRewrite(const Step& step) {
  // A compiler flattens tuples, and an invalid step may change the parameters.
  Shape signature;
  if (!options_.oracle.given.empty()) {
    std::vector<Shape> shapes;
    for (const Instruction* parameter : step.before->entry()->Parameters())
      shapes.push_back(parameter->shape());
    signature = Shape::Tuple(std::move(shapes));
  }
  if (!oracle_ || !Compatible(signature, oracle_signature_)) {
    OracleOptions fitted = options_.oracle;
    fitted.given.clear();
    for (const Arguments& input : options_.oracle.given) {
      if (std::optional<Arguments> regrouped = Regroup(input, *step.before))
        fitted.given.push_back(*std::move(regrouped));
    }
    oracle_.emplace(std::move(fitted));
    oracle_signature_ = std::move(signature);
  }
  Judgement judgement = oracle_->Judge(step.before, step.after());
  std::erase_if(judgement.given, [&](const ResultChange& change) {
    return change.input >= users_inputs_;
  });
  return judgement;
}

void Driver::MeasureCosts(StepResult& result) {
  const auto cost_of = [&](std::shared_ptr<const Module> module) {
    if (module != measured_) cost_ = AnalyzeCost(*module).total;
    measured_ = std::move(module);
    return cost_;
  };
  const Step& step = result.step;
  const Cost before = cost_of(step.before);
  const bool is_kept =
      step.after() != nullptr && result.judgement.verdict != Verdict::kInvalid;
  const Cost after = is_kept ? cost_of(step.after()) : before;
  result.flops = {before.flops, after.flops};
  result.bytes_accessed = {before.bytes_accessed, after.bytes_accessed};
}

absl::StatusOr<std::vector<StepResult>> CheckModule(
    std::shared_ptr<const Module> module, const StepSource& source,
    const CheckOptions& options) {
  std::vector<StepResult> results;
  Driver driver(options, [&](StepResult result) {
    results.push_back(std::move(result));
  });
  RETURN_IF_ERROR(source.Run(std::move(module), driver));
  return results;
}

absl::StatusOr<StepResult> CheckStep(std::shared_ptr<const Module> module,
                                     const StepSource& source,
                                     const OracleOptions& options) {
  ASSIGN_OR_RETURN(std::vector<StepResult> results,
                   CheckModule(std::move(module), source, {.oracle = options}));
  return std::move(results.front());
}

Outcome UnreadableOutput(const absl::Status& error, std::string text) {
  std::string reason(error.message());
  if (absl::IsResourceExhausted(error))
    return NotJudged{std::move(reason), "output beyond a limit"};
  return IllFormed{std::move(reason), std::move(text)};
}

}  // namespace hlocheck
