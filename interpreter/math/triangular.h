// Triangular matrices, by Eigen. Each is row-major, and T is double or Complex.
#ifndef HLOCHECK_INTERPRETER_MATH_TRIANGULAR_H_
#define HLOCHECK_INTERPRETER_MATH_TRIANGULAR_H_

#include <cstdint>

#include "absl/types/span.h"

namespace hlocheck::math {

// Replaces one triangle of `a` with its Cholesky factor and the other with
// zeros, or all with NaN if the matrix is not positive definite.
template <typename T>
void Factor(absl::Span<T> a, int64_t order, bool lower);

struct TriangularSystem {
  int64_t order;
  bool lower;  // The triangle that is read.
  bool unit_diagonal;
  bool transposed;
  bool conjugated;
  bool left_side;
};

// Replaces `b` with the x of op(a) x = b, or of x op(a) = b.
template <typename T>
void Solve(const TriangularSystem& system, absl::Span<const T> a,
           absl::Span<T> b);

}  // namespace hlocheck::math

#endif  // HLOCHECK_INTERPRETER_MATH_TRIANGULAR_H_
