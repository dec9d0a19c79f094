// Runs a computation in any domain of values. Order, tuples, calls, branches,
// loops, dynamic sizes and limits are here; a domain supplies the ops that
// compute. Literals and balls are two domains, and solver terms can be a third.
#ifndef HLOCHECK_INTERPRETER_WALKER_H_
#define HLOCHECK_INTERPRETER_WALKER_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "base/status_macros.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "interpreter/budget.h"
#include "interpreter/ops/definitions.h"
#include "interpreter/ops/dynamic.h"
#include "interpreter/ops/op.h"
#include "interpreter/plan.h"

namespace hlocheck {

// A Value is cheap to copy, and has what Literal has of: a constructor from a
// Literal, Tuple(shape, elements), elements() and shape().
template <typename Value>
class Walker {
 public:
  using Values = absl::Span<Value>;
  using Result = absl::StatusOr<Value>;

  // These take the values that they are given, so as to update them in place.
  // Run gives a dynamic result at its bounds, with kPaddingValue past its size.
  Result Run(const Computation& computation, Values arguments) {
    Result result = Call(computation, arguments);
    if (!result.ok() || !below_bounds_) return result;
    return AtBounds(*std::move(result), computation.root()->shape());
  }
  Result Call(const Computation& computation, Values arguments);
  Result Step(const Instruction& instruction, const ops::Definition& definition,
              Values operands);

 protected:
  // The value of a predicate or a branch index.
  struct Decision {
    int64_t value;
    bool is_certain;
  };

  explicit Walker(const Budget& budget) : budget_(budget) {}
  ~Walker() = default;

  virtual absl::StatusOr<const Plan*> PlanOf(
      const Computation& computation) = 0;
  // An op that computes, with a result of this shape.
  virtual Result Compute(const Instruction& instruction, const Shape& shape,
                         Values operands) = 0;
  // Control flow follows the decision. If that was not certain, the result is
  // passed through Uncertain.
  virtual Decision Decide(const Value& scalar) = 0;
  virtual Value Uncertain(Value value) = 0;
  // Wraps each step, a parameter's too, whose operand is its argument.
  virtual Result Visit(const Plan::Step& step, Values operands) = 0;

  Budget budget_;
  // Whether any value has had a size below its bound.
  bool below_bounds_ = false;

 private:
  Result Control(const Instruction& instruction, Values operands);
  Result While(const Instruction& loop, Value state);
  Result Scan(const Instruction& scan, Values operands);
  Result ComputeBelowBounds(const Instruction& instruction, Values operands);
  Result AtBounds(Value value, const Shape& bounds);

  Result Unless(bool is_certain, Result result) {
    return is_certain || !result.ok() ? std::move(result)
                                      : Uncertain(*std::move(result));
  }

  // An op of the walker's own, which moves data.
  template <typename... Operands>
  Result Move(const Instruction& instruction, const Shape& shape,
              Operands... operands) {
    Value values[] = {std::move(operands)...};
    return Compute(instruction, shape, absl::MakeSpan(values));
  }
};

template <typename Value>
auto Walker<Value>::Call(const Computation& computation, Values arguments)
    -> Result {
  ASSIGN_OR_RETURN(const Plan* plan, PlanOf(computation));
  RETURN_IF_ERROR(budget_.Enter(plan->peak_bytes, *plan->largest));
  const absl::Cleanup leave = [&] { budget_.Leave(plan->peak_bytes); };
  RETURN_IF_ERROR(budget_.Spend(plan->work, *plan->busiest));

  std::vector<Value> values(computation.size());
  absl::InlinedVector<Value, 4> operands;
  for (const Plan::Step& step : plan->steps) {
    const Instruction& instruction = *step.instruction;
    for (const auto [id, is_last_use] : step.inputs) {
      is_last_use ? operands.push_back(std::move(values[id]))
                  : operands.push_back(values[id]);
    }
    ASSIGN_OR_RETURN(
        values[instruction.id()],
        Visit(step, instruction.opcode() == Opcode::kParameter
                        ? arguments.subspan(instruction.attributes().index, 1)
                        : absl::MakeSpan(operands)));
    operands.clear();
  }
  return std::move(values[computation.root()->id()]);
}

template <typename Value>
auto Walker<Value>::Step(const Instruction& instruction,
                         const ops::Definition& definition, Values operands)
    -> Result {
  if (definition.role == ops::Role::kIdentity) return std::move(operands[0]);
  if (!Computes(definition.role)) return Control(instruction, operands);
  if (definition.reads_sizes) {
    Result result = Compute(instruction, instruction.shape(), operands);
    below_bounds_ |=
        result.ok() && result->shape().dims() != instruction.shape().dims();
    return result;
  }
  for (size_t k = 0; below_bounds_ && k < operands.size(); ++k) {
    if (operands[k].shape().dims() != instruction.operand(k)->shape().dims())
      return ComputeBelowBounds(instruction, operands);
  }
  return Compute(instruction, instruction.shape(), operands);
}

template <typename Value>
auto Walker<Value>::Control(const Instruction& instruction, Values operands)
    -> Result {
  const Shape& shape = instruction.shape();
  switch (instruction.opcode()) {
    case Opcode::kTuple:
      return Value::Tuple(shape, {std::make_move_iterator(operands.begin()),
                                  std::make_move_iterator(operands.end())});
    case Opcode::kGetTupleElement:
      return operands[0].elements()[instruction.attributes().index];
    case Opcode::kTupleSelect: {
      const auto [choice, is_certain] = Decide(operands[0]);
      return Unless(is_certain, std::move(operands[choice != 0 ? 1 : 2]));
    }
    case Opcode::kCopyStart:
      return Value::Tuple(
          shape, {operands[0], operands[0], Value(Literal(shape.element(2)))});
    case Opcode::kCopyDone:
      return operands[0].elements()[0];
    // Runs the callee at once, and gives (operands, result, context...).
    case Opcode::kAsyncStart: {
      std::vector<Value> state = {
          Value::Tuple(shape.element(0), {operands.begin(), operands.end()})};
      ASSIGN_OR_RETURN(state.emplace_back(),
                       Call(*instruction.callee(), operands));
      for (const Shape& context : shape.elements().subspan(2))
        state.emplace_back(Literal(context));
      return Value::Tuple(shape, std::move(state));
    }
    case Opcode::kAsyncDone:
      return operands[0].elements()[1];
    // A true predicate chooses the first branch, an index out of range the
    // last.
    case Opcode::kConditional: {
      auto [branch, is_certain] = Decide(operands[0]);
      const int64_t last = std::ssize(instruction.callees()) - 1;
      if (instruction.operand(0)->type() == ElementType::kPred)
        branch = 1 - branch;
      if (branch < 0 || branch > last) branch = last;
      return Unless(is_certain, Call(*instruction.callee(branch),
                                     operands.subspan(1 + branch, 1)));
    }
    case Opcode::kWhile:
      return While(instruction, std::move(operands[0]));
    case Opcode::kScan:
      return Scan(instruction, operands);
    default:
      return Call(*instruction.callee(), operands);
  }
}

template <typename Value>
auto Walker<Value>::While(const Instruction& loop, Value state) -> Result {
  for (bool is_certain = true;;) {
    Value copy = state;
    ASSIGN_OR_RETURN(copy, Call(*loop.callee(0), Values(&copy, 1)));
    const Decision goes_on = Decide(copy);
    is_certain &= goes_on.is_certain;
    if (goes_on.value == 0) return Unless(is_certain, std::move(state));
    RETURN_IF_ERROR(budget_.CountTrip(loop));
    ASSIGN_OR_RETURN(state, Call(*loop.callee(1), Values(&state, 1)));
  }
}

// Steps along a dimension of the inputs, as
//   (outputs[i]..., carries...) = body(inputs[i]..., carries...)
template <typename Value>
auto Walker<Value>::Scan(const Instruction& scan, Values operands) -> Result {
  const Instruction read(Opcode::kDynamicSlice, Shape());
  const Instruction write(Opcode::kDynamicUpdateSlice, Shape());
  const Instruction reshape(Opcode::kReshape, Shape());
  const int64_t along = scan.dimensions()[0];
  const auto layer_of = [&](const Value& array, bool keeps_rank) {
    Dims sizes = array.shape().dims();
    sizes[along] = 1;
    if (!keeps_rank) sizes.erase(sizes.begin() + along);
    return Shape(array.shape().type(), sizes);
  };

  const size_t carries = scan.attributes().num_carries;
  const Values inputs = operands.first(operands.size() - carries);
  const size_t outputs =
      (scan.shape().is_tuple() ? scan.shape().elements().size() : 1) - carries;
  std::vector<Value> results;
  results.reserve(outputs + carries);
  for (size_t k = 0; k < outputs; ++k)
    results.emplace_back(Literal(ops::ResultShape(scan.shape(), k)));
  for (Value& init : operands.last(carries)) results.push_back(std::move(init));

  const int64_t length =
      (inputs.empty() ? results[0] : inputs[0]).shape().dim(along);
  for (int64_t trip = 0; trip < length && !below_bounds_; ++trip) {
    RETURN_IF_ERROR(budget_.CountTrip(scan));
    const auto start_in = [&](const Value& array) {
      Literal start(Shape(ElementType::kS64, {array.shape().rank()}));
      start.SetInt(along,
                   scan.attributes().is_reverse ? length - 1 - trip : trip);
      return Value(start);
    };
    std::vector<Value> arguments;
    for (const Value& input : inputs) {
      ASSIGN_OR_RETURN(Value layer, Move(read, layer_of(input, true), input,
                                         start_in(input)));
      ASSIGN_OR_RETURN(arguments.emplace_back(),
                       Move(reshape, layer_of(input, false), std::move(layer)));
    }
    arguments.insert(arguments.end(), results.begin() + outputs, results.end());
    ASSIGN_OR_RETURN(const Value value,
                     Call(*scan.callee(), absl::MakeSpan(arguments)));
    const absl::Span<const Value> next = ops::UnpackResults(value);
    for (size_t k = 0; k < outputs && !below_bounds_; ++k) {
      ASSIGN_OR_RETURN(Value layer,
                       Move(reshape, layer_of(results[k], true), next[k]));
      const Value start = start_in(layer);
      ASSIGN_OR_RETURN(results[k],
                       Move(write, ops::ResultShape(scan.shape(), k),
                            std::move(results[k]), std::move(layer), start));
    }
    std::ranges::copy(next.last(carries), results.begin() + outputs);
  }
  if (below_bounds_) return ops::UndefinedBelowBounds(scan);
  return ops::PackResults(scan.shape(), std::move(results));
}

template <typename Value>
auto Walker<Value>::ComputeBelowBounds(const Instruction& instruction,
                                       Values operands) -> Result {
  std::vector<Shape> shapes;
  for (const Value& operand : operands) shapes.push_back(operand.shape());
  ASSIGN_OR_RETURN(const ops::ActualShapes actual,
                   ops::ShapesBelowBounds(instruction, std::move(shapes)));
  for (size_t k = 0; k < operands.size(); ++k) {
    const Shape& cut = actual.operands[k];
    if (cut.dims() == operands[k].shape().dims()) continue;
    const Instruction slice(Opcode::kSlice, cut, {},
                            {.slice = std::vector<SliceDim>(cut.rank())});
    ASSIGN_OR_RETURN(operands[k], Move(slice, cut, operands[k]));
  }
  return Compute(instruction, actual.result, operands);
}

template <typename Value>
auto Walker<Value>::AtBounds(Value value, const Shape& bounds) -> Result {
  if (bounds.is_tuple()) {
    std::vector<Value> elements(value.elements().begin(),
                                value.elements().end());
    for (size_t k = 0; k < elements.size(); ++k) {
      ASSIGN_OR_RETURN(elements[k],
                       AtBounds(std::move(elements[k]), bounds.element(k)));
    }
    return Value::Tuple(bounds, std::move(elements));
  }
  if (value.shape().dims() == bounds.dims()) return value;
  const Instruction pad(Opcode::kPad, bounds, {},
                        {.padding = std::vector<PadDim>(bounds.rank())});
  return Move(pad, bounds, std::move(value),
              Value(Literal::Scalar(bounds.type(), ops::kPaddingValue)));
}

}  // namespace hlocheck

#endif  // HLOCHECK_INTERPRETER_WALKER_H_
