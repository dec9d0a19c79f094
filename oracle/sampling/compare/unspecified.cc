// The elements that `after` leaves unspecified must lie within those that
// `before` does.

#include <vector>

#include "base/status_macros.h"
#include "oracle/sampling/compare/choices.h"
#include "oracle/sampling/compare/refinement.h"
#include "oracle/sampling/ordinary.h"

namespace hlocheck {
namespace {

using enum Opcode;

// The constant that the value is, or repeats.
const Literal* ConstantIn(const Instruction* value) {
  while (value->opcode() == kBroadcast) value = value->operand(0);
  const std::optional<Literal>& literal = value->attributes().literal;
  return literal ? &*literal : nullptr;
}

bool IsSafeDivisor(const Instruction* divisor) {
  const Literal* literal = ConstantIn(divisor);
  for (int64_t i = 0; literal != nullptr && i < literal->size(); ++i) {
    if (literal->GetInt(i) == 0 || literal->GetInt(i) == -1) return false;
  }
  return literal != nullptr;
}

// A combiner of several ops may have no laws and still be what XLA's expanders
// rely on, so only one op counts.
Opcode CombinerOf(const Instruction& fold) {
  const Computation& combiner = *fold.callees().back();
  return combiner.size() <= 3 ? combiner.root()->opcode() : kCall;
}

bool HasOddInit(const Instruction& fold) {
  const Literal* init = ConstantIn(fold.operands().back());
  return CombinerOf(fold) == kAdd &&
         (init == nullptr || init->size() != 1 || init->GetComplex(0) != 0.0);
}

// The ops whose unspecified cases count against `after`.
bool MayBeUnspecified(const Instruction& instruction) {
  switch (instruction.opcode()) {
    case kDivide:
    case kRemainder:
      return IsInteger(instruction.type()) &&
             !IsSafeDivisor(instruction.operand(1));
    case kPower:
      return IsInteger(instruction.type());
    case kConvert:
    case kStochasticConvert:
      return IsInteger(instruction.type()) &&
             IsInexact(instruction.operand(0)->type());
    case kSort:
      return !instruction.attributes().is_stable;
    case kTopk:
      return !instruction.attributes().topk_is_stable;
    case kGather:
      return instruction.attributes().indices_are_sorted;
    case kReduce:
    case kReduceWindow:
    case kSelectAndScatter:
      return HasOddInit(instruction);
    case kScatter:
      return CombinerOf(instruction) != kCall;
    case kCholesky:
      return true;
    default:
      return false;
  }
}

}  // namespace

bool MayLeaveUnspecified(const Module& module) {
  bool may = false;
  for (const Computation* computation : module.computations()) {
    for (const Instruction* instruction : computation->instructions()) {
      may |= MayBeUnspecified(*instruction);
    }
  }
  return may;
}

absl::StatusOr<std::optional<Violation>> FindNewlyUnspecified(
    const Sample& sample) {
  const Relaxations counted = {.unspecified = true,
                               .unused_init = false,
                               .leaves_unspecified = MayBeUnspecified};
  ElementSet open;
  {
    ASSIGN_OR_RETURN(const std::vector<Enclosure> after,
                     EncloseSide(sample, sample.after, counted));
    for (int64_t output = 0; output < std::ssize(after); ++output) {
      if (after[output].is_exact()) continue;
      for (int64_t i = 0; i < after[output].size(); ++i) {
        if (after[output].radius(i) > 0) open.Insert({output, i});
      }
    }
  }
  if (open.empty()) return std::nullopt;
  const auto take_inexact =
      [&](const Relaxations& relaxations) -> absl::Status {
    if (open.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const std::vector<Enclosure> before,
                     EncloseSide(sample, sample.before, relaxations));
    open.TakeIf([&](OutputElement element) {
      const Literal& center = before[element.output].center();
      // The ball of a float is never a point once it may round.
      return relaxations.rounds && IsInexact(center.type())
                 ? RadiusAt(before, element) == kOpen
                 : RadiusAt(before, element) > 0;
    });
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(take_inexact({.unspecified = true}));
  // Rounding or a special value may have led `after` into the unspecified case.
  RETURN_IF_ERROR(take_inexact({.special_values = true, .unspecified = true}));
  RETURN_IF_ERROR(take_inexact(
      {.rounds = EveryOp, .special_values = true, .unspecified = true}));
  // So may an overflow of its own, from an extreme input.
  if (!open.empty() && HasExtremeNumber(Literal::Tuple(sample.arguments))) {
    ASSIGN_OR_RETURN(
        const std::vector<Enclosure> after,
        EncloseSide(sample, sample.after, {.special_values = true}));
    open.TakeIf(
        [&](OutputElement element) { return RadiusAt(after, element) > 0; });
  }

  // Balls may hold more than can happen, so another choice must show it.
  for (const uint64_t pattern : {uint64_t{1}, ~uint64_t{0}}) {
    if (open.empty()) break;
    RETURN_IF_ERROR(sample.Spend(kObservedCost));
    const absl::StatusOr<Literal> result = EvaluateWithOtherChoices(
        sample.after.subject->module(), sample.arguments, counted, pattern,
        sample.options);
    if (!result.ok()) continue;
    const std::vector<Literal> outputs = result->Leaves();
    const ElementSet moved = open.TakeIf([&](OutputElement element) {
      return DistanceAt(outputs, sample.after.outputs, element) > 0;
    });
    if (!moved.empty())
      return Violation{"a result that was defined is now unspecified",
                       moved.front()};
  }
  return std::nullopt;
}

}  // namespace hlocheck
