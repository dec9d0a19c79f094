#include "hlo/inference/infer.h"

#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/testing/small_module.h"
#include "hlo/text/parser.h"

namespace hlocheck {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view kCallees = R"(HloModule m
sum { x = f32[] parameter(0)  y = f32[] parameter(1)  r = add(x, y) }
less { x = f32[] parameter(0)  y = f32[] parameter(1)  r = compare(x, y), direction=LT }
pair { x = f32[] parameter(0)  i = s32[] parameter(1)  y = f32[] parameter(2)  j = s32[] parameter(3)  r = tuple(x, j) }
keyed { x = f32[] parameter(0)  y = f32[] parameter(1)  i = s32[] parameter(2)  j = s32[] parameter(3)  r = compare(x, y), direction=LT }
same { x = f32[2] parameter(0) }
never { x = f32[2] parameter(0)  r = pred[] constant(false) }
step { x = f32[2] parameter(0)  carry = s32[] parameter(1)  r = tuple(x, carry) })";

struct Case {
  std::string_view operands;  // The shapes of a, b, c...
  std::string_view op;
  std::string_view expected;  // The shape, or a part of the message.
};

// clang-format off
constexpr Case kAccepted[] = {
    // Elementwise.
    {"f32[2,3]{0,1}", "negate(a)", "f32[2,3]"},
    {"f32[<=2]", "negate(a)", "f32[<=2]"},
    {"c128[2]", "abs(a)", "f64[2]"},
    {"bf16[2]", "imag(a)", "bf16[2]"},
    {"f16[2]", "is-finite(a)", "pred[2]"},
    {"f32[2] f32[<=2]", "add(a, b)", "f32[<=2]"},
    {"f32[2]", "shift-left(a, a)", "f32[2]"},
    {"f64[2]", "complex(a, a)", "c128[2]"},
    {"f32[2]", "compare(a, a), direction=LT, type=TOTALORDER", "pred[2]"},
    {"s8[] s8[2]", "clamp(a, b, b)", "s8[2]"},
    {"pred[] s8[2]", "select(a, b, b)", "s8[2]"},
    {"c64[2]", "u4[2] convert(a)", "u4[2]"},
    {"f32[2]", "u8[2,4] bitcast-convert(a)", "u8[2,4]"},
    {"u4[3,4]", "bf16[3] bitcast-convert(a)", "bf16[3]"},
    {"f32[2] u32[2]", "s8[2] stochastic-convert(a, b)", "s8[2]"},
    {"f32[2]", "reduce-precision(a), exponent_bits=1, mantissa_bits=0", "f32[2]"},
    // Sources and movement.
    {"", "f32[?,2] parameter(0)", "f32[?,2]"},
    {"", "s32[2] constant({1, 2})", "s32[2]"},
    {"", "s32[2,3] iota(), iota_dimension=1", "s32[2,3]"},
    {"", "replica-id()", "u32[]"},
    {"", "partition-id()", "u32[]"},
    {"f32[2,3]", "s32[3,2]{0,1} bitcast(a)", "s32[3,2]{0,1}"},
    {"(f32[2,3]{0,1},token[])", "copy(a)", "(f32[2,3], token[])"},
    {"f32[2,3]", "f32[3,4,2] broadcast(a), dimensions={2,0}", "f32[3,4,2]"},
    {"f32[0,3]", "f32[7,0] reshape(a)", "f32[7,0]"},
    {"f32[2,<=3,4]", "transpose(a), dimensions={1,2,0}", "f32[<=3,4,2]"},
    {"f32[2,3]", "reverse(a), dimensions={1,0}", "f32[2,3]"},
    {"f32[9,9,9]", "slice(a), slice={[1:8:3],[9:9],[0:9:9223372036854775807]}", "f32[3,0,1]"},
    {"f32[3,0] f32[]", "pad(a, b), padding=-1_2_2x1_1_5", "f32[8,2]"},
    {"f32[2,3] f32[2,<=4]", "concatenate(a, b, a), dimensions={1}", "f32[2,<=10]"},
    {"f32[2,3] u8[]", "dynamic-slice(a, b, b), dynamic_slice_sizes={0,3}", "f32[0,3]"},
    {"f32[2,3] s32[2]", "dynamic-slice(a, b), dynamic_slice_sizes={1,1}", "f32[1,1]"},
    {"f32[4] f32[2] s64[]", "dynamic-update-slice(a, b, c)", "f32[4]"},
    {"f32[6] s32[]", "f32[<=2,3] dynamic-reshape(a, b, b)", "f32[<=2,3]"},
    {"f32[6]", "get-dimension-size(a), dimensions={0}", "s32[]"},
    {"f32[6] s32[]", "set-dimension-size(a, b), dimensions={0}", "f32[<=6]"},
    // Gather and scatter.
    {"f32[5,6] s32[3]", "gather(a, b), offset_dims={0}, collapsed_slice_dims={0}, start_index_map={0}, index_vector_dim=1, slice_sizes={1,4}", "f32[4,3]"},
    {"f32[5,6,7] s32[2,3,5]", "gather(a, b), offset_dims={1,2}, collapsed_slice_dims={}, start_index_map={2,1}, operand_batching_dims={0}, start_indices_batching_dims={2}, index_vector_dim=0, slice_sizes={1,4,6}", "f32[3,4,6,5]"},
    {"f32[5,6] s32[3] f32[3,4]", "scatter(a, b, c), update_window_dims={1}, inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=sum", "f32[5,6]"},
    {"f32[5] s32[5] s32[3] f32[3]", "scatter(a, b, c, d, c), update_window_dims={}, inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=pair", "(f32[5], s32[5])"},
    // Computations on elements.
    {"f32[2]", "map(a, a), dimensions={0}, to_apply=less", "pred[2]"},
    {"f32[2,3,4] f32[]", "reduce(a, b), dimensions={2,0}, to_apply=sum", "f32[3]"},
    {"f32[2] s32[2] f32[] s32[]", "reduce(a, b, c, d), dimensions={0}, to_apply=pair", "(f32[], s32[])"},
    {"f32[5,2] f32[]", "reduce-window(a, b), window={size=2x3 stride=2x1 pad=1_-1x0_0 lhs_dilate=2x1 rhs_dilate=3x1}, to_apply=sum", "f32[3,0]"},
    {"f32[6] f32[2] f32[]", "select-and-scatter(a, b, c), window={size=3 stride=3}, select=less, scatter=sum", "f32[6]"},
    {"f32[2] s32[2]", "sort(a, b), dimensions={0}, to_apply=keyed", "(f32[2], s32[2])"},
    {"bf16[2]", "sort(a), dimensions={0}, to_apply=less", "bf16[2]"},
    // Tuples and control flow.
    {"f32[2,3]{0,1} ()", "tuple(a, b)", "(f32[2,3]{0,1}, ())"},
    {"(s8[],f32[2,3]{0,1})", "get-tuple-element(a), index=1", "f32[2,3]{0,1}"},
    {"pred[] (s8[])", "tuple-select(a, b, b)", "(s8[])"},
    {"f32[2]", "call(a), to_apply=never", "pred[]"},
    {"f32[2]", "fusion(a), kind=kLoop, calls=same", "f32[2]"},
    {"f32[2]", "while(a), condition=never, body=same", "f32[2]"},
    {"s32[] f32[2]", "conditional(a, b, b, b), branch_computations={same, same, same}", "f32[2]"},
    {"f32[2,5] s32[]", "(f32[2,5], s32[]) scan(a, b), dimensions={1}, num_carries=1, to_apply=step", "(f32[2,5], s32[])"},
    // Products.
    {"f32[2,3,4] f32[5,4,3]", "dot(a, b), lhs_batch_dims={1}, rhs_batch_dims={2}, lhs_contracting_dims={2}, rhs_contracting_dims={1}", "f32[3,2,5]"},
    {"f16[2] bf16[3]", "dot(a, b)", "bf16[2,3]"},
    {"s8[2]", "s32[2,2] dot(a, a)", "s32[2,2]"},
    {"f32[7,4] f32[3,4,5] s32[3]", "ragged-dot(a, b, c), lhs_contracting_dims={1}, rhs_contracting_dims={1}, lhs_ragged_dims={0}, rhs_group_dims={0}", "f32[7,5]"},
    {"f32[2,7,4] f32[2,4,5] s32[2,3]", "ragged-dot(a, b, c), lhs_batch_dims={0}, rhs_batch_dims={0}, lhs_contracting_dims={2}, rhs_contracting_dims={1}, lhs_ragged_dims={2}", "f32[3,2,7,5]"},
    {"bf16[4,8] f32[8,2] bf16[] f32[2,2]", "f32[4,2] scaled-dot(a, b, c, d), lhs_contracting_dims={1}, rhs_contracting_dims={0}", "f32[4,2]"},
    {"f32[2,9,6] f32[3,2,12]", "convolution(a, b), window={size=3 stride=2}, dim_labels=b0f_0io->fb0, feature_group_count=3", "f32[12,2,4]"},
    {"f32[6,2] f32[2,3]", "convolution(a, b), dim_labels=bf_io->bf, batch_group_count=3", "f32[2,3]"},
    {"f32[6,8] f32[2,3] s8[2,3]", "convolution(a, b, c), dim_labels=bf_io->bf, sparsity_config={rhs={sparsity=1x4 idx=2}}", "f32[6,3]"},
    // Numerical.
    {"f32[2,3] f32[3]", "batch-norm-training(a, b, b), epsilon=1, feature_index=1", "(f32[2,3], f32[3], f32[3])"},
    {"f32[2,3] f32[3]", "batch-norm-inference(a, b, b, b, b), epsilon=1, feature_index=1", "f32[2,3]"},
    {"f32[2,3] f32[2]", "batch-norm-grad(a, b, b, b, a), epsilon=1, feature_index=0", "(f32[2,3], f32[2], f32[2])"},
    {"c64[5,3,3]", "cholesky(a)", "c64[5,3,3]"},
    {"f32[3,3] f32[5,3]", "triangular-solve(a, b), transpose_a=NO_TRANSPOSE", "f32[5,3]"},
    {"f64[2,4,7]", "fft(a), fft_type=RFFT, fft_length={4,7}", "c128[2,4,4]"},
    {"c64[4]", "fft(a), fft_type=IRFFT, fft_length={7}", "f32[7]"},
    {"f32[0]", "fft(a), fft_type=RFFT, fft_length={0}", "c64[0]"},
    {"bf16[2,5]", "topk(a), k=3", "(bf16[2,3], s32[2,3])"},
    {"s32[]", "s32[4] rng(a, a), distribution=rng_uniform", "s32[4]"},
    {"u64[2]", "(u64[2], u8[3]) rng-bit-generator(a), algorithm=rng_philox", "(u64[2], u8[3])"},
    {"", "rng-get-and-update-state(), delta=1", "u64[2]"},
    // Collectives, transfers and asynchronous ops.
    {"f32[2] s8[1]", "(f32[6], s8[3]) all-gather(a, b), dimensions={0}", "(f32[6], s8[3])"},
    {"f32[2]", "(f32[2], f32[4]) all-gather-start(a), dimensions={0}", "(f32[2], f32[4])"},
    {"(f32[2],f32[4])", "all-gather-done(a)", "f32[4]"},
    {"f32[2] bf16[3]", "all-reduce(a, b), to_apply=sum", "(f32[2], bf16[3])"},
    {"f32[2]", "all-reduce-start(a), to_apply=sum", "f32[2]"},
    {"f32[2]", "all-reduce-done(a)", "f32[2]"},
    {"f32[6]", "f32[2] reduce-scatter(a), dimensions={0}, to_apply=sum", "f32[2]"},
    {"f32[2]", "all-to-all(a)", "(f32[2])"},
    {"f32[2]", "all-to-all(a), dimensions={0}", "f32[2]"},
    {"f32[2] f32[4] s32[2]", "ragged-all-to-all(a, b, c, c, c, c)", "f32[4]"},
    {"f32[2]", "collective-broadcast(a)", "f32[2]"},
    {"f32[2] s32[1]", "collective-reduce(a, b), has_dynamic_root=true, to_apply=sum", "f32[2]"},
    {"f32[2] f32[4] (s32[])", "collective-permute(a, b, c, c), source_target_pairs={{0,1}}, slice_sizes={{2}}", "f32[4]"},
    {"f32[2]", "(f32[2], f32[2], u32[]) collective-permute-start(a), source_target_pairs={}", "(f32[2], f32[2], u32[])"},
    {"(f32[2],f32[4])", "collective-permute-done(a)", "f32[4]"},
    {"f32[2] token[]", "after-all(a, b)", "token[]"},
    {"f32[2] token[]", "add-dependency(a, b)", "f32[2]"},
    {"(f32[2])", "opt-barrier(a)", "(f32[2])"},
    {"f32[2]", R"(domain(a), domain={kind="sharding", entry={replicated}, exit={replicated}})", "f32[2]"},
    {"f32[2]", "copy-start(a)", "(f32[2], f32[2], u32[])"},
    {"(f32[2],f32[2],u32[])", "copy-done(a)", "f32[2]"},
    {"token[]", "(f32[2], token[]) infeed(a)", "(f32[2], token[])"},
    {"f32[2] token[]", "outfeed(a, b)", "token[]"},
    {"f32[2] token[]", "send(a, b), channel_id=1", "(f32[2], u32[], token[])"},
    {"(f32[2],u32[],token[])", "send-done(a), channel_id=1", "token[]"},
    {"token[]", "(f32[2], u32[], token[]) recv(a), channel_id=1", "(f32[2], u32[], token[])"},
    {"(f32[2],u32[],token[])", "recv-done(a), channel_id=1", "(f32[2], token[])"},
    {"f32[2]", "((f32[2]), pred[]) async-start(a), calls=never", "((f32[2]), pred[])"},
    {"f32[2]", "((f32[2]), pred[]) async-start(a), calls=never  u = async-update(r)", "((f32[2]), pred[])"},
    {"f32[2]", "((f32[2]), pred[]) async-start(a), calls=never  d = async-done(r)", "pred[]"},
    {"f32[?]", R"(s8[3] custom-call(a), custom_call_target="f")", "s8[3]"},
};

constexpr Case kRefused[] = {
    // Elementwise.
    {"s32[2]", "sine(a)", "sine: has no meaning on s32[2]"},
    {"u32[2]", "abs(a)", "has no meaning on u32[2]"},
    {"(f32[2])", "negate(a)", "works on arrays, not on (f32[2])"},
    {"f32[?]", "negate(a)", "cannot compute with the unbounded f32[?]"},
    {"f32[2] f32[]", "add(a, b)", "add: f32[2] and f32[] differ in their dimensions"},
    {"f32[2] s32[2]", "add(a, b)", "f32[2] and s32[2] differ in element type"},
    {"f32[2] bf16[2]", "add(a, b)", "f32[2] and bf16[2] differ in element type"},
    {"pred[2]", "subtract(a, a)", "has no meaning on pred[2]"},
    {"bf16[2]", "complex(a, a)", "no complex type has parts of bf16"},
    {"u8[2]", "compare(a, a), direction=LT, type=SIGNED", "comparison type does not suit u8[2]"},
    {"s8[] s8[2]", "clamp(b, a, b)", "differ in their dimensions"},
    {"s8[2]", "select(a, a, a)", "the predicate must be of pred"},
    {"pred[3] s8[2]", "select(a, b, b)", "pred[3] and s8[2] differ"},
    {"f32[2]", "s8[3] convert(a)", "must be s8[2], but is s8[3]"},
    {"u8[2,3]", "f32[2] bitcast-convert(a)", "must have size 4"},
    {"c64[2]", "f64[2] bitcast-convert(a)", "cannot read the bits of c64[2] as f64"},
    {"f32[2] u8[2]", "s8[2] stochastic-convert(a, b)", "as wide as f32[2]"},
    {"f32[2]", "reduce-precision(a), exponent_bits=0, mantissa_bits=1", "exponent_bits >= 1"},
    // Sources and movement.
    {"", "s32[] iota(), iota_dimension=0", "out of range for rank 0"},
    {"", "pred[2] iota(), iota_dimension=0", "cannot count in pred"},
    {"f32[1]", "f32[3] broadcast(a), dimensions={0}", "dimension 0 of f32[1] differs"},
    {"f32[2,2]", "f32[2,2] broadcast(a), dimensions={0,0}", "dimension 0 is repeated"},
    {"f32[2,3]", "f32[5] reshape(a)", "differ in their number of elements"},
    {"f32[2,3]", "transpose(a), dimensions={0}", "has 1 entries, but f32[2,3] has rank 2"},
    {"f32[2]", "reverse(a), dimensions={-1}", "dimension -1 in dimensions is out of range"},
    {"f32[4]", "slice(a), slice={[1:5]}", "[1:5:1] is no slice of dimension 0 of f32[4]"},
    {"f32[4]", "slice(a), slice={[0:4:0]}", "is no slice"},
    {"f32[4] f32[]", "pad(a, b), padding=-3_-2", "with size -1"},
    {"f32[4] f32[]", "pad(a, b), padding=0_0_-1", "interior padding"},
    {"f32[5] f32[]", "pad(a, b), padding=0_0_4611686018427387904", "overflows"},
    {"f32[4] f32[1]", "pad(a, b), padding=0_0", "the padding value must be f32[]"},
    {"f32[2,3] f32[3,4]", "concatenate(a, b), dimensions={1}", "may differ only in dimension 1"},
    {"s8[4611686018427387904]", "concatenate(a, a), dimensions={0}", "overflows"},
    {"f32[2,3] s32[]", "dynamic-slice(a, b), dynamic_slice_sizes={1,1}", "start indices has 1 entries"},
    {"f32[2,3] s32[] s64[]", "dynamic-slice(a, b, c), dynamic_slice_sizes={1,1}", "s32[] and s64[] differ"},
    {"f32[2] s32[]", "dynamic-slice(a, b), dynamic_slice_sizes={3}", "{3} does not fit in f32[2]"},
    {"f32[2] f32[]", "dynamic-update-slice(a, a, b)", "must be an integer scalar"},
    {"f32[2] f32[3] s32[]", "dynamic-update-slice(a, b, c)", "{3} does not fit in f32[2]"},
    {"f32[6] s32[]", "f32[2,3] dynamic-reshape(a, b)", "sizes has 1 entries"},
    {"s8[2147483648]", "get-dimension-size(a), dimensions={0}", "an s32 cannot hold"},
    {"f32[6] s64[]", "set-dimension-size(a, b), dimensions={0}", "a size must be s32[]"},
    // Gather and scatter.
    {"f32[5] f32[3]", "gather(a, b), offset_dims={}, collapsed_slice_dims={0}, start_index_map={0}, index_vector_dim=1, slice_sizes={1}", "must be integers"},
    {"f32[5] s32[3]", "gather(a, b), offset_dims={}, collapsed_slice_dims={0}, start_index_map={0}, index_vector_dim=0, slice_sizes={1}", "which have length 3"},
    {"f32[5] s32[3]", "gather(a, b), offset_dims={}, collapsed_slice_dims={0}, start_index_map={0}, index_vector_dim=2, slice_sizes={1}", "index_vector_dim=2"},
    {"f32[5] s32[3]", "gather(a, b), offset_dims={}, collapsed_slice_dims={0}, start_index_map={0}, index_vector_dim=1, slice_sizes={2}", "dropped from slices"},
    {"f32[5] s32[3]", "gather(a, b), offset_dims={}, collapsed_slice_dims={}, start_index_map={0}, index_vector_dim=1, slice_sizes={1}", "needs one entry for each"},
    {"f32[5,5] s32[]", "gather(a, b), offset_dims={1,0}, collapsed_slice_dims={}, start_index_map={0}, index_vector_dim=0, slice_sizes={1,1}", "offset_dims={1,0} is not sorted"},
    {"f32[5,5] s32[3]", "gather(a, b), offset_dims={}, collapsed_slice_dims={1}, start_index_map={1}, operand_batching_dims={0}, start_indices_batching_dims={0}, index_vector_dim=1, slice_sizes={1,1}", "batching dimensions {0} of f32[5,5] differ"},
    {"f32[5,6] s32[3] f32[3,7]", "scatter(a, b, c), update_window_dims={1}, inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=sum", "exceeds dimension 1 of f32[5,6]"},
    {"f32[5] s32[3] f32[4]", "scatter(a, b, c), update_window_dims={}, inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=sum", "the updates must be f32[3], but is f32[4]"},
    {"f32[5] s32[3] f32[3]", "scatter(a, b, c), update_window_dims={}, inserted_window_dims={0}, scatter_dims_to_operand_dims={1}, index_vector_dim=1, to_apply=sum", "in scatter_dims_to_operand_dims is out of range"},
    // Computations on elements.
    {"f32[2]", "map(a), dimensions={0}, to_apply=sum", "sum has 2 parameters, but is given 1"},
    {"s32[2] s32[]", "reduce(a, b), dimensions={0}, to_apply=sum", "parameter 0 of computation sum is f32[], but is given s32[]"},
    {"f64[2] f64[]", "reduce(a, b), dimensions={0}, to_apply=sum", "is f32[], but is given f64[]"},
    {"f32[2] f32[]", "reduce(a, b), dimensions={0}, to_apply=less", "less must return f32[], but returns pred[]"},
    {"f32[2]", "reduce(a, a), dimensions={0}, to_apply=sum", "the initial value must be f32[]"},
    {"f32[2] f32[]", "reduce(a, b), dimensions={0,0}, to_apply=sum", "is repeated"},
    {"f32[2] f32[]", "reduce-window(a, b), window={size=1 stride=0}, to_apply=sum", "must be positive"},
    {"f32[2] f32[]", "reduce-window(a, b), window={size=5 rhs_dilate=4611686018427387904}, to_apply=sum", "overflows"},
    {"f32[6] f32[]", "select-and-scatter(a, a, b), window={size=3 stride=3}, select=less, scatter=sum", "the source must be f32[2]"},
    {"f32[2]", "sort(a), dimensions={1}, to_apply=less", "must name one dimension of f32[2]"},
    {"f32[2] s32[3]", "sort(a, b), dimensions={0}, to_apply=keyed", "differ in their dimensions"},
    // Tuples and control flow.
    {"(s8[])", "get-tuple-element(a), index=1", "(s8[]) has no element 1"},
    {"pred[1] (s8[])", "tuple-select(a, b, b)", "the predicate must be pred[]"},
    {"pred[] (s8[]) (u8[])", "tuple-select(a, b, c)", "must be (s8[]), but is (u8[])"},
    {"f32[3]", "call(a), to_apply=same", "is f32[2], but is given f32[3]"},
    {"f32[2]", "while(a), condition=same, body=same", "same must return pred[]"},
    {"f32[2]", "while(a), condition=never, body=never", "never must return f32[2]"},
    {"s64[] f32[2]", "conditional(a, b), branch_computations={same}", "s64[]"},
    {"s32[] f32[2]", "conditional(a, b, b), branch_computations={same, never}", "never must return f32[2]"},
    {"f32[2,5] s32[]", "(f32[2,4], s32[]) scan(a, b), dimensions={1}, num_carries=1, to_apply=step", "is not the number of steps, 5"},
    // Products.
    {"f32[2] f32[3]", "dot(a, b), lhs_contracting_dims={0}, rhs_contracting_dims={0}", "contracting dimensions {0} of f32[2] differ from dimensions {0} of f32[3]"},
    {"f32[2]", "dot(a, a), lhs_batch_dims={0}, rhs_batch_dims={0}, lhs_contracting_dims={0}, rhs_contracting_dims={0}", "is repeated"},
    {"f32[7,4] f32[3,4,5] s32[2]", "ragged-dot(a, b, c), lhs_contracting_dims={1}, rhs_contracting_dims={1}, lhs_ragged_dims={0}, rhs_group_dims={0}", "is not the number of groups, 2"},
    {"f32[8] f32[3]", "scaled-dot(a, a, b, b), lhs_contracting_dims={0}, rhs_contracting_dims={0}", "f32[3] does not divide f32[8]"},
    {"f32[2,9,6] f32[3,6,1]", "convolution(a, b), window={size=2}, dim_labels=b0f_0io->b0f", "the window's sizes {2} differ"},
    {"f32[2,6] f32[2,4]", "convolution(a, b), dim_labels=bf_io->bf, feature_group_count=2", "the 6 features of f32[2,6] are not 2 times"},
    {"f32[2,6] f32[2,4]", "convolution(a, b), dim_labels=bf_io->bf, feature_group_count=3", "do not divide into 3 groups"},
    {"f32[2,6] f32[2,4]", "convolution(a, b), dim_labels=bf_io->bf, feature_group_count=0", "the other positive"},
    // Numerical.
    {"f32[2,3] f32[2]", "batch-norm-training(a, b, b), epsilon=1, feature_index=1", "must be f32[3], but is f32[2]"},
    {"f32[2,3]", "cholesky(a)", "must make a square"},
    {"f32[3,3] f32[5,3]", "triangular-solve(a, b), left_side=true, transpose_a=NO_TRANSPOSE", "may differ only in dimension 1"},
    {"f32[4]", "fft(a), fft_type=FFT, fft_length={4}", "does not take f32"},
    {"c64[4]", "fft(a), fft_type=IRFFT, fft_length={8}", "needs last dimensions {5}"},
    {"f32[2]", "topk(a), k=3", "cannot take k=3"},
    {"s32[]", "s32[4] rng(a, a), distribution=rng_normal", "no meaning on s32"},
    {"u64[2]", "(u64[3], u8[3]) rng-bit-generator(a), algorithm=rng_philox", "the new state must be u64[2]"},
    // Collectives, transfers and asynchronous ops.
    {"f32[2]", "f32[5] all-gather(a), dimensions={0}", "f32[5] is not made of shards f32[2]"},
    {"f32[2]", "(f32[4], f32[6]) all-gather(a, a), dimensions={0}", "is not made of shards"},
    {"f32[2]", "(f32[1]) reduce-scatter(a), dimensions={0}, to_apply=sum", "do not pair up"},
    {"f32[2] f32[3]", "all-to-all(a, b)", "each operand must be f32[2]"},
    {"f32[2] s32[2] s32[3]", "ragged-all-to-all(a, a, b, b, b, c)", "must be s32[2], but is s32[3]"},
    {"f32[2,2] (s32[])", "collective-permute(a, a, b, b), source_target_pairs={{0,1}}, slice_sizes={{1,1}}", "an offset has 1 entries"},
    {"f32[2]", "add-dependency(a, a)", "operand 1 must be a token"},
    {"f32[2]", "copy-done(a)", "must be a tuple of at least 2"},
    {"f32[2]", "((f32[2]), s8[]) async-start(a), calls=never", "never must return s8[]"},
    {"f32[3]", "((f32[2]), pred[]) async-start(a), calls=never", "must be (f32[3]), but is (f32[2])"},
};
// clang-format on

absl::StatusOr<std::unique_ptr<Module>> Parse(const Case& test) {
  return ParseModule(
      SmallModule(kCallees, test.operands, absl::StrCat("r = ", test.op)));
}

// Where the case has no written shape, the parser infers it.
absl::StatusOr<Shape> Infer(const Case& test) {
  const absl::StatusOr<std::unique_ptr<Module>> module = Parse(test);
  if (!module.ok()) return module.status();
  return InferShape(*(*module)->entry()->root());
}

TEST(InferTest, GivesTheShape) {
  for (const Case& test : kAccepted) {
    const absl::StatusOr<Shape> shape = Infer(test);
    EXPECT_EQ(shape.ok() ? shape->ToString() : shape.status().ToString(),
              test.expected)
        << test.op;
  }
}

TEST(InferTest, NamesTheFault) {
  for (const Case& test : kRefused) {
    EXPECT_THAT(Infer(test).status().message(), HasSubstr(test.expected))
        << test.op;
  }
}

TEST(InferTest, EveryOpcodeWithARuleOfItsOwnHasACase) {
  std::set<Opcode> covered;
  for (const Case& test : kAccepted) {
    if (const auto module = Parse(test); module.ok()) {
      covered.insert((*module)->entry()->root()->opcode());
    }
  }
  for (const OpcodeInfo& info : OpcodeTable()) {
    if (info.family <= OpFamily::kBinary) continue;
    EXPECT_TRUE(covered.contains(info.opcode)) << info.name;
  }
}

TEST(InferTest, UnaryAndBinaryOpsTakeTheTypesInTheOpcodeTable) {
  for (const OpcodeInfo& info : OpcodeTable()) {
    if (info.family > OpFamily::kBinary || info.opcode == Opcode::kComplex) {
      continue;
    }
    for (const ElementType type : AllArrayTypes()) {
      if (!Accepts(info.opcode, type)) continue;
      Instruction operand(Opcode::kParameter, Shape(type, {2, 3}));
      const absl::StatusOr<Shape> shape = InferShape(Instruction(
          info.opcode, Shape(), InstructionList(info.arity, &operand)));
      ASSERT_TRUE(shape.ok()) << shape.status();
      EXPECT_EQ(shape->dims(), (Dims{2, 3}));
    }
  }
}

// A faulty pass can make what no text could: no rule may read past a list.
TEST(InferTest, ChecksCountsBeforeItReadsOperandsOrCallees) {
  Instruction operand(Opcode::kParameter, Shape(ElementType::kF32, {2}));
  for (const OpcodeInfo& info : OpcodeTable()) {
    for (int count = 0; count < 7; ++count) {
      const absl::Status status =
          InferShape(Instruction(info.opcode, operand.shape(),
                                 InstructionList(count, &operand)))
              .status();
      if (info.arity != OpcodeInfo::kVariadic && count != info.arity) {
        EXPECT_THAT(status.message(), HasSubstr("operands, not"));
      } else if (info.family == OpFamily::kApply) {
        EXPECT_THAT(status.message(), HasSubstr("computations, not 0"));
      }
    }
  }
}

}  // namespace
}  // namespace hlocheck
