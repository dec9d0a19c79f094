#include "hlo/opcode.h"

#include <algorithm>
#include <iterator>

namespace hlocheck {
namespace {

using enum Opcode;

constexpr int kVariadic = OpcodeInfo::kVariadic;

constexpr uint8_t kPreds = 1, kSigned = 2, kUnsigned = 4, kFloats = 8,
                  kComplexes = 16;
constexpr uint8_t kIntegers = kSigned | kUnsigned;
constexpr uint8_t kBits = kPreds | kIntegers;
constexpr uint8_t kInexact = kFloats | kComplexes;
constexpr uint8_t kNumbers = kIntegers | kInexact;
constexpr uint8_t kAny = kPreds | kNumbers;

// In the enum's order, which is that of the names.
constexpr OpcodeInfo kTable[] = {
    {kAbs, "abs", OpFamily::kUnary, 1, kSigned | kInexact, ""},
    {kAcos, "acos", OpFamily::kUnary, 1, kInexact, "result_accuracy?"},
    {kAcosh, "acosh", OpFamily::kUnary, 1, kInexact, "result_accuracy?"},
    {kAdd, "add", OpFamily::kBinary, 2, kAny, ""},
    {kAddDependency, "add-dependency", OpFamily::kOrdering, 2, kAny, ""},
    {kAfterAll, "after-all", OpFamily::kOrdering, kVariadic, kAny, ""},
    {kAllGather, "all-gather", OpFamily::kCollective, kVariadic, kAny,
     "channel_id? replica_groups? constrain_layout? dimensions "
     "use_global_device_ids?"},
    {kAllGatherDone, "all-gather-done", OpFamily::kCollective, 1, kAny, ""},
    {kAllGatherStart, "all-gather-start", OpFamily::kCollective, kVariadic,
     kAny,
     "channel_id? replica_groups? constrain_layout? dimensions "
     "use_global_device_ids?"},
    {kAllReduce, "all-reduce", OpFamily::kCollective, kVariadic, kAny,
     "channel_id? replica_groups? constrain_layout? use_global_device_ids? "
     "mode? to_apply"},
    {kAllReduceDone, "all-reduce-done", OpFamily::kCollective, 1, kAny, ""},
    {kAllReduceStart, "all-reduce-start", OpFamily::kCollective, kVariadic,
     kAny,
     "channel_id? replica_groups? constrain_layout? use_global_device_ids? "
     "mode? to_apply"},
    {kAllToAll, "all-to-all", OpFamily::kCollective, kVariadic, kAny,
     "channel_id? replica_groups? constrain_layout? dimensions?"},
    {kAnd, "and", OpFamily::kBinary, 2, kBits, ""},
    {kAsin, "asin", OpFamily::kUnary, 1, kInexact, "result_accuracy?"},
    {kAsinh, "asinh", OpFamily::kUnary, 1, kInexact, "result_accuracy?"},
    {kAsyncDone, "async-done", OpFamily::kExternal, 1, kAny,
     "async_execution_thread? calls?"},
    {kAsyncStart, "async-start", OpFamily::kExternal, kVariadic, kAny,
     "async_execution_thread? output_to_operand_aliasing? calls"},
    {kAsyncUpdate, "async-update", OpFamily::kExternal, kVariadic, kAny,
     "async_execution_thread? output_to_operand_aliasing? calls?"},
    {kAtan2, "atan2", OpFamily::kBinary, 2, kInexact, ""},
    {kAtanh, "atanh", OpFamily::kUnary, 1, kInexact, "result_accuracy?"},
    {kBatchNormGrad, "batch-norm-grad", OpFamily::kNumerical, 5, kFloats,
     "epsilon feature_index"},
    {kBatchNormInference, "batch-norm-inference", OpFamily::kNumerical, 5,
     kFloats, "epsilon feature_index"},
    {kBatchNormTraining, "batch-norm-training", OpFamily::kNumerical, 3,
     kFloats, "epsilon feature_index"},
    {kBitcast, "bitcast", OpFamily::kMovement, 1, kAny, ""},
    {kBitcastConvert, "bitcast-convert", OpFamily::kConversion, 1, kAny, ""},
    {kBroadcast, "broadcast", OpFamily::kMovement, 1, kAny, "dimensions"},
    {kCall, "call", OpFamily::kControl, kVariadic, kAny,
     "to_apply is_composite?"},
    {kCbrt, "cbrt", OpFamily::kUnary, 1, kFloats, "result_accuracy?"},
    {kCeil, "ceil", OpFamily::kUnary, 1, kFloats, ""},
    {kCholesky, "cholesky", OpFamily::kNumerical, 1, kInexact, "lower?"},
    {kClamp, "clamp", OpFamily::kTernary, 3, kAny, ""},
    {kCollectiveBroadcast, "collective-broadcast", OpFamily::kCollective,
     kVariadic, kAny, "channel_id? replica_groups? has_dynamic_root?"},
    {kCollectivePermute, "collective-permute", OpFamily::kCollective, kVariadic,
     kAny, "channel_id? source_target_pairs slice_sizes?"},
    {kCollectivePermuteDone, "collective-permute-done", OpFamily::kCollective,
     1, kAny, ""},
    {kCollectivePermuteStart, "collective-permute-start", OpFamily::kCollective,
     kVariadic, kAny, "channel_id? source_target_pairs slice_sizes?"},
    {kCollectiveReduce, "collective-reduce", OpFamily::kCollective, kVariadic,
     kAny,
     "channel_id? replica_groups? constrain_layout? use_global_device_ids? "
     "has_dynamic_root? to_apply"},
    {kCompare, "compare", OpFamily::kBinary, 2, kAny, "direction type?"},
    {kComplex, "complex", OpFamily::kBinary, 2, kFloats, ""},
    {kConcatenate, "concatenate", OpFamily::kMovement, kVariadic, kAny,
     "dimensions"},
    {kConditional, "conditional", OpFamily::kControl, kVariadic, kAny,
     "true_computation? false_computation? branch_computations?"},
    {kConstant, "constant", OpFamily::kSource, 0, kAny, ""},
    {kConvert, "convert", OpFamily::kConversion, 1, kAny, ""},
    {kConvolution, "convolution", OpFamily::kNumerical, 2, kAny,
     "window? dim_labels feature_group_count? batch_group_count? "
     "operand_precision? algorithm? convolution_kind? sparsity_config?"},
    {kCopy, "copy", OpFamily::kMovement, 1, kAny, ""},
    {kCopyDone, "copy-done", OpFamily::kOrdering, 1, kAny, ""},
    {kCopyStart, "copy-start", OpFamily::kOrdering, 1, kAny,
     "cross_program_prefetch_index?"},
    {kCosh, "cosh", OpFamily::kUnary, 1, kInexact, "result_accuracy?"},
    {kCosine, "cosine", OpFamily::kUnary, 1, kInexact, "result_accuracy?"},
    {kCountLeadingZeros, "count-leading-zeros", OpFamily::kUnary, 1, kIntegers,
     ""},
    {kCustomCall, "custom-call", OpFamily::kExternal, kVariadic, kAny,
     "custom_call_target window? dim_labels? feature_group_count? "
     "batch_group_count? operand_layout_constraints? "
     "custom_call_has_side_effect? output_to_operand_aliasing? padding_type? "
     "literal? operand_precision? schedule? api_version? to_apply? "
     "called_computations?"},
    {kDivide, "divide", OpFamily::kBinary, 2, kNumbers, ""},
    {kDomain, "domain", OpFamily::kOrdering, 1, kAny, "domain"},
    {kDot, "dot", OpFamily::kNumerical, 2, kAny,
     "lhs_batch_dims? lhs_contracting_dims? rhs_batch_dims? "
     "rhs_contracting_dims? operand_precision? algorithm?"},
    {kDynamicReshape, "dynamic-reshape", OpFamily::kDynamicShape, kVariadic,
     kAny, ""},
    {kDynamicSlice, "dynamic-slice", OpFamily::kMovement, kVariadic, kAny,
     "dynamic_slice_sizes"},
    {kDynamicUpdateSlice, "dynamic-update-slice", OpFamily::kMovement,
     kVariadic, kAny, ""},
    {kErf, "erf", OpFamily::kUnary, 1, kFloats, "result_accuracy?"},
    {kExponential, "exponential", OpFamily::kUnary, 1, kInexact,
     "result_accuracy?"},
    {kExponentialMinusOne, "exponential-minus-one", OpFamily::kUnary, 1,
     kInexact, "result_accuracy?"},
    {kFft, "fft", OpFamily::kNumerical, 1, kInexact, "fft_type fft_length"},
    {kFloor, "floor", OpFamily::kUnary, 1, kFloats, ""},
    {kFusion, "fusion", OpFamily::kControl, kVariadic, kAny,
     "kind calls output_to_operand_aliasing?"},
    {kGather, "gather", OpFamily::kMovement, 2, kAny,
     "offset_dims collapsed_slice_dims start_index_map operand_batching_dims? "
     "start_indices_batching_dims? index_vector_dim slice_sizes "
     "indices_are_sorted?"},
    {kGetDimensionSize, "get-dimension-size", OpFamily::kDynamicShape, 1, kAny,
     "dimensions"},
    {kGetTupleElement, "get-tuple-element", OpFamily::kTuple, 1, kAny, "index"},
    {kImag, "imag", OpFamily::kUnary, 1, kInexact, ""},
    {kInfeed, "infeed", OpFamily::kEffect, 1, kAny, "infeed_config?"},
    {kIota, "iota", OpFamily::kSource, 0, kNumbers, "iota_dimension"},
    {kIsFinite, "is-finite", OpFamily::kUnary, 1, kFloats, ""},
    {kLog, "log", OpFamily::kUnary, 1, kInexact, "result_accuracy?"},
    {kLogPlusOne, "log-plus-one", OpFamily::kUnary, 1, kInexact,
     "result_accuracy?"},
    {kLogistic, "logistic", OpFamily::kUnary, 1, kInexact, "result_accuracy?"},
    {kMap, "map", OpFamily::kApply, kVariadic, kAny, "dimensions? to_apply"},
    {kMaximum, "maximum", OpFamily::kBinary, 2, kAny, ""},
    {kMinimum, "minimum", OpFamily::kBinary, 2, kAny, ""},
    {kMulhi, "mulhi", OpFamily::kBinary, 2, kIntegers, ""},
    {kMultiply, "multiply", OpFamily::kBinary, 2, kAny, ""},
    {kNegate, "negate", OpFamily::kUnary, 1, kNumbers, ""},
    {kNot, "not", OpFamily::kUnary, 1, kBits, ""},
    {kOptBarrier, "opt-barrier", OpFamily::kOrdering, 1, kAny, ""},
    {kOr, "or", OpFamily::kBinary, 2, kBits, ""},
    {kOutfeed, "outfeed", OpFamily::kEffect, 2, kAny,
     "outfeed_shape? outfeed_config?"},
    {kPad, "pad", OpFamily::kMovement, 2, kAny, "padding"},
    {kParameter, "parameter", OpFamily::kSource, 0, kAny, ""},
    {kPartitionId, "partition-id", OpFamily::kSource, 0, kAny, ""},
    {kPopcnt, "popcnt", OpFamily::kUnary, 1, kIntegers, ""},
    {kPower, "power", OpFamily::kBinary, 2, kNumbers, ""},
    {kRaggedAllToAll, "ragged-all-to-all", OpFamily::kCollective, 6, kAny,
     "channel_id? replica_groups? dimensions?"},
    {kRaggedDot, "ragged-dot", OpFamily::kNumerical, 3, kAny,
     "lhs_batch_dims? lhs_contracting_dims? rhs_batch_dims? "
     "rhs_contracting_dims? lhs_ragged_dims? rhs_group_dims? "
     "operand_precision?"},
    {kReal, "real", OpFamily::kUnary, 1, kInexact, ""},
    {kRecv, "recv", OpFamily::kEffect, 1, kAny,
     "channel_id? is_host_transfer?"},
    {kRecvDone, "recv-done", OpFamily::kEffect, 1, kAny,
     "channel_id? is_host_transfer?"},
    {kReduce, "reduce", OpFamily::kApply, kVariadic, kAny,
     "dimensions to_apply"},
    {kReducePrecision, "reduce-precision", OpFamily::kConversion, 1, kFloats,
     "exponent_bits mantissa_bits"},
    {kReduceScatter, "reduce-scatter", OpFamily::kCollective, kVariadic, kAny,
     "channel_id? replica_groups? constrain_layout? use_global_device_ids? "
     "mode? dimensions to_apply"},
    {kReduceWindow, "reduce-window", OpFamily::kApply, kVariadic, kAny,
     "window? to_apply"},
    {kRemainder, "remainder", OpFamily::kBinary, 2, kIntegers | kFloats, ""},
    {kReplicaId, "replica-id", OpFamily::kSource, 0, kAny, ""},
    {kReshape, "reshape", OpFamily::kMovement, 1, kAny, "inferred_dimension?"},
    {kReverse, "reverse", OpFamily::kMovement, 1, kAny, "dimensions"},
    {kRng, "rng", OpFamily::kEffect, kVariadic, kAny, "distribution"},
    {kRngBitGenerator, "rng-bit-generator", OpFamily::kNumerical, 1, kAny,
     "algorithm"},
    {kRngGetAndUpdateState, "rng-get-and-update-state", OpFamily::kEffect, 0,
     kAny, "delta"},
    {kRoundNearestAfz, "round-nearest-afz", OpFamily::kUnary, 1, kFloats, ""},
    {kRoundNearestEven, "round-nearest-even", OpFamily::kUnary, 1, kFloats, ""},
    {kRsqrt, "rsqrt", OpFamily::kUnary, 1, kInexact, "result_accuracy?"},
    {kScaledDot, "scaled-dot", OpFamily::kNumerical, 4, kAny,
     "lhs_batch_dims? lhs_contracting_dims? rhs_batch_dims? "
     "rhs_contracting_dims? operand_precision? algorithm?"},
    {kScan, "scan", OpFamily::kControl, kVariadic, kAny,
     "dimensions num_carries is_reverse? is_associative? to_apply"},
    {kScatter, "scatter", OpFamily::kApply, kVariadic, kAny,
     "update_window_dims inserted_window_dims scatter_dims_to_operand_dims "
     "input_batching_dims? scatter_indices_batching_dims? index_vector_dim "
     "indices_are_sorted? unique_indices? to_apply"},
    {kSelect, "select", OpFamily::kTernary, 3, kAny, ""},
    {kSelectAndScatter, "select-and-scatter", OpFamily::kApply, 3, kAny,
     "window? select scatter"},
    {kSend, "send", OpFamily::kEffect, 2, kAny,
     "channel_id? is_host_transfer?"},
    {kSendDone, "send-done", OpFamily::kEffect, 1, kAny,
     "channel_id? is_host_transfer?"},
    {kSetDimensionSize, "set-dimension-size", OpFamily::kDynamicShape, 2, kAny,
     "dimensions"},
    {kShiftLeft, "shift-left", OpFamily::kBinary, 2, kIntegers, ""},
    {kShiftRightArithmetic, "shift-right-arithmetic", OpFamily::kBinary, 2,
     kIntegers, ""},
    {kShiftRightLogical, "shift-right-logical", OpFamily::kBinary, 2, kIntegers,
     ""},
    {kSign, "sign", OpFamily::kUnary, 1, kSigned | kInexact, ""},
    {kSine, "sine", OpFamily::kUnary, 1, kInexact, "result_accuracy?"},
    {kSinh, "sinh", OpFamily::kUnary, 1, kInexact, "result_accuracy?"},
    {kSlice, "slice", OpFamily::kMovement, 1, kAny, "slice"},
    {kSort, "sort", OpFamily::kApply, kVariadic, kAny,
     "dimensions is_stable? to_apply"},
    {kSparseConvolution, "sparse-convolution", OpFamily::kNumerical, kVariadic,
     kAny,
     "window? dim_labels feature_group_count? batch_group_count? "
     "operand_precision? algorithm? convolution_kind? sparsity_config"},
    {kSqrt, "sqrt", OpFamily::kUnary, 1, kInexact, "result_accuracy?"},
    {kStochasticConvert, "stochastic-convert", OpFamily::kConversion, 2, kAny,
     ""},
    {kSubtract, "subtract", OpFamily::kBinary, 2, kNumbers, ""},
    {kTan, "tan", OpFamily::kUnary, 1, kInexact, "result_accuracy?"},
    {kTanh, "tanh", OpFamily::kUnary, 1, kInexact, "result_accuracy?"},
    {kTopk, "topk", OpFamily::kNumerical, 1, kAny, "k largest? is_stable?"},
    {kTranspose, "transpose", OpFamily::kMovement, 1, kAny, "dimensions"},
    {kTriangularSolve, "triangular-solve", OpFamily::kNumerical, 2, kInexact,
     "left_side? lower? unit_diagonal? transpose_a"},
    {kTuple, "tuple", OpFamily::kTuple, kVariadic, kAny, ""},
    {kTupleSelect, "tuple-select", OpFamily::kTuple, 3, kAny, ""},
    {kWhile, "while", OpFamily::kControl, 1, kAny, "condition body"},
    {kXor, "xor", OpFamily::kBinary, 2, kBits, ""},
};

static_assert(std::size(kTable) == kOpcodeCount);
static_assert(std::ranges::is_sorted(kTable, {}, &OpcodeInfo::opcode));
static_assert(std::ranges::is_sorted(kTable, {}, &OpcodeInfo::name));

uint8_t KindOf(ElementType type) {
  if (type == ElementType::kPred) return kPreds;
  if (IsInteger(type)) return IsSigned(type) ? kSigned : kUnsigned;
  if (IsInexact(type)) return IsFloat(type) ? kFloats : kComplexes;
  return 0;
}

}  // namespace

std::span<const OpcodeInfo> OpcodeTable() { return kTable; }

const OpcodeInfo& Info(Opcode opcode) {
  return kTable[static_cast<int>(opcode)];
}

std::optional<Opcode> OpcodeNamed(std::string_view name) {
  const OpcodeInfo* row =
      std::ranges::lower_bound(kTable, name, {}, &OpcodeInfo::name);
  if (row == std::end(kTable) || row->name != name) return std::nullopt;
  return row->opcode;
}

bool Accepts(Opcode opcode, ElementType type) {
  return (Info(opcode).types & KindOf(type)) != 0;
}

bool IsCommutative(Opcode opcode) {
  constexpr Opcode kCommutative[] = {kAdd,   kAnd,      kMaximum, kMinimum,
                                     kMulhi, kMultiply, kOr,      kXor};
  return std::ranges::count(kCommutative, opcode) > 0;
}

bool IsTranscendental(Opcode opcode) {
  // Those unary ops that round, and so may be asked for an accuracy.
  return opcode == kPower || opcode == kAtan2 ||
         Info(opcode).attributes.starts_with("result_accuracy");
}

}  // namespace hlocheck
