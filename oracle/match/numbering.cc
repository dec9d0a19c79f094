#include "oracle/match/numbering.h"

#include <algorithm>
#include <utility>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "hlo/clone_name.h"
#include "interpreter/devices/topology.h"
#include "interpreter/interpreter.h"

namespace hlocheck {
namespace {

using enum Opcode;
using Kind = Node::Kind;

// Keeps the inputs of functions apart from the entry's.
constexpr int64_t kFirstIndexOfFunctions = int64_t{1} << 40;

// On one device, the interpreter knows the ids.
bool DependsOnTheDevice(const Instruction& instruction, const Module& module) {
  return devices::DependsOnTheDevice(instruction) &&
         (!CanEvaluate(instruction) || devices::HasDevices(module));
}

// The branch that a conditional takes, if its selector is a constant.
std::optional<int64_t> KnownBranch(const Node& selector, int64_t branches) {
  if (!selector.Is(kConstant) || selector.is_unknown) return std::nullopt;
  const Literal& literal = *selector.instruction->attributes().literal;
  const int64_t index = literal.GetInt(0);
  if (literal.type() == ElementType::kPred) return 1 - index;
  return index >= 0 && index < branches ? index : branches - 1;
}

// Instruction k has the effects from first_effect[k] up to first_effect[k + 1].
void OrderEffects(const Computation& computation,
                  const std::vector<size_t>& first_effect,
                  std::vector<Trace::Effect>& effects) {
  const bool is_scheduled = computation.module().header.attributes.is_scheduled;
  const bool is_ordered =
      is_scheduled ||
      std::ranges::any_of(computation.instructions(),
                          [](const Instruction* instruction) {
                            return !instruction->control_predecessors().empty();
                          });
  // By id: the last effects that have run once the instruction has.
  std::vector<Values> latest(computation.size());
  for (const Instruction* instruction : computation.instructions()) {
    const int32_t id = instruction->id();
    Values earlier;
    const auto add = [&](const Instruction* other) {
      earlier.insert(earlier.end(), latest[other->id()].begin(),
                     latest[other->id()].end());
    };
    std::ranges::for_each(instruction->operands(), add);
    std::ranges::for_each(instruction->control_predecessors(), add);
    if (is_scheduled && id > 0) add(computation.instructions()[id - 1]);
    std::ranges::sort(earlier);
    earlier.erase(std::ranges::unique(earlier).begin(), earlier.end());
    for (size_t k = first_effect[id]; k < first_effect[id + 1]; ++k) {
      if (!effects[k].must_run) continue;
      effects[k].predecessors.insert(effects[k].predecessors.end(),
                                     earlier.begin(), earlier.end());
      effects[k].is_ordered |= is_ordered;
      latest[id].push_back(effects[k].value);
    }
    if (latest[id].empty()) latest[id] = std::move(earlier);
  }
}

}  // namespace

Values Numbering::ParameterLeaves(const Computation& computation,
                                  int64_t first_index) {
  Values leaves;
  for (const Instruction* parameter : computation.Parameters()) {
    for (const Shape& shape : parameter->shape().Leaves()) {
      leaves.push_back(
          graph_.Add(Kind::kInput, shape, first_index++, {}, parameter));
    }
  }
  return leaves;
}

Values Numbering::EntryParameters(const Module& module) {
  return ParameterLeaves(*module.entry(), 0);
}

Trace Numbering::TraceEntry(const Module& module) {
  return TraceCall(*module.entry(), EntryParameters(module));
}

Trace Numbering::TraceCall(const Computation& computation,
                           absl::Span<const Value> arguments) {
  Values nested;
  for (const Instruction* parameter : computation.Parameters()) {
    nested.push_back(graph_.Nest(parameter->shape(), arguments));
    arguments.remove_prefix(graph_.Leaves(nested.back()).size());
  }
  Trace trace;
  trace.steps.reserve(computation.size());
  const Value always =
      graph_.Add(Kind::kBranch, Shape(ElementType::kToken), 0, {}, nullptr);
  trace.result = Inline(computation, nested, {trace, 0, always});
  return trace;
}

const Function& Numbering::FunctionOf(const Computation& computation) {
  if (const auto known = functions_.find(&computation);
      known != functions_.end())
    return known->second;
  Function function = {
      .parameters = ParameterLeaves(computation, kFirstIndexOfFunctions)};
  const bool of_caller = std::exchange(depends_on_device_, false);
  const Trace trace = TraceCall(computation, function.parameters);
  function.depends_on_device = std::exchange(depends_on_device_, of_caller);
  function.results = graph_.Leaves(trace.result);
  Values& all = function.must_happen = trace.loops;
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  for (const Trace::Effect& effect : trace.effects) {
    all.push_back(effect.value);
    function.is_unique = true;
    function.must_run |= effect.must_run;
  }
  function.number = graph_.Tuple({trace.result, graph_.Tuple(all)});
  function.is_unknown = graph_[function.number].depends_on_unknown;
  return functions_[&computation] = std::move(function);
}

Value Numbering::Inline(const Computation& computation, const Values& arguments,
                        const Frame& frame) {
  const Computation* caller = std::exchange(current_, &computation);
  std::vector<Value> values(computation.size());
  // Where each instruction's effects start in the trace.
  std::vector<size_t> first_effect(computation.size() + 1);
  std::vector<bool> feeds_root;
  Values other_loops;
  std::vector<Trace::Effect>& effects = frame.trace.effects;
  for (const Instruction* instruction : computation.instructions()) {
    const int32_t id = instruction->id();
    Values operands;
    for (const Instruction* operand : instruction->operands())
      operands.push_back(values[operand->id()]);
    if (instruction->opcode() == kParameter)
      operands = {arguments[instruction->attributes().index]};
    const size_t loops = frame.trace.loops.size();
    first_effect[id] = effects.size();
    values[id] = Number(*instruction, operands, frame);
    first_effect[id + 1] = effects.size();
    frame.trace.steps.push_back({instruction, frame.call_stack, values[id]});

    if (frame.trace.loops.size() > loops) {
      if (feeds_root.empty()) feeds_root = computation.FeedsRoot();
      if (!feeds_root[id]) {
        other_loops.insert(other_loops.end(), frame.trace.loops.begin() + loops,
                           frame.trace.loops.end());
        frame.trace.loops.resize(loops);
      }
    }
  }
  if (effects.size() > first_effect[0]) {
    // An effect may wait for them.
    frame.trace.loops.insert(frame.trace.loops.end(), other_loops.begin(),
                             other_loops.end());
    OrderEffects(computation, first_effect, effects);
  }
  current_ = caller;
  return values[computation.root()->id()];
}

Value Numbering::Number(const Instruction& instruction, const Values& operands,
                        const Frame& frame) {
  const Opcode opcode = instruction.opcode();
  if (++steps_ > kMostSteps && Family(opcode) == OpFamily::kControl) {
    Values leaves;
    for (const Shape& shape : instruction.shape().Leaves())
      leaves.push_back(graph_.AddInput(shape, &instruction, true));
    return graph_.Nest(instruction.shape(), leaves);
  }

  if (opcode == kParameter || IsIdentity(instruction)) return operands[0];
  switch (opcode) {
    case kTuple:
      return graph_.Tuple(operands);
    case kGetTupleElement:
      return graph_[operands[0]].operands[instruction.attributes().index];
    case kFusion:
      return Inline(*instruction.callee(), operands, frame);
    case kCall:
      return Inline(
          *instruction.callee(), operands,
          {frame.trace, absl::HashOf(frame.call_stack, instruction.name()),
           frame.branch});
    case kConditional:
      return Conditional(instruction, operands, frame);
    case kAddDependency:
      // A token that follows no effect orders nothing.
      if (!graph_[operands[1]].depends_on_input) return operands[0];
      break;
    case kCopyDone:
      if (instruction.operand(0)->opcode() == kCopyStart) {
        const Values leaves = graph_.Leaves(operands[0]);
        const Node& start = graph_[graph_[leaves[0]].operands[0]];
        return graph_.Nest(instruction.shape(), start.operands);
      }
      break;
    default:
      if (const auto value = Respelled(instruction, operands, frame))
        return *value;
  }
  return Apply(instruction, operands, frame);
}

Value Numbering::Conditional(const Instruction& instruction,
                             const Values& operands, const Frame& frame) {
  const Value selector = operands[0];
  const int64_t count = std::ssize(instruction.callees());
  if (const auto k = KnownBranch(graph_[selector], count))
    return Inline(*instruction.callee(*k), {operands[*k + 1]}, frame);
  Values results;
  for (int64_t k = 0; k < count; ++k) {
    const Value branch = graph_.Add(Kind::kBranch, Shape(ElementType::kToken),
                                    k, {frame.branch, selector}, &instruction);
    results.push_back(Inline(
        *instruction.callee(k), {operands[k + 1]},
        {frame.trace, absl::HashOf(frame.call_stack, instruction.name(), k),
         branch}));
  }
  return Choose(instruction, selector, results);
}

Value Numbering::Choose(const Instruction& conditional, Value selector,
                        const Values& alternatives) {
  const Node& first = graph_[alternatives[0]];
  if (first.kind != Kind::kTuple) {
    Values operands = alternatives;
    operands.insert(operands.begin(), selector);
    return graph_.Add(Kind::kChoice, first.shape(), 0, std::move(operands),
                      &conditional);
  }
  Values elements;
  for (size_t k = 0; k < first.operands.size(); ++k) {
    Values parts;
    for (const Value tuple : alternatives)
      parts.push_back(graph_[tuple].operands[k]);
    elements.push_back(Choose(conditional, selector, parts));
  }
  return graph_.Tuple(std::move(elements));
}

// XLA's names are unique in a module; others need only be so in a computation.
std::string Numbering::ElidedName(const Instruction& constant) {
  auto& counts = elided_names_[&current_->module()];
  if (counts.empty()) {
    for (const Computation* computation : current_->module().computations()) {
      for (const Instruction* instruction : computation->instructions()) {
        if (IsElidedConstant(*instruction)) ++counts[instruction->name()];
      }
    }
  }
  return counts[constant.name()] == 1
             ? OriginalName(constant.name())
             : absl::StrCat(current_->name(), " ", constant.name());
}

Value Numbering::Apply(const Instruction& instruction, const Values& operands,
                       const Frame& frame) {
  const ModuleAttributes& module = current_->module().header.attributes;
  Operation operation = Operation::Of(instruction, module);
  if (IsElidedConstant(instruction)) operation.name = ElidedName(instruction);
  bool must_run = MustRun(instruction);
  Node node = {
      .kind = Kind::kInstruction,
      .operation = graph_.Intern(std::move(operation)),
      .instruction = &instruction,
      .is_unique = must_run || instruction.opcode() == kRng,
      .depends_on_device = DependsOnTheDevice(instruction, current_->module())};
  // A border that could be read has been respelled, and has no effect.
  node.is_unknown = devices::IsBorder(instruction)
                        ? instruction.id() >= 0
                        : !CanEvaluate(instruction) && !node.depends_on_device;
  for (const Value operand : operands) {
    const Values leaves = graph_.Leaves(operand);
    node.operands.insert(node.operands.end(), leaves.begin(), leaves.end());
  }
  for (const Computation* callee : instruction.callees()) {
    const Function& function = FunctionOf(*callee);
    node.callees.push_back(function.number);
    node.is_unique |= function.is_unique;
    node.is_unknown |= function.is_unknown;
    node.depends_on_device |= function.depends_on_device;
    must_run |= function.must_run;
  }
  depends_on_device_ |= node.depends_on_device;
  node.is_unknown |= node.is_unique;
  node.is_guarded = must_run || instruction.opcode() == kWhile;
  if (node.is_guarded) node.operands.push_back(frame.branch);

  const Value value = graph_.Add(std::move(node));
  if (graph_[value].is_unique) frame.trace.effects.push_back({value, must_run});
  if (instruction.opcode() == kWhile) {
    frame.trace.loops.push_back(value);
    return graph_.Nest(instruction.shape(), LoopResults(value));
  }
  if (!instruction.shape().is_tuple()) return value;
  Values leaves;
  for (const Shape& shape : instruction.shape().Leaves()) {
    leaves.push_back(graph_.Add(Kind::kElement, shape, std::ssize(leaves),
                                {value}, &instruction));
  }
  return graph_.Nest(instruction.shape(), leaves);
}

std::vector<int64_t> Numbering::StateSources(Value loop) {
  const Node& node = graph_[loop];
  const Function& body = FunctionOf(*node.instruction->callee(1));
  absl::flat_hash_map<ValuePair, int64_t> first;
  std::vector<int64_t> sources;
  for (int64_t k = 0; k < std::ssize(body.results); ++k) {
    const Value init = node.operands[k];
    const Value next = body.results[k];
    const bool stays = next == body.parameters[k] ||
                       (next == init && !graph_[next].depends_on_input);
    sources.push_back(stays ? kInvariant
                            : first.try_emplace({init, next}, k).first->second);
  }
  return sources;
}

Values Numbering::LoopResults(Value loop) {
  const Node& node = graph_[loop];
  const std::vector<Shape> shapes = node.shape().Leaves();
  Values results;
  for (const int64_t source : StateSources(loop)) {
    results.push_back(source == kInvariant
                          ? node.operands[results.size()]
                          : graph_.Add(Kind::kElement, shapes[source], source,
                                       {loop}, node.instruction));
  }
  return results;
}

}  // namespace hlocheck
