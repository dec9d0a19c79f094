#include "oracle/regions/reads.h"

#include <algorithm>

#include "hlo/dims.h"
#include "interpreter/ops/bitcast.h"
#include "interpreter/ops/index.h"
#include "interpreter/ops/window.h"
#include "oracle/regions/copies.h"

namespace hlocheck {
namespace {

using enum Opcode;
using Form = Reads::Form;

const Dims& OperandDims(const Instruction& op, int64_t k) {
  return op.operand(k)->shape().dims();
}

void AppendFibre(int64_t operand, DimSpan sizes, DimSpan kept, DimSpan index,
                 const Offsets& fibre, std::vector<Read>& list) {
  Dims first(sizes.size());
  for (size_t k = 0; k < kept.size(); ++k) first[kept[k]] = index[k];
  const int64_t origin = ops::OffsetOf(first, sizes);
  for (const int64_t offset : fibre) list.push_back({operand, origin + offset});
}

// The element of one array that lies where this one of another does in memory.
int64_t AtSameAddress(int64_t offset, const Shape& from, const Shape& to) {
  const Dims inward = ops::MajorToMinor(from);
  const Dims outward = ops::MajorToMinor(to);
  const int64_t address = ops::OffsetOf(
      Pick(Unravel(offset, from.dims()), inward), Pick(from.dims(), inward));
  return ops::OffsetOf(Pick(Unravel(address, Pick(to.dims(), outward)),
                            InversePermutation(outward)),
                       to.dims());
}

void ReadCopies(const Instruction& op, absl::Span<const int64_t> elements,
                Reads& reads) {
  reads.lists[0].resize(elements.size());
  if (op.opcode() == kScatter) {
    reads.form = Form::kScatter;
    reads.lists.emplace_back();
  }
  for (const Copies& copies : CopiesOf(op)) {
    const fast::Block& block = copies.block;
    int64_t last = block.to.offset;
    for (size_t d = 0; d < block.sizes.size(); ++d)
      last += (block.sizes[d] - 1) * block.to.strides[d];
    for (const Copies::Place& place : copies.places) {
      if (!place.lands) continue;
      for (int64_t k =
               std::ranges::lower_bound(elements, place.to) - elements.begin();
           k < std::ssize(elements) && elements[k] <= place.to + last; ++k) {
        const std::optional<int64_t> source = copies.Source(place, elements[k]);
        if (!source) continue;
        if (reads.form == Form::kScatter && copies.operand > 0) {
          reads.lists[1].push_back({copies.operand, *source});
          reads.targets.push_back(k);
        } else {
          reads.lists[0][k] = {copies.operand, *source};
        }
      }
    }
  }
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
    const Offsets fibre = ops::OffsetsAlong(sizes, contracting);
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
  const Offsets fibre =
      ops::OffsetsAlong(sizes, OtherDims(std::ssize(sizes), kept));
  for (const int64_t element : elements)
    AppendFibre(0, sizes, kept, Unravel(element, reduce.shape().dims()), fibre,
                list);
}

// Padding reads the init, which a fold may use any number of times.
void ReadWindow(const Instruction& op, const Dims& index,
                std::vector<Read>& list) {
  const Dims& sizes = OperandDims(op, 0);
  const Dims window = ops::WindowSizes(op.attributes().window);
  Dims tap(window.size());
  do {
    const int64_t offset =
        ops::OffsetUnder(op.attributes().window, sizes, index, tap);
    list.push_back(offset == ops::kNoElement ? Read{1, 0} : Read{0, offset});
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
  const Dims window = ops::WindowSizes(op.attributes().window);
  Dims tap(window.size());
  do {
    bool is_inside = true;
    for (size_t s = 0; s < tap.size(); ++s) {
      const WindowDim& w = attributes.window[s];
      const int64_t place =
          ops::IndexUnder(w, input_sizes[dims.input_spatial[s]],
                          index[dims.output_spatial[s]], tap[s]);
      is_inside &= place != ops::kNoElement;
      input[dims.input_spatial[s]] = place;
      kernel[dims.kernel_spatial[s]] =
          w.reversed ? w.size - 1 - tap[s] : tap[s];
    }
    for (int64_t c = 0; c < depth; ++c) {
      input[dims.input_feature] =
          group(attributes.feature_group_count) * depth + c;
      kernel[dims.kernel_input_feature] = c;
      reads.lists[0].push_back(
          {0, is_inside ? ops::OffsetOf(input, input_sizes) : Read::kZero});
      reads.lists[1].push_back(
          {1, is_inside ? ops::OffsetOf(kernel, kernel_sizes) : Read::kZero});
    }
  } while (NextIndex(tap, window));
}

// An index is read by the window that it places.
void FindCopies(const Instruction& op, int64_t operand,
                absl::Span<const int64_t> elements, Random& random,
                Offsets& readers) {
  const bool is_index =
      operand == 1 && (op.opcode() == kGather || op.opcode() == kScatter);
  const Dims& sizes = OperandDims(op, operand);
  const std::vector<Copies> all = CopiesOf(op);
  for (size_t k = 0; is_index && k < elements.size(); ++k) {
    const Dims batch = OtherDims(std::ssize(sizes),
                                 {op.attributes().indexing.index_vector_dim});
    readers[k] =
        all.back()
            .places[ops::OffsetOf(Pick(Unravel(elements[k], sizes), batch),
                                  Pick(sizes, batch))]
            .to;
  }
  for (const Copies& copies : all) {
    for (size_t k = 0; copies.operand == operand && k < elements.size(); ++k) {
      for (const Copies::Place& place : copies.places) {
        const auto target = copies.Target(place, elements[k], random);
        if (!target || !place.lands) continue;
        readers[k] = *target;
        break;
      }
    }
  }
}

// The first position of a window that reaches this far.
int64_t FirstOver(const WindowDim& window, int64_t index, int64_t positions) {
  const int64_t distance = index * window.base_dilation + window.pad_low -
                           (window.size - 1) * window.window_dilation;
  return std::clamp<int64_t>((distance + window.stride - 1) / window.stride, 0,
                             positions - 1);
}

// Sets the coordinates of `reader` that follow from those of a term.
void PlaceReaderOfTerm(const Instruction& op, int64_t operand, const Dims& term,
                       Dims& reader) {
  const Attributes& attributes = op.attributes();
  const Dims& sizes = op.shape().dims();
  if (op.opcode() == kReduce) {
    reader = Pick(term, OtherDims(std::ssize(term), op.dimensions()));
  } else if (op.opcode() == kReduceWindow) {
    for (size_t d = 0; d < term.size(); ++d)
      reader[d] = FirstOver(attributes.window[d], term[d], sizes[d]);
  } else if (op.opcode() == kDot) {
    const DotDims& dims = attributes.dot;
    const Dims& batch = operand == 0 ? dims.lhs_batch : dims.rhs_batch;
    const Dims free = Pick(
        term,
        OtherDims(std::ssize(term), batch,
                  operand == 0 ? dims.lhs_contracting : dims.rhs_contracting));
    std::ranges::copy(Pick(term, batch), reader.begin());
    std::ranges::copy(free, operand == 0 ? reader.begin() + batch.size()
                                         : reader.end() - free.size());
  } else if (const ConvolutionDims& dims = attributes.convolution;
             operand == 1) {
    reader[dims.output_feature] = term[dims.kernel_output_feature];
  } else {
    reader[dims.output_batch] =
        term[dims.input_batch] % sizes[dims.output_batch];
    for (size_t s = 0; s < dims.output_spatial.size(); ++s) {
      const int64_t d = dims.output_spatial[s];
      reader[d] = FirstOver(attributes.window[s], term[dims.input_spatial[s]],
                            sizes[d]);
    }
  }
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
    case kConstant:
    case kCopy:
    case kIota:
    case kParameter:
      return 1;
    case kBitcast:
      if (ops::OnlyReorders(instruction)) return 1;
      return std::nullopt;
    case kBitcastConvert:
      if (OperandDims(instruction, 0) == instruction.shape().dims()) return 1;
      return std::nullopt;
    case kDot:
      return Product(
          Pick(OperandDims(instruction, 0), attributes.dot.lhs_contracting));
    case kConvolution:
      return Product(ops::WindowSizes(attributes.window)) *
             OperandDims(instruction,
                         1)[attributes.convolution.kernel_input_feature];
    case kReduce:
      return Product(
          Pick(OperandDims(instruction, 0), instruction.dimensions()));
    case kReduceWindow:
      return Product(ops::WindowSizes(attributes.window));
    default:
      if (IsElementwise(instruction.opcode()) || HasCopies(instruction))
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
  } else if (opcode == kBitcast) {
    for (const int64_t element : elements)
      reads.lists[0].push_back(
          {0, AtSameAddress(element, instruction.shape(),
                            instruction.operand(0)->shape())});
  } else if (HasCopies(instruction)) {
    ReadCopies(instruction, elements, reads);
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

Offsets ReadersOf(const Instruction& instruction, int64_t operand,
                  absl::Span<const int64_t> elements, Random& random) {
  const Opcode opcode = instruction.opcode();
  const Shape& from = instruction.operand(operand)->shape();
  const Shape& to = instruction.shape();
  if (IsElementwise(opcode) || opcode == kCopy)
    return {elements.begin(), elements.end()};
  Offsets readers(elements.size(), kUnread);
  if (HasCopies(instruction)) {
    FindCopies(instruction, operand, elements, random, readers);
    return readers;
  }
  // Every element reads a fold's init alike.
  if (operand > 0 && !instruction.callees().empty()) return readers;
  std::ranges::transform(elements, readers.begin(), [&](int64_t element) {
    if (opcode == kBitcast) return AtSameAddress(element, from, to);
    Dims reader = Unravel(random.Below(to.element_count()), to.dims());
    PlaceReaderOfTerm(instruction, operand, Unravel(element, from.dims()),
                      reader);
    return ops::OffsetOf(reader, to.dims());
  });
  return readers;
}

}  // namespace hlocheck
