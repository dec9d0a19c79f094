#include "oracle/match/correspondence.h"

#include <string_view>

#include "absl/container/flat_hash_map.h"

namespace hlocheck {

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
