#include "oracle/sampling/compare/sharing.h"

#include <algorithm>
#include <array>
#include <vector>

#include "oracle/match/numbering.h"
#include "oracle/match/value_graph.h"

namespace hlocheck {
namespace {

// By id in the entry; -1 for what the root does not depend on.
std::vector<Value> NumberEntry(const Module& module, Numbering& numbering) {
  const Computation& entry = *module.entry();
  const std::vector<bool> live = entry.FeedsRoot();
  std::vector<Value> numbers(entry.size(), -1);
  for (const Trace::Step& step : numbering.TraceEntry(module).steps) {
    const int32_t id = step.instruction->id();
    if (id < entry.size() && entry.instructions()[id] == step.instruction &&
        live[id])
      numbers[id] = step.value;
  }
  return numbers;
}

// Whether the least change in a float operand may change its result by much.
bool IsDecision(const Instruction& instruction) {
  using enum Opcode;
  switch (instruction.opcode()) {
    case kCeil:
    case kCompare:
    case kFloor:
    case kReducePrecision:
    case kRoundNearestAfz:
    case kRoundNearestEven:
    case kSign:
    case kSort:
    case kTopk:
      return true;
    case kConvert:
      return !IsInexact(instruction.type());
    default:
      return false;
  }
}

}  // namespace

Sharing::Sharing(const Module& before, const Module& after) {
  const std::array<const Computation*, 2> sides = {before.entry(),
                                                   after.entry()};
  Numbering numbering;
  const std::array<std::vector<Value>, 2> numbers = {
      NumberEntry(before, numbering), NumberEntry(after, numbering)};
  const auto for_each_live = [&](auto visit) {
    for (const int side : {0, 1}) {
      for (const Instruction* instruction : sides[side]->instructions()) {
        if (numbers[side][instruction->id()] >= 0) visit(side, *instruction);
      }
    }
  };

  // For each value and side.
  struct Uses {
    std::array<bool, 2> computed = {};
    std::array<int, 2> changed_decisions = {};
  };
  std::vector<Uses> uses(numbering.graph().size());
  const auto uses_of = [&](int side, const Instruction& value) -> Uses& {
    return uses[numbers[side][value.id()]];
  };

  for_each_live([&](int side, const Instruction& instruction) {
    uses_of(side, instruction).computed[side] = true;
  });
  for_each_live([&](int side, const Instruction& instruction) {
    if (uses_of(side, instruction).computed[1 - side]) {
      shared_.insert(&instruction);
    } else if (IsDecision(instruction)) {
      for (const Instruction* operand : instruction.operands())
        ++uses_of(side, *operand).changed_decisions[side];
    }
  });
  // With fewer decisions on a value, one side may have seen through its
  // rounding.
  for_each_live([&](int side, const Instruction& instruction) {
    const auto matched = [&](const Instruction* operand) {
      const std::array<int, 2>& counts =
          uses_of(side, *operand).changed_decisions;
      return counts[0] == counts[1];
    };
    if (IsDecision(instruction) && !IsShared(instruction) &&
        std::ranges::all_of(instruction.operands(), matched)) {
      decisions_.insert(&instruction);
    }
  });
}

}  // namespace hlocheck
