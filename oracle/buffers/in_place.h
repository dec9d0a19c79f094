// Whether an op may write a result over its own operands.
#ifndef HLOCHECK_ORACLE_BUFFERS_IN_PLACE_H_
#define HLOCHECK_ORACLE_BUFFERS_IN_PLACE_H_

#include <cstdint>

#include "hlo/module.h"

namespace hlocheck::buffers {

// Of one element.
int64_t StoredBits(const Shape& array);

enum class InPlace : uint8_t { kSafe, kUnknown, kUnsafe };

// It may if it reads no element after it has written that element's place.
// `result` is an index into the op's nested tuples. The arrays `operands`, by
// number, begin where that result does.
InPlace WritingInPlace(const Instruction& op, DimSpan result, DimSpan operands);

}  // namespace hlocheck::buffers

#endif  // HLOCHECK_ORACLE_BUFFERS_IN_PLACE_H_
