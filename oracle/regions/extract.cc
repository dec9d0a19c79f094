#include "oracle/regions/extract.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/log/check.h"
#include "hlo/builder/builder.h"

namespace hlocheck {
namespace {

using enum Opcode;
using Kind = Node::Kind;

class Extractor {
 public:
  Extractor(const ValueGraph& graph, Names names)
      : graph_(graph),
        names_(names),
        entry_(module_->AddComputation("region")) {
    module_->set_entry(entry_);
    module_->header.name = "region";
  }

  std::unique_ptr<Module> Run(absl::Span<const Value> roots,
                              absl::Span<const Value> inputs) && {
    for (int64_t k = 0; k < std::ssize(inputs); ++k) {
      const Node& node = graph_[inputs[k]];
      made_[inputs[k]] =
          Add(Instruction(kParameter, node.shape(), {}, {.index = k}), node);
    }
    const auto is_made = [&](Value value) { return made_.contains(value); };
    for (const Value value : graph_.PostOrder(roots, is_made)) {
      if (!is_made(value)) made_.emplace(value, Make(graph_[value]));
    }
    InstructionList results;
    for (const Value root : roots) results.push_back(made_.at(root));
    entry_->set_root(results.size() == 1 ? results[0] : b_.Tuple(results));
    CHECK_OK(b_.status());
    return std::move(module_);
  }

 private:
  Instruction* Add(Instruction instruction, const Node& node) {
    return names_ == Names::kKept && node.instruction != nullptr
               ? AddNamed(*entry_, std::move(instruction), *node.instruction)
               : entry_->Add(std::move(instruction));
  }

  Instruction* Make(const Node& node) {
    InstructionList leaves;
    for (const Value operand : node.data_operands())
      leaves.push_back(made_.at(operand));
    if (node.kind == Kind::kElement) return Leaf(leaves[0], node.index());
    if (node.kind == Kind::kChoice) return Choice(leaves);

    const Instruction& original = *node.instruction;
    InstructionSpan rest = leaves;
    InstructionList operands;
    for (const Instruction* operand : original.operands())
      operands.push_back(Nest(operand->shape(), rest));
    Shape shape = node.shape();
    if (original.opcode() == kBitcast) {
      shape = original.shape();
      if (const Shape& from = original.operand(0)->shape();
          operands[0]->shape() != from)
        operands[0] = b_.AddWithShape(kCopy, from, {operands[0]});
    }
    ComputationList callees;
    for (const Computation* callee : original.callees()) {
      Computation*& copy = callees_[callee];
      if (copy == nullptr) copy = module_->AddDeepCopy(*callee);
      callees.push_back(copy);
    }
    Attributes attributes = *node.operation->attributes;
    attributes.output_to_operand_aliasing.clear();
    return Add(
        Instruction(original.opcode(), std::move(shape), std::move(operands),
                    std::move(attributes), std::move(callees)),
        node);
  }

  Instruction* Nest(const Shape& shape, InstructionSpan& leaves) {
    if (!shape.is_tuple()) {
      Instruction* leaf = leaves.front();
      leaves.remove_prefix(1);
      return leaf;
    }
    InstructionList elements;
    for (const Shape& element : shape.elements())
      elements.push_back(Nest(element, leaves));
    return b_.Tuple(elements);
  }

  Instruction* Leaf(Instruction* value, int64_t leaf) {
    while (value->shape().is_tuple()) {
      int64_t k = 0;
      for (; leaf >= std::ssize(value->shape().element(k).Leaves()); ++k)
        leaf -= std::ssize(value->shape().element(k).Leaves());
      value = b_.GetTupleElement(value, k);
    }
    return value;
  }

  Instruction* Choice(const InstructionList& operands) {
    Instruction* selector = operands[0];
    Instruction* chosen = operands.back();
    if (!chosen->shape().is_array()) return chosen;
    if (selector->type() == ElementType::kPred)
      return b_.Select(selector, operands[1], chosen);
    for (int64_t k = std::ssize(operands) - 3; k >= 0; --k) {
      Instruction* index = b_.Scalar(selector->type(), static_cast<double>(k));
      chosen = b_.Select(b_.Compare(Direction::kEq, selector, index),
                         operands[k + 1], chosen);
    }
    return chosen;
  }

  const ValueGraph& graph_;
  Names names_;
  std::unique_ptr<Module> module_ = std::make_unique<Module>();
  Computation* entry_;
  Builder b_{entry_};
  absl::flat_hash_map<Value, Instruction*> made_;
  absl::flat_hash_map<const Computation*, Computation*> callees_;
};

}  // namespace

Instruction* AddNamed(Computation& computation, Instruction instruction,
                      const Instruction& like) {
  const bool is_taken = std::ranges::count(computation.instructions(),
                                           like.name(), &Instruction::name) > 0;
  instruction.set_name(is_taken ? computation.module().FreshName(like.name())
                                : like.name());
  instruction.CopyMetadataFrom(like);
  return computation.Add(std::move(instruction));
}

std::unique_ptr<Module> Extract(const ValueGraph& graph,
                                absl::Span<const Value> roots,
                                absl::Span<const Value> inputs, Names names) {
  return Extractor(graph, names).Run(roots, inputs);
}

}  // namespace hlocheck
