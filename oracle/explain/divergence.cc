// The earliest instruction whose value differs from its counterpart's is at the
// fault or just after it, and from there the operands lead back to it. With no
// such instruction, they lead back from the results.
#include <algorithm>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "hlo/number_format.h"
#include "oracle/enclosure/enclosure.h"
#include "oracle/explain/explain.h"

namespace hlocheck {
namespace {

// Only to point at an instruction, never for a verdict: a change this small,
// beside an array's largest element, is passed over while there is a larger
// one.
constexpr double kNegligibleUlps = 64;

// The first value of each instruction, in the order of evaluation.
struct Run {
  Run(const Module& module, const Arguments& arguments,
      const InterpreterOptions& options) {
    const Observer observer = [&](const Instruction& instruction,
                                  const Literal& value) {
      if (values.try_emplace(&instruction, value).second)
        order.push_back(&instruction);
    };
    Interpreter(options)
        .Run(*module.entry(), arguments, observer)
        .IgnoreError();
  }

  absl::flat_hash_map<const Instruction*, Literal> values;
  std::vector<const Instruction*> order;
};

bool DiffersMuch(const Literal& a, const Literal& b) {
  for (size_t k = 0; k < a.elements().size(); ++k) {
    if (DiffersMuch(a.elements()[k], b.elements()[k])) return true;
  }
  double largest = 0;
  double apart = 0;
  for (int64_t i = 0; i < a.size(); ++i) {
    if (IsFiniteAt(a, i)) largest = std::max(largest, MagnitudeAt(a, i));
    apart = std::max(apart, Distance(a, i, b, i));
  }
  return apart >
         (IsInexact(a.type())
              ? std::min(kNegligibleUlps * FormatOf(a.type()).epsilon, 0.125) *
                    largest
              : 0);
}

class Finder {
 public:
  Finder(const Module& before, const Module& after, const Arguments& witness,
         const InterpreterOptions& options)
      : correspondence_(before, after),
        before_(before, witness, options),
        after_(after, witness, options) {}

  Counterparts Find(Counterparts roots) {
    for (const bool any_bit : {false, true}) {
      any_bit_ = any_bit;
      const Counterparts first = FirstThatDiffers();
      if (first.before != nullptr) return Descend(first);
      if (Differ(roots)) return Descend(roots);
    }
    return roots;
  }

 private:
  bool Differ(Counterparts pair) const {
    const auto a = before_.values.find(pair.before);
    const auto b = after_.values.find(pair.after);
    if (a == before_.values.end() || b == after_.values.end() ||
        !Compatible(a->second.shape(), b->second.shape()))
      return false;
    return any_bit_ ? !SameValue(a->second, b->second)
                    : DiffersMuch(a->second, b->second);
  }

  Counterparts FirstThatDiffers() const {
    for (const Instruction* instruction : after_.order) {
      const Counterparts pair = {correspondence_.CounterpartOf(*instruction),
                                 instruction};
      // A parameter's value comes from elsewhere, and may have been reordered.
      if (instruction->opcode() != Opcode::kParameter && Differ(pair) &&
          pair.before->opcode() == instruction->opcode())
        return pair;
    }
    return {};
  }

  // A pair that this one has its difference from, or itself.
  Counterparts Cause(Counterparts pair) const {
    const auto [before, after] = pair;
    if (before->opcode() != after->opcode() ||
        before->operand_count() != after->operand_count())
      return pair;
    const bool swapped = IsCommutative(before->opcode()) &&
                         (!Differ({before->operand(0), after->operand(1)}) ||
                          !Differ({before->operand(1), after->operand(0)})) &&
                         Differ({before->operand(0), after->operand(0)}) &&
                         Differ({before->operand(1), after->operand(1)});
    for (int64_t k = 0; k < before->operand_count(); ++k) {
      const Counterparts operands = {before->operand(k),
                                     after->operand(swapped ? 1 - k : k)};
      const bool are_parameters =
          operands.before->opcode() == Opcode::kParameter &&
          operands.after->opcode() == Opcode::kParameter;
      if (!are_parameters && Differ(operands)) return operands;
    }
    for (size_t k = 0;
         k < std::min(before->callees().size(), after->callees().size()); ++k) {
      const Counterparts roots = {before->callees()[k]->root(),
                                  after->callees()[k]->root()};
      if (Differ(roots)) return roots;
    }
    return pair;
  }

  static bool IsGiven(const Instruction& instruction) {
    return instruction.opcode() == Opcode::kParameter ||
           instruction.opcode() == Opcode::kConstant ||
           (instruction.opcode() == Opcode::kBroadcast &&
            IsGiven(*instruction.operand(0)));
  }

  // The first users that differ, of values that no op computes.
  Counterparts AtAnOp(Counterparts pair) const {
    for (const Instruction* user : before_.order) {
      if (!IsGiven(*pair.before)) break;
      const Counterparts users = {user, correspondence_.CounterpartOf(*user)};
      if (std::ranges::count(user->operands(), pair.before) == 0) continue;
      if (users.after == nullptr) {
        pair.before = user;
      } else if (Differ(users)) {
        pair = users;
      }
    }
    // Its users may differ by less than it does.
    for (const Instruction* user : before_.order) {
      if (IsGiven(*pair.before) &&
          std::ranges::count(user->operands(), pair.before) > 0)
        pair.before = user;
    }
    return pair;
  }

  Counterparts Descend(Counterparts pair) const {
    for (Counterparts cause = Cause(pair); cause.before != pair.before;
         cause = Cause(pair))
      pair = cause;
    return AtAnOp(pair);
  }

  Correspondence correspondence_;
  Run before_;
  Run after_;
  bool any_bit_ = false;
};

}  // namespace

Counterparts FirstDivergence(const Module& before, const Module& after,
                             const Difference& difference,
                             const InterpreterOptions& options) {
  return Finder(before, after, difference.witness, options)
      .Find({before.entry()->root(), after.entry()->root()});
}

}  // namespace hlocheck
