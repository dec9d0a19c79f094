// Encloses both sides. If they are equal over the reals, both balls hold that
// real number; so balls that are apart are a certain difference.
#include <algorithm>
#include <utility>

#include "base/status_macros.h"
#include "hlo/number_format.h"
#include "oracle/enclosure/encloser.h"
#include "oracle/sampling/ladder/steps.h"

namespace hlocheck {
namespace {

// Balls within both of these, relative to the value, leave no room for a fault
// that measuring noise would find.
constexpr double kTightUlps = 64;
constexpr double kTightFraction = 1.0 / 32;

}  // namespace

OutputElements Bounds::TakeOverlapping(OutputElements& elements) const {
  OutputElements overlapping;
  OutputElements apart;
  for (OutputElement element : elements) {
    element.allowed = std::max(element.allowed,
                               before[element.output].radius(element.offset));
    (Overlap(before[element.output], after[element.output], element.offset)
         ? overlapping
         : apart)
        .push_back(element);
  }
  elements = std::move(apart);
  return overlapping;
}

bool Bounds::AreTight(const OutputElement& element) const {
  const Literal& value = before[element.output].center();
  if (!IsInexact(value.type()) || !IsFiniteAt(value, element.offset))
    return false;
  const double reach = before[element.output].radius(element.offset) +
                       after[element.output].radius(element.offset);
  return reach <=
         std::min(kTightUlps * FormatOf(value.type()).epsilon, kTightFraction) *
             MagnitudeAt(value, element.offset);
}

absl::StatusOr<std::vector<Enclosure>> EncloseSide(const Sample& sample,
                                                   const Side& side,
                                                   Relaxations relaxations) {
  const Subject& other =
      (&side == &sample.before ? sample.after : sample.before).subject;
  relaxations.folded = [&](double value) {
    return !other.arithmetic().HasConstant(value);
  };
  if (relaxations.rounds) {
    relaxations.sees_centers = [&](const Instruction& instruction) {
      return sample.sharing.DecidesOnSharedValues(instruction);
    };
  }
  // (x + 1e8) + 1 may become x + 1e8, and at x = -1e8 both are exact. That
  // takes constants far apart in size, and leaves fewer additions.
  const Arithmetic& original = sample.before.subject.arithmetic();
  if (side.subject.arithmetic().additions >= original.additions) {
    relaxations.trusts_exact_results = [&](ElementType type) {
      return original.constant_span * original.constant_span *
                 FormatOf(type).epsilon <=
             1;
    };
  }
  return Enclose(side.subject.module(), sample.arguments, relaxations,
                 sample.options);
}

absl::StatusOr<Bounds> EncloseBoth(const Sample& sample,
                                   const Relaxations& relaxations) {
  Bounds bounds;
  ASSIGN_OR_RETURN(bounds.before,
                   EncloseSide(sample, sample.before, relaxations));
  Relaxations defined = relaxations;
  defined.unspecified = false;
  ASSIGN_OR_RETURN(bounds.after, EncloseSide(sample, sample.after, defined));
  return bounds;
}

}  // namespace hlocheck
