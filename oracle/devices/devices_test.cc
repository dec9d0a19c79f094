// What Judge makes of steps for several devices. `N` is a small size, or one at
// which nothing can be run whole.
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/module.h"
#include "hlo/testing/parse.h"
#include "oracle/oracle.h"

namespace hlocheck {
namespace {

using enum Verdict;
using testing::HasSubstr;
using Edits = std::vector<std::pair<std::string_view, std::string_view>>;

MATCHER(IsHarmless, "") {
  *result_listener << Name(arg.verdict) << ": " << arg.reason;
  return arg.verdict < kInconclusive;
}

MATCHER_P2(Is, verdict, words, absl::StrCat(Name(verdict), ": ", words)) {
  *result_listener << Name(arg.verdict) << ": " << arg.reason;
  return arg.verdict == verdict && testing::Value(arg.reason, HasSubstr(words));
}

class DevicesTest : public testing::TestWithParam<int> {
 protected:
  // On a mesh of 2 x 2 devices. `$N` is a whole size, and `$H` half of it.
  static std::unique_ptr<Module> Parse(std::string_view text) {
    return MustParse(absl::StrCat(
        R"(HloModule m, num_partitions=4
        sum { a = f32[] parameter(0) b = f32[] parameter(1) ROOT s = f32[] add(a, b) })",
        absl::StrReplaceAll(
            text, {{"$N", absl::StrCat(GetParam())},
                   {"$H", absl::StrCat(GetParam() / 2)},
                   {"$L", absl::StrCat(GetParam() - 1)},
                   {"$I", absl::StrCat(GetParam() / 2 - 1)},
                   {"BOTH", "sharding={devices=[2,2]<=[4]}"},
                   {"ROWS",
                    "sharding={devices=[2,1,2]<=[4] last_tile_dim_replicate}"},
                   {"ROWS_BY_Y",
                    "sharding={devices=[2,1,2]<=[2,2]T(1,0) "
                    "last_tile_dim_replicate}"},
                   {"OVER_X",
                    "channel_id=1, use_global_device_ids=true, "
                    "replica_groups={{0,2},{1,3}}"},
                   {"OVER_Y",
                    "channel_id=1, use_global_device_ids=true, "
                    "replica_groups={{0,1},{2,3}}"},
                   {"MATMUL",
                    "lhs_contracting_dims={1}, rhs_contracting_dims={0}"}})));
  }

  static Judgement Compare(std::string_view before, std::string_view after,
                           const Edits& edits = {}) {
    const std::string edited = absl::StrReplaceAll(after, edits);
    EXPECT_EQ(edited == after, edits.empty());
    return Judge(*Parse(before), *Parse(edited));
  }
};

INSTANTIATE_TEST_SUITE_P(Sizes, DevicesTest, testing::Values(4, 16384));

constexpr std::string_view kLayer = R"(ENTRY main {
  x = f32[$N,$N] parameter(0), BOTH
  w = f32[$N,$N] parameter(1), ROWS_BY_Y
  d = f32[$N,$N] dot(x, w), MATMUL, ROWS, metadata={source_file="model.py" source_line=7}
  ROOT t = f32[$N,$N] tanh(d), ROWS })";
constexpr std::string_view kLayerParts = R"(ENTRY main_spmd {
  x = f32[$H,$H] parameter(0), BOTH
  w = f32[$H,$N] parameter(1), ROWS_BY_Y
  part = f32[$H,$N] dot(x, w), MATMUL
  all = f32[$H,$N] all-reduce(part), OVER_Y, to_apply=sum
  ROOT t = f32[$H,$N] tanh(all), ROWS })";

TEST_P(DevicesTest, PartialSumsNeedTheirAllReduce) {
  EXPECT_THAT(Compare(kLayer, kLayerParts), IsHarmless());
  EXPECT_THAT(
      Compare(kLayer, kLayerParts,
              {{"all-reduce(part), OVER_Y, to_apply=sum", "copy(part)"}}),
      Is(kMiscompile, "on device"));
  const Judgement wrong_axis =
      Compare(kLayer, kLayerParts, {{"OVER_Y", "OVER_X"}});
  EXPECT_THAT(wrong_axis, Is(kMiscompile, "shard that starts at"));
  if (GetParam() == 4) return;
  EXPECT_THAT(wrong_axis.reason, HasSubstr("the collective all"));
  ASSERT_TRUE(wrong_axis.region);
  EXPECT_EQ(wrong_axis.region->source, "model.py:7");
  EXPECT_EQ(Judge(*wrong_axis.region->before, *wrong_axis.region->after,
                  {.inputs = 0, .given = {wrong_axis.difference->witness}})
                .verdict,
            kMiscompile);
}

TEST_P(DevicesTest, AFaultOnOneDeviceCounts) {
  EXPECT_THAT(Compare(kLayer, kLayerParts,
                      {{"OVER_Y",
                        "channel_id=1, use_global_device_ids=true, "
                        "replica_groups={{0,1},{2},{3}}"}}),
              Is(kMiscompile, "on device 2"));
}

TEST_P(DevicesTest, CopiesThatShouldBeReplicasMustAgree) {
  constexpr std::string_view kWhole = R"(ENTRY main {
    x = f32[$N,$N] parameter(0), ROWS
    ROOT n = f32[$N,$N] negate(x), sharding={replicated} })";
  constexpr std::string_view kParts = R"(ENTRY main_spmd {
    x = f32[$H,$N] parameter(0), ROWS
    g = f32[$N,$N] all-gather(x), dimensions={0}, OVER_X
    ROOT n = f32[$N,$N] negate(g), sharding={replicated} })";
  EXPECT_TRUE(Compare(kWhole, kParts).proved);
  EXPECT_THAT(Compare(kWhole, kParts,
                      {{"OVER_X",
                        "channel_id=1, use_global_device_ids=true, "
                        "replica_groups={{0,2},{3,1}}"}}),
              Is(kMiscompile, "on device 1"));
}

TEST_P(DevicesTest, AHaloComesFromTheRightNeighbour) {
  constexpr std::string_view kWhole = R"(ENTRY main {
    x = f32[$N,$N] parameter(0), ROWS z = f32[] constant(0)
    ROOT p = f32[$N,$N] pad(x, z), padding=1_-1x0_0, ROWS })";
  constexpr std::string_view kParts = R"(ENTRY main_spmd {
    x = f32[$H,$N] parameter(0), ROWS
    last = f32[1,$N] slice(x), slice={[$I:$H], [0:$N]}
    halo = f32[1,$N] collective-permute(last), channel_id=1, source_target_pairs={{0,2},{1,3}}
    rest = f32[$I,$N] slice(x), slice={[0:$I], [0:$N]}
    ROOT p = f32[$H,$N] concatenate(halo, rest), dimensions={0}, ROWS })";
  EXPECT_THAT(Compare(kWhole, kParts), IsHarmless());
  EXPECT_THAT(Compare(kWhole, kParts, {{",{1,3}", ""}}),
              Is(kMiscompile, "on device 3"));
}

TEST_P(DevicesTest, PaddingHoldsAnything) {
  constexpr std::string_view kWhole = R"(ENTRY main {
    x = f32[$L,$N] parameter(0), ROWS z = f32[] constant(0)
    ROOT r = f32[$N] reduce(x, z), dimensions={0}, to_apply=sum })";
  constexpr std::string_view kParts = R"(ENTRY main_spmd {
    x = f32[$H,$N] parameter(0), ROWS z = f32[] constant(0)
    rows = s32[4] constant({$H, $H, $I, $I}) id = u32[] partition-id()
    row = s32[1] dynamic-slice(rows, id), dynamic_slice_sizes={1}
    own = s32[] reshape(row)
    i = s32[$H,$N] iota(), iota_dimension=0
    ends = s32[$H,$N] broadcast(own), dimensions={}
    mask = pred[$H,$N] compare(i, ends), direction=LT
    zeros = f32[$H,$N] broadcast(z), dimensions={}
    masked = f32[$H,$N] select(mask, x, zeros)
    part = f32[$N] reduce(masked, z), dimensions={0}, to_apply=sum
    ROOT r = f32[$N] all-reduce(part), OVER_X, to_apply=sum })";
  EXPECT_THAT(Compare(kWhole, kParts), IsHarmless());
  EXPECT_THAT(Compare(kWhole, kParts, {{"reduce(masked", "reduce(x"}}),
              Is(kMiscompile, ""));
  EXPECT_THAT(Compare(kWhole, kParts,
                      {{"select(mask, x, zeros)",
                        "multiply(x, f32[$H,$N] convert(mask))"}}),
              Is(kMiscompile, "nan in the padding"));
}

TEST_P(DevicesTest, ACollectiveInABranchThatSomeDevicesSkipCannotComplete) {
  constexpr std::string_view kBranches = R"(
    same { ROOT v = f32[$H,$H] parameter(0) }
    summed { ROOT j = f32[$H,$H] all-reduce(f32[$H,$H] parameter(0)), OVER_Y, to_apply=sum }
    ENTRY main_spmd { x = f32[$H,$H] parameter(0), BOTH
      p = pred[] compare(u32[] partition-id(), u32[] constant(0)), direction=EQ
      a = f32[$H,$H] all-reduce(x), OVER_Y, to_apply=sum
      ROOT r = f32[$H,$H] conditional(p, a, x), true_computation=same, false_computation=same })";
  EXPECT_THAT(Compare(kBranches, kBranches,
                      {{"(p, a, x), true_computation=same",
                        "(p, x, x), true_computation=summed"}}),
              Is(kInvalid, "cannot complete"));
}

TEST_P(DevicesTest, EachDeviceKeepsTheShardThatItWasPromised) {
  constexpr std::string_view kWhole =
      "ENTRY main { x = f32[$N,$N] parameter(0), ROWS ROOT n = f32[$N,$N] "
      "negate(x), ROWS }";
  constexpr std::string_view kParts =
      "ENTRY main_spmd { x = f32[$H,$N] parameter(0), ROWS ROOT n = f32[$H,$N] "
      "negate(x), ROWS }";
  const Edits other_rows = {{"negate(x), ROWS", "negate(x), ROWS_BY_Y"}};
  EXPECT_THAT(Compare(kWhole, kParts), IsHarmless());
  EXPECT_THAT(Compare(kWhole, kParts, other_rows),
              Is(kInconclusive, "other shards"));
  EXPECT_THAT(Compare(kParts, kParts, other_rows),
              Is(kInconclusive, "the sharding of n"));
  EXPECT_THAT(Compare(kWhole, kParts, {{"$H", "$N"}}),
              Is(kInvalid, "does not make"));
}

TEST_P(DevicesTest, ThePartitionerMayKnowThatShardsAreAlike) {
  constexpr std::string_view kWhole =
      R"(ENTRY main { x = f32[$N] parameter(0), sharding={replicated}
    b = f32[$N,$N] broadcast(x), dimensions={1}, ROWS
    t = f32[$N,$N] tanh(b), ROWS
    y = f32[$N,$N] parameter(1), ROWS_BY_Y
    ROOT r = f32[$N,$N] multiply(t, y), ROWS_BY_Y })";
  constexpr std::string_view kParts =
      R"(ENTRY main_spmd { x = f32[$N] parameter(0), sharding={replicated}
    b = f32[$H,$N] broadcast(x), dimensions={1}, ROWS
    t = f32[$H,$N] tanh(b), ROWS
    y = f32[$H,$N] parameter(1), ROWS_BY_Y
    ROOT r = f32[$H,$N] multiply(t, y), ROWS_BY_Y })";
  EXPECT_LE(Compare(kWhole, kParts).verdict, kInconclusive);
}

TEST_P(DevicesTest, ALoopIsMatchedTripByTrip) {
  const auto loop = [](std::string_view state, std::string_view weights,
                       std::string_view trip, std::string_view name) {
    return absl::StrReplaceAll(
        R"(
      test { s = STATE parameter(0) i = s32[] get-tuple-element(s), index=0
        ROOT c = pred[] compare(i, s32[] constant(3)), direction=LT }
      trip { s = STATE parameter(0) i = s32[] get-tuple-element(s), index=0
        x = get-tuple-element(s), index=1 w = get-tuple-element(s), index=2 TRIP
        ROOT n = STATE tuple(s32[] add(i, s32[] constant(1)), tanh(d), w) }
      ENTRY NAME { x = X parameter(0), ROWS w = W parameter(1), ROWS_BY_Y
        l = STATE while(STATE tuple(s32[] constant(0), x, w)), condition=test, body=trip,
            sharding={{replicated}, {devices=[2,1,2]<=[4] last_tile_dim_replicate},
                      {devices=[2,1,2]<=[2,2]T(1,0) last_tile_dim_replicate}}
        ROOT r = X get-tuple-element(l), index=1, ROWS })",
        {{"STATE", absl::StrCat("(s32[], ", state, ", ", weights, ")")},
         {" X ", absl::StrCat(" ", state, " ")},
         {" W ", absl::StrCat(" ", weights, " ")},
         {"TRIP", trip},
         {"NAME", name}});
  };
  const std::string whole = loop("f32[$N,$N]", "f32[$N,$N]",
                                 "d = f32[$N,$N] dot(x, w), MATMUL", "main");
  const std::string parts = loop("f32[$H,$N]", "f32[$H,$N]", R"(
      g = f32[$N,$N] all-gather(w), dimensions={0}, OVER_Y
      d = f32[$H,$N] dot(x, g), MATMUL)",
                                 "main_spmd");
  EXPECT_THAT(Compare(whole, parts), IsHarmless());
  EXPECT_THAT(Compare(whole, parts, {{"OVER_Y", "OVER_X"}}),
              Is(kMiscompile, ""));
  EXPECT_THAT(Compare(whole, parts, {{"constant(3)", "constant(2)"}}),
              testing::Not(IsHarmless()));
}

TEST_P(DevicesTest, ShardsThatNoShardingGivesAreInvalid) {
  EXPECT_THAT(
      Compare("ENTRY main { ROOT x = f32[$N,$N] parameter(0), ROWS }",
              "ENTRY main_spmd { ROOT x = f32[$N,$H] parameter(0), ROWS }"),
      Is(kInvalid, "does not make"));
}

constexpr std::string_view kTwoSums = R"(ENTRY main_spmd {
  x = f32[$H,$H] parameter(0), BOTH
  y = f32[$H,$H] parameter(1), BOTH
  a = f32[$H,$H] all-reduce(x), OVER_Y, to_apply=sum
  b = f32[$H,$H] all-reduce(y), OVER_Y, to_apply=sum
  ROOT r = f32[$H,$H] add(a, b) })";

TEST_P(DevicesTest, CombinedAndAsynchronousCollectivesAreTheSame) {
  EXPECT_TRUE(Compare(kTwoSums, R"(ENTRY main_spmd {
    x = f32[$H,$H] parameter(0), BOTH
    y = f32[$H,$H] parameter(1), BOTH
    s = (f32[$H,$H], f32[$H,$H]) all-reduce-start(y, x), OVER_Y, to_apply=sum
    d = (f32[$H,$H], f32[$H,$H]) all-reduce-done(s)
    a = f32[$H,$H] get-tuple-element(d), index=1 b = f32[$H,$H] get-tuple-element(d), index=0
    ROOT r = f32[$H,$H] add(a, b) })")
                  .proved);
}

TEST_P(DevicesTest, ACollectiveThatMovesIsJudged) {
  constexpr std::string_view kOneSum = R"(ENTRY main_spmd {
    x = f32[$H,$H] parameter(0), BOTH
    y = f32[$H,$H] parameter(1), BOTH
    ROOT r = f32[$H,$H] all-reduce(f32[$H,$H] add(x, y)), OVER_Y, to_apply=sum })";
  EXPECT_THAT(Compare(kTwoSums, kOneSum), IsHarmless());
  EXPECT_THAT(Compare(kTwoSums, kOneSum, {{"OVER_Y", "OVER_X"}}),
              Is(kMiscompile, "on device"));
}

TEST_P(DevicesTest, APassMayUseWhatIsReplicatedAndNoMore) {
  constexpr std::string_view kSummed =
      R"(ENTRY main_spmd { x = f32[$H,$N] parameter(0), ROWS
    n = f32[$H,$N] tanh(x) ROOT r = f32[$H,$N] all-reduce(n), OVER_Y, to_apply=sum })";
  constexpr std::string_view kDoubled =
      R"(ENTRY main_spmd { x = f32[$H,$N] parameter(0), ROWS
    n = f32[$H,$N] tanh(x) ROOT r = f32[$H,$N] add(n, n) })";
  EXPECT_THAT(Compare(kSummed, kDoubled), IsHarmless());
  EXPECT_THAT(
      Compare(absl::StrReplaceAll(kSummed, {{"OVER_Y", "OVER_X"}}), kDoubled),
      Is(kMiscompile, "on device"));
}

TEST_P(DevicesTest, ADevicesIdIsNoConstant) {
  constexpr std::string_view kScaled =
      R"(ENTRY main_spmd { x = f32[$H,$H] parameter(0), BOTH
    id = u32[] partition-id() c = f32[] convert(id)
    b = f32[$H,$H] broadcast(c), dimensions={}
    ROOT r = f32[$H,$H] add(x, b) })";
  EXPECT_THAT(Compare(kScaled, kScaled,
                      {{"convert(id)",
                        "convert(u32[] minimum(id, u32[] constant(3)))"}}),
              IsHarmless());
  EXPECT_THAT(Compare(kScaled, kScaled,
                      {{"convert(id)",
                        "convert(u32[] minimum(id, u32[] constant(2)))"}}),
              Is(kMiscompile, "on device 3"));
}

TEST(UnsaidShardingTest, IsNoFault) {
  const std::unique_ptr<Module> whole =
      MustParse(R"(HloModule m, num_partitions=2
    ENTRY main { x = f32[8] parameter(0), sharding={devices=[2]<=[2]} ROOT r = negate(x) })");
  const auto verdict = [&](std::string_view root) {
    return Judge(*whole,
                 *MustParse(absl::StrCat(R"(HloModule m, num_partitions=2
      ENTRY main_spmd { x = f32[4] parameter(0), sharding={devices=[2]<=[2]} ROOT r = )",
                                         root, "}")))
        .verdict;
  };
  EXPECT_EQ(verdict("negate(x)"), kInconclusive);
  EXPECT_EQ(verdict("s32[4] convert(x)"), kInvalid);
}

}  // namespace
}  // namespace hlocheck
