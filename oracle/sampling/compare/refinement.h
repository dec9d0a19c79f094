// What `after` must keep beyond the values that the interpreter gives: what was
// defined stays defined, hints are true, precision is not lowered, loops end.
#ifndef HLOCHECK_ORACLE_SAMPLING_COMPARE_REFINEMENT_H_
#define HLOCHECK_ORACLE_SAMPLING_COMPARE_REFINEMENT_H_

#include <optional>

#include "absl/status/statusor.h"
#include "oracle/sampling/compare/steps.h"

namespace hlocheck {

class Refinement {
 public:
  Refinement(const Module& before, const Module& after);

  // Whether the modules hold anything for Check to look at.
  bool is_at_stake() const {
    return may_be_unspecified_ || has_new_hints_ || lowers_precision_;
  }
  absl::StatusOr<std::optional<Violation>> Check(const Sample& sample) const;

 private:
  bool may_be_unspecified_;
  bool has_new_hints_;
  bool lowers_precision_;
};

// unspecified.cc
// Whether the module has an op that may leave its result unspecified.
bool MayLeaveUnspecified(const Module& module);
absl::StatusOr<std::optional<Violation>> FindNewlyUnspecified(
    const Sample& sample);

// loops.cc
// Whether `after` has a hint on a loop that the step may have made false.
bool HasNewLoopHints(const Module& before, const Module& after);
absl::StatusOr<std::optional<Violation>> FindFalseLoopHint(
    const Sample& sample);
// Whether a loop comes back to a state that it was in, within the limits.
bool NeverEnds(const Module& module, const Arguments& arguments,
               const InterpreterOptions& options);

// requested_precision.cc
// Whether an operand_precision, an algorithm or a result_accuracy allows less.
bool LowersRequestedPrecision(const Module& before, const Module& after);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_COMPARE_REFINEMENT_H_
