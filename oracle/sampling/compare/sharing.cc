#include "oracle/sampling/compare/sharing.h"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "hlo/equality.h"

namespace hlocheck {
namespace {

// Gives equal numbers to equal expressions, across computations.
class Numbering {
 public:
  // By id; -1 for what the root does not depend on.
  std::vector<int64_t> Number(const Computation& computation) {
    const std::vector<bool> live = computation.FeedsRoot();
    std::vector<int64_t> numbers(computation.size(), -1);
    for (const Instruction* instruction : computation.instructions()) {
      if (!live[instruction->id()]) continue;
      Dims key = {static_cast<int64_t>(instruction->opcode()),
                  Tag(*instruction)};
      for (const Instruction* operand : instruction->operands())
        key.push_back(numbers[operand->id()]);
      Dims& candidates = numbers_by_key_[key];
      const auto same = std::ranges::find_if(candidates, [&](int64_t n) {
        return SameOperation(*examples_[n], *instruction);
      });
      numbers[instruction->id()] = same != candidates.end() ? *same : count();
      if (same != candidates.end()) continue;
      candidates.push_back(count());
      examples_.push_back(instruction);
    }
    return numbers;
  }

  int64_t count() const { return std::ssize(examples_); }

 private:
  // Keeps the many parameters and constants from sharing one key.
  static int64_t Tag(const Instruction& instruction) {
    const std::optional<Literal>& literal = instruction.attributes().literal;
    return literal && literal->size() > 0
               ? std::bit_cast<int64_t>(literal->GetDouble(0))
               : instruction.attributes().index;
  }

  absl::flat_hash_map<Dims, Dims> numbers_by_key_;
  std::vector<const Instruction*> examples_;
};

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
  const std::array<std::vector<int64_t>, 2> numbers = {
      numbering.Number(*sides[0]), numbering.Number(*sides[1])};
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
  std::vector<Uses> uses(numbering.count());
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
