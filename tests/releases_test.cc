// What each release stored, in tests/releases, opens whole. Never edit it.
#include <filesystem>
#include <string>

#include "absl/strings/str_cat.h"
#include "base/shell.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/shell_test_base.h"

namespace hlocheck {
namespace {

using ::nlohmann::json;
using ::testing::HasSubstr;
using ::testing::SizeIs;

class Release010Test : public ShellTest {
 protected:
  Release010Test() {
    Shell(absl::StrCat(
        "cp -rL ",
        ShellQuote(std::filesystem::absolute("tests/releases/0.1.0").string()),
        "/. . && chmod -R u+w ."));
  }

  json Stored(const std::string& file) const {
    return Shell("cat " + file).json();
  }

  // Each key that was stored has its value still, and the finding replays.
  void ExpectWhole(const json& finding) const {
    const json stored =
        Stored(finding["path"].get<std::string>() + "/finding.json");
    for (const auto& [key, value] : stored.items()) {
      if (key != "replay" && key != "fault")
        EXPECT_EQ(finding[key], value) << key;
    }
    const Ran replay = Shell(finding["replay"].get<std::string>() + " --json");
    EXPECT_EQ(replay.json()["verdict"], stored["verdict"]) << replay.err;
  }
};

constexpr char kStoredCommand[] =
    "hlocheck fuzz --ops compare,xor,add --types s32,pred --jobs 1 "
    "--pass-cmd \"sed -e s/direction=GE/direction=LT/ -e 's/ xor(/ or(/'\" "
    "--suppress known.txt ";

TEST_F(Release010Test, AFindingOfAnAudit) {
  const json findings =
      Shell("hlocheck report audit --json").json()["findings"];
  ASSERT_THAT(findings, SizeIs(1));
  ExpectWhole(findings[0]);
  EXPECT_THAT(Shell("hlocheck report audit/*").out, HasSubstr("```python"));
}

TEST_F(Release010Test, ACampaign) {
  const Ran ran = Shell("hlocheck report campaign --json --out r.html");
  EXPECT_EQ(ran.status, 1) << ran.err;
  const json report = ran.json();
  const json stored = Stored("campaign/campaign.json");
  EXPECT_EQ(report["modules"], stored["modules"]);
  EXPECT_EQ(report["suppressed"], 7);
  for (const auto& [key, value] : stored["settings"].items())
    EXPECT_EQ(report["campaigns"][0]["settings"][key], value);
  for (const auto& [key, value] : stored["passes"][0].items())
    EXPECT_EQ(report["passes"][0][key], value) << key;
  ASSERT_THAT(report["findings"], SizeIs(1));
  ExpectWhole(report["findings"][0]);
}

TEST_F(Release010Test, ACampaignIsABaselineButIsNotResumed) {
  const std::string before = Shell("cat campaign/campaign.json").out;
  const Ran resumed =
      Shell(absl::StrCat(kStoredCommand, "--count 50 --out campaign"));
  EXPECT_EQ(resumed.status, 2);
  EXPECT_THAT(resumed.err, HasSubstr("hlocheck 0.1.0"));
  EXPECT_EQ(Shell("cat campaign/campaign.json").out, before);
  const Ran later =
      Shell(absl::StrCat(kStoredCommand, "--count 40 --baseline campaign"));
  EXPECT_EQ(later.status, 0) << later.out;
}

TEST_F(Release010Test, ASuppressionFile) {
  const json report =
      Shell(absl::StrCat(kStoredCommand, "--count 40 --json")).json();
  EXPECT_GT(report["suppressed"], 0);
  ASSERT_THAT(report["findings"], SizeIs(1));
  EXPECT_EQ(report["findings"][0]["fault"], "command miscompile: xor to or");
}

}  // namespace
}  // namespace hlocheck
