#include "fuzz/campaign/batch.h"

#include <memory>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "check/blame.h"
#include "check/check.h"
#include "check/pipeline.h"
#include "finding/folder.h"
#include "fuzz/campaign/suppressions.h"

namespace hlocheck {
namespace {

// As much of the finding as its signature needs. Explaining it costs far more.
Finding Sketch(const StepResult& result, const OracleOptions& options) {
  if (result.step.origin->kind != Origin::Kind::kBuiltIn)
    return UnexplainedFinding(result, options);
  return {.verdict = result.judgement.verdict,
          .reason = result.judgement.reason,
          .pass = result.step.pass,
          .rule = std::string(BlameRule(result, options))};
}

}  // namespace

double WatchdogSeconds(const CampaignPlan& plan) {
  constexpr double kForTheOracle = 120;
  const bool is_built_in =
      plan.pipeline->origin().kind == Origin::Kind::kBuiltIn;
  return kForTheOracle +
         3 * plan.pass_seconds *
             (is_built_in ? std::ssize(plan.pipeline->Passes()) : 1);
}

absl::StatusOr<Batch> CheckBatch(const CampaignPlan& plan, ModuleRange range,
                                 const FaultList& known,
                                 const std::filesystem::path& staging,
                                 Mailbox& mailbox) {
  const bool guarded =
      range.guarded || plan.pipeline->origin().kind != Origin::Kind::kBuiltIn;
  const std::shared_ptr<const Pipeline> pipeline =
      guarded ? plan.pipeline->Guarded(plan.pass_seconds) : plan.pipeline;

  Batch batch = {.counts = {.tally = Tally::For(*pipeline)}};
  bool has_news = false;
  for (int64_t position = range.begin;
       position < range.end && !has_news && !mailbox.stop; ++position) {
    mailbox.position = position;
    SetWatchdog(guarded ? WatchdogSeconds(plan) : plan.pass_seconds);
    const int64_t number = plan.shard.ModuleAt(position);
    const std::shared_ptr<const Module> module = plan.MakeModule(number);
    const CheckOptions options = plan.OptionsFor(number, *module);
    ASSIGN_OR_RETURN(const std::vector<StepResult> results,
                     CheckModule(module, *pipeline, options));
    batch.counts.AddModule(*module);
    batch.counts.tally.Add(results);

    for (const StepResult& result : results) {
      if (!result.is_finding()) continue;
      Hit& hit = batch.hits.emplace_back(
          Hit{SignatureOf(Sketch(result, options.oracle))});
      if (known.IsRepeat(hit.signature) ||
          FindSuppression(plan.suppressed, hit.signature) != nullptr)
        continue;
      has_news = true;
      hit.staged = absl::StrCat(number, "-", &result - results.data());
      RETURN_IF_ERROR(WriteFinding(MakeFinding(result, options.oracle),
                                   staging / hit.staged));
    }
  }
  return batch;
}

}  // namespace hlocheck
