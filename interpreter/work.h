// What running an instruction takes, known from shapes before anything is
// allocated. The figures are doubles, since a refused one may be astronomical.
#ifndef HLOCHECK_INTERPRETER_WORK_H_
#define HLOCHECK_INTERPRETER_WORK_H_

#include "hlo/module.h"
#include "interpreter/ops/definitions.h"

namespace hlocheck {

// The bytes of a value's carriers.
double BytesOf(const Shape& shape);

// Whether the result is its operands' storage, or some that exists already.
bool AllocatesNothing(Opcode opcode);

// Steps of work, as EvaluationLimits counts them, without the computations that
// the instruction calls on whole values.
double WorkOf(const Instruction& instruction,
              const ops::OperandShapes& operands);

// The steps of one evaluation, callees included, if each loop makes a few
// trips. A step takes roughly a nanosecond.
double EstimateWork(const Instruction& instruction);
double EstimateWork(const Module& module);

}  // namespace hlocheck

#endif  // HLOCHECK_INTERPRETER_WORK_H_
