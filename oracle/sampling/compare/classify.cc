#include "oracle/sampling/compare/classify.h"

#include <utility>

#include "base/status_macros.h"

namespace hlocheck {
namespace {

constexpr char kApart[] = "no rounding gives this result";
constexpr char kBeyondNoise[] =
    "the results differ over the reals, by far more than rounding moves them";
constexpr char kMadeSpecial[] =
    "a NaN or an infinity is now made of ordinary numbers";
constexpr char kUnguarded[] =
    "a NaN or an infinity that a select discarded now reaches the result";
constexpr char kLostBound[] = "a value now passes a bound that held it back";
constexpr char kNarrowed[] =
    "a value is rounded to a narrower type than before";

class Classifier {
 public:
  explicit Classifier(const Sample& sample) : sample_(sample) {}

  // Stops at the first step that finds a violation.
  absl::StatusOr<Classes> Run(const ElementSet& differing) && {
    RETURN_IF_ERROR(ByEnclosures(differing));
    if (!classes_.violation) RETURN_IF_ERROR(ByNoise());
    if (!classes_.violation) RETURN_IF_ERROR(ByPrecision());
    if (!classes_.violation) RETURN_IF_ERROR(FindWeakExcuses());
    FindNumbersLostInALoop();
    if (!classes_.violation) {
      // Their balls are unbounded, and so overlap any.
      ASSIGN_OR_RETURN(const ElementSet lost,
                       LostToOverflow(sample_, classes_.rounded));
      classes_.special.Insert(lost);
    }
    return std::move(classes_);
  }

 private:
  absl::Status ByEnclosures(ElementSet elements) {
    double allowed = 0;
    {
      ASSIGN_OR_RETURN(const Bounds bounds,
                       EncloseBoth(sample_, {.rounds = EveryOp}));
      classes_.rounded = bounds.TakeOverlapping(elements);
      classes_.rounded.ForEach([&](OutputElement element) {
        if (!bounds.AreTight(element)) wide_.Insert(element);
        if (RadiusAt(bounds.before, element) == kOpen) open_.Insert(element);
      });
      if (!elements.empty())
        allowed = RadiusAt(bounds.before, elements.front());
    }
    if (elements.empty()) return absl::OkStatus();
    const OutputElement first = elements.front();
    ASSIGN_OR_RETURN(made_special_, Excuse(EveryOp, elements));
    if (elements.empty()) return absl::OkStatus();
    if (!elements.Contains(first)) {
      ASSIGN_OR_RETURN(
          const std::vector<Enclosure> before,
          EncloseSide(sample_, sample_.before, {.rounds = EveryOp}));
      allowed = RadiusAt(before, elements.front());
    }
    classes_.violation = {kApart, elements.front(), allowed};
    return absl::OkStatus();
  }

  // From here on the balls overlap anyway, so an excuse must do without
  // rounding.
  absl::Status ByNoise() {
    wide_.Insert(made_special_);
    classes_.special.Insert(made_special_);
    ASSIGN_OR_RETURN(Noise noise, MeasureNoise(sample_, std::move(wide_)));
    classes_.only_after_is_unstable |= noise.only_after_is_unstable;
    noise.unstable.ForEach([&](OutputElement element) {
      classes_.is_chaotic |=
          sample_.before.subject->has_loop() || open_.Contains(element);
    });
    classes_.unstable = std::move(noise.unstable);
    if (noise.beyond.empty()) return absl::OkStatus();

    ASSIGN_OR_RETURN(const ElementSet made_special,
                     Excuse(nullptr, noise.beyond));
    if (!made_special.empty()) {
      classes_.violation = {kMadeSpecial, made_special.front(), noise.allowed};
    } else if (!noise.beyond.empty()) {
      classes_.violation = {kBeyondNoise, noise.beyond.front(), noise.allowed};
    }
    return absl::OkStatus();
  }

  absl::Status ByPrecision() {
    ASSIGN_OR_RETURN(ElementSet lost, LostPrecision(sample_, classes_.rounded));
    if (lost.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const ElementSet made_special, Excuse(nullptr, lost));
    classes_.special.Insert(made_special);
    if (!lost.empty()) classes_.violation = {kNarrowed, lost.front()};
    return absl::OkStatus();
  }

  // In a loop, all soon hangs on a special value, which would hide a fault. So
  // a number that one seems to have moved there shows nothing of the formula.
  // Nor does one that is lost to an overflow even in f64.
  absl::Status FindWeakExcuses() {
    if (!sample_.is_typical || sample_.after.subject == nullptr ||
        !(after_diverges_ || sample_.before.subject->has_loop()))
      return absl::OkStatus();
    ElementSet moved =
        ElementSet(classes_.special).TakeIf([&](OutputElement element) {
          return sample_.Gap(element) > 0 &&
                 IsFiniteAt(sample_.before.outputs[element.output],
                            element.offset);
        });
    RETURN_IF_ERROR(TakeEqualOverTheReals(sample_, moved).status());
    if (moved.empty()) return absl::OkStatus();
    classes_.unstable.Insert(moved);
    classes_.only_after_is_unstable |=
        after_diverges_ && sample_.after.subject->has_loop();
    return absl::OkStatus();
  }

  // A loop that runs on into an overflow may converge in f64, whatever its
  // formula, so agreement there does not excuse the loss of a number.
  void FindNumbersLostInALoop() {
    if (!sample_.is_typical || !sample_.is_ordinary ||
        sample_.after.subject == nullptr || !sample_.after.subject->has_loop())
      return;
    classes_.rounded.ForEach([&](OutputElement element) {
      classes_.only_after_is_unstable |=
          IsFiniteAt(sample_.before.outputs[element.output], element.offset) &&
          IsNanAt(sample_.after.outputs[element.output], element.offset) &&
          !classes_.unstable.Contains(element) &&
          !classes_.special.Contains(element) &&
          !classes_.unspecified.Contains(element);
    });
  }

  // Takes from `elements` what special values explain, and what is unspecified.
  // Takes and returns what hangs on a special value of after's own making.
  absl::StatusOr<ElementSet> Excuse(const InstructionFilter& rounds,
                                    ElementSet& elements) {
    ASSIGN_OR_RETURN(SpecialValues special,
                     TakeSpecialValues(sample_, rounds, elements));
    classes_.special.Insert(special.explained);
    if (!special.unguarded.empty())
      classes_.violation = {kUnguarded, special.unguarded.front()};
    after_diverges_ |= special.after_diverges;
    if (elements.empty() && special.made_by_after.empty()) return ElementSet();

    Bounds bounds;
    ASSIGN_OR_RETURN(
        bounds.before,
        EncloseSide(
            sample_, sample_.before,
            {.rounds = rounds,
             .is_settled = sample_.is_ordinary ? SharedTests(sample_) : nullptr,
             .special_values = true,
             .unspecified = true}));
    ASSIGN_OR_RETURN(bounds.after,
                     EncloseSide(sample_, sample_.after,
                                 {.rounds = rounds,
                                  .special_values = !sample_.is_ordinary}));
    if (!rounds) {
      ASSIGN_OR_RETURN(const std::vector<Literal>* wide,
                       WideOutputs(sample_, sample_.after));
      bounds.AllowRoundingOfAChoice(elements, *wide);
    }
    classes_.unspecified.Insert(bounds.TakeOverlapping(elements));
    classes_.unspecified.Insert(
        special.made_by_after.TakeIf([&](OutputElement element) {
          return RadiusAt(bounds.before, element) == kOpen;
        }));
    return std::move(special.made_by_after);
  }

  const Sample& sample_;
  Classes classes_;
  // Of those whose balls overlap: where they are wide, and where unbounded.
  ElementSet wide_;
  ElementSet open_;
  ElementSet made_special_;
  bool after_diverges_ = false;
};

// Whether all are numbers that agree in f64.
absl::StatusOr<bool> IsPlainlyRounding(const Sample& sample,
                                       ElementSet elements) {
  bool are_numbers = true;
  elements.ForEach([&](OutputElement element) {
    for (const Side* side : {&sample.before, &sample.after}) {
      const Literal& output = side->outputs[element.output];
      are_numbers = are_numbers && IsInexact(output.type()) &&
                    IsFiniteAt(output, element.offset) &&
                    sample.Gap(element) > 0;
    }
  });
  if (!are_numbers || MayLosePrecision(sample)) return false;
  RETURN_IF_ERROR(TakeEqualOverTheReals(sample, elements).status());
  return elements.empty();
}

absl::StatusOr<Classes> ClassifyByDistance(const Sample& sample,
                                           const ElementSet& differing,
                                           Verdict known) {
  // Enclosures cost the most, and here could tell nothing new.
  if (known >= Verdict::kSpecialValues ||
      (known == Verdict::kRounding && sample.is_typical)) {
    ASSIGN_OR_RETURN(const bool is_rounding,
                     IsPlainlyRounding(sample, differing));
    if (is_rounding) return Classes{.rounded = differing};
  }
  return Classifier(sample).Run(differing);
}

}  // namespace

absl::StatusOr<Classes> Classify(const Sample& sample,
                                 const ElementSet& differing, Verdict known) {
  ASSIGN_OR_RETURN(Classes classes,
                   ClassifyByDistance(sample, differing, known));
  if (classes.violation) return classes;
  ElementSet excused = classes.rounded;
  excused.Insert(classes.special);
  ASSIGN_OR_RETURN(const ElementSet moved,
                   MovedByALostBound(sample, std::move(excused)));
  if (!moved.empty()) classes.violation = {kLostBound, moved.front()};
  return classes;
}

}  // namespace hlocheck
