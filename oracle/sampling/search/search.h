// Inputs that random drawing would not find.
#ifndef HLOCHECK_ORACLE_SAMPLING_SEARCH_SEARCH_H_
#define HLOCHECK_ORACLE_SAMPLING_SEARCH_SEARCH_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "hlo/module.h"
#include "interpreter/interpreter.h"
#include "oracle/judgement.h"

namespace hlocheck {

// Variants of `start` on which the two sides of `comparison`, which is in
// `module`, are equal or next to it. Each sets one array throughout. At most
// `max_arrays` arrays are tried, from a place that `seed` picks.
std::vector<Arguments> SteerToBoundary(const Module& module,
                                       const Instruction& comparison,
                                       const Arguments& start,
                                       int64_t max_arrays, uint64_t seed,
                                       Interpreter& interpreter);

// How many inputs are shaped like `example`, if they are few enough to try.
std::optional<int64_t> CountAllInputs(const Arguments& example);
// The one with this number.
Arguments NthInput(const Arguments& example, int64_t number);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_SEARCH_SEARCH_H_
