// Holds the fast paths to the definitions on arrays that fill their vectors and
// tiles, and leave some elements over.
#include "interpreter/fast/fast_paths.h"

#include <cmath>
#include <memory>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/testing/parse.h"
#include "interpreter/fast/fuse.h"
#include "interpreter/interpreter.h"
#include "interpreter/plan.h"
#include "interpreter/testing/agreement.h"

namespace hlocheck {
namespace {

using Texts = std::initializer_list<std::string_view>;

// `$` is the element type, and `@n` parameter n.
constexpr std::string_view kCallees = R"(
add { a = $[] @0 b = $[] @1 ROOT r = add(a, b) }
max { a = $[] @0 b = $[] @1 ROOT r = maximum(b, a) }
mul { a = $[] @0 b = $[] @1 ROOT r = multiply(a, b) }
skew { a = $[] @0 b = $[] @1 ROOT r = subtract(add(b, b), a) }
last { a = $[] @0 ROOT b = $[] @1 }
argmax { m = $[] @0 i = s32[] @1 x = $[] @2 j = s32[] @3
  more = compare(x, m), direction=GT ROOT r = tuple(select(more, x, m), select(more, j, i)) }
swap { a = $[] @0 b = $[] @1 x = $[] @2 y = $[] @3 ROOT r = tuple(add(b, x), a) }
less { a = $[] @0 b = $[] @1 i = s32[] @2 j = s32[] @3 ROOT r = compare(a, b), direction=LT }
backward { a = $[] @0 b = $[] @1 i = s32[] @2 j = s32[] @3
  ROOT r = compare(negate(b), negate(a)), direction=LT }
ordered { a = $[] @0 b = $[] @1 i = s32[] @2 j = s32[] @3
  ROOT r = compare(f32[] convert(a), f32[] convert(b)), direction=GT, type=TOTALORDER }
unlike { a = $[] @0 b = $[] @1 i = s32[] @2 j = s32[] @3
  ROOT r = compare(a, negate(b)), direction=LT }
)";

std::unique_ptr<Module> ModuleOf(std::string_view body, std::string_view type) {
  const bool calls = body.find("to_apply") != body.npos;
  return MustParse(absl::StrReplaceAll(
      absl::StrCat(calls ? kCallees : "", "ENTRY e { ", body, " }"),
      {{"$", type},
       {"@0", "parameter(0)"},
       {"@1", "parameter(1)"},
       {"@2", "parameter(2)"},
       {"@3", "parameter(3)"}}));
}

void ExpectSameBits(Texts types, Texts bodies) {
  for (const std::string_view body : bodies) {
    for (const std::string_view type : types) {
      EXPECT_EQ(CheckFastPaths(*ModuleOf(body, type), /*seed=*/1),
                absl::OkStatus())
          << "in " << type << ": " << body;
    }
  }
}

TEST(FastPathsTest, EveryUnaryAndBinaryOp) {
  for (const OpcodeInfo& info : OpcodeTable()) {
    if (info.family > OpFamily::kBinary || info.opcode == Opcode::kComplex)
      continue;
    const std::string body =
        absl::StrCat("x = $[150] @0 y = $[150] @1 r = ", info.name,
                     info.arity == 1 ? "(x)" : "(x, y)",
                     info.opcode == Opcode::kCompare ? ", direction=LE" : "");
    for (const ElementType type : AllArrayTypes()) {
      if (Accepts(info.opcode, type) && !IsComplex(type))
        ExpectSameBits({Name(type)}, {body});
    }
  }
}

TEST(FastPathsTest, EveryConversion) {
  for (const ElementType to : AllArrayTypes()) {
    ExpectSameBits(
        {"pred", "s64", "u64", "s8", "f16", "bf16", "f32", "f64"},
        {absl::StrCat("x = $[150] @0 r = ", Name(to), "[150] convert(x)")});
  }
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma)
// clang-format off

TEST(FastPathsTest, FusedLoops) {
  ExpectSameBits({"f32", "f64", "bf16", "s8", "c64"}, {
      "x = $[37,29] @0 row = $[29] @1 column = $[37] @2 one = $[] @3"
      " a = $[37,29] broadcast(row), dimensions={1} b = $[37,29] broadcast(column), dimensions={0}"
      " c = $[37,29] broadcast(one), dimensions={} t = multiply(add(x, a), b)"
      " less = compare(t, c), direction=EQ r = select(less, negate(t), subtract(t, a))",
      "x = $[3,700] @0 y = $[2100] @1 low = $[] @2 shared = negate(x) flat = $[2100] reshape(add(shared, x))"
      " r = tuple(clamp(low, multiply(flat, y), y), shared)",
      "x = $[5,3,41] @0 y = $[41,5] @1 b = $[5,3,41] broadcast(y), dimensions={2,0}"
      " r = add(multiply(b, b), x)",
      "x = $[1100] @0 y = $[1100] @1 r = map(x, y), dimensions={0}, to_apply=skew",
  });
}

TEST(FastPathsTest, Movement) {
  ExpectSameBits({"f32", "s16", "pred", "c128"}, {
      "x = $[300,19] @0 r = transpose(x), dimensions={1,0}",
      "x = $[17,3,35] @0 r = transpose(x), dimensions={2,1,0}",
      "x = $[5,7,6] @0 r = transpose(x), dimensions={1,0,2}",
      "x = $[2,5,6] @0 r = transpose(x), dimensions={0,2,1}",
      "x = $[20,18] @0 r = $[18,3,20] broadcast(x), dimensions={2,0}",
      "x = $[9,11] @0 r = reverse(x), dimensions={0,1}",
      "x = $[9,11] @0 z = $[] @1 r = pad(x, z), padding=-2_3_1x4_-1",
      "x = $[9,11] @0 y = $[9,2] @1 r = concatenate(x, y, x), dimensions={1}",
      "x = $[9,11] @0 y = $[4,5] @1 i = s32[] @2 r = $[9,11] dynamic-update-slice(x, y, i, i)",
      "x = $[4,5,6]{0,2,1} @0 r = $[8,15]{0,1} bitcast(x)",
      "x = $[9,11] @0 r = $[4,11] slice(x), slice={[1:9:2],[0:11]}",
      "x = $[9,11] @0 i = s32[] @1 r = $[8,5] dynamic-slice(x, i, i), dynamic_slice_sizes={8,5}",
      "x = $[9,11] @0 i = s32[13] @1 r = gather(x, i), offset_dims={1}, collapsed_slice_dims={0},"
      " start_index_map={0}, index_vector_dim=1, slice_sizes={1,11}",
      "x = $[9,11] @0 i = u8[13,2] @1 r = gather(x, i), offset_dims={0,1}, collapsed_slice_dims={},"
      " start_index_map={1,0}, index_vector_dim=1, slice_sizes={3,2}",
  });
}

TEST(FastPathsTest, Reductions) {
  for (const std::string_view combiner : {"add", "max", "mul", "skew", "last"}) {
    for (const std::string_view rest : {
             "$[67,18] @0 r = reduce(x, z), dimensions={1}",
             "$[2,601] @0 r = reduce(x, z), dimensions={1}",
             "$[2,601] @0 r = reduce(x, z), dimensions={0}",
             "$[4,5,6,3] @0 r = reduce(x, z), dimensions={2,0}",
             "$[9,17] @0 r = reduce(x, z), dimensions={0,1}",
             "$[5,6,9] @0 r = reduce-window(x, z), window={size=3x2x1 stride=2x1x1 pad=1_2x-1_1x0_0}",
             "$[3,25] @0 r = reduce-window(x, z), window={size=1x3 stride=1x2 pad=0_0x7_0 rhs_dilate=1x3}",
             "$[9,1] @0 r = reduce-window(x, z), window={size=2x3 pad=0_0x2_2}"}) {
      ExpectSameBits({"f32", "f64", "bf16", "s32"},
                     {absl::StrCat("z = $[] @1 x = ", rest, ", to_apply=", combiner)});
    }
  }
  ExpectSameBits({"f32", "u8"}, {
      "x = $[65,21] @0 i = s32[65,21] @1 z = $[] @2 n = s32[] @3 r = reduce(x, i, z, n), dimensions={1}, to_apply=argmax",
      "x = $[7,21] @0 y = $[7,21] @1 z = $[] @2 r = reduce(x, y, z, z), dimensions={0}, to_apply=swap",
  });
}

TEST(FastPathsTest, ScattersAndSorts) {
  ExpectSameBits({"f32", "f16", "s32"}, {
      "x = $[9,21] @0 i = s32[30] @1 u = $[30,21] @2 r = scatter(x, i, u), update_window_dims={1},"
      " inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=add",
      "x = $[9,21] @0 i = s32[30] @1 u = $[9,2,30] @2 r = scatter(x, i, u), update_window_dims={0,1},"
      " inserted_window_dims={}, scatter_dims_to_operand_dims={1}, index_vector_dim=1, to_apply=skew",
      "x = $[2,150] @0 i = s32[2,150] @1 r = sort(x, i), dimensions={1}, to_apply=less",
      "x = $[20,7] @0 i = s32[20,7] @1 r = sort(x, i), dimensions={0}, to_apply=backward",
      "x = $[150] @0 i = s32[150] @1 r = sort(x, i), dimensions={0}, to_apply=ordered",
      "x = $[150] @0 i = s32[150] @1 r = sort(x, i), dimensions={0}, to_apply=unlike",
  });
}

TEST(FastPathsTest, Products) {
  ExpectSameBits({"f32", "f64", "bf16", "s8", "f8e8m0fnu"}, {
      "a = $[13,21] @0 b = $[21,70] @1 r = dot(a, b), lhs_contracting_dims={1}, rhs_contracting_dims={0}",
      "a = $[5,40,2,3] @0 b = $[3,2,2,5] @1 r = f32[2,40,2] dot(a, b), lhs_batch_dims={2},"
      " lhs_contracting_dims={3,0}, rhs_batch_dims={1}, rhs_contracting_dims={0,3}",
      "a = $[50] @0 b = f64[50] @1 r = $[] dot(a, b), lhs_contracting_dims={0}, rhs_contracting_dims={0}",
      "x = $[2,6,5,3] @0 w = $[3,2,3,35] @1 r = convolution(x, w), window={size=3x2 pad=1_1x0_1}, dim_labels=b01f_01io->b01f",
      "x = $[2,6,9] @0 w = $[6,2,3] @1 r = convolution(x, w), feature_group_count=3, dim_labels=bf0_oi0->0bf,"
      " window={size=3 stride=2 pad=-1_3 lhs_dilate=2 rhs_dilate=2 rhs_reversal=1}",
      "x = $[4,3,9] @0 w = $[6,3,2] @1 r = convolution(x, w), window={size=2}, batch_group_count=2, dim_labels=bf0_oi0->bf0",
  });
}

// clang-format on
// NOLINTEND(bugprone-suspicious-missing-comma)

TEST(FastPathsTest, ALoopOfScalarsThatTradePlaces) {
  const auto module = MustParse(R"(
    turn { a = f32[] parameter(0) b = f32[] parameter(1) ROOT r = tuple(b, add(a, b)) }
    more { s = (s32[], (f32[], f32[])) parameter(0) i = get-tuple-element(s), index=0
      ROOT r = compare(i, s32[] constant(10)), direction=LT }
    body { s = (s32[], (f32[], f32[])) parameter(0) i = get-tuple-element(s), index=0
      pair = get-tuple-element(s), index=1
      a = get-tuple-element(pair), index=0 b = get-tuple-element(pair), index=1
      next = call(a, b), to_apply=turn
      ROOT r = tuple(add(i, s32[] constant(1)), next) }
    ENTRY e { pair = (f32[], f32[]) parameter(0)
      ROOT r = while(tuple(s32[] constant(0), pair)), condition=more, body=body })");
  EXPECT_NE(fast::FastPaths({}).ProgramOf(*module->entry()->root()->callee(1)),
            nullptr);
  EXPECT_EQ(CheckFastPaths(*module, /*seed=*/1), absl::OkStatus());
}

// Were every path to decline, the tests above would pass all the same.
TEST(FastPathsTest, AreTaken) {
  for (const std::string_view body :
       {"x = $[64] @0 r = tanh(x)",
        "x = $[8,8] @0 r = transpose(x), dimensions={1,0}",
        "x = $[64] @0 z = $[] @1 r = reduce(x, z), dimensions={0}, "
        "to_apply=skew",
        "x = $[64] @0 z = $[] @1 r = reduce-window(x, z), window={size=2}, "
        "to_apply=max",
        "x = $[64] @0 i = s32[64] @1 r = sort(x, i), dimensions={0}, "
        "to_apply=backward",
        "x = $[8,8] @0 y = $[8,8] @1 r = convolution(x, y), "
        "dim_labels=bf_io->bf"}) {
    const auto module = ModuleOf(body, "f32");
    std::vector<Literal> operands =
        RandomArguments(*module, Mixture::kOrdinary, 1);
    const Instruction& root = *module->entry()->root();
    EXPECT_TRUE(fast::FastPaths({}).TryApply(
        {root, root.shape(), absl::MakeSpan(operands)}))
        << body;
  }
}

TEST(FastPathsTest, AChainAndItsBroadcastBecomeOneStep) {
  const auto module = ModuleOf(
      "x = $[] @0 b = $[5000] broadcast(x), dimensions={} r = add(tanh(b), "
      "negate(b))",
      "f32");
  Plan plan = *MakePlan(*module->entry());
  fast::FuseElementwise(*module->entry(), {}, plan);
  EXPECT_EQ(plan.steps.size(), 2);
}

TEST(AgreementTest, TellsApartZerosAndNans) {
  const Shape shape(ElementType::kF32, {2});
  const Literal expected = Literal::Tuple({Literal::Of(shape, {0, NAN})});
  EXPECT_THAT(
      CheckSameBits(expected, Literal::Tuple({Literal::Of(shape, {-0.0, NAN})}))
          .message(),
      ::testing::HasSubstr("element 0"));
  EXPECT_THAT(
      CheckSameBits(expected, Literal::Tuple({Literal::Of(shape, {0, -NAN})}))
          .message(),
      ::testing::HasSubstr("element 1"));
}

}  // namespace
}  // namespace hlocheck
