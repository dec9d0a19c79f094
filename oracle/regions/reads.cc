#include "oracle/regions/reads.h"

#include <algorithm>
#include <utility>

#include "hlo/dims.h"
#include "oracle/match/view.h"

namespace hlocheck {
namespace {

using enum Opcode;
using Form = Reads::Form;

int64_t Ravel(DimSpan index, DimSpan sizes) {
  int64_t offset = 0;
  for (size_t d = 0; d < sizes.size(); ++d)
    offset = offset * sizes[d] + index[d];
  return offset;
}

const Dims& OperandDims(const Instruction& op, int64_t k) {
  return op.operand(k)->shape().dims();
}

std::optional<View> WholeView(const Instruction& op) {
  if (!IsView(op)) return std::nullopt;
  return ViewThrough(op, View::Whole(op.operand(0)->shape().element_count()));
}

Dims WindowSizes(const Instruction& op) {
  Dims sizes;
  for (const WindowDim& window : op.attributes().window)
    sizes.push_back(window.size);
  return sizes;
}

// The offsets from an element to those that differ from it in `dimensions`.
Offsets Fibre(DimSpan sizes, DimSpan dimensions) {
  const Dims strides = RowMajorStrides(sizes);
  View view;
  for (const int64_t d : dimensions)
    view.axes.push_back({sizes[d], strides[d]});
  Offsets offsets(Product(Pick(sizes, dimensions)));
  for (int64_t k = 0; k < std::ssize(offsets); ++k)
    offsets[k] = view.OffsetInBase(k);
  return offsets;
}

void AppendFibre(int64_t operand, DimSpan sizes, DimSpan kept, DimSpan index,
                 const Offsets& fibre, std::vector<Read>& list) {
  Dims first(sizes.size());
  for (size_t k = 0; k < kept.size(); ++k) first[kept[k]] = index[k];
  const int64_t origin = Ravel(first, sizes);
  for (const int64_t offset : fibre) list.push_back({operand, origin + offset});
}

// The place in the operand that a window's tap meets, unless it is padding.
std::optional<int64_t> Tap(const WindowDim& window, int64_t place, int64_t tap,
                           int64_t size) {
  const int64_t dilated =
      place * window.stride + tap * window.window_dilation - window.pad_low;
  if (dilated < 0 || dilated % window.base_dilation != 0 ||
      dilated / window.base_dilation >= size)
    return std::nullopt;
  return dilated / window.base_dilation;
}

Read ReadOfPad(const Instruction& pad, Dims index) {
  const Dims& sizes = OperandDims(pad, 0);
  for (size_t d = 0; d < sizes.size(); ++d) {
    const PadDim& padding = pad.attributes().padding[d];
    const auto place =
        Tap({.pad_low = padding.low, .base_dilation = padding.interior + 1},
            index[d], 0, sizes[d]);
    if (!place) return {1, 0};
    index[d] = *place;
  }
  return {0, Ravel(index, sizes)};
}

Read ReadOfConcatenate(const Instruction& op, Dims index) {
  const int64_t d = op.dimensions()[0];
  int64_t k = 0;
  for (; index[d] >= OperandDims(op, k)[d]; ++k)
    index[d] -= OperandDims(op, k)[d];
  return {k, Ravel(index, OperandDims(op, k))};
}

void ReadDot(const Instruction& dot, absl::Span<const int64_t> elements,
             Reads& reads) {
  const DotDims& dims = dot.attributes().dot;
  size_t first_free = dims.lhs_batch.size();
  for (const int64_t k : {0, 1}) {
    const Dims& sizes = OperandDims(dot, k);
    const Dims& batch = k == 0 ? dims.lhs_batch : dims.rhs_batch;
    const Dims& contracting =
        k == 0 ? dims.lhs_contracting : dims.rhs_contracting;
    const Dims free = OtherDims(std::ssize(sizes), batch, contracting);
    const Offsets fibre = Fibre(sizes, contracting);
    for (const int64_t element : elements) {
      const Dims index = Unravel(element, dot.shape().dims());
      AppendFibre(k, sizes, Concat(batch, free),
                  Concat(DimSpan(index).first(batch.size()),
                         DimSpan(index).subspan(first_free, free.size())),
                  fibre, reads.lists[k]);
    }
    first_free += free.size();
  }
}

void ReadReduce(const Instruction& reduce, absl::Span<const int64_t> elements,
                std::vector<Read>& list) {
  const Dims& sizes = OperandDims(reduce, 0);
  const Dims kept = OtherDims(std::ssize(sizes), reduce.dimensions());
  const Offsets fibre = Fibre(sizes, OtherDims(std::ssize(sizes), kept));
  for (const int64_t element : elements)
    AppendFibre(0, sizes, kept, Unravel(element, reduce.shape().dims()), fibre,
                list);
}

// Padding reads the init, which a fold may use any number of times.
void ReadWindow(const Instruction& op, const Dims& index,
                std::vector<Read>& list) {
  const Dims& sizes = OperandDims(op, 0);
  const Dims window = WindowSizes(op);
  Dims tap(window.size());
  do {
    Dims source;
    for (size_t d = 0; d < tap.size(); ++d) {
      if (const auto place =
              Tap(op.attributes().window[d], index[d], tap[d], sizes[d]))
        source.push_back(*place);
    }
    list.push_back(source.size() == tap.size() ? Read{0, Ravel(source, sizes)}
                                               : Read{1, 0});
  } while (NextIndex(tap, window));
}

void ReadConvolution(const Instruction& op, const Dims& index, Reads& reads) {
  const Attributes& attributes = op.attributes();
  const ConvolutionDims& dims = attributes.convolution;
  const Dims& input_sizes = OperandDims(op, 0);
  const Dims& kernel_sizes = OperandDims(op, 1);
  const int64_t feature = index[dims.output_feature];
  const auto group = [&](int64_t count) {
    return feature / (op.shape().dim(dims.output_feature) / count);
  };
  const int64_t depth = kernel_sizes[dims.kernel_input_feature];
  Dims input(input_sizes.size());
  Dims kernel(kernel_sizes.size());
  input[dims.input_batch] =
      group(attributes.batch_group_count) * op.shape().dim(dims.output_batch) +
      index[dims.output_batch];
  kernel[dims.kernel_output_feature] = feature;
  const Dims window = WindowSizes(op);
  Dims tap(window.size());
  do {
    bool is_inside = true;
    for (size_t s = 0; s < tap.size(); ++s) {
      const WindowDim& w = attributes.window[s];
      const auto place = Tap(w, index[dims.output_spatial[s]], tap[s],
                             input_sizes[dims.input_spatial[s]]);
      is_inside &= place.has_value();
      input[dims.input_spatial[s]] = place.value_or(0);
      kernel[dims.kernel_spatial[s]] =
          w.reversed ? w.size - 1 - tap[s] : tap[s];
    }
    for (int64_t c = 0; c < depth; ++c) {
      input[dims.input_feature] =
          group(attributes.feature_group_count) * depth + c;
      kernel[dims.kernel_input_feature] = c;
      reads.lists[0].push_back(
          {0, is_inside ? Ravel(input, input_sizes) : Read::kZero});
      reads.lists[1].push_back(
          {1, is_inside ? Ravel(kernel, kernel_sizes) : Read::kZero});
    }
  } while (NextIndex(tap, window));
}

}  // namespace

std::optional<int64_t> TermsPerElement(const Instruction& instruction) {
  const auto is_plain = [](const Instruction* value) {
    return value->shape().is_array() && value->shape().is_static() &&
           value->shape().element_count() > 0;
  };
  if (!is_plain(&instruction) ||
      !std::ranges::all_of(instruction.operands(), is_plain))
    return std::nullopt;
  const Attributes& attributes = instruction.attributes();
  switch (instruction.opcode()) {
    case kConcatenate:
    case kConstant:
    case kCopy:
    case kIota:
    case kPad:
    case kParameter:
      return 1;
    case kBitcastConvert:
      if (OperandDims(instruction, 0) == instruction.shape().dims()) return 1;
      return std::nullopt;
    case kDot:
      return Product(
          Pick(OperandDims(instruction, 0), attributes.dot.lhs_contracting));
    case kConvolution:
      return Product(WindowSizes(instruction)) *
             OperandDims(instruction,
                         1)[attributes.convolution.kernel_input_feature];
    case kReduce:
      return Product(
          Pick(OperandDims(instruction, 0), instruction.dimensions()));
    case kReduceWindow:
      return Product(WindowSizes(instruction));
    default:
      if (IsElementwise(instruction.opcode()) || WholeView(instruction))
        return 1;
      return std::nullopt;
  }
}

Reads ReadsOf(const Instruction& instruction,
              absl::Span<const int64_t> elements) {
  const Opcode opcode = instruction.opcode();
  Reads reads = {.form = Form::kMovement,
                 .terms = TermsPerElement(instruction).value_or(1),
                 .lists = {{}}};
  const auto for_each_index = [&](const auto& read) {
    for (const int64_t element : elements)
      read(Unravel(element, instruction.shape().dims()));
  };
  if (IsElementwise(opcode) || opcode == kCopy) {
    reads.form = Form::kElementwise;
    reads.lists.resize(instruction.operand_count());
    for (int64_t k = 0; k < instruction.operand_count(); ++k) {
      const bool is_scalar = instruction.operand(k)->shape().is_scalar();
      for (const int64_t element : elements)
        reads.lists[k].push_back({k, is_scalar ? 0 : element});
    }
  } else if (const std::optional<View> view = WholeView(instruction)) {
    for (const int64_t element : elements)
      reads.lists[0].push_back({0, view->OffsetInBase(element)});
  } else if (opcode == kPad || opcode == kConcatenate) {
    for_each_index([&](const Dims& index) {
      reads.lists[0].push_back(opcode == kPad
                                   ? ReadOfPad(instruction, index)
                                   : ReadOfConcatenate(instruction, index));
    });
  } else if (opcode == kDot || opcode == kConvolution) {
    reads.form = Form::kProducts;
    reads.lists.resize(2);
    if (opcode == kDot) {
      ReadDot(instruction, elements, reads);
    } else {
      for_each_index([&](const Dims& index) {
        ReadConvolution(instruction, index, reads);
      });
    }
  } else {
    reads.form = Form::kFold;
    if (opcode == kReduce) {
      ReadReduce(instruction, elements, reads.lists[0]);
    } else {
      for_each_index([&](const Dims& index) {
        ReadWindow(instruction, index, reads.lists[0]);
      });
    }
    reads.lists.push_back({{1, 0}});
  }
  return reads;
}

}  // namespace hlocheck
