#include "passes/layout/plan.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "hlo/opcode.h"
#include "passes/transforms/traversal.h"

namespace hlocheck {
namespace {

using Variable = LayoutSolver::Variable;

// Whether the layouts around an instruction are part of its meaning, or are an
// agreement with something outside the module.
bool KeepsWrittenLayouts(const Instruction& instruction) {
  if (HasLayoutDetails(instruction.shape())) return true;
  switch (Family(instruction.opcode())) {
    case OpFamily::kCollective:
    case OpFamily::kEffect:
    case OpFamily::kExternal:
      return true;
    default:
      break;
  }
  switch (instruction.opcode()) {
    case Opcode::kBitcast:
    case Opcode::kCopyDone:
    case Opcode::kCopyStart:
    case Opcode::kScan:
      return true;
    default:
      return !instruction.attributes().output_to_operand_aliasing.empty();
  }
}

// Whether the result shares one layout with the operands of its rank.
bool SharesLayout(Opcode opcode) {
  switch (opcode) {
    case Opcode::kCholesky:
    case Opcode::kConcatenate:
    case Opcode::kDynamicSlice:
    case Opcode::kDynamicUpdateSlice:
    case Opcode::kFft:
    case Opcode::kMap:
    case Opcode::kPad:
    case Opcode::kReduceWindow:
    case Opcode::kReverse:
    case Opcode::kScatter:
    case Opcode::kSelectAndScatter:
    case Opcode::kSetDimensionSize:
    case Opcode::kSlice:
    case Opcode::kSort:
    case Opcode::kTopk:
    case Opcode::kTriangularSolve:
      return true;
    default:
      return IsElementwise(opcode);
  }
}

// A vector has one layout, and the default suits whatever it is reshaped to.
bool HasChoice(const Shape& array) {
  return array.rank() > 1 && array.is_static();
}

// Whether the result is made of the first operand's buffers.
bool ForwardsOperand(const Instruction& instruction) {
  switch (instruction.opcode()) {
    case Opcode::kAddDependency:
    case Opcode::kDomain:
    case Opcode::kOptBarrier:
      return true;
    default:
      return false;
  }
}

}  // namespace

bool HasLayoutDetails(const Shape& shape) {
  if (shape.is_array()) return !shape.layout_details().empty();
  return shape.is_tuple() &&
         std::ranges::any_of(shape.elements(), HasLayoutDetails);
}

LayoutPlan::LayoutPlan(const Module& module)
    : computations_(module.computations().size()) {
  // The entry is first, so that its layouts are the first to spread.
  std::vector<Computation*> order = module.computations();
  std::swap(order.front(), order[module.entry()->id()]);
  for (const Computation* computation : order) AddSignature(*computation);
  FixEntry(module);
  const std::vector<bool> wrapped = AsyncWrapped(module);
  for (const Computation* computation : order)
    AddComputation(*computation, wrapped[computation->id()]);
  solver_.Solve();
}

Shape LayoutPlan::ShapeOf(const Computation& computation,
                          const Instruction& instruction) {
  return LaidOut(
      instruction.shape(),
      computations_[computation.id()].instructions[instruction.id()].result);
}

std::optional<Shape> LayoutPlan::OperandShape(const Computation& computation,
                                              const Instruction& user,
                                              int64_t operand) {
  const InstructionPlan& plan =
      computations_[computation.id()].instructions[user.id()];
  const Shape& shape = user.operand(operand)->shape();
  if (const NodeId wanted = demands_[plan.first_demand + operand];
      wanted != kNone)
    return LaidOut(shape, wanted);
  if (user.opcode() != Opcode::kBroadcast || shape.rank() <= 1)
    return std::nullopt;
  const Dims& result_layout = solver_.LayoutOf(nodes_[plan.result].variable);
  return shape.WithLayout(
      BroadcastOperandLayout(result_layout, user.dimensions()),
      shape.layout_details());
}

Shape LayoutPlan::ResultShape(const Computation& computation) {
  return LaidOut(computation.root()->shape(),
                 computations_[computation.id()].result);
}

void LayoutPlan::AddSignature(const Computation& computation) {
  ComputationPlan& plan = computations_[computation.id()];
  for (const Instruction* parameter : computation.Parameters())
    plan.parameters.push_back(NewValue(parameter->shape()));
  plan.result = NewValue(computation.root()->shape());
}

void LayoutPlan::FixEntry(const Module& module) {
  const Computation& entry = *module.entry();
  const ComputationPlan& plan = computations_[entry.id()];
  if (const std::optional<ProgramShape>& layout = module.header.entry_layout) {
    for (int64_t i = 0; i < std::ssize(plan.parameters); ++i)
      Fix(plan.parameters[i], layout->parameters[i]);
    Fix(plan.result, layout->result);
    return;
  }
  for (const Instruction* parameter : entry.Parameters())
    Fix(plan.parameters[parameter->attributes().index], parameter->shape());
  // A default layout may only mean that the text gave none.
  if (!entry.root()->shape().has_default_layout())
    Fix(plan.result, entry.root()->shape());
}

void LayoutPlan::AddComputation(const Computation& computation,
                                bool is_wrapped) {
  ComputationPlan& plan = computations_[computation.id()];
  plan.instructions.reserve(computation.size());
  for (const Instruction* instruction : computation.instructions()) {
    InstructionPlan& own = plan.instructions.emplace_back();
    own.first_demand = static_cast<int32_t>(demands_.size());
    demands_.resize(demands_.size() + instruction->operand_count(), kNone);
    if (is_wrapped || KeepsWrittenLayouts(*instruction)) {
      own.result = AddAsWritten(plan, *instruction);
    } else {
      own.result = AddResult(plan, *instruction);
      AddDemands(plan, *instruction, own.result);
    }
    for (int64_t i = 0; i < instruction->operand_count(); ++i) {
      const Instruction& operand = *instruction->operand(i);
      const NodeId wanted = demands_[own.first_demand + i];
      if (wanted != kNone)
        Tie(operand.shape(), plan.instructions[operand.id()].result, wanted);
    }
  }
  Tie(computation.root()->shape(),
      plan.instructions[computation.root()->id()].result, plan.result);
}

LayoutPlan::NodeId LayoutPlan::AddAsWritten(const ComputationPlan& plan,
                                            const Instruction& instruction) {
  const NodeId result = instruction.opcode() == Opcode::kParameter
                            ? plan.parameters[instruction.attributes().index]
                            : NewValue(instruction.shape());
  Fix(result, instruction.shape());
  for (int64_t i = 0; i < instruction.operand_count(); ++i) {
    const Shape& shape = instruction.operand(i)->shape();
    const NodeId wanted = NewValue(shape);
    Fix(wanted, shape);
    Demand(instruction, i, wanted);
  }
  for (const Computation* callee : instruction.callees()) {
    ComputationPlan& signature = computations_[callee->id()];
    if (std::exchange(signature.is_as_written, true)) continue;
    for (const Instruction* parameter : callee->Parameters())
      Fix(signature.parameters[parameter->attributes().index],
          parameter->shape());
    Fix(signature.result, callee->root()->shape());
  }
  return result;
}

LayoutPlan::NodeId LayoutPlan::AddResult(const ComputationPlan& plan,
                                         const Instruction& instruction) {
  const auto operand = [&](int64_t i) {
    return plan.instructions[instruction.operand(i)->id()].result;
  };
  if (ForwardsOperand(instruction)) return operand(0);
  switch (instruction.opcode()) {
    case Opcode::kParameter:
      return plan.parameters[instruction.attributes().index];
    case Opcode::kGetTupleElement:
      return Element(operand(0), instruction.attributes().index);
    case Opcode::kTuple: {
      absl::InlinedVector<NodeId, 8> elements;
      for (int64_t i = 0; i < instruction.operand_count(); ++i)
        elements.push_back(operand(i));
      return NewTuple(elements);
    }
    case Opcode::kCopy:  // That of a tuple is shallow.
      return instruction.shape().is_tuple() ? operand(0)
                                            : NewValue(instruction.shape());
    default:
      return NewValue(instruction.shape());
  }
}

void LayoutPlan::AddDemands(const ComputationPlan& plan,
                            const Instruction& user, NodeId result) {
  if (SharesLayout(user.opcode())) return AddSameLayout(user, result);
  if (Family(user.opcode()) == OpFamily::kControl)
    return AddControlFlow(user, result);
  if (user.operand_count() == 0) return;
  const NodeId operand = plan.instructions[user.operand(0)->id()].result;
  switch (user.opcode()) {
    case Opcode::kTupleSelect:
      Demand(user, 1, result);
      Demand(user, 2, result);
      break;
    case Opcode::kCopy:
      Tie(user.shape(), operand, result);
      break;
    case Opcode::kBroadcast:
    case Opcode::kReshape:
    case Opcode::kTranspose:
      if (HasChoice(user.operand(0)->shape()) && HasChoice(user.shape())) {
        solver_.TieAcross(user, nodes_[operand].variable,
                          nodes_[result].variable);
      }
      break;
    default:
      break;
  }
}

void LayoutPlan::AddSameLayout(const Instruction& instruction, NodeId result) {
  const Shape& shape = instruction.shape();
  const Shape& first_shape = shape.is_tuple() ? shape.element(0) : shape;
  const NodeId first = shape.is_tuple() ? Element(result, 0) : result;
  for (int64_t i = 1; i < std::ssize(shape.elements()); ++i)
    Merge(first_shape, first, Element(result, i));
  if (first_shape.rank() <= 1) return;
  for (int64_t i = 0; i < instruction.operand_count(); ++i) {
    if (instruction.operand(i)->shape().rank() == first_shape.rank())
      Demand(instruction, i, first);
  }
}

void LayoutPlan::AddControlFlow(const Instruction& instruction, NodeId result) {
  const auto signature = [&](int64_t i) -> const ComputationPlan& {
    return computations_[instruction.callee(i)->id()];
  };
  const Shape& shape = instruction.shape();
  if (instruction.opcode() == Opcode::kWhile) {
    Merge(shape, result, signature(0).parameters[0]);
    Merge(shape, result, signature(1).parameters[0]);
    Merge(shape, result, signature(1).result);
    Demand(instruction, 0, result);
  } else if (instruction.opcode() == Opcode::kConditional) {
    for (int64_t branch = 0; branch < std::ssize(instruction.callees());
         ++branch) {
      Merge(shape, result, signature(branch).result);
      Demand(instruction, branch + 1, signature(branch).parameters[0]);
    }
  } else {
    Merge(shape, result, signature(0).result);
    for (int64_t i = 0; i < instruction.operand_count(); ++i)
      Demand(instruction, i, signature(0).parameters[i]);
  }
}

// `user` is the instruction that is being added, so its demands are the last.
void LayoutPlan::Demand(const Instruction& user, int64_t operand,
                        NodeId wanted) {
  demands_[demands_.size() - user.operand_count() + operand] = wanted;
}

LayoutPlan::NodeId LayoutPlan::NewValue(const Shape& shape) {
  if (shape.is_tuple()) {
    absl::InlinedVector<NodeId, 8> elements;
    for (const Shape& element : shape.elements())
      elements.push_back(NewValue(element));
    return NewTuple(elements);
  }
  nodes_.push_back({.variable = shape.rank() > 1
                                    ? solver_.AddVariable(shape.rank())
                                    : kNone});
  return static_cast<NodeId>(nodes_.size()) - 1;
}

LayoutPlan::NodeId LayoutPlan::NewTuple(absl::Span<const NodeId> elements) {
  nodes_.push_back({.first_element = static_cast<int32_t>(elements_.size())});
  elements_.insert(elements_.end(), elements.begin(), elements.end());
  return static_cast<NodeId>(nodes_.size()) - 1;
}

void LayoutPlan::Fix(NodeId node, const Shape& shape) {
  ForEachArray(shape, node, node,
               [&](const Shape& array, Variable variable, Variable) {
                 solver_.Fix(variable, array.minor_to_major());
               });
}

void LayoutPlan::Merge(const Shape& shape, NodeId a, NodeId b) {
  ForEachArray(shape, a, b, [&](const Shape&, Variable x, Variable y) {
    solver_.Merge(x, y);
  });
}

void LayoutPlan::Tie(const Shape& shape, NodeId a, NodeId b) {
  ForEachArray(shape, a, b, [&](const Shape&, Variable x, Variable y) {
    solver_.Tie(x, y);
  });
}

// Visits the arrays that have a choice of layout, in two values of this shape.
void LayoutPlan::ForEachArray(
    const Shape& shape, NodeId a, NodeId b,
    absl::FunctionRef<void(const Shape&, Variable, Variable)> visit) const {
  if (shape.is_tuple()) {
    for (int64_t i = 0; i < std::ssize(shape.elements()); ++i)
      ForEachArray(shape.element(i), Element(a, i), Element(b, i), visit);
  } else if (shape.rank() > 1) {
    visit(shape, nodes_[a].variable, nodes_[b].variable);
  }
}

Shape LayoutPlan::LaidOut(const Shape& shape, NodeId node) {
  if (shape.is_tuple()) {
    std::vector<Shape> elements;
    elements.reserve(shape.elements().size());
    for (int64_t i = 0; i < std::ssize(shape.elements()); ++i)
      elements.push_back(LaidOut(shape.element(i), Element(node, i)));
    return Shape::Tuple(std::move(elements));
  }
  if (shape.rank() <= 1) return shape;
  const Dims& layout = solver_.LayoutOf(nodes_[node].variable);
  return layout == shape.minor_to_major()
             ? shape
             : shape.WithLayout(layout, shape.layout_details());
}

}  // namespace hlocheck
