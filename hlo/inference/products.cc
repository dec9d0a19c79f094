// Shape rules of the dots and of convolution.
#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>

#include "hlo/dims.h"
#include "hlo/inference/rules.h"
#include "hlo/number_format.h"

namespace hlocheck::inference {
namespace {

// Orders types by range, then by precision.
auto Breadth(ElementType type) {
  const bool inexact = IsInexact(type);
  return std::tuple(IsComplex(type), inexact ? FormatOf(type).exponent_bits : 0,
                    inexact ? FormatOf(type).mantissa_bits : 0,
                    type != ElementType::kPred, BitWidth(type), IsSigned(type));
}

// A product may be asked for any element type.
ElementType ProductType(const Op& op) {
  if (op.written().is_array()) return op.written().type();
  const ElementType lhs = op.operand(0).type();
  const ElementType rhs = op.operand(1).type();
  return lhs == rhs || Breadth(lhs) >= Breadth(rhs) ? lhs : rhs;
}

absl::Status ExpectPaired(const Op& op, std::string_view what, DimSpan lhs_dims,
                          DimSpan rhs_dims) {
  const Shape& lhs = op.operand(0);
  const Shape& rhs = op.operand(1);
  if (Pick(lhs.dims(), lhs_dims) == Pick(rhs.dims(), rhs_dims)) {
    return absl::OkStatus();
  }
  return Invalid(what, " dimensions ", lhs_dims, " of ", lhs,
                 " differ from dimensions ", rhs_dims, " of ", rhs);
}

absl::Status CheckDotDims(const Op& op) {
  const DotDims& dims = op.attributes().dot;
  RETURN_IF_ERROR(ExpectDistinctDims("lhs_batch_dims and lhs_contracting_dims",
                                     {dims.lhs_batch, dims.lhs_contracting},
                                     op.operand(0).rank()));
  RETURN_IF_ERROR(ExpectDistinctDims("rhs_batch_dims and rhs_contracting_dims",
                                     {dims.rhs_batch, dims.rhs_contracting},
                                     op.operand(1).rank()));
  RETURN_IF_ERROR(ExpectPaired(op, "batch", dims.lhs_batch, dims.rhs_batch));
  return ExpectPaired(op, "contracting", dims.lhs_contracting,
                      dims.rhs_contracting);
}

Dims FreeLhsDims(const Op& op) {
  const DotDims& dims = op.attributes().dot;
  return OtherDims(op.operand(0).rank(), dims.lhs_batch, dims.lhs_contracting);
}

// After `result`: the batch dimensions, and each side's free ones.
Shape DotResult(const Op& op, ResultDims result, DimSpan rhs_group) {
  const DotDims& dims = op.attributes().dot;
  const Shape& rhs = op.operand(1);
  result.AddFrom(op.operand(0), dims.lhs_batch);
  result.AddFrom(op.operand(0), FreeLhsDims(op));
  result.AddFrom(rhs, OtherDims(rhs.rank(), dims.rhs_batch,
                                Concat(dims.rhs_contracting, rhs_group)));
  return result.Of(ProductType(op));
}

// The group sizes are one vector, or one for each index into the batch
// dimensions and those of the ragged dimension's kind that precede it.
absl::Status CheckGroupSizes(const Op& op, int64_t ragged) {
  const DotDims& dims = op.attributes().dot;
  const Shape& sizes = op.operand(2);
  if (!IsInteger(sizes.type()) || sizes.rank() == 0) {
    return Invalid("the group sizes must be a list of integers, not ", sizes);
  }
  if (sizes.rank() == 1) return absl::OkStatus();
  Dims leading = Concat(dims.lhs_batch, Contains(dims.lhs_contracting, ragged)
                                            ? dims.lhs_contracting
                                            : FreeLhsDims(op));
  leading.resize(IndexOf(leading, ragged));
  const Dims expected =
      Concat(Pick(op.operand(0).dims(), leading), {sizes.dims().back()});
  return ExpectShape("the group sizes", sizes, Shape(sizes.type(), expected));
}

// A scale has one element for each block of its operand.
absl::Status CheckScale(const Shape& operand, const Shape& scale,
                        DimSpan contracting) {
  // A single bf16 stands for no scaling.
  if (operand.type() == ElementType::kBF16 && scale.type() == operand.type() &&
      scale.CheckedElementCount() == 1) {
    return absl::OkStatus();
  }
  if (contracting.size() != 1) {
    return Invalid("a scaled operand needs one contracting dimension");
  }
  bool divides = scale.rank() == operand.rank();
  for (int64_t d = 0; divides && d < operand.rank(); ++d) {
    divides = scale.dim(d) > 0 && operand.dim(d) % scale.dim(d) == 0;
  }
  if (divides) return absl::OkStatus();
  return Invalid("the scale ", scale, " does not divide ", operand,
                 " into blocks");
}

absl::Status CheckLabels(std::string_view what, int64_t first, int64_t second,
                         DimSpan spatial, int64_t rank) {
  if (std::ssize(spatial) + 2 != rank) {
    return Invalid(what, " name ", std::ssize(spatial) + 2, " dimensions, not ",
                   rank);
  }
  return ExpectDistinctDims(what, {{first, second}, spatial}, rank);
}

absl::Status CheckConvolutionDims(const Op& op) {
  const ConvolutionDims& dims = op.attributes().convolution;
  const int64_t rank = op.operand(0).rank();
  if (op.operand(1).rank() != rank) {
    return Invalid(op.operand(0), " and ", op.operand(1), " differ in rank");
  }
  RETURN_IF_ERROR(CheckLabels("the input's dim_labels", dims.input_batch,
                              dims.input_feature, dims.input_spatial, rank));
  RETURN_IF_ERROR(
      CheckLabels("the kernel's dim_labels", dims.kernel_input_feature,
                  dims.kernel_output_feature, dims.kernel_spatial, rank));
  RETURN_IF_ERROR(CheckLabels("the output's dim_labels", dims.output_batch,
                              dims.output_feature, dims.output_spatial, rank));
  Dims window_sizes;
  for (const WindowDim& window : op.attributes().window) {
    window_sizes.push_back(window.size);
  }
  if (window_sizes != Pick(op.operand(1).dims(), dims.kernel_spatial)) {
    return Invalid("the window's sizes ", window_sizes,
                   " differ from dimensions ", dims.kernel_spatial,
                   " of the kernel ", op.operand(1));
  }
  return absl::OkStatus();
}

absl::Status CheckGroups(const Op& op) {
  const ConvolutionDims& dims = op.attributes().convolution;
  const Shape& input = op.operand(0);
  const Shape& kernel = op.operand(1);
  const int64_t feature_groups = op.attributes().feature_group_count;
  const int64_t batch_groups = op.attributes().batch_group_count;
  if (std::min(feature_groups, batch_groups) != 1) {
    return Invalid(
        "one of feature_group_count and batch_group_count must be "
        "1, and the other positive");
  }
  const int64_t features = input.dim(dims.input_feature);
  if (features % feature_groups != 0 ||
      features / feature_groups != kernel.dim(dims.kernel_input_feature)) {
    return Invalid("the ", features, " features of ", input, " are not ",
                   feature_groups, " times the input features of the kernel ",
                   kernel);
  }
  if (input.dim(dims.input_batch) % batch_groups != 0) {
    return Invalid("the batch of ", input, " does not divide into ",
                   batch_groups, " groups");
  }
  const int64_t groups = std::max(feature_groups, batch_groups);
  if (kernel.dim(dims.kernel_output_feature) % groups != 0) {
    return Invalid("the output features of the kernel ", kernel,
                   " do not divide into ", groups, " groups");
  }
  return absl::OkStatus();
}

// What operand `i` is once the zeros are filled in.
Inferred DenseOperand(const Op& op, int64_t i,
                      const std::optional<Sparsity>& sparsity) {
  const bool is_pair = sparsity && op.operand(i).elements().size() == 2;
  const Shape& stored = is_pair ? op.operand(i).element(0) : op.operand(i);
  if (!stored.is_array() || !stored.CheckedElementCount()) {
    return Invalid("works on bounded arrays, not on ", stored);
  }
  if (!sparsity) return stored;
  if (!is_pair && (sparsity->idx < 2 || sparsity->idx >= op.arity() ||
                   !IsInteger(op.operand(sparsity->idx).type()))) {
    return Invalid("idx=", sparsity->idx, " names no operand of indices");
  }
  RETURN_IF_ERROR(ExpectDistinctDims("sparsity_config", {{sparsity->dimension}},
                                     stored.rank()));
  int64_t size = stored.dim(sparsity->dimension);
  if (sparsity->nonzero < 1 || sparsity->block < sparsity->nonzero ||
      size % sparsity->nonzero != 0 ||
      __builtin_mul_overflow(size / sparsity->nonzero, sparsity->block,
                             &size)) {
    return Invalid("the sparsity does not suit ", stored);
  }
  return Resized(stored, sparsity->dimension, size);
}

}  // namespace

Inferred Dot(const Op& op) {
  RETURN_IF_ERROR(CheckDotDims(op));
  return DotResult(op, ResultDims(), /*rhs_group=*/{});
}

Inferred RaggedDot(const Op& op) {
  RETURN_IF_ERROR(CheckDotDims(op));
  const DotDims& dims = op.attributes().dot;
  const Shape& rhs = op.operand(1);
  if (dims.lhs_ragged.size() != 1) {
    return Invalid("lhs_ragged_dims must name one dimension");
  }
  RETURN_IF_ERROR(ExpectDistinctDims("lhs_ragged_dims", {dims.lhs_ragged},
                                     op.operand(0).rank()));
  const int64_t ragged = dims.lhs_ragged[0];
  RETURN_IF_ERROR(CheckGroupSizes(op, ragged));
  const int64_t groups = op.operand(2).dims().back();

  // Groups of rows each have a matrix of their own in the right operand.
  const bool groups_rows = Contains(FreeLhsDims(op), ragged);
  if (dims.rhs_group.size() != (groups_rows ? 1 : 0)) {
    return Invalid(
        "rhs_group_dims must name one dimension if the ragged one "
        "is free, and none otherwise");
  }
  RETURN_IF_ERROR(ExpectDistinctDims(
      "rhs_group_dims, rhs_batch_dims and rhs_contracting_dims",
      {dims.rhs_group, dims.rhs_batch, dims.rhs_contracting}, rhs.rank()));
  if (groups_rows && rhs.dim(dims.rhs_group[0]) != groups) {
    return Invalid("dimension ", dims.rhs_group[0], " of ", rhs,
                   " is not the number of groups, ", groups);
  }
  ResultDims leading;
  if (Contains(dims.lhs_contracting, ragged)) leading.Add(groups);
  return DotResult(op, leading, dims.rhs_group);
}

Inferred ScaledDot(const Op& op) {
  const DotDims& dims = op.attributes().dot;
  RETURN_IF_ERROR(
      CheckScale(op.operand(0), op.operand(2), dims.lhs_contracting));
  RETURN_IF_ERROR(
      CheckScale(op.operand(1), op.operand(3), dims.rhs_contracting));
  if (op.operand(2).is_scalar() && op.operand(3).is_scalar()) {
    return Invalid("at least one scale must not be a scalar");
  }
  return Dot(op);
}

Inferred Convolution(const Op& op) {
  RETURN_IF_ERROR(CheckConvolutionDims(op));
  RETURN_IF_ERROR(CheckGroups(op));
  const Attributes& attributes = op.attributes();
  const ConvolutionDims& dims = attributes.convolution;
  const Shape& input = op.operand(0);
  Dims sizes(input.rank());
  sizes[dims.output_batch] =
      input.dim(dims.input_batch) / attributes.batch_group_count;
  sizes[dims.output_feature] = op.operand(1).dim(dims.kernel_output_feature);
  for (size_t i = 0; i < attributes.window.size(); ++i) {
    ASSIGN_OR_RETURN(
        sizes[dims.output_spatial[i]],
        WindowCount(input.dim(dims.input_spatial[i]), attributes.window[i]));
  }
  const Shape result(ProductType(op), sizes);
  return input.is_dynamic(dims.input_batch)
             ? result.WithDynamic(dims.output_batch)
             : result;
}

Inferred SparseConvolution(const Op& op) {
  RETURN_IF_ERROR(op.ExpectAtLeast(2));
  const Spelled<SparsityConfig>& config = op.attributes().sparsity_config;
  if (!config) return Invalid("needs a sparsity_config");
  ASSIGN_OR_RETURN(const Shape lhs, DenseOperand(op, 0, config->lhs));
  ASSIGN_OR_RETURN(const Shape rhs, DenseOperand(op, 1, config->rhs));
  Instruction input(Opcode::kParameter, lhs);
  Instruction kernel(Opcode::kParameter, rhs);
  Instruction dense = op.instruction();
  dense.mutable_operands() = {&input, &kernel};
  return Convolution(Op(dense, nullptr));
}

}  // namespace hlocheck::inference
