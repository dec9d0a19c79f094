// Library calls: their values, the faults that they show, and what stays
// unknown.
#include <cmath>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/testing/parse.h"
#include "interpreter/interpreter.h"
#include "nlohmann/json.hpp"
#include "oracle/oracle.h"
#include "tests/shell_test_base.h"

namespace hlocheck {
namespace {

using enum Verdict;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pointwise;

std::unique_ptr<Module> Entry(std::string_view body) {
  return MustParse(absl::StrCat("ENTRY e {\n", body, "\n}"));
}

Judgement Judged(std::string_view before, std::string_view after) {
  return Judge(*Entry(before), *Entry(after), {.inputs = 12});
}

std::string Edited(std::string_view text, std::string_view from,
                   std::string_view to) {
  EXPECT_THAT(text, HasSubstr(std::string(from)));
  return absl::StrReplaceAll(text, {{from, to}});
}

std::vector<double> Numbers(std::string_view body) {
  std::vector<double> numbers;
  for (const Literal& array : Evaluate(*Entry(body), {}).value().Leaves()) {
    for (int64_t i = 0; i < array.size(); ++i)
      numbers.push_back(array.GetDouble(i));
  }
  return numbers;
}

constexpr char kLayer[] = R"(
  x = f32[4,3] parameter(0)
  w = f32[3,4] parameter(1)
  b = f32[4] parameter(2)
  d = f32[4,4] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  bias = f32[4,4] broadcast(b), dimensions={1}
  zero = f32[4,4] broadcast(f32[] constant(0)), dimensions={}
  r = maximum(add(d, bias), zero))";
constexpr char kFused[] = R"(
  x = f32[4,3] parameter(0)
  w = f32[3,4] parameter(1)
  b = f32[4] parameter(2)
  c = (f32[4,4]{1,0}, s8[33554432]) custom-call(x, w, b), custom_call_target="__cublas$lt$matmul", backend_config={"gemm_backend_config":{"alpha_real":1,"beta":0,"dot_dimension_numbers":{"lhs_contracting_dimensions":["1"],"rhs_contracting_dimensions":["0"]},"epilogue":"BIAS_RELU","lhs_stride":"12","scale_mode":0}}
  r = f32[4,4]{1,0} get-tuple-element(c), index=0)";

TEST(CublasTest, EachFieldOfAnEpilogueCounts) {
  EXPECT_TRUE(Judged(kLayer, kFused).proved);
  const auto verdict = [](std::string_view from, std::string_view to) {
    return Judged(kLayer, Edited(kFused, from, to)).verdict;
  };
  EXPECT_EQ(verdict(R"("alpha_real":1)", R"("alpha_real":2)"), kMiscompile);
  EXPECT_EQ(verdict("BIAS_RELU", "BIAS_SILU"), kMiscompile);
  // The bias then lies along the rows.
  EXPECT_EQ(verdict("{1,0}", "{0,1}"), kMiscompile);
}

TEST(CublasTest, WhatIsNotUnderstoodIsAnUnknown) {
  const auto unknown = [](std::string_view from, std::string_view to) {
    const Judgement judgement = Judged(kLayer, Edited(kFused, from, to));
    EXPECT_EQ(judgement.verdict, kInconclusive) << to;
    return judgement.unknowns.empty() ? "" : *judgement.unknowns.begin();
  };
  EXPECT_THAT(unknown(R"("scale_mode":0)", R"("scale_mode":2)"),
              HasSubstr("scale_mode is not understood"));
  EXPECT_THAT(unknown(R"("beta":0)", R"("beta":0,"gamma":3)"),
              HasSubstr("gamma"));
  EXPECT_THAT(unknown("BIAS_RELU", "BIAS_MISH"), HasSubstr("BIAS_MISH"));
  EXPECT_THAT(unknown(R"("beta":0)", R"("beta":1)"), HasSubstr("operands"));
  EXPECT_THAT(unknown(R"(["1"])", R"(["7"])"), HasSubstr("dot"));
}

TEST(CublasTest, AShortBiasIsFollowedByScratch) {
  EXPECT_THAT(Numbers(R"(
    a = f32[1,1] constant({{2}})
    w = f32[1,2] constant({{3, 0}})
    b = f32[1] constant({1})
    c = f32[1,2] custom-call(a, w, b), custom_call_target="__cublas$lt$matmul", backend_config={"gemm_backend_config":{"alpha_real":1,"dot_dimension_numbers":{"lhs_contracting_dimensions":["1"],"rhs_contracting_dimensions":["0"]},"epilogue":"BIAS"}})"),
              ElementsAre(7, 85));
}

TEST(CublasTest, AnF8ResultIsScaledAfterItsMagnitudeIsTaken) {
  EXPECT_THAT(Numbers(R"(
    a = f8e4m3fn[2,1] constant({{1}, {-8}})
    b = f8e4m3fn[1,1] constant({{2}})
    three = f32[] constant(3)
    half = f32[] constant(0.5)
    d = f32[] constant(32)
    c = (f8e4m3fn[2,1], f32[]) custom-call(a, b, three, half, d), custom_call_target="__cublas$lt$matmul$f8", backend_config={"gemm_backend_config":{"alpha_real":1,"dot_dimension_numbers":{"lhs_contracting_dimensions":["1"],"rhs_contracting_dimensions":["1"]},"damax_output":true,"scale_mode":1}})"),
              ElementsAre(96, -448, 24));
}

TEST(CublasTest, AnObservedProductMayHaveTf32Operands) {
  const auto verdict = [](std::string_view precision, double result) {
    const Shape one(ElementType::kF32, {1});
    return JudgeResult(*Entry(absl::StrCat(
                           "x = f32[1] parameter(0)\nr = f32[] dot(x, x), "
                           "lhs_contracting_dims={0}, rhs_contracting_dims={0}",
                           precision)),
                       {Literal::Filled(one, 1.0004)},
                       Literal::Scalar(ElementType::kF32, result))
        .verdict;
  };
  EXPECT_EQ(verdict("", 1), kRounding);
  EXPECT_EQ(verdict("", 1.0004), kInconclusive);  // One operand was cut.
  EXPECT_EQ(verdict("", 1.01), kMiscompile);
  EXPECT_EQ(verdict(", operand_precision={highest,highest}", 1), kMiscompile);
}

TEST(ObservedTest, NarrowProductsExcuseOnlyWhatTheyMove) {
  const auto verdict = [](std::string_view precision, double product,
                          double other, bool full_precision = false) {
    const auto module =
        Entry(absl::StrCat("x = f32[1] parameter(0)\nd = f32[] dot(x, x), "
                           "lhs_contracting_dims={0}, rhs_contracting_dims={0}",
                           precision, "\nr = tuple(d, f32[] reshape(x))"));
    constexpr ElementType kF32 = ElementType::kF32;
    return JudgeResult(*module, {Literal::Filled(Shape(kF32, {1}), 1.003)},
                       Literal::Tuple({Literal::Scalar(kF32, product),
                                       Literal::Scalar(kF32, other)}),
                       {.full_precision = full_precision})
        .verdict;
  };
  EXPECT_EQ(verdict("", 1, 1.003), kRounding);  // In bf16.
  EXPECT_EQ(verdict(", operand_precision={high,high}", 1, 1.003), kMiscompile);
  EXPECT_EQ(verdict("", 1, 1.003, /*full_precision=*/true), kMiscompile);
  EXPECT_EQ(verdict("", 1.003, 1.003), kInconclusive);
  EXPECT_EQ(verdict("", 1.003, 1.002), kMiscompile);
}

TEST(ObservedTest, NeitherAMaskNorAZeroExcusesAnotherNumber) {
  const auto verdict = [](std::string_view body) {
    constexpr ElementType kF32 = ElementType::kF32;
    return JudgeResult(*Entry(absl::StrCat("x = f32[2] parameter(0)\n", body)),
                       {Literal::Of(Shape(kF32, {2}), {1.3, -1})},
                       Literal::Scalar(kF32, 1000))
        .verdict;
  };
  EXPECT_EQ(verdict("s = f32[1] slice(x), slice={[0:1]}\n"
                    "r = maximum(f32[] reshape(s), f32[] constant(-inf))"),
            kMiscompile);
  EXPECT_EQ(verdict("m = maximum(x, f32[2] constant({0, 0}))\n"
                    "r = f32[] dot(m, x), lhs_contracting_dims={0}, "
                    "rhs_contracting_dims={0}"),
            kMiscompile);
}

TEST(ObservedTest, ALongSumMayBeAddedUpOneByOne) {
  const auto module = Entry(R"(x = f32[40000] parameter(0)
    r = f32[] dot(x, x), lhs_contracting_dims={0}, rhs_contracting_dims={0}, operand_precision={highest,highest})");
  const Literal ones = Literal::Filled(Shape(ElementType::kF32, {40000}), 1.1);
  const auto verdict = [&](double factor) {
    return JudgeResult(*module, {ones},
                       Literal::Scalar(ElementType::kF32, 48400 * factor))
        .verdict;
  };
  EXPECT_EQ(verdict(1 + 1e-5), kRounding);
  EXPECT_EQ(verdict(1 + 1e-3), kMiscompile);
}

TEST(OneDnnTest, AppliesTheFusedOpsInOrder) {
  EXPECT_THAT(Numbers(R"(
    a = f32[2,1] constant({{1}, {2}})
    b = f32[2,2] constant({{1, -1}, {3, 0}})
    bias = f32[2] constant({1, -1})
    c = f32[1,2] custom-call(a, b, bias), custom_call_target="__onednn$matmul", backend_config={"onednn_matmul_config":{"transpose_a":true,"fusions":{"ops":["BIAS","RELU","LINEAR"],"alpha":[3]}}})"),
              ElementsAre(24, 0));
}

// For y = conv(x, w), each gradient is the adjoint:
// <y, g> = <x, dx> = <w, dw>.
TEST(CudnnTest, GradientsAreAdjointToTheConvolution) {
  constexpr char kProducts[] = R"(
    x = s32[2,7,4] parameter(0)
    w = s32[3,$1,6] parameter(1)
    g = s32[2,$2,6] parameter(2)
    y = s32[2,$2,6] custom-call(x, w), custom_call_target="__cudnn$$convForward", $0
    dx = s32[2,7,4] custom-call(g, w), custom_call_target="__cudnn$$convBackwardInput", $0
    dw = s32[3,$1,6] custom-call(x, g), custom_call_target="__cudnn$$convBackwardFilter", $0
    r = s32[] dot($3), lhs_contracting_dims={0,1,2}, rhs_contracting_dims={0,1,2})";
  const struct {
    const char* window;
    int groups;
    int outputs;
  } kCases[] = {{"stride=2 pad=1_2", 1, 4},
                {"stride=3 rhs_dilate=2 pad=2_0", 2, 2},
                {"pad=0_1 rhs_reversal=1", 2, 6}};
  for (const auto& [window, groups, outputs] : kCases) {
    const std::string attributes = absl::StrCat(
        "window={size=3 ", window,
        "}, dim_labels=b0f_0io->b0f, feature_group_count=", groups,
        R"(, backend_config={"cudnn_conv_backend_config":{"conv_result_scale":1}})");
    const auto product = [&](std::string_view operands) {
      return absl::Substitute(kProducts, attributes, 4 / groups, outputs,
                              operands);
    };
    EXPECT_EQ(Judged(product("y, g"), product("x, dx")).verdict, kIdentical)
        << window;
    EXPECT_EQ(Judged(product("y, g"), product("w, dw")).verdict, kIdentical)
        << window;
  }
}

TEST(CubTest, SortsStablyAndTakesMinusZeroForZero) {
  EXPECT_THAT(Numbers(R"(
    k = f32[5] constant({-0, 2, 0, -1, 2})
    v = s32[5] iota(), iota_dimension=0
    c = (f32[5], s32[5], u8[64]) custom-call(k, v), custom_call_target="xla.gpu.ext.cub_sort_pairs", backend_config={descending = true, batch_size = 1 : i64}
    r = s32[5] get-tuple-element(c), index=1)"),
              ElementsAre(1, 4, 0, 2, 3));
}

// The expected values are LAPACK's.
TEST(LapackTest, PacksAsLapackDoes) {
  const auto call = [](std::string_view results, std::string_view routine) {
    return Numbers(absl::StrCat(
        "a = f32[2,2] constant({{3, 1}, {4, 2}})\nc = ", results,
        " custom-call(a), custom_call_target=\"lapack_s", routine));
  };
  EXPECT_THAT(call("(f32[2,2], s32[2], s32[])", "getrf_ffi\""),
              ElementsAre(4, 2, 0.75, -0.5, 2, 2, 0));
  EXPECT_THAT(call("(f32[2,2], f32[2])", "geqrf_ffi\""),
              Pointwise(DoubleNear(1e-6), {-5.0, -2.2, 0.5, 0.4, 1.6, 0.0}));
  EXPECT_THAT(
      call("(f32[2,2], s32[])",
           "potrf_ffi\", backend_config={uplo = 85 : ui8}"),
      Pointwise(DoubleNear(1e-6), {1.7320508, 0.5773503, 4.0, 1.2909944, 0.0}));
}

constexpr char kEigh[] = R"(
  a = f32[3,3] parameter(0)
  c = (f32[3,3], f32[3], s32[]) custom-call(a), custom_call_target="lapack_ssyevd_ffi", backend_config={mode = 86 : ui8, uplo = 76 : ui8}
  v = f32[3,3] get-tuple-element(c), index=0
)";

TEST(LapackTest, OnlyWholeVectorsMayChangeTheirSigns) {
  const auto times_signs_along = [](int dimension) {
    return absl::StrCat(
        kEigh,
        "s = f32[3,3] broadcast(f32[3] constant({1,-1,1})), dimensions={",
        dimension, "}\nr = multiply(v, s)");
  };
  EXPECT_EQ(Judged(kEigh, times_signs_along(1)).verdict, kUnspecified);
  EXPECT_EQ(Judged(kEigh, times_signs_along(0)).verdict, kMiscompile);
  EXPECT_EQ(Judged(kEigh, Edited(kEigh, "76", "85")).verdict, kMiscompile);
}

TEST(LapackTest, TheZerosOfAnIdentityExcuseNothingOfAnInverse) {
  constexpr char kInverse[] = R"(a = f32[2,2] parameter(0)
    i = f32[2,2] constant({{1,0},{0,1}})
    l = f32[2,2] triangular-solve(a, i), left_side=true, lower=true, unit_diagonal=true, transpose_a=NO_TRANSPOSE
    u = f32[2,2] triangular-solve(a, l), left_side=true, lower=false, transpose_a=NO_TRANSPOSE
  )";
  EXPECT_EQ(Judged(kInverse,
                   absl::StrCat(kInverse,
                                "r = f32[2,2] transpose(u), dimensions={1,0}"))
                .verdict,
            kMiscompile);
}

TEST(LapackTest, AZeroInTheInputExcusesNoObservedNan) {
  const Shape two(ElementType::kF32, {2});
  Literal input = Literal::Filled(two, 3);
  input.SetDouble(0, 0);
  EXPECT_EQ(JudgeResult(*Entry("r = tanh(f32[2] parameter(0))"), {input},
                        Literal::Filled(two, std::nan("")))
                .verdict,
            kMiscompile);
}

class LibraryCommandTest : public ShellTest {
 protected:
  void WriteEntry(const std::string& name, std::string_view body) const {
    Write(name,
          absl::StrCat("ENTRY e {\nx = f32[2,2] parameter(0)\n", body, "\n}"));
  }
};

TEST_F(LibraryCommandTest, ALostLayoutIsAFaultOnceLayoutsAreAssigned) {
  constexpr char kCall[] =
      "r = f32[2,2] custom-call(c), custom_call_target=\"mine\", "
      "operand_layout_constraints={f32[2,2]{0,1}}";
  const std::string met = absl::StrCat("c = f32[2,2]{0,1} copy(x)\n", kCall);
  const std::string unmet = absl::StrCat("c = f32[2,2] copy(x)\n", kCall);
  std::filesystem::create_directory(folder_ / "dump");
  const std::string stem = "dump/module_0000.m.";
  WriteEntry(stem + "before_optimizations.txt", met);
  WriteEntry(stem + "0000.p.after_early.before_layout-assignment.txt", unmet);
  WriteEntry(stem + "0001.p.after_layout-assignment.before_late.txt", met);
  WriteEntry(stem + "0002.p.after_late.before_pipeline-end.txt", unmet);
  WriteEntry(stem + "after_optimizations.txt", unmet);
  const nlohmann::json report = Shell("hlocheck audit dump --json").json();
  EXPECT_EQ(report["steps"][0]["verdict"], "identical");
  ASSERT_EQ(report["findings"].size(), 1);
  EXPECT_EQ(report["findings"][0]["pass"], "late");
  EXPECT_EQ(Shell(report["findings"][0]["replay"].get<std::string>()).status,
            1);
}

TEST_F(LibraryCommandTest, AKernelMeansWhatTheUserSays) {
  constexpr char kCall[] =
      "r = f32[2,2] custom-call(x), custom_call_target=\"twice\"";
  WriteEntry("call.hlo", kCall);
  WriteEntry("configured.hlo", absl::StrCat(kCall, ", backend_config={n = 3}"));
  WriteEntry("sum.hlo", "r = add(x, x)");
  WriteEntry("square.hlo", "r = multiply(x, x)");
  const auto equiv = [&](std::string_view after) {
    return Shell(absl::StrCat("hlocheck equiv call.hlo ", after,
                              " --kernel twice=sum.hlo --json"));
  };
  EXPECT_EQ(Shell("hlocheck equiv call.hlo sum.hlo").status, 3);
  EXPECT_EQ(equiv("sum.hlo").status, 0);
  EXPECT_EQ(equiv("configured.hlo").status, 3);
  const nlohmann::json finding = equiv("square.hlo").json()["findings"].at(0);
  EXPECT_EQ(Shell(finding["replay"].get<std::string>()).status, 1);
  EXPECT_THAT(Shell("hlocheck run call.hlo --kernel twice").err,
              HasSubstr("TARGET=FILE"));
}

TEST_F(LibraryCommandTest, ABufferAssignmentIsAStepAndItsFindingReplays) {
  std::filesystem::create_directory(folder_ / "dump");
  const std::string stem = "dump/module_0000.m.cpu_after_optimizations";
  Write(stem + ".txt", R"(HloModule m, is_scheduled=true
    ENTRY e { x = f32[4] parameter(0)
              ROOT r = f32[4] negate(x) })");
  Write(stem + "-buffer-assignment.txt", R"(allocation 0: size 16:
    value: <0 x @0> (size=16,offset=0): f32[4]{0}
    value: <1 r @0> (size=16,offset=0): f32[4]{0})");
  const nlohmann::json finding =
      Shell("hlocheck audit dump --json").json()["findings"].at(0);
  EXPECT_EQ(finding["pass"], "buffer-assignment");
  EXPECT_THAT(Shell(finding["replay"].get<std::string>()).out,
              HasSubstr("r is written over x"));
}

}  // namespace
}  // namespace hlocheck
