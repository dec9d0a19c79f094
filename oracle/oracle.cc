// Decides what is worth evaluating, the regions that a step changed or the
// whole modules, and weighs the one against the other. See docs/regions.md.
#include "oracle/oracle.h"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "hlo/verifier/verifier.h"
#include "interpreter/work.h"
#include "oracle/interface.h"
#include "oracle/match/matcher.h"
#include "oracle/regions/regions.h"
#include "oracle/sampling/sampling.h"

namespace hlocheck {
namespace {

using enum Verdict;

// In steps of work, for one run of both modules.
// Modules that take no more, and have no loop, are always run whole.
constexpr double kCheapWork = 2e6;
// Those that take no more have the last word on what a region shows.
constexpr double kConfirmingWork = 2e8;
// Where the regions cannot tell, one run may take this share of the budget.
constexpr double kShareForOneRun = 1.0 / 16;
// A step's regions may take this many budgets. Where the whole modules can be
// run instead, they may take as much as this many runs, or this much.
constexpr double kBudgetsForRegions = 4;
constexpr double kRunsForRegions = 4;
constexpr double kLeastWorkForRegions = 3e7;
// A finding of more instructions is shown as its region.
constexpr int64_t kMostInstructionsShown = 200;

bool HasLoop(const Module& module) {
  return std::ranges::any_of(
      module.computations(), [](const Computation* computation) {
        return std::ranges::count(computation->instructions(), Opcode::kWhile,
                                  &Instruction::opcode) > 0;
      });
}

// A step whose two sides the matcher alone could not show to be the same.
class ChangedStep {
 public:
  ChangedStep(const Module& before, const Module& after,
              const OracleOptions& options, Matcher& matcher,
              RegionCache& cache, bool has_unknowns)
      : before_(before),
        after_(after),
        options_(options),
        matcher_(matcher),
        cache_(cache),
        has_unknowns_(has_unknowns),
        work_(EstimateWork(before) + EstimateWork(after)) {}

  Judgement Judge() && {
    const bool is_quick = !options_.search && work_ <= kConfirmingWork;
    const bool only_given = options_.inputs == 0;
    if (is_quick || only_given || (work_ <= kCheapWork && !HasLoop(before_))) {
      RunWhole();
    } else if (!options_.given.empty()) {
      RunGiven();
    }
    if (whole_ && !has_unknowns_ &&
        (is_quick || only_given || whole_->exhaustive))
      return *whole_;
    if (IsWrong(whole_) && IsShort()) return *whole_;

    Regions regions(matcher_, before_, after_, options_, cache_,
                    WorkForRegions());
    const std::vector<Mismatch> mismatches = matcher_.Match(regions);
    Judgement judgement = mismatches.empty()
                              ? WeighAgreement(regions.Accepted())
                              : WeighMismatches(mismatches, regions);
    if (judgement.given.empty() && whole_) judgement.given = whole_->given;
    return judgement;
  }

 private:
  static bool IsWrong(const std::optional<Judgement>& judgement) {
    return judgement && judgement->verdict > kInconclusive;
  }
  bool IsShort() const {
    return before_.InstructionCount() <= kMostInstructionsShown;
  }
  // The interpreter runs no effect, and only one device.
  bool IsWholeHarmless() const {
    return is_sampled_ && !has_unknowns_ && whole_->verdict < kInconclusive;
  }

  double WorkForRegions() const {
    return has_unknowns_ || work_ > kShareForOneRun * options_.work
               ? kBudgetsForRegions * options_.work
               : std::max(kLeastWorkForRegions, kRunsForRegions * work_);
  }

  void RunWhole() {
    if (is_sampled_ || IsWrong(whole_)) return;
    whole_ = JudgeBySampling(before_, after_, options_);
    is_sampled_ = true;
  }

  void RunGiven() {
    OracleOptions options = options_;
    options.inputs = 0;
    whole_ = JudgeBySampling(before_, after_, options);
  }

  Judgement WeighAgreement(Judgement regions) {
    if (regions.verdict > kRounding && work_ <= kConfirmingWork &&
        !has_unknowns_)
      RunWhole();
    if (!whole_) return regions;
    if (IsWrong(whole_) || IsWholeHarmless()) return *whole_;
    if (whole_->verdict == kInconclusive) {
      // Regions explain a chaotic result, but do not stand in for a missing
      // one.
      const bool ran = whole_->given.size() == options_.given.size();
      return ran || has_unknowns_ ? regions : *whole_;
    }
    if (whole_->verdict > regions.verdict) return *whole_;
    regions.inputs += whole_->inputs;
    return regions;
  }

  Judgement WeighMismatches(const std::vector<Mismatch>& mismatches,
                            Regions& regions) {
    const Mismatch& worst =
        *std::ranges::max_element(mismatches, {}, &Mismatch::verdict);
    const bool is_fault = worst.verdict == kMiscompile;
    // Where much could not be matched, what was accused may be a wrong guess.
    const bool is_clear =
        std::ranges::count(mismatches, kInconclusive, &Mismatch::verdict) == 0;
    if (!has_unknowns_ &&
        work_ <= (is_clear ? kConfirmingWork : kShareForOneRun * options_.work))
      RunWhole();
    if (IsWrong(whole_) && (!worst.has_region || IsShort())) return *whole_;
    if (IsWholeHarmless()) {
      // Of several differences, one may undo another.
      std::set<const Instruction*> places;
      for (const Mismatch& mismatch : mismatches)
        places.insert(matcher_.graph()[mismatch.values.second].instruction);
      // Results that do differ have been explained, unless by a loop's chaos.
      const bool is_unseen =
          whole_->verdict == kIdentical ||
          (worst.is_in_loop && regions.Accepted().inputs == 0);
      if (!is_fault || places.size() > 1 || whole_->exhaustive || !is_unseen)
        return *whole_;
      return NotShownWhole(regions.Show(worst));
    }
    if (!is_fault && is_sampled_ && !has_unknowns_) return *whole_;
    Judgement judgement = regions.Show(worst);
    if (!judgement.region) return IsWrong(whole_) ? *whole_ : judgement;
    judgement.region->shown_at_output = IsWrong(whole_);
    absl::StrAppend(&judgement.reason,
                    IsWrong(whole_)
                        ? "; the modules' own results differ too"
                        : "; not shown at the modules' own results");
    return judgement;
  }

  Judgement NotShownWhole(const Judgement& region) const {
    Judgement judgement = *whole_;
    judgement.verdict = kInconclusive;
    judgement.difference.reset();
    judgement.cause = "a difference that no input showed";
    judgement.reason = absl::StrCat(
        "no input showed a fault in the results, but the step changed ",
        region.region ? "what " + region.region->before_name + " computes"
                      : "the module",
        " (", region.reason, "); --args can supply an input that reaches it");
    return judgement;
  }

  const Module& before_;
  const Module& after_;
  const OracleOptions& options_;
  Matcher& matcher_;
  RegionCache& cache_;
  bool has_unknowns_;
  double work_;
  // Of the whole modules: on the user's inputs alone, unless `is_sampled_`.
  std::optional<Judgement> whole_;
  bool is_sampled_ = false;
};

// A proof stands unless an evaluation refutes it.
Judgement ProvedStep(const Module& before, const Module& after,
                     const OracleOptions& options) {
  if (options.evaluate_proved) {
    Judgement whole = JudgeBySampling(before, after, options);
    if (whole.verdict > kInconclusive) {
      absl::StrAppend(
          &whole.reason,
          "; yet the sides were matched, which is a fault in hlocheck");
      return whole;
    }
  }
  return {.proved = true};
}

Judgement JudgeWithCache(const Module& before, const Module& after,
                         const OracleOptions& options, RegionCache& cache) {
  if (const absl::Status valid = Verify(after); !valid.ok())
    return {.verdict = kInvalid,
            .reason = std::string(valid.message()),
            .guarantee = kInvalid};
  if (std::optional<Judgement> changed = CompareSignatures(before, after))
    return *changed;

  Matcher matcher(before, after);
  std::set<std::string> unknowns;
  for (const Instruction* unknown : matcher.Unknowns())
    unknowns.insert(DescribeOperation(*unknown));
  Judgement judgement = matcher.Prove()
                            ? ProvedStep(before, after, options)
                            : ChangedStep(before, after, options, matcher,
                                          cache, !unknowns.empty())
                                  .Judge();
  for (const auto compare : {CompareDonations, CompareOperandLayouts}) {
    if (judgement.verdict < kInconclusive)
      judgement = compare(before, after).value_or(judgement);
  }
  judgement.unknowns = std::move(unknowns);
  return judgement;
}

}  // namespace

Judgement Judge(const Module& before, const Module& after,
                const OracleOptions& options) {
  RegionCache cache;
  return JudgeWithCache(before, after, options, cache);
}

Oracle::Oracle(OracleOptions options)
    : options_(std::move(options)), cache_(std::make_shared<RegionCache>()) {}

Judgement Oracle::Judge(const std::shared_ptr<const Module>& before,
                        const std::shared_ptr<const Module>& after) {
  return JudgeWithCache(*before, *after, options_, *cache_);
}

Judgement JudgeResult(const Module& module, const Arguments& arguments,
                      const Literal& result, const OracleOptions& options) {
  return JudgeObservedResult(module, arguments, result, options);
}

}  // namespace hlocheck
