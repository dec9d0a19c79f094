#include "hlo/module.h"

#include <algorithm>
#include <charconv>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "hlo/clone_name.h"

namespace hlocheck {
namespace {

// Appends what `root` reaches and `enter` admits, each after its callees.
// `enter` admits a computation once.
void AppendCalleesFirst(Computation* root,
                        absl::FunctionRef<bool(const Computation&)> enter,
                        std::vector<Computation*>& order) {
  struct Visit {
    Computation* computation;
    bool callees_are_done;
  };
  absl::InlinedVector<Visit, 16> stack = {{root, false}};
  while (!stack.empty()) {
    const auto [computation, callees_are_done] = stack.back();
    stack.pop_back();
    if (callees_are_done) {
      order.push_back(computation);
    } else if (enter(*computation)) {
      stack.push_back({computation, true});
      const size_t first = stack.size();
      for (const Instruction* instruction : computation->instructions()) {
        for (Computation* callee : instruction->callees())
          stack.push_back({callee, false});
      }
      std::reverse(stack.begin() + first, stack.end());
    }
  }
}

// Likewise, with `seen` marking by id what has been entered.
void AppendUnseen(Computation* root, std::vector<bool>& seen,
                  std::vector<Computation*>& order) {
  const auto enter = [&](const Computation& computation) {
    if (seen[computation.id()]) return false;
    seen[computation.id()] = true;
    return true;
  };
  AppendCalleesFirst(root, enter, order);
}

bool HasOwnEffect(const Instruction* instruction) {
  switch (Family(instruction->opcode())) {
    case OpFamily::kEffect:
    case OpFamily::kCollective:  // Other devices wait for it.
      return true;
    case OpFamily::kExternal:
      return instruction->attributes().custom_call_has_side_effect;
    default:
      return false;
  }
}

// `name` without a last `.123`.
std::string_view Stem(std::string_view name) {
  const size_t last = name.find_last_not_of("0123456789");
  return last != std::string_view::npos && last > 0 && name[last] == '.'
             ? name.substr(0, last)
             : name;
}

}  // namespace

Instruction::Instruction(Opcode opcode, Shape shape, InstructionList operands,
                         Attributes attributes, ComputationList callees)
    : opcode_(opcode),
      shape_(std::move(shape)),
      operands_(std::move(operands)),
      callees_(std::move(callees)),
      attributes_(std::make_shared<const Attributes>(std::move(attributes))) {}

std::shared_ptr<const Attributes> Instruction::NoAttributes() {
  static const Attributes* const kNone = new Attributes;
  // It owns nothing, so threads do not contend for a reference count.
  return {std::shared_ptr<void>(), kNone};
}

void Instruction::set_attributes(Attributes attributes) {
  attributes_ = std::make_shared<const Attributes>(std::move(attributes));
}

void Instruction::set_metadata(std::string metadata) {
  metadata_ = metadata.empty()
                  ? nullptr
                  : std::make_shared<const std::string>(std::move(metadata));
}

Module::~Module() {
  for (const Computation* computation : computations_) delete computation;
}

std::unique_ptr<Module> Module::Clone() const {
  auto clone = std::make_unique<Module>();
  clone->header = header;
  clone->next_suffix_ = next_suffix_;
  clone->computations_.reserve(computations_.size());
  for (const Computation* computation : computations_) {
    clone->computations_.push_back(
        new Computation(clone.get(), computation->name(), computation->id()));
    CopyInstructions(*computation, *clone->computations_.back());
  }
  for (const Computation* computation : clone->computations_) {
    for (Instruction* instruction : computation->instructions()) {
      for (Computation*& callee : instruction->mutable_callees())
        callee = clone->computations_[callee->id()];
    }
  }
  if (entry_ != nullptr) clone->entry_ = clone->computations_[entry_->id()];
  return clone;
}

void Module::CopyInstructions(const Computation& original, Computation& copy) {
  std::vector<Instruction*>& copies = copy.instructions_;
  copies.reserve(original.size());
  for (const Instruction* instruction : original.instructions()) {
    auto* clone = new Instruction(*instruction);
    for (Instruction*& operand : clone->mutable_operands())
      operand = copies[operand->id()];
    for (Instruction*& earlier : clone->mutable_control_predecessors())
      earlier = copies[earlier->id()];
    copies.push_back(clone);
  }
  copy.next_id_ = original.next_id_;
  if (original.root_ != nullptr) copy.root_ = copies[original.root_->id()];
  copy.carried = original.carried;
}

Computation* Module::AddComputation(std::string name) {
  Reserve(name);
  computations_.push_back(new Computation(
      this, std::move(name), static_cast<int32_t>(computations_.size())));
  return computations_.back();
}

Computation* Module::AddCopy(const Computation& original) {
  Computation* copy = AddComputation(FreshName(original.name()));
  CopyInstructions(original, *copy);
  for (Instruction* instruction : copy->instructions()) {
    if (instruction->opcode() == Opcode::kConstant &&
        !instruction->attributes().literal)
      instruction->set_name(
          FreshName(OriginalName(instruction->name()) + kCloneSuffix));
  }
  return copy;
}

Computation* Module::AddDeepCopy(const Computation& original) {
  std::vector<Computation*> copies(original.module().computations().size());
  for (const Computation* computation : ReachedFrom(original)) {
    Computation* copy = copies[computation->id()] = AddCopy(*computation);
    for (Instruction* instruction : copy->instructions()) {
      Reserve(instruction->name());
      for (Computation*& callee : instruction->mutable_callees())
        callee = copies[callee->id()];
    }
  }
  return copies[original.id()];
}

std::string Module::FreshName(std::string_view stem) {
  return absl::StrCat(Stem(stem), ".", next_suffix_++);
}

void Module::Reserve(std::string_view name) {
  // Counting never gets to a longer suffix, so it cannot clash with one.
  constexpr size_t kMostDigits = 15;
  const std::string_view suffix = name.substr(Stem(name).size());
  if (suffix.empty() || suffix.size() > kMostDigits) return;
  int64_t number = 0;
  std::from_chars(suffix.begin() + 1, suffix.end(), number);
  next_suffix_ = std::max(next_suffix_, number + 1);
}

std::vector<Computation*> Module::CalleesFirst() const {
  std::vector<bool> seen(computations_.size());
  std::vector<Computation*> order;
  order.reserve(computations_.size());
  for (Computation* computation : computations_)
    AppendUnseen(computation, seen, order);
  return order;
}

bool Module::RemoveUnusedComputations() {
  entry_ = entry();
  std::vector<bool> seen(computations_.size());
  std::vector<Computation*> used;
  AppendUnseen(entry_, seen, used);
  if (used.size() == computations_.size()) return false;

  used.clear();
  for (Computation* computation : computations_) {
    if (seen[computation->id()]) {
      computation->id_ = static_cast<int32_t>(used.size());
      used.push_back(computation);
    } else {
      delete computation;
    }
  }
  computations_ = std::move(used);
  return true;
}

int64_t Module::InstructionCount() const {
  int64_t count = 0;
  for (const Computation* computation : computations_)
    count += computation->size();
  return count;
}

bool HasEffect(const Instruction& instruction) {
  if (HasOwnEffect(&instruction)) return true;
  for (const Computation* callee : instruction.callees()) {
    for (const Computation* reached : ReachedFrom(*callee)) {
      if (std::ranges::any_of(reached->instructions(), HasOwnEffect))
        return true;
    }
  }
  return false;
}

std::vector<Computation*> ReachedFrom(const Computation& root) {
  // A set and not a table by id, so that the cost is that of what is reached.
  absl::flat_hash_set<const Computation*> seen;
  std::vector<Computation*> order;
  AppendCalleesFirst(
      root.module().computations()[root.id()],
      [&](const Computation& computation) {
        return seen.insert(&computation).second;
      },
      order);
  return order;
}

}  // namespace hlocheck
