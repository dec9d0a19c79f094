// Ordinary numbers: those that no special value explains. They are finite and
// normal, and in a type as wide in range as f32 so are their squares.
#ifndef HLOCHECK_ORACLE_SAMPLING_ORDINARY_H_
#define HLOCHECK_ORACLE_SAMPLING_ORDINARY_H_

#include "hlo/literal.h"
#include "oracle/judgement.h"

namespace hlocheck {

// Whether every float is one. A complex number needs two.
bool IsOrdinary(const Arguments& arguments);
bool IsOrdinaryOrZero(const Arguments& arguments);
// Whether the square of a finite float, or of its reciprocal, overflows.
bool HasExtremeNumber(const Literal& value);

// With each other float replaced: a zero by a small number, the rest by one
// near 1.
Arguments MadeOrdinary(Arguments arguments);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_ORDINARY_H_
