// Runs a module that chooses otherwise where a result is unspecified.
#ifndef HLOCHECK_ORACLE_SAMPLING_COMPARE_CHOICES_H_
#define HLOCHECK_ORACLE_SAMPLING_COMPARE_CHOICES_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "oracle/enclosure/relaxations.h"
#include "oracle/judgement.h"

namespace hlocheck {

// Changes each element that `relaxations` leaves unspecified in the result of
// an op that its `leaves_unspecified` accepts. An integer that may be anything
// gets the bits of `pattern` flipped.
absl::StatusOr<Literal> EvaluateWithOtherChoices(
    const Module& module, const Arguments& arguments,
    const Relaxations& relaxations, uint64_t pattern,
    const InterpreterOptions& options);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_COMPARE_CHOICES_H_
