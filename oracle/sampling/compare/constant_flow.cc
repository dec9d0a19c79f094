#include "oracle/sampling/compare/constant_flow.h"

#include <algorithm>
#include <ranges>
#include <vector>

namespace hlocheck {

ConstantFlow::ConstantFlow(const Module& module) {
  using enum Opcode;
  const auto is_constant = [&](const Instruction* value) {
    return MayBeConstant(*value);
  };
  // By computation and number: the parameters that a caller gives a constant.
  absl::flat_hash_set<std::pair<const Computation*, int64_t>> parameters;
  const std::vector<Computation*> callees_first = module.CalleesFirst();
  for (const Computation* computation : std::views::reverse(callees_first)) {
    for (const Instruction* instruction : computation->instructions()) {
      const Opcode opcode = instruction->opcode();
      const InstructionList& operands = instruction->operands();
      const OpFamily family = Family(opcode);
      bool may = std::ranges::all_of(operands, is_constant);
      if (opcode == kParameter) {
        may =
            parameters.contains({computation, instruction->attributes().index});
      } else if (family == OpFamily::kTuple || opcode == kConcatenate ||
                 opcode == kPad) {
        may = std::ranges::any_of(operands, is_constant);
      }
      if (may) values_.insert(instruction);
      if (family != OpFamily::kControl) continue;
      for (int64_t k = 0; k < instruction->operand_count(); ++k) {
        if (!is_constant(operands[k])) continue;
        for (const Computation* callee : instruction->callees())
          parameters.insert({callee, opcode == kConditional ? 0 : k});
      }
    }
  }
}

}  // namespace hlocheck
