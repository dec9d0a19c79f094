#include "hlo/equality.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"

namespace hlocheck {
namespace {

// All but operands and callees.
bool SameOwnFields(const Instruction& a, const Instruction& b) {
  return a.opcode() == b.opcode() && a.shape() == b.shape() &&
         a.operand_count() == b.operand_count() &&
         a.callees().size() == b.callees().size() &&
         (&a.attributes() == &b.attributes() ||
          a.attributes() == b.attributes());
}

// Compares expressions with a list of pairs still to do, and not by recursion.
class StructureMatcher {
 public:
  bool Expect(const Computation& a, const Computation& b) {
    if (&a == &b) return true;
    Expect(a.root(), b.root());
    return std::ranges::equal(a.Parameters(), b.Parameters(), {},
                              &Instruction::shape, &Instruction::shape);
  }

  bool ExpectCallees(const Instruction& a, const Instruction& b) {
    return std::ranges::equal(a.callees(), b.callees(),
                              [&](const Computation* x, const Computation* y) {
                                return Expect(*x, *y);
                              });
  }

  bool AllHold() {
    while (!pending_.empty()) {
      const auto [a, b] = pending_.back();
      pending_.pop_back();
      if (!SameOwnFields(*a, *b) || !ExpectCallees(*a, *b)) return false;
      for (int64_t i = 0; i < a->operand_count(); ++i)
        Expect(a->operand(i), b->operand(i));
    }
    return true;
  }

 private:
  using Pair = std::pair<const Instruction*, const Instruction*>;

  void Expect(const Instruction* a, const Instruction* b) {
    if (seen_.insert({a, b}).second) pending_.emplace_back(a, b);
  }

  std::vector<Pair> pending_;
  absl::flat_hash_set<Pair> seen_;
};

template <typename List>
bool SameIds(const List& a, const List& b) {
  return std::ranges::equal(
      a, b, [](const auto* x, const auto* y) { return x->id() == y->id(); });
}

bool SameListing(const Computation* a, const Computation* b) {
  const auto same = [](const Instruction* x, const Instruction* y) {
    return SameOwnFields(*x, *y) && SameIds(x->operands(), y->operands()) &&
           SameIds(x->callees(), y->callees()) &&
           SameIds(x->control_predecessors(), y->control_predecessors());
  };
  return std::ranges::equal(a->instructions(), b->instructions(), same) &&
         a->root()->id() == b->root()->id() && a->carried == b->carried;
}

}  // namespace

bool SameOperation(const Instruction& a, const Instruction& b) {
  if (!SameOwnFields(a, b)) return false;
  StructureMatcher matcher;
  return matcher.ExpectCallees(a, b) && matcher.AllHold();
}

bool SameStructure(const Computation& a, const Computation& b) {
  StructureMatcher matcher;
  return matcher.Expect(a, b) && matcher.AllHold();
}

bool SameModule(const Module& a, const Module& b) {
  return a.entry()->id() == b.entry()->id() &&
         a.header.entry_layout == b.header.entry_layout &&
         a.header.attributes == b.header.attributes &&
         std::ranges::equal(a.computations(), b.computations(), SameListing);
}

}  // namespace hlocheck
