// No command overwrites one of its inputs, or stored results.
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/shell_test_base.h"

namespace hlocheck {
namespace {

using ::testing::HasSubstr;

class OverwritingTest : public ShellTest {
 protected:
  OverwritingTest() {
    Write("m.hlo", "ENTRY e { x = f32[] parameter(0) }");
    Write("n.hlo", "ENTRY e { x = f32[] parameter(0)  y = f32[] negate(x) }");
    EXPECT_EQ(Shell(R"(set -e
      cp m.hlo bug.md; ln -s bug.md soft.md; ln bug.md hard.md; : >known.md
      hlocheck run m.hlo --out a.npz
      hlocheck fuzz --count 1 --out res
      hlocheck generate --out corpus
      hlocheck equiv m.hlo n.hlo --out found || mv found/* finding
      mkdir dump; cp m.hlo dump/module_0000.m.before_optimizations.txt
      ln -s dump/*.txt dump.md; ln -s res/campaign.json res.json
      ln -s new/campaign.json dangling.json)")
                  .status,
              0);
  }

  std::string AllFiles() const {
    return Shell("find . -type f -size +0 ! -name '.*' | sort | xargs cksum")
        .out;
  }
};

TEST_F(OverwritingTest, IsRefusedBeforeAnyWork) {
  const std::string before = AllFiles();
  for (const std::string_view arguments : {
           "run m.hlo --args a.npz --out a.npz",
           "run m.hlo --out ./m.hlo",
           "run - --out m.hlo <m.hlo",
           "run m.hlo --out finding/witness.npz",
           "check bug.md --report bug.md",
           "check bug.md --report soft.md",
           "check soft.md --report bug.md",
           "check bug.md --report hard.md",
           "check bug.md --report nowhere/../soft.md",
           "check m.hlo --report res/campaign.json",
           "check m.hlo --report res.json",
           "check m.hlo --report finding/finding.json",
           "audit dump --report dump.md",
           "report res --out res/campaign.json",
           "fuzz --count 1 --out new/ --report new/campaign.json",
           "fuzz --count 1 --out new --report dangling.json",
           "fuzz --count 1 --suppress known.md --report known.md",
           "generate --corpus corpus --out corpus",
       }) {
    SCOPED_TRACE(arguments);
    const Ran ran = Shell(absl::StrCat("hlocheck ", arguments));
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, HasSubstr("would overwrite"));
    EXPECT_EQ(AllFiles(), before);
  }
}

TEST_F(OverwritingTest, EarlierOutputIsReplaced) {
  for (const std::string_view arguments : {
           "run m.hlo --out a.npz",
           "run m.hlo --out finding/result.npz",
           "check m.hlo --report campaign.json",
           "report res --out res/report.html",
           "generate --out corpus",
           "generate --corpus corpus --out corpus --seed $((seed += 2))",
       }) {
    const std::string command = absl::StrCat("hlocheck ", arguments);
    EXPECT_EQ(Shell(absl::StrCat(command, " && ", command)).status, 0)
        << command;
  }
}

}  // namespace
}  // namespace hlocheck
