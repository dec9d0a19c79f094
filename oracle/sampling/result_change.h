// The account that a user gets of their own input.
#ifndef HLOCHECK_ORACLE_SAMPLING_RESULT_CHANGE_H_
#define HLOCHECK_ORACLE_SAMPLING_RESULT_CHANGE_H_

#include <cstdint>
#include <optional>

#include "hlo/literal.h"
#include "oracle/judgement.h"

namespace hlocheck {

// Finds the element that moved most: one that became NaN, else one that became
// or ceased to be infinite or NaN, else the furthest beside its output's
// largest element. Gives nothing for results with no elements.
std::optional<ResultChange> DescribeChange(int64_t input, const Literal& before,
                                           const Literal& after);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_RESULT_CHANGE_H_
