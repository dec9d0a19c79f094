// The opcodes, and the one table of them that everything else reads.
#ifndef HLOCHECK_HLO_OPCODE_H_
#define HLOCHECK_HLO_OPCODE_H_

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

#include "hlo/element_type.h"

namespace hlocheck {

// XLA's 134, each its name in HLO text in camel case; tuple-select, which XLA
// had until 2022; and sparse-convolution, which is written as a convolution
// with a sparsity_config but has other operands.
// clang-format off
enum class Opcode : uint8_t {
  kAbs, kAcos, kAcosh, kAdd, kAddDependency, kAfterAll, kAllGather,
  kAllGatherDone, kAllGatherStart, kAllReduce, kAllReduceDone, kAllReduceStart,
  kAllToAll, kAnd, kAsin, kAsinh, kAsyncDone, kAsyncStart, kAsyncUpdate, kAtan2,
  kAtanh, kBatchNormGrad, kBatchNormInference, kBatchNormTraining, kBitcast,
  kBitcastConvert, kBroadcast, kCall, kCbrt, kCeil, kCholesky, kClamp,
  kCollectiveBroadcast, kCollectivePermute, kCollectivePermuteDone,
  kCollectivePermuteStart, kCollectiveReduce, kCompare, kComplex, kConcatenate,
  kConditional, kConstant, kConvert, kConvolution, kCopy, kCopyDone, kCopyStart,
  kCosh, kCosine, kCountLeadingZeros, kCustomCall, kDivide, kDomain, kDot,
  kDynamicReshape, kDynamicSlice, kDynamicUpdateSlice, kErf, kExponential,
  kExponentialMinusOne, kFft, kFloor, kFusion, kGather, kGetDimensionSize,
  kGetTupleElement, kImag, kInfeed, kIota, kIsFinite, kLog, kLogPlusOne,
  kLogistic, kMap, kMaximum, kMinimum, kMulhi, kMultiply, kNegate, kNot,
  kOptBarrier, kOr, kOutfeed, kPad, kParameter, kPartitionId, kPopcnt, kPower,
  kRaggedAllToAll, kRaggedDot, kReal, kRecv, kRecvDone, kReduce,
  kReducePrecision, kReduceScatter, kReduceWindow, kRemainder, kReplicaId,
  kReshape, kReverse, kRng, kRngBitGenerator, kRngGetAndUpdateState,
  kRoundNearestAfz, kRoundNearestEven, kRsqrt, kScaledDot, kScan, kScatter,
  kSelect, kSelectAndScatter, kSend, kSendDone, kSetDimensionSize, kShiftLeft,
  kShiftRightArithmetic, kShiftRightLogical, kSign, kSine, kSinh, kSlice, kSort,
  kSparseConvolution, kSqrt, kStochasticConvert, kSubtract, kTan, kTanh, kTopk,
  kTranspose, kTriangularSolve, kTuple, kTupleSelect, kWhile, kXor,
};
// clang-format on

inline constexpr int kOpcodeCount = static_cast<int>(Opcode::kXor) + 1;

enum class OpFamily : uint8_t {
  kUnary,         // Elementwise, of one operand.
  kBinary,        // Elementwise, of two.
  kTernary,       // Elementwise, of three.
  kConversion,    // Changes each element's type or precision.
  kSource,        // Has no operands.
  kTuple,         // Builds, reads or chooses tuples.
  kMovement,      // Each result element is one of the operands' elements.
  kControl,       // Calls computations on whole values.
  kApply,         // Calls computations on elements.
  kNumerical,     // Linear algebra, transforms, random bits.
  kOrdering,      // Passes a value on, to constrain the compiler.
  kDynamicShape,  // Reads or sets a dimension's size.
  kCollective,    // Needs other devices.
  kEffect,        // Does more than give a value.
  kExternal,      // Means what its target or its callee means.
};

struct OpcodeInfo {
  static constexpr int kVariadic = -1;

  Opcode opcode;
  std::string_view name;
  OpFamily family;
  int arity;
  // The kinds of element type that it computes on; see Accepts.
  uint8_t types;
  // Its own attribute keys in printing order; `?` follows an optional one.
  std::string_view attributes;
};

std::span<const OpcodeInfo> OpcodeTable();
const OpcodeInfo& Info(Opcode opcode);
inline std::string_view Name(Opcode opcode) { return Info(opcode).name; }
inline OpFamily Family(Opcode opcode) { return Info(opcode).family; }
std::optional<Opcode> OpcodeNamed(std::string_view name);

// Whether the op has a meaning on operands of this array type.
bool Accepts(Opcode opcode, ElementType type);

inline bool IsAmong(Opcode opcode, std::initializer_list<Opcode> opcodes) {
  return std::ranges::count(opcodes, opcode) > 0;
}

// Unary, binary, ternary or a conversion. Note that clamp and select may have
// scalar operands, and that bitcast-convert may change the last dimension.
inline bool IsElementwise(Opcode opcode) {
  return Family(opcode) <= OpFamily::kConversion;
}
// Whether swapping the two operands never changes the value.
bool IsCommutative(Opcode opcode);
// exp, log, power, sqrt, the trigonometric functions and their like.
bool IsTranscendental(Opcode opcode);

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_OPCODE_H_
