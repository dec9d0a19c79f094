// What an evaluation may do otherwise than the interpreter does.
#ifndef HLOCHECK_ORACLE_ENCLOSURE_RELAXATIONS_H_
#define HLOCHECK_ORACLE_ENCLOSURE_RELAXATIONS_H_

#include <functional>

#include "hlo/module.h"

namespace hlocheck {

using InstructionFilter = std::function<bool(const Instruction&)>;

// With none, every enclosure is exact. Each harmless verdict is one more.
struct Relaxations {
  // The instructions that may round in any way, sum in any order, or not round
  // at all. Their balls hold the result over the reals too.
  InstructionFilter rounds;
  // The values of constants that may be the rounded result of folding.
  std::function<bool(double)> folded;
  // Whether arithmetic in this type that happens to be exact has no radius. It
  // must have one if a small constant may have been lost in a sum with a large.
  std::function<bool(ElementType)> trusts_exact_results;
  // The instructions to whose operands no rounding applies.
  InstructionFilter sees_centers;
  // Those to whose operands no relaxation at all applies.
  InstructionFilter is_settled;
  // Anything may come of a NaN, an overflow or the sign of a zero, and a
  // subnormal may be flushed. An infinite constant, as in a mask, stays exact.
  bool special_values = false;
  // Anything may come of a NaN's sign and payload.
  bool nan_bits = false;
  // Whatever the semantics permit may come of what they leave unspecified.
  bool unspecified = false;
  // With that, a fold of one source may leave out its init.
  bool unused_init = true;
  // If set, only these instructions leave anything unspecified.
  InstructionFilter leaves_unspecified;
  // Whether a pass may have folded it, so that a zero there may be a product
  // that underflowed. Unset, any may be.
  InstructionFilter may_be_constant;
};

// Whether the instruction's own result may be inexact.
bool MayRound(const Instruction& instruction);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_ENCLOSURE_RELAXATIONS_H_
