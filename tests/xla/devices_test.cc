// Collectives and shardings, against XLA's CPU devices.
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/shell_test_base.h"

namespace hlocheck {
namespace {

using Json = nlohmann::json;

class XlaDevicesTest : public ShellTest {
 protected:
  Ran Xla(std::string_view arguments) const {
    return Shell(absl::StrCat("hlocheck ", arguments,
                              " --json --xla --python \"$XLA_PYTHON\""));
  }

  // The code must have run, and have given what the interpreter does.
  void ExpectTheSameAsXla(std::string_view header,
                          std::string_view body) const {
    Write("m.hlo", absl::StrCat("HloModule m, ", header, R"(
      sum { a = s32[] parameter(0) b = s32[] parameter(1) ROOT s = s32[] add(a, b) }
      ENTRY e { )",
                                body, " }"));
    const Ran ran = Xla("check m.hlo --inputs 3");
    EXPECT_EQ(ran.status, 0) << body << ran.out << ran.err;
    const Json code = ran.json().at("passes").back();
    EXPECT_EQ(code["name"], "codegen");
    EXPECT_GT(code["inputs"], 0) << body;
  }
};

TEST_F(XlaDevicesTest, EachCollectiveAmongReplicas) {
  ExpectTheSameAsXla("replica_count=4", R"(x = s32[4] parameter(0)
    a = s32[4] all-reduce(x), replica_groups={{0,3},{2,1}}, to_apply=sum
    g = s32[8] all-gather(x), replica_groups={{3,0},{1,2}}, dimensions={0}
    s = s32[2] reduce-scatter(x), replica_groups={{1,0},{2,3}}, dimensions={0}, to_apply=sum
    t = s32[4] all-to-all(x), replica_groups={{2,0,1,3}}, dimensions={0}
    p = s32[4] collective-permute(x), source_target_pairs={{0,2},{2,1}}
    i = u32[] replica-id()
    ROOT r = tuple(a, g, s, t, p, i))");
}

TEST_F(XlaDevicesTest, EachModeOfAChannel) {
  ExpectTheSameAsXla("replica_count=2, num_partitions=2",
                     R"(x = s32[2] parameter(0)
    a = s32[4] all-gather(x), replica_groups={{1,0}}, dimensions={0}
    b = s32[8] all-gather(x), replica_groups={{1,0}}, dimensions={0}, channel_id=1
    c = s32[4] all-gather(x), replica_groups={{0,3},{2,1}}, dimensions={0}, channel_id=2, use_global_device_ids=true
    d = s32[2] all-to-all(x), replica_groups={{1,0}}, dimensions={0}, channel_id=3
    p = s32[2] collective-permute(x), source_target_pairs={{0,1}}, channel_id=4
    i = u32[] partition-id()
    ROOT r = tuple(a, b, c, d, p, i))");
}

TEST_F(XlaDevicesTest, ThePartitionerWithAnUnevenSum) {
  ExpectTheSameAsXla("num_partitions=4", R"(
    x = s32[4,7] parameter(0), sharding={devices=[4,1]<=[4]}
    y = s32[7,3] parameter(1)
    s = s32[4,7] custom-call(x), custom_call_target="Sharding", sharding={devices=[2,2]<=[4]}
    ROOT d = s32[4,3] dot(s, y), lhs_contracting_dims={1}, rhs_contracting_dims={0})");
}

TEST_F(XlaDevicesTest, ACampaignJudgesThePartitioner) {
  const Json result =
      Xla("fuzz --devices 4 --ops add,dot,transpose,tuple --types s32 --count "
          "20 --out a")
          .json();
  int64_t changed = 0;
  for (const Json& pass : result.at("passes")) {
    if (pass["name"] == "spmd-partitioning") changed = pass["changed"];
  }
  EXPECT_GT(changed, 0);
}

}  // namespace
}  // namespace hlocheck
