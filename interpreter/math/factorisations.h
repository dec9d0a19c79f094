// LAPACK's factorisations, by Eigen, with LAPACK's packing and choices of
// pivots and reflections. A real matrix stays real.
#ifndef HLOCHECK_INTERPRETER_MATH_FACTORISATIONS_H_
#define HLOCHECK_INTERPRETER_MATH_FACTORISATIONS_H_

#include <cstdint>

#include "absl/types/span.h"
#include "interpreter/math/complex.h"

namespace hlocheck::math {

// A row-major matrix. A vector is one row. Integers are held as these too.
struct MatrixView {
  Complex* data;
  int64_t rows;
  int64_t columns;
};

using Matrices = absl::Span<const MatrixView>;

// Each takes its operands and then its results, which start as zeros.
// interpreter/ops/factorisations.h says what they are.
void Lu(Matrices m);
void PivotsToPermutation(Matrices m);
void Qr(Matrices m);
void PivotedQr(Matrices m);
void HouseholderProduct(Matrices m);
void Hessenberg(Matrices m);
void TridiagonalSolve(Matrices m);
void Eigh(Matrices m);
void Svd(Matrices m);

}  // namespace hlocheck::math

#endif  // HLOCHECK_INTERPRETER_MATH_FACTORISATIONS_H_
