#include "passes/transforms/traversal.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace hlocheck {
namespace {

bool EditAndClean(Computation& computation,
                  absl::FunctionRef<bool(Computation&)> edit) {
  if (!edit(computation)) return false;
  computation.RemoveDead();
  return true;
}

bool RemoveUnreadOperands(Instruction& fusion) {
  // An alias has operand numbers in it.
  if (!fusion.attributes().output_to_operand_aliasing.empty()) return false;
  Computation& body = *fusion.callee();
  const std::vector<int32_t> uses = body.UseCounts();
  InstructionList operands;
  for (Instruction* parameter : body.Parameters()) {
    if (uses[parameter->id()] == 0) continue;
    const int64_t number = std::ssize(operands);
    operands.push_back(fusion.operand(parameter->attributes().index));
    if (number == parameter->attributes().index) continue;
    Attributes renumbered = parameter->attributes();
    renumbered.index = number;
    parameter->set_attributes(std::move(renumbered));
  }
  if (operands.size() == fusion.operands().size()) return false;
  fusion.mutable_operands() = std::move(operands);
  body.RemoveIf([&](const Instruction& instruction) {
    return instruction.opcode() == Opcode::kParameter &&
           uses[instruction.id()] == 0;
  });
  return true;
}

// By id.
std::vector<int32_t> CallerCounts(const Module& module) {
  std::vector<int32_t> counts(module.computations().size());
  for (const Computation* computation : module.computations()) {
    for (const Instruction* instruction : computation->instructions()) {
      for (const Computation* callee : instruction->callees())
        ++counts[callee->id()];
    }
  }
  return counts;
}

bool EditCalleesFirst(Module& module,
                      absl::FunctionRef<bool(Computation&)> edit) {
  const std::vector<bool> wrapped = AsyncWrapped(module);
  bool changed = false;
  for (Computation* computation : module.CalleesFirst()) {
    if (!wrapped[computation->id()])
      changed |= EditAndClean(*computation, edit);
  }
  return changed;
}

}  // namespace

Pass MakePass(std::string name, std::string summary, bool (*run)(Module&)) {
  return {.name = std::move(name),
          .summary = std::move(summary),
          .run = [run](Module& module, const PassOptions&) {
            // An entry that is only the last computation would not stay so.
            module.set_entry(module.entry());
            return PassResult{.changed = run(module)};
          }};
}

bool Uses(const Computation& computation, Opcode opcode) {
  return std::ranges::any_of(computation.instructions(),
                             [&](const Instruction* instruction) {
                               return instruction->opcode() == opcode;
                             });
}

bool Uses(const Module& module, Opcode opcode) {
  return std::ranges::any_of(module.computations(),
                             [&](const Computation* computation) {
                               return Uses(*computation, opcode);
                             });
}

std::vector<bool> AsyncWrapped(const Module& module) {
  std::vector<bool> wrapped(module.computations().size());
  for (const Computation* computation : module.computations()) {
    for (const Instruction* instruction : computation->instructions()) {
      if (instruction->opcode() == Opcode::kAsyncStart)
        wrapped[instruction->callee()->id()] = true;
    }
  }
  return wrapped;
}

bool EditComputations(Module& module,
                      absl::FunctionRef<bool(Computation&)> edit) {
  if (!EditCalleesFirst(module, edit)) return false;
  CleanUpCalls(module);
  return true;
}

bool EditFromEntry(Module& module, absl::FunctionRef<bool(Computation&)> edit) {
  const std::vector<bool> wrapped = AsyncWrapped(module);
  std::vector<Computation*> order = module.CalleesFirst();
  std::ranges::reverse(order);
  std::vector<bool> reached(order.size());
  reached[module.entry()->id()] = true;
  bool changed = false;
  for (Computation* computation : order) {
    if (!reached[computation->id()]) continue;
    if (!wrapped[computation->id()])
      changed |= EditAndClean(*computation, edit);
    reached.resize(module.computations().size());
    for (const Instruction* instruction : computation->instructions()) {
      for (const Computation* callee : instruction->callees())
        reached[callee->id()] = true;
    }
  }
  if (changed) CleanUpCalls(module);
  return changed;
}

bool CleanUpCalls(Module& module) {
  const bool had_unused = module.RemoveUnusedComputations();
  if (!Uses(module, Opcode::kFusion)) return had_unused;
  const std::vector<int32_t> callers = CallerCounts(module);
  const bool had_unread =
      EditCalleesFirst(module, [&](Computation& computation) {
        bool changed = false;
        for (Instruction* instruction : computation.instructions()) {
          if (instruction->opcode() == Opcode::kFusion &&
              callers[instruction->callee()->id()] == 1)
            changed |= RemoveUnreadOperands(*instruction);
        }
        return changed;
      });
  if (had_unread) module.RemoveUnusedComputations();
  return had_unused || had_unread;
}

}  // namespace hlocheck
