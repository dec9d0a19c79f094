// One scalar type serves all, since Eigen's solvers are slow to compile. Its LU
// and QR are not used whole: they choose other pivots and reflections than
// LAPACK does for complex numbers, and take no wide matrix.
#include "interpreter/math/factorisations.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <utility>

// As in triangular.cc.
#define EIGEN_NO_CPUID
#include "Eigen/Core"
#include "Eigen/Eigenvalues"
#include "Eigen/SVD"

namespace hlocheck::math {
namespace {

using Eigen::Index;
using Matrix = Eigen::MatrixXcd;
using Vector = Eigen::VectorXcd;
using RowMajor =
    Eigen::Matrix<Complex, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<RowMajor> Map(const MatrixView& view) {
  return {view.data, view.rows, view.columns};
}

// What LAPACK chooses a pivot by.
double PivotSize(Complex z) { return std::abs(z.real()) + std::abs(z.imag()); }

// Exact where the division of reals is.
Complex Quotient(Complex a, Complex b) {
  return b.imag() == 0 ? a / b.real() : a / b;
}

// The vector of the reflection stored in a column from `row` down: 1, and then
// what is below that.
Vector ReflectionIn(const Matrix& a, Index row, Index column) {
  Vector v = a.col(column).tail(a.rows() - row);
  v[0] = 1;
  return v;
}

// Multiplies the last rows, from `first_column` on, by I - tau v v*.
void Reflect(Complex tau, const Vector& v, Matrix& a, Index first_column) {
  if (tau == 0.0) return;
  for (Index j = first_column; j < a.cols(); ++j) {
    auto column = a.col(j).tail(v.size());
    column -= tau * v.dot(column) * v;
  }
}

// Clears a column below `row` by a reflection, which it stores there, and
// applies that to the later columns. Returns its tau.
Complex ClearBelow(Matrix& a, Index row, Index column) {
  const Complex alpha = a(row, column);
  auto tail = a.col(column).tail(a.rows() - row - 1);
  double rest = 0;
  for (const Complex z : tail) rest = std::hypot(rest, std::abs(z));
  if (rest == 0 && alpha.imag() == 0) return 0;
  const double beta =
      -std::copysign(std::hypot(std::abs(alpha), rest), alpha.real());
  for (Complex& z : tail) z = Quotient(z, alpha - beta);
  a(row, column) = beta;
  const Complex tau = (beta - alpha) / beta;
  Reflect(std::conj(tau), ReflectionIn(a, row, column), a, column + 1);
  return tau;
}

Vector ClearColumns(Matrix& a) {
  Vector taus(std::min(a.rows(), a.cols()));
  for (Index k = 0; k < taus.size(); ++k) taus[k] = ClearBelow(a, k, k);
  return taus;
}

// Multiplies `q` by the product of the reflections in `packed`.
void ApplyReflections(const Matrix& packed, const Vector& taus, Matrix& q) {
  for (Index k = taus.size() - 1; k >= 0; --k)
    Reflect(taus[k], ReflectionIn(packed, k, k), q, 0);
}

// What makes a column's largest element positive. With any fixed choice, a
// small change of a matrix seldom changes the signs of its vectors.
Complex Phase(const Matrix& vectors, Index column) {
  const auto elements = vectors.col(column);
  const Complex largest = *std::max_element(
      elements.begin(), elements.end(),
      [](Complex a, Complex b) { return std::norm(a) < std::norm(b); });
  return std::conj(largest) / std::abs(largest);
}

void SetNan(Matrices results) {
  for (const MatrixView& result : results) Map(result).fill({NAN, NAN});
}

}  // namespace

void Lu(Matrices m) {
  Matrix a = Map(m[0]);
  Complex& info = *m[3].data;
  for (Index k = 0; k < std::min(a.rows(), a.cols()); ++k) {
    Index pivot = k;
    for (Index i = k + 1; i < a.rows(); ++i) {
      if (PivotSize(a(i, k)) > PivotSize(a(pivot, k))) pivot = i;
    }
    m[2].data[k] = pivot + 1;
    if (a(pivot, k) == 0.0) {
      if (info == 0.0) info = k + 1;
      continue;
    }
    a.row(k).swap(a.row(pivot));
    const Index below = a.rows() - k - 1;
    for (Complex& z : a.col(k).tail(below)) z = Quotient(z, a(k, k));
    for (Index j = k + 1; j < a.cols(); ++j)
      a.col(j).tail(below) -= a(k, j) * a.col(k).tail(below);
  }
  Map(m[1]) = a;
}

void PivotsToPermutation(Matrices m) {
  const Index size = m[1].columns;
  for (Index i = 0; i < size; ++i) m[1].data[i] = i;
  for (Index k = 0; k < std::min(m[0].columns, size); ++k) {
    const auto pivot = static_cast<Index>(m[0].data[k].real());
    if (pivot >= 0 && pivot < size) std::swap(m[1].data[k], m[1].data[pivot]);
  }
}

void Qr(Matrices m) {
  Matrix a = Map(m[0]);
  std::ranges::copy(ClearColumns(a), m[2].data);
  Map(m[1]) = a;
}

void PivotedQr(Matrices m) {
  Matrix a = Map(m[0]);
  Complex* order = m[3].data;
  const auto exchange = [&](Index i, Index j) {
    a.col(i).swap(a.col(j));
    std::swap(order[i], order[j]);
  };
  Index fixed = 0;
  for (Index j = 0; j < a.cols(); ++j) {
    order[j] = j + 1;
    if (m[1].data[j] != 0.0) exchange(fixed++, j);
  }
  for (Index k = 0; k < std::min(a.rows(), a.cols()); ++k) {
    Index longest = k;
    double most = -1;
    for (Index j = k; k >= fixed && j < a.cols(); ++j) {
      const double length = a.col(j).tail(a.rows() - k).squaredNorm();
      if (length > most) longest = j;
      most = std::max(most, length);
    }
    exchange(k, longest);
    m[4].data[k] = ClearBelow(a, k, k);
  }
  Map(m[2]) = a;
}

void HouseholderProduct(Matrices m) {
  Matrix q = Matrix::Identity(m[2].rows, m[2].columns);
  ApplyReflections(Map(m[0]), Eigen::Map<Vector>(m[1].data, m[1].columns), q);
  Map(m[2]) = q;
}

void Hessenberg(Matrices m) {
  Matrix a = Map(m[0]);
  for (Index k = 0; k + 1 < a.rows(); ++k) {
    const Complex tau = m[2].data[k] = ClearBelow(a, k + 1, k);
    const Vector v = ReflectionIn(a, k + 1, k);
    a.adjointInPlace();
    Reflect(std::conj(tau), v, a, 0);
    a.adjointInPlace();
  }
  Map(m[1]) = a;
}

// By elimination, exchanging a row with the next where that has the larger
// pivot. A row then has up to three elements from the diagonal on.
void TridiagonalSolve(Matrices m) {
  Matrix x = Map(m[0]);
  const Index order = x.rows();
  Matrix rows = Matrix::Zero(order, 3);
  rows(0, 0) = m[2].data[0];
  if (order > 1) rows(0, 1) = m[3].data[0];
  for (Index k = 0; k + 1 < order; ++k) {
    rows(k + 1, 0) = m[1].data[k + 1];
    rows(k + 1, 1) = m[2].data[k + 1];
    if (k + 2 < order) rows(k + 1, 2) = m[3].data[k + 1];
    if (PivotSize(rows(k + 1, 0)) > PivotSize(rows(k, 0))) {
      rows.row(k).swap(rows.row(k + 1));
      x.row(k).swap(x.row(k + 1));
    }
    const Complex factor = Quotient(rows(k + 1, 0), rows(k, 0));
    for (const Index j : {0, 1})
      rows(k + 1, j) = rows(k + 1, j + 1) - factor * rows(k, j + 1);
    rows(k + 1, 2) = 0;
    x.row(k + 1) -= factor * x.row(k);
  }
  for (Index k = order - 1; k >= 0; --k) {
    if (rows(k, 0) == 0.0) *m[5].data = k + 1;
    for (Index j = 1; j < 3 && k + j < order; ++j)
      x.row(k) -= rows(k, j) * x.row(k + j);
    for (Complex& z : x.row(k)) z = Quotient(z, rows(k, 0));
  }
  Map(m[4]) = x;
}

void Eigh(Matrices m) {
  Matrix a = Map(m[0]);
  for (Index j = 0; j < a.cols(); ++j) {
    a.col(j).head(j).setZero();
    a(j, j) = a(j, j).real();
  }
  if (!a.allFinite()) return SetNan(m.subspan(1));
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(a);
  if (solver.info() != Eigen::Success) return SetNan(m.subspan(1));
  a = solver.eigenvectors();
  for (Index j = 0; j < a.cols(); ++j) a.col(j) *= Phase(a, j);
  Map(m[1]) = a;
  std::ranges::copy(solver.eigenvalues(), m[2].data);
}

// Of the square R of a tall matrix, or of its adjoint.
void Svd(Matrices m) {
  Matrix a = Map(m[0]);
  if (!a.allFinite()) return SetNan(m.subspan(1));
  const bool is_wide = a.rows() < a.cols();
  if (is_wide) a.adjointInPlace();
  const Index order = a.cols();
  const Vector taus = ClearColumns(a);
  Matrix r = a.topRows(order);
  for (Index j = 0; j < order; ++j) r.col(j).tail(order - j - 1).setZero();
  const Eigen::JacobiSVD<Matrix, Eigen::NoQRPreconditioner> solver(
      r, Eigen::ComputeFullU | Eigen::ComputeFullV);
  if (solver.info() != Eigen::Success) return SetNan(m.subspan(1));

  const MatrixView& tall = m[is_wide ? 3 : 1];
  Matrix u = Matrix::Identity(tall.rows, tall.columns);
  u.topLeftCorner(order, order) = solver.matrixU();
  ApplyReflections(a, taus, u);
  Matrix v = solver.matrixV();
  for (Index j = 0; j < order; ++j) {
    const Complex phase = Phase(v, j);
    u.col(j) *= phase;
    v.col(j) *= phase;
  }
  Map(tall) = u;
  Map(m[is_wide ? 1 : 3]) = v;
  std::ranges::copy(solver.singularValues(), m[2].data);
}

}  // namespace hlocheck::math
