// What each device gets. tests/xla holds the collectives to XLA's own runtime.
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/status_macros.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "hlo/testing/parse.h"
#include "hlo/verifier/verifier.h"
#include "interpreter/devices/signature.h"
#include "interpreter/interpreter.h"

namespace hlocheck::devices {
namespace {

using testing::HasSubstr;

constexpr std::string_view kSum = R"(sum {
  a = s32[] parameter(0) b = s32[] parameter(1) ROOT s = s32[] add(a, b) })";

// 0, 1, 2, ... in row-major order.
Literal Counting(const Shape& shape) {
  Literal array(shape);
  for (int64_t i = 0; i < array.size(); ++i) array.SetInt(i, i);
  return array;
}

// The elements of each output, or the error.
std::string Describe(const absl::StatusOr<Literal>& result) {
  if (!result.ok()) return std::string(result.status().message());
  std::vector<std::string> outputs;
  for (const Literal& leaf : result->Leaves())
    outputs.push_back(absl::StrJoin(leaf.data<int64_t>(), " "));
  return absl::StrJoin(outputs, "; ");
}

absl::StatusOr<Literal> RunByDevice(const Module& module) {
  ASSIGN_OR_RETURN(const Signature signature, Signature::PerDevice(module));
  ASSIGN_OR_RETURN(const auto plain, OnOneDevice(module, signature));
  RETURN_IF_ERROR(Verify(*plain));
  std::vector<Literal> arguments;
  for (const Shape& shape : ArgumentShapes(module, signature))
    arguments.push_back(Counting(shape));
  return Evaluate(*plain, arguments);
}

// Device d has {2d, 2d + 1} for x.
std::string RunOn(std::string_view header, std::string_view body,
                  std::string_view callees = "") {
  return Describe(RunByDevice(*MustParse(
      absl::StrCat("HloModule m, ", header, "\n", kSum, callees,
                   "ENTRY e { x = s32[2] parameter(0)\n", body, "}"))));
}

std::string OnFour(std::string_view body, std::string_view callees = "") {
  return RunOn("num_partitions=4", body, callees);
}

TEST(CollectivesTest, EachSpellingOfGroupsMeansTheSame) {
  for (const std::string_view groups :
       {"{{0,2},{1,3}}", "[2,2]<=[2,2]T(1,0)", "mesh['a'=2,'b'=2] {'a'}"}) {
    EXPECT_EQ(OnFour(absl::StrCat("r = s32[2] all-reduce(x), channel_id=1, "
                                  "use_global_device_ids=true, to_apply=sum, "
                                  "replica_groups=",
                                  groups)),
              "4 6 8 10 4 6 8 10");
  }
}

TEST(CollectivesTest, TheChannelSaysWhatTheNumbersAre) {
  const auto gather = [](int64_t size, std::string_view attributes) {
    return RunOn(
        "replica_count=2, num_partitions=2",
        absl::StrCat("s = s32[1] slice(x), slice={[0:1]} r = s32[", size,
                     "] all-gather(s), dimensions={0}, ", attributes));
  };
  EXPECT_EQ(gather(2, "replica_groups={{1,0}}"), "4 0 6 2 4 0 6 2");
  EXPECT_EQ(gather(2, "replica_groups={{0},{1}}, channel_id=1"),
            "0 2 0 2 4 6 4 6");
  EXPECT_EQ(gather(2,
                   "replica_groups={{0,3},{2,1}}, channel_id=1, "
                   "use_global_device_ids=true"),
            "0 6 4 2 4 2 0 6");
  EXPECT_EQ(RunOn("replica_count=2, num_partitions=2",
                  "r = s32[2] collective-permute(x), channel_id=1, "
                  "source_target_pairs={{0,1}}"),
            "0 0 0 1 0 0 4 5");
}

TEST(CollectivesTest, MoveAndFoldData) {
  constexpr std::string_view kPairs =
      "channel_id=1, replica_groups={{1,0},{2,3}}";
  EXPECT_EQ(OnFour(absl::StrCat("r = s32[1] reduce-scatter(x), dimensions={0}, "
                                "use_global_device_ids=true, to_apply=sum, ",
                                kPairs)),
            "4 2 10 12");
  EXPECT_EQ(OnFour(absl::StrCat("r = s32[2] all-to-all(x), dimensions={0}, ",
                                kPairs)),
            "3 1 2 0 4 6 5 7");
  EXPECT_EQ(OnFour(absl::StrCat("n = s32[2] negate(x) "
                                "r = (s32[2], s32[2]) all-to-all(x, n), ",
                                kPairs)),
            "-2 -3 2 3 4 5 -4 -5; 0 -1 0 1 6 7 -6 -7");
  EXPECT_EQ(OnFour("r = s32[2] collective-broadcast(x), channel_id=1, "
                   "replica_groups={{3,0}}"),
            "6 7 0 0 0 0 6 7");
}

TEST(CollectivesTest, RaggedAllToAllWritesWhereTheSenderSays) {
  // Device 0 keeps its second row and sends its first; device 1 sends both.
  EXPECT_EQ(RunOn("replica_count=2", R"(
    out = s32[3] constant({-1, -1, -1}) id = u32[] replica-id() z = u32[] constant(0)
    table = s32[2,8] constant({{1,0, 1,1, 0,2, 1,2}, {0,0, 2,0, 1,0, 1,0}})
    row = s32[1,8] dynamic-slice(table, id, z), dynamic_slice_sizes={1,8}
    own = s32[8] reshape(row)
    from = s32[2] slice(own), slice={[0:2]} sent = s32[2] slice(own), slice={[2:4]}
    to = s32[2] slice(own), slice={[4:6]} got = s32[2] slice(own), slice={[6:8]}
    r = s32[3] ragged-all-to-all(x, out, from, sent, to, got), replica_groups={{0,1}})"),
            "1 2 3 -1 -1 0");
}

TEST(CollectivesTest, AsynchronousFormsGiveTheSame) {
  EXPECT_EQ(RunOn("replica_count=2", R"(
    a = s32[2] all-reduce-start(x), replica_groups={}, to_apply=sum
    g = (s32[2], s32[4]) all-gather-start(x), dimensions={0}, replica_groups={}
    p = (s32[2], s32[2], u32[], u32[]) collective-permute-start(x), source_target_pairs={{1,0}}
    s = ((s32[2]), s32[1]) reduce-scatter-start(x), dimensions={0}, replica_groups={}, to_apply=sum
    ad = s32[2] all-reduce-done(a) gd = s32[4] all-gather-done(g)
    pd = s32[2] collective-permute-done(p) sd = s32[1] reduce-scatter-done(s)
    r = (s32[2], s32[4], s32[2], s32[1]) tuple(ad, gd, pd, sd))"),
            "2 4 2 4; 0 1 2 3 0 1 2 3; 2 3 0 0; 2 4");
}

TEST(CollectivesTest, ARecvGetsWhatALaterSendGives) {
  const auto transfer = [](std::string_view sent_to) {
    return OnFour(absl::StrCat(R"(t = token[] after-all()
      v = (s32[2], u32[], token[]) recv(t), channel_id=1,
          frontend_attributes={_xla_send_recv_source_target_pairs={{0,1},{1,2}}}
      d = (s32[2], token[]) recv-done(v), channel_id=1
      s = (s32[2], u32[], token[]) send(x, t), channel_id=1,
          frontend_attributes={_xla_send_recv_source_target_pairs=)",
                               sent_to, R"(}
      e = token[] send-done(s), channel_id=1
      ROOT r = s32[2] get-tuple-element(d), index=0)"));
  };
  EXPECT_EQ(transfer("{{0,1},{1,2}}"), "0 0 0 1 2 3 0 0");
  EXPECT_THAT(transfer("{{0,1}}"), HasSubstr("v cannot complete"));
}

TEST(CollectivesTest, AHeaderWithNoCountTakesItFromTheGroups) {
  EXPECT_EQ(
      RunOn(
          "is_scheduled=true",
          "r = s32[2] all-reduce(x), channel_id=1, replica_groups=[1,3]<=[3], "
          "use_global_device_ids=true, to_apply=sum"),
      "6 9 6 9 6 9");
}

TEST(CollectivesTest, GroupsMustFitTheDevices) {
  EXPECT_THAT(OnFour("r = s32[2] collective-broadcast(x), channel_id=1, "
                     "replica_groups={{0,7}}"),
              HasSubstr("r names device 7, but there are 4"));
}

// Doubles the state, with a collective, while its first element is below 20.
std::string Loop(std::string_view groups) {
  return OnFour(
      "r = s32[2] while(s32[2] add(x, s32[2] constant({1, 1}))), "
      "condition=test, body=trip",
      absl::StrCat(R"(
    test { s = s32[2] parameter(0) h = s32[1] slice(s), slice={[0:1]}
           f = s32[] reshape(h)
           ROOT c = pred[] compare(f, s32[] constant(20)), direction=LT }
    trip { s = s32[2] parameter(0)
           a = s32[2] all-reduce(s), channel_id=1, use_global_device_ids=true,
               to_apply=sum, replica_groups=)",
                   groups, R"(
           ROOT n = s32[2] add(a, a) })"));
}

TEST(ControlFlowTest, DevicesThatDoNotMeetMakeTheirOwnTrips) {
  EXPECT_EQ(Loop("{{0},{1},{2},{3}}"), "32 64 24 32 20 24 28 32");
  EXPECT_EQ(Loop("{{0,1},{2,3}}"), "32 48 32 48 24 28 24 28");
}

TEST(ControlFlowTest, ACollectiveThatSomeDevicesSkipIsAnError) {
  const auto branch = [](std::string_view selector, std::string_view groups) {
    return OnFour(
        absl::StrCat("h = s32[1] slice(x), slice={[0:1]} i = ", selector, R"(
        p = pred[] compare(i, s32[] constant(2)), direction=LT
        r = s32[2] conditional(p, x, x), true_computation=meet, false_computation=skip)"),
        absl::StrCat(R"(skip { ROOT s = s32[2] parameter(0) }
        meet { s = s32[2] parameter(0) ROOT joint = s32[2] all-reduce(s), channel_id=1,
               use_global_device_ids=true, to_apply=sum, replica_groups=)",
                     groups, "}"));
  };
  constexpr std::string_view kId = "s32[] convert(u32[] partition-id())";
  constexpr std::string_view kData = "s32[] reshape(h)";
  EXPECT_EQ(branch(kId, "{{0,1},{2,3}}"), "2 4 2 4 4 5 6 7");
  EXPECT_THAT(branch(kId, "{{0,2},{1,3}}"), HasSubstr("cannot complete"));
  EXPECT_THAT(branch(kData, "{{0,1},{2,3}}"), HasSubstr("joint"));
}

std::string RunWhole(std::string_view text, const Shape& shape) {
  const std::string whole =
      absl::StrReplaceAll(text, {{"ENTRY", absl::StrCat(kSum, " ENTRY")}});
  return Describe(Evaluate(*MustParse(whole), {Counting(shape)}));
}

TEST(WholeArraysTest, ShardingsSplitAndJoinThem) {
  constexpr std::string_view kAddId = R"(HloModule m, num_partitions=4
    ENTRY main_spmd { x = s32[1,2] parameter(0), sharding={devices=[2,1,2]<=[2,2]T(1,0) last_tile_dim_replicate}
      i = s32[1,2] broadcast(s32[] convert(u32[] partition-id())), dimensions={}
      ROOT r = s32[1,2] add(x, i), sharding={devices=[2,2]<=[4]} })";
  EXPECT_EQ(RunWhole(kAddId, Shape(ElementType::kS32, {2, 2})),
            "0 1 3 4 2 3 5 6");
  // One device's arguments go to each.
  EXPECT_EQ(RunWhole(kAddId, Shape(ElementType::kS32, {1, 2})),
            "0 1 1 2 2 3 3 4");
  EXPECT_THAT(RunWhole(kAddId, Shape(ElementType::kS32, {5})),
              HasSubstr("takes (s32[2,2])"));
}

TEST(WholeArraysTest, BothSpellingsOfAShardMapAgree) {
  constexpr std::string_view kBody = R"(
      a = s32[2] all-reduce(l), channel_id=1, replica_groups={{0,2},{1,3}},
          use_global_device_ids=true, to_apply=sum)";
  const Shape whole(ElementType::kS32, {4});
  EXPECT_EQ(RunWhole(absl::StrCat(R"(HloModule m, num_partitions=4,
      frontend_attributes={xla.sdy.meshes={mesh = #sdy.mesh<["x"=2, "y"=2]>}}
    ENTRY e { x = s32[4] parameter(0)
      l = s32[2] custom-call(x), custom_call_target="xla.sdy.GlobalToLocalShape",
          frontend_attributes={xla.sdy.manual_axes="#sdy<manual_axes{\"x\"}>",
          xla.sdy.in_shardings="#sdy.sharding_per_value<[<@mesh, [{\"x\", \"y\", ?}]>]>"})",
                                  kBody, R"(
      ROOT r = s32[4] custom-call(a), custom_call_target="xla.sdy.LocalToGlobalShape",
          frontend_attributes={xla.sdy.manual_axes="#sdy<manual_axes{\"x\"}>",
          xla.sdy.out_shardings="#sdy.sharding_per_value<[<@mesh, [{\"x\"}]>]>"} })"),
                     whole),
            "2 4 2 4");
  EXPECT_EQ(RunWhole(absl::StrCat(R"(HloModule m, num_partitions=4
    ENTRY e { x = s32[4] parameter(0), sharding={devices=[4]<=[4]}
      l = s32[2] custom-call(x), custom_call_target="SPMDFullToShardShape",
          sharding={devices=[2,2]<=[2,2]T(1,0) last_tile_dims={manual}})",
                                  kBody, R"(
      ROOT r = s32[4] custom-call(a), custom_call_target="SPMDShardToFullShape",
          sharding={devices=[4]<=[4]} })"),
                     whole),
            "2 4 2 4");
}

TEST(CostTest, DevicesThatDoTheSameShareIt) {
  const std::unique_ptr<Module> module =
      MustParse(R"(HloModule m, num_partitions=512
    ENTRY main_spmd { x = f32[8] parameter(0), sharding={replicated}
      y = f32[8] tanh(x) ROOT z = f32[8] multiply(x, y), sharding={replicated} })");
  EXPECT_EQ(
      OnOneDevice(*module, *Signature::Of(*module)).value()->InstructionCount(),
      3);
}

}  // namespace
}  // namespace hlocheck::devices
