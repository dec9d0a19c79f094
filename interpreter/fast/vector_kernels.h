// The common rows of ops/scalar_ops.h, compiled into loops of their own.
#ifndef HLOCHECK_INTERPRETER_FAST_VECTOR_KERNELS_H_
#define HLOCHECK_INTERPRETER_FAST_VECTOR_KERNELS_H_

#include "interpreter/fast/kernel.h"
#include "interpreter/fast/vector_unit.h"
#include "interpreter/ops/scalar.h"

namespace hlocheck::fast {

// Null if the op has none on its types.
Kernel::Loop CompiledLoop(const ops::Scalar& scalar, VectorUnit unit);

}  // namespace hlocheck::fast

#endif  // HLOCHECK_INTERPRETER_FAST_VECTOR_KERNELS_H_
