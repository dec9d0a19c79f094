// Campaigns from night to night: merging, resuming, suppressions and baselines.
#include <string>
#include <string_view>
#include <vector>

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
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;
using ::testing::StartsWith;
using ::testing::UnorderedElementsAre;

constexpr char kSound[] = R"(s/ add(\([^,]*\), \([^,]*\))/ add(\2, \1)/)";
constexpr char kGeToLt[] = "s/direction=GE/direction=LT/";
constexpr char kEqToLe[] = "s/direction=EQ/direction=LE/";
constexpr char kGeFault[] = "command miscompile: attribute direction GE to LT";
constexpr char kEqFault[] = "command miscompile: attribute direction EQ to LE";

std::vector<std::string> Each(const json& list, const char* key) {
  std::vector<std::string> values;
  for (const json& item : list) values.push_back(item.at(key));
  return values;
}

class NightlyTest : public ShellTest {
 protected:
  NightlyTest() { SetPass(); }

  // The pass makes a sound change, and these others.
  void SetPass(std::string_view fault = "", std::string_view other = "") const {
    Write("pass.sed", absl::StrCat(kSound, "\n", fault, "\n", other, "\n"));
  }

  Ran Fuzz(std::string_view flags, int count = 30) const {
    return Shell(absl::StrCat(
        "hlocheck fuzz --ops add,compare --types s32,pred --jobs 1 "
        "--pass-cmd 'sed -f pass.sed' --count ",
        count, " ", flags));
  }

  Ran Report(std::string_view flags) const {
    return Shell(absl::StrCat("hlocheck report --json ", flags));
  }
};

TEST_F(NightlyTest, ALongerCleanCampaignHidesNoFinding) {
  ASSERT_EQ(Fuzz("--out all/clean", 40).status, 0);
  SetPass(kGeToLt);
  ASSERT_EQ(Fuzz("--out all/regressed").status, 1);
  const Ran ran = Report("all");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(Each(ran.json()["findings"], "fault"), ElementsAre(kGeFault));
  EXPECT_EQ(ran.json()["modules"], 40);
}

TEST_F(NightlyTest, FindsResultsBelowACampaignThroughLinksAndPastDamage) {
  Fuzz("--out top", 10);
  SetPass(kGeToLt);
  Fuzz("--seed 2 --out elsewhere");
  Shell("ln -s ../elsewhere top/link; ln -s ../top elsewhere/back");
  EXPECT_THAT(Report("top").json()["findings"], SizeIs(1));
  EXPECT_EQ(Report("top elsewhere").json()["modules"], 40);

  Write("elsewhere/campaign.json", "{");
  const Ran damaged = Report("top");
  EXPECT_EQ(damaged.status, 1);
  EXPECT_THAT(damaged.json()["why_inconclusive"],
              Contains(HasSubstr("campaign.json")));
  Shell("rm -r elsewhere/findings");
  EXPECT_EQ(Report("top").status, 2);
}

TEST_F(NightlyTest, CountsOverlappingShardsOnceAndNamesMissingOnes) {
  for (const char* shard : {"0/2", "2/4", "1/4"})
    Fuzz(absl::StrCat("--shard ", shard, " --out all/", shard), 40);
  const json report = Report("all").json();
  EXPECT_EQ(report["modules"], 30);
  EXPECT_THAT(report["notes"],
              UnorderedElementsAre(StartsWith("all/2/4 shares modules"),
                                   HasSubstr(": 3/4.")));
}

TEST_F(NightlyTest, KeepsEachSourceLineOfAFault) {
  for (const std::string name : {"a", "b"}) {
    Write(name + ".hlo",
          absl::StrCat("r = s32[] abs(s32[] x), metadata={source_file=\"", name,
                       ".py\" source_line=7}"));
  }
  Shell("hlocheck check a.hlo b.hlo --pass-cmd 'sed s/abs/copy/' --out all");
  EXPECT_THAT(
      Shell("hlocheck report all").out,
      AllOf(HasSubstr("a.py:7"), HasSubstr("b.py:7"), HasSubstr("1 finding")));
}

TEST_F(NightlyTest, ResumingKeepsNotes) {
  SetPass(kGeToLt);
  const std::string folder =
      Fuzz("--out out --json").json()["findings"][0]["path"];
  Write(folder + "/notes.md", "mine");
  Shell("sed -i '1a \"ticket\": 7,' " + folder + "/finding.json");
  EXPECT_EQ(Fuzz("--out out", 60).status, 1);
  EXPECT_EQ(Shell("cat " + folder + "/notes.md").out, "mine");
  EXPECT_EQ(Shell("cat " + folder + "/finding.json").json()["ticket"], 7);
}

TEST_F(NightlyTest, ResumingComparesWhatBearsOnResults) {
  Write("known.txt", kGeFault);
  Shell("mkdir corpus; echo 'r = add(s32[] x, s32[] y)' > corpus/m.hlo");
  const std::string same = "--out out --suppress known.txt --corpus corpus ";
  Fuzz(same, 5);
  const auto refusal = [&](std::string_view flags) {
    const Ran ran = Fuzz(absl::StrCat(same, flags), 10);
    EXPECT_EQ(ran.status, 2);
    return ran.err;
  };
  EXPECT_THAT(refusal("--pass-timeout 3"), HasSubstr("--pass-timeout 10"));
  EXPECT_THAT(refusal("--max-nesting 9"), HasSubstr("--max-nesting 100"));
  Write("known.txt", kEqFault);
  EXPECT_THAT(refusal(""), HasSubstr("other faults in its --suppress file"));
  Write("known.txt", absl::StrCat("# Only a comment is new.\n", kGeFault));
  EXPECT_THAT(Fuzz(same, 8).out, HasSubstr("Earlier runs checked the first 5"));
  Shell("sed -i s/add/xor/ corpus/m.hlo");
  EXPECT_THAT(refusal(""), HasSubstr("other modules in its --corpus"));
}

TEST_F(NightlyTest, AFinishedCampaignIsNotTodaysAnswer) {
  ASSERT_EQ(Fuzz("--out out").status, 0);
  SetPass(kGeToLt);
  const Ran again = Fuzz("--out out");
  EXPECT_EQ(again.status, 2);
  EXPECT_THAT(again.err, HasSubstr("finished campaign"));
}

TEST_F(NightlyTest, CheckingTooLittleIsInconclusive) {
  Write("pass.sed", "");
  const Ran idle = Fuzz("--out idle");
  EXPECT_EQ(idle.status, 3);
  EXPECT_THAT(idle.out, HasSubstr("No pass changed any of 30 modules"));
  // Beside a campaign that did check something, it still is.
  Shell("hlocheck fuzz --count 5 --jobs 1 --out busy");
  EXPECT_EQ(Report("idle busy").json()["verdict"], "inconclusive");

  // Some outputs are over a limit of ours, and the rest are judged.
  SetPass(absl::StrCat("/direction=GE/s|$|//", std::string(1 << 16, 'x'), "|"));
  const Ran partly = Fuzz("--max-file-bytes 60K --json");
  EXPECT_EQ(partly.status, 3) << partly.out;
  EXPECT_GT(partly.json()["passes"][0]["verdicts"]["identical"], 0);
  EXPECT_THAT(partly.json()["why_inconclusive"],
              ElementsAre(HasSubstr("more than 5%")));
}

TEST_F(NightlyTest, ASuppressionCoversOneFault) {
  SetPass(kGeToLt, kEqToLe);
  Write("known.txt",
        absl::StrCat(kGeFault, "\ncommand miscompile: removed pad"));
  const Ran ran = Fuzz("--suppress known.txt --out out --report r.md");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out.substr(0, ran.out.find('\n')), HasSubstr("suppressed"));
  EXPECT_THAT(ran.out,
              HasSubstr("'command miscompile: removed pad' matched nothing"));
  EXPECT_THAT(Shell("head -3 r.md").out, HasSubstr("suppressed"));
  EXPECT_THAT(Each(Report("out").json()["findings"], "fault"),
              ElementsAre(kEqFault));

  Write("more.txt", kEqFault);
  const Ran both = Report("out --suppress more.txt");
  EXPECT_EQ(both.status, 0);
  EXPECT_THAT(both.json()["findings"], IsEmpty());
}

TEST_F(NightlyTest, AVagueSuppressionCoversOneFaultOrNone) {
  for (const char* line :
       {"command miscompile: attribute direction", "command miscompile"}) {
    Write("known.txt", line);
    SetPass(kGeToLt);
    const Ran one = Fuzz("--suppress known.txt");
    EXPECT_EQ(one.status, 0);
    EXPECT_THAT(one.out, HasSubstr(kGeFault));
    SetPass(kGeToLt, kEqToLe);
    EXPECT_THAT(
        Each(Fuzz("--suppress known.txt --json").json()["findings"], "fault"),
        UnorderedElementsAre(kGeFault, kEqFault));
  }
}

TEST_F(NightlyTest, TheManualsSuppressionsMatch) {
  Shell(
      "sed -n '/^## Known faults/,/^## /p' $CORPUS/../docs/campaigns.md | grep "
      "'^command ' > known.txt");
  SetPass(kGeToLt, "/direction=EQ/Q3");
  const json report = Fuzz("--suppress known.txt --json").json();
  EXPECT_THAT(report["findings"], IsEmpty());
  ASSERT_THAT(report["suppressions"], SizeIs(2));
  for (const json& line : report["suppressions"])
    EXPECT_GT(line["count"], 0) << line;
}

TEST_F(NightlyTest, ABaselineTellsNewFromKnownAndFixed) {
  SetPass(kGeToLt);
  Fuzz("--out monday");
  const Ran known = Fuzz("--seed 2 --baseline monday --json --report r.xml");
  EXPECT_EQ(known.status, 0);
  EXPECT_THAT(Each(known.json()["findings"], "status"), ElementsAre("known"));
  EXPECT_THAT(Shell("cat r.xml").out,
              AllOf(HasSubstr(kGeFault), Not(HasSubstr("<failure"))));

  // It is run again: not to have met a fault does not fix it.
  const json unmet =
      Shell(
          "hlocheck fuzz --ops add --count 5 --pass-cmd 'sed -f pass.sed' "
          "--baseline monday --json")
          .json();
  EXPECT_THAT(unmet["fixed"], IsEmpty());
  EXPECT_THAT(unmet["not_fixed"], SizeIs(1));

  SetPass(kEqToLe);
  const Ran changed = Fuzz("--baseline monday --out tuesday --json");
  EXPECT_EQ(changed.status, 1);
  EXPECT_THAT(Each(changed.json()["findings"], "status"), ElementsAre("new"));
  EXPECT_THAT(Each(changed.json()["fixed"], "fault"), ElementsAre(kGeFault));
  EXPECT_EQ(Report("tuesday --baseline tuesday").status, 0);
  EXPECT_EQ(Report("tuesday --baseline .").status, 2);
  EXPECT_EQ(Report("tuesday --baseline missing").status, 2);
}

TEST_F(NightlyTest, ASuppressedFaultIsNotFixed) {
  SetPass(kGeToLt);
  Fuzz("--out monday");
  Write("known.txt", kGeFault);
  Fuzz("--seed 2 --suppress known.txt --out tuesday");
  const json report = Report("tuesday --baseline monday").json();
  EXPECT_THAT(report.at("fixed"), IsEmpty());
  EXPECT_THAT(report.at("not_fixed"), IsEmpty());
}

TEST_F(NightlyTest, AKnownFaultMasksNoOtherInTheSameStep) {
  Write("m.hlo", R"(ENTRY e { x = s32[] parameter(0)  y = s32[] parameter(1)
      a = compare(x, y), direction=GE
      b = compare(x, y), direction=EQ
      r = tuple(a, b) })");
  const std::string check =
      "hlocheck check m.hlo --pass-cmd 'sed -f pass.sed' ";
  SetPass(kGeToLt);
  Shell(check + "--out monday");
  EXPECT_EQ(Shell(check + "--baseline monday").status, 0);
  SetPass(kGeToLt, kEqToLe);
  EXPECT_EQ(Shell(check + "--baseline monday").status, 1);
}

TEST_F(NightlyTest, AnAuditHasABaselineToo) {
  EXPECT_EQ(Shell("hlocheck audit $CORPUS/dumps --out monday").status, 1);
  const Ran ran =
      Shell("hlocheck audit $CORPUS/dumps --baseline monday --json");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(Each(ran.json()["findings"], "status"), ElementsAre("known"));
}

TEST_F(NightlyTest, CheckRunsAFindingAgain) {
  SetPass(kGeToLt);
  Fuzz("--out out");
  const std::string check = "hlocheck check out/findings/* --inputs 0";
  EXPECT_THAT(Shell(check).err, HasSubstr("add --pass-cmd"));
  const Ran before = Shell(check + " --pass-cmd 'sed -f pass.sed'");
  EXPECT_EQ(before.status, 1);
  EXPECT_THAT(before.out, StartsWith("still shows: out/findings/"));
  SetPass();
  const Ran after = Shell(check + " --pass-cmd 'sed -f pass.sed'");
  EXPECT_EQ(after.status, 0);
  EXPECT_THAT(after.out, StartsWith("fixed: out/findings/"));
}

TEST_F(NightlyTest, AFaultIsNotFixedBecauseItsRegionDoesNotSetItOff) {
  std::string module = "HloModule whole\nENTRY e {\nv0 = s32[2] parameter(0)\n";
  for (int k = 1; k < 250; ++k)
    absl::StrAppend(&module, "v", k, " = s32[2] multiply(v", k - 1, ", v0)\n");
  Write("m.hlo", module + "ROOT r = s32[2] negate(v249) }");
  Write("other.hlo", "ENTRY e { ROOT x = s32[] parameter(0) }");
  const auto run = [&](std::string_view arguments) {
    return Shell(absl::StrCat("hlocheck ", arguments,
                              " --pass-cmd 'sed -f pass.sed' --json"));
  };
  SetPass("/^HloModule whole/,$s/ negate(/ abs(/");
  ASSERT_EQ(run("check m.hlo --out found").json()["findings"].at(0)["region"],
            true);
  EXPECT_EQ(run("check found/*").status, 1);
  EXPECT_THAT(run("check other.hlo --baseline found").json()["fixed"],
              IsEmpty());
  EXPECT_LE(run("reduce found/* --out small").json().at("instructions"), 250);
  EXPECT_EQ(Shell("ls small | grep -c -v ^reduced").out, "0\n");
  SetPass();
  EXPECT_EQ(run("check found/*").status, 0);
  EXPECT_THAT(run("check other.hlo --baseline found").json()["fixed"],
              SizeIs(1));
}

TEST_F(NightlyTest, APagesReplayWorksFromItsOwnFolder) {
  SetPass(kGeToLt);
  Fuzz("--out night/out --report night/pages/r.md");
  EXPECT_EQ(
      Shell("mv night moved; cd moved/pages; sed -n 's/^  replay//p' r.md | sh")
          .status,
      1);
}

}  // namespace
}  // namespace hlocheck
