#include "interpreter/ops/contraction.h"

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

#include "hlo/dims.h"
#include "hlo/number_format.h"
#include "hlo/precision.h"
#include "interpreter/math/complex.h"
#include "interpreter/ops/elementwise.h"
#include "interpreter/ops/index.h"
#include "interpreter/ops/op.h"
#include "interpreter/ops/window.h"

namespace hlocheck::ops {
namespace {

using math::Complex;
using Offsets = std::vector<int64_t>;

double Times(double x, double y) { return x * y; }
uint64_t Times(uint64_t x, uint64_t y) { return x * y; }
Complex Times(Complex x, Complex y) { return math::Multiply(x, y); }

// Calls `add(lhs, rhs, sums)` on spans of the sum type, the sums being zero at
// first, and rounds them. Signed sums wrap as unsigned ones do.
template <typename Adder>
Literal SumProducts(const Literal& lhs, const Literal& rhs, const Shape& shape,
                    Adder add) {
  const ElementType type = SumType(lhs.type(), rhs.type(), shape.type());
  Literal sums(Shape(type, shape.dims()));
  const auto run = [&]<typename T>(T) {
    add(Convert(lhs, type).data<T>(), Convert(rhs, type).data<T>(),
        sums.mutable_data<T>());
  };
  if (rhs.size() > 0 && sums.size() > 0) {
    if (type == ElementType::kC128) {
      run(Complex(0));
    } else if (type == ElementType::kF64) {
      run(0.0);
    } else {
      run(uint64_t{0});
    }
  }
  return RoundResult(std::move(sums), shape);
}

bool IsHole(const WindowDim& window, int64_t position, int64_t tap) {
  const __int128 at = static_cast<__int128>(position) * window.stride +
                      static_cast<__int128>(tap) * window.window_dilation;
  return window.base_dilation > 1 &&
         (at - window.pad_low) % window.base_dilation != 0;
}

// A dot's operand as a batch of matrices: element (b, i, k) is at
// batch[b] + free[i] + contracted[k].
struct Factor {
  Factor(const Shape& shape, DimSpan batch_dims, DimSpan contracting,
         DimSpan group = {})
      : batch(OffsetsAlong(shape.dims(), batch_dims)),
        free(OffsetsAlong(
            shape.dims(),
            OtherDims(shape.rank(), Concat(batch_dims, group), contracting))),
        contracted(OffsetsAlong(shape.dims(), contracting)) {}

  Offsets batch, free, contracted;
};

// Calls `visit(offset in lhs, offset of a column of rhs, offset of a row of the
// result)` for each element of lhs, in the order of summing.
template <typename Visitor>
void ForEachTerm(const Factor& lhs, const Factor& rhs, Visitor visit) {
  int64_t row = 0;
  for (size_t b = 0; b < lhs.batch.size(); ++b) {
    for (const int64_t i : lhs.free) {
      for (size_t k = 0; k < lhs.contracted.size(); ++k) {
        visit(lhs.batch[b] + i + lhs.contracted[k],
              rhs.batch[b] + rhs.contracted[k], row);
      }
      row += std::ssize(rhs.free);
    }
  }
}

// For each element of lhs, its group, or -1 past the last. The group sizes are
// one vector, or one for each index of the dimensions before the ragged one.
Offsets GroupsOf(const Shape& lhs, const Literal& group_sizes,
                 const DotDims& dims) {
  const int64_t ragged = dims.lhs_ragged[0];
  const Dims peers =
      Contains(dims.lhs_contracting, ragged)
          ? dims.lhs_contracting
          : OtherDims(lhs.rank(), dims.lhs_batch, dims.lhs_contracting);
  const Dims leading =
      Concat(dims.lhs_batch, DimSpan(peers).first(IndexOf(peers, ragged)));
  const Offsets along = OffsetsAlong(lhs.dims(), {ragged});
  const Offsets others =
      OffsetsAlong(lhs.dims(), OtherDims(lhs.rank(), leading, {ragged}));
  const int64_t count = group_sizes.shape().dims().back();
  Offsets groups(lhs.element_count(), -1);
  for (int64_t next_size = 0;
       const int64_t start : OffsetsAlong(lhs.dims(), leading)) {
    for (int64_t g = 0, i = 0; g < count; ++g) {
      int64_t left = group_sizes.GetInt(next_size++ % group_sizes.size());
      for (; left > 0 && i < std::ssize(along); --left, ++i) {
        for (const int64_t other : others) groups[start + along[i] + other] = g;
      }
    }
  }
  return groups;
}

Literal Scaled(const Literal& operand, const Literal& scale) {
  Literal result = Convert(operand, ElementType::kF64);
  if (scale.shape().is_scalar() || scale.size() == 0) return result;
  const Dims& sizes = operand.shape().dims();
  const Dims& blocks = scale.shape().dims();
  ForEachIndex(sizes, [&](Index i) {
    double& element = result.mutable_data<double>()[OffsetOf(i, sizes)];
    for (size_t d = 0; d < blocks.size() && scale.size() > 1; ++d)
      i[d] /= sizes[d] / blocks[d];
    element *= scale.GetDouble(scale.size() == 1 ? 0 : OffsetOf(i, blocks));
  });
  return result;
}

}  // namespace

ElementType SumType(ElementType lhs, ElementType rhs, ElementType result) {
  if (IsComplex(lhs) || IsComplex(rhs)) return ElementType::kC128;
  if (IsFloat(lhs) || IsFloat(rhs) || IsInexact(result))
    return ElementType::kF64;
  return ElementType::kU64;
}

// An algorithm that multiplies in a type of HLO's rounds to it. The others
// split or cut an operand as a backend sees fit, which only widens its ball.
// f64 is kept, since it stands for the reals when the oracle widens a module.
Literal AsMultiplied(const Literal& operand, DotAlgorithm algorithm) {
  const DotAlgorithmInfo& info = Info(algorithm);
  if (info.products != 1 || !IsFloat(operand.type()) ||
      operand.type() == ElementType::kF64)
    return operand;
  for (const ElementType type : {ElementType::kBF16, ElementType::kF16}) {
    if (FormatOf(type).exponent_bits == info.operand_exponent_bits &&
        FormatOf(type).mantissa_bits == info.operand_mantissa_bits) {
      return Convert(operand, type);
    }
  }
  return operand;
}

Literal DotOf(const Literal& lhs, const Literal& rhs, const DotDims& dims,
              const Shape& shape) {
  return SumProducts(lhs, rhs, shape, [&](auto x, auto y, auto sums) {
    const Factor a(lhs.shape(), dims.lhs_batch, dims.lhs_contracting);
    const Factor b(rhs.shape(), dims.rhs_batch, dims.rhs_contracting);
    ForEachTerm(a, b, [&](int64_t i, int64_t column, int64_t row) {
      for (const int64_t j : b.free) sums[row++] += Times(x[i], y[column + j]);
    });
  });
}

Literal Dot(const Op& op) {
  const DotAlgorithm algorithm = op.attributes().dot_algorithm;
  return DotOf(AsMultiplied(op.operands[0], algorithm),
               AsMultiplied(op.operands[1], algorithm), op.attributes().dot,
               op.shape);
}

// A group of rows meets its own matrix of rhs, and a group of the contracted
// elements gives its own layer of the result. What is in no group is left out.
Literal RaggedDot(const Op& op) {
  const Literal& lhs = op.operands[0];
  const Literal& rhs = op.operands[1];
  const DotDims& dims = op.attributes().dot;
  // The elements of a batch do not meet, so groups of them change nothing.
  if (Contains(dims.lhs_batch, dims.lhs_ragged[0])) return Dot(op);
  if (op.operands[2].size() == 0) return Literal(op.shape);
  const bool layered = Contains(dims.lhs_contracting, dims.lhs_ragged[0]);
  return SumProducts(lhs, rhs, op.shape, [&](auto x, auto y, auto sums) {
    const Offsets groups = GroupsOf(lhs.shape(), op.operands[2], dims);
    const Offsets starts = layered ? OffsetsAlong(op.shape.dims(), {0})
                                   : OffsetsAlong(op.sizes(1), dims.rhs_group);
    const Factor a(lhs.shape(), dims.lhs_batch, dims.lhs_contracting);
    const Factor b(rhs.shape(), dims.rhs_batch, dims.rhs_contracting,
                   dims.rhs_group);
    ForEachTerm(a, b, [&](int64_t i, int64_t column, int64_t row) {
      if (groups[i] < 0 || groups[i] >= std::ssize(starts)) return;
      (layered ? row : column) += starts[groups[i]];
      for (const int64_t j : b.free) sums[row++] += Times(x[i], y[column + j]);
    });
  });
}

Literal ScaledDot(const Op& op) {
  return DotOf(Scaled(op.operands[0], op.operands[2]),
               Scaled(op.operands[1], op.operands[3]), op.attributes().dot,
               op.shape);
}

// Padding is zeros that take part, so it makes NaN of an infinite weight.
Literal Convolution(const Op& op) {
  const Attributes& attributes = op.attributes();
  const ConvolutionDims& dims = attributes.convolution;
  const std::vector<WindowDim>& window = attributes.window;
  const Literal input = AsMultiplied(op.operands[0], attributes.dot_algorithm);
  const Literal kernel = AsMultiplied(op.operands[1], attributes.dot_algorithm);
  return SumProducts(input, kernel, op.shape, [&](auto x, auto w, auto sums) {
    const Dims &in = op.sizes(0), &weights = op.sizes(1),
               &out = op.shape.dims();
    const Offsets x_batch = OffsetsAlong(in, {dims.input_batch});
    const Offsets x_pixel = OffsetsAlong(in, dims.input_spatial);
    const Offsets x_feature = OffsetsAlong(in, {dims.input_feature});
    const Offsets w_tap = OffsetsAlong(weights, dims.kernel_spatial);
    const Offsets w_feature =
        OffsetsAlong(weights, {dims.kernel_input_feature});
    const Offsets w_filter =
        OffsetsAlong(weights, {dims.kernel_output_feature});
    const Offsets out_batch = OffsetsAlong(out, {dims.output_batch});
    const Offsets out_pixel = OffsetsAlong(out, dims.output_spatial);
    const Offsets out_filter = OffsetsAlong(out, {dims.output_feature});
    const Dims image = Pick(in, dims.input_spatial),
               positions = Pick(out, dims.output_spatial),
               taps = WindowSizes(window);
    // Each group of filters reads its own features, or its own part of the
    // batch.
    const size_t groups =
        attributes.feature_group_count * attributes.batch_group_count;
    const size_t filters = w_filter.size() / groups;
    const bool by_batch = attributes.batch_group_count > 1;

    ForEachIndex(positions, [&](const Index& position) {
      ForEachIndex(taps, [&](Index tap) {
        const int64_t pixel = OffsetUnder(window, image, position, tap);
        for (size_t d = 0; d < tap.size(); ++d) {
          if (IsHole(window[d], position[d], tap[d])) return;
          if (window[d].reversed) tap[d] = taps[d] - 1 - tap[d];
        }
        for (size_t b = 0; b < out_batch.size(); ++b) {
          const int64_t target =
              out_batch[b] + out_pixel[OffsetOf(position, positions)];
          for (size_t g = 0; g < groups; ++g) {
            for (size_t i = 0; i < w_feature.size(); ++i) {
              const auto element =
                  pixel == kNoElement
                      ? decltype(Times(w[0], w[0]))()
                      : x[x_pixel[pixel] +
                          (by_batch ? x_batch[g * out_batch.size() + b] +
                                          x_feature[i]
                                    : x_batch[b] +
                                          x_feature[g * w_feature.size() + i])];
              const int64_t weight = w_tap[OffsetOf(tap, taps)] + w_feature[i];
              for (size_t f = g * filters; f < (g + 1) * filters; ++f) {
                sums[target + out_filter[f]] +=
                    Times(element, w[weight + w_filter[f]]);
              }
            }
          }
        }
      });
    });
  });
}

double ProductsPerElement(const Instruction& instruction) {
  const Shape& rhs = instruction.operand(1)->shape();
  const Attributes& attributes = instruction.attributes();
  const Dims summed =
      instruction.opcode() == Opcode::kConvolution
          ? OtherDims(rhs.rank(),
                      {attributes.convolution.kernel_output_feature})
          : attributes.dot.rhs_contracting;
  return Count(Shape(rhs.type(), Pick(rhs.dims(), summed)));
}

}  // namespace hlocheck::ops
