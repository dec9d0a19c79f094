// Runs both sides in f64, where what is equal over the reals agrees. Where they
// still differ, runs them again with values nudged by about their rounding
// error, to see how far that moves the result.
#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "base/status_macros.h"
#include "hlo/number_format.h"
#include "oracle/sampling/compare/nudged_run.h"
#include "oracle/sampling/compare/steps.h"

namespace hlocheck {
namespace {

using Outputs = std::vector<Literal>;

// A rounding that decided a comparison goes the other way in most pairs of
// opposite nudges, so all the runs miss it less than once in a billion.
constexpr int kRuns = NudgedRunner::kRuns;
constexpr int kMostNans = kRuns * 3 / 4;
// How many runs look for one side's value among the other's.
constexpr int kRunsToReproduce = 6;
// A difference is a fault when it is this many times the widest move seen.
constexpr double kMargin = 3;
// Wide results this close, in units of the output's epsilon, are the same.
constexpr double kAgreementUlps = 4;
// So are those whose difference f64 shrinks by this much. A fault does not
// shrink, and f32's rounding does by 2^-29.
constexpr double kShrinkage = 0x1p-16;
// A difference that noise explains leaves no room for a fault that matters if
// it is this small beside the output's elements, or in itself.
constexpr double kSmallFraction = 1.0 / 64;
constexpr double kNegligible = 1e-9;
// Chaos moves a result as far under any nudge. Cancellation moves it in
// proportion, and so much further than f64's own rounding did.
constexpr double kProportionalMove = 256;
// Elements are measured in a few batches, which bounds the memory.
constexpr int64_t kBatches = 8;
constexpr int64_t kSmallestBatch = 1 << 16;

// The smaller of the differences as written and in f64, or 0 if it is so small
// that the sides are the same over the reals.
double RealGap(const Sample& sample, const Outputs& before,
               const Outputs& after, OutputElement element) {
  const double written = sample.Gap(element);
  const double gap = std::min(DistanceAt(before, after, element), written);
  const ElementType type = sample.before.outputs[element.output].type();
  const double size = MagnitudeAt(before[element.output], element.offset);
  if (!IsInexact(type) || !std::isfinite(size)) return gap;
  const bool agree = gap <= kAgreementUlps * FormatOf(type).epsilon * size ||
                     (std::isfinite(written) && gap <= kShrinkage * written);
  return agree ? 0 : gap;
}

// The geometric mean of the magnitudes, which a few wild ones hardly move.
double TypicalMagnitude(const Literal& array) {
  double sum = 0;
  int64_t count = 0;
  for (int64_t i = 0; i < array.size(); ++i) {
    const double magnitude = MagnitudeAt(array, i);
    if (!std::isnormal(magnitude)) continue;
    sum += std::ilogb(magnitude);
    ++count;
  }
  return count == 0 ? 0 : std::exp2(sum / static_cast<double>(count));
}

// How far the runs of one side have moved an element.
struct Movement {
  double widest = 0;
  int nans = 0;
  int non_finite = 0;

  // A nudge over the edge of a function's domain says nothing of where the
  // numbers lie, unless a NaN is the very difference or there is little else.
  void Add(const Outputs& plain, const Outputs& nudged, OutputElement element,
           double gap) {
    non_finite += !IsFiniteAt(nudged[element.output], element.offset);
    if (std::isfinite(gap) && IsNanAt(nudged[element.output], element.offset) &&
        ++nans <= kMostNans)
      return;
    widest = std::max(widest, DistanceAt(plain, nudged, element));
  }
};

struct Suspect {
  OutputElement element;
  double gap;    // Between the sides.
  double small;  // The largest gap that leaves no room for a fault.
  // What rounding did on this very input, where that counts.
  double rounded = 0;
  Movement before;
  Movement after;
  // Whether a nudged run of one side gave the other's value, as at a tie.
  bool reproduced = false;
  // Whether `after` alone has no number, as written and in f64.
  bool is_lost = false;

  // Rounding puts some nudged runs over the edge of a domain too. If none goes
  // there, `after` has hit a pole exactly, which is in its formula.
  bool hits_a_pole() const { return is_lost && after.non_finite == 0; }

  double allowed() const {
    return kMargin *
           (rounded + before.widest + (hits_a_pole() ? 0 : after.widest));
  }
  bool is_explained() const { return gap <= allowed(); }
  bool is_harmless() const {
    return is_explained() && (gap <= small || reproduced);
  }
};

class NoiseMeter {
 public:
  NoiseMeter(const Sample& sample, const Outputs& before, const Outputs& after,
             int literal_bits)
      : sample_(sample),
        before_(before),
        after_(after),
        before_runner_(sample, sample.before),
        after_runner_(sample, sample.after, literal_bits),
        magnitudes_(before.size(), -1) {
    // A formula is best told from another under the least noise. That takes two
    // formulas in which f64 leaves no narrow rounding.
    const bool compares_formulas =
        sample.is_typical && literal_bits < 0 &&
        sample.after.subject != nullptr &&
        !sample.before.subject->arithmetic().reads_bits &&
        !sample.after.subject->arithmetic().reads_bits;
    nudging_ = compares_formulas ? Nudging::kFolding : Nudging::kEverything;
  }

  absl::Status Measure(const ElementSet& elements, Noise& noise) {
    std::vector<Suspect> suspects;
    suspects.reserve(elements.size());
    elements.ForEach(
        [&](OutputElement element) { suspects.push_back(Describe(element)); });
    RETURN_IF_ERROR(NudgeBoth(suspects));
    std::erase_if(suspects, [&](const Suspect& suspect) {
      if (!suspect.is_explained()) AddBeyond(suspect, noise);
      return !suspect.is_explained();
    });
    for (const Suspect& suspect : suspects)
      noise.unstable.Insert(suspect.element);
    if (!noise.beyond.empty() || nudging_ != Nudging::kFolding ||
        !sample_.after.subject->has_loop())
      return absl::OkStatus();
    return FindChaosOfAfterAlone(std::move(suspects), noise);
  }

 private:
  Suspect Describe(OutputElement element) {
    const Literal& output = before_[element.output];
    double& magnitude = magnitudes_[element.output];
    const Literal& written = sample_.before.outputs[element.output];
    if (magnitude < 0)
      magnitude = std::min(TypicalMagnitude(output), TypicalMagnitude(written));
    const bool is_number = IsFiniteAt(output, element.offset) &&
                           IsFiniteAt(written, element.offset);
    const double size = is_number
                            ? std::min(MagnitudeAt(output, element.offset),
                                       MagnitudeAt(written, element.offset))
                            : 0;
    const ElementType type = written.type();
    const double fraction =
        IsInexact(type)
            ? std::max(kSmallFraction, kAgreementUlps * FormatOf(type).epsilon)
            : kSmallFraction;
    Suspect suspect = {
        element, RealGap(sample_, before_, after_, element),
        std::max(kNegligible, fraction * std::max(size, magnitude))};
    if (nudging_ == Nudging::kEverything) {
      // An overflow is no measure of rounding.
      const bool overflows =
          is_number && IsInexact(type) &&
          IsFiniteAt(after_[element.output], element.offset) &&
          !IsFiniteAt(sample_.after.outputs[element.output], element.offset);
      suspect.rounded =
          DistanceAt(sample_.before.outputs, before_, element) +
          (overflows ? 0 : DistanceAt(sample_.after.outputs, after_, element));
    } else {
      suspect.is_lost =
          is_number && !IsFiniteAt(after_[element.output], element.offset) &&
          !IsFiniteAt(sample_.after.outputs[element.output], element.offset);
    }
    return suspect;
  }

  static void AddBeyond(const Suspect& suspect, Noise& noise) {
    if (noise.beyond.empty()) noise.allowed = suspect.allowed();
    noise.beyond.Insert(suspect.element);
  }

  // Leaves the suspects that are not harmless.
  absl::Status NudgeBoth(std::vector<Suspect>& suspects) {
    // A nudge may keep a loop from ending, which says nothing of the result.
    absl::Status failure;
    int failures = 0;
    const auto nudge = [&](NudgedRunner& runner, int run, const Outputs& own,
                           const Outputs& other, Movement Suspect::* movement) {
      const absl::StatusOr<Outputs> nudged = runner.Run(run, nudging_);
      failure.Update(nudged.status());
      failures += !nudged.ok();
      if (!nudged.ok()) return;
      for (Suspect& suspect : suspects) {
        (suspect.*movement).Add(own, *nudged, suspect.element, suspect.gap);
        const double size =
            MagnitudeAt(other[suspect.element.output], suspect.element.offset);
        suspect.reproduced |=
            DistanceAt(*nudged, other, suspect.element) <=
            std::min({suspect.small, suspect.gap, kNegligible + size}) /
                kProportionalMove;
      }
    };
    for (int run = 0; run < kRuns; ++run) {
      std::erase_if(suspects, std::mem_fn(&Suspect::is_harmless));
      if (std::ranges::all_of(suspects, &Suspect::is_explained) &&
          (suspects.empty() || !sample_.is_typical || run >= kRunsToReproduce))
        break;
      nudge(before_runner_, run, before_, after_, &Suspect::before);
      if (sample_.after.subject != nullptr)
        nudge(after_runner_, run, after_, before_, &Suspect::after);
      if (failures > 1) return failure;
    }
    std::erase_if(suspects, std::mem_fn(&Suspect::is_harmless));
    return absl::OkStatus();
  }

  // Chaos in `after` is no excuse where nothing that `before` may do gives it.
  absl::Status FindChaosOfAfterAlone(std::vector<Suspect> suspects,
                                     Noise& noise) {
    std::erase_if(suspects, [](const Suspect& suspect) {
      return std::isfinite(suspect.after.widest) &&
             suspect.after.widest > kProportionalMove * suspect.gap;
    });
    for (Suspect& suspect : suspects) {
      suspect.after = {};
      suspect.rounded =
          DistanceAt(sample_.before.outputs, before_, suspect.element);
    }
    for (int run = 0; run < kRuns; ++run) {
      std::erase_if(suspects, std::mem_fn(&Suspect::is_explained));
      if (suspects.empty()) break;
      ASSIGN_OR_RETURN(const Outputs nudged,
                       before_runner_.Run(run, Nudging::kEverything));
      for (Suspect& suspect : suspects)
        suspect.before.Add(before_, nudged, suspect.element, suspect.gap);
    }
    std::erase_if(suspects, std::mem_fn(&Suspect::is_explained));
    // A constant that was folded and rounded might set off the chaos.
    const bool may_have_folded =
        !sample_.before.subject->arithmetic().HasConstantsOf(
            sample_.after.subject->arithmetic());
    noise.only_after_is_unstable |= !suspects.empty();
    for (const Suspect& suspect : suspects) {
      if (!may_have_folded) AddBeyond(suspect, noise);
    }
    return absl::OkStatus();
  }

  const Sample& sample_;
  const Outputs& before_;
  const Outputs& after_;
  NudgedRunner before_runner_;
  NudgedRunner after_runner_;
  Nudging nudging_;
  std::vector<double> magnitudes_;  // By output; negative until needed.
};

}  // namespace

absl::StatusOr<const Outputs*> WideOutputs(const Sample& sample,
                                           const Side& side) {
  if (side.subject == nullptr) return &side.outputs;
  if (!side.wide) {
    ASSIGN_OR_RETURN(side.wide, NudgedRunner(sample, side).RunWithoutNudges());
  }
  return &*side.wide;
}

absl::StatusOr<ElementSet> TakeEqualOverTheReals(const Sample& sample,
                                                 ElementSet& elements) {
  if (elements.empty()) return ElementSet();
  ASSIGN_OR_RETURN(const Outputs* before, WideOutputs(sample, sample.before));
  ASSIGN_OR_RETURN(const Outputs* after, WideOutputs(sample, sample.after));
  return elements.TakeIf([&](OutputElement element) {
    return RealGap(sample, *before, *after, element) == 0;
  });
}

absl::StatusOr<Noise> MeasureNoise(const Sample& sample, ElementSet elements,
                                   int literal_bits) {
  Noise noise;
  if (elements.empty()) return noise;
  ASSIGN_OR_RETURN(const Outputs* before, WideOutputs(sample, sample.before));
  ASSIGN_OR_RETURN(const Outputs* wide, WideOutputs(sample, sample.after));
  Outputs after = *wide;
  if (literal_bits >= 0) {
    ASSIGN_OR_RETURN(
        after,
        NudgedRunner(sample, sample.after, literal_bits).RunWithoutNudges());
  }
  elements.TakeIf([&](OutputElement element) {
    return RealGap(sample, *before, after, element) == 0;
  });

  NoiseMeter meter(sample, *before, after, literal_bits);
  const int64_t batch =
      std::max(kSmallestBatch, elements.size() / kBatches + 1);
  while (!elements.empty()) {
    int64_t taken = 0;
    RETURN_IF_ERROR(meter.Measure(
        elements.TakeIf([&](OutputElement) { return taken++ < batch; }),
        noise));
  }
  return noise;
}

}  // namespace hlocheck
