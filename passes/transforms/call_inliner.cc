// Puts the body of a computation in the place of each call to it.
#include <optional>
#include <string_view>

#include "absl/base/no_destructor.h"
#include "hlo/module.h"
#include "passes/transforms/editing.h"
#include "passes/transforms/transforms.h"
#include "passes/transforms/traversal.h"

namespace hlocheck {
namespace {

bool IsInlinableCall(const Instruction& instruction) {
  if (instruction.opcode() != Opcode::kCall) return false;
  return FindFrontendAttribute(instruction.attributes(), "inlineable") !=
         "false";
}

// Calls within calls are expanded straight into the outermost caller. To inline
// level by level would copy each instruction once for every level.
class Inliner {
 public:
  explicit Inliner(const Module& module) : budget_(module) {}

  bool Run(Computation& caller) {
    if (!Uses(caller, Opcode::kCall)) return false;
    const PinnedInstructions pinned(caller);
    return caller.Rewrite([&](Instruction& call) -> Instruction* {
      Instruction* result = pinned.contains(call)
                                ? nullptr
                                : Expand(caller, call, call.operands());
      if (result == nullptr) return nullptr;
      result = WithShape(caller, result, call.shape());
      Retire(call);
      return result;
    });
  }

 private:
  Instruction* Expand(Computation& caller, const Instruction& call,
                      const InstructionList& arguments) {
    if (!IsInlinableCall(call) || !budget_.Spend(*call.callee()))
      return nullptr;
    return Inline(
        caller, *call.callee(), arguments,
        [&](const Instruction& inner, const InstructionList& operands) {
          return Expand(caller, inner, operands);
        });
  }

  InstructionBudget budget_;
};

bool InlineCalls(Module& module) {
  if (!Uses(module, Opcode::kCall)) return false;
  Inliner inliner(module);
  return EditFromEntry(
      module, [&](Computation& caller) { return inliner.Run(caller); });
}

}  // namespace

const Pass& CallInlinerPass() {
  static const absl::NoDestructor<Pass> kPass(
      MakePass("call-inliner", "Replaces each call with the body of its callee",
               InlineCalls));
  return *kPass;
}

}  // namespace hlocheck
