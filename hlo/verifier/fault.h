// Says where in a module a fault lies.
#ifndef HLOCHECK_HLO_VERIFIER_FAULT_H_
#define HLOCHECK_HLO_VERIFIER_FAULT_H_

#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "hlo/error_position.h"
#include "hlo/module.h"

namespace hlocheck {

// `file: cause`, or the cause alone for a module that no file holds.
inline absl::Status FaultIn(const Module& module, const absl::Status& cause) {
  if (cause.ok() || module.header.file.empty()) return cause;
  return {cause.code(),
          absl::StrCat(module.header.file, ": ", cause.message())};
}

// `file:line:column: instruction NAME: cause`. An instruction that no text
// holds is placed by its computation.
[[gnu::cold]] inline absl::Status FaultAt(const Computation& computation,
                                          const Instruction& instruction,
                                          const absl::Status& cause) {
  const std::string text =
      absl::StrCat("instruction ", instruction.name(), ": ", cause.message());
  if (instruction.position().line > 0) {
    return ErrorAt(cause.code(), computation.module().header.file,
                   instruction.position(), text);
  }
  return {cause.code(),
          absl::StrCat("computation ", computation.name(), ": ", text)};
}

// Calls `check(computation, instruction)` on every instruction, and places the
// first fault that it returns.
template <typename Check>
absl::Status CheckEachInstruction(const Module& module, const Check& check) {
  for (const Computation* computation : module.computations()) {
    for (const Instruction* instruction : computation->instructions()) {
      const absl::Status status = check(*computation, *instruction);
      if (!status.ok()) [[unlikely]] {
        return FaultAt(*computation, *instruction, status);
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_VERIFIER_FAULT_H_
