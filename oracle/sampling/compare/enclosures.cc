// Encloses both sides. If they are equal over the reals, both balls hold that
// real number; so balls that are apart are a certain difference.
#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status_macros.h"
#include "hlo/number_format.h"
#include "oracle/enclosure/encloser.h"
#include "oracle/sampling/compare/steps.h"

namespace hlocheck {
namespace {

// Balls within both of these, relative to the value, leave no room for a fault
// that measuring noise would find.
constexpr double kTightUlps = 64;
constexpr double kTightFraction = 1.0 / 32;

double TightRadius(const Literal& value, int64_t i) {
  return std::min(kTightUlps * FormatOf(value.type()).epsilon, kTightFraction) *
         MagnitudeAt(value, i);
}

}  // namespace

ElementSet Bounds::TakeOverlapping(ElementSet& elements) const {
  return elements.TakeIf([&](OutputElement element) {
    return Overlap(before[element.output], after[element.output],
                   element.offset);
  });
}

void Bounds::AllowRoundingOfAChoice(const ElementSet& elements,
                                    const std::vector<Literal>& wide) {
  elements.ForEach([&](OutputElement element) {
    Enclosure& ball = after[element.output];
    const int64_t i = element.offset;
    if (RadiusAt(before, element) == 0 || !IsInexact(ball.shape().type()))
      return;
    const double radius = TightRadius(ball.center(), i) +
                          Distance(ball.center(), i, wide[element.output], i);
    if (std::isfinite(radius)) ball.Widen(i, radius);
  });
}

bool Bounds::AreTight(OutputElement element) const {
  const Literal& value = before[element.output].center();
  if (!IsInexact(value.type()) || !IsFiniteAt(value, element.offset))
    return false;
  const double reach = before[element.output].radius(element.offset) +
                       after[element.output].radius(element.offset);
  return reach <= TightRadius(value, element.offset);
}

InstructionFilter SharedTests(const Sample& sample) {
  if (sample.sharing == nullptr) return nullptr;
  return [&sharing = *sample.sharing](const Instruction& op) {
    return (op.opcode() == Opcode::kCompare ||
            op.opcode() == Opcode::kIsFinite) &&
           sharing.IsShared(op);
  };
}

absl::StatusOr<std::vector<Enclosure>> EncloseSide(const Sample& sample,
                                                   const Side& side,
                                                   Relaxations relaxations) {
  const bool relaxes_floats =
      relaxations.rounds || relaxations.special_values || relaxations.nan_bits;
  if (side.subject == nullptr ||
      !(relaxations.unspecified ||
        (relaxes_floats && side.subject->arithmetic().has_floats)))
    return std::vector<Enclosure>(side.outputs.begin(), side.outputs.end());
  const Subject* other = sample.Other(side).subject;
  const bool is_before = &side == &sample.before;
  relaxations.folded = [&](double value) {
    // An infinity of `before` is there on purpose.
    if (is_before && std::isinf(value)) return false;
    return other == nullptr || !other->arithmetic().HasConstant(value);
  };
  relaxations.may_be_constant = [&](const Instruction& instruction) {
    return side.subject->constant_flow().MayBeConstant(instruction);
  };
  if (relaxations.rounds && sample.sharing != nullptr) {
    relaxations.sees_centers = [&](const Instruction& instruction) {
      return sample.sharing->DecidesOnSharedValues(instruction);
    };
  }
  // (x + 1e8) + 1 may become x + 1e8, and at x = -1e8 both are exact. That
  // takes constants far apart in size, and leaves fewer additions.
  const Arithmetic& original = sample.before.subject->arithmetic();
  const bool keeps_additions =
      other != nullptr &&
      sample.after.subject->arithmetic().additions >= original.additions;
  if (is_before || keeps_additions) {
    relaxations.trusts_exact_results = [&](ElementType type) {
      const double span = original.addend_span;
      return span * span * FormatOf(type).epsilon <= 1 ||
             (keeps_additions && original.additions < 2);
    };
  }
  RETURN_IF_ERROR(sample.Spend(kEnclosureCost));
  return Enclose(side.subject->module(), sample.arguments, relaxations,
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
