// Dots and convolutions.
#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "hlo/dims.h"
#include "passes/algsimp/families.h"
#include "passes/rules/match.h"
#include "passes/rules/window.h"

namespace hlocheck {
namespace {

using enum Guarantee;
using enum Opcode;

// Whether the operands and the result are plain numbers of one type.
bool HasOneType(const Instruction& product) {
  return IsPlainNumber(product.type()) &&
         product.operand(0)->type() == product.type() &&
         product.operand(1)->type() == product.type();
}

// A dot's dimensions on the side of one operand.
struct DotSide {
  Dims& batch;
  Dims& contracting;
};

DotSide SideOf(DotDims& dims, int operand) {
  if (operand == 0) return {dims.lhs_batch, dims.lhs_contracting};
  return {dims.rhs_batch, dims.rhs_contracting};
}

Instruction* DotOfNothing(const Instruction& dot, Builder& b) {
  const Dims& contracting = dot.attributes().dot.lhs_contracting;
  if (!IsPlainNumber(dot.type()) ||
      Product(Pick(dot.operand(0)->shape().dims(), contracting)) > 0) {
    return nullptr;
  }
  return b.Filled(dot.shape(), 0);
}
constexpr Rule kDotOfNothing = {
    .name = "dot-of-nothing",
    .formula = "dot(x, y) => 0, if a contracted dimension is empty",
    .guarantee = kIdentical,
    .roots = kDot,
    .apply = DotOfNothing,
    .example = R"(ENTRY e {
      x = f32[2,0] parameter(0)
      y = f32[0,3] parameter(1)
      r = f32[2,3] dot(x, y),
          lhs_contracting_dims={1}, rhs_contracting_dims={0} })",
};

// A dot adds its one product to +0, so it never gives -0.
Instruction* DotAsMultiply(const Instruction& dot, Builder& b) {
  DotDims dims = dot.attributes().dot;
  if (!dims.lhs_contracting.empty() || !HasOneType(dot)) return nullptr;
  InstructionList factors;
  int64_t next_free = std::ssize(dims.lhs_batch);
  for (const int side : {0, 1}) {
    const Dims& batch = SideOf(dims, side).batch;
    Dims places;
    for (int64_t d = 0; d < dot.operand(side)->shape().rank(); ++d) {
      places.push_back(Contains(batch, d) ? IndexOf(batch, d) : next_free++);
    }
    factors.push_back(
        b.Broadcast(dot.operand(side), dot.shape().dims(), places));
  }
  return b.Add(kMultiply, factors);
}
constexpr Rule kDotAsMultiply = {
    .name = "dot-as-multiply",
    .formula =
        "dot(x, y) => broadcast(x) * broadcast(y), if nothing is contracted",
    .guarantee = kSpecialValues,
    .roots = kDot,
    .apply = DotAsMultiply,
    .example = R"(ENTRY e {
      x = f32[2] parameter(0)
      y = f32[3] parameter(1)
      r = f32[2,3] dot(x, y),
          lhs_contracting_dims={}, rhs_contracting_dims={} })",
};

Instruction* TransposeIntoDot(const Instruction& dot, Builder& b) {
  for (const int side : {0, 1}) {
    const Instruction* transpose = As(kTranspose, dot.operand(side));
    if (!transpose) continue;
    const Dims& order = transpose->dimensions();
    Attributes attributes = dot.attributes();
    const auto [batch, contracting] = SideOf(attributes.dot, side);
    // The result lists the free dimensions in the operand's order.
    const Dims free = OtherDims(std::ssize(order), batch, contracting);
    if (!std::ranges::is_sorted(Pick(order, free))) continue;
    batch = Pick(order, batch);
    contracting = Pick(order, contracting);
    InstructionList operands = dot.operands();
    operands[side] = transpose->operand(0);
    return b.AddWithShape(kDot, dot.shape(), operands, std::move(attributes));
  }
  return nullptr;
}
constexpr Rule kTransposeIntoDot = {
    .name = "transpose-into-dot",
    .formula = "dot(transpose(x), y) => dot(x, y), with dimensions renumbered",
    .guarantee = kIdentical,
    .roots = kDot,
    .apply = TransposeIntoDot,
    .example = R"(ENTRY e {
      x = f32[3,2] parameter(0)
      y = f32[3,4] parameter(1)
      t = transpose(x), dimensions={1,0}
      r = f32[2,4] dot(t, y),
          lhs_contracting_dims={1}, rhs_contracting_dims={0} })",
};

Instruction* DotOfConcatenate(const Instruction& dot, Builder& b) {
  const Instruction* concatenate = As(kConcatenate, dot.operand(0));
  if (!concatenate || !HasOneType(dot)) return nullptr;
  const DotDims& dims = dot.attributes().dot;
  const int64_t lhs_dim = concatenate->dimensions()[0];
  const int64_t position = IndexOf(dims.lhs_contracting, lhs_dim);
  if (position < 0) return nullptr;
  Instruction* rhs = dot.operand(1);
  std::vector<SliceDim> ranges =
      RangesAt(Dims(rhs->shape().rank()), rhs->shape().dims());
  SliceDim& rows = ranges[dims.rhs_contracting[position]];
  Instruction* total = nullptr;
  for (Instruction* piece : concatenate->operands()) {
    rows.limit = rows.start + piece->shape().dim(lhs_dim);
    Instruction* part = b.AddLike(dot, {piece, b.Slice(rhs, ranges)});
    total = total ? b.Binary(kAdd, total, part) : part;
    rows.start = rows.limit;
  }
  return total;
}
constexpr Rule kDotOfConcatenate = {
    .name = "dot-of-concatenate",
    .formula = "dot(concatenate(x, y), z) => dot(x, z[:n]) + dot(y, z[n:])",
    .guarantee = kSpecialValues,
    .roots = kDot,
    .apply = DotOfConcatenate,
    .example = R"(ENTRY e {
      x = f32[2,3] parameter(0)
      y = f32[2,1] parameter(1)
      z = f32[4,2] parameter(2)
      c = concatenate(x, y), dimensions={1}
      r = f32[2,2] dot(c, z),
          lhs_contracting_dims={1}, rhs_contracting_dims={0} })",
};

Instruction* PadIntoConvolution(const Instruction& convolution, Builder& b) {
  const Instruction* pad = As(kPad, convolution.operand(0));
  if (!pad || !IsAll(pad->operand(1), 0)) return nullptr;
  Attributes attributes = convolution.attributes();
  for (int64_t d = 0; d < pad->shape().rank(); ++d) {
    const PadDim& padding = pad->attributes().padding[d];
    if (padding == PadDim{}) continue;
    const int64_t spatial = IndexOf(attributes.convolution.input_spatial, d);
    if (spatial < 0 || !AbsorbPadding(padding, attributes.window[spatial])) {
      return nullptr;
    }
  }
  return b.AddWithShape(kConvolution, convolution.shape(),
                        {pad->operand(0), convolution.operand(1)},
                        std::move(attributes));
}
constexpr Rule kPadIntoConvolution = {
    .name = "pad-into-convolution",
    .formula = "convolution(pad(x, 0), k) => convolution(x, k, padded)",
    // A hole of a dilation is skipped, where a zero would meet an infinite
    // weight.
    .guarantee = kSpecialValues,
    .roots = kConvolution,
    .apply = PadIntoConvolution,
    .example = R"(ENTRY e {
      x = f32[1,4,2] parameter(0)
      k = f32[2,2,2] parameter(1)
      p = pad(x, f32[] constant(0)), padding=0_0x1_1x0_0
      r = f32[1,5,2] convolution(p, k),
          window={size=2}, dim_labels=b0f_0io->b0f })",
};

Instruction* PointwiseConvolutionAsDot(const Instruction& convolution,
                                       Builder& b) {
  const Attributes& attributes = convolution.attributes();
  const auto is_point = [](const WindowDim& w) { return w == WindowDim{}; };
  if (!HasOneType(convolution) ||
      !std::ranges::all_of(attributes.window, is_point) ||
      attributes.feature_group_count != 1 ||
      attributes.batch_group_count != 1) {
    return nullptr;
  }
  const ConvolutionDims& dims = attributes.convolution;
  Instruction* kernel = convolution.operand(1);
  const int64_t rank = convolution.shape().rank();
  Instruction* matrix = b.Reshape(
      kernel,
      Pick(kernel->shape().dims(), OtherDims(rank, dims.kernel_spatial)));
  Instruction* dot = b.Dot(
      convolution.operand(0), matrix,
      {.lhs_contracting = {dims.input_feature},
       .rhs_contracting = {
           dims.kernel_input_feature > dims.kernel_output_feature ? 1 : 0}});
  // The dot has the input's other dimensions, and then the output feature.
  const Dims others = OtherDims(rank, {dims.input_feature});
  Dims order(rank, rank - 1);
  order[dims.output_batch] = IndexOf(others, dims.input_batch);
  for (size_t s = 0; s < dims.input_spatial.size(); ++s) {
    order[dims.output_spatial[s]] = IndexOf(others, dims.input_spatial[s]);
  }
  return b.Transpose(dot, order);
}
constexpr Rule kPointwiseConvolutionAsDot = {
    .name = "pointwise-convolution-as-dot",
    .formula =
        "convolution(x, a kernel of one point) => transpose(dot(x, "
        "reshape(k)))",
    .guarantee = kIdentical,
    .roots = kConvolution,
    .apply = PointwiseConvolutionAsDot,
    .example = R"(ENTRY e {
      x = f32[2,3,4] parameter(0)
      k = f32[1,3,2] parameter(1)
      r = f32[2,2,4] convolution(x, k),
          window={size=1}, dim_labels=bf0_0io->bf0 })",
};

}  // namespace

absl::Span<const Rule> DotRules() {
  static constexpr Rule kRules[] = {
      kDotOfNothing,     kDotAsMultiply,      kTransposeIntoDot,
      kDotOfConcatenate, kPadIntoConvolution, kPointwiseConvolutionAsDot};
  return kRules;
}

}  // namespace hlocheck
