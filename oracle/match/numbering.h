// Numbers the values of computations, seeing through calls, fusions, tuples,
// copies and conditionals. It shares no code with the passes that do the same.
#ifndef HLOCHECK_ORACLE_MATCH_NUMBERING_H_
#define HLOCHECK_ORACLE_MATCH_NUMBERING_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "absl/types/span.h"
#include "hlo/module.h"
#include "oracle/match/value_graph.h"

namespace hlocheck {

// What a computation does with given arguments, its calls included.
struct Trace {
  struct Step {
    const Instruction* instruction;
    // A hash of the names of the calls that lead to it.
    uint64_t call_stack;
    Value value;
  };
  // A run of an instruction that is unique.
  struct Effect {
    Value value;
    bool must_run;
    // The nearest that run before it, by operands, control edges or a schedule.
    Values predecessors;
    // Whether that order is one of control edges or a schedule, and so must be
    // kept.
    bool is_ordered = false;
  };

  Value result = 0;
  std::vector<Step> steps;
  std::vector<Effect> effects;
  // Those that must end for there to be a result, whatever it takes from them.
  Values loops;
};

// A computation of any arguments.
struct Function {
  // The leaves of all its parameters, and of its result.
  Values parameters;
  Values results;
  // Its loops and effects.
  Values must_happen;
  // Equal only for computations that are the same.
  Value number;
  bool is_unique;
  bool must_run;
  bool is_unknown;
  bool depends_on_device;
};

// The modules verify, and outlive it.
class Numbering {
 public:
  // Inlining can make exponentially many values of a small module.
  static constexpr int64_t kMostSteps = 8'000'000;

  ValueGraph& graph() { return graph_; }
  const ValueGraph& graph() const { return graph_; }
  // Whether kMostSteps was passed, so that no trace since is of any use.
  bool is_exhausted() const { return steps_ > kMostSteps; }

  // Leaf k of the parameters is the input with index k.
  Values EntryParameters(const Module& module);
  Trace TraceEntry(const Module& module);
  // From the leaves of all its parameters.
  Trace TraceCall(const Computation& computation,
                  absl::Span<const Value> arguments);
  const Function& FunctionOf(const Computation& computation);

  // For each leaf of a loop's state, the first that always has the same value,
  // or kInvariant.
  static constexpr int64_t kInvariant = -1;
  std::vector<int64_t> StateSources(Value loop);
  // The leaves of a loop's result.
  Values LoopResults(Value loop);

 private:
  struct Frame {
    Trace& trace;
    uint64_t call_stack;
    Value branch;
  };

  Values ParameterLeaves(const Computation& computation, int64_t first_index);
  Value Inline(const Computation& computation, const Values& arguments,
               const Frame& frame);
  Value Number(const Instruction& instruction, const Values& operands,
               const Frame& frame);
  Value Conditional(const Instruction& instruction, const Values& operands,
                    const Frame& frame);
  Value Choose(const Instruction& conditional, Value selector,
               const Values& alternatives);
  Value Apply(const Instruction& instruction, const Values& operands,
              const Frame& frame);
  std::string ElidedName(const Instruction& constant);

  // collectives.cc: each spelling is numbered as plain ones of one array each.
  std::optional<Value> Respelled(const Instruction& instruction,
                                 const Values& operands, const Frame& frame);
  std::optional<Values> ByArray(const Instruction& instruction, Opcode opcode,
                                const Values& operands,
                                absl::Span<const Shape> results,
                                const Frame& frame);
  Value WithContext(const Instruction& start, Values state);
  const Instruction& StandIn(const Instruction& original,
                             Instruction instruction);

  ValueGraph graph_;
  absl::node_hash_map<const Computation*, Function> functions_;
  // The computation that is being inlined.
  const Computation* current_ = nullptr;
  // How many elided constants of each module have each name.
  absl::flat_hash_map<const Module*, absl::flat_hash_map<std::string_view, int>>
      elided_names_;
  // Instructions that no module has.
  std::deque<Instruction> stand_ins_;
  // Whether the function that is being numbered has met such a node.
  bool depends_on_device_ = false;
  int64_t steps_ = 0;
};

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_MATCH_NUMBERING_H_
