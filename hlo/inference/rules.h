// The shape rules. Each file defines those of one family of ops.
#ifndef HLOCHECK_HLO_INFERENCE_RULES_H_
#define HLOCHECK_HLO_INFERENCE_RULES_H_

#include <cstdint>

#include "absl/status/status.h"
#include "hlo/inference/op.h"

namespace hlocheck::inference {

// elementwise.cc
Inferred Unary(const Op& op);
Inferred Binary(const Op& op);
Inferred Clamp(const Op& op);
Inferred Select(const Op& op);
Inferred Convert(const Op& op);
Inferred BitcastConvert(const Op& op);
Inferred StochasticConvert(const Op& op);
Inferred ReducePrecision(const Op& op);

// movement.cc
Inferred Constant(const Op& op);
Inferred Iota(const Op& op);
Inferred Broadcast(const Op& op);
Inferred Reshape(const Op& op);
Inferred Transpose(const Op& op);
Inferred Reverse(const Op& op);
Inferred Slice(const Op& op);
Inferred Pad(const Op& op);
Inferred Concatenate(const Op& op);
Inferred DynamicSlice(const Op& op);
Inferred DynamicUpdateSlice(const Op& op);
Inferred DynamicReshape(const Op& op);
Inferred GetDimensionSize(const Op& op);
Inferred SetDimensionSize(const Op& op);

// indexing.cc
Inferred Gather(const Op& op);
Inferred Scatter(const Op& op);

// apply.cc
Inferred Map(const Op& op);
Inferred Reduce(const Op& op);
Inferred ReduceWindow(const Op& op);
Inferred SelectAndScatter(const Op& op);
Inferred Sort(const Op& op);
// That a callee combines two elements of each of the first `count` operands.
absl::Status ExpectCombiner(const Op& op, int64_t callee, int64_t count);

// control.cc
Inferred GetTupleElement(const Op& op);
Inferred TupleSelect(const Op& op);
Inferred Call(const Op& op);
Inferred While(const Op& op);
Inferred Conditional(const Op& op);
Inferred Scan(const Op& op);

// products.cc
Inferred Dot(const Op& op);
Inferred RaggedDot(const Op& op);
Inferred ScaledDot(const Op& op);
Inferred Convolution(const Op& op);
Inferred SparseConvolution(const Op& op);

// numerical.cc
Inferred BatchNorm(const Op& op);
Inferred Cholesky(const Op& op);
Inferred TriangularSolve(const Op& op);
Inferred Fft(const Op& op);
Inferred Topk(const Op& op);
Inferred Rng(const Op& op);
Inferred RngBitGenerator(const Op& op);

// communication.cc
Inferred AllGather(const Op& op);
Inferred AllReduce(const Op& op);
Inferred ReduceScatter(const Op& op);
Inferred AllToAll(const Op& op);
Inferred RaggedAllToAll(const Op& op);
Inferred CollectivePermute(const Op& op);
Inferred Transfer(const Op& op);
Inferred AsyncStart(const Op& op);
Inferred AsyncUpdate(const Op& op);
Inferred Done(const Op& op);

}  // namespace hlocheck::inference

#endif  // HLOCHECK_HLO_INFERENCE_RULES_H_
