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
  a = f32[] parameter(0) b = f32[] parameter(1) ROOT s = f32[] add(a, b) })";

// `HUGE` is a shape of 64 GB, so that nothing with it is ever run whole.
std::unique_ptr<Module> Parse(std::string_view text) {
  return MustParse(absl::StrReplaceAll(
      text, {{"HUGE", "f32[131072,131072]"}, {"SUM", kSum}}));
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
              Is(kIdentical));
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
  EXPECT_FALSE(region.shown_at_output);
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

constexpr std::string_view kUnknowns = R"(ENTRY e {
  x = f32[16] parameter(0) c = f32[16] constant({...}) d = f32[16] constant({...})
  n = f32[16] negate(x) y = f32[16] negate(n)
  k = f32[16] custom-call(y, c), custom_call_target="kernel"
  ROOT r = f32[16] subtract(k, d) })";

TEST(UnknownTest, OnesThatAStepLeavesAloneDoNotMatter) {
  const Judgement judgement = Edit(kUnknowns, {{"(y, c)", "(x, c)"}});
  EXPECT_THAT(judgement, Is(kIdentical));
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
