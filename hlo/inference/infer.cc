#include "hlo/inference/infer.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "hlo/inference/op.h"
#include "hlo/inference/rules.h"

namespace hlocheck {
namespace inference {
namespace {

using enum Opcode;

// Whether the op handles whole values, which may be tuples, tokens, buffers or
// of unbounded size. Any other op computes with its operands' dimensions.
bool HandlesWholeValues(Opcode opcode) {
  switch (Family(opcode)) {
    case OpFamily::kTuple:
    case OpFamily::kControl:
    case OpFamily::kOrdering:
    case OpFamily::kExternal:
      return true;
    case OpFamily::kSource:
      return opcode != kIota;
    case OpFamily::kEffect:
      return opcode != kRng;
    case OpFamily::kMovement:
      return opcode == kCopy || opcode == kBitcast;
    case OpFamily::kCollective:
      return opcode == kAllGatherDone || opcode == kAllReduceDone ||
             opcode == kCollectivePermute ||
             opcode == kCollectivePermuteStart ||
             opcode == kCollectivePermuteDone;
    default:
      return opcode == kSparseConvolution;
  }
}

absl::Status ExpectBoundedArray(const Shape& shape) {
  if (!shape.is_array()) return Invalid("works on arrays, not on ", shape);
  for (const int64_t size : shape.dims()) {
    if (size < 0) return Invalid("cannot compute with the unbounded ", shape);
  }
  return absl::OkStatus();
}

absl::Status CheckArrayOperands(const Op& op) {
  for (int64_t i = 0; i < op.arity(); ++i) {
    const bool updates_buffer = i == 0 && op.opcode() == kDynamicUpdateSlice &&
                                op.operand(0).type() == ElementType::kBuffer;
    const Shape& shape =
        updates_buffer ? op.operand(0).element(0) : op.operand(i);
    RETURN_IF_ERROR(ExpectBoundedArray(shape));
  }
  // Of these ops, only the collectives may be written with a tuple.
  if (NeedsWrittenShape(op.opcode()) && op.opcode() != kRngBitGenerator &&
      Family(op.opcode()) != OpFamily::kCollective) {
    return ExpectBoundedArray(op.written());
  }
  return absl::OkStatus();
}

// Nothing where the number varies.
std::optional<int64_t> CalleeCount(Opcode opcode) {
  switch (opcode) {
    case kAsyncDone:
    case kAsyncUpdate:
    case kConditional:
    case kCustomCall:
      return std::nullopt;
    case kSelectAndScatter:
    case kWhile:
      return 2;
    case kAllReduce:
    case kAllReduceStart:
    case kAsyncStart:
    case kCollectiveReduce:
    case kReduceScatter:
      return 1;
    default:
      return Family(opcode) == OpFamily::kControl ||
                     Family(opcode) == OpFamily::kApply
                 ? 1
                 : 0;
  }
}

absl::Status CheckCounts(const Op& op) {
  const int64_t arity = Info(op.opcode()).arity;
  if (arity != OpcodeInfo::kVariadic && op.arity() != arity) {
    return Invalid("takes ", arity, " operands, not ", op.arity());
  }
  const ComputationList& callees = op.instruction().callees();
  const std::optional<int64_t> callee_count = CalleeCount(op.opcode());
  if (callee_count && std::ssize(callees) != *callee_count) {
    return Invalid("calls ", *callee_count, " computations, not ",
                   std::ssize(callees));
  }
  for (const Computation* callee : callees) {
    if (callee->size() == 0) {
      return Invalid("computation ", callee->name(), " is empty");
    }
  }
  return absl::OkStatus();
}

Inferred ApplyRule(const Op& op) {
  // clang-format off
  switch (op.opcode()) {
    case kClamp:                  return Clamp(op);
    case kSelect:                 return Select(op);
    case kConvert:                return Convert(op);
    case kBitcastConvert:         return BitcastConvert(op);
    case kStochasticConvert:      return StochasticConvert(op);
    case kReducePrecision:        return ReducePrecision(op);

    // Only the layouts could say whether a bitcast's sizes agree, with their
    // tiles and padding. What has no meaning is refused when it is evaluated.
    case kBitcast:
    case kCustomCall:
    case kParameter:              return op.written();
    case kConstant:               return Constant(op);
    case kIota:                   return Iota(op);
    case kPartitionId:
    case kReplicaId:              return Shape(ElementType::kU32);

    case kCopy:                   return op.operand(0).WithDefaultLayout();
    case kBroadcast:              return Broadcast(op);
    case kReshape:                return Reshape(op);
    case kTranspose:              return Transpose(op);
    case kReverse:                return Reverse(op);
    case kSlice:                  return Slice(op);
    case kPad:                    return Pad(op);
    case kConcatenate:            return Concatenate(op);
    case kDynamicSlice:           return DynamicSlice(op);
    case kDynamicUpdateSlice:     return DynamicUpdateSlice(op);
    case kDynamicReshape:         return DynamicReshape(op);
    case kGetDimensionSize:       return GetDimensionSize(op);
    case kSetDimensionSize:       return SetDimensionSize(op);
    case kGather:                 return Gather(op);
    case kScatter:                return Scatter(op);

    case kMap:                    return Map(op);
    case kReduce:                 return Reduce(op);
    case kReduceWindow:           return ReduceWindow(op);
    case kSelectAndScatter:       return SelectAndScatter(op);
    case kSort:                   return Sort(op);

    case kTuple:                  return Shape::Tuple(op.operands());
    case kGetTupleElement:        return GetTupleElement(op);
    case kTupleSelect:            return TupleSelect(op);
    case kCall:
    case kFusion:                 return Call(op);
    case kWhile:                  return While(op);
    case kConditional:            return Conditional(op);
    case kScan:                   return Scan(op);

    case kDot:                    return Dot(op);
    case kRaggedDot:              return RaggedDot(op);
    case kScaledDot:              return ScaledDot(op);
    case kConvolution:            return Convolution(op);
    case kSparseConvolution:      return SparseConvolution(op);

    case kBatchNormGrad:
    case kBatchNormInference:
    case kBatchNormTraining:      return BatchNorm(op);
    case kCholesky:               return Cholesky(op);
    case kTriangularSolve:        return TriangularSolve(op);
    case kFft:                    return Fft(op);
    case kTopk:                   return Topk(op);
    case kRng:                    return Rng(op);
    case kRngBitGenerator:        return RngBitGenerator(op);
    case kRngGetAndUpdateState:   return Shape(ElementType::kU64, {2});

    case kAllGather:
    case kAllGatherStart:         return AllGather(op);
    case kAllReduce:
    case kAllReduceStart:
    case kCollectiveBroadcast:
    case kCollectiveReduce:       return AllReduce(op);
    case kReduceScatter:          return ReduceScatter(op);
    case kAllToAll:               return AllToAll(op);
    case kRaggedAllToAll:         return RaggedAllToAll(op);
    case kCollectivePermute:
    case kCollectivePermuteStart: return CollectivePermute(op);

    case kAllReduceDone:
    case kDomain:
    case kOptBarrier:             return op.operand(0);
    case kAfterAll:
    case kSendDone:               return Shape(ElementType::kToken);
    case kAddDependency:
    case kCopyStart:
    case kInfeed:
    case kOutfeed:
    case kRecv:
    case kSend:                   return Transfer(op);
    case kAsyncStart:             return AsyncStart(op);
    case kAsyncUpdate:            return AsyncUpdate(op);
    case kAllGatherDone:
    case kAsyncDone:
    case kCollectivePermuteDone:
    case kCopyDone:
    case kRecvDone:               return Done(op);

    default: break;
  }
  // clang-format on
  if (Family(op.opcode()) == OpFamily::kUnary) return Unary(op);
  if (Family(op.opcode()) == OpFamily::kBinary) return Binary(op);
  return Invalid("has no shape rule");
}

Inferred CheckAndApplyRule(const Op& op) {
  RETURN_IF_ERROR(CheckCounts(op));
  if (!HandlesWholeValues(op.opcode())) RETURN_IF_ERROR(CheckArrayOperands(op));
  return ApplyRule(op);
}

Inferred Infer(const Op& op) {
  Inferred shape = CheckAndApplyRule(op);
  if (!shape.ok()) [[unlikely]] {
    shape = Invalid(op.opcode(), ": ", shape.status().message());
  }
  return shape;
}

}  // namespace
}  // namespace inference

bool NeedsWrittenShape(Opcode opcode) {
  using enum Opcode;
  switch (opcode) {
    case kAllGather:
    case kAllGatherStart:
    case kAsyncStart:
    case kBitcast:
    case kBitcastConvert:
    case kBroadcast:
    case kCollectivePermuteStart:
    case kConstant:
    case kConvert:
    case kCustomCall:
    case kDynamicReshape:
    case kInfeed:
    case kIota:
    case kParameter:
    case kRecv:
    case kReduceScatter:
    case kReshape:
    case kRng:
    case kRngBitGenerator:
    case kScan:
    case kStochasticConvert:
      return true;
    default:
      return false;
  }
}

absl::StatusOr<Shape> InferShape(const Instruction& instruction) {
  return inference::Infer(inference::Op(instruction, nullptr));
}

absl::StatusOr<Shape> InferShape(const Instruction& instruction,
                                 const ParameterTable& parameters) {
  return inference::Infer(inference::Op(instruction, &parameters));
}

}  // namespace hlocheck
