// The calls of oneDNN that XLA's CPU compiler makes on request. XLA tells the
// library the layouts.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "hlo/dims.h"
#include "interpreter/library/lowerings.h"

namespace hlocheck::library {
namespace {

using enum Opcode;

constexpr std::pair<std::string_view, Activation> kActivations[] = {
    {"RELU", Activation::kRelu},
    {"RELU6", Activation::kRelu6},
    {"ELU", Activation::kElu},
    {"TANH", Activation::kTanh},
    {"SIGMOID", Activation::kSigmoid},
    {"SWISH", Activation::kSilu},
    {"GELU_TANH", Activation::kGeluByTanh},
    {"GELU_ERF", Activation::kGeluByErf},
};

// The order of a folded transpose, which counts from 1.
Dims LessOne(Config& config, std::string_view name) {
  Dims list = config.Integers(name);
  for (int64_t& number : list) --number;
  return list;
}

// The last `count` of `rank` dimensions.
Dims LastDims(int64_t rank, int64_t count) {
  return OtherDims(rank, Sequence(std::max<int64_t>(0, rank - count)));
}

bool IsAddition(const std::string& op) {
  return op == "BIAS" || op == "BINARY_ADD" || op == "SUM";
}

// Applies the fused ops to `value`. Each addition takes the next operand, which
// lies along the last dimensions or, if it is a vector, along `features`.
Lowered WithFusedOps(Call& call, Instruction* value, int64_t features) {
  Builder& b = call.b;
  std::vector<std::string> ops = call.config.Words("fusions.ops");
  const std::vector<double> factors = call.config.Numbers("fusions.alpha");
  call.config.Ignore({"optimization_config.user_scratchpad",
                      "optimization_config.bias_broadcast"});
  RETURN_IF_ERROR(call.Expect(2 + std::ranges::count_if(ops, IsAddition), 1));
  if (std::ranges::count(ops, "LINEAR") != std::ssize(factors) ||
      std::ranges::count(ops, "BIAS") > 1)
    return NotUnderstood("list of fused ops");
  const Shape& result = call.result();
  const auto operand_at = [&](ptrdiff_t place) {
    return 2 + std::count_if(ops.begin(), ops.begin() + place, IsAddition);
  };
  // SUM adds what it finds in the result's memory.
  const auto is_in_result = [&](ptrdiff_t place) {
    return call.Operand(operand_at(place))->shape() == result &&
           std::ranges::count(call.attributes().output_to_operand_aliasing,
                              operand_at(place), &Alias::number) > 0;
  };
  const auto plus = [&](Instruction* sum, ptrdiff_t place) {
    Instruction* term = call.Operand(operand_at(place));
    const int64_t rank = term->shape().rank();
    return b.Binary(kAdd, sum, call.As(EpilogueType(result.type()), term),
                    rank == 1 ? Dims{features} : LastDims(result.rank(), rank));
  };
  // The bias belongs to the product, wherever it is listed.
  if (const auto bias = std::ranges::find(ops, "BIAS"); bias != ops.end())
    value = plus(value, bias - ops.begin());
  auto factor = factors.begin();
  for (ptrdiff_t place = 0; place < std::ssize(ops); ++place) {
    const std::string& op = ops[place];
    const auto* activation = std::ranges::find(
        kActivations, op, &std::pair<std::string_view, Activation>::first);
    if (activation != std::end(kActivations)) {
      value = Activate(call, activation->second, value);
    } else if (op == "LINEAR") {
      value = call.Scaled(value, *factor++);
    } else if (op == "BINARY_ADD" || (op == "SUM" && is_in_result(place))) {
      value = plus(value, place);
    } else if (op != "BIAS") {
      return NotUnderstood(absl::StrCat("fused op ", op));
    }
  }
  return InstructionList{call.As(result.type(), value)};
}

Instruction* Fold(Call& call, Opcode opcode, Instruction* x, int64_t dimension,
                  double init) {
  Builder& b = call.b;
  if (!b.ok()) return nullptr;
  return b.Broadcast(b.Reduce(x, b.Scalar(x->type(), init), {dimension},
                              b.Combiner(opcode, x->type())),
                     x->shape().dims(),
                     OtherDims(x->shape().rank(), {dimension}));
}

}  // namespace

Lowered OneDnnMatmul(Call& call) {
  Config& config = call.config;
  config.Enter("onednn_matmul_config");
  const Shape& result = call.result();
  const int64_t rank = result.rank();
  if (call.operand_count() < 2 || rank < 2) return NotUnderstood("rank");
  // Transposes that were folded into the call.
  const auto operand = [&](int64_t k, std::string_view name) {
    const Dims order =
        LessOne(config, absl::StrCat(name, ".tensor.dimensions"));
    return order.empty() ? call.Operand(k)
                         : call.b.Transpose(call.Operand(k), order);
  };
  Dims order = LessOne(config, "result.tensor.dimensions");
  if (order.empty()) order = Sequence(rank);
  if (!IsPermutation(order) || std::ssize(order) != rank)
    return NotUnderstood("result's dimensions");

  const Dims batch = Sequence(rank - 2);
  Instruction* product = call.b.AddWithShape(
      kDot, Shape(EpilogueType(result.type()), Pick(result.dims(), order)),
      {operand(0, "lhs"), operand(1, "rhs")},
      {.dot = {batch,
               {rank - 1 - config.Flag("transpose_a")},
               batch,
               {rank - 2 + config.Flag("transpose_b")}}});
  if (order != Sequence(rank)) {
    if (call.operand_count() > 2) return NotUnderstood("result's dimensions");
    product = call.b.Transpose(product, InversePermutation(order));
  }
  return WithFusedOps(call, product, rank - 1);
}

Lowered OneDnnConvolution(Call& call) {
  Config& config = call.config;
  config.Enter("onednn_conv_config");
  // These repeat the shapes.
  config.Ignore({"dims", "input.dims", "kernel.dims", "output.dims",
                 "kernel.filter.shape"});
  if (call.operand_count() < 2) return NotUnderstood("number of operands");
  Attributes attributes = {
      .convolution = {config.Integer("input.data.batch_dim"),
                      config.Integer("input.data.feature_dim"),
                      config.Integers("input.data.spatial_dims"),
                      config.Integer("kernel.filter.input_feature_dim"),
                      config.Integer("kernel.filter.output_feature_dim"),
                      config.Integers("kernel.filter.spatial_dims"),
                      config.Integer("output.data.batch_dim"),
                      config.Integer("output.data.feature_dim"),
                      config.Integers("output.data.spatial_dims")},
      .feature_group_count = config.Integer("feature_groups")};
  const Dims strides = config.Integers("window.strides");
  const Dims low = config.Integers("window.pad_left");
  const Dims high = config.Integers("window.pad_right");
  const Dims dilations = config.Integers("window.window_dilations");
  const Shape& kernel = call.Operand(1)->shape();
  for (size_t k = 0; const int64_t d : attributes.convolution.kernel_spatial) {
    if (d < 0 || d >= kernel.rank() ||
        k >= std::min(
                 {strides.size(), low.size(), high.size(), dilations.size()}))
      return NotUnderstood("window");
    attributes.window.push_back(
        {kernel.dim(d), strides[k], low[k], high[k], 1, dilations[k]});
    ++k;
  }
  const Shape& result = call.result();
  return WithFusedOps(
      call,
      call.b.AddWithShape(kConvolution,
                          Shape(EpilogueType(result.type()), result.dims()),
                          {call.Operand(0), call.Operand(1)}, attributes),
      attributes.convolution.output_feature);
}

Lowered OneDnnSoftmax(Call& call) {
  RETURN_IF_ERROR(call.Expect(1, 1, 1));
  Builder& b = call.b;
  const int64_t axis =
      call.config.Integer("onednn_softmax_config.softmax_axis");
  const ElementType type = call.result().type();
  Instruction* x = call.As(EpilogueType(type), call.Operand(0));
  Instruction* weights =
      b.Unary(kExponential,
              b.Binary(kSubtract, x, Fold(call, kMaximum, x, axis, -INFINITY)));
  return InstructionList{call.As(
      type, b.Binary(kDivide, weights, Fold(call, kAdd, weights, axis, 0)))};
}

// Along the last dimension, with a scale and a shift.
Lowered OneDnnLayerNorm(Call& call) {
  RETURN_IF_ERROR(call.Expect(3, 1, 1));
  Builder& b = call.b;
  call.config.Enter("onednn_layer_norm_config");
  if (call.config.Word("rescale", "") != "SCALE_AND_SHIFT")
    return NotUnderstood("rescale");
  if (call.Operand(1)->type() != ElementType::kF32 ||
      call.Operand(2)->type() != ElementType::kF32)
    return NotUnderstood("scale's or shift's type");
  const auto epsilon = std::bit_cast<float>(
      static_cast<int32_t>(call.config.Integer("epsilon_typecast")));
  const Shape& result = call.result();
  const ElementType type = EpilogueType(result.type());
  const int64_t last = result.rank() - 1;
  const auto mean = [&](Instruction* x) {
    return call.With(kDivide, Fold(call, kAdd, x, last, 0), result.dim(last));
  };
  const auto vector = [&](int64_t k) {
    return call.As(type, b.Reshape(call.Operand(k), {result.dim(last)}));
  };
  Instruction* x = call.As(type, call.Operand(0));
  x = b.Binary(kSubtract, x, mean(x));
  Instruction* variance = mean(b.Binary(kMultiply, x, x));
  x = b.Binary(kMultiply, x,
               b.Unary(kRsqrt, call.With(kAdd, variance, epsilon)));
  x = b.Binary(kMultiply, x, vector(1), {last});
  return InstructionList{
      call.As(result.type(), b.Binary(kAdd, x, vector(2), {last}))};
}

}  // namespace hlocheck::library
