// A value squeezed through a narrower type is the same over the reals, and its
// ball holds that. So this step takes after's narrow roundings as written, for
// the elements that `before` computes without any so narrow.
#include <algorithm>
#include <iterator>
#include <set>

#include "absl/container/flat_hash_set.h"
#include "base/status_macros.h"
#include "hlo/number_format.h"
#include "oracle/enclosure/encloser.h"
#include "oracle/sampling/ladder/steps.h"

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

bool ConvertsIntegersToFloats(const Module& module) {
  return std::ranges::any_of(
      module.computations(), [](const Computation* computation) {
        return std::ranges::any_of(
            computation->instructions(), [](const Instruction* instruction) {
              return instruction->opcode() == Opcode::kConvert &&
                     IsInexact(instruction->type()) &&
                     IsInteger(instruction->operand(0)->type());
            });
      });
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

absl::StatusOr<OutputElements> LostThrough(int bits, const Sample& sample,
                                           const Bounds& rounding,
                                           OutputElements elements) {
  const absl::flat_hash_set<const Instruction*> final_converts =
      FinalConverts(*sample.before.subject.module().entry());
  const auto is_narrow = [&](const Instruction& instruction) {
    return Precision(instruction) <= bits &&
           !final_converts.contains(&instruction);
  };
  ASSIGN_OR_RETURN(const std::vector<Enclosure> narrow,
                   Enclose(sample.before.subject.module(), sample.arguments,
                           {.rounds = is_narrow}, sample.options));
  std::erase_if(elements, [&](const OutputElement& element) {
    return narrow[element.output].radius(element.offset) > 0;
  });
  if (elements.empty()) return elements;

  Bounds literal{.before = rounding.before};
  ASSIGN_OR_RETURN(literal.after,
                   EncloseSide(sample, sample.after,
                               {.rounds = [&](const Instruction& instruction) {
                                 return Precision(instruction) > bits;
                               }}));
  OutputElements overlapping = literal.TakeOverlapping(elements);
  if (!elements.empty()) return elements;
  std::erase_if(overlapping, [&](const OutputElement& element) {
    return literal.AreTight(element);
  });
  ASSIGN_OR_RETURN(const Noise noise, MeasureNoise(sample, overlapping, bits));
  return noise.beyond;
}

}  // namespace

absl::StatusOr<OutputElements> LostPrecision(const Sample& sample,
                                             const Bounds& rounding,
                                             const OutputElements& elements) {
  if (elements.empty()) return elements;
  const std::vector<int> widest =
      WidestPrecisions(sample.before.subject.module());
  const bool has_detour =
      ConvertsIntegersToFloats(sample.after.subject.module());
  for (const int bits : RoundedPrecisions(sample.after.subject.module())) {
    OutputElements at_risk;
    std::ranges::copy_if(
        elements, std::back_inserter(at_risk),
        [&](const OutputElement& element) {
          // To an exact integer that takes a detour through floats, any is
          // narrower.
          const Enclosure& output = rounding.before[element.output];
          return bits < widest[element.output] || widest[element.output] < 0 ||
                 (has_detour && IsInteger(output.center().type()) &&
                  output.radius(element.offset) == 0);
        });
    if (at_risk.empty()) break;
    ASSIGN_OR_RETURN(OutputElements lost,
                     LostThrough(bits, sample, rounding, std::move(at_risk)));
    if (!lost.empty()) return lost;
  }
  return OutputElements();
}

}  // namespace hlocheck
