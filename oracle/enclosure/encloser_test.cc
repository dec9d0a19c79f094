// A ball holds what is permitted, and no more than it must.
#include "oracle/enclosure/encloser.h"

#include <cmath>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gtest/gtest.h"
#include "hlo/testing/parse.h"
#include "oracle/enclosure/enclosure.h"
#include "oracle/enclosure/relaxations.h"

namespace hlocheck {
namespace {

const Relaxations kRounding = {
    .rounds = [](const Instruction&) { return true; }};
const Relaxations kUnspecified = {.unspecified = true};

constexpr std::string_view kCallees = R"(
add { a = s32[] parameter(0) b = s32[] parameter(1) ROOT r = add(a, b) }
addf { a = f32[] parameter(0) b = f32[] parameter(1) ROOT r = add(a, b) }
mul { a = s32[] parameter(0) b = s32[] parameter(1) ROOT r = multiply(a, b) }
xor { a = s32[] parameter(0) b = s32[] parameter(1) ROOT r = xor(a, b) }
max { a = s32[] parameter(0) b = s32[] parameter(1) ROOT r = maximum(a, b) }
last { a = s32[] parameter(0) ROOT b = s32[] parameter(1) }
ltf { a = f32[] parameter(0) b = f32[] parameter(1) ROOT r = compare(a, b), direction=LT }
by_key { a = s32[] parameter(0) b = s32[] parameter(1) c = s32[] parameter(2) d = s32[] parameter(3)
  ROOT r = compare(a, b), direction=LT }
)";

// Checks the last element of the last result. `#` is short for `constant`.
void ExpectBall(const Relaxations& relaxations, std::string_view body,
                std::initializer_list<double> inside,
                std::initializer_list<double> outside) {
  SCOPED_TRACE(body);
  const auto module = MustParse(
      absl::StrCat(kCallees, "ENTRY e { ",
                   absl::StrReplaceAll(body, {{"#", " constant"}}), " }"));
  const absl::StatusOr<std::vector<Enclosure>> balls =
      Enclose(*module, {}, relaxations);
  ASSERT_EQ(balls.status(), absl::OkStatus());
  const Enclosure& ball = balls->back();
  const auto holds = [&](double value) {
    return Overlap(ball, Enclosure(Literal::Filled(ball.shape(), value)),
                   ball.size() - 1);
  };
  for (const double value : inside) EXPECT_TRUE(holds(value)) << value;
  for (const double value : outside) EXPECT_FALSE(holds(value)) << value;
}

// clang-format off
TEST(EncloserTest, AnOddInitMayBeUsedAnyNumberOfTimes) {
  ExpectBall(kUnspecified, "r = reduce(s32[3]#({1,2,4}), s32[]#(10)), dimensions={0}, to_apply=add", {7, 17, 27, 157}, {10, 18, -3});
  ExpectBall(kUnspecified, "r = reduce(f32[3]#({1,2,4}), f32[]#(10)), dimensions={0}, to_apply=addf", {7, 17, 27.000002}, {10, 18, NAN});
  ExpectBall(kUnspecified, "r = reduce(s32[2]#({5,7}), s32[]#(3)), dimensions={0}, to_apply=mul", {35, 105, 315}, {7, 210});
  ExpectBall(kUnspecified, "r = reduce(s32[2]#({1,2}), s32[]#(8)), dimensions={0}, to_apply=xor", {3, 11}, {7, 19});
  ExpectBall(kUnspecified, "r = reduce(s32[2]#({1,2}), s32[]#(8)), dimensions={0}, to_apply=max", {8}, {2});
}

TEST(EncloserTest, ALoneSourceMayGoWithoutTheInit) {
  constexpr std::string_view kBody = "r = reduce(s32[1]#({2}), s32[]#(8)), dimensions={0}, to_apply=max";
  ExpectBall(kUnspecified, kBody, {2, 8}, {5});
  ExpectBall({.unspecified = true, .unused_init = false}, kBody, {8}, {2});
}

TEST(EncloserTest, AWindowPartlyOutOfBoundsIsWrittenOrDropped) {
  const auto scatter = [](std::string_view start, std::string_view combiner) {
    return absl::StrCat("r = scatter(s32[3]#({1,2,3}), s32[1]#({", start, "}), s32[2]#({10,20})), update_window_dims={0},"
                        " inserted_window_dims={}, scatter_dims_to_operand_dims={0}, index_vector_dim=0, to_apply=", combiner);
  };
  ExpectBall(kUnspecified, scatter("2", "add"), {3, 13}, {8, 23});
  ExpectBall(kUnspecified, scatter("2", "last"), {3, 10}, {8, 20});
  ExpectBall(kUnspecified, scatter("3", "add"), {3}, {13});
  ExpectBall({}, scatter("2", "add"), {3}, {13});
}

TEST(EncloserTest, UpdatesOfOneElementRaceOnlyUnderAFalsePromise) {
  const auto scatter = [](std::string_view rest) {
    return absl::StrCat("r = scatter(s32[1]#({1}), s32[2]#({0,0}), s32[2]#({10,200})), update_window_dims={},"
                        " inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, index_vector_dim=1, ", rest);
  };
  ExpectBall(kUnspecified, scatter("to_apply=add"), {211}, {11, 201});
  ExpectBall(kUnspecified, scatter("unique_indices=true, to_apply=add"), {11, 201, 211}, {1, 191});
  ExpectBall(kUnspecified, scatter("to_apply=last"), {10, 200}, {1, 100});
}

TEST(EncloserTest, TiesChangePlacesOnlyWithEachOther) {
  ExpectBall(kUnspecified, "r = sort(s32[3]#({0,1,1}), s32[3]#({90,5,6})), dimensions={0}, to_apply=by_key", {5, 6}, {90});
  ExpectBall(kUnspecified, "r = topk(s32[2]#({7,7})), k=1, is_stable=false", {0, 1}, {});
  ExpectBall(kUnspecified, "r = topk(s32[2]#({7,7})), k=1", {0}, {1});
}

TEST(EncloserTest, PaddingMayHoldAnything) {
  ExpectBall(kUnspecified, "r = s32[4] bitcast(s32[2,1]{1,0:T(2,2)}#({{1},{2}}))", {0, 7}, {});
  ExpectBall(kUnspecified, "r = s32[3] bitcast(s32[2,1]{1,0:T(2,2)}#({{1},{2}}))", {2}, {7});
  ExpectBall(kUnspecified, "d = set-dimension-size(s32[2]#({1,2}), s32[]#(1)), dimensions={0}"
                           " r = set-dimension-size(d, s32[]#(2)), dimensions={0}", {0, 2}, {});
}

TEST(EncloserTest, ADynamicSizeKeepsItsRadii) {
  ExpectBall(kRounding, "x = divide(f32[3]#({1,1,90}), f32[3]#({3,3,3})) d = set-dimension-size(x, s32[]#(2)), dimensions={0}"
                        " r = reduce(d, f32[]#(0)), dimensions={0}, to_apply=addf", {0.6666666}, {0.6667, 30.666666});
}

TEST(EncloserTest, AnAlgorithmWidensAProductByWhatItCutsOff) {
  const auto dot = [](std::string_view algorithm) {
    return absl::StrCat("r = dot(f32[1]#({4097}), f32[1]#({1})), lhs_contracting_dims={0}, rhs_contracting_dims={0}, algorithm=", algorithm);
  };
  ExpectBall(kRounding, dot("dot_f32_f32_f32"), {4097}, {4096});
  ExpectBall(kRounding, dot("dot_bf16_bf16_f32_x3"), {4097.1}, {4096});
  ExpectBall(kRounding, dot("dot_tf32_tf32_f32"), {4097, 4096}, {4080});
  ExpectBall(kRounding, dot("dot_bf16_bf16_f32"), {4097, 4096}, {4000});
}

TEST(EncloserTest, AScaledDotHasABound) {
  ExpectBall(kRounding, "r = f32[1,1] scaled-dot(bf16[1,2]#({{1,2}}), bf16[2,1]#({{3},{4}}), bf16[1,1]#({{-2}}), bf16[]#(0)),"
                        " lhs_contracting_dims={1}, rhs_contracting_dims={0}", {-22.1}, {-23});
}

TEST(EncloserTest, ResultAccuracyWidensByWhatItAsks) {
  ExpectBall(kRounding, "r = exponential(f32[]#(0))", {1.0000001}, {1.001});
  ExpectBall(kRounding, "r = exponential(f32[]#(0)), result_accuracy={tolerance={atol=0,rtol=0.01,ulps=0}}", {1.009}, {1.02});
  ExpectBall(kRounding, "r = sine(f32[]#(0)), result_accuracy={tolerance={atol=0.01,rtol=0,ulps=0}}", {0.009}, {0.02});
}

TEST(EncloserTest, AWeightThatMeetsAHoleMayMakeNan) {
  constexpr std::string_view kBody = "r = convolution(f32[1,1,2]#({{{1,2}}}), f32[1,1,3]#({{{3,inf,4}}})), window={size=3 lhs_dilate=2}, dim_labels=bf0_oi0->bf0";
  ExpectBall({.special_values = true}, kBody, {11, NAN}, {});
  ExpectBall(kRounding, kBody, {11}, {NAN});
}

TEST(EncloserTest, ACalleeMayHaveAnotherPrecision) {
  ExpectBall(kRounding, "r = sort(bf16[2]#({3,1})), dimensions={0}, to_apply=ltf", {3}, {1});
  ExpectBall(kRounding, "r = scatter(bf16[1]#({256}), s32[1]#({0}), bf16[1]#({4})), update_window_dims={},"
                        " inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=addf", {260}, {256});
}
// clang-format on

}  // namespace
}  // namespace hlocheck
