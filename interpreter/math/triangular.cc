#include "interpreter/math/triangular.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <utility>

// Eigen would size its blocks by the processor's caches, and so round otherwise
// from one machine to the next.
#define EIGEN_NO_CPUID
#include "Eigen/Cholesky"
#include "Eigen/Core"
#include "absl/types/span.h"
#include "interpreter/math/complex.h"

namespace hlocheck::math {
namespace {

template <typename T>
using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;

// Eigen reads a row-major matrix as its transpose.
template <typename T>
Matrix<T> Read(const T* data, int64_t rows, int64_t columns, bool transposed) {
  Matrix<T> matrix = Eigen::Map<const Matrix<T>>(data, columns, rows);
  if (!transposed) matrix.transposeInPlace();
  return matrix;
}

template <typename T>
void Write(Matrix<T> matrix, bool transposed, absl::Span<T> data) {
  if (!transposed) matrix.transposeInPlace();
  std::copy_n(matrix.data(), data.size(), data.begin());
}

}  // namespace

template <typename T>
void Factor(absl::Span<T> a, int64_t order, bool lower) {
  const Eigen::LLT<Matrix<T>> llt(Read(a.data(), order, order, !lower));
  Matrix<T> factor = llt.matrixL();
  if (llt.info() != Eigen::Success || factor.diagonal().hasNaN())
    factor.setConstant(T(1) * T(NAN));
  Write(std::move(factor), !lower, a);
}

// By substitution, a row at a time. Eigen's own solver multiplies by the
// reciprocal of the diagonal, which overflows or rounds where a division does
// not.
template <typename T>
void Solve(const TriangularSystem& system, absl::Span<const T> a,
           absl::Span<T> b) {
  // x a = b is a^T x^T = b^T.
  const bool right = !system.left_side;
  const bool transposed = system.transposed != right;
  const int64_t order = system.order;
  const int64_t other = std::ssize(b) / order;
  Matrix<T> matrix = Read(a.data(), order, order, transposed);
  if (system.conjugated) matrix = matrix.conjugate();
  Matrix<T> x =
      Read(b.data(), right ? other : order, right ? order : other, right);
  const bool forward = system.lower != transposed;
  for (int64_t solved = 0; solved < order; ++solved) {
    const int64_t i = forward ? solved : order - 1 - solved;
    const int64_t rest = order - 1 - solved;
    const int64_t first = forward ? i + 1 : 0;
    if (!system.unit_diagonal) x.row(i) /= matrix(i, i);
    x.middleRows(first, rest).noalias() -=
        matrix.col(i).segment(first, rest) * x.row(i);
  }
  Write(std::move(x), right, b);
}

template void Factor(absl::Span<double>, int64_t, bool);
template void Factor(absl::Span<Complex>, int64_t, bool);
template void Solve(const TriangularSystem&, absl::Span<const double>,
                    absl::Span<double>);
template void Solve(const TriangularSystem&, absl::Span<const Complex>,
                    absl::Span<Complex>);

}  // namespace hlocheck::math
