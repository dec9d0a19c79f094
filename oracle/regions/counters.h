// Runs just the part of a loop that decides when it ends.
#ifndef HLOCHECK_ORACLE_REGIONS_COUNTERS_H_
#define HLOCHECK_ORACLE_REGIONS_COUNTERS_H_

#include <cstdint>
#include <optional>

#include "interpreter/interpreter.h"
#include "oracle/match/matcher.h"
#include "oracle/regions/cut.h"

namespace hlocheck {

// The trips, if only constants and scalar counters decide it. Adds
// the values that those counters take to `ranges`.
std::optional<Trips> RunCounters(const ValueGraph& graph, const OpenLoop& loop,
                                 const InterpreterOptions& options,
                                 KnownRanges& ranges);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_REGIONS_COUNTERS_H_
