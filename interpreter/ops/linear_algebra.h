// Ops on batches of triangular matrices, computed in f64 or c128.
#ifndef HLOCHECK_INTERPRETER_OPS_LINEAR_ALGEBRA_H_
#define HLOCHECK_INTERPRETER_OPS_LINEAR_ALGEBRA_H_

#include "hlo/literal.h"
#include "interpreter/ops/op.h"

namespace hlocheck::ops {

// Reads one triangle and leaves zeros in the other. A matrix that is not
// positive definite gives NaN throughout.
Literal Cholesky(const Op& op);
// The x of op(a) x = b, or of x op(a) = b. Reads one triangle of `a`.
Literal TriangularSolve(const Op& op);

}  // namespace hlocheck::ops

#endif  // HLOCHECK_INTERPRETER_OPS_LINEAR_ALGEBRA_H_
