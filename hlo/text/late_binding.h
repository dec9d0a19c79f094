// Async ops whose operands, or the shape of whose result or context, come after
// their start.
#ifndef HLOCHECK_HLO_TEXT_LATE_BINDING_H_
#define HLOCHECK_HLO_TEXT_LATE_BINDING_H_

#include "absl/container/flat_hash_set.h"
#include "hlo/module.h"

namespace hlocheck {

// Moves each such start, with all its operands, to the step of its chain that
// brings the last of them. The callees of `shorthand_starts` were made from the
// start's own operands, and are completed.
void StartWhereBound(
    Computation& computation,
    const absl::flat_hash_set<const Instruction*>& shorthand_starts);

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_TEXT_LATE_BINDING_H_
