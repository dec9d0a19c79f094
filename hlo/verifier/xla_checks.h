// The parts of VerifyXlaRules, and what they share.
#ifndef HLOCHECK_HLO_VERIFIER_XLA_CHECKS_H_
#define HLOCHECK_HLO_VERIFIER_XLA_CHECKS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "hlo/module.h"

namespace hlocheck {

// Who uses each instruction of a module, and who calls each computation.
class Uses {
 public:
  using List = absl::InlinedVector<const Instruction*, 2>;

  explicit Uses(const Module& module);

  // Each user once, in order.
  const List& users(const Computation& computation,
                    const Instruction& instruction) const {
    return users_[computation.id()][instruction.id()];
  }
  // The first instruction with this opcode that calls `callee`, or null.
  const Instruction* Caller(const Computation& callee, Opcode opcode) const;

 private:
  std::vector<std::vector<List>> users_;
  std::vector<List> first_callers_;  // One for each opcode.
};

// The text of a carried attribute; empty if there is none.
inline std::string_view Carried(const CarriedAttributes& carried,
                                std::string_view key) {
  return FindCarried(carried, key).value_or("");
}
inline std::string_view Carried(const Instruction& instruction,
                                std::string_view key) {
  return Carried(instruction.attributes().carried, key);
}

inline bool IsCustomCall(const Instruction& instruction,
                         std::string_view target) {
  return instruction.opcode() == Opcode::kCustomCall &&
         instruction.attributes().custom_call_target == target;
}

// collectives.cc
absl::Status CheckCollectives(const Module& module);
// shardings.cc
absl::Status CheckShardings(const Module& module);
// aliasing.cc
absl::Status CheckAliasing(const Module& module, const Uses& uses);

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_VERIFIER_XLA_CHECKS_H_
