#include "fuzz/campaign/probe.h"

#include <memory>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "check/check.h"
#include "hlo/text/load.h"

namespace hlocheck {
namespace {

constexpr char kSimplest[] = "ENTRY main { ROOT x = f32[] parameter(0) }";
constexpr int64_t kMostModules = 32;
// A command that hangs gets fewer tries.
constexpr double kMostTimeouts = 2.5;

absl::Status Probe(const CampaignPlan& plan, const Pipeline& command) {
  const absl::Time deadline =
      absl::Now() + absl::Seconds(kMostTimeouts * plan.pass_seconds);
  ASSIGN_OR_RETURN(std::shared_ptr<const Module> module,
                   ParseAndVerify(kSimplest));
  for (int64_t tried = 1;; ++tried) {
    ASSIGN_OR_RETURN(const StepResult result,
                     CheckStep(module, command, plan.oracle));
    if (result.judgement.verdict < Verdict::kInvalid) return absl::OkStatus();
    if (tried == kMostModules || absl::Now() > deadline) {
      return absl::InvalidArgumentError(
          absl::StripTrailingAsciiWhitespace(absl::StrCat(
              "the command failed on every one of ", tried,
              " modules; it must read HLO text on standard input, or from {}, "
              "and print HLO text. On the last, ",
              result.judgement.reason, "\n", result.step.standard_error)));
    }
    module = plan.MakeModule(tried - 1);
  }
}

}  // namespace

absl::Status ProbeCommands(const CampaignPlan& plan) {
  if (plan.pipeline->origin().kind != Origin::Kind::kCommand)
    return absl::OkStatus();
  return Probe(plan, *plan.pipeline->Guarded(plan.pass_seconds));
}

}  // namespace hlocheck
