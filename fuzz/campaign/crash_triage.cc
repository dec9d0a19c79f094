#include "fuzz/campaign/crash_triage.h"

#include <optional>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "base/status_macros.h"
#include "check/blame.h"
#include "check/check.h"
#include "check/worker.h"
#include "finding/folder.h"
#include "fuzz/campaign/faults.h"
#include "fuzz/campaign/merge.h"
#include "hlo/text/printer.h"

namespace hlocheck {
namespace {

// For the whole check of one module, shrinking included.
constexpr double kMostSeconds = 1200;

using Shrinker = absl::FunctionRef<absl::StatusOr<std::optional<Finding>>()>;

absl::Status Keep(const Finding& finding, Shrinker shrink,
                  const std::string& folder) {
  if (absl::StatusOr<Results> kept = MergeResults({folder}); kept.ok()) {
    for (KnownFault& fault : kept->faults.all()) {
      if (!fault.signature.Covers(SignatureOf(finding))) continue;
      ++fault.saved.finding.count;
      return UpdateFinding(fault.saved);
    }
  }
  ASSIGN_OR_RETURN(const std::optional<Finding> shrunk, shrink());
  return SaveFinding(shrunk.value_or(finding), folder, finding.pass).error;
}

// Returns the name of a step that went wrong, or nothing.
absl::StatusOr<std::string> BlameSteps(
    const std::shared_ptr<const Module>& module, const Pipeline& pipeline,
    const ShrinkOptions& options, const std::string& folder) {
  ASSIGN_OR_RETURN(const std::vector<StepResult> results,
                   CheckModule(module, *pipeline.Guarded(options.pass_seconds),
                               {.oracle = options.oracle}));
  std::string blamed;
  for (const StepResult& result : results) {
    if (!result.is_finding()) continue;
    blamed = result.step.pass;
    ShrinkOptions with_witness = options;
    if (const auto& difference = result.judgement.difference;
        difference && !result.judgement.region) {
      with_witness.oracle.given = {difference->witness};
    }
    RETURN_IF_ERROR(Keep(
        MakeFinding(result, options.oracle),
        [&] {
          return Shrink(result.step.before, *pipeline.Only(blamed),
                        with_witness);
        },
        folder));
  }
  return blamed;
}

}  // namespace

absl::Status TriageCrash(const std::shared_ptr<const Module>& module,
                         const Pipeline& pipeline, const ShrinkOptions& options,
                         const std::string& folder) {
  ASSIGN_OR_RETURN(const WorkerEnd end, Worker::Run([&](Mailbox&) {
                     SetWatchdog(kMostSeconds);
                     return BlameSteps(module, pipeline, options, folder);
                   }));
  if (end.result && (!end.result->ok() || !(*end.result)->empty())) {
    return end.result->status();
  }
  const Finding finding = {
      .verdict = Verdict::kCrash,
      .reason = end.result ? "the fuzzer stopped, as for a leak or a limit, "
                             "but a second check went well"
                           : "outside any pass, hlocheck " + end.death,
      .before_text = PrintModule(*module),
      .pass = "hlocheck",
      .standard_error = end.printed};
  return SaveFinding(finding, folder, finding.pass).error;
}

}  // namespace hlocheck
