// What running HLO takes, known from shapes before anything is allocated. The
// figures are doubles, since a refused one may be astronomical. Work is in
// steps, as EvaluationLimits counts them; one takes roughly a nanosecond.
#ifndef HLOCHECK_INTERPRETER_WORK_H_
#define HLOCHECK_INTERPRETER_WORK_H_

#include "hlo/module.h"

namespace hlocheck {

// The bytes of a value's carriers.
double BytesOf(const Shape& shape);

// The instruction's own, without the computations that it calls on whole
// values.
double WorkOf(const Instruction& instruction);

// That of one evaluation, callees included, if each loop makes a few trips.
double EstimateWork(const Instruction& instruction);
// With a step for each element of the arguments, which must be made.
double EstimateWork(const Module& module);

// Whether it has a while or a scan.
bool HasLoop(const Module& module);

}  // namespace hlocheck

#endif  // HLOCHECK_INTERPRETER_WORK_H_
