#include "oracle/match/correspondence.h"

#include <string_view>

#include "hlo/verifier/verifier.h"

namespace hlocheck {

Correspondence::Correspondence(const Module& before, const Module& after) {
  PairByName(before, after, true);
  PairByName(before, after, false);
  if (Verify(before).ok() && Verify(after).ok()) PairByValue(before, after);
}

const Instruction* Correspondence::CounterpartOf(
    const Instruction& instruction) const {
  const auto counterpart = counterparts_.find(&instruction);
  return counterpart == counterparts_.end() ? nullptr : counterpart->second;
}

void Correspondence::Pair(const Instruction* before, const Instruction* after) {
  if (before == nullptr || counterparts_.contains(before) ||
      counterparts_.contains(after))
    return;
  counterparts_[before] = after;
  counterparts_[after] = before;
}

void Correspondence::PairByName(const Module& before, const Module& after,
                                bool within_computations) {
  using Key = std::pair<std::string_view, std::string_view>;
  const auto for_each = [&](const Module& module, const auto& visit) {
    for (const Computation* computation : module.computations()) {
      const std::string_view scope =
          within_computations ? std::string_view(computation->name()) : "";
      for (const Instruction* instruction : computation->instructions())
        visit(Key(scope, instruction->name()), instruction);
    }
  };
  // Null for a key that several have.
  absl::flat_hash_map<Key, const Instruction*> named;
  for_each(before, [&](const Key& key, const Instruction* instruction) {
    if (!named.try_emplace(key, instruction).second) named[key] = nullptr;
  });
  for_each(after, [&](const Key& key, const Instruction* instruction) {
    Pair(named[key], instruction);
  });
}

void Correspondence::PairByValue(const Module& before, const Module& after) {
  Numbering numbering;
  absl::flat_hash_map<std::pair<Value, Opcode>, const Instruction*> numbered;
  for (const Trace::Step& step : numbering.TraceEntry(before).steps) {
    if (!counterparts_.contains(step.instruction))
      numbered.try_emplace({step.value, step.instruction->opcode()},
                           step.instruction);
  }
  for (const Trace::Step& step : numbering.TraceEntry(after).steps)
    Pair(numbered[{step.value, step.instruction->opcode()}], step.instruction);
}

std::vector<std::pair<const Trace::Step*, const Trace::Step*>> Namesakes(
    const Trace& before, const Trace& after) {
  // The call stack 1 stands for any. Null if several steps have the key.
  constexpr uint64_t kAnyStack = 1;
  absl::flat_hash_map<std::pair<uint64_t, std::string_view>, const Trace::Step*>
      named;
  named.reserve(2 * before.steps.size());
  for (const Trace::Step& step : before.steps) {
    if (step.instruction->opcode() == Opcode::kParameter) continue;
    for (const uint64_t stack : {step.call_stack, kAnyStack}) {
      const auto [entry, is_new] =
          named.try_emplace({stack, step.instruction->name()}, &step);
      if (!is_new) entry->second = nullptr;
    }
  }
  std::vector<std::pair<const Trace::Step*, const Trace::Step*>> pairs;
  for (const Trace::Step& step : after.steps) {
    auto entry = named.find({step.call_stack, step.instruction->name()});
    if (entry == named.end())
      entry = named.find({kAnyStack, step.instruction->name()});
    if (entry != named.end() && entry->second != nullptr)
      pairs.emplace_back(entry->second, &step);
  }
  return pairs;
}

}  // namespace hlocheck
