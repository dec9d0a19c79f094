// The steps of a comparison, one source file each. A step takes elements of the
// result that differ, and tells which it cannot explain. None knows a rewrite.
#ifndef HLOCHECK_ORACLE_SAMPLING_COMPARE_STEPS_H_
#define HLOCHECK_ORACLE_SAMPLING_COMPARE_STEPS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "oracle/enclosure/enclosure.h"
#include "oracle/enclosure/relaxations.h"
#include "oracle/judgement.h"
#include "oracle/sampling/compare/element_set.h"
#include "oracle/sampling/compare/sharing.h"
#include "oracle/sampling/compare/subject.h"

namespace hlocheck {

inline double DistanceAt(const std::vector<Literal>& a,
                         const std::vector<Literal>& b, OutputElement element) {
  return Distance(a[element.output], element.offset, b[element.output],
                  element.offset);
}

// One result on one input.
struct Side {
  // Null for a result that was observed on some machine.
  const Subject* subject;
  std::vector<Literal> outputs;
  // The outputs of the module in f64, once WideOutputs has been asked.
  mutable std::optional<std::vector<Literal>> wide;
};

struct Sample {
  const Arguments& arguments;
  const InterpreterOptions& options;
  // Null if `after` was observed.
  const Sharing* sharing;
  Side before;
  Side after;
  // Whether the input is the user's, or drawn to be like one.
  bool is_typical = true;
  // Whether its floats are all ordinary numbers.
  bool is_ordinary = true;
  // What the steps may cost and have cost, in plain evaluations of one side.
  double most_cost = kOpen;
  mutable double cost = 0;

  absl::Status Spend(double more) const {
    if (cost > most_cost)
      return absl::ResourceExhaustedError(
          "judging the results takes more work than a step may use");
    cost += more;
    return absl::OkStatus();
  }

  const Side& Other(const Side& side) const {
    return &side == &before ? after : before;
  }
  double Gap(OutputElement element) const {
    return DistanceAt(before.outputs, after.outputs, element);
  }
};

// What a step costs beside a plain evaluation, as measured on the corpus.
inline constexpr double kWideCost = 2;
inline constexpr double kObservedCost = 12;
inline constexpr double kEnclosureCost = 64;

// An element in which `after` does what `before` does not allow.
struct Violation {
  const char* reason;
  OutputElement element;
  // How far from its value `before` may be, as the step saw it.
  double allowed = 0;
};

// enclosures.cc
struct Bounds {
  std::vector<Enclosure> before;
  std::vector<Enclosure> after;

  // Moves those whose balls overlap from `elements` to the result.
  ElementSet TakeOverlapping(ElementSet& elements) const;
  // Where `before` has a choice, lets `after` be a few ULPs from what it chose,
  // and as far again as it is from its own result in f64.
  void AllowRoundingOfAChoice(const ElementSet& elements,
                              const std::vector<Literal>& wide);
  // Whether the balls are so small that only rounding fits in them.
  bool AreTight(OutputElement element) const;
};
inline double RadiusAt(const std::vector<Enclosure>& outputs,
                       OutputElement element) {
  return outputs[element.output].radius(element.offset);
}
inline bool EveryOp(const Instruction&) { return true; }
// The tests that both sides make of the same values, and so with one outcome.
InstructionFilter SharedTests(const Sample& sample);
// Adds what the sample knows of constants and shared values to `relaxations`.
absl::StatusOr<std::vector<Enclosure>> EncloseSide(const Sample& sample,
                                                   const Side& side,
                                                   Relaxations relaxations);
// Only `before` is relaxed by what is unspecified.
absl::StatusOr<Bounds> EncloseBoth(const Sample& sample,
                                   const Relaxations& relaxations);

// noise.cc: for where enclosures have grown too wide to tell.
// The outputs of the side's module in f64, or the observed ones.
absl::StatusOr<const std::vector<Literal>*> WideOutputs(const Sample& sample,
                                                        const Side& side);
// Moves to the result the elements whose difference goes away in f64.
absl::StatusOr<ElementSet> TakeEqualOverTheReals(const Sample& sample,
                                                 ElementSet& elements);
struct Noise {
  // The elements that differ by more than rounding was seen to move them, and
  // how far it may move the first.
  ElementSet beyond;
  double allowed = 0;
  // Those that rounding moves so far that a fault could hide in it.
  ElementSet unstable;
  // Whether `before` holds one of those steady, and only `after` does not.
  bool only_after_is_unstable = false;
};
// After's roundings to `literal_bits` of mantissa or fewer count as its
// meaning.
absl::StatusOr<Noise> MeasureNoise(const Sample& sample, ElementSet elements,
                                   int literal_bits = -1);

// lost_precision.cc
// Whether `after` rounds to a type that is narrower than some in `before`.
bool MayLosePrecision(const Sample& sample);
// The elements that rounding explains only through a type that is narrower than
// any that `before` rounds to on the way there.
absl::StatusOr<ElementSet> LostPrecision(const Sample& sample,
                                         const ElementSet& elements);

// lost_bound.cc
// The elements that differ because `after` lacks a bound, such as a clip, which
// moved a value no more than rounding might.
absl::StatusOr<ElementSet> MovedByALostBound(const Sample& sample,
                                             ElementSet elements);

// special_values.cc
struct SpecialValues {
  ElementSet explained;
  // Those that hang on a NaN or an infinity that `after` alone makes of
  // ordinary numbers. Only rounding could excuse that.
  ElementSet made_by_after;
  // Those that `before` keeps finite by a select, which discards an overflow
  // that `after` lets through.
  ElementSet unguarded;
  // Whether `after` alone overflows even in f64, so that some of `explained`
  // may be a fault's work.
  bool after_diverges = false;
};
// The numbers that `after` loses by an overflow which f64 does not have.
absl::StatusOr<ElementSet> LostToOverflow(const Sample& sample,
                                          ElementSet elements);
// Takes them all from `elements`. `rounds` says what may round meanwhile.
absl::StatusOr<SpecialValues> TakeSpecialValues(const Sample& sample,
                                                const InstructionFilter& rounds,
                                                ElementSet& elements);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_COMPARE_STEPS_H_
