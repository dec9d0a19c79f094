#include "fuzz/campaign/shrink.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/status_macros.h"
#include "check/blame.h"
#include "check/check.h"
#include "check/given.h"
#include "check/words.h"
#include "hlo/text/load.h"
#include "hlo/verifier/xla_rules.h"
#include "interpreter/interpreter.h"
#include "oracle/oracle.h"
#include "oracle/sampling/inputs.h"

namespace hlocheck {
namespace {

// The inputs to try on a candidate that the old witness does not convict.
constexpr int kFreshInputs = 24;

// How a step went wrong, as far as that must stay the same.
struct Wrong {
  Verdict verdict;
  std::string part;
  std::string rule;
  bool hung = false;
  // For a command or a compiler that crashed: how.
  std::string death;
  bool operator==(const Wrong&) const = default;
};

// A step that went wrong, and the options under which it does.
struct Conviction {
  StepResult result;
  OracleOptions options;
  Wrong wrong;
};

// As a finding is replayed.
OracleOptions WitnessAlone(const OracleOptions& options, Arguments witness) {
  return {.inputs = 0,
          .search = false,
          .given = {std::move(witness)},
          .allowed = options.allowed,
          .interpreter = options.interpreter};
}

// Edits often make a loop endless, so it pays to allow no more trips than the
// module needs, with room to spare.
EvaluationLimits TightLimits(const Specimen& specimen,
                             const EvaluationLimits& limits) {
  EvaluationLimits tight = limits;
  for (tight.max_loop_trips = 128;
       tight.max_loop_trips < limits.max_loop_trips / 4;
       tight.max_loop_trips *= 4) {
    if (Evaluate(*specimen.module, specimen.arguments, {.limits = tight})
            .ok()) {
      tight.max_loop_trips *= 4;
      return tight;
    }
  }
  return limits;
}

class Prosecutor {
 public:
  Prosecutor(const Pipeline& pipeline, double seconds)
      : guarded_(pipeline.Guarded(seconds)), seconds_(seconds) {}

  // Tries `specimen.arguments` alone, and then what `wider` generates.
  absl::StatusOr<std::optional<Conviction>> Convict(
      const Specimen& specimen, const OracleOptions& wider) const {
    StepResult result;
    if (guarded_->origin().kind == Origin::Kind::kCompiler) {
      // Running it costs far more than any input does.
      OracleOptions all = wider;
      all.given = {specimen.arguments};
      return Check(specimen.module, all, result);
    }
    ASSIGN_OR_RETURN(std::optional<Conviction> conviction,
                     Check(specimen.module,
                           WitnessAlone(wider, specimen.arguments), result));
    if (conviction || !result.changed()) return conviction;
    // Judging the output again spares a run of the step.
    const Judgement judgement =
        Judge(*specimen.module, *result.step.after(), wider);
    if (!judgement.difference || judgement.region) return std::nullopt;
    return Check(specimen.module,
                 WitnessAlone(wider, judgement.difference->witness), result);
  }

  absl::StatusOr<std::optional<Conviction>> Check(
      std::shared_ptr<const Module> module, const OracleOptions& options,
      StepResult& result) const {
    const Origin::Kind kind = guarded_->origin().kind;
    const absl::Time start = absl::Now();
    ASSIGN_OR_RETURN(
        std::vector<StepResult> results,
        CheckModule(std::move(module), *guarded_, {.oracle = options}));
    const auto found = std::ranges::find_if(results, &StepResult::is_finding);
    if (found == results.end()) {
      if (!results.empty()) result = std::move(results[0]);
      return std::nullopt;
    }
    result = std::move(*found);
    Wrong wrong = {.verdict = result.judgement.verdict,
                   .part = result.step.pass};
    if (wrong.verdict == Verdict::kCrash) {
      wrong.hung = absl::Now() - start >= absl::Seconds(seconds_) * 0.99;
      if (!wrong.hung && kind != Origin::Kind::kBuiltIn)
        wrong.death = result.judgement.reason;
      if (kind == Origin::Kind::kCompiler) wrong.death = GistOf(wrong.death);
    }
    wrong.rule = BlameRule(result, options);
    return Conviction{result, options, std::move(wrong)};
  }

 private:
  std::shared_ptr<const Pipeline> guarded_;
  double seconds_;
};

Specimen SpecimenOf(const Conviction& conviction) {
  const StepResult& result = conviction.result;
  const std::shared_ptr<const Module> module = InputOf(result.step);
  if (const auto& difference = result.judgement.difference;
      difference && !result.judgement.region) {
    return {module, difference->witness};
  }
  return {module, OrdinaryArguments(*module, /*seed=*/1)};
}

// The smallest conviction like `first`, which may be `first` itself.
Conviction ShrinkConviction(const Prosecutor& prosecutor,
                            const Conviction& first,
                            const ShrinkOptions& options) {
  const Specimen start = SpecimenOf(first);
  OracleOptions fresh = options.oracle;
  fresh.given.clear();
  fresh.inputs = kFreshInputs;
  fresh.search = false;
  fresh.interpreter.limits = TightLimits(start, fresh.interpreter.limits);
  ReduceOptions reduce = options.reduce;
  reduce.limits = fresh.interpreter.limits;

  Conviction best = first;
  // What XLA would have compiled must stay fit for a bug report against it.
  const bool suits_xla = VerifyXlaRules(*start.module).ok();
  const auto goes_wrong = [&](Specimen& candidate) {
    if (suits_xla && !VerifyXlaRules(*candidate.module).ok()) return false;
    absl::StatusOr<std::optional<Conviction>> next =
        prosecutor.Convict(candidate, fresh);
    if (!next.ok() || !*next || (*next)->wrong != first.wrong) return false;
    best = **std::move(next);
    if (const auto& difference = best.result.judgement.difference;
        difference && !best.result.judgement.region)
      candidate.arguments =
          WithLeaves(candidate.arguments, LeavesOf(difference->witness));
    return true;
  };
  Reduce(start, goes_wrong, reduce);
  return best;
}

}  // namespace

absl::StatusOr<std::optional<Finding>> Shrink(
    std::shared_ptr<const Module> module, const Pipeline& pipeline,
    const ShrinkOptions& options) {
  const Prosecutor patient(pipeline, options.pass_seconds);
  StepResult result;
  ASSIGN_OR_RETURN(const std::optional<Conviction> first,
                   patient.Check(std::move(module), options.oracle, result));
  if (!first) return std::nullopt;
  if (!first->wrong.hung) {
    const Conviction best = ShrinkConviction(patient, *first, options);
    return MakeFinding(best.result, best.options);
  }

  // Each candidate that hangs uses up the time, so they get less of it, and
  // only the last is held to the whole.
  const Prosecutor hasty(
      pipeline,
      std::max(options.pass_seconds / 10, std::min(options.pass_seconds, 0.5)));
  const Conviction best = ShrinkConviction(hasty, *first, options);
  ASSIGN_OR_RETURN(
      std::optional<Conviction> last,
      patient.Check(SpecimenOf(best).module, best.options, result));
  if (!last || last->wrong != first->wrong) last = first;
  return MakeFinding(last->result, last->options);
}

absl::StatusOr<std::optional<Finding>> ShrinkAgain(
    const Finding& finding, const std::filesystem::path& folder,
    const Pipeline& pipeline, ShrinkOptions options) {
  const bool has_input = pipeline.origin().kind == Origin::Kind::kCompiler &&
                         !finding.input_text.empty();
  ASSIGN_OR_RETURN(
      std::shared_ptr<const Module> module,
      ParseAndVerify(has_input ? finding.input_text : finding.before_text,
                     has_input ? "input.hlo" : "before.hlo"));
  options.oracle.allowed = finding.allowed;
  ASSIGN_OR_RETURN(const std::vector<Arguments> witness,
                   ReadWitness(folder, *module));
  options.oracle.given.insert(options.oracle.given.begin(), witness.begin(),
                              witness.end());
  return Shrink(std::move(module), *pipeline.Only(finding.pass), options);
}

}  // namespace hlocheck
