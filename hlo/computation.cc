// Editing one computation's list of instructions.
#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "hlo/clone_name.h"
#include "hlo/module.h"

namespace hlocheck {
namespace {

// HasEffect, without searching a callee again for each of many dead calls.
class EffectFinder {
 public:
  bool In(const Instruction& instruction) {
    const OpFamily family = Family(instruction.opcode());
    if (family != OpFamily::kControl && family != OpFamily::kApply)
      return HasEffect(instruction);
    // These have no effect of their own.
    const auto [known, is_new] = known_.try_emplace(instruction.callees());
    if (is_new) known->second = HasEffect(instruction);
    return known->second;
  }

 private:
  absl::flat_hash_map<ComputationList, bool> known_;
};

}  // namespace

Computation::~Computation() {
  for (const Instruction* instruction : instructions_) delete instruction;
}

std::vector<Instruction*> Computation::Parameters() const {
  std::vector<Instruction*> parameters;
  for (Instruction* instruction : instructions_) {
    if (instruction->opcode() == Opcode::kParameter)
      parameters.push_back(instruction);
  }
  std::ranges::sort(parameters, {}, [](const Instruction* parameter) {
    return parameter->attributes().index;
  });
  return parameters;
}

Instruction* Computation::Add(Instruction instruction) {
  if (instruction.name_.empty()) {
    instruction.name_ = module_->FreshName(Name(instruction.opcode()));
  } else {
    module_->Reserve(instruction.name_);
  }
  instruction.id_ = next_id_++;
  instructions_.push_back(new Instruction(std::move(instruction)));
  return instructions_.back();
}

Instruction* Computation::AddCopy(const Instruction& original,
                                  InstructionList operands) {
  Instruction copy = original;
  const bool is_elided =
      original.opcode() == Opcode::kConstant && !original.attributes().literal;
  const std::string& name = original.name();
  copy.name_ =
      module_->FreshName(is_elided ? OriginalName(name) + kCloneSuffix : name);
  copy.operands_ = std::move(operands);
  copy.control_predecessors_.clear();
  return Add(std::move(copy));
}

bool Computation::Rewrite(absl::FunctionRef<Instruction*(Instruction&)> visit) {
  root_ = root();
  const std::vector<Instruction*> originals = std::exchange(instructions_, {});
  instructions_.reserve(originals.size());
  std::vector<Instruction*> replacements;  // By id; empty while there are none.
  const auto redirect = [&](Instruction*& use) {
    if (use->id() < std::ssize(replacements) &&
        replacements[use->id()] != nullptr)
      use = replacements[use->id()];
  };

  for (Instruction* instruction : originals) {
    for (Instruction*& operand : instruction->operands_) redirect(operand);
    for (Instruction*& earlier : instruction->control_predecessors_)
      redirect(earlier);
    const int64_t first_new = size();
    Instruction* replacement = visit(*instruction);
    if (replacement == nullptr || replacement == instruction) {
      instructions_.push_back(instruction);
      continue;
    }
    instructions_.insert(instructions_.begin() + first_new, instruction);
    replacements.resize(originals.size());
    replacements[instruction->id()] = replacement;
    if (root_ == instruction) root_ = replacement;
  }
  Renumber();
  return !replacements.empty();
}

std::vector<int32_t> Computation::UseCounts() const {
  std::vector<int32_t> counts(next_id_);
  for (const Instruction* instruction : instructions_) {
    for (const Instruction* operand : instruction->operands())
      ++counts[operand->id()];
  }
  ++counts[root()->id()];
  return counts;
}

std::vector<bool> Computation::FeedsRoot() const {
  std::vector<bool> feeds(next_id_);
  feeds[root()->id()] = true;
  for (auto it = instructions_.rbegin(); it != instructions_.rend(); ++it) {
    if (!feeds[(*it)->id()]) continue;
    for (const Instruction* operand : (*it)->operands())
      feeds[operand->id()] = true;
  }
  return feeds;
}

bool Computation::RemoveDead() {
  EffectFinder effects;
  std::vector<bool> live(next_id_);
  live[root()->id()] = true;
  bool any_dead = false;
  for (auto it = instructions_.rbegin(); it != instructions_.rend(); ++it) {
    const Instruction& instruction = **it;
    if (!live[instruction.id()] && instruction.opcode() != Opcode::kParameter &&
        !effects.In(instruction)) {
      any_dead = true;
      continue;
    }
    live[instruction.id()] = true;
    for (const Instruction* operand : instruction.operands())
      live[operand->id()] = true;
    // Removing one would lose the order that it carries between live ones.
    for (const Instruction* earlier : instruction.control_predecessors())
      live[earlier->id()] = true;
  }
  if (any_dead)
    RemoveIf([&](const Instruction& instruction) {
      return !live[instruction.id()];
    });
  return any_dead;
}

void Computation::RemoveIf(absl::FunctionRef<bool(const Instruction&)> remove) {
  root_ = root();
  std::vector<Instruction*> removed;
  std::erase_if(instructions_, [&](Instruction* instruction) {
    if (!remove(*instruction)) return false;
    removed.push_back(instruction);
    return true;
  });
  for (Instruction* instruction : removed) instruction->id_ = -1;
  const auto is_removed = [](const Instruction* instruction) {
    return instruction->id() < 0;
  };
  for (Instruction* instruction : instructions_)
    std::erase_if(instruction->control_predecessors_, is_removed);
  if (is_removed(root_)) root_ = nullptr;
  for (const Instruction* instruction : removed) delete instruction;
  Renumber();
}

void Computation::Renumber() {
  next_id_ = 0;
  for (Instruction* instruction : instructions_) instruction->id_ = next_id_++;
}

}  // namespace hlocheck
