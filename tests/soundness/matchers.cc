#include "tests/soundness/matchers.h"

#include <cstdint>
#include <memory>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "check/blame.h"
#include "check/check.h"
#include "check/pipeline.h"
#include "gmock/gmock.h"
#include "hlo/module.h"
#include "hlo/text/load.h"
#include "hlo/text/printer.h"
#include "oracle/judgement.h"
#include "oracle/verdict.h"
#include "passes/pass.h"
#include "tests/soundness/evidence.h"

namespace hlocheck {
namespace {

bool IsSettledAndHarmless(const PassCheck& check) {
  return check.changed && !check.is_finding &&
         check.judgement->verdict != Verdict::kInconclusive;
}

MATCHER(IsSoundMatcher, negation ? "is no sound change" : "is a sound change") {
  return IsSettledAndHarmless(arg);
}

MATCHER_P(PreservesMatcher, promise,
          absl::StrCat(negation ? "is no" : "is a",
                       " sound change that is at worst ", Name(promise))) {
  return IsSettledAndHarmless(arg) && arg.judgement->guarantee <= promise;
}

MATCHER_P(IsProvedMatcher, over_reals,
          absl::StrCat(negation ? "is not" : "is", " proved ",
                       over_reals ? "over the reals" : "for every input")) {
  return IsSettledAndHarmless(arg) &&
         (arg.judgement->proved ||
          (over_reals && arg.judgement->proved_over_reals));
}

MATCHER_P(FiredMatcher, rule,
          absl::StrCat(negation ? "did not fire " : "fired ", rule)) {
  return absl::c_linear_search(arg.fired, rule);
}

MATCHER(IsUnchangedMatcher, negation ? "is changed" : "is unchanged") {
  return arg.judgement.has_value() && !arg.changed && !arg.is_finding;
}

std::string DescribeHarmless(const PassCheck& check) {
  if (!check.changed) return "the pass changed nothing";
  const Judgement& judgement = *check.judgement;
  return absl::StrCat(
      Name(judgement.verdict),
      judgement.proved ? ", proved"
                       : absl::StrCat(" on ", judgement.inputs, " inputs"),
      judgement.proved_over_reals ? ", proved over the reals" : "",
      judgement.reason.empty() ? "" : ": ", judgement.reason,
      "\nrules fired: ", absl::StrJoin(check.fired, ", "), "\n", check.after);
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const PassCheck& check) {
  return out << check.description;
}

PassCheck CheckPass(const Pass& pass, std::string_view hlo,
                    const OracleOptions& options) {
  absl::StatusOr<std::shared_ptr<const Module>> module = ParseAndVerify(hlo);
  if (!module.ok()) {
    return {.description = std::string(module.status().message())};
  }
  const StepResult result =
      CheckStep(*module, *BuiltInPasses({&pass}), options).value();
  PassCheck check = {
      .judgement = result.judgement,
      .changed = result.changed(),
      .is_finding = result.is_finding(),
      .after = PrintModule(result.changed() ? *result.step.after() : **module)};
  check.fired.assign(result.step.fired.begin(), result.step.fired.end());
  check.description = check.is_finding
                          ? SaveAndDescribe(MakeFinding(result, options))
                          : DescribeHarmless(check);
  return check;
}

testing::Matcher<const PassCheck&> IsSound() { return IsSoundMatcher(); }

testing::Matcher<const PassCheck&> Preserves(Guarantee guarantee) {
  return PreservesMatcher(AsVerdict(guarantee));
}

testing::Matcher<const PassCheck&> IsProved() { return IsProvedMatcher(false); }

testing::Matcher<const PassCheck&> IsProvedOverTheReals() {
  return IsProvedMatcher(true);
}

testing::Matcher<const PassCheck&> Fired(std::string rule) {
  return FiredMatcher(std::move(rule));
}

testing::Matcher<const PassCheck&> IsUnchanged() {
  return IsUnchangedMatcher();
}

}  // namespace hlocheck
