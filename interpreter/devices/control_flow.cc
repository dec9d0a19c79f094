// Branches and loops that hold something of the devices.
#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "base/status_macros.h"
#include "hlo/loop_hints.h"
#include "interpreter/devices/lowering.h"

namespace hlocheck::devices {
namespace {

using enum Opcode;

// A loop's state, with each leaf once for all the devices that are known to
// have the same value of it.
class SharedState {
 public:
  explicit SharedState(const Leaves& inits) {
    for (const PerDevice& init : inits) {
      owners_.emplace_back(init.size(), 0);
      shapes_.push_back(init[0]->shape().WithDefaultLayout());
    }
    Separate(inits);
  }

  // Parts devices whose values are not the same. Returns whether there were
  // any.
  bool Separate(const Leaves& values) {
    bool changed = false;
    for (size_t k = 0; k < owners_.size(); ++k) {
      std::map<std::pair<int64_t, const Instruction*>, int64_t> first;
      for (int64_t device = 0; int64_t& owner : owners_[k]) {
        const int64_t next =
            first.try_emplace({owner, values[k][device]}, device).first->second;
        changed |= std::exchange(owner, next) != next;
        ++device;
      }
    }
    return changed;
  }

  Shape shape() const {
    std::vector<Shape> shapes;
    ForEachOwner([&](size_t k, int64_t) { shapes.push_back(shapes_[k]); });
    return Shape::Tuple(std::move(shapes));
  }

  Instruction* Pack(const Leaves& values, Emitter& emit) const {
    InstructionList elements;
    ForEachOwner([&](size_t k, int64_t device) {
      elements.push_back(values[k][device]);
    });
    return emit.Tuple(elements);
  }

  Leaves Unpack(Instruction* tuple, Emitter& emit) const {
    const InstructionList elements = emit.Leaves(tuple);
    const auto* next = elements.begin();
    Leaves values(owners_.size());
    for (size_t k = 0; k < owners_.size(); ++k) {
      for (const int64_t owner : owners_[k]) {
        Instruction* value =
            owner == std::ssize(values[k]) ? *next++ : values[k][owner];
        values[k].push_back(value);
      }
    }
    return values;
  }

  // Where the tuple has the first device's value of a leaf.
  int64_t PlaceOf(size_t leaf) const {
    int64_t place = 0;
    ForEachOwner([&](size_t k, int64_t) { place += k < leaf; });
    return place;
  }

 private:
  void ForEachOwner(const auto& visit) const {
    for (size_t k = 0; k < owners_.size(); ++k) {
      for (int64_t device = 0; device < std::ssize(owners_[k]); ++device) {
        if (owners_[k][device] == device) visit(k, device);
      }
    }
  }

  // By leaf and device: the first device that has the same value.
  std::vector<Dims> owners_;
  std::vector<Shape> shapes_;
};

LoopHints HintsFor(const Instruction& loop, const SharedState& state) {
  LoopHints hints = LoopHints::Of(loop);
  const auto elements = absl::MakeConstSpan(loop.shape().elements());
  if (hints.counter_index < 0 || hints.counter_index >= std::ssize(elements)) {
    hints.counter.reset();
    return hints;
  }
  size_t leaf = 0;
  for (const Shape& earlier : elements.first(hints.counter_index))
    leaf += earlier.Leaves().size();
  hints.counter_index = state.PlaceOf(leaf);
  return hints;
}

void SelectEach(const PerDevice& chosen, const Leaves& on_true, Leaves& values,
                Emitter& emit) {
  for (size_t k = 0; k < on_true.size(); ++k) {
    for (size_t device = 0; device < chosen.size(); ++device) {
      values[k][device] =
          emit.Select(chosen[device], on_true[k][device], values[k][device]);
    }
  }
}

PerDevice AndEach(PerDevice lhs, const PerDevice& rhs, Emitter& emit) {
  for (size_t device = 0; device < lhs.size(); ++device)
    lhs[device] = emit.And(lhs[device], rhs[device]);
  return lhs;
}

// A true predicate chooses the first branch, an index out of range the last.
Instruction* Chooses(Instruction* selector, int64_t branch, int64_t count,
                     Emitter& emit) {
  const auto is = [&](Direction direction, int64_t number) {
    return emit.Compare(direction, selector,
                        emit.Constant(Literal::Scalar(
                            selector->type(), static_cast<double>(number))));
  };
  if (selector->type() == ElementType::kPred)
    return is(Direction::kEq, 1 - branch);
  if (branch + 1 < count) return is(Direction::kEq, branch);
  Instruction* none = emit.Constant(Literal::Scalar(ElementType::kPred, 1));
  for (int64_t k = 0; k < branch; ++k)
    none = emit.And(none, is(Direction::kNe, k));
  return none;
}

}  // namespace

absl::StatusOr<Leaves> Lowering::Conditional(const Instruction& op,
                                             const Leaves& operands,
                                             const Scope& scope) {
  Emitter& emit = scope.emit;
  const int64_t count = std::ssize(op.callees());
  Leaves results;
  auto next = operands.begin() + 1;
  for (int64_t branch = 0; branch < count; ++branch) {
    const auto first = std::exchange(
        next, next + std::ssize(op.operand(branch + 1)->shape().Leaves()));
    PerDevice chosen = operands[0];
    for (Instruction*& selector : chosen)
      selector = Chooses(selector, branch, count, emit);
    if (std::ranges::all_of(chosen, [](const Instruction* predicate) {
          return KnownValue(*predicate) == 0;
        }))
      continue;
    ASSIGN_OR_RETURN(const Leaves own,
                     Inline(*op.callee(branch), {first, next},
                            {emit, AndEach(scope.runs, chosen, emit)}));
    if (results.empty()) results = own;
    SelectEach(chosen, own, results, emit);
  }
  return results;
}

absl::StatusOr<Leaves> Lowering::Loop(const Instruction& op,
                                      const Leaves& inits, Body condition,
                                      Body body, Emitter& emit) {
  SharedState state(inits);
  const auto open = [&](Emitter& inner) {
    return state.Unpack(inner.Add(Instruction(kParameter, state.shape())),
                        inner);
  };
  Computation* trip = nullptr;
  while (trip == nullptr) {
    Emitter inner(module_->AddComputation(module_->FreshName("body")),
                  originals_);
    const auto names = names_;
    ASSIGN_OR_RETURN(const Leaves next, body(open(inner), inner));
    inner.computation()->set_root(state.Pack(next, inner));
    if (state.Separate(next)) {
      names_ = names;
    } else {
      trip = inner.computation();
    }
  }
  Emitter test(module_->AddComputation(module_->FreshName("condition")),
               originals_);
  ASSIGN_OR_RETURN(const Leaves goes_on, condition(open(test), test));
  if (std::ranges::count(goes_on[0], goes_on[0][0]) < std::ssize(goes_on[0]))
    return Leaves();
  test.computation()->set_root(goes_on[0][0]);
  emit.set_source(&op);
  // Its hints still hold, unless some devices stop early.
  Attributes hints;
  if (inits.size() == op.shape().Leaves().size())
    hints.carried.emplace_back("backend_config",
                               HintsFor(op, state).ToConfig());
  Instruction loop(kWhile, state.shape(), {state.Pack(inits, emit)},
                   std::move(hints), {test.computation(), trip});
  return state.Unpack(AddFor(op, 0, std::move(loop), emit), emit);
}

absl::StatusOr<Leaves> Lowering::While(const Instruction& op,
                                       const Leaves& inits,
                                       const Scope& scope) {
  if (scope.runs == Always(scope.emit)) {
    const auto call = [&](int64_t k) {
      return [this, &op, k](const Leaves& state, Emitter& emit) {
        return Inline(*op.callee(k), state, {emit, Always(emit)});
      };
    };
    ASSIGN_OR_RETURN(Leaves results,
                     Loop(op, inits, call(0), call(1), scope.emit));
    if (results.size() == inits.size()) return results;
  }
  return MaskedWhile(op, inits, scope);
}

// The state ends in whether each device goes on, and the loop runs while any
// does.
absl::StatusOr<Leaves> Lowering::MaskedWhile(const Instruction& op,
                                             Leaves inits, const Scope& scope) {
  const auto tested = [&](Leaves state,
                          const Scope& where) -> absl::StatusOr<Leaves> {
    ASSIGN_OR_RETURN(const Leaves goes_on, Inline(*op.callee(0), state, where));
    state.push_back(AndEach(where.runs, goes_on[0], where.emit));
    return state;
  };
  const auto any_goes_on = [](const Leaves& state, Emitter& emit) {
    Instruction* any = state.back()[0];
    for (Instruction* goes_on : state.back()) any = emit.Or(any, goes_on);
    return absl::StatusOr<Leaves>(Leaves{{any}});
  };
  const auto trip = [&](const Leaves& masked,
                        Emitter& emit) -> absl::StatusOr<Leaves> {
    Leaves state(masked.begin(), masked.end() - 1);
    const Scope inner = {emit, masked.back()};
    ASSIGN_OR_RETURN(const Leaves next, Inline(*op.callee(1), state, inner));
    SelectEach(inner.runs, next, state, emit);
    return tested(std::move(state), inner);
  };
  ASSIGN_OR_RETURN(inits, tested(std::move(inits), scope));
  ASSIGN_OR_RETURN(Leaves results,
                   Loop(op, inits, any_goes_on, trip, scope.emit));
  results.pop_back();
  return results;
}

}  // namespace hlocheck::devices
