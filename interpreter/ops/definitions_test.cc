// Each op and each corner, against values worked out apart from the code.
#include <memory>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/testing/parse.h"
#include "interpreter/interpreter.h"
#include "interpreter/testing/agreement.h"

namespace hlocheck {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view kCallees = R"(
add { a = s32[] parameter(0) b = s32[] parameter(1) ROOT r = s32[] add(a, b) }
addf { a = f32[] parameter(0) b = f32[] parameter(1) ROOT r = f32[] add(a, b) }
digits { a = s32[] parameter(0) b = s32[] parameter(1)
  ROOT r = s32[] add(multiply(a, s32[] constant(10)), b) }
ge { a = s32[] parameter(0) b = s32[] parameter(1) ROOT r = pred[] compare(a, b), direction=GE }
gt { a = s32[] parameter(0) b = s32[] parameter(1) ROOT r = pred[] compare(a, b), direction=GT }
ltf { a = f32[] parameter(0) b = f32[] parameter(1) ROOT r = pred[] compare(a, b), direction=LT }
never { a = s32[] parameter(0) b = s32[] parameter(1) ROOT r = pred[] constant(false) }
always { a = s32[] parameter(0) b = s32[] parameter(1) ROOT r = pred[] constant(true) }
by_key { a = s32[] parameter(0) b = s32[] parameter(1) c = f32[] parameter(2) d = f32[] parameter(3)
  ROOT r = pred[] compare(a, b), direction=LT }
argmax { m = f32[] parameter(0) i = s32[] parameter(1) x = f32[] parameter(2) j = s32[] parameter(3)
  more = pred[] compare(x, m), direction=GT
  ROOT r = (f32[], s32[]) tuple(select(more, x, m), select(more, j, i)) }
twice { a = s32[] parameter(0) ROOT r = s32[] add(a, a) }
minus { a = s32[] parameter(0) ROOT r = s32[] negate(a) }
small { a = s32[] parameter(0) ROOT r = pred[] compare(a, s32[] constant(100)), direction=LT }
running { x = s32[] parameter(0) c = s32[] parameter(1) s = s32[] add(x, c)
  ROOT r = (s32[], s32[]) tuple(s, s) }
)";

// The last instruction of `body` is `r`. `#` is short for `constant`.
std::unique_ptr<Module> ModuleOf(std::string_view body) {
  const std::string instructions =
      absl::StrReplaceAll(body, {{"#", " constant"}});
  return MustParse(absl::StrCat(kCallees, "ENTRY e { ",
                                body.find("r = ") == body.npos ? "r = " : "",
                                instructions, " }"));
}

struct Case {
  std::string_view body;
  // A literal of the result's shape.
  std::string_view expected;
};

void ExpectValues(std::initializer_list<Case> cases) {
  for (const auto& [body, literal] : cases) {
    SCOPED_TRACE(body);
    const std::unique_ptr<Module> module = ModuleOf(body);
    const std::unique_ptr<Module> expected = MustParse(
        absl::StrCat("ENTRY e { r = ", module->entry()->root()->shape(),
                     " constant(", literal, ") }"));
    const absl::StatusOr<Literal> actual =
        Evaluate(*module, {}, {.reference = true});
    ASSERT_EQ(actual.status(), absl::OkStatus());
    EXPECT_EQ(CheckSameBits(*expected->entry()->root()->attributes().literal,
                            *actual),
              absl::OkStatus());
    EXPECT_EQ(CheckFastPaths(*module, absl::Span<const Literal>()),
              absl::OkStatus());
  }
}

// clang-format off

TEST(DefinitionsTest, Integers) {
  ExpectValues({
      {"add(s8[2]#({127,-128}), s8[2]#({1,-1}))", "{-128,127}"},
      {"subtract(u4[2]#({0,9}), u4[2]#({1,2}))", "{15,7}"},
      {"multiply(s64[]#(4611686018427387904), s64[]#(6))", "-9223372036854775808"},
      {"divide(s32[4]#({7,-7,5,-2147483648}), s32[4]#({2,2,0,-1}))", "{3,-3,-1,-2147483648}"},
      {"divide(s64[]#(-9223372036854775808), s64[]#(-1))", "-9223372036854775808"},
      {"divide(u8[]#(5), u8[]#(0))", "255"},
      {"remainder(s64[3]#({-7,5,-9223372036854775808}), s64[3]#({2,0,-1}))", "{-1,5,0}"},
      {"power(s32[6]#({3,2,-1,-1,2,0}), s32[6]#({4,64,-1,-2,-1,0}))", "{81,0,-1,1,0,1}"},
      {"mulhi(s8[2]#({-128,100}), s8[2]#({127,100}))", "{-64,39}"},
      {"mulhi(u64[]#(18446744073709551615), u64[]#(3))", "2"},
      {"abs(s8[2]#({-128,-3}))", "{-128,3}"},
      {"negate(u8[]#(1))", "255"},
      {"sign(s16[3]#({-9,0,9}))", "{-1,0,1}"},
      {"not(u2[2]#({0,2}))", "{3,1}"},
      {"and(s8[]#(12), s8[]#(10))", "8"},
      {"or(s8[]#(12), s8[]#(10))", "14"},
      {"xor(s8[]#(12), s8[]#(-1))", "-13"},
      {"popcnt(s8[2]#({-1,5}))", "{8,2}"},
      {"count-leading-zeros(s16[3]#({0,1,-1}))", "{16,15,0}"},
      {"shift-left(s8[4]#({1,1,1,1}), s8[4]#({3,7,8,-1}))", "{8,-128,0,0}"},
      {"shift-right-logical(s8[3]#({-1,-1,-1}), s8[3]#({0,1,8}))", "{-1,127,0}"},
      {"shift-right-arithmetic(u8[3]#({128,128,64}), u8[3]#({1,200,200}))", "{192,255,0}"},
      {"maximum(u64[]#(18446744073709551615), u64[]#(1))", "18446744073709551615"},
      {"minimum(s32[]#(-1), s32[]#(1))", "-1"},
      {"clamp(s32[]#(5), s32[2]#({0,9}), s32[]#(3))", "{3,3}"},
      {"add(pred[3]#({0,1,1}), pred[3]#({0,0,1}))", "{0,1,1}"},
      {"multiply(pred[3]#({0,1,1}), pred[3]#({0,0,1}))", "{0,0,1}"},
      {"not(pred[2]#({0,1}))", "{1,0}"},
      {"select(pred[2]#({1,0}), s8[2]#({1,2}), s8[2]#({3,4}))", "{1,4}"},
      {"select(pred[]#(0), s8[2]#({1,2}), s8[2]#({3,4}))", "{3,4}"},
  });
}

TEST(DefinitionsTest, Floats) {
  ExpectValues({
      {"add(bf16[2]#({256,258}), bf16[2]#({1,1}))", "{256,260}"},
      {"subtract(f32[2]#({inf,-nan(0x1)}), f32[2]#({inf,1}))", "{nan,nan}"},
      {"multiply(f32[]#(1e-40), f32[]#(2))", "1.99999e-40"},
      {"multiply(f8e4m3fn[2]#({448,16}), f8e4m3fn[2]#({2,28}))", "{nan,448}"},
      {"divide(f16[3]#({1,-1,0}), f16[3]#({3,0,0}))", "{0.33325,-inf,nan}"},
      {"remainder(f32[2]#({-7.5,7}), f32[2]#({2,inf}))", "{-1.5,7}"},
      {"maximum(f32[4]#({-0.0,0,nan,1}), f32[4]#({0,-0.0,1,nan}))", "{0,0,nan,nan}"},
      {"minimum(f64[4]#({-0.0,0,nan,1}), f64[4]#({0,-0.0,1,nan}))", "{-0.0,-0.0,nan,nan}"},
      {"clamp(f32[3]#({nan,0,0}), f32[3]#({1,nan,5}), f32[]#(2))", "{nan,nan,2}"},
      {"sign(f32[4]#({-3,-0.0,0,nan}))", "{-1,-0.0,0,nan}"},
      {"negate(f32[2]#({0,nan(0x1)}))", "{-0.0,-nan(0x1)}"},
      {"negate(f8e4m3fnuz[2]#({0,2}))", "{0,-2}"},
      {"negate(f8e8m0fnu[]#(2))", "nan"},
      {"abs(f16[2]#({-0.0,-inf}))", "{0,inf}"},
      {"floor(f32[2]#({-0.5,1.5}))", "{-1,1}"},
      {"ceil(f32[2]#({-0.5,1.5}))", "{-0.0,2}"},
      {"round-nearest-afz(f32[3]#({-0.5,2.5,0.49999997}))", "{-1,3,0}"},
      {"round-nearest-even(f32[3]#({-0.5,2.5,3.5}))", "{-0.0,2,4}"},
      {"is-finite(f32[3]#({1,inf,nan}))", "{1,0,0}"},
      {"power(f32[4]#({nan,-2,-2,0}), f32[4]#({0,3,0.5,-1}))", "{1,-8,nan,inf}"},
      {"rsqrt(f32[3]#({4,-0.0,-1}))", "{0.5,-inf,nan}"},
      {"cbrt(f64[2]#({27,-1000}))", "{3,-10}"},
      {"exponential(f64[4]#({-inf,-0.0,inf,nan}))", "{0,1,inf,nan}"},
      {"log(f64[5]#({-1,-0.0,1,inf,nan}))", "{nan,-inf,0,inf,nan}"},
      {"tanh(f64[5]#({-inf,-0.0,1e-300,inf,nan}))", "{-1,-0.0,1e-300,1,nan}"},
      {"logistic(f64[4]#({-inf,0,inf,nan}))", "{0,0.5,1,nan}"},
      {"compare(f32[3]#({nan,-0.0,1}), f32[3]#({nan,0,2})), direction=NE", "{1,0,1}"},
      {"compare(f32[3]#({nan,-0.0,1}), f32[3]#({nan,0,2})), direction=LE", "{0,1,1}"},
      {"compare(f16[4]#({-nan,-0.0,inf,nan}), f16[4]#({-inf,0,nan,nan})), direction=LT, type=TOTALORDER", "{1,1,1,0}"},
  });
}

TEST(DefinitionsTest, ComplexNumbers) {
  ExpectValues({
      {"complex(f32[]#(1), f32[]#(-2))", "(1,-2)"},
      // Correctly rounded. The C library's cpow is 10 ULPs off here.
      {"power(c128[]#((7.5,5.5)), c128[]#((5.5,7.5)))", "(392.8927083558064,1801.8249193362656)"},
      {"real(c64[]#((1,2)))", "1"},
      {"imag(c64[]#((1,2)))", "2"},
      {"imag(f32[]#(3))", "0"},
      {"abs(c64[]#((3,-4)))", "5"},
      {"sign(c128[2]#({(3,-4),(0,0)}))", "{(0.6,-0.8),(0,0)}"},
      {"multiply(c64[]#((1,2)), c64[]#((3,4)))", "(-5,10)"},
      {"divide(c128[]#((1e300,1e300)), c128[]#((1e300,-1e300)))", "(0,1)"},
      {"sqrt(c64[2]#({(-4,0),(-4,-0.0)}))", "{(0,2),(0,-2)}"},
      {"rsqrt(c64[]#((0,2)))", "(0.5,-0.5)"},
      {"power(c64[3]#({(1,2),(0,0),(0,0)}), c64[3]#({(2,0),(0,0),(2,0)}))", "{(-3,4),(1,0),(0,0)}"},
      {"exponential(c64[]#((1,1)))", "(1.4686939399,2.2873552872)"},
      {"exponential-minus-one(c64[]#((1e-20,2e-20)))", "(1e-20,2e-20)"},
      {"log-plus-one(c64[]#((1e-20,2e-20)))", "(1e-20,2e-20)"},
      {"logistic(c64[]#((1,1)))", "(0.7820415706,0.2019482277)"},
      {"atan2(c64[]#((1,1)), c64[]#((1,0)))", "(1.0172219679,0.4023594781)"},
      {"maximum(c64[2]#({(1,9),(1,1)}), c64[2]#({(2,0),(1,2)}))", "{(2,0),(1,2)}"},
      {"compare(c64[2]#({(1,2),(1,2)}), c64[2]#({(1,2),(1,3)})), direction=EQ", "{1,0}"},
  });
}

TEST(DefinitionsTest, Conversions) {
  ExpectValues({
      {"s8[5] convert(f32[5]#({-1.9,1.9,300,-inf,nan}))", "{-1,1,127,-128,0}"},
      {"u64[2] convert(f64[2]#({-5,1e30}))", "{0,18446744073709551615}"},
      {"pred[3] convert(f32[3]#({-0.0,0.1,nan}))", "{0,1,1}"},
      {"s4[2] convert(u32[2]#({8,23}))", "{-8,7}"},
      // Through an f64 these would be ties, and round down.
      {"f32[] convert(s64[]#(4611686293305294849))", "4611686568183201792"},
      {"bf16[] convert(u64[]#(9259400833873739777))", "9295429630892703744.0"},
      {"f16[] convert(f64[]#(1.000488281250001))", "1.0009765625"},
      {"f8e4m3fn[3] convert(f32[3]#({464,465,inf}))", "{448,nan,nan}"},
      {"f4e2m1fn[2] convert(f32[2]#({1e9,nan}))", "{6,-0.0}"},
      {"bf16[2] convert(f32[2]#({-nan(0x10000),nan(0x1)}))", "{-nan(0x1),nan}"},
      {"f32[] convert(c128[]#((1.5,2)))", "1.5"},
      {"c64[] convert(s8[]#(-3))", "(-3,0)"},
      {"u32[] bitcast-convert(f32[]#(-0.0))", "2147483648"},
      {"u8[4] bitcast-convert(f32[]#(1))", "{0,0,128,63}"},
      {"s16[] bitcast-convert(u8[2]#({1,255}))", "-255"},
      {"u4[2] bitcast-convert(u8[]#(33))", "{1,2}"},
      {"reduce-precision(f32[5]#({1.25,1.75,1e5,1e-5,nan})), exponent_bits=5, mantissa_bits=1", "{1,2,inf,0,nan}"},
      {"reduce-precision(f32[3]#({1.5,3,nan})), exponent_bits=8, mantissa_bits=0", "{2,2,nan}"},
      {"s8[4] stochastic-convert(f16[4]#({1.25,1.25,-1.25,999}), u16[4]#({16383,16384,0,0}))", "{2,1,-2,127}"},
  });
}

TEST(DefinitionsTest, Movement) {
  ExpectValues({
      {"s32[2,3] iota(), iota_dimension=1", "{{0,1,2},{0,1,2}}"},
      {"u2[5] iota(), iota_dimension=0", "{0,1,2,3,0}"},
      {"s32[2,3] broadcast(s32[2]#({1,2})), dimensions={0}", "{{1,1,1},{2,2,2}}"},
      {"s32[2,2] reshape(s32[4]#({1,2,3,4}))", "{{1,2},{3,4}}"},
      {"s32[2,2]{0,1} copy(s32[2,2]#({{1,2},{3,4}}))", "{{1,2},{3,4}}"},
      {"transpose(s32[2,3]#({{1,2,3},{4,5,6}})), dimensions={1,0}", "{{1,4},{2,5},{3,6}}"},
      {"reverse(s32[2,2]#({{1,2},{3,4}})), dimensions={0}", "{{3,4},{1,2}}"},
      {"s32[2] slice(s32[5]#({0,1,2,3,4})), slice={[1:5:2]}", "{1,3}"},
      {"s32[1,2] slice(s32[2,2]#({{1,2},{3,4}})), slice={[1:2:9223372036854775807],[0:2]}", "{{3,4}}"},
      {"concatenate(s32[2,1]#({{1},{2}}), s32[2,0]#({{},{}}), s32[2,1]#({{3},{4}})), dimensions={1}", "{{1,3},{2,4}}"},
      {"pad(s32[3]#({1,2,3}), s32[]#(9)), padding=1_2_1", "{9,1,9,2,9,3,9,9}"},
      {"pad(s32[3]#({1,2,3}), s32[]#(9)), padding=-1_-2_2", "{9,9,2,9}"},
      {"pad(s32[0]#({}), s32[]#(9)), padding=1_1_5", "{9,9}"},
      {"s32[2] dynamic-slice(s32[4]#({0,1,2,3}), s32[]#(-1)), dynamic_slice_sizes={2}", "{0,1}"},
      {"s32[2] dynamic-slice(s32[4]#({0,1,2,3}), u64[]#(18446744073709551615)), dynamic_slice_sizes={2}", "{2,3}"},
      {"s32[1,1] dynamic-slice(s32[2,2]#({{1,2},{3,4}}), s32[2]#({1,0})), dynamic_slice_sizes={1,1}", "{{3}}"},
      {"s32[4] dynamic-update-slice(s32[4]#({0,1,2,3}), s32[2]#({8,9}), s8[]#(3))", "{0,1,8,9}"},
      {"s32[3,2]{0,1} bitcast(s32[2,3]{1,0}#({{1,2,3},{4,5,6}}))", "{{1,4},{2,5},{3,6}}"},
      {"s32[4] bitcast(s32[2,2]{0,1}#({{1,2},{3,4}}))", "{1,3,2,4}"},
      {"u8[3] bitcast(u16[2]#({513,1027}))", "{1,2,3}"},
      {"u4[2]{0:E(4)} bitcast(u8[1]#({33}))", "{1,2}"},
      {"f32[2] bitcast(c64[]#((1,2)))", "{1,2}"},
      {"gather(s32[3,2]#({{1,2},{3,4},{5,6}}), s32[3]#({2,-1,7})), offset_dims={1}, collapsed_slice_dims={0}, start_index_map={0}, index_vector_dim=1, slice_sizes={1,2}", "{{5,6},{1,2},{5,6}}"},
      {"gather(s32[2,3]#({{1,2,3},{4,5,6}}), s32[1,2]#({{2,0}})), offset_dims={}, collapsed_slice_dims={1}, start_index_map={1}, operand_batching_dims={0}, start_indices_batching_dims={1}, index_vector_dim=0, slice_sizes={1,1}", "{3,4}"},
      {"gather(s32[0]#({}), s32[2]#({0,1})), offset_dims={}, collapsed_slice_dims={0}, start_index_map={0}, index_vector_dim=1, slice_sizes={0}", "{0,0}"},
  });
}

TEST(DefinitionsTest, Folds) {
  ExpectValues({
      {"map(s32[2]#({1,2}), s32[2]#({3,4})), dimensions={0}, to_apply=digits", "{13,24}"},
      {"reduce(s32[2,2]#({{1,2},{3,4}}), s32[]#(9)), dimensions={1,0}, to_apply=digits", "91234"},
      {"reduce(s32[2,2]#({{1,2},{3,4}}), s32[]#(0)), dimensions={0}, to_apply=digits", "{13,24}"},
      {"reduce(s32[2,0]#({{},{}}), s32[]#(7)), dimensions={1}, to_apply=add", "{7,7}"},
      {"reduce(f32[3]#({1e8,1,-1e8}), f32[]#(0)), dimensions={0}, to_apply=addf", "0"},
      {"reduce(f32[3]#({1,5,5}), s32[3]#({0,1,2}), f32[]#(-inf), s32[]#(-1)), dimensions={0}, to_apply=argmax", "(5,1)"},
      {"reduce-window(s32[3]#({1,2,3}), s32[]#(10)), window={size=2 pad=1_1}, to_apply=add", "{11,13,15,13}"},
      {"reduce-window(s32[3]#({1,2,3}), s32[]#(0)), window={size=3 lhs_dilate=2}, to_apply=digits", "{12,2,23}"},
      {"reduce-window(s32[5]#({1,2,3,4,5}), s32[]#(0)), window={size=2 stride=2 rhs_dilate=2}, to_apply=digits", "{13,35}"},
      {"scatter(s32[3]#({1,2,3}), s32[3]#({2,0,2}), s32[3]#({4,5,6})), update_window_dims={}, inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=digits", "{15,2,346}"},
      {"scatter(s32[3]#({0,0,0}), s32[3]#({2,-1,1}), s32[3,2]#({{1,2},{3,4},{5,6}})), update_window_dims={1}, inserted_window_dims={}, scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=add", "{0,5,6}"},
      {"select-and-scatter(s32[3]#({1,7,7}), s32[2]#({2,3}), s32[]#(0)), window={size=2}, select=ge, scatter=digits", "{0,23,0}"},
      {"select-and-scatter(s32[3]#({1,7,7}), s32[2]#({2,3}), s32[]#(0)), window={size=2}, select=gt, scatter=digits", "{0,2,3}"},
      {"select-and-scatter(s32[1]#({-5}), s32[3]#({1,2,3}), s32[]#(0)), window={size=2 pad=2_1}, select=ge, scatter=digits", "{23}"},
      {"sort(s32[2,2]#({{1,4},{3,2}})), dimensions={0}, to_apply=gt", "{{3,4},{1,2}}"},
      {"sort(s32[4]#({2,1,2,1}), f32[4]#({0,1,2,3})), dimensions={0}, to_apply=by_key", "({1,1,2,2},{1,3,0,2})"},
      {"sort(s32[5]#({3,1,4,0,5})), dimensions={0}, to_apply=never", "{3,1,4,0,5}"},
      {"sort(s32[5]#({3,1,4,0,5})), dimensions={0}, to_apply=always", "{5,0,4,1,3}"},
      {"(f32[4], s32[4]) topk(f32[5]#({-0.0,2,0,nan,2})), k=4, largest=true", "({nan,2,2,0},{3,1,4,2})"},
      {"(u8[2], s32[2]) topk(u8[3]#({200,7,7})), k=2, largest=false", "({7,7},{1,2})"},
      {"(f32[2,1], s32[2,1]) custom-call(f32[2,2]#({{1,2},{4,3}})), custom_call_target=\"TopK\"", "({{2},{4}},{{1},{0}})"},
  });
}

TEST(DefinitionsTest, ControlAndTuples) {
  ExpectValues({
      {"call(s32[]#(1), s32[]#(2)), to_apply=digits", "12"},
      {"s32[] fusion(s32[]#(4)), kind=kLoop, calls=twice", "8"},
      {"while(s32[]#(3)), condition=small, body=twice", "192"},
      {"while(s32[]#(100)), condition=small, body=twice", "100"},
      {"conditional(pred[]#(true), s32[]#(3), s32[]#(4)), true_computation=twice, false_computation=minus", "6"},
      {"conditional(s32[]#(-1), s32[]#(3), s32[]#(4)), branch_computations={twice, minus}", "-4"},
      {"(s32[3], s32[]) scan(s32[3]#({1,2,3}), s32[]#(10)), dimensions={0}, num_carries=1, to_apply=running", "({11,13,16},16)"},
      {"(s32[3], s32[]) scan(s32[3]#({1,2,3}), s32[]#(10)), dimensions={0}, num_carries=1, is_reverse=true, to_apply=running", "({16,15,13},16)"},
      {"get-tuple-element(tuple(s32[]#(1), f32[]#(2))), index=1", "2"},
      {"tuple-select(pred[]#(false), tuple(s32[]#(1)), tuple(s32[]#(2)))", "(2)"},
      {"opt-barrier(s32[]#(1))", "1"},
      {"s32[] add-dependency(s32[]#(1), token[] after-all())", "1"},
      {"s32[] domain(s32[]#(1)), domain={kind=\"sharding\", entry={maximal device=0}, exit={maximal device=1}}", "1"},
      {"s = (s32[], s32[], u32[]) copy-start(s32[]#(5)) r = s32[] copy-done(s)", "5"},
      {"s = ((s32[]), s32[], u32[]) async-start(s32[]#(5)), calls=twice u = ((s32[]), s32[], u32[]) async-update(s) r = s32[] async-done(u)", "10"},
      {"tuple(u32[] replica-id(), u32[] partition-id())", "(0,0)"},
      {"s32[] get-dimension-size(s32[1,2]#({{1,2}})), dimensions={1}", "2"},
      {"d = s32[<=2] set-dimension-size(s32[2]#({1,2}), s32[]#(2)), dimensions={0} r = s32[] reduce(d, s32[]#(0)), dimensions={0}, to_apply=add", "3"},
      {"d = s32[<=2] dynamic-reshape(s32[1,2]#({{1,2}}), s32[]#(2)) r = s32[] reduce(d, s32[]#(0)), dimensions={0}, to_apply=digits", "12"},
  });
}

TEST(DefinitionsTest, Products) {
  ExpectValues({
      {"dot(s32[2,2]#({{1,2},{3,4}}), s32[2,2]#({{5,6},{7,8}})), lhs_contracting_dims={1}, rhs_contracting_dims={0}", "{{19,22},{43,50}}"},
      {"dot(s32[2,2]#({{1,2},{3,4}}), s32[2,2]#({{5,6},{7,8}})), lhs_batch_dims={1}, lhs_contracting_dims={0}, rhs_batch_dims={0}, rhs_contracting_dims={1}", "{23,46}"},
      {"dot(f32[3]#({1e8,1,-1e8}), f32[3]#({1,1,1})), lhs_contracting_dims={0}, rhs_contracting_dims={0}", "1"},
      {"dot(f64[3]#({1e20,1,-1e20}), f64[3]#({1,1,1})), lhs_contracting_dims={0}, rhs_contracting_dims={0}", "0"},
      {"bf16[] dot(f32[2]#({257,-256}), f32[2]#({1,1})), lhs_contracting_dims={0}, rhs_contracting_dims={0}", "1"},
      {"s32[] dot(s8[2]#({-128,127}), u8[2]#({255,2})), lhs_contracting_dims={0}, rhs_contracting_dims={0}", "-32386"},
      {"dot(c64[1]#({(1,2)}), c64[1]#({(3,4)})), lhs_contracting_dims={0}, rhs_contracting_dims={0}", "(-5,10)"},
      {"dot(f32[2,0]#({{},{}}), f32[0]#({})), lhs_contracting_dims={1}, rhs_contracting_dims={0}", "{0,0}"},
      {"convolution(s32[1,1,3]#({{{1,2,3}}}), s32[1,1,2]#({{{10,1}}})), window={size=2 pad=1_0}, dim_labels=bf0_oi0->bf0", "{{{1,12,23}}}"},
      {"convolution(s32[1,1,3]#({{{1,2,3}}}), s32[1,1,2]#({{{10,1}}})), window={size=2 pad=-1_0 lhs_dilate=2 rhs_reversal=1}, dim_labels=bf0_oi0->0bf", "{{{20}},{{2}},{{30}}}"},
      {"convolution(s32[1,1,5]#({{{1,2,3,4,5}}}), s32[1,1,2]#({{{10,1}}})), window={size=2 stride=2 rhs_dilate=2}, dim_labels=bf0_oi0->bf0", "{{{13,35}}}"},
      {"convolution(s32[1,2]#({{2,3}}), s32[1,4]#({{1,10,100,1000}})), dim_labels=bf_io->bf, feature_group_count=2", "{{2,20,300,3000}}"},
      {"convolution(s32[4,1]#({{1},{2},{3},{4}}), s32[1,2]#({{1,10}})), dim_labels=bf_io->bf, batch_group_count=2", "{{1,30},{2,40}}"},
      {"s32[4,1] ragged-dot(s32[4,1]#({{1},{2},{3},{4}}), s32[2,1,1]#({{{10}},{{100}}}), s32[2]#({1,2})), lhs_contracting_dims={1}, rhs_contracting_dims={1}, lhs_ragged_dims={0}, rhs_group_dims={0}", "{{10},{200},{300},{0}}"},
      {"s32[2,1,1] ragged-dot(s32[1,3]#({{1,2,3}}), s32[3,1]#({{1},{10},{100}}), s32[2]#({1,9})), lhs_contracting_dims={1}, rhs_contracting_dims={0}, lhs_ragged_dims={1}", "{{{1}},{{320}}}"},
      {"f32[1,1] scaled-dot(bf16[1,4]#({{1,2,3,4}}), bf16[1,4]#({{1,1,1,1}}), bf16[1,2]#({{1,8}}), bf16[1,1]#({{2}})), lhs_contracting_dims={1}, rhs_contracting_dims={1}", "{{118}}"},
  });
}

TEST(DefinitionsTest, Numerical) {
  ExpectValues({
      {"cholesky(f32[2,2]#({{4,99},{2,10}})), lower=true", "{{2,0},{1,3}}"},
      {"cholesky(c64[2,2]#({{(4,0),(2,4)},{(99,0),(14,0)}}))", "{{(2,0),(1,2)},{(0,0),(3,0)}}"},
      {"cholesky(f32[2,2]#({{1,2},{2,1}})), lower=true", "{{nan,nan},{nan,nan}}"},
      {"triangular-solve(f32[2,2]#({{2,99},{1,4}}), f32[2,1]#({{2},{9}})), left_side=true, lower=true, transpose_a=NO_TRANSPOSE", "{{1},{2}}"},
      {"triangular-solve(f32[2,2]#({{2,99},{1,4}}), f32[1,2]#({{4,8}})), lower=true, transpose_a=NO_TRANSPOSE", "{{1,2}}"},
      {"triangular-solve(f32[2,2]#({{99,3},{99,99}}), f32[2,1]#({{1},{5}})), left_side=true, unit_diagonal=true, transpose_a=TRANSPOSE", "{{1},{2}}"},
      {"triangular-solve(c64[1,1]#({{(1,1)}}), c64[1,1]#({{(2,0)}})), left_side=true, transpose_a=ADJOINT", "{{(1,1)}}"},
      {"fft(c64[4]#({(1,0),(2,0),(3,0),(4,0)})), fft_type=FFT, fft_length={4}", "{(10,0),(-2,2),(-2,0),(-2,-2)}"},
      {"fft(c64[4]#({(10,0),(-2,2),(-2,0),(-2,-2)})), fft_type=IFFT, fft_length={4}", "{(1,0),(2,0),(3,0),(4,0)}"},
      {"fft(f32[3]#({1,2,4})), fft_type=RFFT, fft_length={3}", "{(7,0),(-2,1.7320508)}"},
      {"fft(c64[2,2]#({{(10,5),(-2,0)},{(-4,0),(0,0)}})), fft_type=IRFFT, fft_length={2,2}", "{{1,2},{3,4}}"},
      {"f = fft(f32[6]#({1,2,3,5,8,13})), fft_type=RFFT, fft_length={6} w = c128[4] convert(f) i = fft(w), fft_type=IRFFT, fft_length={6} r = bf16[6] convert(i)", "{1,2,3,5,8,13}"},
      {"batch-norm-inference(f32[2,1]#({{3},{7}}), f32[1]#({10}), f32[1]#({1}), f32[1]#({3}), f32[1]#({3})), epsilon=1, feature_index=1", "{{1},{21}}"},
      {"batch-norm-training(f32[1,2]#({{1,5}}), f32[1]#({6}), f32[1]#({1})), epsilon=5, feature_index=0", "({{-3,5}},{3},{4})"},
      {"batch-norm-grad(f32[1,2]#({{1,5}}), f32[1]#({8}), f32[1]#({3}), f32[1]#({4}), f32[1,2]#({{1,9}})), epsilon=12, feature_index=0", "({{-6,6}},{4},{10})"},
  });
}

TEST(DefinitionsTest, ReadsWhatBearsOnAProduct) {
  ExpectValues({
      {"dot(f32[1]#({257}), f32[1]#({1})), lhs_contracting_dims={0}, rhs_contracting_dims={0}, algorithm=dot_bf16_bf16_f32", "256"},
      {"dot(f32[1]#({2049}), f32[1]#({1})), lhs_contracting_dims={0}, rhs_contracting_dims={0}, algorithm=dot_f16_f16_f32", "2048"},
      {"dot(f32[1]#({257}), f32[1]#({1})), lhs_contracting_dims={0}, rhs_contracting_dims={0}, algorithm=dot_bf16_bf16_f32_x3", "257"},
      {"f32[1,1] scaled-dot(bf16[1,2]#({{1,2}}), bf16[2,1]#({{3},{4}}), bf16[1,1]#({{2}}), bf16[]#(0)), lhs_contracting_dims={1}, rhs_contracting_dims={0}", "{{22}}"},
      // A hole is skipped, and padding is not.
      {"convolution(f32[1,1,2]#({{{1,2}}}), f32[1,1,3]#({{{3,nan,4}}})), window={size=3 lhs_dilate=2}, dim_labels=bf0_oi0->bf0", "{{{11}}}"},
      {"convolution(f32[1,1,1]#({{{2}}}), f32[1,1,2]#({{{inf,4}}})), window={size=2 pad=1_0}, dim_labels=bf0_oi0->bf0", "{{{nan}}}"},
  });
}

TEST(DefinitionsTest, BitcastsFollowTiles) {
  ExpectValues({
      {"s32[8] bitcast(s32[2,4]{1,0:T(2,2)}#({{1,2,3,4},{5,6,7,8}}))", "{1,2,5,6,3,4,7,8}"},
      {"s32[2,4]{1,0:T(2,2)} bitcast(s32[8]#({1,2,5,6,3,4,7,8}))", "{{1,2,3,4},{5,6,7,8}}"},
      {"s32[8] bitcast(s32[8]{0:T(4)(2,1)}#({1,2,3,4,5,6,7,8}))", "{1,5,2,6,3,7,4,8}"},
      {"s32[4] bitcast(s32[2,1]{1,0:T(2,2)}#({{1},{2}}))", "{1,85,2,85}"},
  });
}

TEST(DefinitionsTest, DynamicSizesBelowTheirBounds) {
  const auto on_two_of_three = [](std::string_view rest, std::string_view expected) {
    const std::string body = absl::StrCat("x = s32[3]#({1,2,4}) d = set-dimension-size(x, s32[]#(2)), dimensions={0} ", rest);
    ExpectValues({{body, expected}});
  };
  on_two_of_three("r = reduce(d, s32[]#(0)), dimensions={0}, to_apply=add", "3");
  on_two_of_three("r = get-dimension-size(d), dimensions={0}", "2");
  on_two_of_three("r = dot(d, x), lhs_contracting_dims={0}, rhs_contracting_dims={0}", "5");
  on_two_of_three("r = reduce(s32[<=3] add(x, d), s32[]#(0)), dimensions={0}, to_apply=digits", "24");
  on_two_of_three("c = concatenate(d, d), dimensions={0} v = reverse(c), dimensions={0} r = reduce(v, s32[]#(0)), dimensions={0}, to_apply=digits", "2121");
  on_two_of_three("b = s32[<=3,2] broadcast(d), dimensions={0} f = s32[<=6] reshape(b) r = reduce(f, s32[]#(0)), dimensions={0}, to_apply=digits", "1122");
  on_two_of_three("r = (s32[3], s32[]) custom-call(d), custom_call_target=\"PadToStatic\"", "({1,2,85},2)");
  on_two_of_three("r = negate(d)", "{-1,-2,85}");
}

TEST(DefinitionsTest, ShardingAnnotationsPassTheirOperandOn) {
  ExpectValues({
      {"s32[2] custom-call(s32[2]#({1,2})), custom_call_target=\"Sharding\"", "{1,2}"},
      {"s32[] custom-call(s32[]#(3)), custom_call_target=\"xla.sdy.FuncResultSharding\"", "3"},
  });
}

TEST(DefinitionsTest, ACalleeMayHaveAnotherPrecision) {
  ExpectValues({
      {"sort(bf16[3]#({3,1,2})), dimensions={0}, to_apply=ltf", "{1,2,3}"},
      {"sort(f64[2]#({1.0000000001,1})), dimensions={0}, to_apply=ltf", "{1.0000000001,1}"},
      {"f32[1] reduce-window(bf16[2]#({256,1}), bf16[]#(0)), window={size=2}, to_apply=addf", "{257}"},
      {"f64[1] reduce-window(f64[2]#({1,1e-10}), f64[]#(0)), window={size=2}, to_apply=addf", "{1}"},
  });
}

// The expected values are XLA CPU's.
TEST(DefinitionsTest, RandomBits) {
  ExpectValues({
      {"(u64[3], u32[5]) rng-bit-generator(u64[3]#({1,18446744073709551615,3})), algorithm=rng_philox", "({1,1,4},{3023135040,2618764561,763147620,1543521082,3140572256})"},
      {"(u64[2], u64[3]) rng-bit-generator(u64[2]#({7,8})), algorithm=rng_default", "({7,10},{5681972515722235719,5374508896007531662,16603597155184054554})"},
      {"(u64[2], u32[3,3]) rng-bit-generator(u64[2]#({1,2})), algorithm=rng_three_fry", "({1,8},{{43444564,3979645651,1672743891},{2150618427,3745730563,4240503393},{2109414752,2534981805,2868795927}})"},
      {"(u64[2], u8[3,2]) rng-bit-generator(u64[2]#({1,2})), algorithm=rng_three_fry", "({1,5},{{84,59},{211,3},{211,97}})"},
      {"(u64[2], u64[2]) rng-bit-generator(u64[2]#({1,2})), algorithm=rng_three_fry", "({1,4},{9236835810183407956,16087790271692313299})"},
  });
}

TEST(DefinitionsTest, RefusesWhatHasNoMeaningHere) {
  for (const auto& [body, message] : std::initializer_list<Case>{
      {"s32[] collective-reduce(s32[]#(1)), to_apply=add", "cannot evaluate collective-reduce at r"},
      {"f32[] rng(f32[]#(0), f32[]#(1)), distribution=rng_uniform", "cannot evaluate rng at r"},
      {"f32[] custom-call(), custom_call_target=\"mine\"", "its target is mine"},
      {"(f32[3], s32[3]) custom-call(f32[2]#({1,2})), custom_call_target=\"TopK\"", "custom-call"},
      {"f32[2]#({...})", "elided"},
      
      {"shift-left(f32[]#(1), f32[]#(1))", "shift-left"},
      {"s32[3] bitcast(s32[2]#({1,2}))", "bitcast"},
      {"s32[4] bitcast(s32[2,2]{1,0:T(*,128)}#({{1,2},{3,4}}))", "bitcast"},
      {"s32[3] custom-call(s32[2]#({1,2})), custom_call_target=\"Sharding\"", "its target is Sharding"},
      {"(u64[1], u32[]) rng-bit-generator(u64[1]#({1})), algorithm=rng_philox", "rng-bit-generator"},
      {"s32[<=2] set-dimension-size(s32[2]#({1,2}), s32[]#(3)), dimensions={0}", "outside its bound"},
      {"d = set-dimension-size(s32[3]#({1,2,3}), s32[]#(1)), dimensions={0} r = s32[2] dynamic-slice(d, s32[]#(0)), dynamic_slice_sizes={2}", "below its bound"},
  }) {
    const absl::Status status = Evaluate(*ModuleOf(body), {}).status();
    EXPECT_EQ(status.code(), absl::StatusCode::kUnimplemented) << body;
    EXPECT_THAT(status.message(), HasSubstr(message));
  }
}

// clang-format on

}  // namespace
}  // namespace hlocheck
