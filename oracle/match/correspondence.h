// Which instruction of the module after a step stands for which of the module
// before it.
#ifndef HLOCHECK_ORACLE_MATCH_CORRESPONDENCE_H_
#define HLOCHECK_ORACLE_MATCH_CORRESPONDENCE_H_

#include <utility>
#include <vector>

#include "oracle/match/numbering.h"

namespace hlocheck {

// The steps that have one name, reached by calls of the same names if any are.
std::vector<std::pair<const Trace::Step*, const Trace::Step*>> Namesakes(
    const Trace& before, const Trace& after);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_MATCH_CORRESPONDENCE_H_
