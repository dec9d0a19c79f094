// cuDNN's convolutions. In each, `window` and `dim_labels` describe the forward
// convolution, and XLA tells the library the layouts.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "hlo/dims.h"
#include "hlo/inference/infer.h"
#include "interpreter/library/lowerings.h"

namespace hlocheck::library {
namespace {

using enum Opcode;

constexpr std::pair<std::string_view, Activation> kActivations[] = {
    {"kNone", Activation::kNone},       {"kRelu", Activation::kRelu},
    {"kRelu6", Activation::kRelu6},     {"kLeakyRelu", Activation::kLeakyRelu},
    {"kElu", Activation::kElu},         {"kTanh", Activation::kTanh},
    {"kSigmoid", Activation::kSigmoid},
};

struct Epilogue {
  double scale;
  double side_scale;
  double slope;
  Activation activation = Activation::kNone;
};

absl::StatusOr<Epilogue> ReadEpilogue(Config& config) {
  // Before 2024 its fields were the whole config.
  if (!config.Has("conv_result_scale"))
    config.Enter("cudnn_conv_backend_config");
  config.Ignore({"algorithm"});
  Epilogue epilogue = {config.Number("conv_result_scale"),
                       config.Number("side_input_scale"),
                       config.Number("leakyrelu_alpha")};
  const std::string mode = config.Word("activation_mode", "kNone");
  for (const auto& [name, activation] : kActivations) {
    epilogue.activation = activation;
    if (name == mode) return epilogue;
  }
  return NotUnderstood(absl::StrCat("activation ", mode));
}

// The library is told only the first operand's type.
absl::Status ExpectType(const Call& call, int64_t k, ElementType type) {
  return call.Operand(k)->type() == type ? absl::OkStatus()
                                         : NotUnderstood("operand's type");
}

absl::Status ExpectBare(Call& call) {
  RETURN_IF_ERROR(call.Expect(2, 1));
  RETURN_IF_ERROR(ExpectType(call, 1, call.Operand(0)->type()));
  ASSIGN_OR_RETURN(const Epilogue epilogue, ReadEpilogue(call.config));
  return epilogue.scale == 1 && epilogue.side_scale == 0 &&
                 epilogue.activation == Activation::kNone
             ? absl::OkStatus()
             : NotUnderstood("scale or activation");
}

Attributes Forward(const Call& call) {
  const Attributes& own = call.attributes();
  return {.window = own.window,
          .convolution = own.convolution,
          .feature_group_count = own.feature_group_count,
          .batch_group_count = own.batch_group_count,
          .operand_precision = own.operand_precision};
}

// The forward convolution, of which the call is to be a gradient.
absl::StatusOr<Attributes> CheckedForward(const Call& call, const Shape& input,
                                          const Shape& filter,
                                          const Shape& output) {
  Attributes forward = Forward(call);
  Instruction x(kParameter, input);
  Instruction w(kParameter, filter);
  const absl::StatusOr<Shape> inferred =
      InferShape(Instruction(kConvolution, output, {&x, &w}, forward));
  if (!inferred.ok() || inferred->dims() != output.dims() ||
      forward.batch_group_count != 1 || output.element_count() == 0 ||
      std::ranges::count(forward.window, 1, &WindowDim::base_dilation) !=
          std::ssize(forward.window))
    return NotUnderstood("window");
  return forward;
}

int64_t Dilated(int64_t size, int64_t dilation) {
  return (size - 1) * dilation + 1;
}

// Moves the groups from the filter's output features to its input features.
Instruction* Regrouped(Builder& b, Instruction* filter,
                       const ConvolutionDims& dims, int64_t groups) {
  const int64_t output = dims.kernel_output_feature;
  const int64_t input = dims.kernel_input_feature;
  Dims merged = filter->shape().dims();
  merged[output] /= groups;
  Dims split = merged;
  split.insert(split.begin() + output, groups);
  merged[input] *= groups;
  Dims order = OtherDims(std::ssize(split), {output});
  order.insert(order.begin() + input, output);
  return b.Reshape(b.Transpose(b.Reshape(filter, split), order), merged);
}

}  // namespace

// A product of s8 is summed in s32, and saturates if the result is s8.
Lowered CudnnForward(Call& call) {
  RETURN_IF_ERROR(ExpectBare(call));
  const ElementType type = call.result().type();
  const bool is_s8 = call.Operand(0)->type() == ElementType::kS8;
  Instruction* sum = call.b.AddWithShape(
      kConvolution,
      Shape(is_s8 ? ElementType::kS32 : type, call.result().dims()),
      {call.Operand(0), call.Operand(1)}, Forward(call));
  if (is_s8 && type == ElementType::kS8)
    sum = call.With(kMinimum, call.With(kMaximum, sum, INT8_MIN), INT8_MAX);
  return InstructionList{call.As(type, sum)};
}

// activation(scale * conv + side_scale * side + bias), of the operands input,
// filter, bias and [side].
Lowered CudnnBiasActivationForward(Call& call) {
  Builder& b = call.b;
  ASSIGN_OR_RETURN(const Epilogue epilogue, ReadEpilogue(call.config));
  const bool has_side = epilogue.side_scale != 0 || call.operand_count() > 3;
  RETURN_IF_ERROR(call.Expect(3 + has_side, 1));
  const Shape& result = call.result();
  // How the library rounds a float to s8 is not in XLA's source.
  if (!IsFloat(result.type())) return NotUnderstood("integer result");
  const ElementType type = EpilogueType(result.type());
  const ElementType input = call.Operand(0)->type();
  const bool is_integer = IsInteger(input);
  RETURN_IF_ERROR(ExpectType(call, 1, input));
  RETURN_IF_ERROR(ExpectType(call, 2, is_integer ? ElementType::kF32 : input));

  Instruction* sum = b.AddWithShape(
      kConvolution, Shape(is_integer ? ElementType::kS32 : type, result.dims()),
      {call.Operand(0), call.Operand(1)}, Forward(call));
  sum = call.Scaled(call.As(type, sum), epilogue.scale);
  sum = b.Binary(kAdd, sum,
                 b.Broadcast(call.As(type, call.Operand(2)), result.dims(),
                             {call.attributes().convolution.output_feature}));
  if (epilogue.side_scale != 0) {
    if (!Compatible(call.Operand(3)->shape(), result))
      return NotUnderstood("side input's shape");
    // It has the result's descriptor.
    Instruction* side = call.Read(3, result.minor_to_major());
    sum = b.Binary(kAdd, sum,
                   call.Scaled(call.As(type, side), epilogue.side_scale));
  }
  return InstructionList{call.As(
      result.type(), Activate(call, epilogue.activation, sum, epilogue.slope))};
}

// Of the output's gradient and the filter: the reversed filter slides over that
// gradient, which has holes where the stride skipped.
Lowered CudnnBackwardInput(Call& call) {
  RETURN_IF_ERROR(ExpectBare(call));
  Instruction* gradient = call.Operand(0);
  Instruction* filter = call.Operand(1);
  const Shape& input = call.result();
  ASSIGN_OR_RETURN(
      Attributes backward,
      CheckedForward(call, input, filter->shape(), gradient->shape()));
  ConvolutionDims& dims = backward.convolution;
  Dims reversed;
  for (size_t d = 0; d < backward.window.size(); ++d) {
    const WindowDim forward = backward.window[d];
    const int64_t reach = Dilated(forward.size, forward.window_dilation) - 1;
    const int64_t spread =
        Dilated(gradient->shape().dim(dims.output_spatial[d]), forward.stride);
    backward.window[d] = {
        .size = forward.size,
        .pad_low = reach - forward.pad_low,
        .pad_high = input.dim(dims.input_spatial[d]) + forward.pad_low - spread,
        .base_dilation = forward.stride,
        .window_dilation = forward.window_dilation};
    if (!forward.reversed) reversed.push_back(dims.kernel_spatial[d]);
  }
  if (backward.feature_group_count > 1)
    filter = Regrouped(call.b, filter, dims, backward.feature_group_count);
  std::swap(dims.input_batch, dims.output_batch);
  std::swap(dims.input_feature, dims.output_feature);
  std::swap(dims.input_spatial, dims.output_spatial);
  std::swap(dims.kernel_input_feature, dims.kernel_output_feature);
  return InstructionList{call.b.AddWithShape(
      kConvolution, input, {gradient, call.b.Reverse(filter, reversed)},
      std::move(backward))};
}

// Of the input and the output's gradient: that gradient slides over the input,
// summing over the batch.
Lowered CudnnBackwardFilter(Call& call) {
  RETURN_IF_ERROR(ExpectBare(call));
  Instruction* input = call.Operand(0);
  Instruction* gradient = call.Operand(1);
  ASSIGN_OR_RETURN(
      Attributes backward,
      CheckedForward(call, input->shape(), call.result(), gradient->shape()));
  const ConvolutionDims dims = backward.convolution;
  Dims reversed;
  for (size_t d = 0; d < backward.window.size(); ++d) {
    const WindowDim forward = backward.window[d];
    const int64_t size = gradient->shape().dim(dims.output_spatial[d]);
    const int64_t padded = Dilated(forward.size, forward.window_dilation) +
                           Dilated(size, forward.stride) - 1;
    backward.window[d] = {.size = size,
                          .stride = forward.window_dilation,
                          .pad_low = forward.pad_low,
                          .pad_high = padded - forward.pad_low -
                                      input->shape().dim(dims.input_spatial[d]),
                          .window_dilation = forward.stride};
    if (forward.reversed) reversed.push_back(dims.kernel_spatial[d]);
  }
  backward.convolution = {.input_batch = dims.input_feature,
                          .input_feature = dims.input_batch,
                          .input_spatial = dims.input_spatial,
                          .kernel_input_feature = dims.output_batch,
                          .kernel_output_feature = dims.output_feature,
                          .kernel_spatial = dims.output_spatial,
                          .output_batch = dims.kernel_input_feature,
                          .output_feature = dims.kernel_output_feature,
                          .output_spatial = dims.kernel_spatial};
  std::swap(backward.feature_group_count, backward.batch_group_count);
  return InstructionList{call.b.Reverse(
      call.b.AddWithShape(kConvolution, call.result(), {input, gradient},
                          std::move(backward)),
      reversed)};
}

}  // namespace hlocheck::library
