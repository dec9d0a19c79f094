// rng-bit-generator: the counter-based generators of Salmon and others,
// "Parallel random numbers: as easy as 1, 2, 3", laid out as XLA CPU does.
#ifndef HLOCHECK_INTERPRETER_OPS_RANDOM_BITS_H_
#define HLOCHECK_INTERPRETER_OPS_RANDOM_BITS_H_

#include "hlo/literal.h"
#include "hlo/module.h"
#include "interpreter/ops/op.h"

namespace hlocheck::ops {

// Whether the state holds a key and a counter, and the result a state and real
// numbers.
bool CanGenerateBits(const Instruction& instruction);

// The next state and the bits. Words of the state that the algorithm has no use
// for are passed on.
Literal RandomBits(const Op& op);

}  // namespace hlocheck::ops

#endif  // HLOCHECK_INTERPRETER_OPS_RANDOM_BITS_H_
