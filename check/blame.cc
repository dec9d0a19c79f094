#include "check/blame.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "check/check.h"
#include "check/step.h"
#include "finding/finding.h"
#include "hlo/module.h"
#include "hlo/text/printer.h"
#include "oracle/judgement.h"
#include "oracle/verdict.h"

namespace hlocheck {
namespace {

using Explainer = decltype(&Explain);

// Release 0.1.0 stored what generated code gave on one input as such a module.
// On any other input, the difference would mean nothing.
bool IgnoresItsInputs(const Module& module) {
  const Computation& entry = *module.entry();
  const std::vector<bool> feeds_root = entry.FeedsRoot();
  return std::ranges::none_of(entry.Parameters(),
                              [&](const Instruction* parameter) {
                                return feeds_root[parameter->id()];
                              });
}

// What the finding says of the modules and the witness.
Finding Evidence(const StepResult& result, OracleOptions options,
                 Explainer explain) {
  const Step& step = result.step;
  options.allowed = result.allowed;
  options.given.clear();
  if (step.after() != nullptr) {
    const bool is_replay = step.origin == nullptr && options.inputs == 0;
    if (is_replay && result.judgement.difference &&
        IgnoresItsInputs(*step.after()))
      explain = ExplainAsItIs;
    return explain(*step.before, *step.after(), result.judgement, options);
  }
  if (const auto* executed = std::get_if<Executed>(&step.outcome)) {
    Finding finding =
        ExplainAsItIs(*step.before, *step.before, result.judgement, options);
    finding.after_text.clear();
    finding.witness = Literal::Tuple(executed->runs.front().input).Leaves();
    finding.observed = executed->runs.front().result.Leaves();
    finding.kernel = executed->kernel;
    finding.is_region = step.before->header.name == "region";
    return finding;
  }
  if (const auto* assigned = std::get_if<Assigned>(&step.outcome)) {
    return {.verdict = result.judgement.verdict,
            .reason = result.judgement.reason,
            .allowed = result.allowed,
            .before_text = PrintModule(*step.before),
            .buffer_assignment = assigned->text};
  }
  const auto* crashed = std::get_if<Crashed>(&step.outcome);
  return {.verdict = result.judgement.verdict,
          .reason = result.judgement.reason,
          .allowed = result.allowed,
          .before_text = PrintModule(*step.before),
          .after_text = crashed != nullptr
                            ? crashed->output
                            : std::get<IllFormed>(step.outcome).output};
}

Finding Attribute(Finding finding, const StepResult& result,
                  std::string_view rule) {
  const Step& step = result.step;
  if (result.broke_guarantee) {
    finding.reason = absl::StrCat("the guarantee is ", Name(result.allowed),
                                  ", but ", finding.reason);
  }
  if (step.origin == nullptr) return finding;
  const Origin& origin = *step.origin;
  finding.pass = step.pass;
  finding.rule = rule;
  if (origin.kind == Origin::Kind::kCommand) finding.pass_command = step.pass;
  finding.compiler = origin.compiler;
  finding.compiler_passes = origin.compiler_passes;
  finding.xla_flags = origin.xla_flags;
  finding.step_flags = origin.flags;
  if (step.compiled != nullptr)
    finding.input_text = PrintModule(*step.compiled);
  else if (finding.is_region && origin.kind != Origin::Kind::kDump)
    finding.input_text = PrintModule(*step.before);
  finding.standard_error = step.standard_error;
  if (origin.kind != Origin::Kind::kDump) {
    finding.fault = absl::StrCat(step.pass, rule.empty() ? "" : " ", rule, " ",
                                 Name(finding.verdict));
  }
  return finding;
}

}  // namespace

std::string_view BlameRule(const StepResult& result,
                           const OracleOptions& options) {
  const Step& step = result.step;
  if (step.fired.empty() || !step.rerun) return {};
  Driver driver({.oracle = options}, nullptr);
  // The witness spares each trial a search that might not find it again.
  if (result.judgement.difference && !result.judgement.region)
    driver.AlsoTry(result.judgement.difference->witness);
  const auto goes_wrong_within = [&](int64_t firings) {
    const StepResult part = driver.Judge(step.rerun(firings));
    return part.is_finding() &&
           (result.broke_guarantee ||
            part.judgement.verdict >= result.judgement.verdict);
  };
  if (goes_wrong_within(0)) return {};
  int64_t sound = 0;
  int64_t wrong = std::ssize(step.fired);
  while (wrong - sound > 1) {
    const int64_t middle = sound + (wrong - sound) / 2;
    (goes_wrong_within(middle) ? wrong : sound) = middle;
  }
  return step.fired[wrong - 1];
}

Finding UnexplainedFinding(const StepResult& result,
                           const OracleOptions& options) {
  return Attribute(Evidence(result, options, ExplainAsItIs), result, {});
}

Finding MakeFinding(const StepResult& result, const OracleOptions& options) {
  return Attribute(Evidence(result, options, Explain), result,
                   BlameRule(result, options));
}

}  // namespace hlocheck
