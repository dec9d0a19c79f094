// The op that code for several devices needs beyond plain HLO: it passes on a
// predicate that says whether all the devices of a collective have reached it,
// and fails if they have not.
#ifndef HLOCHECK_INTERPRETER_OPS_RENDEZVOUS_H_
#define HLOCHECK_INTERPRETER_OPS_RENDEZVOUS_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "hlo/attributes.h"
#include "hlo/literal.h"
#include "interpreter/ops/op.h"

namespace hlocheck::ops {

inline constexpr std::string_view kRendezvous = "hlocheck.Rendezvous";

inline Attributes RendezvousAt(std::string_view collective) {
  return {
      .custom_call_target = std::string(kRendezvous),
      .carried = {{"backend_config", absl::StrCat("\"", collective, "\"")}}};
}

inline absl::Status CannotComplete(std::string_view collective) {
  return absl::FailedPreconditionError(
      absl::StrCat("the collective ", collective,
                   " cannot complete: only some of its devices run it"));
}

inline absl::StatusOr<Literal> Rendezvous(const Op& op) {
  if (op.operands[0].GetInt(0) != 0) return op.operands[0];
  return CannotComplete(
      FindCarried(op.attributes().carried, "backend_config").value_or(""));
}

}  // namespace hlocheck::ops

#endif  // HLOCHECK_INTERPRETER_OPS_RENDEZVOUS_H_
