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

// The inputs to try on a candidate where the old witness shows nothing.
constexpr int kFreshInputs = 24;
// A candidate for a hang may use up its time.
constexpr int64_t kMostTriesOfAHang = 100;

// How a step went wrong, as far as that must stay the same.
struct FailureKind {
  Verdict verdict;
  std::string part;
  std::string rule;
  bool hung = false;
  // For a command or a compiler that crashed: how.
  std::string death;
  bool operator==(const FailureKind&) const = default;
};

// A step that went wrong, and the options under which it does.
struct Failure {
  StepResult result;
  OracleOptions options;
  FailureKind wrong;
};

// As a finding is replayed.
OracleOptions WitnessAlone(const OracleOptions& options, Arguments witness) {
  return {.inputs = 0,
          .search = false,
          .given = {std::move(witness)},
          .ranges = options.ranges,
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

class Reproducer {
 public:
  Reproducer(const Pipeline& pipeline, double seconds)
      : guarded_(pipeline.Guarded(seconds)), seconds_(seconds) {}

  // Tries `specimen.arguments` alone, and then what `wider` generates.
  absl::StatusOr<std::optional<Failure>> Reproduce(
      const Specimen& specimen, const OracleOptions& wider) const {
    StepResult result;
    if (guarded_->origin().kind == Origin::Kind::kCompiler) {
      // Running it costs far more than any input does.
      OracleOptions all = wider;
      all.given = {specimen.arguments};
      return Check(specimen.module, all, result);
    }
    ASSIGN_OR_RETURN(std::optional<Failure> failure,
                     Check(specimen.module,
                           WitnessAlone(wider, specimen.arguments), result));
    if (failure || !result.changed()) return failure;
    // Judging the output again spares a run of the step.
    const Judgement judgement =
        Judge(*specimen.module, *result.step.after(), wider);
    if (!judgement.difference || judgement.region) return std::nullopt;
    return Check(specimen.module,
                 WitnessAlone(wider, judgement.difference->witness), result);
  }

  absl::StatusOr<std::optional<Failure>> Check(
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
    FailureKind wrong = {.verdict = result.judgement.verdict,
                         .part = result.step.pass};
    if (wrong.verdict == Verdict::kCrash) {
      wrong.hung = absl::Now() - start >= absl::Seconds(seconds_) * 0.99;
      if (!wrong.hung && kind != Origin::Kind::kBuiltIn)
        wrong.death = result.judgement.reason;
      if (kind == Origin::Kind::kCompiler)
        wrong.death = GistOf(wrong.death) + FailedCheckOf(wrong.death);
    }
    wrong.rule = BlameRule(result, options);
    return Failure{result, options, std::move(wrong)};
  }

 private:
  std::shared_ptr<const Pipeline> guarded_;
  double seconds_;
};

Specimen SpecimenOf(const Failure& failure) {
  const StepResult& result = failure.result;
  const std::shared_ptr<const Module> module = InputOf(result.step);
  if (const auto& difference = result.judgement.difference;
      difference && !result.judgement.region &&
      // Devices may have taken an array each.
      std::ranges::equal(difference->witness, module->entry()->Parameters(),
                         Compatible, &Literal::shape, &Instruction::shape)) {
    return {module, difference->witness};
  }
  return {module,
          OrdinaryArguments(*module, /*seed=*/1, failure.options.ranges)};
}

// By the parameters' names, which outlast their numbers.
std::vector<ParameterRange> NamedRanges(const ValueRanges& ranges,
                                        const Module& module) {
  std::vector<ParameterRange> named;
  int64_t leaf = 0;
  for (const Instruction* parameter : module.entry()->Parameters()) {
    const auto range = ranges.lower_bound(leaf);
    leaf += std::ssize(parameter->shape().Leaves());
    if (range != ranges.end() && range->first < leaf)
      named.push_back({parameter->name(), range->second});
  }
  return named;
}

// The smallest failure like `first`, which may be `first` itself.
Failure ShrinkFailure(const Reproducer& reproducer, const Failure& first,
                      const ShrinkOptions& options) {
  const Specimen start = SpecimenOf(first);
  OracleOptions fresh = options.oracle;
  fresh.given.clear();
  fresh.inputs = kFreshInputs;
  fresh.search = false;
  fresh.interpreter.limits = TightLimits(start, fresh.interpreter.limits);
  ReduceOptions reduce = options.reduce;
  reduce.limits = fresh.interpreter.limits;

  Failure best = first;
  // What XLA would have compiled must stay fit for a bug report against it.
  const bool suits_xla = VerifyXlaRules(*start.module).ok();
  const std::vector<ParameterRange> ranges =
      NamedRanges(first.options.ranges, *start.module);
  reduce.renames_parameters = ranges.empty();
  const auto goes_wrong = [&](Specimen& candidate) {
    fresh.ranges = RangesThatFit(ranges, *candidate.module);
    if (!InRanges(candidate.arguments, fresh.ranges)) return false;
    if (suits_xla && !VerifyXlaRules(*candidate.module).ok()) return false;
    absl::StatusOr<std::optional<Failure>> next =
        reproducer.Reproduce(candidate, fresh);
    if (!next.ok() || !*next || (*next)->wrong != first.wrong) return false;
    best = **std::move(next);
    if (const auto& difference = best.result.judgement.difference;
        difference && !best.result.judgement.region)
      candidate.arguments =
          WithLeaves(candidate.arguments, LeavesOf(difference->witness));
    if (options.on_smaller) {
      options.on_smaller(candidate.module->InstructionCount(), [&] {
        return UnexplainedFinding(best.result, best.options);
      });
    }
    return true;
  };
  Reduce(start, goes_wrong, reduce);
  return best;
}

bool HasRegionAndWhole(const Finding& finding) {
  return finding.is_region && !finding.input_text.empty();
}

// Its pass is then run on before.hlo.
Finding WithoutInput(Finding finding) {
  finding.input_text.clear();
  return finding;
}

}  // namespace

absl::StatusOr<std::optional<Finding>> Shrink(
    std::shared_ptr<const Module> module, const Pipeline& pipeline,
    const ShrinkOptions& options) {
  const Reproducer with_full_time(pipeline, options.pass_seconds);
  OracleOptions oracle = options.oracle;
  oracle.ranges = RangesThatFit(options.ranges, *module);
  StepResult result;
  ASSIGN_OR_RETURN(std::optional<Failure> first,
                   with_full_time.Check(std::move(module), oracle, result));
  if (!first) return std::nullopt;
  // A model may be too large to run, and its region may go wrong alone.
  if (const std::optional<Region> region = first->result.judgement.region;
      region && first->result.judgement.difference && oracle.ranges.empty()) {
    oracle.given = {first->result.judgement.difference->witness};
    ASSIGN_OR_RETURN(std::optional<Failure> alone,
                     with_full_time.Check(region->before, oracle, result));
    if (alone && alone->wrong == first->wrong) first = std::move(alone);
  }
  if (!first->wrong.hung) {
    const Failure best = ShrinkFailure(with_full_time, *first, options);
    return MakeFinding(best.result, best.options);
  }

  // Each candidate that hangs uses up the time, so they get less of it, and
  // only the last is held to the whole.
  const Reproducer with_less_time(
      pipeline,
      std::max(options.pass_seconds / 10, std::min(options.pass_seconds, 0.5)));
  ShrinkOptions few = options;
  few.reduce.max_tries = std::min(few.reduce.max_tries, kMostTriesOfAHang);
  const Failure best = ShrinkFailure(with_less_time, *first, few);
  ASSIGN_OR_RETURN(
      std::optional<Failure> last,
      with_full_time.Check(SpecimenOf(best).module, best.options, result));
  if (!last || last->wrong != first->wrong) last = first;
  return MakeFinding(last->result, last->options);
}

absl::StatusOr<std::shared_ptr<const Module>> InputOfFinding(
    const Finding& finding, const std::filesystem::path& folder,
    OracleOptions& options) {
  const bool has_input = !finding.input_text.empty();
  ASSIGN_OR_RETURN(
      std::shared_ptr<const Module> module,
      ParseAndVerify(
          has_input ? finding.input_text : finding.before_text,
          (folder / (has_input ? "input.hlo" : "before.hlo")).string()));
  options.allowed = finding.allowed;
  ASSIGN_OR_RETURN(const std::vector<Arguments> witness,
                   ReadWitness(folder, *module));
  options.given.insert(options.given.begin(), witness.begin(), witness.end());
  return module;
}

absl::StatusOr<std::optional<Finding>> ShrinkAgain(
    const Finding& finding, const std::filesystem::path& folder,
    const Pipeline& pipeline, const ShrinkOptions& options) {
  const auto shrink = [&](const Finding& seen_by_pass)
      -> absl::StatusOr<std::optional<Finding>> {
    ShrinkOptions own = options;
    ASSIGN_OR_RETURN(std::shared_ptr<const Module> module,
                     InputOfFinding(seen_by_pass, folder, own.oracle));
    return Shrink(std::move(module), *pipeline.Only(finding.pass), own);
  };
  // What a compiler began with is not what one of its passes was given.
  if (!finding.compiler.empty() &&
      pipeline.origin().kind != Origin::Kind::kCompiler)
    return shrink(WithoutInput(finding));
  if (HasRegionAndWhole(finding)) {
    ASSIGN_OR_RETURN(std::optional<Finding> shrunk,
                     shrink(WithoutInput(finding)));
    // Out of its place, a region may meet another fault.
    if (shrunk && shrunk->verdict == finding.verdict) return shrunk;
  }
  return shrink(finding);
}

std::vector<Finding> ToRunAgain(const Finding& finding) {
  if (!finding.compiler.empty() || !HasRegionAndWhole(finding))
    return {finding};
  return {WithoutInput(finding), finding};
}

}  // namespace hlocheck
