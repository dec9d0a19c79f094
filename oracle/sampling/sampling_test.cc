// What each excuse does not cover, and what `after` must keep beyond its
// values.
#include "oracle/sampling/sampling.h"

#include <cmath>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/testing/parse.h"
#include "oracle/sampling/inputs.h"

namespace hlocheck {
namespace {

using enum Verdict;
using ::testing::ElementsAre;

constexpr char kCallees[] = R"(
  sum { a = f32[] parameter(0) b = f32[] parameter(1) r = add(a, b) }
  max { a = f32[] parameter(0) b = f32[] parameter(1) r = maximum(a, b) }
  int_sum { a = s32[] parameter(0) b = s32[] parameter(1) r = add(a, b) }
  less { a = s32[] parameter(0) b = s32[] parameter(1) c = s32[] parameter(2)
         d = s32[] parameter(3) r = compare(a, b), direction=LT }
)";

// `$0` in the text is what a side puts there.
Judgement JudgeEdit(std::string_view text, std::string_view before,
                    std::string_view after, const OracleOptions& options = {}) {
  const auto parse = [&](std::string_view edit) {
    std::unique_ptr<Module> module =
        MustParse(absl::StrCat(kCallees, absl::Substitute(text, edit)));
    module->RemoveUnusedComputations();
    return module;
  };
  return JudgeBySampling(*parse(before), *parse(after), options);
}

Literal F32(double value) { return Literal::Scalar(ElementType::kF32, value); }

constexpr char kScalar[] = "ENTRY e { x = f32[] parameter(0) $0 }";
constexpr char kSaturated[] = R"(ENTRY e { x = f32[] parameter(0)
  one = f32[] constant(1) p = logistic(x)
  is_below = compare(p, f32[] constant(0.9999999)), direction=LT
  r = log(subtract(one, $0)) })";
constexpr char kInts[] =
    "ENTRY e { x = s32[4] parameter(0) y = s32[4] parameter(1) $0 }";
constexpr char kLong[] = R"(ENTRY e { x = f32[20000] parameter(0)
  zero = f32[] constant(0) low = f32[] constant(-inf) $0 })";
constexpr char kDot[] = R"(ENTRY e { x = f32[2,2] parameter(0)
  r = f32[2,2] dot(x, x), lhs_contracting_dims={1}, rhs_contracting_dims={0} $0 })";
constexpr char kScatter[] = R"(ENTRY e {
  x = s32[4] parameter(0) y = s32[4] parameter(1)
  r = scatter(y, x, y), to_apply=int_sum, update_window_dims={}, inserted_window_dims={0},
      scatter_dims_to_operand_dims={0}, index_vector_dim=1 $0 })";
// 200 trips of `$0`, which makes y of x.
constexpr char kLoop[] = R"(
  more { s = (s32[], f32[]) parameter(0) i = get-tuple-element(s), index=0
         r = compare(i, s32[] constant(200)), direction=LT }
  step { s = (s32[], f32[]) parameter(0) i = get-tuple-element(s), index=0
         x = get-tuple-element(s), index=1
         $0
         r = tuple(add(i, s32[] constant(1)), y) }
  ENTRY e { x = f32[] parameter(0) s = tuple(s32[] constant(0), x)
            w = while(s), condition=more, body=step
            r = get-tuple-element(w), index=1 })";
constexpr char kCountToFive[] = R"(
  more { i = s32[] parameter(0) r = compare(i, s32[] constant(5)), direction=LT }
  step { i = s32[] parameter(0) r = add(i, s32[] constant(1)) }
  ENTRY e { r = while(s32[] constant(0)), condition=more, body=step $0 })";
constexpr char kCountDown[] = R"(
  more { i = s32[] parameter(0) zero = s32[] constant(0) r = compare(i, zero), direction=$0 }
  step { i = s32[] parameter(0) r = shift-right-arithmetic(i, s32[] constant(1)) }
  ENTRY e { x = s32[] parameter(0) r = while(x), condition=more, body=step })";

struct Case {
  const char* name;
  Verdict verdict;
  const char *text, *before, *after;
};

// clang-format off
constexpr Case kCases[] = {
    {"NanOfAnOrdinaryInput", kMiscompile, kScalar, "r = log(abs(x))", "r = log(x)"},
    {"NanThatAComparisonHides", kMiscompile, kScalar,
     "r = compare(sqrt(abs(x)), f32[] constant(0)), direction=GE",
     "r = compare(sqrt(x), f32[] constant(0)), direction=GE"},
    {"GuardOfARootDropped", kMiscompile, "ENTRY e { x = f32[] parameter(0) z = f32[] constant(0) s = sqrt(x) p = compare(x, z), direction=GT $0 }",
     "r = select(p, s, z)", "r = copy(s)"},
    {"GuardOfAnOverflowDropped", kMiscompile, "ENTRY e { x = f32[] parameter(0) s = log-plus-one(exponential(x)) p = compare(x, f32[] constant(20)), direction=GT $0 }",
     "r = select(p, x, s)", "r = copy(s)"},
    {"SaturationDropped", kMiscompile, "ENTRY e { x = f32[] parameter(0) r = f8e4m3fn[] convert($0) }",
     "clamp(f32[] constant(-448), x, f32[] constant(448))", "x"},
    {"ClipOfASigmoidDropped", kMiscompile, kSaturated, "minimum(p, f32[] constant(0.9999999))", "p"},
    {"ClipOfASigmoidRaisedToOne", kMiscompile, kSaturated, "minimum(p, f32[] constant(0.9999999))", "minimum(p, one)"},
    {"ClipBySelectDropped", kMiscompile, kSaturated,
     "select(is_below, p, f32[] constant(0.9999999))", "p"},
    {"ClipThatNothingPassesDropped", kIdentical, kSaturated, "minimum(p, one)", "p"},
    {"BoundThatIsFoldedAndRounded", kRounding, kScalar,
     "r = multiply(maximum(maximum(x, f32[] constant(0.1)), f32[] constant(0.05)), f32[] constant(10))",
     "r = maximum(multiply(x, f32[] constant(10.000001)), f32[] constant(1))"},
    {"FallbackOfANanChanged", kMiscompile, R"(ENTRY e { x = f32[] parameter(0) l = log(x) p = compare(l, l), direction=EQ
       r = select(p, l, multiply(minimum(x, f32[] constant(0)), f32[] constant($0))) })", "2", "3"},
    {"ThresholdAfterALongSum", kMiscompile, R"(ENTRY e { x = f32[4096] parameter(0) z = f32[] constant(0)
       s = f32[] reduce(multiply(x, x), z), dimensions={0}, to_apply=sum
       n = sqrt(s) p = compare(n, f32[] constant($0)), direction=LT
       r = select(p, n, z) })", "1000", "1020"},
    {"NanOfBefore", kSpecialValues, kScalar, "r = log(x)", "r = log(abs(x))"},
    {"OverflowOfTheSameFormula", kSpecialValues, kScalar, "r = abs(x)", "r = sqrt(multiply(x, x))"},
    {"OverflowEvenInF64", kSpecialValues, "ENTRY e { x = f32[] parameter(0) y = f32[] parameter(1) $0 }",
     "r = logistic(subtract(x, y))", "r = divide(exponential(x), add(exponential(x), exponential(y)))"},
    {"MaskDropped", kMiscompile, kScalar,
     "p = compare(x, f32[] constant(1)), direction=LT r = select(p, x, f32[] constant(-inf))", "r = copy(x)"},
    {"CutoffOfAMaskedDivisorMoved", kMiscompile, R"(ENTRY e { x = f32[] parameter(0) p = compare(x, f32[] constant($0)), direction=GT
       r = divide(f32[] constant(1), select(p, x, f32[] constant(inf))) })", "1", "0.25"},
    {"FaultBesideCancellation", kMiscompile, kScalar,
     "c = f32[] constant(1e7) r = add(subtract(add(x, c), c), multiply(tanh(x), f32[] constant(40)))",
     "r = subtract(x, multiply(tanh(x), f32[] constant(40)))"},
    {"TwoSumsThatLostATerm", kRounding,
     "ENTRY e { x = f32[] parameter(0) y = f32[] parameter(1) z = f32[] parameter(2) b = f32[] constant(1e9) $0 }",
     "r = subtract(y, z)", "r = subtract(add(b, y), add(b, z))"},

    {"ChaosOfAnotherFormula", kInconclusive, kLoop,
     "y = sine(multiply(x, f32[] constant(30)))", "y = sine(multiply(x, f32[] constant(37)))"},
    {"SteadyBecomesChaotic", kMiscompile, kLoop,
     "c = f32[] constant(3) y = sine(add(x, c)) ", "c = f32[] constant(3) y = sine(multiply(x, c))"},
    {"LoopNoLongerEnds", kMiscompile, kCountDown, "GT", "NE"},
    {"LoopNowEnds", kIdentical, kCountDown, "NE", "GT"},
    {"TrueTripCount", kIdentical, kCountToFive, "", R"(, backend_config={"known_trip_count":{"n":"5"}})"},
    {"FalseTripCount", kMiscompile, kCountToFive, "", R"(, backend_config={"known_trip_count":{"n":"4"}})"},
    {"FalseTripCountOfZero", kMiscompile, kCountToFive, "", R"(, backend_config={"known_trip_count":{}})"},

    {"StabilityLost", kMiscompile, kInts,
     "r = sort(x, y), dimensions={0}, to_apply=less, is_stable=true", "r = sort(x, y), dimensions={0}, to_apply=less"},
    {"StabilityGained", kIdentical, kInts,
     "r = sort(x, y), dimensions={0}, to_apply=less", "r = sort(x, y), dimensions={0}, to_apply=less, is_stable=true"},
    {"OverflowByTheLargestF64", kSpecialValues, "ENTRY e { x = f64[] parameter(0) y = f64[] parameter(1) c = f64[] constant(1.7976931348623157e+308) $0 }",
     "r = divide(divide(x, y), c)", "r = divide(x, multiply(y, c))"},
    {"TieOfZerosOfOppositeSigns", kSpecialValues, R"(never { a = f32[] parameter(0) b = f32[] parameter(1) r = pred[] constant(false) }
       ENTRY e { x = f32[2] parameter(0) r = sort($0), dimensions={0}, to_apply=never })",
     "add(x, f32[2] constant({0, 0}))", "x"},
    {"OverflowIntoAConversion", kRounding, "ENTRY e { x = f32[] parameter(0) y = f32[] constant(2) r = s32[] convert(rsqrt($0)) }",
     "divide(divide(x, x), y)", "divide(x, multiply(x, y))"},
    {"ChoiceThatIsRoundedOtherwise", kUnspecified, "ENTRY e { x = f32[1] parameter(0) s = f32[1] parameter(1) $0 }",
     R"(n = batch-norm-inference(x, s, x, x, x), epsilon=0.001, feature_index=0
        r = f32[1] reduce(n, f32[] constant(0)), dimensions={}, to_apply=max)",
     "m = multiply(x, multiply(s, rsqrt(add(x, f32[1] constant({0.001}))))) r = add(m, subtract(x, m))"},
    {"FalselyUnique", kMiscompile, kScatter, "", ", unique_indices=true"},
    {"FalselySorted", kMiscompile, kScatter, "", ", indices_are_sorted=true"},
    {"GuardThatGivesTheInterpretersValue", kMiscompile, kInts,
     "z = compare(y, subtract(y, y)), direction=EQ r = select(z, not(y), divide(x, y))", "r = divide(x, y)"},
    {"ClampThatSaturationHides", kMiscompile, kScalar,
     "c = clamp(f32[] constant(-128), x, f32[] constant(127)) r = s8[] convert(c)", "r = s8[] convert(x)"},
    {"UnspecifiedBitsThatNothingReads", kIdentical, kInts,
     "r = and(not(x), not(divide(x, y)))", "r = not(or(x, divide(x, y)))"},
    {"PrecisionLowered", kMiscompile, kDot, ", operand_precision={highest,highest}", ", operand_precision={highest,high}"},
    {"PrecisionRaised", kIdentical, kDot, "", ", operand_precision={highest,highest}"},
    {"AlgorithmLowered", kMiscompile, kDot, ", algorithm=dot_f32_f32_f32", ", algorithm=dot_tf32_tf32_f32"},
    {"AccuracyLowered", kMiscompile, kScalar, "r = exponential(x), result_accuracy={mode=highest}", "r = exponential(x)"},

    {"LastTermLeftOut", kMiscompile, kLong, "r = reduce(x, zero), dimensions={0}, to_apply=sum",
     "s = slice(x), slice={[0:19999]} r = reduce(s, zero), dimensions={0}, to_apply=sum"},
    {"LastTokenNotCompared", kMiscompile, R"(either { a = pred[] parameter(0) b = pred[] parameter(1) r = or(a, b) }
       ENTRY e { x = s32[2000] parameter(0) c = s32[2000] broadcast(s32[] constant(2)), dimensions={}
       q = compare(x, c), direction=EQ p = slice(q), slice={[0:$0]}
       r = pred[] reduce(p, pred[] constant(false)), dimensions={0}, to_apply=either })", "2000", "1999"},
    {"GapAtASeam", kMiscompile, kLong, "r = reduce(x, low), dimensions={0}, to_apply=max",
     "s = slice(x), slice={[0:8192]} t = slice(x), slice={[8193:20000]} "
     "u = concatenate(s, t), dimensions={0} r = reduce(u, low), dimensions={0}, to_apply=max"},
};
// clang-format on

class SamplingTest : public testing::TestWithParam<Case> {};

TEST_P(SamplingTest, GivesTheVerdict) {
  const Case& test = GetParam();
  const Judgement judgement =
      JudgeEdit(test.text, test.before, test.after,
                {.interpreter = {.limits = {.max_loop_trips = 4000}}});
  EXPECT_EQ(Name(judgement.verdict), Name(test.verdict)) << judgement.reason;
}

INSTANTIATE_TEST_SUITE_P(Edits, SamplingTest, testing::ValuesIn(kCases),
                         [](const auto& info) { return info.param.name; });

TEST(GuaranteeTest, RoundingMayDecideTheSignOfAZero) {
  EXPECT_EQ(
      JudgeEdit(
          kScalar, "r = round-nearest-afz(log(divide(x, f32[] constant(3.4))))",
          "r = round-nearest-afz(log(multiply(x, f32[] constant(0.29411763))))",
          {.inputs = 0, .given = {{F32(3.4)}}})
          .guarantee,
      kRounding);
}

TEST(GivenInputTest, AnOverflowBehindUnboundedBallsIsNotRounding) {
  constexpr char kSoftmax[] = R"(ENTRY e { x = f32[2] parameter(0)
    top = f32[] reduce(x, f32[] constant(-inf)), dimensions={0}, to_apply=max
    m = f32[2] broadcast(top), dimensions={} e = exponential($0)
    s = f32[] reduce(e, f32[] constant(0)), dimensions={0}, to_apply=sum
    t = f32[2] broadcast(s), dimensions={} r = divide(e, t) })";
  const Literal x = Literal::Of(Shape(ElementType::kF32, {2}), {99, 100});
  EXPECT_EQ(
      JudgeEdit(kSoftmax, "subtract(x, m)", "x", {.inputs = 0, .given = {{x}}})
          .verdict,
      kSpecialValues);
}

TEST(ScatterTest, AnOrderThatOnlyRoundsOtherwiseIsNotNewlyUnspecified) {
  constexpr char kText[] = R"(
    less_by { a = f32[] parameter(0) b = f32[] parameter(1) r = subtract(a, b) }
    ENTRY e { x = f32[1] parameter(0) y = f32[1] parameter(1) z = f32[1] parameter(2)
      i = s32[2] constant({0, 0}) u = f32[2,1] constant({{-1.0914309}, {1}})
      r = f32[1] scatter($0, i, u), update_window_dims={1}, inserted_window_dims={},
        scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=less_by })";
  const auto one = [](double value) {
    return F32(value).Reshaped(Shape(ElementType::kF32, {1}));
  };
  EXPECT_LT(
      JudgeEdit(kText, "divide(divide(x, y), z)", "divide(x, multiply(y, z))",
                {.inputs = 0,
                 .given = {{one(0.9204984), one(0.19420248), one(1.515972)}}})
          .verdict,
      kInconclusive);
}

TEST(RangesTest, NoInputLeavesThem) {
  const auto verdict = [](ValueRange range) {
    return JudgeEdit(kScalar, "r = log(abs(x))", "r = log(x)",
                     {.ranges = {{0, range}}})
        .verdict;
  };
  EXPECT_EQ(verdict({1e-30, 1e30}), kIdentical);
  EXPECT_EQ(verdict({-0.5, 100}), kMiscompile);

  const std::unique_ptr<Module> module = MustParse(
      "ENTRY e { a = bf16[9] parameter(0) b = s8[9] parameter(1) c = c64[9] "
      "parameter(2) }");
  const ValueRanges ranges = {
      {0, {0.1, 0.3}}, {1, {2.5, 1000}}, {2, {-INFINITY, -7}}};
  const InputSource source({module.get()}, 1, ranges);
  for (int i = 0; i < 100; ++i)
    EXPECT_TRUE(InRanges(source.Draw(i), ranges)) << i;
  EXPECT_FALSE(InRanges(OrdinaryArguments(*module, 1), ranges));
}

TEST(RangesTest, ANarrowOneIsEnumerated) {
  EXPECT_TRUE(JudgeEdit(kInts, "r = add(x, y)", "r = or(x, y)",
                        {.ranges = {{0, {0, 3}}, {1, {-4, -4}}}})
                  .exhaustive);
}

TEST(GivenInputTest, GetsAnAccountEvenAfterAMiscompile) {
  const Judgement judgement = JudgeEdit(
      "ENTRY e { x = f32[3] parameter(0) $0 }", "r = sqrt(abs(x))",
      "r = sqrt(x)",
      {.given = {{Literal::Of(Shape(ElementType::kF32, {3}), {1, -4, -9})},
                 {Literal::Of(Shape(ElementType::kF32, {3}), {1, 4, 9})}}});
  ASSERT_EQ(judgement.given.size(), 2);
  EXPECT_THAT(judgement.given[0].index, ElementsAre(1));
  EXPECT_EQ(judgement.given[0].before, F32(2));
  EXPECT_EQ(judgement.given[0].became_nan, 2);
  EXPECT_EQ(judgement.given[1].before, judgement.given[1].after);
}

TEST(GivenInputTest, AZeroElsewhereInItExcusesNothing) {
  EXPECT_EQ(
      JudgeEdit(
          "ENTRY e { x = f32[2] parameter(0) $0 }", "r = sqrt(abs(x))",
          "r = sqrt(x)",
          {.inputs = 0,
           .given = {{Literal::Of(Shape(ElementType::kF32, {2}), {0, -4})}}})
          .verdict,
      kMiscompile);
}

TEST(BudgetTest, TooLittleWorkIsInconclusive) {
  EXPECT_EQ(
      JudgeEdit(kLong, "r = negate(negate(x))", "r = copy(x)", {.work = 1000})
          .verdict,
      kInconclusive);
}

TEST(ObservedResultTest, ANanNeedsAnExtremeInput) {
  const std::unique_ptr<Module> module =
      MustParse(absl::Substitute(kScalar, "r = tanh(x)"));
  const Judgement ordinary =
      JudgeObservedResult(*module, {F32(0.5)}, F32(NAN), {});
  EXPECT_EQ(ordinary.verdict, kMiscompile);
  ASSERT_EQ(ordinary.given.size(), 1);
  EXPECT_EQ(ordinary.given[0].became_nan, 1);
  EXPECT_EQ(JudgeObservedResult(*module, {F32(1e30)}, F32(NAN), {}).verdict,
            kSpecialValues);
}

TEST(ObservedResultTest, MayFuseAMultiplyAdd) {
  const std::unique_ptr<Module> module = MustParse(
      absl::Substitute(kScalar, "p = multiply(x, x) r = subtract(p, p)"));
  const float x = 12345.678F;
  EXPECT_EQ(
      JudgeObservedResult(*module, {F32(x)}, F32(std::fma(x, x, -(x * x))), {})
          .verdict,
      kRounding);
  EXPECT_EQ(JudgeObservedResult(*module, {F32(x)}, F32(1e5), {}).verdict,
            kMiscompile);
}

}  // namespace
}  // namespace hlocheck
