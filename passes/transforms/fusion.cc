// Loop fusion: a tree of cheap ops becomes one instruction, so that what they
// hand to each other never goes to memory.
//
// Every fusion lowers the bytes accessed. It saves at least one array that is
// not empty, and no op that it takes reads more inside a fusion than outside.
#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "hlo/module.h"
#include "hlo/verifier/verifier.h"
#include "passes/layout/bitcasts.h"
#include "passes/transforms/editing.h"
#include "passes/transforms/transforms.h"
#include "passes/transforms/traversal.h"

namespace hlocheck {
namespace {

bool IsPlainArray(const Instruction* instruction) {
  const Shape& shape = instruction->shape();
  return shape.is_array() && shape.is_static() && shape.element_count() > 0;
}

bool IsScalarConstant(const Instruction& instruction) {
  return instruction.opcode() == Opcode::kConstant &&
         instruction.shape().is_scalar() &&
         instruction.attributes().literal.has_value();
}

// It reads no memory, so each fusion that uses it may have its own.
bool IsFreeToRepeat(const Instruction& instruction) {
  return IsScalarConstant(instruction) ||
         instruction.opcode() == Opcode::kIota ||
         (instruction.opcode() == Opcode::kBroadcast &&
          IsScalarConstant(*instruction.operand(0)));
}

// Whether each element of the result can be computed where it is needed.
bool IsLoopOp(const Instruction& instruction) {
  switch (instruction.opcode()) {
    case Opcode::kBroadcast:
    case Opcode::kConcatenate:
    case Opcode::kCopy:
    case Opcode::kPad:
    case Opcode::kReshape:
    case Opcode::kReverse:
    case Opcode::kSlice:
      return true;
    case Opcode::kTranspose:  // One that is a bitcast costs nothing unfused.
      return !TransposeIsBitcast(instruction.operand(0)->shape(),
                                 instruction.shape(), instruction.dimensions());
    default:
      return IsElementwise(instruction.opcode());
  }
}

// Fuses within one computation. A group is known by the id of its last
// instruction, which alone is used from outside, so no fusion makes a cycle.
class Fuser {
 public:
  explicit Fuser(Computation& computation)
      : computation_(computation),
        pinned_(computation),
        size_(computation.size()),
        groups_(size_, kNone),
        next_member_(size_),
        first_member_(size_) {}

  bool Run() {
    FormGroups();
    return computation_.Rewrite([&](Instruction& last) -> Instruction* {
      return groups_[last.id()] == last.id() && SavesBytes(last) ? Fuse(last)
                                                                 : nullptr;
    });
  }

 private:
  static constexpr int32_t kNone = -1;
  static constexpr int32_t kSeveral = -2;

  bool CanFuse(const Instruction& instruction) const {
    return (IsLoopOp(instruction) || instruction.opcode() == Opcode::kReduce) &&
           !IsFreeToRepeat(instruction) && !pinned_.contains(instruction) &&
           IsPlainArray(&instruction) &&
           std::ranges::all_of(instruction.operands(), IsPlainArray);
  }

  bool IsRepeated(const Instruction* instruction) const {
    return IsFreeToRepeat(*instruction) && !pinned_.contains(*instruction);
  }

  // An instruction joins the group that all its users are in.
  void FormGroups() {
    std::vector<int32_t> group_of_users(size_, kNone);
    group_of_users[computation_.root()->id()] = kSeveral;
    for (int32_t id = size_ - 1; id >= 0; --id) {
      Instruction& instruction = *computation_.instructions()[id];
      if (CanFuse(instruction)) {
        const int32_t group = group_of_users[id] >= 0 && IsLoopOp(instruction)
                                  ? group_of_users[id]
                                  : id;
        groups_[id] = group;
        next_member_[id] = std::exchange(first_member_[group], &instruction);
      }
      for (const Instruction* operand : instruction.operands()) {
        int32_t& group = group_of_users[operand->id()];
        const bool agrees =
            groups_[id] != kNone && (group == kNone || group == groups_[id]);
        group = agrees ? groups_[id] : kSeveral;
      }
    }
  }

  bool SavesBytes(const Instruction& last) const {
    return first_member_[last.id()] != &last ||
           std::ranges::any_of(
               last.operands(), [&](const Instruction* operand) {
                 return IsRepeated(operand) && !IsScalarConstant(*operand);
               });
  }

  Instruction* Fuse(Instruction& last) {
    Module& module = computation_.module();
    Computation* body =
        module.AddComputation(module.FreshName("fused_computation"));
    body->carried = computation_.carried;
    // Fusions take the ids after the instructions', and are no more in number.
    clones_.resize(2 * size_);
    InstructionList arguments;
    for (Instruction* member = first_member_[last.id()]; member != nullptr;
         member = next_member_[member->id()]) {
      for (Instruction* operand : member->operands())
        BringIn(*operand, *body, arguments);
      AddClone(*member, *body);
    }
    Instruction fusion(Opcode::kFusion, last.shape(), std::move(arguments));
    fusion.mutable_callees() = {body};
    fusion.CopyMetadataFrom(last);
    Retire(last);
    return computation_.Add(std::move(fusion));
  }

  void BringIn(Instruction& operand, Computation& body,
               InstructionList& arguments) {
    if (clones_[operand.id()].body == &body) return;
    if (IsRepeated(&operand)) {
      for (Instruction* scalar : operand.operands())
        BringIn(*scalar, body, arguments);
      AddClone(operand, body);
      return;
    }
    Instruction parameter =
        MakeParameter(std::ssize(arguments), operand.shape());
    parameter.set_name(operand.name());
    clones_[operand.id()] = {&body, body.Add(std::move(parameter))};
    arguments.push_back(&operand);
  }

  // It keeps its name, which tells a reader where it came from.
  void AddClone(const Instruction& original, Computation& body) {
    Instruction clone = original;
    for (Instruction*& operand : clone.mutable_operands())
      operand = clones_[operand->id()].instruction;
    clones_[original.id()] = {&body, body.Add(std::move(clone))};
  }

  // What stands for an instruction in the latest body that has it.
  struct Clone {
    const Computation* body = nullptr;
    Instruction* instruction = nullptr;
  };

  Computation& computation_;
  const PinnedInstructions pinned_;
  const int32_t size_;
  // All by id. The members of a group are a list, in the computation's order.
  std::vector<int32_t> groups_;
  std::vector<Instruction*> next_member_;
  std::vector<Instruction*> first_member_;
  std::vector<Clone> clones_;
};

// By id: whether a computation is, or is called from, the body of a fusion or a
// function of elements. Those have no arrays in memory to save.
std::vector<bool> InsideKernels(
    const std::vector<Computation*>& callees_first) {
  std::vector<bool> inside(callees_first.size());
  for (auto caller = callees_first.rbegin(); caller != callees_first.rend();
       ++caller) {
    for (const Instruction* instruction : (*caller)->instructions()) {
      for (const Computation* callee : instruction->callees()) {
        const bool is_kernel =
            Family(instruction->opcode()) != OpFamily::kControl ||
            instruction->opcode() == Opcode::kFusion;
        if (is_kernel || inside[(*caller)->id()]) inside[callee->id()] = true;
      }
    }
  }
  return inside;
}

// Fusion makes a chain of calls one longer.
bool IsAtDepthLimit(const std::vector<Computation*>& callees_first) {
  const int limit = VerifyLimits().max_call_depth;
  if (std::ssize(callees_first) < limit) return false;
  std::vector<int> depths(callees_first.size(), 1);
  for (const Computation* caller : callees_first) {
    for (const Instruction* instruction : caller->instructions()) {
      for (const Computation* callee : instruction->callees()) {
        depths[caller->id()] =
            std::max(depths[caller->id()], depths[callee->id()] + 1);
      }
    }
  }
  return std::ranges::max(depths) >= limit;
}

bool FuseLoops(Module& module) {
  const std::vector<Computation*> callees_first = module.CalleesFirst();
  if (IsAtDepthLimit(callees_first)) return false;
  const std::vector<bool> inside_kernels = InsideKernels(callees_first);
  return EditComputations(module, [&](Computation& computation) {
    return !inside_kernels[computation.id()] && Fuser(computation).Run();
  });
}

}  // namespace

const Pass& FusionPass() {
  static const absl::NoDestructor<Pass> kPass(MakePass(
      "fusion", "Merges chains of cheap ops into loop fusions", FuseLoops));
  return *kPass;
}

}  // namespace hlocheck
