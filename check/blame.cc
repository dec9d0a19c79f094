#include "check/blame.h"

#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "check/check.h"
#include "check/compiler.h"
#include "check/step.h"
#include "finding/finding.h"
#include "hlo/text/printer.h"
#include "oracle/judgement.h"
#include "oracle/verdict.h"

namespace hlocheck {
namespace {

// Whether the first `firings` of a step already make a finding as bad.
bool GoesWrongWithin(int64_t firings, const StepResult& whole,
                     const OracleOptions& options) {
  Step limited = *whole.step;
  limited.pass_options.max_firings = firings;
  const absl::StatusOr<StepResult> part =
      CheckStep(whole.before, limited, options);
  return part.ok() && part->is_finding() &&
         (whole.broke_guarantee ||
          part->judgement.verdict >= whole.judgement.verdict);
}

}  // namespace

std::string_view BlameRule(const StepResult& result,
                           const OracleOptions& options) {
  const std::vector<int32_t>& fired = result.output.fired;
  if (fired.empty() || result.output.failure) return {};
  // The witness spares each trial a search that might not find it again.
  OracleOptions trial = options;
  if (const auto& difference = result.judgement.difference) {
    trial.given.insert(trial.given.begin(), difference->witness);
  }
  if (GoesWrongWithin(0, result, trial)) return {};
  int64_t sound = 0;
  int64_t wrong = std::ssize(fired);
  while (wrong - sound > 1) {
    const int64_t middle = sound + (wrong - sound) / 2;
    (GoesWrongWithin(middle, result, trial) ? wrong : sound) = middle;
  }
  return result.step->pass->rules[fired[wrong - 1]].name;
}

Finding ExplainStep(const StepResult& result, OracleOptions options) {
  if (const auto& failure = result.output.failure) {
    return {.verdict = failure->verdict,
            .reason = failure->reason,
            .allowed = result.allowed,
            .before_text = PrintModule(*result.before),
            .after_text = failure->text};
  }
  options.allowed = result.allowed;
  return (result.output.is_one_result ? ExplainAsItIs : Explain)(
      *result.before, *result.output.module, result.judgement, options);
}

Finding MakeFinding(const StepResult& result, const OracleOptions& options) {
  Finding finding = ExplainStep(result, options);
  finding.pass = result.name();
  if (result.step->is_command()) finding.pass_command = result.step->name;
  if (const auto& compiler = result.step->compiler) {
    finding.compiler = compiler->Description();
    finding.compiler_passes = absl::StrJoin(compiler->chosen(), ",");
    finding.input_text = PrintModule(*result.compiled);
  }
  finding.rule = BlameRule(result, options);
  finding.standard_error = result.output.standard_error;
  finding.fault = absl::StrCat(finding.pass, finding.rule.empty() ? "" : " ",
                               finding.rule, " ", Name(finding.verdict));
  if (result.broke_guarantee) {
    finding.reason = absl::StrCat("the guarantee is ", Name(result.allowed),
                                  ", but ", finding.reason);
  }
  return finding;
}

}  // namespace hlocheck
