// The solver alone, on pairs that sampling is taken to have found identical.
// tests/oracle holds its encoding to the interpreter.
#include "oracle/solver/solver.h"

#include <cmath>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "hlo/testing/parse.h"
#include "oracle/oracle.h"

namespace hlocheck {
namespace {

using enum Verdict;

constexpr char kCallees[] = R"(
  sum { a = s32[] parameter(0) b = s32[] parameter(1) r = add(a, b) }
  minus { a = s32[] parameter(0) b = s32[] parameter(1) r = subtract(a, b) }
  second { a = s32[] parameter(0) b = s32[] parameter(1) }
  less { a = s32[] parameter(0) b = s32[] parameter(1) r = compare(a, b), direction=LT }
  by_key { a = s32[] parameter(0) b = s32[] parameter(1) c = s32[] parameter(2)
           d = s32[] parameter(3) r = compare(a, b), direction=LT }
  is_not_0 { s = s32[] parameter(0) z = s32[] constant(0) r = compare(s, z), direction=NE }
  is_above_0 { s = s32[] parameter(0) z = s32[] constant(0) r = compare(s, z), direction=GT }
  down { s = s32[] parameter(0) r = subtract(s, s32[] constant(1)) }
  down_2 { s = s32[] parameter(0) r = subtract(s, s32[] constant(2)) }
)";

constexpr char kInts[] = R"(x = s32[] parameter(0) y = s32[] parameter(1)
  zero = s32[] constant(0) one = s32[] constant(1))";
constexpr char kWord[] = R"(x = u32[] parameter(0) w = u64[] convert(x)
  k = u32[] constant(13) zero = u32[] constant(0))";
constexpr char kFloats[] = R"(x = f32[] parameter(0) y = f32[] parameter(1)
  zero = f32[] constant(0) one = f32[] constant(1))";
constexpr char kVectors[] = R"(x = s32[4] parameter(0) y = s32[4] parameter(1)
  i = s32[4,1] parameter(2) zero = s32[] constant(0) one = s32[] constant(1))";
constexpr char kMatrices[] =
    "x = f32[900,900] parameter(0) y = f32[900,900] parameter(1)";
constexpr char kScatter[] =
    ", update_window_dims={}, inserted_window_dims={0}, "
    "scatter_dims_to_operand_dims={0}, index_vector_dim=1";
constexpr char kRowsByColumns[] =
    ", lhs_contracting_dims={1}, rhs_contracting_dims={0}";

std::unique_ptr<Module> Program(std::string_view common,
                                std::string_view rest) {
  std::unique_ptr<Module> module = MustParse(
      absl::StrCat(kCallees, "ENTRY e {\n", common, "\n", rest, "\n}"));
  module->RemoveUnusedComputations();
  return module;
}

struct Pair {
  const char* name;
  std::string common, before, after;
  ValueRanges ranges;
};

Judgement Solve(const Pair& pair, int64_t steps = kDefaultSolverSteps) {
  return SolveModules(*Program(pair.common, pair.before),
                      *Program(pair.common, pair.after),
                      {.ranges = pair.ranges, .solver_steps = steps}, {});
}

Judgement JudgePair(const Pair& pair, const OracleOptions& options = {}) {
  return Judge(*Program(pair.common, pair.before),
               *Program(pair.common, pair.after), options);
}

std::string Magic(std::string_view multiplier, int shift) {
  return absl::StrCat("q = shift-right-logical(multiply(w, u64[] constant(",
                      multiplier, ")), u64[] constant(", shift,
                      ")) r = u32[] convert(q)");
}

constexpr char kMixed[] = R"(m = multiply(x, u32[] constant(2654435761))
  h = xor(m, shift-right-logical(m, k)) g = multiply(h, u32[] constant(2246822507)) )";

TEST(SolverTest, ProvesWhatHoldsForEveryInput) {
  const std::string scatter = absl::StrCat(kScatter, ", to_apply=sum");
  for (
      const Pair& pair : std::vector<Pair>{
          {"a ring", kInts, "r = multiply(add(x, y), subtract(x, y))",
           "r = subtract(multiply(x, x), multiply(y, y))"},
          {"a division by a multiplier", kWord, "r = divide(x, k)",
           Magic("1321528399", 34)},
          {"a hash and its inverse", kWord,
           R"(m = multiply(x, u32[] constant(2654435761)) h = xor(m, shift-right-logical(m, k))
               u = xor(xor(h, shift-right-logical(h, k)), shift-right-logical(h, u32[] constant(26)))
               r = multiply(u, u32[] constant(244002641)))",
           "r = copy(x)"},
          {"within a range",
           kInts,
           "r = divide(x, s32[] constant(2))",
           "r = shift-right-arithmetic(x, one)",
           {{0, {0, 1e9}}}},
          {"no NaN in a range",
           kFloats,
           "p = compare(x, y), direction=LT r = not(p)",
           "r = compare(x, y), direction=GE",
           {{0, {-1, 1}}, {1, {0, INFINITY}}}},
          {"any NaN in the result", kFloats, "r = multiply(x, one)",
           "r = copy(x)"},
          {"one unspecified quotient", kInts, "r = negate(divide(x, y))",
           "r = subtract(zero, divide(x, y))"},
          {"a function of a choice", kFloats,
           "p = compare(x, y), direction=LT r = tanh(select(p, x, y))",
           "p = compare(x, y), direction=LT r = select(p, tanh(x), tanh(y))"},
          {"a billion elements",
           "x = f32[40000,30000] parameter(0) v = f32[] parameter(1)",
           R"(p = pad(x, v), padding=0_0x5_2_1
               r = f32[40000,30000] slice(p), slice={[0:40000], [5:60004:2]})",
           "r = copy(x)"},
          {"a long dot", kMatrices,
           absl::StrCat("t = transpose(x), dimensions={1,0} r = dot(t, y)",
                        kRowsByColumns),
           "r = dot(x, y), lhs_contracting_dims={0}, rhs_contracting_dims={0}"},
          {"updates in another order", kVectors,
           "r = scatter(x, i, y)" + scatter,
           "j = reverse(i), dimensions={0} u = reverse(y), dimensions={0} "
           "r = scatter(x, j, u)" +
               scatter},
          {"a stable sort's payload", kVectors,
           "s = sort(x, y), dimensions={0}, is_stable=true, to_apply=by_key "
           "r = get-tuple-element(s), index=0",
           "r = sort(x), dimensions={0}, is_stable=true, to_apply=less"},
          {"a short loop", kInts,
           "n = and(x, s32[] constant(15)) r = while(n), condition=is_above_0, "
           "body=down",
           "r = copy(zero)"},
      }) {
    const Judgement judgement = Solve(pair);
    EXPECT_TRUE(judgement.proved && judgement.verdict == kIdentical)
        << pair.name;
  }
}

TEST(SolverTest, FindsTheRareInput) {
  for (
      const Pair& pair : std::vector<Pair>{
          {"a short multiplier", kWord,
           "r = divide(x, u32[] constant(1000003))", Magic("2251793059", 51)},
          {"one hash", kWord, absl::StrCat(kMixed, "r = copy(g)"),
           absl::StrCat(
               kMixed,
               "p = compare(g, u32[] constant(987654321)), direction=EQ "
               "r = select(p, x, g)")},
          {"two related inputs", kInts, "r = copy(x)",
           "p = compare(add(multiply(x, s32[] constant(48271)), s32[] "
           "constant(977)), "
           "xor(y, s32[] constant(1234567))), direction=EQ r = select(p, zero, "
           "x)"},
          {"a small disc", kFloats, "r = copy(x)",
           R"(a = subtract(tanh(x), f32[] constant(0.4321)) b = subtract(exponential(y), f32[] constant(7.7))
               p = compare(add(abs(a), abs(b)), f32[] constant(1e-4)), direction=LT r = select(p, y, x))"},
          {"one place of many",
           "x = f32[300,300] parameter(0) i = s32[] parameter(1)",
           "r = f32[1,300] dynamic-slice(x, i, s32[] constant(0)), "
           "dynamic_slice_sizes={1,300}",
           R"(p = compare(multiply(i, s32[] constant(7)), s32[] constant(1477)), direction=EQ
               j = select(p, s32[] constant(0), i)
               r = f32[1,300] dynamic-slice(x, j, s32[] constant(0)), dynamic_slice_sizes={1,300})"},
          {"the end of a range",
           kInts,
           "r = minimum(x, s32[] constant(77776))",
           "r = copy(x)",
           {{0, {0, 77777}}}},
          {"a guard that is lost", kInts,
           R"(p = compare(y, zero), direction=EQ q = divide(one, select(p, one, y))
               r = select(p, s32[] constant(-1), q))",
           "r = divide(one, y)"},
      }) {
    const Judgement judgement = Solve(pair);
    EXPECT_EQ(judgement.verdict, kMiscompile) << pair.name;
    EXPECT_TRUE(judgement.difference.has_value() && !judgement.proved)
        << pair.name;
  }
}

// On most of these the interpreter gives both sides the same bits.
TEST(SolverTest, NeverCallsIdenticalWhatMayDiffer) {
  const std::string dot = absl::StrCat("r = dot(x, y)", kRowsByColumns);
  const std::string small =
      "x = f32[2,2] parameter(0) y = f32[2,2] parameter(1)";
  const std::string scatter = absl::StrCat("r = scatter(x, i, y)", kScatter);
  const std::string payload =
      ", to_apply=by_key r = get-tuple-element(s), index=1";
  const std::string loop = "r = while(one), condition=is_not_0, body=down";
  for (
      const Pair& pair : std::vector<Pair>{
          {"a zero's sign", kFloats, "r = add(x, zero)", "r = copy(x)"},
          {"a range holds both zeros",
           kFloats,
           "r = abs(x)",
           "r = copy(x)",
           {{0, {0, 1}}}},
          {"a NaN's bits", kFloats,
           "m = multiply(x, one) r = s32[] bitcast-convert(m)",
           "r = s32[] bitcast-convert(x)"},
          {"the least over -1", kInts, "r = negate(x)",
           "r = divide(x, s32[] constant(-1))"},
          {"a float out of range", kFloats,
           "p = compare(x, x), direction=EQ z = select(p, x, zero) r = s32[] "
           "convert(z)",
           "r = s32[] convert(x)"},
          {"a lost is_stable", kVectors,
           "s = sort(x, y), dimensions={0}, is_stable=true" + payload,
           "s = sort(x, y), dimensions={0}" + payload},
          {"unique_indices", kVectors, scatter + ", to_apply=sum",
           scatter + ", unique_indices=true, to_apply=sum"},
          {"indices_are_sorted", kVectors, scatter + ", to_apply=second",
           scatter + ", indices_are_sorted=true, to_apply=second"},
          {"an init that is no identity", kVectors,
           "s = reduce(x, zero), dimensions={0}, to_apply=sum r = add(s, one)",
           "r = reduce(x, one), dimensions={0}, to_apply=sum"},
          {"a combiner without laws", kVectors,
           "s = reduce(x, zero), dimensions={0}, to_apply=sum r = negate(s)",
           "r = reduce(x, zero), dimensions={0}, to_apply=minus"},
          {"a long dot's precision", kMatrices,
           dot + ", operand_precision={highest,highest}", dot},
          {"a short dot's precision", small,
           dot + ", operand_precision={highest,highest}", dot},
          {"a function's accuracy", kFloats,
           "r = exponential(x), result_accuracy={mode=highest}",
           "r = exponential(x)"},
          {"a false trip count", kInts, loop,
           loop + R"(, backend_config={"known_trip_count":{"n":"2"}})"},
          {"a loop that may not end", kInts, "r = copy(zero)",
           "w = while(x), condition=is_not_0, body=down_2 r = multiply(w, "
           "zero)"},
          {"an effect", kInts, "r = copy(x)",
           R"(c = () custom-call(x), custom_call_target="print", custom_call_has_side_effect=true
               r = copy(x))"},
          {"another device", kWord, "r = copy(zero)",
           "r = u32[] partition-id()"},
          {"a layout", "x = s32[3,3]{1,0} parameter(0)",
           "r = s32[9] reshape(x)",
           "c = s32[3,3]{0,1} copy(x) r = s32[9] bitcast(c)"},
          {"a start that is clamped", kVectors,
           "j = s32[] reshape(s32[1,1] copy(s32[1,1] constant({{9}}))) "
           "r = s32[2] dynamic-slice(x, j), dynamic_slice_sizes={2}",
           "r = s32[2] slice(x), slice={[0:2]}"},
      }) {
    const Judgement judgement = Solve(pair, kDefaultSolverSteps / 40);
    EXPECT_FALSE(judgement.proved && judgement.verdict == kIdentical)
        << pair.name;
  }
}

TEST(SolverTest, ProvesThatOnlyWhatIsUnspecifiedChanged) {
  const Judgement judgement =
      JudgePair({"", kInts, "r = divide(x, x)", "r = copy(one)"});
  EXPECT_EQ(judgement.verdict, kUnspecified);
  EXPECT_TRUE(judgement.proved);
}

TEST(SolverTest, AProofOverTheRealsIsNotOneForEveryInput) {
  const Judgement same = JudgePair({"", kFloats, "r = multiply(add(x, y), y)",
                                    "r = add(multiply(x, y), multiply(y, y))"});
  EXPECT_TRUE(same.proved_over_reals && !same.proved);
  const Judgement near =
      JudgePair({"", kFloats, "r = divide(x, f32[] constant(3))",
                 "r = multiply(x, f32[] constant(0.333333343))"});
  EXPECT_LE(near.verdict, kSpecialValues);
  EXPECT_FALSE(near.proved_over_reals);
}

TEST(SolverTest, RoundingDoesNotHideARareFault) {
  EXPECT_EQ(JudgePair({"", kFloats, "r = add(add(x, y), one)",
                       R"(d = subtract(multiply(x, x), f32[] constant(29.3))
                          e = subtract(multiply(y, x), f32[] constant(11.7))
                          p = compare(add(abs(d), abs(e)), f32[] constant(0.001)), direction=LT
                          r = select(p, x, add(x, add(y, one))))"})
                .verdict,
            kMiscompile);
}

TEST(SolverTest, RunningOutLeavesTheSampledVerdict) {
  const Pair pair = {"", kWord, "r = divide(x, k)", Magic("1321528399", 34)};
  for (const int64_t steps : {0, 100}) {
    const Judgement judgement = JudgePair(pair, {.solver_steps = steps});
    EXPECT_TRUE(judgement.verdict == kIdentical && !judgement.proved) << steps;
  }
}

// An unknown keeps the solver from the whole modules.
TEST(SolverTest, WorksOnRegions) {
  const std::string common = R"(p = u32[] parameter(0)
    x = u32[] custom-call(p), custom_call_target="unknown" w = u64[] convert(x))";
  EXPECT_TRUE(JudgePair({"", common, "r = divide(x, u32[] constant(13))",
                         Magic("1321528399", 34)})
                  .proved);
  const Judgement wrong =
      JudgePair({"", common, "r = divide(x, u32[] constant(1000003))",
                 Magic("2251793059", 51)});
  EXPECT_EQ(wrong.verdict, kMiscompile);
  EXPECT_TRUE(wrong.difference && wrong.region);
}

TEST(SolverTest, ARegionMustKeepTheBitsOfANan) {
  const std::string use =
      R"( r = f16[] custom-call(m), custom_call_target="unknown")";
  EXPECT_FALSE(JudgePair({"", "x = f16[] parameter(0)",
                          "m = multiply(x, f16[] constant(1))" + use,
                          "m = copy(x)" + use})
                   .proved);
}

}  // namespace
}  // namespace hlocheck
