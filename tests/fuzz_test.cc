// `fuzz`, `reduce` and `report`, end to end, with commands for passes.
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/shell_test_base.h"

namespace hlocheck {
namespace {

using ::nlohmann::json;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::SizeIs;

constexpr std::string_view kFuzz =
    "hlocheck fuzz --ops add,xor,maximum,popcnt,slice,tuple --types s32,u8 "
    "--count 40 --jobs 2 ";
constexpr std::string_view kXorAsOr = "--pass-cmd \"sed 's/ xor(/ or(/'\" ";

class FuzzTest : public ShellTest {
 protected:
  template <typename... Words>
  Ran Fuzz(const Words&... words) const {
    return Shell(absl::StrCat(kFuzz, words...));
  }

  void ExpectSmallAndReplayable(const json& finding) const {
    const std::string path = finding["path"];
    EXPECT_LE(std::stoi(Shell("grep -c ' = ' " + path + "/before.hlo").out), 8);
    const Ran replay = Shell(finding["replay"].get<std::string>() + " --json");
    EXPECT_EQ(replay.status, 1) << replay.err;
    EXPECT_EQ(replay.json()["verdict"], finding["verdict"]);
  }
};

TEST_F(FuzzTest, TwoFaultsAmongSoundChangesGiveTwoFindings) {
  Write("faulty.sed", R"(s/ xor(/ or(/
      s/ maximum(/ minimum(/
      s/ add(\([^,]*\), \([^,]*\))/ add(\2, \1)/)");
  const Ran ran = Fuzz("--pass-cmd 'sed -f faulty.sed' --json");
  EXPECT_EQ(ran.status, 1) << ran.err;
  const json findings = ran.json()["findings"];
  EXPECT_THAT(findings, SizeIs(2));
  for (const json& finding : findings) ExpectSmallAndReplayable(finding);
}

TEST_F(FuzzTest, ASoundRunSaysWhatItDidNotExercise) {
  const Ran ran = Fuzz("--passes algsimp --out out");
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  EXPECT_THAT(ran.out, AllOf(HasSubstr("rules never fired"),
                             HasSubstr("ops never reached: abs, "),
                             HasSubstr("types never reached: pred, ")));
  const json report = Shell("hlocheck report out --json").json();
  EXPECT_EQ(report["modules"], 40);
  EXPECT_THAT(report["not_exercised"]["ops"], Contains("dot"));
}

TEST_F(FuzzTest, ACommandThatSometimesDiesIsOneFinding) {
  const Ran ran = Fuzz(
      "--json --pass-cmd 'if grep popcnt {} >&2; then exit 9; fi; cat {}'");
  const json findings = ran.json()["findings"];
  ASSERT_THAT(findings, SizeIs(1));
  EXPECT_EQ(findings[0]["verdict"], "crash");
  EXPECT_THAT(findings[0]["standard_error"].get<std::string>(),
              HasSubstr("popcnt"));
  ExpectSmallAndReplayable(findings[0]);
}

TEST_F(FuzzTest, TheTimeEndsARunAndTheNextOneResumes) {
  const std::string command =
      "hlocheck fuzz --passes dce --time 0.2 --jobs 1 --out out --json";
  const int64_t first = Shell(command).json()["modules"];
  const Ran second = Shell(command);
  EXPECT_THAT(second.err, HasSubstr("Resuming out"));
  EXPECT_GT(second.json()["modules"], first);
}

TEST_F(FuzzTest, WithoutAFolderEachRunStartsAfresh) {
  EXPECT_NE(Fuzz("--passes dce --json").json()["campaigns"][0]["path"],
            Fuzz("--passes dce --json").json()["campaigns"][0]["path"]);
}

TEST_F(FuzzTest, BazelsShardsMergeWithRepeatsFolded) {
  for (const char* index : {"0", "1"}) {
    Shell(absl::StrCat("TEST_SHARD_INDEX=", index,
                       " TEST_TOTAL_SHARDS=2 TEST_SHARD_STATUS_FILE=sharded ",
                       kFuzz, kXorAsOr, "--out shards/", index));
  }
  EXPECT_EQ(Shell("test -f sharded").status, 0);
  const Ran merged = Shell("hlocheck report shards --json");
  EXPECT_EQ(merged.status, 1);
  const json whole = Fuzz(kXorAsOr, "--json").json();
  EXPECT_EQ(merged.json()["passes"], whole["passes"]);
  ASSERT_THAT(merged.json()["findings"], SizeIs(1));
  EXPECT_EQ(merged.json()["findings"][0]["count"],
            whole["findings"][0]["count"]);
}

TEST_F(FuzzTest, ReduceShrinksAProgramAndThenAFinding) {
  const std::string pass = " --pass-cmd \"sed 's/ tanh(/ sine(/'\" --json";
  const json partly =
      Shell(
          "hlocheck reduce $CORPUS/examples/lstm_scan_grad.hlo --max-tries 3" +
          pass)
          .json();
  EXPECT_LT(partly["instructions"], partly["instructions_before"]);
  const json checked =
      Shell("hlocheck check $CORPUS/examples/lstm_scan_grad.hlo" + pass).json();
  const std::string again =
      "hlocheck reduce " + checked["findings"][0]["path"].get<std::string>();
  EXPECT_THAT(Shell(again).err, HasSubstr("to run it, add --pass-cmd"));
  const Ran fully = Shell(again + pass);
  EXPECT_EQ(fully.status, 1) << fully.err;
  EXPECT_EQ(fully.json()["instructions"], 2);
  ExpectSmallAndReplayable(fully.json()["findings"][0]);
}

TEST_F(FuzzTest, ReduceStartsFromTheRegionOfAModuleTooLargeToRun) {
  Write("m.hlo",
        "ENTRY e { x = f32[131072,131072] parameter(0) ROOT r = "
        "negate(tanh(x)) }");
  const Ran ran = Shell(
      "hlocheck reduce m.hlo --pass-cmd \"sed 's/ tanh(/ sine(/'\" --json");
  EXPECT_EQ(ran.json()["instructions"], 2) << ran.err;
}

TEST_F(FuzzTest, BadUsageNamesItsCause) {
  Write("id.hlo", "ENTRY e { ROOT x = f32[] parameter(0) }");
  const struct {
    const char* arguments;
    const char* message;
  } cases[] = {
      {"fuzz --pass-cmd ./missing", "cannot start the command"},
      {"fuzz --pass-cmd 'echo no licence >&2; exit 1'", "no licence"},
      {"fuzz --pass-cmd 'echo nonsense'", "failed on every one of"},
      {"fuzz --pass-cmd 'sleep 9' --pass-timeout 0.05", "did not finish"},
      {"fuzz --shard 3/2", "is not a shard"},
      {"fuzz --inputs 0", "nothing to compare"},
      {"fuzz --out id.hlo", "id.hlo"},
      {"reduce id.hlo", "nothing to shrink"},
      {"report missing", "missing"},
      {"report .", "holds no campaign and no finding"},
  };
  for (const auto& [arguments, message] : cases) {
    const Ran ran = Shell(absl::StrCat("hlocheck ", arguments));
    EXPECT_EQ(ran.status, 2) << arguments;
    EXPECT_THAT(ran.err, HasSubstr(message)) << arguments;
  }
}

}  // namespace
}  // namespace hlocheck
