// The recipe for while. Every loop has a counter that nothing else writes, and
// ends within a few trips.
#include <algorithm>
#include <utility>
#include <vector>

#include "fuzz/generator/constants.h"
#include "fuzz/generator/growth.h"
#include "fuzz/generator/operands.h"
#include "fuzz/generator/recipe.h"
#include "fuzz/generator/scope.h"
#include "hlo/number_format.h"

namespace hlocheck::generator {
namespace {

using enum Direction;
// Holds any integer of any type, with room to spare.
using Wide = __int128;

// for (type i = start; i `direction` bound; i += step), which never wraps.
struct Count {
  ElementType type;
  Wide start, bound, step;
  Direction direction;
};

Count DrawCount(Scope& scope) {
  Choices& choices = scope.choices();
  Count count = {.type = DrawIndexType(scope)};
  if (BitWidth(count.type) < 8) count.type = ElementType::kS32;
  const Wide least = MinInteger(count.type);
  const Wide most = MaxInteger(count.type);
  const int trips = choices.Pick({1, 0, 1, 2, 2, 3, 4});
  const int stride = choices.Pick({1, 1, 1, 2, 3, 5});
  const int sign = choices.OneIn(4) ? -1 : 1;
  count.step = sign * stride;

  const Wide travel = trips * count.step;
  const Wide start = choices.OneIn(10)  ? choices.Pick({least, most})
                     : choices.OneIn(2) ? choices.Between(-6, 6)
                                        : 0;
  count.start = std::clamp(start, least - std::min<Wide>(travel, 0),
                           most - std::max<Wide>(travel, 0));
  // The bound is anywhere between the last value that passes and the next.
  const Direction rising = choices.Pick({kLt, kLt, kLt, kLt, kLe, kLe, kNe});
  const int short_by =
      rising == kNe ? 0
                    : static_cast<int>(choices.Below(stride)) + (rising == kLe);
  count.bound = std::clamp(count.start + travel - sign * short_by, least, most);
  count.direction = sign > 0 ? rising : Mirrored(rising);
  if (trips == 1 && choices.OneIn(12)) {
    count.direction = kEq;
    count.bound = count.start;
  }
  return count;
}

Instruction* Number(Scope& scope, const Count& count, Wide value) {
  return scope.builder().Constant(
      IntegerScalar(count.type, static_cast<int64_t>(value)));
}

// `bound` is null unless the state carries it.
Instruction* Test(Scope& scope, const Count& count, Instruction* counter,
                  Instruction* bound) {
  if (bound == nullptr) bound = Number(scope, count, count.bound);
  return scope.choices().OneIn(5)
             ? scope.builder().Compare(Mirrored(count.direction), bound,
                                       counter)
             : scope.builder().Compare(count.direction, counter, bound);
}

Instruction* Advance(Scope& scope, const Count& count, Instruction* counter) {
  Choices& choices = scope.choices();
  if (scope.Allows(Opcode::kSubtract) &&
      choices.OneIn(count.step < 0 ? 2 : 12)) {
    return scope.builder().Binary(Opcode::kSubtract, counter,
                                  Number(scope, count, -count.step));
  }
  Instruction* step = Number(scope, count, count.step);
  if (choices.OneIn(5)) std::swap(counter, step);
  return scope.builder().Binary(Opcode::kAdd, counter, step);
}

// A bound for the state to carry. An input may bring it closer, never further.
Instruction* CarriedBound(Scope& scope, const Count& count) {
  Instruction* bound = Number(scope, count, count.bound);
  const Opcode closer = count.step > 0 ? Opcode::kMinimum : Opcode::kMaximum;
  if (count.direction == kEq || count.direction == kNe ||
      !scope.Allows(closer) || !scope.choices().OneIn(2)) {
    return bound;
  }
  return scope.builder().Binary(closer, Input(scope, bound->shape()), bound);
}

// What each element of a loop's state is for.
enum class Role : uint8_t { kCounter, kBound, kMain, kExtra, kStack };
using Roles = absl::InlinedVector<Role, 4>;

int64_t PlaceOf(const Roles& roles, Role role) {
  return std::ranges::find(roles, role) - roles.begin();
}

Roles DrawRoles(Choices& choices) {
  Roles roles = {Role::kCounter, Role::kMain};
  if (choices.OneIn(4)) roles.push_back(Role::kBound);
  if (choices.OneIn(3)) {
    roles.push_back(Role::kStack);
  } else {
    roles.insert(roles.end(), choices.Pick({0, 1, 1, 1, 2}), Role::kExtra);
  }
  if (choices.OneIn(3)) {
    std::swap(roles[0], roles[choices.Below(std::ssize(roles))]);
  }
  return roles;
}

// Room for a few arrays like `x`, one behind the other.
Instruction* EmptyStack(Scope& scope, const Instruction& x) {
  Dims dims = x.shape().is_scalar() ? Dims{1} : x.shape().dims();
  dims[0] += 3;
  const Shape shape(x.type(), dims);
  return scope.choices().OneIn(3)
             ? Like(scope, shape)
             : scope.builder().Filled(dims, Literal(Shape(x.type())));
}

Instruction* InitialState(Scope& scope, const Count& count, const Roles& roles,
                          Instruction* x) {
  InstructionList state;
  for (const Role role : roles) {
    state.push_back(role == Role::kCounter ? Number(scope, count, count.start)
                    : role == Role::kBound ? CarriedBound(scope, count)
                    : role == Role::kStack ? EmptyStack(scope, *x)
                    : role == Role::kMain  ? x
                                           : Like(scope, x));
  }
  return scope.builder().Tuple(state);
}

Computation* Condition(Scope& outer, const Count& count, const Roles& roles,
                       const Shape& shape) {
  Scope scope(outer, "condition", Scope::Kind::kClosed);
  Instruction* state = scope.AddParameter(shape);
  const auto read = [&](Role role) -> Instruction* {
    const int64_t place = PlaceOf(roles, role);
    if (place == std::ssize(roles)) return nullptr;
    return scope.builder().GetTupleElement(state, place);
  };
  Instruction* counter = read(Role::kCounter);
  return scope.Finish(Test(scope, count, counter, read(Role::kBound)));
}

// An extra element is invariant, lags behind the main one, is only written, or
// accumulates; and the main one may or may not depend on it.
void UpdateExtra(Scope& scope, Instruction* old_main, Instruction*& main,
                 Instruction*& extra) {
  Choices& choices = scope.choices();
  if (!choices.OneIn(3)) main = Combine(scope, main, extra);
  switch (choices.Weighted({4, 1, 1, 1})) {
    case 0:
      break;
    case 1:
      extra = old_main;
      break;
    case 2:
      extra = Like(scope, main);
      break;
    default:
      extra = Combine(scope, extra, old_main);
  }
}

// Reads or writes a stack at the counter, or both, as a scan over rows does.
void UpdateStack(Scope& scope, Instruction* counter, Instruction*& main,
                 Instruction*& stack) {
  Choices& choices = scope.choices();
  Builder& b = scope.builder();
  const Shape row(main->type(),
                  main->shape().is_scalar() ? Dims{1} : main->shape().dims());
  InstructionList starts = {counter};
  if (row.rank() > 1) starts.resize(row.rank(), b.Scalar(counter->type(), 0));
  const bool reads = choices.OneIn(2);
  if (reads) {
    Instruction* read = b.DynamicSlice(stack, starts, row.dims());
    main = Combine(scope, main, Fit(scope, read, main->shape()));
  }
  if (!reads || !choices.OneIn(3)) {
    stack = b.DynamicUpdateSlice(stack, Fit(scope, main, row), starts);
  }
}

Computation* Body(Scope& outer, const Count& count, const Roles& roles,
                  const Shape& shape) {
  Scope scope(outer, "body", Scope::Kind::kClosed);
  Choices& choices = scope.choices();
  Instruction* parameter = scope.AddParameter(shape);
  InstructionList state;
  for (int64_t i = 0; i < std::ssize(roles); ++i) {
    state.push_back(scope.builder().GetTupleElement(parameter, i));
  }
  Instruction*& counter = state[PlaceOf(roles, Role::kCounter)];
  Instruction*& main = state[PlaceOf(roles, Role::kMain)];
  Instruction* const old_main = main;
  main = Fit(scope, GrowChain(scope, main, choices.Between(1, 2)),
             old_main->shape());
  if (choices.OneIn(5)) {
    main = Combine(scope, main, Fit(scope, counter, main->shape()));
  }
  for (size_t i = 0; i < roles.size(); ++i) {
    if (roles[i] == Role::kExtra) UpdateExtra(scope, old_main, main, state[i]);
    if (roles[i] == Role::kStack) UpdateStack(scope, counter, main, state[i]);
  }
  counter = Advance(scope, count, counter);
  return scope.Finish(scope.builder().Tuple(state));
}

// A loop whose whole state is its counter.
Instruction* BareLoop(Scope& outer, const Count& count) {
  const Shape shape(count.type);
  Scope test(outer, "condition", Scope::Kind::kClosed);
  test.Finish(Test(test, count, test.AddParameter(shape), nullptr));
  Scope body(outer, "body", Scope::Kind::kClosed);
  body.Finish(Advance(body, count, body.AddParameter(shape)));
  return outer.builder().While(Number(outer, count, count.start),
                               test.computation(), body.computation());
}

Instruction* While(Scope& scope, Opcode /*opcode*/, Instruction* x) {
  Choices& choices = scope.choices();
  Builder& b = scope.builder();
  const Count count = DrawCount(scope);
  if (choices.OneIn(12)) return BareLoop(scope, count);
  const Roles roles = DrawRoles(choices);
  Instruction* init = InitialState(scope, count, roles, x);
  Computation* condition = Condition(scope, count, roles, init->shape());
  Computation* body = Body(scope, count, roles, init->shape());
  Instruction* loop = b.While(init, condition, body);
  if (!choices.OneIn(5)) return loop;
  // A second loop shares the computations, but starts from other values.
  Instruction* next = b.GetTupleElement(loop, PlaceOf(roles, Role::kMain));
  return b.While(InitialState(scope, count, roles, next), condition, body);
}

}  // namespace

std::vector<Recipe> LoopRecipes() {
  return {{.opcode = Opcode::kWhile, .grow = While, .weight = 8}};
}

}  // namespace hlocheck::generator
