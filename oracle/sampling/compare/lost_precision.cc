// A value squeezed through a narrower type is the same over the reals, and its
// ball holds that. So this step takes after's narrow roundings as written, for
// the elements that `before` computes without any so narrow.
#include <algorithm>
#include <set>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "base/status_macros.h"
#include "hlo/number_format.h"
#include "oracle/enclosure/encloser.h"
#include "oracle/sampling/compare/steps.h"

namespace hlocheck {
namespace {

// The bits of mantissa in its result, or -1.
int Precision(const Instruction& instruction) {
  const std::optional<ElementType> type = InexactTypeOf(instruction.shape());
  return type ? FormatOf(*type).mantissa_bits : -1;
}

// Those that the module rounds to.
std::set<int> RoundedPrecisions(const Module& module) {
  std::set<int> precisions;
  for (const Computation* computation : module.computations()) {
    for (const Instruction* instruction : computation->instructions()) {
      if (MayRound(*instruction)) precisions.insert(Precision(*instruction));
      // A product may round its operands.
      if (const int bits = Info(instruction->attributes().dot_algorithm)
                               .operand_mantissa_bits)
        precisions.insert(bits);
      if (instruction->opcode() == Opcode::kScaledDot)
        precisions.insert(FormatOf(ElementType::kBF16).mantissa_bits);
    }
  }
  return precisions;
}

// `widest` is by id, for the computation of `value`.
void AppendPerLeaf(const Instruction& value, const std::vector<int>& widest,
                   std::vector<int>& leaves) {
  if (value.opcode() != Opcode::kTuple) {
    leaves.resize(leaves.size() + value.shape().Leaves().size(),
                  widest[value.id()]);
    return;
  }
  for (const Instruction* element : value.operands())
    AppendPerLeaf(*element, widest, leaves);
}

// For each output, the precision of the widest float that goes into it, or -1.
std::vector<int> WidestPrecisions(const Module& module) {
  std::vector<std::vector<int>> widest(module.computations().size());
  for (const Computation* computation : module.CalleesFirst()) {
    std::vector<int>& own = widest[computation->id()];
    for (const Instruction* instruction : computation->instructions()) {
      int bits = Precision(*instruction);
      for (const Instruction* operand : instruction->operands())
        bits = std::max(bits, own[operand->id()]);
      for (const Computation* callee : instruction->callees())
        bits = std::max(bits, widest[callee->id()][callee->root()->id()]);
      own.push_back(bits);
    }
  }
  std::vector<int> outputs;
  AppendPerLeaf(*module.entry()->root(), widest[module.entry()->id()], outputs);
  return outputs;
}

bool RoundsAnInteger(const Instruction& instruction) {
  return IsInexact(instruction.type()) &&
         (instruction.opcode() == Opcode::kIota ||
          (instruction.opcode() == Opcode::kConvert &&
           IsInteger(instruction.operand(0)->type())));
}

// The ops that make floats of integers.
int64_t CountDetours(const Module& module) {
  int64_t count = 0;
  for (const Computation* computation : module.computations()) {
    for (const Instruction* instruction : computation->instructions())
      count += RoundsAnInteger(*instruction);
  }
  return count;
}

bool HasNewDetour(const Sample& sample) {
  return CountDetours(sample.after.subject->module()) >
         CountDetours(sample.before.subject->module());
}

// The elements that differ by what `after` loses of an integer, as when it
// compares two as floats.
absl::StatusOr<ElementSet> LostInDetour(const Sample& sample,
                                        const std::vector<Enclosure>& before,
                                        ElementSet elements) {
  Bounds literal{.before = before};
  ASSIGN_OR_RETURN(literal.after,
                   EncloseSide(sample, sample.after,
                               {.rounds = [](const Instruction& instruction) {
                                 return !RoundsAnInteger(instruction);
                               }}));
  literal.TakeOverlapping(elements);
  return elements;
}

// The converts that only give a result its type: nothing computes with them.
absl::flat_hash_set<const Instruction*> FinalConverts(
    const Computation& entry) {
  absl::flat_hash_set<const Instruction*> converts;
  std::vector<bool> computed_with(entry.size());
  for (auto it = entry.instructions().rbegin();
       it != entry.instructions().rend(); ++it) {
    const Instruction& instruction = **it;
    const OpFamily family = Family(instruction.opcode());
    if (instruction.opcode() == Opcode::kConvert &&
        !computed_with[instruction.id()])
      converts.insert(&instruction);
    if (computed_with[instruction.id()] ||
        (family != OpFamily::kMovement && family != OpFamily::kTuple)) {
      for (const Instruction* operand : instruction.operands())
        computed_with[operand->id()] = true;
    }
  }
  return converts;
}

absl::StatusOr<ElementSet> LostThrough(int bits, const Sample& sample,
                                       const std::vector<Enclosure>& before,
                                       ElementSet elements) {
  const Module& module = sample.before.subject->module();
  const absl::flat_hash_set<const Instruction*> final_converts =
      FinalConverts(*module.entry());
  const auto is_narrow = [&](const Instruction& instruction) {
    // A scaled dot may apply its scales in bf16.
    if (instruction.opcode() == Opcode::kScaledDot &&
        FormatOf(ElementType::kBF16).mantissa_bits <= bits)
      return true;
    return Precision(instruction) <= bits &&
           !final_converts.contains(&instruction);
  };
  {
    RETURN_IF_ERROR(sample.Spend(kEnclosureCost));
    ASSIGN_OR_RETURN(const std::vector<Enclosure> narrow,
                     Enclose(module, sample.arguments, {.rounds = is_narrow},
                             sample.options));
    elements.TakeIf(
        [&](OutputElement element) { return RadiusAt(narrow, element) > 0; });
  }
  if (elements.empty()) return elements;

  Bounds literal{.before = before};
  ASSIGN_OR_RETURN(literal.after,
                   EncloseSide(sample, sample.after,
                               {.rounds = [&](const Instruction& instruction) {
                                 return Precision(instruction) > bits;
                               }}));
  ElementSet overlapping = literal.TakeOverlapping(elements);
  if (!elements.empty()) return elements;
  overlapping.TakeIf(
      [&](OutputElement element) { return literal.AreTight(element); });
  literal = {};
  ASSIGN_OR_RETURN(Noise noise,
                   MeasureNoise(sample, std::move(overlapping), bits));
  return std::move(noise.beyond);
}

}  // namespace

bool MayLosePrecision(const Sample& sample) {
  if (sample.after.subject == nullptr) return false;
  const Module& after = sample.after.subject->module();
  const std::set<int> precisions = RoundedPrecisions(after);
  if (precisions.empty()) return false;
  const std::vector<int> widest =
      WidestPrecisions(sample.before.subject->module());
  for (size_t k = 0; k < widest.size(); ++k) {
    if (widest[k] < 0 || *precisions.begin() < widest[k] ||
        (IsInteger(sample.before.outputs[k].type()) && CountDetours(after) > 0))
      return true;
  }
  return HasNewDetour(sample);
}

absl::StatusOr<ElementSet> LostPrecision(const Sample& sample,
                                         const ElementSet& elements) {
  if (elements.empty() || !MayLosePrecision(sample)) return ElementSet();
  const std::vector<int> widest =
      WidestPrecisions(sample.before.subject->module());
  const Module& after = sample.after.subject->module();
  const bool has_detour = CountDetours(after) > 0;
  ASSIGN_OR_RETURN(const std::vector<Enclosure> before,
                   EncloseSide(sample, sample.before, {.rounds = EveryOp}));
  for (const int bits : RoundedPrecisions(after)) {
    ElementSet at_risk =
        ElementSet(elements).TakeIf([&](OutputElement element) {
          // To an exact integer that takes a detour through floats, any is
          // narrower.
          return bits < widest[element.output] || widest[element.output] < 0 ||
                 (has_detour && RadiusAt(before, element) == 0 &&
                  IsInteger(sample.before.outputs[element.output].type()));
        });
    if (at_risk.empty()) break;
    ASSIGN_OR_RETURN(ElementSet lost,
                     LostThrough(bits, sample, before, std::move(at_risk)));
    if (!lost.empty()) return lost;
  }
  if (HasNewDetour(sample)) return LostInDetour(sample, before, elements);
  return ElementSet();
}

}  // namespace hlocheck
