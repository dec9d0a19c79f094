#include "oracle/sampling/compare/refinement.h"

#include "base/status_macros.h"

namespace hlocheck {

Refinement::Refinement(const Module& before, const Module& after)
    : may_be_unspecified_(MayLeaveUnspecified(after)),
      has_new_hints_(HasNewLoopHints(before, after)),
      lowers_precision_(LowersRequestedPrecision(before, after)) {}

absl::StatusOr<std::optional<Violation>> Refinement::Check(
    const Sample& sample) const {
  if (lowers_precision_) {
    return Violation{
        "an operand_precision, algorithm or result_accuracy now allows less "
        "precision"};
  }
  if (has_new_hints_) {
    ASSIGN_OR_RETURN(const std::optional<Violation> hint,
                     FindFalseLoopHint(sample));
    if (hint) return hint;
  }
  if (may_be_unspecified_) return FindNewlyUnspecified(sample);
  return std::nullopt;
}

}  // namespace hlocheck
