// What Judge makes of steps that it need not, or cannot, run whole.
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/testing/parse.h"
#include "hlo/text/printer.h"
#include "oracle/oracle.h"

namespace hlocheck {
namespace {

using enum Verdict;
using testing::HasSubstr;
using Edits = std::vector<std::pair<std::string_view, std::string_view>>;

constexpr std::string_view kSum = R"(sum {
  a = f32[] parameter(0) b = f32[] parameter(1) ROOT s = f32[] add(a, b) }
  max { a = f32[] parameter(0) b = f32[] parameter(1) ROOT s = f32[] maximum(a, b) })";

// `HUGE` is a shape of 64 GB, so that nothing with it is ever run whole.
std::unique_ptr<Module> Parse(std::string_view text) {
  return MustParse(absl::StrReplaceAll(text, {{"HUGE", "f32[131072,131072]"},
                                              {"INTS", "s32[131072,131072]"},
                                              {"MASK", "pred[131072,131072]"},
                                              {"SUM", kSum}}));
}

Judgement Compare(std::string_view before, std::string_view after) {
  return Judge(*Parse(before), *Parse(after));
}

Judgement Edit(std::string_view text, const Edits& edits) {
  const std::string edited = absl::StrReplaceAll(text, edits);
  EXPECT_NE(edited, text);
  return Compare(text, edited);
}

MATCHER(IsProved, "") {
  *result_listener << Name(arg.verdict) << ": " << arg.reason;
  return arg.proved && arg.verdict == kIdentical;
}

MATCHER_P(Is, verdict, std::string(Name(verdict))) {
  *result_listener << Name(arg.verdict) << ": " << arg.reason;
  return arg.verdict == verdict && !arg.proved;
}

TEST(MatchTest, SeesThroughCallsTuplesCopiesAndNames) {
  const Judgement judgement = Compare(R"(ENTRY e {
    x = HUGE parameter(0) y = HUGE parameter(1)
    ROOT r = HUGE subtract(x, y) })",
                                      R"(
    f { t = (HUGE, HUGE) parameter(0)
        a = HUGE get-tuple-element(t), index=1 b = HUGE get-tuple-element(t), index=0
        ROOT d = HUGE subtract(a, b) }
    ENTRY e { p = HUGE parameter(0) q = HUGE parameter(1) c = HUGE{0,1} copy(q)
      t = (HUGE{0,1}, HUGE) tuple(c, p) ROOT s = HUGE call(t), to_apply=f })");
  EXPECT_THAT(judgement, IsProved());
  EXPECT_EQ(judgement.inputs, 0);
}

TEST(RegionTest, ALoopThatLeavesItsBranchMayNotEnd) {
  constexpr std::string_view kStart = R"(
    is_even { s = s32[] parameter(0) one = s32[] constant(1)
              ROOT r = pred[] compare(and(s, one), one), direction=NE }
    halve { ROOT r = shift-right-logical(s32[] parameter(0), s32[] constant(1)) }
    loop { ROOT w = s32[] while(s32[] parameter(0)), condition=is_even, body=halve }
    same { ROOT x = s32[] parameter(0) }
    ENTRY e { x = s32[] parameter(0)
      p = pred[] compare(x, s32[] constant(0)), direction=NE )";
  EXPECT_THAT(
      Compare(absl::StrCat(kStart,
                           "ROOT r = s32[] conditional(p, x, x), "
                           "true_computation=loop, false_computation=same }"),
              absl::StrCat(kStart,
                           "w = s32[] call(x), to_apply=loop "
                           "ROOT r = select(p, w, x) }")),
      Is(kMiscompile));
}

TEST(RegionTest, TheSolverPointsToTheFewElementsThatAreWrong) {
  const auto scaled = [](std::string_view quotient) {
    return absl::StrReplaceAll(absl::StrCat(R"(ENTRY e { x = f32[N] parameter(0)
      i = u64[N] iota(), iota_dimension=0
      d = u64[N] broadcast(u64[] constant(12289)), dimensions={}
      m = u64[N] broadcast(u64[] constant(22367802)), dimensions={}
      s = u64[N] broadcast(u64[] constant(38)), dimensions={}
      ROOT r = multiply(x, f32[N] convert()",
                                            quotient, ")) }"),
                               {{"[N]", "[23300000]"}});
  };
  EXPECT_THAT(Compare(scaled("divide(i, d)"),
                      scaled("shift-right-logical(multiply(i, m), s)")),
              Is(kMiscompile));
}

TEST(RegionTest, ALoopWithAFalseHintIsNotProved) {
  constexpr std::string_view kLoop = R"(
    test { s = (s32[], HUGE) parameter(0) i = s32[] get-tuple-element(s), index=0
           ROOT r = pred[] compare(i, s32[] constant(8)), direction=LT }
    trip { s = (s32[], HUGE) parameter(0) i = s32[] get-tuple-element(s), index=0
           x = HUGE get-tuple-element(s), index=1
           ROOT r = tuple(add(i, s32[] constant(2)), tanh(x)) }
    ENTRY e { w = (s32[], HUGE) while(tuple(s32[] constant(0), HUGE parameter(0))),
        condition=test, body=trip, backend_config={"known_init_step":{"init":"0","step":"2"},"known_induction_variable":{"tuple_index":"0"}}
      ROOT r = HUGE get-tuple-element(w), index=1 })";
  const Judgement judgement = Edit(
      kLoop, {{"constant(8)", "constant(4)"}, {"constant(2)", "constant(1)"}});
  EXPECT_GE(judgement.verdict, kInconclusive);
}

TEST(MatchTest, ABitcastReadsItsLayouts) {
  constexpr std::string_view kTranspose = R"(ENTRY e { x = HUGE parameter(0)
    ROOT r = HUGE transpose(x), dimensions={1,0} })";
  EXPECT_THAT(
      Compare(
          kTranspose,
          "ENTRY e { x = HUGE parameter(0) ROOT r = HUGE{0,1} bitcast(x) }"),
      IsProved());
  EXPECT_THAT(
      Compare(kTranspose,
              "ENTRY e { x = HUGE parameter(0) ROOT r = HUGE bitcast(x) }"),
      Is(kMiscompile));
}

constexpr std::string_view kLayer = R"(ENTRY e {
  x = HUGE parameter(0) w = HUGE parameter(1) v = HUGE parameter(2)
  d = HUGE dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  c = f32[] constant(0.125) b = HUGE broadcast(c), dimensions={}
  m = HUGE multiply(d, b), metadata={source_file="model.py" source_line=7}
  n = bf16[131072,131072] convert(m) back = HUGE convert(n)
  t = HUGE tanh(back) ROOT u = HUGE add(t, v) })";

TEST(RegionTest, ClearsARewriteOfHugeArrays) {
  EXPECT_THAT(Edit(kLayer, {{"0.125", "8"}, {"multiply", "divide"}}),
              IsProved());
  EXPECT_THAT(Edit(kLayer, {{"tanh(back)", "tanh(m)"}}).verdict,
              testing::AnyOf(kRounding, kSpecialValues));
}

TEST(RegionTest, AChangedConstantPointsAtItsUserAndReplaysAlone) {
  const Judgement judgement = Edit(kLayer, {{"0.125", "0.1251"}});
  ASSERT_THAT(judgement, Is(kMiscompile));
  ASSERT_TRUE(judgement.region && judgement.difference);
  const Region region = judgement.region.value_or(Region());
  EXPECT_EQ(region.before_name, "m");
  EXPECT_EQ(region.source, "model.py:7");
  EXPECT_THAT(judgement.reason, HasSubstr("not shown at the modules' own"));
  EXPECT_THAT(judgement.reason, HasSubstr("taking as arbitrary: d"));
  EXPECT_EQ(
      Judge(*MustParse(PrintModule(*region.before)),
            *MustParse(PrintModule(*region.after)),
            {.inputs = 0,
             .given = {judgement.difference.value_or(Difference()).witness}})
          .verdict,
      kMiscompile);
}

TEST(RegionTest, CatchesFaultsInHugeArrays) {
  for (const Edits& fault : std::vector<Edits>{{{"add(t, v)", "add(t, w)"}},

                                               {{"tanh", "logistic"}}})
    EXPECT_THAT(Edit(kLayer, fault), Is(kMiscompile)) << fault[0].second;
  EXPECT_THAT(Edit(R"(SUM ENTRY e { x = f32[1048576,256,256] parameter(0)
    z = f32[] constant(0) ROOT r = f32[1048576,256] reduce(x, z), dimensions={1}, to_apply=sum })",
                   {{"{1}", "{2}"}}),
              Is(kMiscompile));
}

TEST(RegionTest, ClearsAReorderedSumOfBillions) {
  constexpr std::string_view kText = R"(SUM ENTRY e { x = HUGE parameter(0)
    t = HUGE transpose(x), dimensions={1,0} m = HUGE multiply(t, t) z = f32[] constant(0)
    ROOT r = f32[] reduce(m, z), dimensions={0,1}, to_apply=sum })";
  EXPECT_THAT(Edit(kText, {{"(t, t)", "(x, x)"}}), Is(kRounding));
  EXPECT_GE(Edit(kText, {{"(t, t)", "(x, t)"}}).verdict, kInconclusive);
}

TEST(RegionTest, ClearsATreeOfSumsThatHoldsEveryTerm) {
  constexpr std::string_view kText =
      R"(SUM ENTRY e { x = HUGE parameter(0) z = f32[] constant(0)
    t = f32[4096,4096] reduce-window(x, z), window={size=32x32 stride=32x32}, to_apply=sum
    ROOT r = f32[] reduce(x, z), dimensions={0,1}, to_apply=sum })";
  const std::pair<std::string_view, std::string_view> tree = {"reduce(x",
                                                              "reduce(t"};
  EXPECT_THAT(Edit(kText, {tree}), Is(kRounding));
  EXPECT_GE(Edit(kText, {tree, {"size=32x32", "size=32x31"}}).verdict,
            kInconclusive);
  EXPECT_GE(
      Edit(kText, {tree, {"stride=32x32", "stride=32x32 pad=0_0x1_0"}}).verdict,
      kInconclusive);
}

TEST(RegionTest, SortsAFewRowsOfMany) {
  constexpr std::string_view kText = R"(
    less { ROOT c = compare(s32[] parameter(0), s32[] parameter(1)), direction=LT }
    more { ROOT c = compare(s32[] parameter(0), s32[] parameter(1)), direction=GT }
    ENTRY e { x = s32[1000000000,9] parameter(0)
      up = s32[1000000000,9] sort(x), dimensions={1}, to_apply=less
      down = s32[1000000000,9] sort(x), dimensions={1}, to_apply=more
      back = s32[1000000000,9] reverse(down), dimensions={1}
      ROOT r = copy(up) })";
  EXPECT_EQ(Edit(kText, {{"copy(up)", "copy(back)"}}).verdict, kIdentical);
  EXPECT_THAT(Edit(kText, {{"copy(up)", "copy(down)"}}), Is(kMiscompile));
  EXPECT_GE(Edit(kText, {{"copy(up)", "copy(back)"},
                         {"reverse(down), dimensions={1}",
                          "reverse(down), dimensions={0,1}"}})
                .verdict,
            kInconclusive);
}

TEST(RegionTest, LooksAtSeamsAndDiagonals) {
  EXPECT_THAT(Edit(R"(ENTRY e { x = HUGE parameter(0) y = HUGE parameter(1)
    a = f32[131072,70000] slice(x), slice={[0:131072],[0:70000]}
    b = f32[131072,61072] slice(y), slice={[0:131072],[70000:131072]}
    ROOT r = HUGE concatenate(a, b), dimensions={1} })",
                   {{"70000", "70001"}, {"61072", "61071"}}),
              Is(kMiscompile));
  EXPECT_THAT(Edit(R"(ENTRY e { x = HUGE parameter(0) y = HUGE parameter(1)
    i = s32[131072,131072] iota(), iota_dimension=0
    j = s32[131072,131072] iota(), iota_dimension=1
    p = pred[131072,131072] compare(i, j), direction=GE
    ROOT r = HUGE select(p, x, y) })",
                   {{"=GE", "=GT"}}),
              Is(kMiscompile));
}

TEST(RegionTest, FindsTheEdgeOfASlidingWindow) {
  EXPECT_THAT(Edit(R"(ENTRY e { x = HUGE parameter(0) y = HUGE parameter(1)
    i = s32[131072,131072] iota(), iota_dimension=0
    j = s32[131072,131072] iota(), iota_dimension=1
    d = s32[131072,131072] subtract(i, j)
    w = s32[] constant(1000) b = s32[131072,131072] broadcast(w), dimensions={}
    p = pred[131072,131072] compare(d, b), direction=LT
    ROOT r = HUGE select(p, x, y) })",
                   {{"=LT", "=LE"}}),
              Is(kMiscompile));
}

TEST(RegionTest, FollowsASeamThroughReshapes) {
  EXPECT_THAT(Edit(R"(ENTRY e { x = f32[100000,4096] parameter(0)
    a = f32[70001,4096] slice(x), slice={[0:70001],[0:4096]}
    m = f32[1,4096] slice(x), slice={[70001:70002],[0:4096]}
    b = f32[29998,4096] slice(x), slice={[70002:100000],[0:4096]}
    c = f32[100000,4096] concatenate(a, m, b), dimensions={0}
    s = f32[100,1000,64,64] reshape(c)
    ROOT r = f32[64,1000,100,64] transpose(s), dimensions={2,1,0,3} })",
                   {{"70001:70002", "70000:70001"}}),
              Is(kMiscompile));
}

TEST(RegionTest, FindsAMaskThatHoldsAtOnePlace) {
  EXPECT_THAT(Edit(R"(ENTRY e { x = HUGE parameter(0) y = HUGE parameter(1)
    i = INTS iota(), iota_dimension=0 j = INTS iota(), iota_dimension=1
    u = s32[] constant(1000) ub = INTS broadcast(u), dimensions={}
    w = s32[] constant(5000) wb = INTS broadcast(w), dimensions={}
    p = MASK compare(i, ub), direction=EQ q = MASK compare(j, wb), direction=EQ
    both = MASK and(p, q) ROOT r = HUGE select(both, x, y) })",
                   {{"5000", "5001"}}),
              Is(kMiscompile));
}

TEST(RegionTest, FollowsOneChangedElementOfATable) {
  std::string table;
  for (int i = 1; i < 8192; ++i) absl::StrAppend(&table, i, ".5, ");
  const std::string start =
      absl::StrCat("ENTRY e { t = f32[8192] constant({", table, "0})");
  EXPECT_THAT(Edit(start + R"( x = f32[65536,8192] parameter(0)
    b = f32[65536,8192] broadcast(t), dimensions={1}
    ROOT r = f32[65536,8192] multiply(x, b) })",
                   {{" 5000.5", " 1"}}),
              Is(kMiscompile));
  EXPECT_GE(Edit(start + R"( i = s32[] parameter(0)
    ROOT r = f32[1] dynamic-slice(t, i), dynamic_slice_sizes={1} })",
                 {{" 5000.5", " 1"}})
                .verdict,
            kInconclusive);
}

TEST(RegionTest, SeesOneTermOfALongMaximum) {
  constexpr std::string_view kText =
      R"(SUM ENTRY e { x = f32[819200,1024] parameter(0)
    a = f32[819200,500] slice(x), slice={[0:819200],[0:500]}
    b = f32[819200,524] slice(x), slice={[0:819200],[500:1024]} z = f32[] constant(-inf)
    p = f32[819200] reduce(a, z), dimensions={1}, to_apply=max
    q = f32[819200] reduce(b, z), dimensions={1}, to_apply=max
    ROOT r = f32[819200] maximum(p, q) })";
  EXPECT_THAT(Edit(kText, {{"524", "523"}, {"[500:", "[501:"}}),
              Is(kMiscompile));
  EXPECT_THAT(Edit(kText, {{"-inf", "-1000"}}), Is(kMiscompile));
  EXPECT_EQ(Edit(kText, {{"524", "525"}, {"[500:", "[499:"}}).verdict,
            kIdentical);
}

TEST(RegionTest, ShrinkingHidesNoOverflowOfASum) {
  EXPECT_THAT(
      Edit(
          R"(sum { a = s32[] parameter(0) b = s32[] parameter(1) ROOT s = s32[] add(a, b) }
    ENTRY e { p = MASK parameter(0) a = INTS convert(p) z = s32[] constant(0)
    q = s32[] reduce(a, z), dimensions={0,1}, to_apply=sum
    h = s16[] convert(q) ROOT r = s32[] convert(q) })",
          {{"s32[] convert(q)", "s32[] convert(h)"}}),
      Is(kMiscompile));
}

TEST(RegionTest, ProjectsAGatherFromAHugeTable) {
  constexpr std::string_view kText =
      R"(ENTRY e { x = HUGE parameter(0) i = s32[64,1] parameter(1)
    n = HUGE negate(x)
    g = f32[64,131072] gather(n, i), offset_dims={1}, collapsed_slice_dims={0},
      start_index_map={0}, index_vector_dim=1, slice_sizes={1,131072}
    ROOT r = f32[64,131072] copy(g) })";
  EXPECT_EQ(Edit(kText, {{"(n, i)", "(x, i)"}, {"copy", "negate"}}).verdict,
            kIdentical);
  EXPECT_THAT(Edit(kText, {{"start_index_map={0}", "start_index_map={1}"}}),
              Is(kMiscompile));
}

TEST(RegionTest, GivesAScatterIndicesThatKeepItsPromises) {
  constexpr std::string_view kText =
      R"(SUM ENTRY e { x = f32[ROWS,8] parameter(0)
    i = s32[512,1] parameter(1) u = f32[512,8] parameter(2)
    ROOT r = f32[ROWS,8] scatter(x, i, u), update_window_dims={1}, inserted_window_dims={0},
      scatter_dims_to_operand_dims={0}, index_vector_dim=1, unique_indices=true,
      indices_are_sorted=true, to_apply=sum })";
  for (const char* rows : {"512", "2000000000"}) {
    EXPECT_THAT(
        Edit(absl::StrReplaceAll(kText, {{"ROWS", rows}}), {{"=sum", "=max"}}),
        Is(kMiscompile))
        << rows;
  }
}

TEST(RegionTest, AZeroFromFarAwayIsNoSpecialValue) {
  EXPECT_THAT(Edit(R"(ENTRY e { x = HUGE parameter(0) y = HUGE parameter(1)
    c0 = f32[] constant(0) zero = HUGE broadcast(c0), dimensions={}
    c1 = f32[] constant(1) one = HUGE broadcast(c1), dimensions={}
    a = HUGE maximum(x, zero) b = HUGE multiply(a, y) c = HUGE tanh(b) d = HUGE abs(c)
    e = HUGE sqrt(d) f = HUGE sine(e) g = HUGE multiply(f, y) h = HUGE tanh(g) k = HUGE abs(h)
    p = MASK compare(k, zero), direction=EQ s = HUGE select(p, one, k)
    ROOT r = HUGE divide(k, s) })",
                   {{"(k, s)", "(k, k)"}}),
              Is(kMiscompile));
}

TEST(RegionTest, FindsAMaskThatRepeats) {
  EXPECT_THAT(Edit(R"(ENTRY e { x = HUGE parameter(0) y = HUGE parameter(1)
    j = INTS iota(), iota_dimension=1
    u = s32[] constant(5000) ub = INTS broadcast(u), dimensions={} m = INTS remainder(j, ub)
    w = s32[] constant(4999) wb = INTS broadcast(w), dimensions={}
    p = MASK compare(m, wb), direction=LT ROOT r = HUGE select(p, x, y) })",
                   {{"=LT", "=LE"}}),
              Is(kMiscompile));
}

TEST(EffectTest, KeepsAnOrderThatPassesThroughAnotherOp) {
  EXPECT_THAT(Edit(R"(ENTRY e { x = f32[4] parameter(0)
    a = f32[4] custom-call(x), custom_call_target="write", custom_call_has_side_effect=true
    n = f32[4] negate(x), control-predecessors={a}
    ROOT b = f32[4] custom-call(n), custom_call_target="read", custom_call_has_side_effect=true })",
                   {{", control-predecessors={a}", ""}}),
              Is(kInconclusive));
}

TEST(RegionTest, WidensToTheFactThatAPassUsed) {
  constexpr std::string_view kText = R"(ENTRY e { x = HUGE parameter(0)
    a = HUGE exponential(x) b = HUGE sqrt(a) c = HUGE abs(b) ROOT r = HUGE negate(c) })";
  EXPECT_THAT(Edit(kText, {{"negate(c)", "negate(b)"}}), Is(kIdentical));
  EXPECT_THAT(Edit(absl::StrReplaceAll(kText, {{"sqrt", "sine"}}),
                   {{"negate(c)", "negate(b)"}}),
              Is(kMiscompile));
}

TEST(RegionTest, WidensToTheOpThatUndoesADifference) {
  constexpr std::string_view kText =
      R"(ENTRY e { x = HUGE parameter(0) y = HUGE parameter(1)
    d = HUGE subtract(x, y) t = HUGE tanh(d) ROOT r = HUGE abs(t) })";
  EXPECT_THAT(Edit(kText, {{"(x, y)", "(y, x)"}}), Is(kIdentical));
  EXPECT_THAT(Edit(absl::StrReplaceAll(kText, {{"abs", "sine"}}),
                   {{"(x, y)", "(y, x)"}}),
              Is(kMiscompile));
}

TEST(RegionTest, AThresholdThatMovedIsNotClearedForWantOfAnInput) {
  EXPECT_THAT(Edit(R"(ENTRY e { x = HUGE parameter(0)
    s = HUGE sine(x) t = HUGE tan(s) u = HUGE tan(t)
    limit = HUGE broadcast(f32[] constant(1e7)), dimensions={}
    ROOT r = MASK compare(u, limit), direction=LT })",
                   {{"1e7", "2e7"}}),
              Is(kMiscompile));
}

TEST(RegionTest, ANanInTheResultDoesNotUndoAFault) {
  constexpr std::string_view kText = R"(ENTRY e {
    x = f32[] parameter(0) y = f32[] parameter(1)
    clipped = minimum(x, f32[] constant(1000))
    a = sine(clipped) b = sine(a) c = sine(b) d = sine(c) e = sine(d) f = sine(e)
    domain = sqrt(subtract(f32[] constant(10), x))
    ROOT r = add(add(f, domain), divide(y, f32[] constant(3))) })";
  EXPECT_GE(Edit(kText, {{"sine(clipped)", "sine(x)"},
                         {"divide(y, f32[] constant(3))",
                          "multiply(y, f32[] constant(0.333333343))"}})
                .verdict,
            kInconclusive);
}

TEST(RegionTest, AValueBehindABitcastThatCannotRunIsNotArbitrary) {
  constexpr std::string_view kText = R"(
    last { a = u4[] parameter(0) ROOT b = u4[] parameter(1) }
    ENTRY e { x = u4[2] parameter(0) c = u4[2]{0:E(4)} copy(x)
      v = u4[2]{0} bitcast(c)
      fold = u4[] reduce(v, u4[] constant(0)), dimensions={0}, to_apply=last
      ROOT r = u4[] not(fold) })";
  EXPECT_THAT(Edit(kText, {{"u4[2]{0} bitcast", "u4[2]{0:E(4)} bitcast"},
                           {"fold =", "other ="},
                           {"not(fold)", "xor(other, u4[] constant(15))"}}),
              Is(kInconclusive));
}

TEST(RegionTest, AWiderRegionThatIsMostlyNanClearsNothing) {
  constexpr std::string_view kText = R"(SUM ENTRY e {
    x = f32[10] parameter(0) q = f32[10] parameter(1)
    z = f32[] constant(0) three = f32[10] broadcast(f32[] constant(3)), dimensions={}
    one = f32[10] broadcast(f32[] constant(1)), dimensions={}
    limit = f32[10] broadcast(f32[] constant(20)), dimensions={}
    logs = f32[] reduce(multiply(q, log(q)), z), dimensions={0}, to_apply=sum
    entropy = f32[10] broadcast(logs), dimensions={}
    p = compare(x, limit), direction=GT
    smooth = log-plus-one(exponential(x))
    s = select(p, x, smooth)
    ROOT r = add(add(entropy, divide(s, three)), sqrt(subtract(one, multiply(q, q)))) })";
  EXPECT_GE(Edit(kText, {{"select(p, x, smooth)", "copy(smooth)"},
                         {"constant(3)", "constant(0.333333343)"},
                         {"divide(s,", "multiply(s,"}})
                .verdict,
            kInconclusive);
}

TEST(RegionTest, RoundingElsewhereDoesNotClearAFaultThatNoInputReached) {
  constexpr std::string_view kText = R"(SUM ENTRY e {
    x = f32[8,8] parameter(0) w = f32[8,8] parameter(1) y = f32[8,8] parameter(2)
    s = f32[8,8] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    t = f32[8,8] add(s, exponential(w))
    key = f32[8,8] broadcast(f32[] constant(1234.5)), dimensions={}
    hit = pred[8,8] compare(t, key), direction=EQ
    three = f32[8,8] broadcast(f32[] constant(3)), dimensions={}
    third = f32[8,8] broadcast(f32[] constant(0.333333343)), dimensions={}
    ROOT r = tuple(select(hit, y, negate(y)), divide(y, three)) })";
  EXPECT_GE(Edit(kText, {{"1234.5", "1235.5"},
                         {"divide(y, three)", "multiply(y, third)"}})
                .verdict,
            kInconclusive);
}

constexpr std::string_view kLoop = R"(
  test { s = (s32[], HUGE, HUGE) parameter(0) i = s32[] get-tuple-element(s), index=0
    n = s32[] constant(3000) ROOT more = pred[] compare(i, n), direction=LT }
  body { s = (s32[], HUGE, HUGE) parameter(0) i = s32[] get-tuple-element(s), index=0
    x = HUGE get-tuple-element(s), index=1 w = HUGE get-tuple-element(s), index=2
    one = s32[] constant(1) j = s32[] add(i, one)
    e = HUGE cosine(w) y = HUGE multiply(x, e) z = HUGE sine(y)
    ROOT next = (s32[], HUGE, HUGE) tuple(j, z, w) }
  ENTRY main { p = HUGE parameter(0) q = HUGE parameter(1) zero = s32[] constant(0)
    init = (s32[], HUGE, HUGE) tuple(zero, p, q)
    loop = (s32[], HUGE, HUGE) while(init), condition=test, body=body
    ROOT r = HUGE get-tuple-element(loop), index=1 })";

TEST(LoopTest, ProvesMovedCodeAndReorderedState) {
  EXPECT_THAT(Edit(kLoop, {{"e = HUGE cosine(w)", "e = HUGE copy(w)"},
                           {"init =", "h = HUGE cosine(q) init ="},
                           {"tuple(zero, p, q)", "tuple(zero, h, p)"},
                           {"tuple(j, z, w)", "tuple(j, w, z)"},
                           {"index=1", "index=2"},
                           {"index=2", "index=1"}}),
              IsProved());
}

TEST(LoopTest, JudgesAChangedBodyWithoutRunningIt) {
  EXPECT_THAT(Edit(kLoop, {{"multiply", "add"}}), Is(kMiscompile));
  EXPECT_THAT(Edit(kLoop, {{"tuple(zero, p, q)", "tuple(zero, q, q)"}}),
              Is(kMiscompile));
  EXPECT_THAT(Edit(kLoop, {{"3000", "2999"}}), Is(kMiscompile));
  // The counter never passes its bound.
  EXPECT_EQ(Edit(kLoop, {{"=LT", "=NE"}}).verdict, kIdentical);
}

TEST(LoopTest, RunsALoopWhoseCountersWereMerged) {
  EXPECT_EQ(Edit(R"(
    test { s = (s32[], s32[], s32[]) parameter(0) i = s32[] get-tuple-element(s), index=0
      n = s32[] constant(8) ROOT more = pred[] compare(i, n), direction=LT }
    body { s = (s32[], s32[], s32[]) parameter(0) i = s32[] get-tuple-element(s), index=0
      j = s32[] get-tuple-element(s), index=1 x = s32[] get-tuple-element(s), index=2
      one = s32[] constant(1) i1 = s32[] add(i, one) j1 = s32[] add(j, one)
      y = s32[] multiply(x, j1) ROOT next = (s32[], s32[], s32[]) tuple(i1, j1, y) }
    ENTRY main { p = s32[] parameter(0) zero = s32[] constant(0)
      init = (s32[], s32[], s32[]) tuple(zero, zero, p)
      loop = (s32[], s32[], s32[]) while(init), condition=test, body=body
      ROOT r = s32[] get-tuple-element(loop), index=2 })",
                 {{"add(j, one)", "add(j, i1)"}, {"(i1, j1, y)", "(i1, j, y)"}})
                .verdict,
            kIdentical);
}

TEST(LoopTest, AConstantLoopMayBeFoldedInABranch) {
  EXPECT_THAT(Edit(R"(
    test { i = f32[] parameter(0) n = f32[] constant(8) ROOT more = pred[] compare(i, n), direction=LT }
    body { i = f32[] parameter(0) one = f32[] constant(1) ROOT j = f32[] add(i, one) }
    scale { x = HUGE parameter(0) zero = f32[] constant(0)
      n = f32[] while(zero), condition=test, body=body
      b = HUGE broadcast(n), dimensions={} ROOT r = HUGE multiply(x, b) }
    keep { ROOT x = HUGE parameter(0) }
    ENTRY main { p = pred[] parameter(0) x = HUGE parameter(1)
      ROOT r = HUGE conditional(p, x, x), true_computation=scale, false_computation=keep })",
                   {{"while(zero), condition=test, body=body", "constant(8)"}}),
              IsProved());
}

TEST(LoopTest, ChecksAKnownTripCount) {
  const auto claim = [](int trips) {
    return Edit(kLoop,
                {{"body=body",
                  absl::StrCat(
                      R"(body=body, backend_config={"known_trip_count":{"n":")",
                      trips, R"("}})")}});
  };
  EXPECT_THAT(claim(3000), IsProved());
  EXPECT_THAT(claim(3001), Is(kMiscompile));
  EXPECT_THAT(
      Edit(kLoop, {{"body=body",
                    R"(body=body, backend_config={"known_trip_count":{}})"}}),
      Is(kMiscompile));
}

TEST(LoopTest, ChecksAKnownInitStep) {
  const auto claim = [](std::string_view size, int init, int step,
                        const OracleOptions& options) {
    const std::string text =
        absl::StrReplaceAll(kLoop, {{"HUGE", size}, {"3000", "30"}});
    const std::string hint = absl::StrCat(
        R"(body=body, backend_config={"known_induction_variable":{},)",
        R"("known_init_step":{"init":")", init, R"(","step":")", step,
        R"("}})");
    return Judge(*Parse(text),
                 *Parse(absl::StrReplaceAll(text, {{"body=body", hint}})),
                 options);
  };
  EXPECT_THAT(claim("HUGE", 0, 1, {}), IsProved());
  EXPECT_THAT(claim("HUGE", 0, 2, {}), Is(kMiscompile));
  EXPECT_THAT(claim("HUGE", 1, 1, {}), Is(kMiscompile));
  // These run the whole modules alone.
  EXPECT_EQ(claim("f32[2]", 0, 1, {.search = false}).verdict, kIdentical);
  EXPECT_THAT(claim("f32[2]", 0, 2, {.search = false}), Is(kMiscompile));
}

// `EDIT` makes y of x, and `TAIL` the result of y.
Judgement EditBehind(std::string_view size, std::string_view before,
                     std::string_view after, std::string_view tail,
                     const OracleOptions& options = {}) {
  const auto parse = [&](std::string_view edit) {
    return Parse(absl::StrReplaceAll(absl::StrCat(R"(SUM
    larger { a = f32[] parameter(0) i = s32[] parameter(1) b = f32[] parameter(2) j = s32[] parameter(3)
      p = compare(a, b), direction=GE ROOT r = tuple(select(p, a, b), select(p, i, j)) }
    ENTRY e { x = f32[SIZE] parameter(0) n = f32[SIZE] parameter(1)
      zero = f32[] constant(0) low = f32[] constant(-inf) )",
                                                  edit, " ", tail, "}"),
                                     {{"SIZE", size}}));
  };
  const std::unique_ptr<Module> modules[] = {parse(before), parse(after)};
  for (const auto& module : modules) module->RemoveUnusedComputations();
  return Judge(*modules[0], *modules[1], options);
}

std::string With(std::string_view op, std::string_view constant,
                 std::string_view operand = "x") {
  return absl::StrCat("c = f32[SIZE] broadcast(f32[] constant(", constant,
                      ")), dimensions={} y = ", op, "(", operand, ", c)");
}

constexpr std::string_view kTotal =
    "ROOT r = f32[] reduce(y, zero), dimensions={0,1}, to_apply=sum";
constexpr std::string_view kArgmax = R"(
  i = s32[SIZE] iota(), iota_dimension=1
  m = reduce(add(y, n), i, low, s32[] constant(0)), dimensions={1}, to_apply=larger
  ROOT r = get-tuple-element(m), index=1)";

TEST(RefutationTest, ASumOnFewInputsDoesNotUndoARareDifference) {
  EXPECT_GE(
      EditBehind("1024,1024", With("minimum", "1e4"), "y = copy(x)", kTotal)
          .verdict,
      kInconclusive);
}

TEST(RefutationTest, ASumThatIsNanUndoesNothing) {
  EXPECT_GE(
      EditBehind("1024,1024", "y = log(abs(x))", "y = log(multiply(x, x))",
                 "l = add(y, log(n)) ROOT r = f32[] reduce(l, zero), "
                 "dimensions={0,1}, to_apply=sum")
          .verdict,
      kInconclusive);
}

TEST(RefutationTest, AnArgmaxThatStaysByChanceUndoesNothing) {
  for (const char* factor : {"0.8", "0.71"}) {
    EXPECT_GE(EditBehind("1,64", With("multiply", "0.7"),
                         With("multiply", factor), kArgmax)
                  .verdict,
              kInconclusive)
        << factor;
  }
}

TEST(RefutationTest, NorDoesOneThatComesManyOpsLater) {
  const auto shifted = [](std::string_view factor) {
    return absl::StrCat("c = f32[SIZE] broadcast(f32[] constant(", factor,
                        ")), dimensions={} ",
                        "y = sine(tanh(sine(tanh(sine(add(multiply(x, c), "
                        "tanh(sine(tanh(sine(tanh(multiply(n, c))))))))))))");
  };
  EXPECT_GE(
      EditBehind("1,16", shifted("0.7"), shifted("0.71"), kArgmax).verdict,
      kInconclusive);
}

TEST(RefutationTest, ThousandsOfInputsShowThatAnArgmaxIsTheSame) {
  EXPECT_LT(EditBehind("2,4", With("add", "3"), "y = copy(x)", kArgmax).verdict,
            kInconclusive);
}

TEST(RefutationTest, ALaterOpMayStillUndoADifference) {
  constexpr std::string_view kTighter = R"(
    d = f32[SIZE] broadcast(f32[] constant(10)), dimensions={} ROOT r = minimum(y, d))";
  EXPECT_LT(EditBehind("131072,131072", With("minimum", "1e4"), "y = copy(x)",
                       kTighter)
                .verdict,
            kInconclusive);
}

TEST(RefutationTest, ALongSumCanBeSmallOrNothing) {
  constexpr std::string_view kNorm =
      R"(SUM ENTRY e { x = f32[131072,2048] parameter(0)
    s = f32[131072] reduce(multiply(x, x), f32[] constant(0)), dimensions={1}, to_apply=sum
    c = f32[131072] broadcast(f32[] constant(1e-12)), dimensions={}
    ROOT r = rsqrt(add(s, c)) })";
  EXPECT_THAT(Edit(kNorm, {{"add(s, c)", "s"}}), Is(kMiscompile));
  // That a sum of squares is not negative stays a fact.
  EXPECT_LT(
      Compare(absl::StrReplaceAll(kNorm, {{"(s, c)", "(abs(s), c)"}}), kNorm)
          .verdict,
      kInconclusive);
  EXPECT_THAT(Edit(R"(SUM ENTRY e { p = pred[131072,2048] parameter(0)
    s = f32[131072] reduce(f32[131072,2048] convert(p), f32[] constant(0)), dimensions={1}, to_apply=sum
    c = f32[131072] broadcast(f32[] constant(1)), dimensions={}
    ROOT r = maximum(s, c) })",
                   {{"maximum(s, c)", "copy(s)"}}),
              Is(kMiscompile));
}

TEST(RefutationTest, RegionsDoNotOutvoteAnInputThatMovedAndWasNotJudged) {
  const Literal thirds =
      Literal::Filled(Shape(ElementType::kF32, {1024, 1024}), 5);
  const auto verdict = [&](double work) {
    return EditBehind("1024,1024", With("divide", "3"),
                      With("multiply", "0.33333334"),
                      "ROOT r = tanh(add(negate(y), floor(y)))",
                      {.given = {{thirds, thirds}}, .work = work})
        .verdict;
  };
  EXPECT_LT(verdict(OracleOptions().work), kInconclusive);
  EXPECT_EQ(verdict(1e7), kInconclusive);
}

TEST(RefutationTest, OneElementMayDominateASoftmax) {
  EXPECT_THAT(
      Edit(R"(SUM ENTRY e { x = f32[65536,8192] parameter(0) e = exponential(x)
    s = f32[65536] reduce(e, f32[] constant(0)), dimensions={1}, to_apply=sum
    t = f32[65536,8192] broadcast(s), dimensions={0} p = divide(e, t)
    c = f32[65536,8192] broadcast(f32[] constant(0.9)), dimensions={}
    ROOT r = minimum(p, c) })",
           {{"minimum(p, c)", "copy(p)"}}),
      Is(kMiscompile));
}

TEST(RegionTest, AFactFromBeyondACostlyOpIsNotHeldAgainstAStep) {
  constexpr std::string_view kPicked = R"(ENTRY e {
    x = HUGE parameter(0) i = s32[131072] parameter(1) y = exponential(x)
    g = HUGE gather(y, i), offset_dims={1}, collapsed_slice_dims={0},
        start_index_map={0}, index_vector_dim=1, slice_sizes={1,131072}
    ROOT r = abs(g) })";
  const Edits drop = {{"abs(g)", "copy(g)"}};
  EXPECT_THAT(Edit(kPicked, drop), Is(kInconclusive));
  EXPECT_THAT(
      Edit(absl::StrReplaceAll(kPicked, {{"exponential", "negate"}}), drop),
      Is(kMiscompile));
}

TEST(RegionTest, ALongSumOfIntegersMayWrap) {
  constexpr std::string_view kCount = R"(
    wide { ROOT s = add(s32[] parameter(0), s32[] parameter(1)) }
    narrow { ROOT s = add(s16[] parameter(0), s16[] parameter(1)) }
    ENTRY e { p = pred[64,40000] parameter(0)
      w = s32[64] reduce(s32[64,40000] convert(p), s32[] constant(0)), dimensions={1}, to_apply=wide
      n = s16[64] reduce(s16[64,40000] convert(p), s16[] constant(0)), dimensions={1}, to_apply=narrow
      ROOT r = s32[64] convert(w) })";
  EXPECT_THAT(Edit(kCount, {{"convert(w)", "convert(n)"}}), Is(kMiscompile));
}

constexpr std::string_view kUnknowns = R"(ENTRY e {
  x = f32[16] parameter(0) c = f32[16] constant({...}) d = f32[16] constant({...})
  n = f32[16] negate(x) y = f32[16] negate(n)
  k = f32[16] custom-call(y, c), custom_call_target="kernel"
  ROOT r = f32[16] subtract(k, d) })";

TEST(UnknownTest, OnesThatAStepLeavesAloneDoNotMatter) {
  const Judgement judgement = Edit(kUnknowns, {{"(y, c)", "(x, c)"}});
  EXPECT_THAT(judgement, IsProved());
  EXPECT_THAT(judgement.unknowns, testing::Contains("custom-call kernel"));
  EXPECT_THAT(Edit(kUnknowns, {{"(y, c)", "(n, c)"}}), Is(kMiscompile));
}

TEST(UnknownTest, OnesThatItChangesAreNeverHarmless) {
  for (const Edits& edit : std::vector<Edits>{
           {{"(y, c)", "(y, d)"}, {"(k, d)", "(k, c)"}},
           {{R"("kernel")", R"("kernel", backend_config="fast")"}},

           {{"ENTRY", "HloModule m, replica_count=2\nENTRY"}},
           {{"ENTRY",
             "HloModule m, input_output_alias={ {}: (0, {}, may-alias) "
             "}\nENTRY"}}})
    EXPECT_THAT(Edit(kUnknowns, edit), Is(kInconclusive)) << edit[0].second;
}

TEST(UnknownTest, AnOperandMustKeepTheLayoutThatItsCallAsksFor) {
  EXPECT_THAT(
      Edit(R"(ENTRY e { x = f32[3,3] parameter(0) c = f32[3,3]{0,1} copy(x)
    ROOT r = f32[3] custom-call(c), custom_call_target="kernel",
      operand_layout_constraints={f32[3,3]{0,1}} })",
           {{"call(c)", "call(x)"}}),
      Is(kInconclusive));
}

TEST(EffectTest, TwoRngsAreTwoValues) {
  constexpr std::string_view kText =
      R"(ENTRY e { low = f32[] constant(0) high = f32[] constant(1)
    a = f32[4] rng(low, high), distribution=rng_uniform
    b = f32[4] rng(low, high), distribution=rng_uniform
    ROOT r = f32[4] subtract(a, b) })";
  EXPECT_THAT(Edit(kText, {{"ROOT r", "ROOT s"}}), IsProved());
  EXPECT_GE(Edit(kText, {{"(a, b)", "(a, a)"}}).verdict, kInconclusive);
  EXPECT_GE(Compare(absl::StrReplaceAll(kText, {{"(a, b)", "(a, a)"}}), kText)
                .verdict,
            kInconclusive);
}

TEST(EffectTest, EachRunsAsOftenInOrderAndOnTheSameOperands) {
  constexpr std::string_view kText =
      R"(ENTRY e { x = f32[4] parameter(0) y = f32[4] negate(x)
    t = token[] after-all()
    a = token[] outfeed(x, t), outfeed_shape=f32[4]
    b = token[] outfeed(y, a), outfeed_shape=f32[4]
    ROOT r = f32[4] abs(x) })";
  EXPECT_THAT(Edit(kText, {{"ROOT r", "ROOT s"}}), IsProved());
  EXPECT_THAT(
      Edit(kText, {{"b = token[] outfeed(y, a), outfeed_shape=f32[4]", ""}}),
      Is(kMiscompile));
  EXPECT_THAT(
      Edit(kText,
           {{"ROOT", "c = token[] outfeed(y, a), outfeed_shape=f32[4] ROOT"}}),
      Is(kMiscompile));
  EXPECT_THAT(Edit(kText, {{"outfeed(y", "outfeed(x"}}), Is(kMiscompile));
  EXPECT_GE(Edit(kText, {{"(y, a)", "(y, t)"}}).verdict, kInconclusive);
}

}  // namespace
}  // namespace hlocheck
