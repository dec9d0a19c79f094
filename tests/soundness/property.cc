#include "tests/soundness/property.h"

#include <optional>
#include <sstream>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "check/blame.h"
#include "check/check.h"
#include "check/pipeline.h"
#include "finding/finding.h"
#include "fuzz/campaign/plan.h"
#include "fuzz/campaign/shrink.h"
#include "fuzz/generator/arbitrary.h"
#include "fuzz/generator/generator.h"
#include "oracle/judgement.h"
#include "oracle/verdict.h"
#include "rapidcheck.h"
#include "rapidcheck/detail/TestListenerAdapter.h"
#include "tests/soundness/evidence.h"

namespace hlocheck {
namespace {

// More than a campaign tries, since a test has few modules.
constexpr int kInputs = 16;

// RapidCheck has shrunk the bytes; the reducer goes on with the module itself.
Finding SmallestFinding(const StepResult& result, const Pipeline& pass,
                        const OracleOptions& oracle) {
  std::optional<Finding> shrunk =
      Shrink(result.step.before, pass, {.oracle = oracle})
          .value_or(std::nullopt);
  return shrunk ? *std::move(shrunk) : MakeFinding(result, oracle);
}

}  // namespace

absl::Status HoldsOnRandomModules(const Pipeline& pass,
                                  const PropertyOptions& options) {
  OracleOptions oracle = CampaignOracleOptions();
  oracle.inputs = kInputs;
  oracle.seed = options.seed;
  int settled = 0;
  // Shrinking only ever moves on to a failing case, so the last is the least.
  std::optional<StepResult> counterexample;
  const auto property = [&] {
    const size_t source =
        *rc::gen::inRange<size_t>(0, options.generators.size());
    const GeneratedModule drawn = *ArbitraryModule(options.generators[source]);
    StepResult result = CheckStep(drawn.module, pass, oracle).value();
    settled +=
        result.changed() && result.judgement.verdict != Verdict::kInconclusive;
    if (options.on_result && !counterexample) options.on_result(result);
    if (!result.is_finding()) return true;
    counterexample = std::move(result);
    return false;
  };

  // rc::check takes its seed from the environment alone.
  rc::detail::TestParams params;
  params.seed = options.seed;
  params.maxSuccess = options.modules;
  rc::detail::TestListenerAdapter silent;
  const rc::detail::TestResult outcome = rc::detail::checkProperty(
      rc::detail::toProperty(property), rc::detail::TestMetadata(), params,
      silent, /*reproduceMap=*/{});

  if (counterexample) {
    return absl::InternalError(
        SaveAndDescribe(SmallestFinding(*counterexample, pass, oracle)));
  }
  if (!outcome.is<rc::detail::SuccessResult>()) {
    std::ostringstream message;
    rc::detail::printResultMessage(outcome, message);
    return absl::InternalError(message.str());
  }
  if (settled == 0) {
    return absl::FailedPreconditionError(absl::StrCat(
        pass.Passes().front().name, " made no change that could be judged in ",
        options.modules,
        " modules; give it `examples` to mutate, or more `modules`"));
  }
  return absl::OkStatus();
}

}  // namespace hlocheck
