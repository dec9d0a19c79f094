#include "interpreter/devices/lowering.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "interpreter/devices/order.h"
#include "interpreter/devices/shards.h"
#include "interpreter/ops/definitions.h"
#include "interpreter/ops/rendezvous.h"

namespace hlocheck::devices {
namespace {

using enum Opcode;

// Of ops times devices. The plain module takes up to 300 bytes for each.
constexpr int64_t kMostSteps = 2'000'000;

int64_t LeafCount(const Shape& shape) {
  int64_t count = shape.is_tuple() ? 0 : 1;
  if (shape.is_tuple()) {
    for (const Shape& element : shape.elements()) count += LeafCount(element);
  }
  return count;
}

Leaves ElementOf(const Leaves& tuple, const Shape& shape, int64_t index) {
  auto first = tuple.begin();
  for (int64_t k = 0; k < index; ++k) first += LeafCount(shape.element(k));
  return {first, first + LeafCount(shape.element(index))};
}

// The state of an asynchronous op ends in values that nothing reads.
Leaves WithContext(Leaves state, const Leaves& more, const Instruction& op,
                   int64_t devices, Emitter& emit) {
  state.insert(state.end(), more.begin(), more.end());
  const std::vector<Shape> shapes = op.shape().Leaves();
  while (state.size() < shapes.size())
    state.emplace_back(devices, emit.Zeros(shapes[state.size()]));
  return state;
}

}  // namespace

Lowering::Lowering(const Topology& topology) : topology_(topology) {
  module_->set_entry(entry_.computation());
}

absl::StatusOr<Leaves> Lowering::Call(const Computation& computation,
                                      const Leaves& arguments) {
  return Inline(computation, arguments, {entry_, Always(entry_)});
}

std::unique_ptr<Module> Lowering::Finish(Instruction* root) {
  module_->entry()->set_root(root);
  module_->RemoveUnusedComputations();
  for (Computation* computation : module_->computations())
    computation->RemoveDead();
  module_->RemoveUnusedComputations();
  return std::move(module_);
}

PerDevice Lowering::Always(Emitter& emit) const {
  PerDevice always(topology_.size(),
                   emit.Constant(Literal::Scalar(ElementType::kPred, 1)));
  return always;
}

absl::StatusOr<Leaves> Lowering::Inline(const Computation& computation,
                                        const Leaves& arguments,
                                        const Scope& scope) {
  std::vector<Leaves> values(computation.size());
  auto next = arguments.begin();
  for (const Instruction* parameter : computation.Parameters()) {
    const auto first =
        std::exchange(next, next + LeafCount(parameter->shape()));
    values[parameter->id()] = {first, next};
  }
  ASSIGN_OR_RETURN(const Order order, OrderOf(computation));
  for (const Instruction* op : order.instructions) {
    if (op->opcode() == kParameter) continue;
    if ((steps_ += topology_.size()) > kMostSteps) {
      return absl::ResourceExhaustedError(absl::StrCat(
          "on its ", topology_.size(), " devices the module has more than ",
          kMostSteps, " ops"));
    }
    Leaves& value = values[op->id()];
    if (op->opcode() == kGetTupleElement) {
      value = ElementOf(values[op->operand(0)->id()], op->operand(0)->shape(),
                        op->attributes().index);
      continue;
    }
    Leaves operands;
    const auto sent = order.sent.find(op);
    for (const Instruction* operand :
         sent == order.sent.end() ? op->operands() : sent->second) {
      const Leaves& more = values[operand->id()];
      operands.insert(operands.end(), more.begin(), more.end());
    }
    scope.emit.set_source(op);
    ASSIGN_OR_RETURN(value,
                     Lower(*op, std::move(operands),
                           computation.module().header.attributes, scope));
  }
  return std::move(values[computation.root()->id()]);
}

absl::StatusOr<Leaves> Lowering::Lower(const Instruction& op, Leaves operands,
                                       const ModuleAttributes& module,
                                       const Scope& scope) {
  Emitter& emit = scope.emit;
  const Opcode opcode = op.opcode();
  const int64_t devices = topology_.size();
  const bool is_identity = ops::DefinitionOf(op).role == ops::Role::kIdentity &&
                           op.shape().WithDefaultLayout() ==
                               op.operand(0)->shape().WithDefaultLayout();
  if (opcode == kTuple || is_identity || opcode == kAllReduceDone) {
    operands.resize(LeafCount(op.shape()));
    return operands;
  }
  if (opcode == kAsyncDone || opcode == kAllGatherDone ||
      opcode == kCollectivePermuteDone)
    return ElementOf(operands, op.operand(0)->shape(), 1);
  if (opcode == kPartitionId || opcode == kReplicaId) {
    PerDevice ids(devices);
    for (int64_t device = 0; device < devices; ++device) {
      const int64_t id = opcode == kReplicaId ? device / topology_.partitions
                                              : device % topology_.partitions;
      ids[device] =
          emit.Constant(Literal::Scalar(op.type(), static_cast<double>(id)));
    }
    return Leaves{std::move(ids)};
  }
  if (IsBorder(op)) return CrossBorder(op, std::move(operands), module, emit);
  if (Communicates(op)) return Exchange(op, operands, scope);
  if (!MustInline(op, scope)) return OnEachDevice(op, operands, emit);

  if (opcode == kWhile) return While(op, operands, scope);
  if (opcode == kConditional) return Conditional(op, operands, scope);
  if (opcode != kCall && opcode != kFusion && opcode != kAsyncStart)
    return ops::Undefined(op);
  ASSIGN_OR_RETURN(Leaves results, Inline(*op.callee(), operands, scope));
  if (opcode != kAsyncStart) return results;
  return WithContext(std::move(operands), results, op, devices, emit);
}

Lowering::Contents Lowering::ContentsOf(const Instruction& op) {
  Contents contents = {DependsOnTheDevice(op), op.opcode() == kWhile};
  const auto add = [](Contents& to, Contents more) {
    to.depends_on_device |= more.depends_on_device;
    to.has_loop |= more.has_loop;
  };
  for (const Computation* callee : op.callees()) {
    if (!contents_.contains(callee)) {
      Contents own;
      for (const Instruction* inner : callee->instructions())
        add(own, ContentsOf(*inner));
      contents_[callee] = own;
    }
    add(contents, contents_[callee]);
  }
  return contents;
}

// A loop that a device does not run need not end on the values that it has.
bool Lowering::MustInline(const Instruction& op, const Scope& scope) {
  const Contents contents = ContentsOf(op);
  return contents.depends_on_device ||
         (contents.has_loop && scope.runs != Always(scope.emit));
}

Computation* Lowering::CopyOf(const Computation& callee) {
  Computation*& copy = copies_[&callee];
  if (copy == nullptr) copy = module_->AddDeepCopy(callee);
  return copy;
}

// Its name is the same on both sides of a step that keeps the op's.
Instruction* Lowering::AddFor(const Instruction& op, int64_t device,
                              Instruction instruction, Emitter& emit) {
  const std::string name = absl::StrCat(op.name(), "_on_", device);
  const int64_t earlier = names_[name]++;
  instruction.set_name(earlier == 0 ? name
                                    : absl::StrCat(name, "_call_", earlier));
  return emit.Add(std::move(instruction));
}

Leaves Lowering::OnEachDevice(const Instruction& op, const Leaves& operands,
                              Emitter& emit) {
  const bool reads_layouts =
      op.opcode() == kBitcast || op.opcode() == kCustomCall;
  const bool differs_each_time = Family(op.opcode()) == OpFamily::kEffect;
  Leaves results(LeafCount(op.shape()), PerDevice(topology_.size()));
  absl::flat_hash_map<InstructionList, InstructionList> made;
  for (int64_t device = 0; device < topology_.size(); ++device) {
    InstructionList leaves;
    for (const PerDevice& operand : operands) leaves.push_back(operand[device]);
    auto [entry, is_new] = made.try_emplace(leaves);
    if (is_new || differs_each_time) {
      Instruction copy = op;
      copy.mutable_control_predecessors().clear();
      absl::Span<Instruction* const> rest = leaves;
      for (Instruction*& operand : copy.mutable_operands()) {
        const Shape& shape = operand->shape();
        operand = emit.Nest(shape, rest);
        if (reads_layouts && operand->shape() != shape)
          operand = emit.Add(Instruction(kCopy, shape, {operand}));
      }
      for (Computation*& callee : copy.mutable_callees())
        callee = CopyOf(*callee);
      Instruction* value = emit.Simplified(op, copy.operands());
      entry->second = emit.Leaves(
          value != nullptr ? value : AddFor(op, device, std::move(copy), emit));
    }
    for (size_t k = 0; k < results.size(); ++k)
      results[k][device] = entry->second[k];
  }
  return results;
}

absl::StatusOr<Leaves> Lowering::Exchange(const Instruction& op,
                                          const Leaves& operands,
                                          const Scope& scope) {
  Emitter& emit = scope.emit;
  const int64_t devices = topology_.size();
  if (op.opcode() == kSend || op.opcode() == kSendDone || op.opcode() == kRecv)
    return WithContext({}, {}, op, devices, emit);
  const Instruction& start = op.opcode() == kRecvDone ? *op.operand(0) : op;
  ASSIGN_OR_RETURN(
      Leaves results,
      Communicate({start, operands,
                   op.callees().empty() ? nullptr : CopyOf(*op.callee()),
                   topology_, emit}));

  ASSIGN_OR_RETURN(const std::vector<Dims> groups,
                   Participants(start, topology_));
  Instruction* const always = Always(emit)[0];
  Instruction* together = always;
  for (const Dims& group : groups) {
    for (const int64_t device : group) {
      Instruction* first = scope.runs[group[0]];
      if (scope.runs[device] == first) continue;
      together = emit.And(
          together, emit.Compare(Direction::kEq, first, scope.runs[device]));
    }
  }
  if (KnownValue(*together) == 0) return ops::CannotComplete(op.name());
  if (together != always) {
    together = emit.Add(Instruction(kCustomCall, together->shape(), {together},
                                    ops::RendezvousAt(op.name())));
  }
  for (PerDevice& result : results) {
    absl::flat_hash_map<Instruction*, Instruction*> named;
    for (int64_t device = 0; device < devices; ++device) {
      Instruction* value = result[device];
      if (!value->shape().is_array()) continue;
      Instruction*& copy = named[value];
      if (copy == nullptr) {
        value = emit.Select(together, value, emit.Zeros(value->shape()));
        copy = AddFor(op, device, Instruction(kCopy, value->shape(), {value}),
                      emit);
      }
      result[device] = copy;
    }
  }
  const bool keeps_operands =
      op.opcode() == kAllGatherStart || op.opcode() == kCollectivePermuteStart;
  return WithContext(keeps_operands ? operands : Leaves(), results, op, devices,
                     emit);
}

absl::StatusOr<Leaves> Lowering::CrossBorder(const Instruction& border,
                                             Leaves operands,
                                             const ModuleAttributes& module,
                                             Emitter& emit) const {
  ASSIGN_OR_RETURN(const std::vector<Shards> all,
                   ShardsAtBorder(border, module, topology_));
  for (size_t k = 0; k < all.size(); ++k) {
    const PerDevice from = operands[k];
    for (int64_t device = 0; device < topology_.size(); ++device) {
      const Shard& shard = all[k].on[device];
      operands[k][device] =
          SplitsWholeArrays(border)
              ? emit.Split(from[device], all[k], device)
              : emit.Join(from, all[k], shard.array, shard.copy);
    }
  }
  return operands;
}

}  // namespace hlocheck::devices
