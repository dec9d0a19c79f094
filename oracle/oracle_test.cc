// Each verdict, and each source of what is unspecified. The labelled
// pairs and the enclosures' properties are in tests/oracle.
#include "oracle/oracle.h"

#include <cmath>
#include <string>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/testing/parse.h"

namespace hlocheck {
namespace {

using enum Verdict;

constexpr char kCallees[] = R"(
  sum { a = s32[] parameter(0) b = s32[] parameter(1) r = add(a, b) }
  minus { a = s32[] parameter(0) b = s32[] parameter(1) r = subtract(a, b) }
  second { a = s32[] parameter(0) b = s32[] parameter(1) }
  less { a = s32[] parameter(0) b = s32[] parameter(1) c = s32[] parameter(2)
         d = s32[] parameter(3) r = compare(a, b), direction=LT }
  always { s = s32[] parameter(0) r = pred[] constant(true) }
  same { s = s32[] parameter(0) }
)";

std::unique_ptr<Module> Program(std::string_view common,
                                std::string_view rest) {
  std::unique_ptr<Module> module = MustParse(
      absl::StrCat(kCallees, "ENTRY e {\n", common, "\n", rest, "\n}"));
  module->RemoveUnusedComputations();
  return module;
}

Judgement JudgeTexts(std::string_view common, std::string_view before,
                     std::string_view after,
                     const OracleOptions& options = {}) {
  return Judge(*Program(common, before), *Program(common, after), options);
}

constexpr char kFloat[] = "x = f32[] parameter(0)";
constexpr char kInts[] = R"(x = s32[4] parameter(0) y = s32[4] parameter(1)
  zero = s32[] constant(0) zeros = s32[4] broadcast(zero), dimensions={})";
constexpr char kScatter[] =
    ", update_window_dims={}, inserted_window_dims={0}, "
    "scatter_dims_to_operand_dims={0}, index_vector_dim=1";

struct Case {
  const char* name;
  Verdict verdict;
  std::string common, before, after;
};

std::vector<Case> Cases() {
  const std::string reversed =
      "u = reverse(x), dimensions={0} v = reverse(y), dimensions={0} ";
  const std::string sort = ", dimensions={0}, to_apply=less";
  const std::string payload = " r = get-tuple-element(s), index=1";
  return {
      {"OneHotInBf16", kMiscompile,
       "a = s32[1000] broadcast(s32[] parameter(0)), dimensions={}",
       "i = s32[1000] iota(), iota_dimension=0 p = compare(a, i), direction=EQ "
       "r = bf16[1000] convert(p)",
       "i = bf16[1000] iota(), iota_dimension=0 p = compare(bf16[1000] "
       "convert(a), i), direction=EQ r = bf16[1000] convert(p)"},
      {"SameBits", kIdentical, kInts, "r = add(x, y)", "r = add(y, x)"},
      {"ReciprocalUnderFloor", kRounding, kFloat,
       "r = floor(divide(x, f32[] constant(41)))",
       "r = floor(multiply(x, f32[] constant(0.024390243)))"},
      {"SignedZero", kSpecialValues, kFloat, "r = add(x, f32[] constant(0))",
       "r = copy(x)"},
      {"FlushedSubnormal", kSpecialValues, kFloat, "r = copy(x)",
       "t = compare(abs(x), f32[] constant(1.17549435e-38)), direction=LT r = "
       "select(t, multiply(x, f32[] constant(0)), x)"},
      {"ConstantOff", kMiscompile, kFloat, "r = divide(x, f32[] constant(7))",
       "r = multiply(x, f32[] constant(0.143))"},
      {"AlwaysNan", kMiscompile, kFloat, "r = tanh(x)",
       "r = add(x, f32[] constant(nan))"},
      {"OnlyNan", kInconclusive, "x = c64[] parameter(0)",
       "r = add(x, c64[] constant((nan, nan)))",
       "r = c64[] constant((nan, nan))"},
      {"OnlyNanButProved", kIdentical, kFloat,
       "r = add(x, f32[] constant(nan))", "r = f32[] constant(nan)"},
      {"UnknownCall", kInconclusive, kFloat,
       "r = f32[] custom-call(x), custom_call_target=\"f\"", "r = copy(x)"},
      {"EndlessLoop", kMiscompile, "x = s32[] parameter(0)", "r = copy(x)",
       "r = while(x), condition=always, body=same"},
      {"ResultType", kInvalid, kFloat, "r = copy(x)", "r = f64[] convert(x)"},
      {"MoreParameters", kInvalid, kFloat, "r = copy(x)",
       "y = f32[] parameter(1)"},
      {"ResultLayout", kIdentical, "x = s32[2,3] parameter(0)", "r = copy(x)",
       "r = s32[2,3]{0,1} copy(x)"},

      {"DivisionByZero", kUnspecified, kInts, "r = divide(x, y)",
       "z = compare(y, zeros), direction=EQ r = select(z, zeros, divide(x, "
       "y))"},
      {"OnlyBeforeMayBeOpen", kMiscompile, kInts,
       "z = compare(y, zeros), direction=EQ r = select(z, zeros, divide(x, y))",
       "r = divide(x, y)"},
      {"FloatOutOfRange", kUnspecified, kFloat, "r = s8[] convert(x)",
       "w = s32[] convert(x) r = s8[] convert(w)"},
      {"NegativeExponent", kUnspecified, kInts, "r = power(x, y)",
       "r = power(x, abs(y))"},
      {"InitIsNoIdentity", kUnspecified,
       std::string(kInts) + " ten = s32[] constant(10) s = reduce(x, ten), "
                            "dimensions={0}, to_apply=sum",
       "r = copy(s)", "r = add(s, ten)"},
      {"InitIsAnIdentity", kMiscompile,
       std::string(kInts) + " ten = s32[] constant(10) s = reduce(x, zero), "
                            "dimensions={0}, to_apply=sum",
       "r = copy(s)", "r = add(s, ten)"},
      {"CombinerWithoutLaws", kUnspecified, kInts,
       "r = reduce(x, zero), dimensions={0}, to_apply=minus",
       "r = reduce(x, zero), dimensions={0}, to_apply=sum"},
      {"DuplicateIndices", kUnspecified, kInts,
       absl::StrCat("r = scatter(zeros, x, y), to_apply=second", kScatter),
       absl::StrCat(reversed, "r = scatter(zeros, u, v), to_apply=second",
                    kScatter)},
      {"FalselyUnique", kUnspecified, kInts,
       absl::StrCat(
           "r = scatter(zeros, x, y), to_apply=sum, unique_indices=true",
           kScatter),
       absl::StrCat("r = scatter(zeros, x, y), to_apply=second", kScatter)},
      {"NotPromisedUnique", kMiscompile, kInts,
       absl::StrCat("r = scatter(zeros, x, y), to_apply=sum", kScatter),
       absl::StrCat("r = scatter(zeros, x, y), to_apply=second", kScatter)},
      {"UnstableTies", kUnspecified, kInts, "s = sort(x, y)" + sort + payload,
       reversed + "s = sort(u, v)" + sort + payload},
      {"StableTies", kMiscompile, kInts,
       "s = sort(x, y), is_stable=true" + sort + payload,
       reversed + "s = sort(u, v)" + sort + payload},
      {"UnusedTriangle", kUnspecified,
       "x = f32[2,2] parameter(0) c = cholesky(x), lower=true", "r = copy(c)",
       "r = add(c, f32[2,2] constant({{-0.0, 1}, {-0.0, -0.0}}))"},
  };
}

class VerdictTest : public testing::TestWithParam<Case> {};

TEST_P(VerdictTest, IsTheExpectedOne) {
  const Case& test = GetParam();
  const Judgement judgement =
      JudgeTexts(test.common, test.before, test.after,
                 {.interpreter = {.limits = {.max_loop_trips = 1000}}});
  EXPECT_EQ(Name(judgement.verdict), Name(test.verdict)) << judgement.reason;
}

INSTANTIATE_TEST_SUITE_P(Oracle, VerdictTest, testing::ValuesIn(Cases()),
                         [](const auto& info) { return info.param.name; });

TEST(OracleTest, TriesEveryInputOfASmallProgram) {
  const Judgement same =
      JudgeTexts("x = u8[] parameter(0)", "r = not(not(x))", "r = copy(x)");
  EXPECT_TRUE(same.exhaustive);
  EXPECT_GE(same.inputs, 256);
  EXPECT_FALSE(
      JudgeTexts(kFloat, "r = copy(x)", "r = negate(negate(x))").exhaustive);
}

TEST(OracleTest, TheBitsOfANanBreakNoGuarantee) {
  const Judgement judgement =
      JudgeTexts("x = f32[] parameter(0) n = negate(x)",
                 "r = s32[] bitcast-convert(multiply(n, f32[] constant(1)))",
                 "r = s32[] bitcast-convert(n)");
  EXPECT_EQ(judgement.verdict, kSpecialValues);
  EXPECT_EQ(judgement.guarantee, kIdentical);
}

TEST(OracleTest, AGivenInputThatCannotBeJudgedIsNotSetAside) {
  const auto count_to = [](std::string_view step) {
    return MustParse(absl::StrCat(R"(
      positive { n = s32[] parameter(0) r = compare(n, s32[] constant(0)), direction=GT }
      step { n = s32[] parameter(0) r = )",
                                  step, R"( }
      ENTRY e { n = s32[] parameter(0) r = while(n), condition=positive, body=step })"));
  };
  const std::unique_ptr<Module> before = count_to("add(n, s32[] constant(-1))");
  const std::unique_ptr<Module> after =
      count_to("subtract(n, s32[] constant(1))");
  OracleOptions options{.inputs = 12,
                        .search = false,
                        .interpreter = {.limits = {.max_loop_trips = 100}}};
  EXPECT_EQ(Judge(*before, *after, options).verdict, kIdentical);
  options.given = {{Literal::Scalar(ElementType::kS32, 5000)}};
  EXPECT_EQ(Judge(*before, *after, options).verdict, kInconclusive);
}

TEST(OracleTest, ThreadsChangeNothing) {
  const auto judge = [](int jobs) {
    return JudgeTexts(
        "x = s32[60000] parameter(0) one = s32[60000] broadcast(s32[] "
        "constant(1)), dimensions={}",
        "r = compare(add(x, one), x), direction=GT",
        "r = compare(x, x), direction=EQ", {.inputs = 20, .jobs = jobs});
  };
  const Judgement one = judge(1);
  const Judgement three = judge(3);
  ASSERT_EQ(one.verdict, kMiscompile);
  EXPECT_EQ(three.inputs, one.inputs);
  EXPECT_EQ(three.difference->witness, one.difference->witness);
}

TEST(JudgeResultTest, AllowsRoundingAndNothingElse) {
  const std::unique_ptr<Module> module = Program(kFloat, "r = multiply(x, x)");
  const auto verdict = [&](double result) {
    return JudgeResult(*module, {Literal::Scalar(ElementType::kF32, 1.1)},
                       Literal::Scalar(ElementType::kF32, result))
        .verdict;
  };
  EXPECT_EQ(verdict(1.1F * 1.1F), kIdentical);
  EXPECT_EQ(verdict(std::nextafter(1.1F * 1.1F, 2.0F)), kRounding);
  EXPECT_EQ(verdict(1.22), kMiscompile);
  EXPECT_EQ(verdict(std::nan("")), kMiscompile);
}

TEST(JudgeResultTest, AllowsASingularSolveToGiveNan) {
  const std::unique_ptr<Module> module = Program(kFloat, R"(
    a = f32[1,1] reshape(x)
    s = f32[1,1] triangular-solve(a, a), lower=true, transpose_a=NO_TRANSPOSE
    n = f32[] reshape(s)
    r = compare(n, n), direction=EQ)");
  EXPECT_LT(JudgeResult(*module, {Literal::Scalar(ElementType::kF32, 0)},
                        Literal::Scalar(ElementType::kPred, 0))
                .verdict,
            kInconclusive);
}

TEST(JudgeResultTest, AllowsAPartOfADotToOverflow) {
  const std::unique_ptr<Module> module = Program(kFloat, R"(
    v = f32[2] broadcast(x), dimensions={}
    d = f32[] dot(v, f32[2] constant({-8, 9})), lhs_contracting_dims={0}, rhs_contracting_dims={0}
    r = maximum(d, f32[] constant(0)))");
  const auto verdict_of_zero = [&](double x) {
    return JudgeResult(*module, {Literal::Scalar(ElementType::kF32, x)},
                       Literal::Scalar(ElementType::kF32, 0))
        .verdict;
  };
  EXPECT_EQ(verdict_of_zero(0x1.fffffep127), kSpecialValues);
  EXPECT_EQ(verdict_of_zero(1e30), kMiscompile);
}

}  // namespace
}  // namespace hlocheck
