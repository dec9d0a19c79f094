// bitcast: the one op that reads layouts.
#ifndef HLOCHECK_INTERPRETER_OPS_BITCAST_H_
#define HLOCHECK_INTERPRETER_OPS_BITCAST_H_

#include "hlo/literal.h"
#include "hlo/module.h"
#include "interpreter/ops/op.h"

namespace hlocheck::ops {

// Lays the operand out in memory as its layout says, and reads the memory as
// the result's layout says.
Literal Bitcast(const Op& op);

// Whether the result is no larger than the operand's memory, and the tiles are
// ones that Bitcast follows.
bool CanBitcast(const Instruction& bitcast);
// Whether tiles pad the operand, so that the result may show the padding.
bool MayReadTilePadding(const Op& op);

// The dimensions from the outermost in memory to the innermost.
Dims MajorToMinor(const Shape& shape);
// Whether both sides are the same elements, in the order of MajorToMinor.
bool OnlyReorders(const Instruction& bitcast);

}  // namespace hlocheck::ops

#endif  // HLOCHECK_INTERPRETER_OPS_BITCAST_H_
