// A command that is stopped ends with what it has, and says what is left.
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/shell_test_base.h"

namespace hlocheck {
namespace {

using ::testing::HasSubstr;
using Json = nlohmann::json;

class InterruptTest : public ShellTest {
 protected:
  void WriteModule(const std::string& file, std::string_view root) const {
    Write(file, absl::StrCat("ENTRY e {\nx = s32[4] parameter(0)\nr = ", root,
                             "\n}\n"));
  }

  // `wait` is a command that ends when it is time for Ctrl-C.
  Ran Interrupt(std::string_view arguments, std::string_view wait,
                std::string_view then = ":") const {
    return Shell(absl::StrCat("hlocheck ", arguments, " --json & pid=$!; ",
                              wait, "; kill -INT $pid; ", then, "; wait $pid"));
  }
};

constexpr char kUntilStuck[] = "until [ -e stuck ]; do sleep 0.05; done";

TEST_F(InterruptTest, CheckKeepsItsFindingAndNamesWhatIsLeft) {
  WriteModule("a.hlo", "abs(x)");
  WriteModule("b.hlo", "not(x)");
  WriteModule("c.hlo", "abs(x)");
  Write("pass.sh",
        "grep -q not $1 && { touch stuck; sleep 600; }; sed s/abs/copy/ $1");
  const Ran ran = Interrupt(
      "check a.hlo b.hlo c.hlo --pass-cmd 'sh pass.sh {}' --report r.md",
      kUntilStuck);
  EXPECT_EQ(ran.status, 1);
  const Json result = ran.json();
  EXPECT_EQ(result["findings"].size(), 1);
  ASSERT_EQ(result["inconclusive"].size(), 2);
  EXPECT_EQ(result["inconclusive"][1]["module"], "c.hlo");
  EXPECT_THAT(Shell("cat r.md").out, HasSubstr("interrupted"));

  Shell("rm stuck");
  EXPECT_EQ(
      Interrupt("check b.hlo --pass-cmd 'sh pass.sh {}'", kUntilStuck).status,
      3);
}

TEST_F(InterruptTest, AuditKeepsItsFinding) {
  Shell("mkdir dump; mkfifo dump/module_0000.f.0001.p.after_b.before_c.txt");
  WriteModule("dump/module_0000.f.before_optimizations.txt", "abs(x)");
  WriteModule("dump/module_0000.f.0000.p.after_a.before_b.txt", "copy(x)");
  WriteModule("dump/module_0000.f.0002.p.after_c.before_d.txt", "copy(x)");
  WriteModule("dump/module_0000.f.after_optimizations.txt", "copy(copy(x))");
  const Ran ran = Interrupt(
      "audit dump", "exec 3>dump/module_0000.f.0001.p.after_b.before_c.txt");
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.json()["findings"].at(0)["verdict"], "miscompile");
  EXPECT_EQ(ran.json()["inconclusive"].at(0)["reason"], "interrupted");
}

TEST_F(InterruptTest, ReduceSavesTheSmallestSoFar) {
  WriteModule("m.hlo", "not(abs(negate(not(x))))");
  Write("pass.sh",
        "touch stuck; until [ -e go ]; do sleep 0.05; done; sed 's/ abs(/ "
        "copy(/'");
  const Ran ran = Interrupt("reduce m.hlo --pass-cmd 'sh pass.sh'", kUntilStuck,
                            "sleep 0.2; touch go");
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.json()["interrupted"], true);
  EXPECT_EQ(Shell("ls hlocheck-findings/*/before.hlo").status, 0);
}

}  // namespace
}  // namespace hlocheck
