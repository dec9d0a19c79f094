// Where in a step its fault lies, apart from what else the step changed.
#ifndef HLOCHECK_ORACLE_FIRST_FAULT_H_
#define HLOCHECK_ORACLE_FIRST_FAULT_H_

#include <optional>

#include "hlo/module.h"
#include "oracle/judgement.h"

namespace hlocheck {

// The first region that is a miscompile, in the order of the data flow. Nothing
// if the modules cannot be matched, or if a little work shows none.
std::optional<Region> FirstFaultyRegion(const Module& before,
                                        const Module& after);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_FIRST_FAULT_H_
