#include "interpreter/ops/linear_algebra.h"

#include <cstdint>
#include <utility>

#include "interpreter/math/complex.h"
#include "interpreter/math/triangular.h"
#include "interpreter/ops/elementwise.h"
#include "interpreter/ops/op.h"

namespace hlocheck::ops {
namespace {

// Calls `visit(a, b)` on each pair of matrices of the first and last operands,
// and gives what it leaves of the last.
template <typename Visitor>
Literal ForEachMatrix(const Op& op, Visitor visit) {
  const ElementType type =
      IsComplex(op.shape.type()) ? ElementType::kC128 : ElementType::kF64;
  const Literal a = Convert(op.operands[0], type);
  Literal b = Convert(op.operands.back(), type);
  const int64_t a_size = op.sizes(0).back() * op.sizes(0).back();
  const int64_t b_size = b.size() / (a.size() / a_size);
  const auto run = [&]<typename T>(T) {
    for (int64_t i = 0; i * b_size < b.size(); ++i) {
      visit(a.data<T>().subspan(i * a_size, a_size),
            b.mutable_data<T>().subspan(i * b_size, b_size));
    }
  };
  IsComplex(type) ? run(math::Complex()) : run(double());
  return RoundResult(std::move(b), op.shape);
}

}  // namespace

Literal Cholesky(const Op& op) {
  return ForEachMatrix(op, [&](auto, auto a) {
    math::Factor(a, op.sizes(0).back(), op.attributes().lower);
  });
}

Literal TriangularSolve(const Op& op) {
  const Attributes& attributes = op.attributes();
  const math::TriangularSystem system = {
      .order = op.sizes(0).back(),
      .lower = attributes.lower,
      .unit_diagonal = attributes.unit_diagonal,
      .transposed = attributes.transpose_a != TransposeA::kNoTranspose,
      .conjugated = attributes.transpose_a == TransposeA::kAdjoint,
      .left_side = attributes.left_side};
  return ForEachMatrix(op, [&](auto a, auto b) { math::Solve(system, a, b); });
}

}  // namespace hlocheck::ops
