#include "oracle/devices/local_ops.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <utility>

#include "hlo/dims.h"
#include "interpreter/devices/collectives.h"

namespace hlocheck {
namespace {

using enum Opcode;

bool DifferInSizesAlone(const Node& whole, const Node& part) {
  if (whole.kind != part.kind || whole.callees != part.callees ||
      whole.data_operands().size() != part.data_operands().size() ||
      whole.is_unique || part.is_unique)
    return false;
  if (whole.operation == part.operation) return true;
  if (!whole.shape().is_array() ||
      whole.shape().type() != part.shape().type() ||
      whole.shape().rank() != part.shape().rank() || !whole.shape().is_static())
    return false;
  if (whole.kind == Node::Kind::kChoice) return true;
  if (whole.kind != Node::Kind::kInstruction ||
      !part.Is(whole.operation->opcode) || whole.is_unknown ||
      !whole.operation->layouts.empty())
    return false;
  // The result's sizes repeat these.
  Attributes attributes = *part.operation->attributes;
  attributes.slice_sizes = whole.operation->attributes->slice_sizes;
  return attributes == *whole.operation->attributes;
}

// Whether folding the init in once on each device gives the same as once in
// all.
bool MayRepeat(const Node& init, Opcode fold) {
  if (fold == kMaximum || fold == kMinimum || fold == kAnd || fold == kOr)
    return true;
  return init.Is(kConstant) && !init.is_unknown &&
         init.operation->attributes->literal->GetComplex(0) ==
             (fold == kMultiply ? 1.0 : 0.0) &&
         (fold == kAdd || fold == kMultiply);
}

}  // namespace

bool Blocks::is_padded() const {
  return std::ranges::any_of(offsets, [&](const Dims& offset) {
    for (size_t d = 0; d < offset.size(); ++d) {
      if (offset[d] + sizes[d] > whole[d]) return true;
    }
    return false;
  });
}

std::optional<LocalOp> LocalOp::Of(const ValueGraph& graph, const Node& whole,
                                   const Node& part, int64_t devices) {
  if (!DifferInSizesAlone(whole, part)) return std::nullopt;
  const auto array = [](const Node& from, const Node& to) {
    return Array{from.shape().dims(), to.shape().dims(),
                 Dims(from.shape().rank(), kWhole)};
  };
  LocalOp op;
  op.devices_ = devices;
  op.result_ = array(whole, part);
  for (size_t k = 0; k < whole.data_operands().size(); ++k) {
    const Node& from = graph[whole.operands[k]];
    const Node& to = graph[part.operands[k]];
    if (from.shape().type() != to.shape().type() ||
        from.shape().rank() != to.shape().rank())
      return std::nullopt;
    op.operands_.push_back(array(from, to));
  }
  if (whole.shape().is_array()) op.FindFactors(whole);
  if (whole.Is(kReduce)) {
    op.fold_ = devices::CombiningOp(*whole.instruction->callee());
    if (op.fold_ && !MayRepeat(graph[whole.operands[1]], *op.fold_))
      op.fold_.reset();
  }
  op.offsets_.resize(op.result_.whole.size() + op.folded_.whole.size());
  return op;
}

int64_t LocalOp::Fold(int64_t operand, int64_t dimension) {
  Array& array = operands_[operand];
  const int64_t factor = std::ssize(result_.whole) + std::ssize(folded_.whole);
  folded_.whole.push_back(array.whole[dimension]);
  folded_.sizes.push_back(array.sizes[dimension]);
  folded_.factors.push_back(factor);
  return array.factors[dimension] = factor;
}

void LocalOp::FindFactors(const Node& whole) {
  const int64_t rank = std::ssize(result_.whole);
  // Makes these dimensions of an operand those of the result from `first` on.
  const auto keep = [&](int64_t operand, DimSpan dimensions, int64_t first) {
    for (const int64_t d : dimensions) {
      operands_[operand].factors[d] = result_.factors[first] = first;
      ++first;
    }
    return first;
  };
  // For an op that works along some dimensions, and leaves the others apart.
  const auto keep_where = [&](const auto& is_apart) {
    for (int64_t k = 0; k < std::ssize(operands_); ++k) {
      for (int64_t d = 0; d < rank; ++d) {
        if (std::ssize(operands_[k].whole) == rank && is_apart(d))
          keep(k, {d}, d);
      }
    }
  };
  if (whole.kind == Node::Kind::kChoice)
    return keep_where([](int64_t) { return true; });
  if (whole.kind != Node::Kind::kInstruction) return;

  const Attributes& attributes = *whole.operation->attributes;
  const auto rank_of = [&](int k) { return std::ssize(operands_[k].whole); };
  const Opcode opcode = whole.operation->opcode;
  if (IsElementwise(opcode)) {
    if (opcode != kBitcastConvert || rank_of(0) == rank)
      keep_where([](int64_t) { return true; });
  } else if (opcode == kDynamicSlice || opcode == kDynamicUpdateSlice) {
    const Array& window = opcode == kDynamicSlice ? result_ : operands_[1];
    // The starts may come as one vector.
    if (rank > 1 || operands_.back().whole.empty())
      keep_where(
          [&](int64_t d) { return window.whole[d] == operands_[0].whole[d]; });
  } else if (opcode == kReduceWindow || opcode == kSelectAndScatter) {
    keep_where([&](int64_t d) { return attributes.window[d] == WindowDim(); });
  } else if (opcode == kSort || opcode == kConcatenate || opcode == kReverse) {
    keep_where([&](int64_t d) { return !Contains(attributes.dimensions, d); });
  } else if (opcode == kReduce) {
    keep(0, OtherDims(rank_of(0), attributes.dimensions), 0);
    for (const int64_t d : attributes.dimensions) Fold(0, d);
  } else if (opcode == kDot && operands_.size() == 2) {
    const DotDims& dot = attributes.dot;
    keep(0, dot.lhs_batch, 0);
    const int64_t batch = keep(1, dot.rhs_batch, 0);
    keep(1, OtherDims(rank_of(1), dot.rhs_batch, dot.rhs_contracting),
         keep(0, OtherDims(rank_of(0), dot.lhs_batch, dot.lhs_contracting),
              batch));
    for (size_t k = 0; k < dot.lhs_contracting.size(); ++k)
      operands_[1].factors[dot.rhs_contracting[k]] =
          Fold(0, dot.lhs_contracting[k]);
    fold_ = kAdd;
  } else if (opcode == kConvolution) {
    FindConvolutionFactors(attributes);
  } else if (opcode == kGather) {
    FindIndexingFactors(attributes);
  }
}

void LocalOp::FindConvolutionFactors(const Attributes& attributes) {
  const ConvolutionDims& dims = attributes.convolution;
  if (attributes.batch_group_count > 1) return;
  operands_[0].factors[dims.input_batch] = result_.factors[dims.output_batch] =
      dims.output_batch;
  if (attributes.feature_group_count > 1) return;
  operands_[1].factors[dims.kernel_output_feature] =
      result_.factors[dims.output_feature] = dims.output_feature;
  operands_[1].factors[dims.kernel_input_feature] = Fold(0, dims.input_feature);
  fold_ = kAdd;
}

void LocalOp::FindIndexingFactors(const Attributes& attributes) {
  const IndexingDims& dims = attributes.indexing;
  Array& table = operands_[0];
  Array& indices = operands_[1];
  const Dims batch = OtherDims(std::ssize(result_.whole), dims.window);
  const Dims of_indices =
      OtherDims(std::ssize(indices.whole), {dims.index_vector_dim});
  // Padding, which holds anything, would break a promise of order.
  for (size_t k = 0; k < batch.size() && attributes.indices_are_sorted; ++k) {
    const int64_t size = result_.sizes[batch[k]];
    if (size > 0 && result_.whole[batch[k]] % size != 0) return;
  }
  for (size_t k = 0; k < batch.size(); ++k)
    indices.factors[of_indices[k]] = result_.factors[batch[k]] = batch[k];
  for (size_t k = 0; k < dims.operand_batching.size(); ++k)
    table.factors[dims.operand_batching[k]] =
        indices.factors[dims.indices_batching[k]];
  const Dims of_table =
      OtherDims(std::ssize(table.whole), dims.collapsed, dims.operand_batching);
  for (size_t k = 0; k < of_table.size(); ++k) {
    if (result_.whole[dims.window[k]] == table.whole[of_table[k]])
      table.factors[of_table[k]] = result_.factors[dims.window[k]] =
          dims.window[k];
  }
}

bool LocalOp::Take(int64_t operand, const Blocks& blocks) {
  const Array& array = operands_[operand];
  const int64_t rank = std::ssize(result_.whole);
  for (size_t d = 0; d < array.factors.size(); ++d) {
    const int64_t factor = array.factors[d];
    Dims along(devices_);
    for (int64_t device = 0; device < devices_; ++device)
      along[device] = blocks.offsets[device][d];
    if (factor == kWhole) {
      if (array.sizes[d] != array.whole[d] || along != Dims(devices_))
        return false;
      continue;
    }
    const int64_t size =
        factor < rank ? result_.sizes[factor] : folded_.sizes[factor - rank];
    if (offsets_[factor].empty()) offsets_[factor] = along;
    if (array.sizes[d] != size || offsets_[factor] != along) return false;
  }
  return true;
}

std::optional<Blocks> LocalOp::BlocksOf(const Array& array) const {
  Blocks blocks = Blocks::Whole(array.whole, devices_);
  blocks.sizes = array.sizes;
  for (size_t d = 0; d < array.factors.size(); ++d) {
    if (array.factors[d] == kWhole || offsets_[array.factors[d]].empty()) {
      if (array.sizes[d] != array.whole[d]) return std::nullopt;
      continue;
    }
    for (int64_t device = 0; device < devices_; ++device)
      blocks.offsets[device][d] = offsets_[array.factors[d]][device];
  }
  return blocks;
}

std::optional<Blocks> LocalOp::Needs(int64_t operand) const {
  return BlocksOf(operands_[operand]);
}

bool LocalOp::is_complete() const {
  return BlocksOf(folded_) == Blocks::Whole(folded_.whole, devices_);
}

std::optional<Terms> LocalOp::PartialTerms() const {
  std::optional<Blocks> covered = BlocksOf(folded_);
  if (!fold_ || !covered || covered->is_padded()) return std::nullopt;
  return Terms{*fold_, *std::move(covered)};
}

std::optional<Blocks> Unite(const Blocks& blocks,
                            absl::Span<const Dims> groups) {
  Blocks united = blocks;
  for (const Dims& group : groups) {
    std::set<Dims> corners;
    for (const int64_t device : group) corners.insert(blocks.offsets[device]);
    const Dims& first = *corners.begin();
    Dims sizes = blocks.sizes;
    int64_t cells = 1;
    for (size_t d = 0; d < sizes.size(); ++d) {
      std::set<int64_t> starts;
      for (const Dims& corner : corners) starts.insert(corner[d]);
      for (int64_t next = first[d]; const int64_t start : starts) {
        if (start != std::exchange(next, next + sizes[d])) return std::nullopt;
      }
      sizes[d] *= std::ssize(starts);
      cells *= std::ssize(starts);
    }
    if (&group == groups.begin()) united.sizes = sizes;
    if (corners.size() != group.size() || cells != std::ssize(group) ||
        sizes != united.sizes)
      return std::nullopt;
    for (const int64_t device : group) united.offsets[device] = first;
  }
  return united;
}

}  // namespace hlocheck
