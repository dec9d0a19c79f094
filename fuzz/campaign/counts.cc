#include "fuzz/campaign/counts.h"

#include <algorithm>
#include <bitset>
#include <functional>
#include <utility>

namespace hlocheck {
namespace {

constexpr size_t kMostReasons = 5;

template <size_t N>
void AddTo(std::array<int64_t, N>& sums, const auto& terms) {
  for (size_t i = 0; i < N; ++i) sums[i] += terms[i];
}

bool IsNeverGenerated(Opcode opcode) {
  return Family(opcode) >= OpFamily::kCollective ||
         opcode == Opcode::kSparseConvolution;
}

}  // namespace

void Counts::AddModule(const Module& module) {
  std::bitset<kOpcodeCount> has_op;
  std::bitset<kTypeCount> has_type;
  for (const Computation* computation : module.computations()) {
    for (const Instruction* instruction : computation->instructions()) {
      has_op[static_cast<int>(instruction->opcode())] = true;
      has_type[static_cast<int>(instruction->type())] = true;
    }
  }
  ++modules;
  AddTo(ops, has_op);
  AddTo(types, has_type);
}

void Counts::Abandon(std::string why) {
  Merge({.modules = 1, .abandoned = 1, .why_abandoned = {std::move(why)}});
}

void Counts::Merge(const Counts& other) {
  modules += other.modules;
  tally.Merge(other.tally);
  AddTo(ops, other.ops);
  AddTo(types, other.types);
  for (const auto& [line, count] : other.suppressed) suppressed[line] += count;
  abandoned += other.abandoned;
  for (const std::string& why : other.why_abandoned) {
    if (why_abandoned.size() < kMostReasons) why_abandoned.push_back(why);
  }
}

int64_t Counts::TotalSuppressed() const {
  int64_t total = 0;
  for (const auto& [line, count] : suppressed) total += count;
  return total;
}

std::vector<std::string> Counts::OpsNeverReached() const {
  std::vector<std::string> names;
  for (const OpcodeInfo& info : OpcodeTable()) {
    if (ops[static_cast<int>(info.opcode)] == 0 &&
        !IsNeverGenerated(info.opcode)) {
      names.emplace_back(info.name);
    }
  }
  return names;
}

std::vector<std::string> Counts::TypesNeverReached() const {
  std::vector<std::string> names;
  for (const ElementType type : AllArrayTypes()) {
    if (types[static_cast<int>(type)] == 0) names.emplace_back(Name(type));
  }
  return names;
}

}  // namespace hlocheck
