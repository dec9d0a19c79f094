#include "fuzz/generator/mutation.h"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "fuzz/generator/edits.h"
#include "fuzz/generator/growth.h"
#include "fuzz/generator/operands.h"
#include "fuzz/generator/substitution.h"
#include "interpreter/work.h"

namespace hlocheck::generator {
namespace {

// The part of a module's entry that is copied. Its operands become parameters.
struct Part {
  const Module& module;
  const Instruction* root;
  std::vector<bool> inside;  // By id.
  bool is_whole;
};

struct Changes {
  Substitution substitution;
  std::vector<const Instruction*> edited;
  // Whether an edited value is fitted to its old shape, to spare its users.
  bool keeps_shapes = false;
  // Whether parameters may be bound to values that the entry already has.
  bool binds_parameters = false;
};

Part Whole(const Module& module) {
  return {module, module.entry()->root(), module.entry()->FeedsRoot(), true};
}

// Grows a piece upwards from some instruction, through ops on plain arrays.
Part DrawPiece(Choices& choices, const Module& module) {
  const auto may_cut = [](const Instruction* instruction) {
    return instruction->opcode() != Opcode::kParameter &&
           Family(instruction->opcode()) < OpFamily::kOrdering &&
           Family(instruction->opcode()) != OpFamily::kControl &&
           IsPlainArray(*instruction) &&
           std::ranges::all_of(
               instruction->operands(),
               [](const Instruction* x) { return IsPlainArray(*x); });
  };
  const Computation& entry = *module.entry();
  Part piece = {module, choices.Pick(entry.instructions()),
                std::vector<bool>(entry.size()), false};
  if (!may_cut(piece.root)) return Whole(module);
  std::vector<const Instruction*> frontier = {piece.root};
  const size_t size = choices.Between(4, 24);
  for (size_t i = 0; i < frontier.size() && i < size; ++i) {
    piece.inside[frontier[i]->id()] = true;
    for (const Instruction* operand : frontier[i]->operands()) {
      if (may_cut(operand)) frontier.push_back(operand);
    }
  }
  return piece;
}

int64_t LargestArray(const Module& module, const Substitution& substitution) {
  constexpr int64_t kOverflow = std::numeric_limits<int64_t>::max();
  int64_t largest = 0;
  for (const Computation* computation : module.computations()) {
    for (const Instruction* value : computation->instructions()) {
      if (!IsPlainArray(*value)) continue;
      const Shape shape = substitution.Apply(value->shape());
      largest =
          std::max(largest, shape.CheckedElementCount().value_or(kOverflow));
    }
  }
  return largest;
}

// What may be changed: the part, and the bodies of its calls, branches and
// loops. Where there are loops, whatever might count their trips is spared.
std::vector<const Instruction*> Sites(const Part& part, bool has_loop) {
  std::vector<const Instruction*> sites;
  std::vector<bool> seen(part.module.computations().size());
  for (const Instruction* instruction : part.module.entry()->instructions()) {
    if (part.inside[instruction->id()]) sites.push_back(instruction);
  }
  for (size_t i = 0; i < sites.size(); ++i) {
    const Opcode opcode = sites[i]->opcode();
    if (opcode != Opcode::kCall && opcode != Opcode::kConditional &&
        opcode != Opcode::kWhile) {
      continue;
    }
    const ComputationList& callees = sites[i]->callees();
    for (size_t c = opcode == Opcode::kWhile; c < callees.size(); ++c) {
      if (seen[callees[c]->id()]) continue;
      seen[callees[c]->id()] = true;
      const std::vector<Instruction*>& body = callees[c]->instructions();
      sites.insert(sites.end(), body.begin(), body.end());
    }
  }
  std::erase_if(sites, [&](const Instruction* site) {
    return !IsPlainArray(*site) ||
           (has_loop && site->shape().is_scalar() && !IsInexact(site->type()));
  });
  return sites;
}

Changes DrawChanges(Scope& scope, const Part& part) {
  Choices& choices = scope.choices();
  Changes changes;
  const bool has_loop = part.is_whole && HasLoop(part.module);
  const std::vector<const Instruction*> sites = Sites(part, has_loop);
  if (sites.empty()) return changes;
  if (!has_loop && choices.OneIn(2)) {
    const ElementType from = choices.Pick(sites)->type();
    changes.substitution.Retype(from, DrawAnyType(scope));
  }
  const Dims& dims = choices.Pick(sites)->shape().dims();
  if (!has_loop && !dims.empty() && choices.OneIn(3)) {
    const int64_t from = choices.Pick(dims);
    const int64_t long_size = scope.theme().long_size;
    changes.substitution.Resize(from, long_size ? long_size : DrawSize(scope));
    if (LargestArray(part.module, changes.substitution) >
        scope.draft().max_elements) {
      changes.substitution.Resize(from, from);
    }
  }
  for (int edits = choices.Pick({0, 1, 1, 1, 2, 3}); edits > 0; --edits) {
    changes.edited.push_back(choices.Pick(sites));
  }
  changes.keeps_shapes = has_loop || sites.size() > 30 || choices.OneIn(4);
  return changes;
}

class Copier {
 public:
  Copier(Scope& entry, const Part& part, Changes changes)
      : entry_(entry),
        part_(part),
        changes_(std::move(changes)),
        callees_(part.module.computations().size()) {}

  // The copy of the part's root, or null if the changes do not fit.
  Instruction* Run() {
    const Computation& original = *part_.module.entry();
    Images images(original.size());
    if (part_.is_whole) {
      for (const Instruction* parameter : original.Parameters()) {
        images[parameter->id()] = Bind(parameter->shape());
      }
    }
    for (const Instruction* instruction : original.instructions()) {
      if (!part_.inside[instruction->id()]) continue;
      for (const Instruction* operand : instruction->operands()) {
        Instruction*& image = images[operand->id()];
        if (image == nullptr) image = Bind(operand->shape());
      }
      if (!CopyCallees(*instruction) || !Copy(entry_, *instruction, images)) {
        return nullptr;
      }
    }
    return images[part_.root->id()];
  }

 private:
  // By the id of the original.
  using Images = std::vector<Instruction*>;

  Instruction* Bind(const Shape& original) {
    const Shape shape = changes_.substitution.Apply(original);
    if (changes_.binds_parameters && shape.is_array() && shape.is_static() &&
        entry_.choices().OneIn(3)) {
      Instruction* earlier = entry_.Find(IsPlainArray);
      return earlier != nullptr && entry_.choices().OneIn(3)
                 ? Fit(entry_, earlier, shape)
                 : Like(entry_, shape);
    }
    return entry_.AddParameter(shape);
  }

  bool CopyCallees(const Instruction& caller) {
    for (const Computation* callee : caller.callees()) {
      if (callees_[callee->id()] != nullptr) continue;
      for (const Computation* reached : ReachedFrom(*callee)) {
        Computation*& copy = callees_[reached->id()];
        if (copy == nullptr) copy = CopyCallee(*reached);
        if (copy == nullptr) return false;
      }
    }
    return true;
  }

  Computation* CopyCallee(const Computation& original) {
    Scope scope(entry_, original.name(), Scope::Kind::kClosed);
    scope.computation()->carried = original.carried;
    Images images(original.size());
    for (const Instruction* parameter : original.Parameters()) {
      images[parameter->id()] =
          scope.AddParameter(changes_.substitution.Apply(parameter->shape()));
    }
    for (const Instruction* instruction : original.instructions()) {
      if (!Copy(scope, *instruction, images)) return nullptr;
    }
    return scope.Finish(images[original.root()->id()]);
  }

  bool Copy(Scope& scope, const Instruction& original, Images& images) {
    Instruction*& image = images[original.id()];
    const bool is_edited = std::ranges::count(changes_.edited, &original) > 0;
    if (original.opcode() != Opcode::kParameter) {
      Instruction copy = changes_.substitution.Apply(original);
      for (Instruction*& x : copy.mutable_operands()) x = images[x->id()];
      for (Computation*& c : copy.mutable_callees()) c = callees_[c->id()];
      if (is_edited && !scope.choices().OneIn(6)) {
        image = Refit(scope, AddEdited(scope, copy), copy.shape());
        if (image != nullptr) return true;
      }
      image = Add(scope, original, copy);
    }
    if (is_edited && image != nullptr && IsPlainArray(*image)) {
      // An op that comes between this one and its users.
      image = Refit(scope, GrowChain(scope, image, 1), image->shape());
    }
    return image != nullptr;
  }

  Instruction* Refit(Scope& scope, Instruction* value, const Shape& shape) {
    if (value == nullptr || !IsPlainArray(*value)) return nullptr;
    if (!changes_.keeps_shapes && &scope == &entry_) return value;
    return scope.Attempt([&] { return Fit(scope, value, shape); });
  }

  Instruction* Add(Scope& scope, const Instruction& original,
                   const Instruction& copy) {
    const auto is_as_before = [](const Instruction* a, const Instruction* b) {
      return Compatible(a->shape(), b->shape());
    };
    const auto [now, before] = std::ranges::mismatch(
        copy.operands(), original.operands(), is_as_before);
    const bool has_new_operand = now != copy.operands().end();
    if (!has_new_operand && changes_.substitution.empty()) {
      return scope.computation()->AddCopy(copy, copy.operands());
    }
    if (Instruction* added = scope.TryAdd(copy)) return added;
    if (!has_new_operand || !IsPlainArray(**now) || &scope != &entry_) {
      return nullptr;
    }
    Instruction* x = *now;
    return scope.Attempt([&] { return GrowOp(scope, copy.opcode(), x); });
  }

  Scope& entry_;
  const Part& part_;
  const Changes changes_;
  // By the id of the original; null until it is copied.
  std::vector<Computation*> callees_;
};

constexpr int kTries = 4;

}  // namespace

Instruction* Splice(Scope& entry, const Module& example) {
  const Part part = Whole(example);
  for (int tries = 0; tries < kTries; ++tries) {
    Changes changes;
    if (tries > 0 || !entry.choices().OneIn(5)) {
      changes = DrawChanges(entry, part);
      changes.binds_parameters = entry.choices().OneIn(2);
    }
    Copier copier(entry, part, std::move(changes));
    if (Instruction* result = entry.Attempt([&] { return copier.Run(); })) {
      return result;
    }
  }
  return nullptr;
}

Instruction* Mutate(Scope& entry, const Module& original) {
  int64_t& max_elements = entry.draft().max_elements;
  max_elements = std::max(max_elements, LargestArray(original, {}));
  Choices& choices = entry.choices();
  const Part part =
      choices.OneIn(2) ? DrawPiece(choices, original) : Whole(original);
  for (int tries = 0; tries < kTries; ++tries) {
    Copier copier(entry, part, DrawChanges(entry, part));
    if (Instruction* result =
            entry.AttemptUnchecked([&] { return copier.Run(); })) {
      return result;
    }
  }
  return Copier(entry, part, {}).Run();
}

}  // namespace hlocheck::generator
