// Keeps inputs within the ranges that the user gave.
#ifndef HLOCHECK_ORACLE_SAMPLING_RANGES_H_
#define HLOCHECK_ORACLE_SAMPLING_RANGES_H_

#include "base/random.h"
#include "hlo/literal.h"
#include "oracle/judgement.h"

namespace hlocheck {

bool IsInRange(const Literal& array, const ValueRange& range);

// Moves each element that is outside: an infinity or a NaN to an end, and the
// rest anywhere within, or with `favour_ends` often to an end. Does nothing if
// the type has no value there.
void Confine(Literal& array, const ValueRange& range, bool favour_ends,
             Random& random);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_RANGES_H_
