#include "interpreter/fast/contraction.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "hlo/dims.h"
#include "interpreter/fast/copy.h"
#include "interpreter/fast/kernel.h"
#include "interpreter/fast/matrix_product.h"
#include "interpreter/fast/strided.h"
#include "interpreter/fast/vector_unit.h"
#include "interpreter/ops/index.h"
#include "interpreter/ops/movement.h"

namespace hlocheck::fast {
namespace {

// Dimensions that count as one, the last added running fastest.
class Axis {
 public:
  Axis& Add(int64_t size, int64_t stride, bool reversed = false) {
    sizes_.push_back(size);
    view_.strides.push_back(reversed ? -stride : stride);
    if (reversed) view_.offset += (size - 1) * stride;
    return *this;
  }

  Offsets offsets() const {
    Offsets offsets;
    offsets.reserve(Product(sizes_));
    ForEachOffset(sizes_, view_, view_,
                  [&](int64_t offset, int64_t) { offsets.push_back(offset); });
    return offsets;
  }

 private:
  Dims sizes_;
  View view_;
};

Offsets Along(const Literal& array, DimSpan dimensions) {
  return ops::OffsetsAlong(array.shape().dims(), dimensions);
}

Offsets Evenly(int64_t count, int64_t stride) {
  return Axis().Add(count, stride).offsets();
}

// The input with its padding and its holes written out as zeros.
std::optional<Literal> Padded(const Literal& input,
                              const Attributes& attributes, const Shape& result,
                              VectorUnit unit) {
  Dims sizes = input.shape().dims();
  std::vector<PadDim> padding(sizes.size());
  double count = static_cast<double>(input.size());
  for (size_t i = 0; i < attributes.window.size(); ++i) {
    const WindowDim& window = attributes.window[i];
    const int64_t d = attributes.convolution.input_spatial[i];
    // As far as the last window reaches.
    const int64_t positions =
        result.dim(attributes.convolution.output_spatial[i]);
    const int64_t reach = (positions - 1) * window.stride +
                          (window.size - 1) * window.window_dilation + 1;
    if (window.pad_low == 0 && window.base_dilation == 1 && reach <= sizes[d])
      continue;
    padding[d] = {.low = window.pad_low, .interior = window.base_dilation - 1};
    count *= static_cast<double>(reach) / static_cast<double>(sizes[d]);
    sizes[d] = reach;
  }
  if (count > 8.0 * static_cast<double>(input.size() + result.element_count()))
    return std::nullopt;
  if (sizes == input.shape().dims() &&
      std::ranges::count(padding, PadDim()) == std::ssize(padding)) {
    return input;
  }
  const Literal zeroable = input.type() == ElementType::kF8E8M0FNU
                               ? Convert(input, ElementType::kF32, unit)
                               : input;
  const Instruction pad(Opcode::kPad, Shape(zeroable.type(), sizes), {},
                        {.padding = std::move(padding)});
  Literal operands[] = {zeroable, Literal(Shape(zeroable.type()))};
  return Move({pad, pad.shape(), absl::MakeSpan(operands)}, ops::Pad, unit);
}

bool IsFinite(const Literal& array) {
  return VisitCarrier(array.type(), [&]<typename T>(T) {
    return std::ranges::all_of(array.data<T>(),
                               [](T x) { return x - x == T(); });
  });
}

// For each group, a row for each window; a column for each element of one.
Matrices Windows(const Shape& padded, const Attributes& attributes,
                 const Shape& result, int64_t depth) {
  const ConvolutionDims& dims = attributes.convolution;
  const Dims strides = RowMajorStrides(padded.dims());
  const int64_t batch = result.dim(dims.output_batch);
  Axis rows;
  Axis columns;
  rows.Add(batch, strides[dims.input_batch]);
  for (size_t i = 0; i < attributes.window.size(); ++i) {
    const WindowDim& window = attributes.window[i];
    const int64_t d = dims.input_spatial[i];
    // A step past the end is never taken, and might overflow.
    rows.Add(result.dim(dims.output_spatial[i]),
             std::min(window.stride, padded.dim(d)) * strides[d]);
    columns.Add(window.size,
                std::min(window.window_dilation, padded.dim(d)) * strides[d]);
  }
  columns.Add(depth, strides[dims.input_feature]);
  Axis groups;
  groups.Add(attributes.batch_group_count, batch * strides[dims.input_batch])
      .Add(attributes.feature_group_count, depth * strides[dims.input_feature]);
  return {groups.offsets(), rows.offsets(), columns.offsets()};
}

// For each group, a row for each element of a window; a column for each filter.
Matrices Filters(const Shape& kernel, const Attributes& attributes,
                 int64_t groups) {
  const ConvolutionDims& dims = attributes.convolution;
  const Dims strides = RowMajorStrides(kernel.dims());
  Axis rows;
  for (size_t i = 0; i < attributes.window.size(); ++i) {
    const WindowDim& window = attributes.window[i];
    rows.Add(window.size, strides[dims.kernel_spatial[i]], window.reversed);
  }
  rows.Add(kernel.dim(dims.kernel_input_feature),
           strides[dims.kernel_input_feature]);
  const int64_t filters = kernel.dim(dims.kernel_output_feature) / groups;
  const int64_t stride = strides[dims.kernel_output_feature];
  return {Evenly(groups, filters * stride), rows.offsets(),
          Evenly(filters, stride)};
}

Matrices Outputs(const Shape& result, const ConvolutionDims& dims,
                 int64_t groups) {
  const Dims strides = RowMajorStrides(result.dims());
  Axis rows;
  for (const int64_t d : Concat({dims.output_batch}, dims.output_spatial)) {
    rows.Add(result.dim(d), strides[d]);
  }
  const int64_t filters = result.dim(dims.output_feature) / groups;
  const int64_t stride = strides[dims.output_feature];
  return {Evenly(groups, filters * stride), rows.offsets(),
          Evenly(filters, stride)};
}

}  // namespace

Literal Dot(const Literal& lhs, const Literal& rhs, const DotDims& dims,
            const Shape& shape, VectorUnit unit) {
  const Dims lhs_free =
      OtherDims(lhs.shape().rank(), dims.lhs_batch, dims.lhs_contracting);
  const Dims rhs_free =
      OtherDims(rhs.shape().rank(), dims.rhs_batch, dims.rhs_contracting);
  Matrices a = {Along(lhs, dims.lhs_batch), Along(lhs, lhs_free),
                Along(lhs, dims.lhs_contracting)};
  Matrices b = {Along(rhs, dims.rhs_batch), Along(rhs, dims.rhs_contracting),
                Along(rhs, rhs_free)};
  const int64_t rows = std::ssize(a.rows);
  const int64_t columns = std::ssize(b.columns);
  Matrices product = {Evenly(std::ssize(a.batches), rows * columns),
                      Evenly(rows, columns), Evenly(columns, 1)};
  return MultiplyMatrices({&lhs, std::move(a)}, {&rhs, std::move(b)},
                          std::move(product), shape, unit);
}

std::optional<Literal> Convolution(const Literal& input, const Literal& kernel,
                                   const Attributes& attributes,
                                   const Shape& shape, VectorUnit unit) {
  const std::optional<Literal> padded = Padded(input, attributes, shape, unit);
  // Zeros stand for the holes, unless a weight makes NaN of them.
  const bool has_holes = std::ranges::any_of(
      attributes.window,
      [](const WindowDim& window) { return window.base_dilation > 1; });
  if (!padded || (has_holes && !IsFinite(kernel))) return std::nullopt;
  const int64_t groups =
      attributes.feature_group_count * attributes.batch_group_count;
  const int64_t depth =
      kernel.shape().dim(attributes.convolution.kernel_input_feature);
  return MultiplyMatrices(
      {&*padded, Windows(padded->shape(), attributes, shape, depth)},
      {&kernel, Filters(kernel.shape(), attributes, groups)},
      Outputs(shape, attributes.convolution, groups), shape, unit);
}

}  // namespace hlocheck::fast
