#include "oracle/match/value_graph.h"

#include <algorithm>
#include <ranges>

#include "absl/container/flat_hash_set.h"

namespace hlocheck {

using enum Node::Kind;

const Operation* ValueGraph::Intern(Operation operation) {
  return &*operations_.insert(std::move(operation)).first;
}

Value ValueGraph::Append(Node node) {
  node.depends_on_input =
      node.kind == kInput || node.is_unique || node.depends_on_device;
  node.depends_on_unknown = node.is_unknown;
  // The branch that a loop is in bears on whether it runs, not on its value.
  for (const Value operand : node.data_operands())
    node.depends_on_input |= nodes_[operand].depends_on_input;
  for (const Value operand : node.operands)
    node.depends_on_unknown |= nodes_[operand].depends_on_unknown;
  nodes_.push_back(std::move(node));
  return size() - 1;
}

std::optional<ValueGraph::BasedView> ValueGraph::ViewOf(
    const Node& node) const {
  if (node.kind != kInstruction || node.is_unknown ||
      !IsView(*node.instruction))
    return std::nullopt;
  const Value operand = node.operands[0];
  if (const auto inner = views_.find(operand); inner != views_.end()) {
    if (auto view = ViewThrough(*node.instruction, inner->second.view))
      return BasedView{inner->second.base, *std::move(view)};
  }
  const View whole = View::Whole(nodes_[operand].shape().element_count());
  if (auto view = ViewThrough(*node.instruction, whole))
    return BasedView{operand, *std::move(view)};
  return std::nullopt;
}

Value ValueGraph::AddView(Node node, const BasedView& view) {
  const Shape& base = nodes_[view.base].shape();
  if (base.dims() == node.shape().dims() &&
      view.view == View::Whole(base.element_count()))
    return view.base;
  const auto [entry, is_new] = view_numbers_.try_emplace(
      {view.base, node.shape().dims(), view.view.origin, view.view.axes},
      size());
  if (is_new) views_.emplace(Append(std::move(node)), view);
  return entry->second;
}

Value ValueGraph::Add(Node node) {
  if (node.is_unique) return Append(std::move(node));
  if (const auto view = ViewOf(node)) return AddView(std::move(node), *view);
  if (node.kind == kChoice &&
      std::ranges::count(node.operands.begin() + 1, node.operands.end(),
                         node.operands[1]) == std::ssize(node.operands) - 1)
    return node.operands[1];
  Values operands = node.operands;
  if (node.kind == kInstruction && IsCommutative(node.operation->opcode))
    std::ranges::sort(operands);
  const auto [entry, is_new] = numbers_.try_emplace(
      {node.operation, std::move(operands), node.callees}, size());
  if (is_new) Append(std::move(node));
  return entry->second;
}

Value ValueGraph::WithOperands(Value value, Values operands) {
  if (operands == nodes_[value].operands) return value;
  Node node = nodes_[value];
  node.operands = std::move(operands);
  return Add(std::move(node));
}

Value ValueGraph::Add(Node::Kind kind, const Shape& shape, int64_t index,
                      Values operands, const Instruction* instruction) {
  // The kind stands in for an opcode: without attributes it is no instruction.
  return Add({.kind = kind,
              .operation = Intern({.opcode = static_cast<Opcode>(kind),
                                   .shape = shape.WithDefaultLayout(),
                                   .index = index}),
              .operands = std::move(operands),
              .instruction = instruction});
}

Value ValueGraph::AddInput(const Shape& shape, const Instruction* instruction,
                           bool is_unknown) {
  return Append({.kind = kInput,
                 .operation = Intern({.opcode = Opcode::kParameter,
                                      .shape = shape.WithDefaultLayout(),
                                      .index = -1}),
                 .instruction = instruction,
                 .is_unknown = is_unknown});
}

Value ValueGraph::Tuple(Values elements) {
  return Add(kTuple, Shape(), 0, std::move(elements), nullptr);
}

Value ValueGraph::Nest(const Shape& shape, absl::Span<const Value> leaves) {
  const auto nest = [&](const auto& self, const Shape& part) -> Value {
    if (!part.is_tuple()) {
      const Value leaf = leaves.front();
      leaves.remove_prefix(1);
      return leaf;
    }
    Values elements;
    for (const Shape& element : part.elements())
      elements.push_back(self(self, element));
    return Tuple(std::move(elements));
  };
  return nest(nest, shape);
}

Values ValueGraph::Leaves(Value value) const {
  if (nodes_[value].kind != kTuple) return {value};
  Values leaves;
  for (const Value element : nodes_[value].operands) {
    const Values more = Leaves(element);
    leaves.insert(leaves.end(), more.begin(), more.end());
  }
  return leaves;
}

std::optional<std::vector<ValuePair>> ValueGraph::Align(Value before,
                                                        Value after) const {
  const Node& b = nodes_[before];
  const Node& a = nodes_[after];
  if (b.kind == kInput) return std::nullopt;
  const auto same_shape = [&](Value x, Value y) {
    return nodes_[x].shape() == nodes_[y].shape() || nodes_[x].has_elements();
  };
  if (b.operation == a.operation && b.kind != kTuple &&
      std::ranges::equal(b.operands, a.operands, same_shape)) {
    std::vector<ValuePair> pairs;
    pairs.reserve(b.operands.size());
    for (size_t k = 0; k < b.operands.size(); ++k)
      pairs.emplace_back(b.operands[k], a.operands[k]);
    if (b.kind == kInstruction && IsCommutative(b.operation->opcode) &&
        (b.operands[0] == a.operands[1] || b.operands[1] == a.operands[0]))
      std::swap(pairs[0].second, pairs[1].second);
    return pairs;
  }
  const auto x = views_.find(before);
  const auto y = views_.find(after);
  if (x != views_.end() && y != views_.end() && b.shape() == a.shape() &&
      x->second.view == y->second.view &&
      same_shape(x->second.base, y->second.base))
    return std::vector<ValuePair>{{x->second.base, y->second.base}};
  return std::nullopt;
}

bool ValueGraph::IsBroadcast(Value value) const {
  const auto view = views_.find(value);
  return view != views_.end() &&
         std::ranges::count(view->second.view.axes, 0, &View::Axis::stride) > 0;
}

std::vector<Value> ValueGraph::PostOrder(
    absl::Span<const Value> roots,
    absl::FunctionRef<bool(Value)> is_leaf) const {
  std::vector<Value> order;
  absl::flat_hash_set<Value> seen;
  // Each with whether its operands are done.
  std::vector<std::pair<Value, bool>> pending;
  for (const Value root : std::views::reverse(roots))
    pending.emplace_back(root, false);
  while (!pending.empty()) {
    const auto [value, is_done] = pending.back();
    pending.pop_back();
    if (is_done) order.push_back(value);
    if (is_done || !seen.insert(value).second) continue;
    pending.emplace_back(value, true);
    if (is_leaf(value)) continue;
    for (const Value operand :
         std::views::reverse(nodes_[value].data_operands()))
      pending.emplace_back(operand, false);
  }
  return order;
}

std::vector<Value> ValueGraph::Reached(absl::Span<const Value> roots) const {
  absl::flat_hash_set<Value> seen(roots.begin(), roots.end());
  std::vector<Value> reached(seen.begin(), seen.end());
  for (size_t k = 0; k < reached.size(); ++k) {
    for (const Value operand : nodes_[reached[k]].operands) {
      if (seen.insert(operand).second) reached.push_back(operand);
    }
  }
  std::ranges::sort(reached);
  return reached;
}

}  // namespace hlocheck
