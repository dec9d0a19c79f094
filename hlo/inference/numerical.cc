// Shape rules of batch normalisation, linear algebra, FFT, top-k and the random
// number generators.
#include <cstdint>

#include "hlo/inference/rules.h"

namespace hlocheck::inference {
namespace {

absl::Status ExpectSquareMatrices(const Shape& shape) {
  const int64_t rank = shape.rank();
  if (rank >= 2 && shape.dim(rank - 2) == shape.dim(rank - 1)) {
    return absl::OkStatus();
  }
  return Invalid("the last two dimensions of ", shape, " must make a square");
}

// A real signal's spectrum is symmetric, so only half of it is kept.
int64_t HalfSpectrum(int64_t length) {
  return length == 0 ? 0 : length / 2 + 1;
}

absl::StatusOr<ElementType> FftResultType(FftType kind, ElementType type) {
  if (kind != FftType::kRfft && IsComplex(type)) {
    return kind == FftType::kIrfft ? RealType(type) : type;
  }
  if (kind == FftType::kRfft) {
    if (type == ElementType::kF32) return ElementType::kC64;
    if (type == ElementType::kF64) return ElementType::kC128;
  }
  return Invalid("this fft_type does not take ", type);
}

}  // namespace

// After the operand come vectors with one element a feature and, for the
// gradient, lastly the gradient of the output.
Inferred BatchNorm(const Op& op) {
  RETURN_IF_ERROR(op.ExpectAcceptedType());
  Shape operand = Like(op.operand(0));
  const int64_t feature = op.attributes().feature_index;
  RETURN_IF_ERROR(
      ExpectDistinctDims("feature_index", {{feature}}, operand.rank()));
  const Shape vector(operand.type(), {operand.dim(feature)});
  for (int64_t i = 1; i < op.arity(); ++i) {
    RETURN_IF_ERROR(
        op.opcode() == Opcode::kBatchNormGrad && i == op.arity() - 1
            ? ExpectShape("the output's gradient", op.operand(i), operand)
            : ExpectShape("a per-feature operand", op.operand(i), vector));
  }
  if (op.opcode() == Opcode::kBatchNormInference) return operand;
  return Shape::Tuple({operand, vector, vector});
}

Inferred Cholesky(const Op& op) {
  RETURN_IF_ERROR(op.ExpectAcceptedType());
  RETURN_IF_ERROR(ExpectSquareMatrices(op.operand(0)));
  return Like(op.operand(0));
}

Inferred TriangularSolve(const Op& op) {
  const Shape& a = op.operand(0);
  const Shape& b = op.operand(1);
  RETURN_IF_ERROR(op.ExpectAcceptedType());
  RETURN_IF_ERROR(ExpectSameType(a, b));
  RETURN_IF_ERROR(ExpectSquareMatrices(a));
  // The one dimension of b that a does not fix counts the right-hand sides.
  const int64_t free = a.rank() - (op.attributes().left_side ? 1 : 2);
  if (b.rank() != a.rank() ||
      b.dims() != Resized(a, free, b.dim(free)).dims()) {
    return Invalid(a, " and ", b, " may differ only in dimension ", free);
  }
  return Like(b);
}

Inferred Fft(const Op& op) {
  const Shape& operand = op.operand(0);
  const FftType kind = op.attributes().fft_type;
  const Dims& lengths = op.attributes().fft_length;
  const int64_t count = std::ssize(lengths);
  if (count < 1 || count > 3 || count > operand.rank() || lengths.back() < 0) {
    return Invalid("fft_length=", lengths,
                   " must give the lengths of 1 to 3 dimensions of ", operand);
  }
  ASSIGN_OR_RETURN(const ElementType type, FftResultType(kind, operand.type()));
  Dims expected = lengths;
  if (kind == FftType::kIrfft) expected.back() = HalfSpectrum(lengths.back());
  const DimSpan transformed = DimSpan(operand.dims()).last(count);
  // XLA also lets an empty signal have a spectrum of one element.
  const bool is_empty_signal =
      kind == FftType::kIrfft && lengths.back() == 0 && transformed.back() == 1;
  if (is_empty_signal) expected.back() = 1;
  if (transformed != DimSpan(expected)) {
    return Invalid("fft_length=", lengths, " needs last dimensions ", expected,
                   ", but the operand is ", operand);
  }
  const int64_t last =
      kind == FftType::kRfft ? HalfSpectrum(lengths.back()) : lengths.back();
  return Resized(operand, operand.rank() - 1, last).WithType(type);
}

Inferred Topk(const Op& op) {
  const Shape& operand = op.operand(0);
  const int64_t k = op.attributes().k;
  if (operand.rank() == 0 || k < 0 || k > operand.dims().back()) {
    return Invalid("cannot take k=", k, " from the last dimension of ",
                   operand);
  }
  const Shape values = Resized(operand, operand.rank() - 1, k);
  return Shape::Tuple({values, values.WithType(ElementType::kS32)});
}

Inferred Rng(const Op& op) {
  if (op.arity() != 2) return Invalid("takes 2 operands, not ", op.arity());
  const ElementType type = op.written().type();
  for (int64_t i = 0; i < 2; ++i) {
    RETURN_IF_ERROR(ExpectShape("each operand", op.operand(i), Shape(type)));
  }
  const bool is_normal = op.attributes().distribution == Distribution::kNormal;
  if (is_normal ? !IsFloat(type) : IsComplex(type)) {
    return Invalid("this distribution has no meaning on ", type);
  }
  return op.written();
}

// The result is the new state and the bits, or the bits alone.
Inferred RngBitGenerator(const Op& op) {
  const Shape& result = op.written();
  if (result.is_array()) return result;
  if (!result.is_tuple() || result.elements().size() != 2 ||
      !result.element(1).is_array()) {
    return Invalid("the result must be a state and an array, but is ", result);
  }
  RETURN_IF_ERROR(
      ExpectShape("the new state", result.element(0), op.operand(0)));
  return result;
}

}  // namespace hlocheck::inference
