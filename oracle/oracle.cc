// Decides what is worth evaluating, the regions that a step changed or the
// whole modules, and weighs the one against the other. See docs/regions.md.
#include "oracle/oracle.h"

#include <algorithm>
#include <array>
#include <limits>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "hlo/verifier/verifier.h"
#include "interpreter/devices/arguments.h"
#include "interpreter/devices/signature.h"
#include "interpreter/devices/topology.h"
#include "interpreter/interpreter.h"
#include "interpreter/library/lower.h"
#include "interpreter/work.h"
#include "oracle/devices/partitioning.h"
#include "oracle/devices/plain_pair.h"
#include "oracle/devices/waits.h"
#include "oracle/interface.h"
#include "oracle/match/matcher.h"
#include "oracle/narrow_products.h"
#include "oracle/regions/probes.h"
#include "oracle/regions/regions.h"
#include "oracle/sampling/compare/refinement.h"
#include "oracle/sampling/sampling.h"
#include "oracle/solver/solver.h"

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
// For the whole modules, where no result of theirs could clear a loop.
constexpr double kWorkToConfirmALoop = 2e9;
// For inputs of the whole modules that may confirm what a region shows.
constexpr double kWorkToProbe = 2e9;
// For cheap modules that give only decisions, such as an argmax.
constexpr int kManyInputs = 8192;
// For a region that only explains a verdict which is known already.
constexpr double kWorkToExplain = 2e8;
// Of the faults that regions show and the whole modules do not, this many are
// followed back to the modules' inputs.
constexpr size_t kMostFaultsFollowed = 16;
// A finding of more instructions is shown as its region.
constexpr int64_t kMostInstructionsShown = 200;

double DevicesAtWork(const Module& before, const Module& after) {
  if (!devices::UsesDevices(before) && !devices::UsesDevices(after)) return 1;
  const devices::Topology topology = devices::TopologyOf(before, after);
  return static_cast<double>(topology.replicas) *
         static_cast<double>(topology.partitions);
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
        work_((EstimateWork(before) + EstimateWork(after)) *
              DevicesAtWork(before, after)) {}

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
    Judgement judgement =
        mismatches.empty()
            ? WeighAgreement(regions.Accepted(), regions.has_accepted_a_loop())
            : WeighMismatches(mismatches, regions);
    if (mismatches.empty()) regions.AddProofs(judgement);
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
  // The interpreter runs no effect.
  bool IsWholeHarmless() const {
    return is_sampled_ && !has_unknowns_ && whole_->verdict < kInconclusive;
  }

  double WorkForRegions() const {
    return has_unknowns_ || work_ > kShareForOneRun * options_.work
               ? kBudgetsForRegions * options_.work
               : std::max(kLeastWorkForRegions, kRunsForRegions * work_);
  }

  void RunWhole(double most_work = std::numeric_limits<double>::infinity()) {
    if (is_sampled_ || IsWrong(whole_)) return;
    OracleOptions options = options_;
    options.work = std::min(options.work, most_work);
    whole_ = JudgeWholeModules(before_, after_, options);
    is_sampled_ = true;
  }

  // With the inputs that may have shown a region's fault.
  void ProbeWhole() {
    if (devices::HasDevices(before_) || devices::HasDevices(after_)) return;
    Judgement probed =
        ProbeWithWholeArrays(before_, after_, options_, kWorkToProbe);
    if (probed.verdict != kMiscompile) return;
    probed.given = std::move(whole_->given);
    probed.inputs += whole_->inputs;
    whole_ = std::move(probed);
  }

  // Returns whether they settle it: so many decisions do not agree by chance.
  bool RunManyInputs() {
    if (work_ * kManyInputs > kConfirmingWork) return false;
    OracleOptions options = options_;
    options.inputs = kManyInputs;
    options.search = false;
    Judgement many = JudgeWholeModules(before_, after_, options);
    if (many.verdict == kInconclusive ||
        (many.verdict != kMiscompile && many.inputs < kManyInputs))
      return false;
    if (many.verdict >= whole_->verdict) whole_ = std::move(many);
    return true;
  }

  void RunGiven() {
    OracleOptions options = options_;
    options.inputs = 0;
    whole_ = JudgeWholeModules(before_, after_, options);
  }

  // Regions explain a chaotic result. They do not stand in for a missing one,
  // nor for the judgement of a user's input that moved.
  bool IsExplainedBy(const Judgement& regions) const {
    if (std::ranges::any_of(whole_->given, Moved) &&
        (regions.verdict == kIdentical || whole_->cause == kLimitReached))
      return false;
    return whole_->given.size() == options_.given.size() || has_unknowns_;
  }

  // On a region's arbitrary inputs, a loop may hardly run.
  Judgement WeighAgreement(Judgement regions, bool have_a_loop) {
    if ((regions.verdict > kRounding || have_a_loop) &&
        work_ <= kConfirmingWork && !has_unknowns_)
      RunWhole();
    if (!whole_) return regions;
    if (IsWrong(whole_) || IsWholeHarmless()) return *whole_;
    if (whole_->verdict == kInconclusive)
      return !have_a_loop && IsExplainedBy(regions) ? regions : *whole_;
    if (whole_->verdict > regions.verdict) return *whole_;
    regions.inputs += whole_->inputs;
    return regions;
  }

  Judgement WeighMismatches(const std::vector<Mismatch>& mismatches,
                            Regions& regions) {
    const Mismatch& worst =
        *std::ranges::max_element(mismatches, {}, [](const Mismatch& each) {
          return std::pair(each.verdict, each.rarity != Rarity::kDoubted);
        });
    const bool is_fault = worst.verdict == kMiscompile;
    // Where much could not be matched, what seems a fault may be a wrong guess.
    const bool is_clear =
        std::ranges::count(mismatches, kInconclusive, &Mismatch::verdict) == 0;
    const bool is_all_in_a_loop =
        worst.is_in_loop && regions.Accepted().inputs == 0;
    if (!has_unknowns_ &&
        work_ <=
            (is_clear ? kConfirmingWork : kShareForOneRun * options_.work)) {
      RunWhole(is_fault && is_all_in_a_loop && mismatches.size() == 1
                   ? kWorkToConfirmALoop
                   : options_.work);
    }
    // Each further run of the whole modules may change the answer.
    const auto is_unseen = [&] {
      return is_fault && IsWholeHarmless() && !whole_->exhaustive;
    };
    if (is_unseen()) ProbeWhole();
    if (is_unseen() && MayAgreeByChance(worst) && RunManyInputs() &&
        !IsWrong(whole_))
      return *whole_;
    if (IsWrong(whole_) && (!worst.has_region || IsShort())) return *whole_;
    if (worst.rarity == Rarity::kDoubted && !IsWrong(whole_) &&
        !(IsWholeHarmless() && whole_->exhaustive))
      return NotShownWhole(regions.Show(worst, kWorkToExplain));
    if (is_unseen()) return WeighUnseenFaults(mismatches, regions);
    if (IsWholeHarmless()) return *whole_;
    if (!is_fault && is_sampled_ && !has_unknowns_) return *whole_;
    Judgement judgement =
        regions.Show(worst, IsWrong(whole_) ? kWorkToExplain : options_.work);
    if (!judgement.region) return IsWrong(whole_) ? *whole_ : judgement;
    absl::StrAppend(&judgement.reason,
                    IsWrong(whole_)
                        ? "; the modules' own results differ too"
                        : "; not shown at the modules' own results");
    return judgement;
  }

  // Regions show faults, and the runs of the whole modules were harmless.
  Judgement WeighUnseenFaults(const std::vector<Mismatch>& mismatches,
                              Regions& regions) const {
    std::set<const Instruction*> places;
    std::vector<const Mismatch*> faults;
    for (const Mismatch& mismatch : mismatches) {
      const Node& place = matcher_.graph()[mismatch.values.second];
      if (mismatch.verdict == kMiscompile &&
          (!places.contains(place.instruction) || faults.empty()))
        faults.push_back(&mismatch);
      places.insert(place.instruction);
    }
    // Results that differ may have been explained, unless by a loop's chaos or
    // by a choice that allows anything, as that of a vector's sign does not.
    // An integer that differs, such as an argmax, explains nothing, and a few
    // inputs say little of a rare fault. Of several differences, though, one
    // may undo another.
    if (places.size() == 1 &&
        (whole_->verdict == kIdentical ||
         faults[0]->rarity > Rarity::kOrdinary ||
         (whole_->difference && IsExact(whole_->difference->before.type())) ||
         (whole_->verdict == kUnspecified && MayLeaveUnspecified(before_)) ||
         (faults[0]->is_in_loop && regions.Accepted().inputs == 0)))
      return NotShownWhole(regions.Show(*faults[0], kWorkToExplain));
    // A difference is known to be undone only if an input brings it about, and
    // the results on that input agree.
    if (faults.size() > kMostFaultsFollowed) faults.resize(kMostFaultsFollowed);
    for (const Mismatch* fault : faults) {
      if (!fault->has_region) continue;
      if (std::optional<Arguments> input = regions.Reach(*fault)) {
        OracleOptions options = options_;
        options.inputs = 0;
        options.given = {*std::move(input)};
        Judgement reached = JudgeWholeModules(before_, after_, options);
        reached.given.clear();
        if (reached.verdict == kMiscompile) return reached;
        if (reached.verdict < kInconclusive && reached.set_aside == 0 &&
            !MayAgreeByChance(*fault))
          continue;
      }
      if (const Judgement shown = regions.Show(*fault, kWorkToExplain);
          shown.region)
        return NotShownWhole(shown);
    }
    return *whole_;
  }

  // Whether floats differ, and the results hold only what was decided of them.
  bool MayAgreeByChance(const Mismatch& fault) const {
    return fault.rarity > Rarity::kTentative &&
           IsInexact(matcher_.graph()[fault.values.first].shape().type()) &&
           std::ranges::none_of(before_.entry()->root()->shape().Leaves(),
                                IsInexact, &Shape::type);
  }

  Judgement NotShownWhole(const Judgement& region) const {
    Judgement judgement = whole_.value_or(Judgement());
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
    Judgement whole = JudgeWholeModules(before, after, options);
    if (whole.verdict > kInconclusive) {
      absl::StrAppend(
          &whole.reason,
          "; yet the sides were matched, which is a fault in hlocheck");
      return whole;
    }
  }
  return {.proved = true};
}

// An effect that gives no value is not among them: all that matters of it is
// that it stays.
std::set<std::string> DescribeUnknowns(
    const std::vector<const Instruction*>& unknowns,
    const KernelMeanings* kernels) {
  std::set<std::string> described;
  for (const Instruction* unknown : unknowns) {
    if (unknown->opcode() == Opcode::kCustomCall && CanEvaluate(*unknown))
      continue;
    const absl::Status why = WhyNotLowered(*unknown, kernels);
    described.insert(
        absl::StrCat(DescribeOperation(*unknown),
                     why.ok() ? "" : absl::StrCat(" (", why.message(), ")")));
  }
  return described;
}

Judgement JudgeValues(const Module& before, const Module& after,
                      const OracleOptions& options, RegionCache& cache) {
  Matcher matcher(before, after);
  std::vector<const Instruction*> unknowns = matcher.Unknowns();
  // A send is an effect to the matcher, but the whole modules can run it.
  std::erase_if(unknowns, [](const Instruction* op) {
    return devices::Communicates(*op);
  });
  Judgement judgement = matcher.Prove()
                            ? ProvedStep(before, after, options)
                            : ChangedStep(before, after, options, matcher,
                                          cache, !unknowns.empty())
                                  .Judge();
  if (unknowns.empty())
    judgement = SolveModules(before, after, options, std::move(judgement));
  judgement.unknowns =
      DescribeUnknowns(unknowns, options.interpreter.kernels.get());
  return judgement;
}

Judgement JudgeWithCache(const Module& before, const Module& after,
                         const OracleOptions& options, RegionCache& cache) {
  if (const absl::Status valid = Verify(after); !valid.ok())
    return {.verdict = kInvalid,
            .reason = std::string(valid.message()),
            .guarantee = kInvalid};
  if (std::optional<Judgement> changed = CompareDevices(before, after))
    return *changed;
  const bool is_partitioning = IsPartitioning(before, after);
  if (std::optional<Judgement> changed = CompareSignatures(before, after);
      changed && !is_partitioning)
    return *changed;

  const KernelMeanings* kernels = options.interpreter.kernels.get();
  const WithLibraryCallsLowered from(before, kernels);
  const WithLibraryCallsLowered to(after, kernels);
  Judgement judgement = is_partitioning
                            ? JudgePartitioning(*from, *to, options)
                            : JudgeValues(*from, *to, options, cache);
  for (std::optional<Judgement>& broken :
       std::array{CompareDonations(before, after),
                  CompareKernels(before, after, kernels),
                  CompareOperandLayouts(before, after),
                  CompareWaits(*from, *to, options)}) {
    if (!broken || broken->verdict <= judgement.verdict) continue;
    broken->unknowns = std::move(judgement.unknowns);
    judgement = *std::move(broken);
  }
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
  const WithLibraryCallsLowered plain(module,
                                      options.interpreter.kernels.get());
  auto run = devices::PlainRun::Of(*plain, arguments);
  if (run.ok() && devices::HasDevices(module) &&
      !Compatible(run->module().entry()->root()->shape(), result.shape()))
    run = devices::PlainRun::Of(*plain, arguments, devices::Results::kByDevice);
  if (!run.ok()) {
    return {.verdict = kInconclusive,
            .reason = std::string(run.status().message()),
            .cause = "an op cannot be evaluated"};
  }
  return JudgeWithNarrowProducts(run->module(), run->arguments(), result,
                                 options);
}

}  // namespace hlocheck
