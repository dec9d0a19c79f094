#include "fuzz/campaign/batch.h"

#include <memory>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "check/blame.h"
#include "check/check.h"
#include "check/compiler.h"
#include "finding/folder.h"
#include "fuzz/campaign/guard.h"
#include "hlo/text/printer.h"

namespace hlocheck {
namespace {

// As much of the finding as its signature needs. Explaining it costs far more.
Finding Sketch(const StepResult& result, const OracleOptions& options) {
  Finding finding = {.verdict = result.judgement.verdict,
                     .reason = result.judgement.reason,
                     .pass = result.name()};
  if (result.step->pass != nullptr) {
    finding.rule = BlameRule(result, options);
    return finding;
  }
  if (result.step->compiler) {
    finding.compiler = result.step->compiler->Description();
  } else {
    finding.pass_command = result.step->name;
  }
  finding.standard_error = result.output.standard_error;
  finding.before_text = PrintModule(*result.before);
  finding.after_text = result.changed() ? PrintModule(*result.output.module)
                                        : result.output.failure->text;
  return finding;
}

}  // namespace

double Patience(const CampaignPlan& plan) {
  constexpr double kForTheOracle = 120;
  return kForTheOracle + 3 * plan.pass_seconds * std::ssize(plan.steps);
}

absl::StatusOr<Batch> CheckBatch(const CampaignPlan& plan, Stretch stretch,
                                 const FaultList& known,
                                 const std::filesystem::path& staging,
                                 Mailbox& mailbox) {
  std::optional<GuardedSteps> guarded;
  if (stretch.guarded || plan.steps.front().pass == nullptr) {
    guarded.emplace(plan.steps, plan.pass_seconds);
  }
  const absl::Span<const Step> steps = guarded ? guarded->steps() : plan.steps;

  Batch batch = {.counts = {.tally = Tally::For(steps)}};
  bool has_news = false;
  for (int64_t position = stretch.begin;
       position < stretch.end && !has_news && !mailbox.stop; ++position) {
    mailbox.position = position;
    SetWatchdog(guarded ? Patience(plan) : plan.pass_seconds);
    const int64_t number = plan.shard.ModuleAt(position);
    const std::shared_ptr<const Module> module = plan.MakeModule(number);
    const CheckOptions options = plan.OptionsFor(number);
    ASSIGN_OR_RETURN(const std::vector<StepResult> results,
                     CheckModule(module, steps, options));
    batch.counts.AddModule(*module);
    batch.counts.tally.Add(results);

    for (const StepResult& result : results) {
      if (!result.is_finding()) continue;
      Hit& hit = batch.hits.emplace_back(
          Hit{SignatureOf(Sketch(result, options.oracle)),
              result.step - steps.data()});
      if (known.IsRepeat(hit.signature) || plan.Suppresses(hit.signature))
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
