#include "check/check.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "base/status_macros.h"
#include "check/compiler.h"
#include "check/step.h"
#include "hlo/module.h"
#include "oracle/judgement.h"
#include "oracle/oracle.h"
#include "oracle/verdict.h"
#include "passes/pass.h"

namespace hlocheck {
namespace {

void HoldToGuarantee(const Pass& pass, StepResult& result) {
  // From `inconclusive` on, the verdict says more than a guarantee can.
  if (result.judgement.verdict >= Verdict::kInconclusive) return;
  Guarantee promised = pass.guarantee;
  for (const int32_t rule : result.output.fired) {
    promised = std::max(promised, pass.rules[rule].guarantee);
  }
  if (result.judgement.guarantee > AsVerdict(promised)) {
    result.broke_guarantee = true;
    result.allowed = std::min(result.allowed, AsVerdict(promised));
  }
}

}  // namespace

absl::StatusOr<std::vector<StepResult>> CheckModule(
    std::shared_ptr<const Module> module, absl::Span<const Step> steps,
    const CheckOptions& options) {
  if (steps.size() == 1 && steps[0].compiler) {
    if (options.on_step) options.on_step(0);
    return steps[0].compiler->Check(std::move(module), steps[0], options);
  }
  std::vector<StepResult> results;
  results.reserve(steps.size());
  StepRunner runner;
  Oracle oracle(options.oracle);
  for (const Step& step : steps) {
    if (options.on_step) options.on_step(static_cast<int>(results.size()));
    StepResult& result = results.emplace_back();
    result.step = &step;
    result.before = module;
    result.allowed = options.oracle.allowed;
    ASSIGN_OR_RETURN(result.output, runner.Run(step, module));
    if (result.output.failure) {
      result.judgement = AsJudgement(*result.output.failure);
    } else if (result.changed()) {
      result.judgement = oracle.Judge(module, result.output.module);
      if (step.pass != nullptr) HoldToGuarantee(*step.pass, result);
      if (result.judgement.verdict != Verdict::kInvalid) {
        module = result.output.module;
      }
    }
  }
  return results;
}

absl::StatusOr<StepResult> CheckStep(std::shared_ptr<const Module> module,
                                     const Step& step,
                                     const OracleOptions& options) {
  ASSIGN_OR_RETURN(
      std::vector<StepResult> results,
      CheckModule(std::move(module), {&step, 1}, {.oracle = options}));
  return std::move(results.front());
}

Judgement AsJudgement(const StepFailure& failure) {
  return {.verdict = failure.verdict,
          .reason = failure.reason,
          .cause = failure.obstacle};
}

Verdict AsVerdict(Guarantee guarantee) {
  switch (guarantee) {
    case Guarantee::kIdentical:
      return Verdict::kIdentical;
    case Guarantee::kRounding:
      return Verdict::kRounding;
    case Guarantee::kSpecialValues:
      break;
  }
  return Verdict::kSpecialValues;
}

}  // namespace hlocheck
