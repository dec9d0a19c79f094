#include "interpreter/devices/collectives.h"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "hlo/dims.h"
#include "interpreter/ops/definitions.h"

namespace hlocheck::devices {
namespace {

using enum Opcode;

// For each operand, the values of a group's members, in the group's order.
using Members = std::vector<InstructionList>;

bool HasPairs(const Instruction& op) {
  return op.opcode() == kCollectivePermute ||
         op.opcode() == kCollectivePermuteStart || op.opcode() == kRecv;
}

Instruction* Combine(const Collective& c, Instruction* lhs, Instruction* rhs) {
  const Shape shape(lhs->type(), lhs->shape().dims());
  if (const std::optional<Opcode> opcode = CombiningOp(*c.combiner))
    return c.emit.Once(*opcode, shape, {lhs, rhs});
  return c.emit.Once(kMap, shape, {lhs, rhs}, {c.combiner->id()},
                     {.dimensions = Sequence(shape.rank())}, {c.combiner});
}

Instruction* Fold(const Collective& c, const InstructionList& terms) {
  Instruction* result = terms[0];
  for (size_t k = 1; k < terms.size(); ++k)
    result = Combine(c, result, terms[k]);
  return result;
}

// Of each array, part `index` of `count` along the op's dimension.
InstructionList PartOfEach(const Collective& c, InstructionList arrays,
                           int64_t index, int64_t count) {
  const int64_t along = c.op.dimensions()[0];
  for (Instruction*& array : arrays) {
    Dims sizes = array->shape().dims();
    Dims offset(sizes.size());
    sizes[along] /= count;
    offset[along] = index * sizes[along];
    array = c.emit.Block(array, offset, sizes);
  }
  return arrays;
}

// Each sender has K entries for each receiver. Entry e copies send_sizes[e]
// rows of the sender's input, from input_offsets[e] on, to the receiver's
// output, from output_offsets[e] on.
Instruction* RaggedAllToAll(const Collective& c, const Members& members,
                            int64_t receiver) {
  enum : uint8_t { kInput, kOutput, kInputOffsets, kSendSizes, kOutputOffsets };
  Emitter& emit = c.emit;
  Instruction* output = members[kOutput][receiver];
  const Shape shape(output->type(), output->shape().dims());
  const Shape rows(ElementType::kS64, {shape.dim(0)});
  const int64_t senders = std::ssize(members[kInput]);
  const int64_t entries = members[kSendSizes][0]->shape().element_count();
  const Attributes gather = {
      .slice_sizes = Concat({1}, DimSpan(shape.dims()).subspan(1)),
      .indexing = {.window = OtherDims(shape.rank(), {0}),
                   .collapsed = {0},
                   .index_map = {0},
                   .index_vector_dim = 1}};
  for (int64_t sender = 0; sender < senders; ++sender) {
    for (int64_t k = 0; k < entries / senders; ++k) {
      const auto entry = [&](int list) {
        Instruction* scalar =
            emit.Layer(emit.Reshape(members[list][sender], {entries}),
                       receiver * (entries / senders) + k);
        return emit.Broadcast(emit.Once(kConvert, Shape(rows.type()), {scalar}),
                              rows.dims());
      };
      Instruction* row = emit.Once(
          kSubtract, rows, {emit.Once(kIota, rows, {}), entry(kOutputOffsets)});
      Instruction* is_sent =
          emit.And(emit.Compare(Direction::kGe, row, emit.Zeros(rows)),
                   emit.Compare(Direction::kLt, row, entry(kSendSizes)));
      Instruction* sent =
          emit.Once(kGather, shape,
                    {members[kInput][sender],
                     emit.Once(kAdd, rows, {row, entry(kInputOffsets)})},
                    {}, gather);
      output =
          emit.Select(emit.Broadcast(is_sent, shape.dims(), {0}), sent, output);
    }
  }
  return output;
}

// Leaf k of what the member at `place` in the group gets.
Instruction* ResultFor(const Collective& c, const Members& members, int64_t k,
                       int64_t place) {
  const int64_t count = std::ssize(members[0]);
  switch (c.op.opcode()) {
    case kAllReduce:
    case kAllReduceStart:
      return Fold(c, members[k]);
    case kReduceScatter:
      return Fold(c, PartOfEach(c, members[k], place, count));
    case kAllGather:
    case kAllGatherStart:
      return c.emit.Concatenate(members[k], c.op.dimensions()[0]);
    case kAllToAll:
      if (c.op.dimensions().empty()) return members[place][k];
      return c.emit.Concatenate(PartOfEach(c, members[k], place, count),
                                c.op.dimensions()[0]);
    case kRaggedAllToAll:
      return RaggedAllToAll(c, members, place);
    default:
      return members[k][0];
  }
}

std::vector<Shape> DataShapes(const Instruction& op) {
  if (op.opcode() == kRecv) return op.shape().element(0).Leaves();
  const bool has_state =
      op.opcode() == kAllGatherStart || op.opcode() == kCollectivePermuteStart;
  return (has_state ? op.shape().element(1) : op.shape()).Leaves();
}

absl::Status CheckForm(const Collective& c) {
  const Instruction& op = c.op;
  const auto fits = [&](const PerDevice& operand) {
    const Shape& shape = operand[0]->shape();
    return shape.is_static() && (shape.is_array() || op.opcode() == kRecv) &&
           (c.combiner == nullptr ||
            (c.combiner->Parameters().size() == 2 &&
             (CombiningOp(*c.combiner)
                  ? Accepts(*CombiningOp(*c.combiner), shape.type())
                  : c.combiner->root()->type() == shape.type())));
  };
  const bool is_ragged = op.opcode() == kRaggedAllToAll;
  if (op.opcode() == kCollectiveReduce || op.attributes().has_dynamic_root ||
      FindCarried(op.attributes().carried, "slice_sizes") ||
      !std::ranges::all_of(c.operands, fits) ||
      (is_ragged && (op.shape().rank() == 0 ||
                     op.operand(0)->shape().rank() != op.shape().rank())))
    return ops::Undefined(op);
  return absl::OkStatus();
}

absl::Status CheckGroupSize(const Collective& c, int64_t size) {
  const Instruction& op = c.op;
  bool fits = true;
  if (op.opcode() == kRaggedAllToAll) {
    fits = op.operand(2)->shape().element_count() % size == 0;
  } else if (op.opcode() == kAllToAll) {
    fits = op.dimensions().empty()
               ? op.operand_count() == size
               : op.shape().dim(op.dimensions()[0]) % size == 0;
  } else if (!op.dimensions().empty()) {
    const int64_t from = op.operand(0)->shape().dim(op.dimensions()[0]);
    const int64_t to = DataShapes(op)[0].dim(op.dimensions()[0]);
    fits =
        op.opcode() == kReduceScatter ? from == to * size : to == from * size;
  }
  if (fits) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      "the shapes of ", op.name(), " do not suit a group of ", size));
}

}  // namespace

bool IsSymmetric(Opcode opcode) {
  return opcode != kReduceScatter && opcode != kAllToAll &&
         opcode != kRaggedAllToAll;
}

std::optional<Opcode> CombiningOp(const Computation& combiner) {
  const auto source = [](const Instruction* value) {
    while (value->operand_count() == 1 &&
           ops::DefinitionOf(*value).role == ops::Role::kIdentity)
      value = value->operand(0);
    return value;
  };
  const Instruction* root = source(combiner.root());
  if (Family(root->opcode()) != OpFamily::kBinary ||
      !IsCommutative(root->opcode()))
    return std::nullopt;
  const Instruction* lhs = source(root->operand(0));
  const Instruction* rhs = source(root->operand(1));
  if (lhs == rhs || lhs->opcode() != kParameter || rhs->opcode() != kParameter)
    return std::nullopt;
  return root->opcode();
}

absl::StatusOr<std::vector<Dims>> Participants(const Instruction& op,
                                               const Topology& topology) {
  if (!HasPairs(op)) return GroupsOf(op, topology);
  ASSIGN_OR_RETURN(const Dims sources, SourcesOf(op, topology));
  std::vector<Dims> pairs;
  for (int64_t target = 0; target < topology.size(); ++target) {
    if (sources[target] != kNobody) pairs.push_back({sources[target], target});
  }
  return pairs;
}

absl::StatusOr<Leaves> Communicate(const Collective& c) {
  RETURN_IF_ERROR(CheckForm(c));
  ASSIGN_OR_RETURN(const std::vector<Dims> groups,
                   Participants(c.op, c.topology));
  // A device that hears from nobody gets zeros.
  Leaves results;
  for (const Shape& shape : DataShapes(c.op))
    results.emplace_back(c.topology.size(), c.emit.Zeros(shape));
  for (const Dims& group : groups) {
    if (HasPairs(c.op)) {
      for (size_t k = 0; k < results.size(); ++k)
        results[k][group[1]] = c.operands[k][group[0]];
      continue;
    }
    RETURN_IF_ERROR(CheckGroupSize(c, std::ssize(group)));
    Members members(c.operands.size());
    for (size_t k = 0; k < members.size(); ++k) {
      for (const int64_t device : group)
        members[k].push_back(c.operands[k][device]);
    }
    for (int64_t k = 0; k < std::ssize(results); ++k) {
      for (int64_t place = 0; place < std::ssize(group); ++place) {
        results[k][group[place]] = place > 0 && IsSymmetric(c.op.opcode())
                                       ? results[k][group[0]]
                                       : ResultFor(c, members, k, place);
      }
    }
  }
  return results;
}

}  // namespace hlocheck::devices
