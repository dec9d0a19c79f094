// LAPACK's and cuSOLVER's routines, as jaxlib calls them: on batches of
// column-major matrices. `info` is a result for each matrix, and 0 if all went
// well.
#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "hlo/dims.h"
#include "interpreter/library/lowerings.h"
#include "interpreter/ops/factorisations.h"
#include "interpreter/ops/op.h"

namespace hlocheck::library {
namespace {

using enum Opcode;

// One of LAPACK's options, whose value is the code of a letter.
absl::StatusOr<char> Letter(Call& call, std::string_view name,
                            std::string_view letters) {
  const int64_t code = call.config.Integer(name);
  for (const char letter : letters) {
    if (letter == code) return letter;
  }
  return NotUnderstood(name);
}

absl::StatusOr<bool> Flag(Call& call, std::string_view name) {
  if (!call.config.Has(name)) return NotUnderstood(name);
  return call.config.Flag(name);
}

absl::StatusOr<bool> IsLower(Call& call) {
  if (call.config.Has("lower")) return call.config.Flag("lower");
  ASSIGN_OR_RETURN(const char triangle, Letter(call, "uplo", "LU"));
  return triangle == 'L';
}

// The shape of the batch of `matrices`, followed by `sizes`.
Shape InBatch(const Shape& matrices, ElementType type, DimSpan sizes) {
  return Shape(
      type, Concat(DimSpan(matrices.dims()).first(matrices.rank() - 2), sizes));
}

int64_t Rows(const Shape& matrices) {
  return matrices.dim(matrices.rank() - 2);
}
int64_t Columns(const Shape& matrices) { return matrices.dims().back(); }

// Whether `row direction column + offset`, for each element.
Instruction* Where(Call& call, const Shape& matrices, Direction direction,
                   int64_t offset = 0) {
  const Shape places(ElementType::kS32, matrices.dims());
  Instruction* row = call.b.Iota(places, places.rank() - 2);
  return call.b.Compare(
      direction, row,
      call.With(kAdd, call.b.Iota(places, places.rank() - 1), offset));
}

// The results of one of the factorisations that the interpreter defines.
absl::StatusOr<InstructionList> Factorise(Call& call, std::string_view target,
                                          InstructionList operands,
                                          std::vector<Shape> results) {
  for (Shape& result : results) result = result.WithDefaultLayout();
  // Custom-calls on other layouts would not match. The oracle also nudges this
  // copy by the library's rounding error.
  for (Instruction*& operand : operands) {
    RETURN_IF_ERROR(call.b.status());
    operand = call.b.AddWithShape(kCopy, operand->shape().WithDefaultLayout(),
                                  {operand});
  }
  Instruction* tuple = call.b.AddWithShape(
      kCustomCall, Shape::Tuple(results), std::move(operands),
      {.custom_call_target = std::string(target)});
  RETURN_IF_ERROR(call.b.status());
  if (!ops::IsFactorisation(*tuple)) return NotUnderstood("shape");
  InstructionList elements;
  for (int64_t k = 0; k < std::ssize(results); ++k)
    elements.push_back(call.b.GetTupleElement(tuple, k));
  return elements;
}

Instruction* Succeeded(Call& call, int64_t k) {
  return call.b.Filled(call.result(k), 0);
}

// The results a, s, u, v and info, of which a is scratch memory.
Lowered Svd(Call& call, Instruction* a, bool has_vectors, bool is_full,
            bool gives_adjoint, bool is_row_major = false) {
  RETURN_IF_ERROR(call.b.status());
  const Shape& shape = a->shape();
  const int64_t least = std::min(Rows(shape), Columns(shape));
  const auto vectors = [&](int64_t size) {
    return InBatch(shape, shape.type(), {size, is_full ? size : least});
  };
  ASSIGN_OR_RETURN(const InstructionList svd,
                   Factorise(call, ops::kSvd, {a},
                             {vectors(Rows(shape)), call.result(1),
                              vectors(Columns(shape))}));
  const auto written = [&](Instruction* matrices, int64_t k) {
    if (!has_vectors) return call.Scratch(k);
    return is_row_major ? call.WrittenRowMajor(call.Transposed(matrices), k)
                        : call.WrittenColumnMajor(matrices, k);
  };
  return InstructionList{
      call.Scratch(0), call.WrittenRowMajor(svd[1], 1), written(svd[0], 2),
      written(gives_adjoint ? call.Adjoint(svd[2]) : svd[2], 3),
      Succeeded(call, 4)};
}

Lowered Solve(Call& call, const Attributes& attributes) {
  return InstructionList{call.WrittenColumnMajor(call.b.Add(
      kTriangularSolve, {call.ReadColumnMajor(0), call.ReadColumnMajor(1)},
      attributes))};
}

// As the call's results: a column-major matrix, and then row-major vectors.
InstructionList MatrixAndVectors(Call& call, const InstructionList& factors) {
  InstructionList results = {call.WrittenColumnMajor(factors[0])};
  for (int64_t k = 1; k < std::ssize(factors); ++k)
    results.push_back(call.WrittenRowMajor(factors[k], k));
  return results;
}

}  // namespace

// The other triangle stays as it was.
Lowered Potrf(Call& call) {
  RETURN_IF_ERROR(call.Expect(1, 2, 2));
  Builder& b = call.b;
  ASSIGN_OR_RETURN(const bool lower, IsLower(call));
  Instruction* a = call.ReadColumnMajor(0);
  Instruction* factor = b.Add(kCholesky, {a}, {.lower = lower});
  RETURN_IF_ERROR(b.status());
  const Shape& shape = a->shape();
  // A factor is all NaN where the matrix is not positive definite.
  std::vector<SliceDim> corner;
  corner.reserve(shape.rank());
  for (int64_t d = 0; d < shape.rank(); ++d)
    corner.push_back({0, d < shape.rank() - 2 ? shape.dim(d) : 1});
  Instruction* first =
      b.Reshape(b.Slice(factor, corner), call.result(1).dims());
  Instruction* failed = b.Compare(Direction::kNe, first, first);
  Instruction* info = b.Convert(failed, ElementType::kS32);
  // The library then leaves numbers, as far as it got.
  Instruction* where =
      b.Broadcast(failed, shape.dims(), Sequence(shape.rank() - 2));
  factor = b.Select(
      where, b.Filled(shape.WithDefaultLayout(), ops::kPaddingValue), factor);
  Instruction* packed = b.Select(
      Where(call, shape, lower ? Direction::kGe : Direction::kLe), factor, a);
  return InstructionList{call.WrittenColumnMajor(packed),
                         call.WrittenRowMajor(info, 1)};
}

Lowered Trsm(Call& call) {
  // Before jaxlib 0.6, a third operand scaled the right-hand side.
  const bool has_scale = call.operand_count() == 3;
  RETURN_IF_ERROR(call.Expect(2 + has_scale, 1, 2));
  ASSIGN_OR_RETURN(const bool lower, IsLower(call));
  ASSIGN_OR_RETURN(const char side, Letter(call, "side", "LR"));
  ASSIGN_OR_RETURN(const char diagonal, Letter(call, "diag", "NU"));
  ASSIGN_OR_RETURN(const char transpose, Letter(call, "trans_x", "NTC"));
  ASSIGN_OR_RETURN(
      InstructionList x,
      Solve(call, {.lower = lower,
                   .left_side = side == 'L',
                   .unit_diagonal = diagonal == 'U',
                   .transpose_a = transpose == 'N'   ? TransposeA::kNoTranspose
                                  : transpose == 'T' ? TransposeA::kTranspose
                                                     : TransposeA::kAdjoint}));
  if (has_scale) x[0] = call.b.Binary(kMultiply, x[0], call.Operand(2));
  return x;
}

Lowered CublasTriangularSolve(Call& call) {
  RETURN_IF_ERROR(call.Expect(2, 1, 2));
  call.AssumeLayoutsAssigned();
  Config& config = call.config;
  const std::string transpose = config.Word("transpose_a", "");
  if (transpose != "NO_TRANSPOSE" && transpose != "TRANSPOSE" &&
      transpose != "ADJOINT")
    return NotUnderstood("transpose_a");
  return Solve(
      call,
      {.lower = config.Flag("lower"),
       .left_side = config.Flag("left_side"),
       .unit_diagonal = config.Flag("unit_diagonal"),
       .transpose_a = transpose == "ADJOINT"     ? TransposeA::kAdjoint
                      : transpose == "TRANSPOSE" ? TransposeA::kTranspose
                                                 : TransposeA::kNoTranspose});
}

Lowered Getrf(Call& call) {
  RETURN_IF_ERROR(call.Expect(1, 3, 2));
  ASSIGN_OR_RETURN(const InstructionList lu,
                   Factorise(call, ops::kLu, {call.ReadColumnMajor(0)},
                             {call.result(0), call.result(1), call.result(2)}));
  return MatrixAndVectors(call, lu);
}

Lowered PivotsToPermutation(Call& call) {
  RETURN_IF_ERROR(call.Expect(1, 1, 1));
  ASSIGN_OR_RETURN(const InstructionList permutation,
                   Factorise(call, ops::kPivotsToPermutation,
                             {call.ReadRowMajor(0)}, {call.result()}));
  return InstructionList{call.WrittenRowMajor(permutation[0])};
}

Lowered Geqrf(Call& call) {
  RETURN_IF_ERROR(call.Expect(1, 2, 2));
  ASSIGN_OR_RETURN(const InstructionList qr,
                   Factorise(call, ops::kQr, {call.ReadColumnMajor(0)},
                             {call.result(0), call.result(1)}));
  return MatrixAndVectors(call, qr);
}

Lowered Geqp3(Call& call) {
  RETURN_IF_ERROR(call.Expect(2, 3, 2));
  call.config.Ignore({"magma"});
  ASSIGN_OR_RETURN(const InstructionList qr,
                   Factorise(call, ops::kPivotedQr,
                             {call.ReadColumnMajor(0), call.ReadRowMajor(1)},
                             {call.result(0), call.result(1), call.result(2)}));
  return MatrixAndVectors(call, qr);
}

Lowered Orgqr(Call& call) {
  RETURN_IF_ERROR(call.Expect(2, 1, 2));
  ASSIGN_OR_RETURN(const InstructionList q,
                   Factorise(call, ops::kHouseholderProduct,
                             {call.ReadColumnMajor(0), call.ReadRowMajor(1)},
                             {call.result()}));
  return InstructionList{call.WrittenColumnMajor(q[0])};
}

// Multiplies the third operand by the square Q of the first two, or its
// adjoint.
Lowered Ormqr(Call& call) {
  RETURN_IF_ERROR(call.Expect(3, 1, 2));
  ASSIGN_OR_RETURN(const bool left, Flag(call, "left"));
  ASSIGN_OR_RETURN(const bool transpose, Flag(call, "transpose"));
  const Shape& a = call.Operand(0)->shape();
  ASSIGN_OR_RETURN(const InstructionList product,
                   Factorise(call, ops::kHouseholderProduct,
                             {call.ReadColumnMajor(0), call.ReadRowMajor(1)},
                             {InBatch(a, a.type(), {Rows(a), Rows(a)})}));
  Instruction* q = transpose ? call.Adjoint(product[0]) : product[0];
  Instruction* c = call.ReadColumnMajor(2);
  const Dims batch = Sequence(a.rank() - 2);
  return InstructionList{call.WrittenColumnMajor(
      call.b.Dot(left ? q : c, left ? c : q,
                 {batch, {a.rank() - 1}, batch, {a.rank() - 2}}))};
}

Lowered Gehrd(Call& call) {
  RETURN_IF_ERROR(call.Expect(1, 3, 2));
  if (call.config.Integer("low") != 1 ||
      call.config.Integer("high") != Columns(call.result()))
    return NotUnderstood("range of rows");
  ASSIGN_OR_RETURN(const InstructionList h,
                   Factorise(call, ops::kHessenberg, {call.ReadColumnMajor(0)},
                             {call.result(0), call.result(1)}));
  return InstructionList{call.WrittenColumnMajor(h[0]),
                         call.WrittenRowMajor(h[1], 1), Succeeded(call, 2)};
}

// Of the three diagonals, from the lowest, and the right-hand sides. LAPACK's
// has three results of scratch memory before the solution, and `info` after.
Lowered Gtsv(Call& call) {
  const bool is_lapack = call.result_count() > 1;
  RETURN_IF_ERROR(call.Expect(4, is_lapack ? 5 : 1, 1));
  const int64_t k = is_lapack ? 3 : 0;
  const Shape& b = call.result(k);
  if (b.rank() < 2) return NotUnderstood("rank");
  ASSIGN_OR_RETURN(const InstructionList x,
                   Factorise(call, ops::kTridiagonalSolve,
                             {call.ReadColumnMajor(3), call.ReadRowMajor(0),
                              call.ReadRowMajor(1), call.ReadRowMajor(2)},
                             {b, InBatch(b, ElementType::kS32, {})}));
  Instruction* solution = call.WrittenColumnMajor(x[0], k);
  if (!is_lapack) return InstructionList{solution};
  return InstructionList{call.Scratch(0), call.Scratch(1), call.Scratch(2),
                         solution, call.WrittenRowMajor(x[1], 4)};
}

Lowered Syevd(Call& call) {
  RETURN_IF_ERROR(call.Expect(1, 3, 2));
  call.config.Ignore({"algorithm"});
  char mode = 'V';
  if (call.config.Has("uplo")) {
    ASSIGN_OR_RETURN(mode, Letter(call, "mode", "VN"));
  }
  ASSIGN_OR_RETURN(const bool lower, IsLower(call));
  Instruction* a = call.ReadColumnMajor(0);
  ASSIGN_OR_RETURN(const InstructionList eigh,
                   Factorise(call, ops::kEigh, {lower ? a : call.Adjoint(a)},
                             {call.result(0), call.result(1)}));
  return InstructionList{
      mode == 'V' ? call.WrittenColumnMajor(eigh[0]) : call.Scratch(0),
      call.WrittenRowMajor(eigh[1], 1), Succeeded(call, 2)};
}

// Its mode asks for all the vectors, the few that matter, or none.
Lowered Gesvd(Call& call) {
  RETURN_IF_ERROR(call.Expect(1, 5, 2));
  ASSIGN_OR_RETURN(const char mode, Letter(call, "mode", "ASN"));
  return Svd(call, call.ReadColumnMajor(0), mode != 'N', mode == 'A',
             /*gives_adjoint=*/true);
}

// It takes no wide matrix, so jaxlib passes one row-major, as its transpose.
Lowered CusolverGesvd(Call& call) {
  RETURN_IF_ERROR(call.Expect(1, 5, 2));
  ASSIGN_OR_RETURN(const bool has_vectors, Flag(call, "compute_uv"));
  ASSIGN_OR_RETURN(const bool is_full, Flag(call, "full_matrices"));
  ASSIGN_OR_RETURN(const bool transposed, Flag(call, "transposed"));
  return Svd(call,
             transposed ? call.Transposed(call.ReadRowMajor(0))
                        : call.ReadColumnMajor(0),
             has_vectors, is_full, /*gives_adjoint=*/true, transposed);
}

Lowered CusolverGesvdj(Call& call) {
  RETURN_IF_ERROR(call.Expect(1, 5, 2));
  ASSIGN_OR_RETURN(const bool has_vectors, Flag(call, "compute_uv"));
  ASSIGN_OR_RETURN(const bool is_full, Flag(call, "full_matrices"));
  return Svd(call, call.ReadColumnMajor(0), has_vectors, is_full,
             /*gives_adjoint=*/false);
}

}  // namespace hlocheck::library
