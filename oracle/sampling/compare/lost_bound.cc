// A clip to 1 - 1e-7 moves a sigmoid no more than rounding does, so no ball
// shows that it is gone, yet it is all that keeps log(1 - p) finite. This step
// runs `before` with such bounds lifted. If that gives `after`'s value, as
// written and in f64, the bound made the difference and rounding did not.
#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "base/status_macros.h"
#include "oracle/sampling/compare/steps.h"
#include "oracle/sampling/ordinary.h"

namespace hlocheck {
namespace {

using enum Opcode;

// How far a value must pass a bound, relative to it. Less may be the rounding
// of f64, as when a cosine exceeds 1. More shows in the other steps, and may be
// the work of a bound that both sides have.
constexpr double kLeastExcess = 0x1p-40;
constexpr double kMostExcess = 1.0 / 32;
// In f64, lifting the bounds must leave no more of the difference than this.
constexpr double kMostLeft = 1.0 / 1024;

int32_t CountBounds(const Arithmetic& arithmetic) {
  return arithmetic.Count(kMinimum) + arithmetic.Count(kMaximum) +
         arithmetic.Count(kSelect) + 2 * arithmetic.Count(kClamp);
}

// A new constant may be the same bound, folded and rounded.
bool MayHaveLostABound(const Arithmetic& before, const Arithmetic& after) {
  return CountBounds(before) > CountBounds(after) ||
         (CountBounds(before) > 0 && before.HasConstantsOf(after) &&
          !after.HasConstantsOf(before));
}

// The operand that an op holds within constants, or replaces by one.
const Instruction* BoundedOperand(const Instruction& op,
                                  const ConstantFlow& flow) {
  if (!IsFloat(op.type()) ||
      !IsAmong(op.opcode(), {kMinimum, kMaximum, kClamp, kSelect}))
    return nullptr;
  const Instruction* bounded = nullptr;
  for (const Instruction* operand : op.operands()) {
    if (!IsFloat(operand->type()) || flow.MayBeConstant(*operand)) continue;
    if (bounded != nullptr) return nullptr;
    bounded = operand;
  }
  return bounded != nullptr && Compatible(bounded->shape(), op.shape())
             ? bounded
             : nullptr;
}

// The outputs, if some value passed a bound.
absl::StatusOr<std::optional<std::vector<Literal>>> RunWithBoundsLifted(
    const Sample& sample, const Module& module,
    absl::Span<const Literal> arguments) {
  const ConstantFlow flow(module);
  absl::flat_hash_map<const Instruction*, const Instruction*> bounded;
  absl::flat_hash_map<const Instruction*, Literal> values;
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      if (const Instruction* operand = BoundedOperand(*op, flow))
        values[bounded[op] = operand];
    }
  }
  if (bounded.empty()) return std::nullopt;

  bool is_lifted = false;
  const Observer observer = [&](const Instruction& op, Literal& result) {
    if (const auto operand = bounded.find(&op); operand != bounded.end()) {
      const Literal& value = values[operand->second];
      for (int64_t i = 0; i < std::min(value.size(), result.size()); ++i) {
        const double excess =
            Distance(value, i, result, i) / MagnitudeAt(result, i);
        if (!(excess > kLeastExcess && excess < kMostExcess)) continue;
        result.SetFrom(i, value, i);
        is_lifted = true;
      }
    }
    if (const auto kept = values.find(&op); kept != values.end())
      kept->second = result;
  };
  RETURN_IF_ERROR(sample.Spend(kObservedCost));
  // Without its bounds a loop may not end, which says nothing of `after`.
  const absl::StatusOr<Literal> result =
      Interpreter(sample.options).Run(*module.entry(), arguments, observer);
  if (!result.ok() || !is_lifted) return std::nullopt;
  return result->Leaves();
}

}  // namespace

absl::StatusOr<ElementSet> MovedByALostBound(const Sample& sample,
                                             ElementSet elements) {
  const Subject& subject = *sample.before.subject;
  if (sample.after.subject == nullptr || elements.empty() ||
      !MayHaveLostABound(subject.arithmetic(),
                         sample.after.subject->arithmetic()) ||
      !IsOrdinaryOrZero(sample.arguments))
    return ElementSet();
  ASSIGN_OR_RETURN(
      std::optional<std::vector<Literal>> lifted,
      RunWithBoundsLifted(sample, subject.module(), sample.arguments));
  if (!lifted) return ElementSet();
  elements = elements.TakeIf([&](OutputElement element) {
    return IsFiniteAt(sample.before.outputs[element.output], element.offset) &&
           DistanceAt(*lifted, sample.after.outputs, element) <
               sample.Gap(element);
  });
  if (elements.empty()) return elements;

  ASSIGN_OR_RETURN(
      lifted,
      RunWithBoundsLifted(sample, *subject.wide().module,
                          Widen(Literal::Tuple(sample.arguments)).elements()));
  if (!lifted) return ElementSet();
  ASSIGN_OR_RETURN(const auto* before, WideOutputs(sample, sample.before));
  ASSIGN_OR_RETURN(const auto* after, WideOutputs(sample, sample.after));
  return elements.TakeIf([&](OutputElement element) {
    return DistanceAt(*lifted, *after, element) <
           kMostLeft * DistanceAt(*before, *after, element);
  });
}

}  // namespace hlocheck
