// Value numbering: the same operation on the same values gets the same number,
// whichever module it is in.
#ifndef HLOCHECK_ORACLE_MATCH_VALUE_GRAPH_H_
#define HLOCHECK_ORACLE_MATCH_VALUE_GRAPH_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/container/node_hash_set.h"
#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "hlo/module.h"
#include "oracle/match/operation.h"
#include "oracle/match/view.h"

namespace hlocheck {

// Greater than the numbers of its operands.
using Value = int32_t;
using Values = absl::InlinedVector<Value, 3>;
// A value of the module before a step, and one of the module after it.
using ValuePair = std::pair<Value, Value>;

struct Node {
  enum class Kind : uint8_t {
    kInstruction,  // Its operands are the leaves of the instruction's.
    kInput,        // A leaf of a parameter, or of a loop's state.
    kTuple,        // Is never an operand of another kind.
    kElement,      // Leaf `index` of the result of a loop or a variadic op.
    kChoice,       // A conditional's leaf: the selector, then each branch's.
    kBranch,       // Branch `index` is taken: the enclosing one, the selector.
  };

  const Shape& shape() const { return operation->shape; }
  int64_t index() const { return operation->index; }
  bool Is(Opcode opcode) const {
    return kind == Kind::kInstruction && operation->opcode == opcode;
  }
  // Whether its value is read through kElement nodes.
  bool has_elements() const { return shape().is_tuple() || Is(Opcode::kWhile); }
  // Without the branch in which a loop or an effect runs, which comes last.
  absl::Span<const Value> data_operands() const {
    return absl::MakeConstSpan(operands).first(operands.size() -
                                               (is_guarded ? 1 : 0));
  }

  Kind kind;
  // Equal operations have one address.
  const Operation* operation;
  Values operands;
  // Each as a function of its parameters.
  Values callees;
  // The first that gave this value.
  const Instruction* instruction = nullptr;
  // Each run is a value of its own, as of an rng or an outfeed.
  bool is_unique = false;
  bool is_guarded = false;
  // It cannot be evaluated, whatever its operands.
  bool is_unknown = false;
  // It, or something that it calls, communicates or asks for the device's id.
  // It has a value only once it is lowered, and is never a constant.
  bool depends_on_device = false;

  // The graph sets the rest.
  bool depends_on_input = false;
  bool depends_on_unknown = false;
};

class ValueGraph {
 public:
  // The reference stays good.
  const Node& operator[](Value value) const { return nodes_[value]; }
  Value size() const { return static_cast<Value>(nodes_.size()); }

  const Operation* Intern(Operation operation);
  // The number of an equal node, or a new one.
  Value Add(Node node);
  Value WithOperands(Value value, Values operands);

  // A node that no instruction stands for.
  Value Add(Node::Kind kind, const Shape& shape, int64_t index, Values operands,
            const Instruction* instruction);
  // An input that differs from every other. An unknown one may be a function of
  // the others.
  Value AddInput(const Shape& shape, const Instruction* instruction,
                 bool is_unknown);
  Value Tuple(Values elements);
  // Nests leaves, which are listed depth first, as `shape` does.
  Value Nest(const Shape& shape, absl::Span<const Value> leaves);
  Values Leaves(Value value) const;

  // The operands that must be equal for two values to be, if they are made by
  // the same operation. Callees are not compared.
  std::optional<std::vector<ValuePair>> Align(Value before, Value after) const;
  // Whether it repeats the elements of a smaller array.
  bool IsBroadcast(Value value) const;
  // The roots and what they are computed from, each after its operands, down to
  // the values that `is_leaf` accepts. The order follows from the structure.
  std::vector<Value> PostOrder(absl::Span<const Value> roots,
                               absl::FunctionRef<bool(Value)> is_leaf) const;
  // What the roots depend on, they too, in ascending order.
  std::vector<Value> Reached(absl::Span<const Value> roots) const;

 private:
  struct BasedView {
    Value base;
    View view;
  };

  Value Append(Node node);
  std::optional<BasedView> ViewOf(const Node& node) const;
  Value AddView(Node node, const BasedView& view);

  std::deque<Node> nodes_;
  absl::node_hash_set<Operation> operations_;
  absl::flat_hash_map<std::tuple<const Operation*, Values, Values>, Value>
      numbers_;
  absl::flat_hash_map<std::tuple<Value, Dims, int64_t, View::Axes>, Value>
      view_numbers_;
  absl::flat_hash_map<Value, BasedView> views_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_MATCH_VALUE_GRAPH_H_
