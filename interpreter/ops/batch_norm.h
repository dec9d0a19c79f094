// Batch normalisation, computed in f64.
#ifndef HLOCHECK_INTERPRETER_OPS_BATCH_NORM_H_
#define HLOCHECK_INTERPRETER_OPS_BATCH_NORM_H_

#include "hlo/literal.h"
#include "interpreter/ops/op.h"

namespace hlocheck::ops {

// (operand, scale, offset, mean, variance) to the normalised operand.
Literal BatchNormInference(const Op& op);

// (operand, scale, offset) to (normalised operand, mean, variance).
Literal BatchNormTraining(const Op& op);

// (operand, scale, mean, variance, the output's gradient) to the gradients of
// (operand, scale, offset).
Literal BatchNormGrad(const Op& op);

}  // namespace hlocheck::ops

#endif  // HLOCHECK_INTERPRETER_OPS_BATCH_NORM_H_
