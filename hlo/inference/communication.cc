// Shape rules of collectives, transfers and asynchronous ops. What depends on
// the number of devices is not known here: see hlo/verifier/collectives.cc.
#include <cstdint>
#include <vector>

#include "hlo/inference/rules.h"

namespace hlocheck::inference {
namespace {

using enum Opcode;

// Checks that each of `wholes` is the same number of its `shards`, side by side
// along the op's dimension. Both are one array or a tuple of them.
absl::Status CheckShards(const Op& op, const Shape& shards,
                         const Shape& wholes) {
  const std::vector<Shape> shard = shards.Leaves();
  const std::vector<Shape> whole = wholes.Leaves();
  if (shard.size() != whole.size() || !Compatible(OneOrTuple(shard), shards) ||
      !Compatible(OneOrTuple(whole), wholes)) {
    return Invalid(shards, " and ", wholes, " do not pair up");
  }
  int64_t count = 0;
  for (size_t i = 0; i < shard.size(); ++i) {
    ASSIGN_OR_RETURN(const int64_t d, op.OneDimensionOf(shard[i]));
    RETURN_IF_ERROR(op.OneDimensionOf(whole[i]).status());
    const int64_t size = shard[i].dim(d);
    if (count == 0 && size > 0) count = whole[i].dim(d) / size;
    if (__int128{size} * count != whole[i].dim(d) || (size > 0 && count == 0) ||
        !Compatible(Resized(whole[i], d, size), shard[i])) {
      return Invalid(wholes, " is not made of shards ", shards,
                     " along dimension ", d);
    }
  }
  return absl::OkStatus();
}

// Offsets into an array: a tuple of one index a dimension, or a tuple of such.
absl::Status CheckOffsets(const Shape& buffer, const Shape& offsets) {
  RETURN_IF_ERROR(ExpectTuple("the offsets", offsets, 0));
  const int64_t count = std::ssize(offsets.elements());
  if (buffer.is_tuple()) {
    if (count != std::ssize(buffer.elements())) {
      return Invalid(buffer, " and its offsets ", offsets, " do not pair up");
    }
    for (int64_t i = 0; i < count; ++i) {
      RETURN_IF_ERROR(CheckOffsets(buffer.element(i), offsets.element(i)));
    }
    return absl::OkStatus();
  }
  if (count == 0 || !offsets.element(0).is_tuple()) {
    return ExpectOnePerDim("an offset", count, buffer);
  }
  for (const Shape& offset : offsets.elements()) {
    RETURN_IF_ERROR(CheckOffsets(buffer, offset));
  }
  return absl::OkStatus();
}

// The operands are the source, the destination, and the offsets into each.
absl::Status CheckPermuteInPlace(const Op& op) {
  if (op.arity() != 4) {
    return Invalid("takes 4 operands with slice_sizes, not ", op.arity());
  }
  const Shape& source = op.operand(0);
  const Shape& destination = op.operand(1);
  if (source.is_tuple() != destination.is_tuple() ||
      source.elements().size() != destination.elements().size()) {
    return Invalid(source, " and ", destination, " do not pair up");
  }
  RETURN_IF_ERROR(CheckOffsets(source, op.operand(2)));
  return CheckOffsets(destination, op.operand(3));
}

absl::Status CheckPermuteOfArrays(const Op& op) {
  RETURN_IF_ERROR(op.ExpectAtLeast(1));
  for (const Shape& operand : op.operands()) {
    if (!operand.is_array())
      return Invalid("works on arrays, not on ", operand);
  }
  return absl::OkStatus();
}

// The state of an async op is ((arguments...), result, anything...).
absl::Status CheckAsyncState(const Op& op, const Shape& state) {
  RETURN_IF_ERROR(ExpectTuple("the async state", state, 2));
  RETURN_IF_ERROR(
      ExpectTuple("the first element of the state", state.element(0), 0));
  for (size_t i = 0; i < op.instruction().callees().size(); ++i) {
    RETURN_IF_ERROR(op.ExpectParameters(i, state.element(0).elements()));
    RETURN_IF_ERROR(op.ExpectResult(i, state.element(1)));
  }
  return absl::OkStatus();
}

}  // namespace

Inferred AllGather(const Op& op) {
  RETURN_IF_ERROR(op.ExpectAtLeast(1));
  const Shape shards = OneOrTuple(op.operands());
  if (op.opcode() == kAllGather) {
    RETURN_IF_ERROR(CheckShards(op, shards, op.written()));
    return op.written();
  }
  RETURN_IF_ERROR(ExpectTuple("the result", op.written(), 2));
  const Shape& wholes = op.written().element(1);
  RETURN_IF_ERROR(CheckShards(op, shards, wholes));
  return Shape::Tuple({shards, wholes});
}

Inferred AllReduce(const Op& op) {
  RETURN_IF_ERROR(op.ExpectAtLeast(1));
  std::vector<Shape> data = op.operands();
  if (op.attributes().has_dynamic_root) {
    RETURN_IF_ERROR(op.ExpectAtLeast(2));
    RETURN_IF_ERROR(ExpectShape("the list of roots", data.back(),
                                Shape(ElementType::kS32, {op.arity() - 1})));
    data.pop_back();
  }
  return OneOrTuple(data);
}

Inferred ReduceScatter(const Op& op) {
  RETURN_IF_ERROR(op.ExpectAtLeast(1));
  RETURN_IF_ERROR(CheckShards(op, op.written(), OneOrTuple(op.operands())));
  return op.written();
}

// Splits one array along a dimension, or has an operand for each device.
Inferred AllToAll(const Op& op) {
  RETURN_IF_ERROR(op.ExpectAtLeast(1));
  if (op.attributes().dimensions.empty()) {
    for (int64_t i = 1; i < op.arity(); ++i) {
      RETURN_IF_ERROR(
          ExpectShape("each operand", op.operand(i), op.operand(0)));
    }
    return Shape::Tuple(op.operands());
  }
  if (op.arity() != 1) {
    return Invalid("takes 1 operand with dimensions, not ", op.arity());
  }
  RETURN_IF_ERROR(op.OneDimensionOf(op.operand(0)).status());
  return Like(op.operand(0));
}

// The operands are the input, the output, and four lists of offsets and sizes.
Inferred RaggedAllToAll(const Op& op) {
  const Shape& offsets = op.operand(2);
  if (offsets.rank() != 1 && offsets.rank() != 2) {
    return Invalid("the offsets must have rank 1 or 2, but are ", offsets);
  }
  for (int64_t i = 3; i < op.arity(); ++i) {
    RETURN_IF_ERROR(
        ExpectShape("each list of offsets or sizes", op.operand(i), offsets));
  }
  return op.operand(1);
}

Inferred CollectivePermute(const Op& op) {
  const bool in_place =
      FindCarried(op.attributes().carried, "slice_sizes").has_value();
  RETURN_IF_ERROR(in_place ? CheckPermuteInPlace(op)
                           : CheckPermuteOfArrays(op));
  const Shape source = in_place ? op.operand(0) : OneOrTuple(op.operands());
  const Shape& result = in_place ? op.operand(1) : source;
  if (op.opcode() == kCollectivePermute) return result;
  // Whatever follows the source and the result is the backend's own.
  RETURN_IF_ERROR(ExpectTuple("the result", op.written(), 2));
  std::vector<Shape> state = {source, result};
  for (const Shape& context : op.written().elements().subspan(2)) {
    state.push_back(context);
  }
  return Shape::Tuple(std::move(state));
}

Inferred Transfer(const Op& op) {
  Shape token(ElementType::kToken);
  const Shape context(ElementType::kU32);
  switch (op.opcode()) {
    case kAddDependency:
      RETURN_IF_ERROR(op.ExpectToken(1));
      return op.operand(0);
    case kCopyStart:
      return Shape::Tuple({op.operand(0), op.operand(0), context});
    case kSend:
      return Shape::Tuple({op.operand(0), context, token});
    case kRecv:
      RETURN_IF_ERROR(ExpectTuple("the result", op.written(), 1));
      return Shape::Tuple({op.written().element(0), context, token});
    case kInfeed:
      RETURN_IF_ERROR(op.ExpectToken(0));
      RETURN_IF_ERROR(ExpectTuple("the result", op.written(), 1));
      return Shape::Tuple({op.written().element(0), token});
    default:
      RETURN_IF_ERROR(op.ExpectToken(1));
      return token;
  }
}

Inferred AsyncStart(const Op& op) {
  const Shape& state = op.written();
  RETURN_IF_ERROR(CheckAsyncState(op, state));
  RETURN_IF_ERROR(ExpectShape("the first element of the state",
                              state.element(0), Shape::Tuple(op.operands())));
  return state;
}

Inferred AsyncUpdate(const Op& op) {
  if (op.arity() != 1) return Invalid("takes 1 operand, not ", op.arity());
  RETURN_IF_ERROR(CheckAsyncState(op, op.operand(0)));
  return op.operand(0);
}

// Takes the result out of the tuple that the matching start gave.
Inferred Done(const Op& op) {
  if (op.opcode() == kAsyncDone) RETURN_IF_ERROR(AsyncUpdate(op).status());
  const Shape& state = op.operand(0);
  RETURN_IF_ERROR(ExpectTuple("the operand", state, 2));
  switch (op.opcode()) {
    case kRecvDone:
      return Shape::Tuple({state.element(0), Shape(ElementType::kToken)});
    case kCopyDone:
      RETURN_IF_ERROR(
          ExpectShape("the copy", state.element(0), state.element(1)));
      return state.element(0);
    default:
      return state.element(1);
  }
}

}  // namespace hlocheck::inference
