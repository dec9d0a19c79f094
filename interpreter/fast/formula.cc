#include "interpreter/fast/formula.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "interpreter/fast/kernel.h"
#include "interpreter/ops/definitions.h"
#include "interpreter/ops/elementwise.h"
#include "interpreter/ops/scalar.h"

namespace hlocheck::fast {
namespace {

using enum Opcode;
using Values = Formula::Values;

// Inlined calls may multiply, so they share a bound on instructions.
constexpr int64_t kMaxInlined = 2000;
constexpr int kMaxInlineDepth = 16;

bool HoldsOnlyScalars(const Shape& shape) {
  if (shape.is_tuple())
    return std::ranges::all_of(shape.elements(), HoldsOnlyScalars);
  return shape.is_array() &&
         std::ranges::count(shape.dims(), 1) == shape.rank();
}

int64_t LeafCount(absl::Span<const Shape> shapes) {
  int64_t count = 0;
  for (const Shape& shape : shapes) {
    count += shape.is_tuple() ? LeafCount(shape.elements()) : 1;
  }
  return count;
}

// Follows a computation with the nodes of each value's leaves for the value.
class Tracer {
 public:
  explicit Tracer(Formula& formula) : formula_(formula) {}

  std::optional<Values> Trace(const Computation& computation,
                              absl::Span<const Values> arguments, int depth) {
    instructions_ += computation.size();
    if (instructions_ > kMaxInlined || depth > kMaxInlineDepth)
      return std::nullopt;
    const std::vector<bool> needed = computation.FeedsRoot();
    std::vector<Values> values(computation.size());
    absl::InlinedVector<Values, 3> operands;
    for (const Instruction* instruction : computation.instructions()) {
      if (!needed[instruction->id()]) continue;
      operands.clear();
      for (const Instruction* operand : instruction->operands()) {
        operands.push_back(values[operand->id()]);
      }
      std::optional<Values> value =
          instruction->opcode() == kParameter
              ? arguments[instruction->attributes().index]
              : Trace(*instruction, operands, depth);
      if (!value) return std::nullopt;
      values[instruction->id()] = *std::move(value);
    }
    return std::move(values[computation.root()->id()]);
  }

  Values AddInputs(const Shape& shape) {
    if (!shape.is_tuple()) return {formula_.AddInput(shape.type())};
    Values leaves;
    for (const Shape& leaf : shape.Leaves())
      leaves.push_back(formula_.AddInput(leaf.type()));
    return leaves;
  }

 private:
  std::optional<Values> Trace(const Instruction& instruction,
                              absl::Span<const Values> operands, int depth) {
    if (!HoldsOnlyScalars(instruction.shape()) ||
        !ops::IsDefined(instruction)) {
      return std::nullopt;
    }
    switch (instruction.opcode()) {
      case kConstant:
        if (instruction.shape().is_tuple()) return std::nullopt;
        return Values{formula_.AddConstant(*instruction.attributes().literal)};
      case kTuple:
        return Joined(operands);
      case kGetTupleElement:
        return ElementOf(instruction, operands[0]);
      case kCall:
      case kFusion:
        return Trace(*instruction.callee(), operands, depth + 1);
      case kBitcast:
        if (instruction.type() != instruction.operand(0)->type())
          return std::nullopt;
        [[fallthrough]];
      case kBroadcast:

      case kReshape:
        return operands[0];
      default:
        if (ops::DefinitionOf(instruction).role == ops::Role::kIdentity)
          return operands[0];
        if (!ops::HasElementFunction(instruction)) return std::nullopt;
        return Values{formula_.AddOp(instruction, Joined(operands))};
    }
  }

  static Values Joined(absl::Span<const Values> values) {
    Values leaves;
    for (const Values& value : values)
      leaves.insert(leaves.end(), value.begin(), value.end());
    return leaves;
  }

  static Values ElementOf(const Instruction& read, const Values& tuple) {
    const absl::Span<const Shape> elements =
        read.operand(0)->shape().elements();
    const int64_t index = read.attributes().index;
    const auto first = tuple.begin() + LeafCount(elements.first(index));
    return Values(first, first + LeafCount(elements.subspan(index, 1)));
  }

  Formula& formula_;
  int64_t instructions_ = 0;
};

Kernel CopyKernel(ElementType type) {
  return {ops::ConversionOf(type, type),
          VisitCarrier(type, []<typename T>(T) -> Kernel::Loop {
            return PlainLoop<decltype([](const ops::Scalar&, T x, T, T) {
              return x;
            })>;
          })};
}

}  // namespace

std::optional<Formula> Formula::OfScalars(const Computation& computation) {
  Formula formula;
  formula.nodes_.reserve(std::min(computation.size(), kMaxInlined));
  Tracer tracer(formula);
  absl::InlinedVector<Values, 4> arguments;
  for (const Instruction* parameter : computation.Parameters()) {
    if (!HoldsOnlyScalars(parameter->shape())) return std::nullopt;
    arguments.push_back(tracer.AddInputs(parameter->shape()));
  }
  std::optional<Values> outputs = tracer.Trace(computation, arguments, 0);
  if (!outputs) return std::nullopt;
  formula.SetOutputs(*std::move(outputs));
  return formula;
}

int32_t Formula::Add(Node node) {
  nodes_.push_back(std::move(node));
  return static_cast<int32_t>(nodes_.size()) - 1;
}

int32_t Formula::AddInput(ElementType type) {
  return inputs_.emplace_back(Add({.opcode = kParameter, .type = type}));
}

int32_t Formula::AddConstant(const Literal& constant) {
  return Add(
      {.opcode = kConstant, .type = constant.type(), .constant = &constant});
}

int32_t Formula::AddOp(const Instruction& instruction, Values operands) {
  const Kernel kernel = KernelOf(ops::ScalarOf(
      instruction, nodes_[operands.back()].type, instruction.type()));
  return Add(
      {instruction.opcode(), instruction.type(), std::move(operands), kernel});
}

void Formula::SetOutputs(Values outputs) {
  for (int32_t& output : outputs) {
    const ElementType type = nodes_[output].type;
    if (nodes_[output].operands.empty() ||
        (outputs.size() == 1 && output + 1 != std::ssize(nodes_))) {
      output = Add({kCopy, type, {output}, CopyKernel(type)});
    }
  }
  outputs_ = std::move(outputs);
}

std::optional<Opcode> Formula::AsCommutativeOp() const {
  if (nodes_.size() != 3 || inputs_.size() != 2 || outputs_.size() != 1)
    return std::nullopt;
  const Node& op = nodes_.back();
  if (!IsCommutative(op.opcode) || op.operands[0] == op.operands[1])
    return std::nullopt;
  return op.opcode;
}

}  // namespace hlocheck::fast
