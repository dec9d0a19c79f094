// cuBLAS's and cuBLASLt's products:
//   activation(alpha * dot(A, B) + beta * C + bias)
// XLA tells the library each matrix's layout.
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "hlo/dims.h"
#include "hlo/number_format.h"
#include "interpreter/library/layouts.h"
#include "interpreter/library/lowerings.h"
#include "interpreter/ops/op.h"

namespace hlocheck::library {
namespace {

using enum Opcode;

struct Epilogue {
  std::string_view name;
  bool has_bias = false;
  Activation activation = Activation::kNone;
  // Whether the value before the activation is a second result.
  bool has_aux = false;
};

constexpr Epilogue kEpilogues[] = {
    {"DEFAULT"},
    {"BIAS", true},
    {"RELU", false, Activation::kRelu},
    {"BIAS_RELU", true, Activation::kRelu},
    {"GELU", false, Activation::kGeluByTanh},
    {"BIAS_GELU", true, Activation::kGeluByTanh},
    {"GELU_AUX", false, Activation::kGeluByTanh, true},
    {"BIAS_GELU_AUX", true, Activation::kGeluByTanh, true},
    {"SILU", false, Activation::kSilu},
    {"BIAS_SILU", true, Activation::kSilu},
};

struct Gemm {
  Attributes dot;
  std::complex<double> alpha;
  double beta = 0;
  Epilogue epilogue;

  int64_t matrices() const { return beta != 0 ? 3 : 2; }
};

absl::Status ReadPrecision(Config& config, Attributes& dot) {
  // The library has one precision for both operands.
  Precision highest = Precision::kDefault;
  for (const std::string& word :
       config.Words("precision_config.operand_precision")) {
    if (word != "DEFAULT" && word != "HIGH" && word != "HIGHEST")
      return NotUnderstood(absl::StrCat("precision ", word));
    if (word != "DEFAULT")
      highest = std::max(
          highest, word == "HIGH" ? Precision::kHigh : Precision::kHighest);
  }
  if (highest != Precision::kDefault)
    dot.operand_precision = {highest, highest};

  const std::string name =
      config.Word("precision_config.algorithm", "ALG_UNSET");
  for (int k = 0; const DotAlgorithmInfo& info : DotAlgorithmTable()) {
    dot.dot_algorithm = static_cast<DotAlgorithm>(k++);
    if (absl::AsciiStrToLower(name) == absl::StrCat("alg_", info.name))
      return absl::OkStatus();
  }
  return NotUnderstood(absl::StrCat("algorithm ", name));
}

absl::StatusOr<Gemm> ReadGemm(Call& call) {
  Config& config = call.config;
  // Before 2024 its fields were the whole config.
  if (!config.Has("alpha_real")) config.Enter("gemm_backend_config");
  // The strides only describe the operands to the autotuner.
  config.Ignore({"selected_algorithm", "autotune_workspace_size", "lhs_stride",
                 "rhs_stride", "grad_x", "grad_y"});
  const auto dimensions = [&](std::string_view kind) {
    return config.Integers(
        absl::StrCat("dot_dimension_numbers.", kind, "_dimensions"));
  };
  Gemm gemm = {
      .dot = {.dot = {dimensions("lhs_batch"), dimensions("lhs_contracting"),
                      dimensions("rhs_batch"), dimensions("rhs_contracting")}},
      .alpha = {config.Number("alpha_real"), config.Number("alpha_imag")},
      .beta = config.Number("beta")};
  RETURN_IF_ERROR(ReadPrecision(config, gemm.dot));

  const std::string name = config.Word("epilogue", "DEFAULT");
  const Epilogue* epilogue =
      std::ranges::find(kEpilogues, name, &Epilogue::name);
  if (epilogue == std::end(kEpilogues))
    return NotUnderstood(absl::StrCat("epilogue ", name));
  gemm.epilogue = *epilogue;

  const ElementType type = call.result().type();
  const auto is_whole = [](double x) { return x == std::trunc(x); };
  if ((gemm.alpha.imag() != 0 && !IsComplex(type)) ||
      (!IsInexact(type) &&
       !(is_whole(gemm.alpha.real()) && is_whole(gemm.beta))))
    return NotUnderstood("alpha or beta");
  return gemm;
}

// The library wants a column-major result, and adds the bias to each column.
// For a row-major one XLA has it compute the transpose.
absl::StatusOr<Instruction*> SpreadBias(Call& call, const Gemm& gemm,
                                        Instruction* bias) {
  const Shape& result = call.result();
  const DotDims& dims = gemm.dot.dot;
  const int64_t first_row = std::ssize(dims.lhs_batch);
  const int64_t first_column =
      call.Operand(0)->shape().rank() - std::ssize(dims.lhs_contracting);
  Dims rows;
  Dims columns;
  for (int64_t d = first_row; d < result.rank(); ++d)
    (d < first_column ? rows : columns).push_back(d);
  const bool is_column_major = Product(Pick(result.dims(), columns)) != 1 &&
                               Contains(rows, result.minor_to_major().front());
  const Dims& along = is_column_major ? rows : columns;
  const Dims sizes = Pick(result.dims(), along);
  const int64_t missing = Product(sizes) - bias->shape().element_count();
  if (bias->shape().rank() > 1 || missing < 0)
    return NotUnderstood("bias's length");
  // XLA pads a product but not its bias, so the library reads on past its end.
  if (missing > 0) {
    Instruction* beyond = call.b.Scalar(bias->type(), ops::kPaddingValue);
    bias = call.b.Pad(call.b.Reshape(bias, {bias->shape().element_count()}),
                      beyond, {{.high = missing}});
    RETURN_IF_ERROR(call.b.status());
  }
  if (bias->shape().dims() != sizes) bias = call.b.Reshape(bias, sizes);
  return call.b.Broadcast(bias, result.dims(), along);
}

// The value before the activation. `scales` multiply the product.
absl::StatusOr<Instruction*> Sum(Call& call, const Gemm& gemm, ElementType type,
                                 InstructionSpan scales = {}) {
  Builder& b = call.b;
  const Shape& result = call.result();
  Instruction* sum =
      b.AddWithShape(kDot, Shape(type, result.dims()),
                     {call.Operand(0), call.Operand(1)}, gemm.dot);
  RETURN_IF_ERROR(b.status());
  for (Instruction* scale : scales) sum = b.Binary(kMultiply, sum, scale);
  if (gemm.alpha != 1.0) {
    Literal alpha{Shape(type)};
    alpha.SetComplex(0, gemm.alpha);
    sum = b.Binary(kMultiply, sum, b.Constant(alpha));
  }
  if (gemm.beta != 0) {
    const Shape& c = call.Operand(2)->shape();
    if (c.dims() != result.dims() ||
        !SameOrderInMemory(c.dims(), c.minor_to_major(),
                           result.minor_to_major()))
      return NotUnderstood("third matrix, laid out unlike its result,");
    sum = b.Binary(kAdd, sum,
                   call.Scaled(call.As(type, call.Operand(2)), gemm.beta));
  }
  if (!gemm.epilogue.has_bias) return sum;
  // The library is not told its type.
  Instruction* vector = call.Operand(gemm.matrices() + std::ssize(scales));
  const bool is_scaled = !scales.empty() && result.type() != ElementType::kF16;
  if (vector->type() != (is_scaled ? ElementType::kBF16 : result.type()))
    return NotUnderstood("bias's type");
  vector = call.As(type, vector);
  RETURN_IF_ERROR(b.status());
  ASSIGN_OR_RETURN(Instruction * bias, SpreadBias(call, gemm, vector));
  return b.Binary(kAdd, sum, bias);
}

Lowered Matmul(Call& call, const Gemm& gemm) {
  const Epilogue& epilogue = gemm.epilogue;
  RETURN_IF_ERROR(
      call.Expect(gemm.matrices() + epilogue.has_bias, 1 + epilogue.has_aux));
  const ElementType type = call.result().type();
  const bool is_bare =
      gemm.alpha == 1.0 && gemm.beta == 0 && epilogue.name == "DEFAULT";
  ASSIGN_OR_RETURN(Instruction * sum,
                   Sum(call, gemm, is_bare ? type : EpilogueType(type)));
  InstructionList results = {
      call.As(type, Activate(call, epilogue.activation, sum))};
  if (epilogue.has_aux) {
    call.AssumeLayoutsAssigned();
    results.push_back(
        call.Written(call.As(type, sum), 1, call.result().minor_to_major()));
  }
  return results;
}

}  // namespace

// It has no epilogue, and finds C in its result's memory.
Lowered CublasGemm(Call& call) {
  ASSIGN_OR_RETURN(const Gemm gemm, ReadGemm(call));
  if (gemm.epilogue.name != "DEFAULT") return NotUnderstood("epilogue");
  if (gemm.beta != 0 &&
      std::ranges::count(call.attributes().output_to_operand_aliasing, 2,
                         &Alias::number) == 0)
    return NotUnderstood("third matrix, which its result does not alias,");
  return Matmul(call, gemm);
}

Lowered CublasLtMatmul(Call& call) {
  ASSIGN_OR_RETURN(const Gemm gemm, ReadGemm(call));
  return Matmul(call, gemm);
}

// The operands are A, B, [C], the scales of A and B, [bias], and the scale of
// an f8 result, which saturates. A second result is the greatest magnitude
// before that scale.
Lowered CublasLtMatmulF8(Call& call) {
  ASSIGN_OR_RETURN(const Gemm gemm, ReadGemm(call));
  Builder& b = call.b;
  constexpr char kOneScaleEach[] = "1";
  if (call.config.Word("scale_mode", kOneScaleEach) != kOneScaleEach)
    return NotUnderstood("scale_mode");
  const ElementType type = call.result().type();
  if (gemm.epilogue.has_aux || !IsFloat(type)) return NotUnderstood("result");
  const bool is_f8 = BitWidth(type) == 8;
  const bool gives_greatest = call.config.Flag("damax_output");
  RETURN_IF_ERROR(
      call.Expect(gemm.matrices() + 2 + gemm.epilogue.has_bias + is_f8,
                  1 + gives_greatest));
  const auto scale = [&](int64_t k) { return b.Reshape(call.Operand(k), {}); };

  constexpr ElementType kF32 = ElementType::kF32;
  ASSIGN_OR_RETURN(Instruction * sum,
                   Sum(call, gemm, kF32,
                       {scale(gemm.matrices()), scale(gemm.matrices() + 1)}));
  Instruction* unscaled = Activate(call, gemm.epilogue.activation, sum);
  Instruction* value = unscaled;
  if (is_f8) {
    value = b.Binary(kMultiply, value, scale(call.operand_count() - 1));
    Instruction* low = b.Scalar(kF32, -FormatOf(type).max);
    value = b.Clamp(low, value, b.Scalar(kF32, FormatOf(type).max));
  }
  InstructionList results = {call.As(type, value)};
  if (gives_greatest) {
    Instruction* magnitudes = b.Unary(kAbs, unscaled);
    results.push_back(b.Reduce(magnitudes, b.Scalar(kF32, 0),
                               Sequence(call.result().rank()),
                               b.Combiner(kMaximum, kF32)));
  }
  return results;
}

}  // namespace hlocheck::library
