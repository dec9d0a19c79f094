#include "passes/analysis/points_to.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace hlocheck {
namespace {

void AppendIndices(const Shape& shape, ShapeIndex& index,
                   std::vector<ShapeIndex>& indices) {
  indices.push_back(index);
  if (!shape.is_tuple()) return;
  for (int64_t i = 0; i < std::ssize(shape.elements()); ++i) {
    index.push_back(i);
    AppendIndices(shape.element(i), index, indices);
    index.pop_back();
  }
}

// Null if the shape has no such index.
const Shape* Subshape(const Shape& whole, DimSpan index) {
  const Shape* shape = &whole;
  for (const int64_t i : index) {
    if (!shape->is_tuple() || i < 0 || i >= std::ssize(shape->elements()))
      return nullptr;
    shape = &shape->element(i);
  }
  return shape;
}

// An array of the result that is written in an operand's buffer.
struct OutputAlias {
  ShapeIndex output;
  const Instruction* operand;
  ShapeIndex operand_index;
};

// Only `verify` checks aliases, so one that does not join two arrays is passed
// over.
std::vector<OutputAlias> OutputAliases(const Instruction& instruction) {
  std::vector<OutputAlias> aliases;
  for (const Alias& written :
       instruction.attributes().output_to_operand_aliasing) {
    if (written.number < 0 || written.number >= instruction.operand_count())
      continue;
    OutputAlias alias = {written.output, instruction.operand(written.number),
                         written.input};
    const Shape* output = Subshape(instruction.shape(), alias.output);
    const Shape* input = Subshape(alias.operand->shape(), alias.operand_index);
    if (output != nullptr && input != nullptr && output->is_array() &&
        input->is_array())
      aliases.push_back(std::move(alias));
  }
  return aliases;
}

bool SharesOperandStorage(const Instruction& instruction) {
  switch (instruction.opcode()) {
    case Opcode::kBitcast:
      return instruction.shape().is_array() &&
             instruction.operand(0)->shape().is_array();
    case Opcode::kAddDependency:
    case Opcode::kDomain:
    case Opcode::kOptBarrier:
      return true;
    default:
      return false;
  }
}

}  // namespace

std::vector<ShapeIndex> ShapeIndices(const Shape& shape) {
  std::vector<ShapeIndex> indices;
  ShapeIndex index;
  AppendIndices(shape, index, indices);
  return indices;
}

std::string Position::ToString() const {
  return absl::StrCat(instruction->name(), "{", absl::StrJoin(index, ","), "}");
}

PointsToAnalysis::PointsToAnalysis(const Computation& computation,
                                   Forwarding forwarding)
    : computation_(&computation) {
  nodes_.reserve(computation.size());
  results_.reserve(computation.size());
  for (const Instruction* instruction : computation.instructions())
    results_.push_back(Analyze(*instruction, forwarding));
}

PointsToAnalysis::NodeId PointsToAnalysis::Analyze(
    const Instruction& instruction, Forwarding forwarding) {
  const auto operand = [&](int64_t i) {
    return results_[instruction.operand(i)->id()];
  };
  if (forwarding == Forwarding::kStorage && SharesOperandStorage(instruction))
    return operand(0);
  Node top = {.buffer = {&instruction, {}}};
  switch (instruction.opcode()) {
    case Opcode::kGetTupleElement:
      return nodes_[operand(0)].elements[instruction.attributes().index];
    case Opcode::kTuple:
      for (int64_t i = 0; i < instruction.operand_count(); ++i)
        top.elements.push_back(operand(i));
      return Add(std::move(top));
    case Opcode::kTupleSelect:
      top.left = operand(1);
      top.right = operand(2);
      top.elements = UniteElements(top.left, top.right);
      return Add(std::move(top));
    case Opcode::kCopy:  // That of a tuple is shallow.
      top.elements = nodes_[operand(0)].elements;
      return Add(std::move(top));
    default:
      break;
  }
  ShapeIndex index;
  NodeId result = Define(instruction, instruction.shape(), index);
  if (forwarding == Forwarding::kStorage &&
      instruction.opcode() == Opcode::kFusion)
    ForwardAliasedOutputs(instruction, result);
  return result;
}

PointsToAnalysis::NodeId PointsToAnalysis::Add(Node node) {
  nodes_.push_back(std::move(node));
  return static_cast<NodeId>(nodes_.size()) - 1;
}

PointsToAnalysis::NodeId PointsToAnalysis::Define(
    const Instruction& instruction, const Shape& shape, ShapeIndex& index) {
  const NodeId node = Add({.buffer = {&instruction, index}});
  if (!shape.is_tuple()) return node;
  for (int64_t i = 0; i < std::ssize(shape.elements()); ++i) {
    index.push_back(i);
    const NodeId element = Define(instruction, shape.element(i), index);
    nodes_[node].elements.push_back(element);
    index.pop_back();
  }
  return node;
}

void PointsToAnalysis::ForwardAliasedOutputs(const Instruction& instruction,
                                             NodeId& result) {
  for (const OutputAlias& alias : OutputAliases(instruction)) {
    NodeId* place = &result;
    for (const int64_t i : alias.output) place = &nodes_[*place].elements[i];
    *place = Find(*alias.operand, alias.operand_index);
  }
}

PointsToAnalysis::NodeId PointsToAnalysis::Unite(NodeId left, NodeId right) {
  if (left == right) return left;
  return Add(
      {.left = left, .right = right, .elements = UniteElements(left, right)});
}

std::vector<PointsToAnalysis::NodeId> PointsToAnalysis::UniteElements(
    NodeId left, NodeId right) {
  std::vector<NodeId> elements(nodes_[left].elements.size());
  for (size_t i = 0; i < elements.size(); ++i)
    elements[i] = Unite(nodes_[left].elements[i], nodes_[right].elements[i]);
  return elements;
}

PointsToAnalysis::NodeId PointsToAnalysis::Find(const Instruction& instruction,
                                                DimSpan index) const {
  NodeId node = results_[instruction.id()];
  for (const int64_t i : index) node = nodes_[node].elements[i];
  return node;
}

std::vector<PointsToAnalysis::NodeId> PointsToAnalysis::Definitions(
    NodeId start, bool through_sources) const {
  std::vector<NodeId> definitions;
  std::vector<NodeId> pending = {start};
  absl::flat_hash_set<NodeId> seen;
  while (!pending.empty()) {
    const NodeId id = pending.back();
    const Node& node = nodes_[id];
    pending.pop_back();
    if (node.left == kNone ||
        (node.buffer.instruction != nullptr && !through_sources)) {
      definitions.push_back(id);
      continue;
    }
    for (const NodeId side : {node.left, node.right}) {
      if (seen.insert(side).second) pending.push_back(side);
    }
  }
  std::ranges::sort(definitions);
  return definitions;
}

std::vector<LogicalBuffer> PointsToAnalysis::Buffers() const {
  std::vector<LogicalBuffer> buffers;
  for (const Node& node : nodes_) {
    const LogicalBuffer& buffer = node.buffer;
    if (buffer.instruction != nullptr &&
        Defines(*buffer.instruction, buffer.index))
      buffers.push_back(buffer);
  }
  return buffers;
}

bool PointsToAnalysis::Defines(const Instruction& instruction,
                               DimSpan index) const {
  return nodes_[Find(instruction, index)].buffer.instruction == &instruction;
}

std::vector<LogicalBuffer> PointsToAnalysis::PointsTo(
    const Instruction& instruction, DimSpan index) const {
  std::vector<LogicalBuffer> buffers;
  for (const NodeId id :
       Definitions(Find(instruction, index), /*through_sources=*/false))
    buffers.push_back(nodes_[id].buffer);
  return buffers;
}

const LogicalBuffer* PointsToAnalysis::OnlyBuffer(
    const Instruction& instruction, DimSpan index) const {
  // A union joins two different nodes, so it has at least two buffers.
  const LogicalBuffer& buffer = nodes_[Find(instruction, index)].buffer;
  return buffer.instruction != nullptr ? &buffer : nullptr;
}

std::vector<const Instruction*> PointsToAnalysis::TupleSources(
    const Instruction& instruction, DimSpan index) const {
  std::vector<const Instruction*> sources;
  if (!Subshape(instruction.shape(), index)->is_tuple()) return sources;
  for (const NodeId id :
       Definitions(Find(instruction, index), /*through_sources=*/true)) {
    const Instruction* source = nodes_[id].buffer.instruction;
    if (sources.empty() || sources.back() != source) sources.push_back(source);
  }
  return sources;
}

std::vector<Position> PointsToAnalysis::Aliases(
    const LogicalBuffer& buffer) const {
  std::vector<bool> may_hold(nodes_.size());
  may_hold[Find(*buffer.instruction, buffer.index)] = true;
  for (size_t id = 0; id < nodes_.size(); ++id) {
    const Node& node = nodes_[id];
    if (node.buffer.instruction == nullptr)
      may_hold[id] = may_hold[node.left] || may_hold[node.right];
  }
  std::vector<Position> aliases;
  for (const Instruction* instruction : computation_->instructions()) {
    for (ShapeIndex& index : ShapeIndices(instruction->shape())) {
      if (may_hold[Find(*instruction, index)])
        aliases.push_back({instruction, std::move(index)});
    }
  }
  return aliases;
}

bool PointsToAnalysis::IsAmbiguous(const Instruction& instruction) const {
  return std::ranges::any_of(ShapeIndices(instruction.shape()),
                             [&](const ShapeIndex& index) {
                               return OnlyBuffer(instruction, index) == nullptr;
                             });
}

bool PointsToAnalysis::IsDistinct(const Instruction& instruction) const {
  absl::flat_hash_set<NodeId> seen;
  for (const ShapeIndex& index : ShapeIndices(instruction.shape())) {
    for (const NodeId id :
         Definitions(Find(instruction, index), /*through_sources=*/false)) {
      if (!seen.insert(id).second) return false;
    }
  }
  return true;
}

}  // namespace hlocheck
