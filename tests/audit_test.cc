// `hlocheck audit`, on dump folders with planted faults.
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/shell_test_base.h"

namespace hlocheck {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class AuditTest : public ShellTest {
 protected:
  // A module's states: the first, then what each pass left of it.
  void WriteDump(
      int id,
      const std::vector<std::pair<std::string, std::string>>& states) const {
    std::filesystem::create_directory(folder_ / "dump");
    for (int step = 0; step < std::ssize(states); ++step) {
      const auto& [pass, body] = states[step];
      const std::string place =
          step == 0
              ? "before_optimizations"
              : absl::StrFormat("%04d.passes_after_x.after_%s.before_next",
                                step, pass);
      Write(
          absl::StrFormat("dump/module_%04d.jit_f.g.%s.txt", id, place),
          absl::StrCat("ENTRY e {\nx = f32[4] parameter(0)\n", body, "\n}\n"));
    }
    if (states.size() == 1) return;
    Write(
        absl::StrFormat("dump/module_%04d.jit_f.g.after_optimizations.txt", id),
        absl::StrCat("ENTRY e {\nx = f32[4] parameter(0)\n",
                     states.back().second, "\n}\n"));
  }

  std::vector<std::string> Verdicts() const {
    const nlohmann::json report = Shell("hlocheck audit dump --json").json();
    std::vector<std::string> verdicts;
    for (const auto& step : report["steps"]) {
      if (step["pass"] == "pipeline-end") continue;
      verdicts.push_back(absl::StrCat(step["pass"].get<std::string>(), " ",
                                      step["verdict"].get<std::string>()));
    }
    return verdicts;
  }
};

TEST_F(AuditTest, BlamesTheFaultyPassAloneAndCutsThePair) {
  // A short module is shown whole.
  std::string chain = "t0 = tanh(x)\n";
  for (int k = 1; k <= 200; ++k)
    absl::StrAppend(&chain, "t", k, " = tanh(t", k - 1, ")\n");
  WriteDump(2, {{"", chain + "r = tuple(t200, abs(negate(x)))"},
                {"good", chain + "r = tuple(t200, abs(x))"},
                {"bad", chain + "r = tuple(t200, copy(x))"},
                {"later", chain + "r = tuple(t200, x)"},
                {"repeat", chain + "r = tuple(t200, x)"}});
  WriteDump(10, {{"", "r = copy(x)"},
                 {"broken", "r = f32[5] copy(x)"},
                 {"after_broken", "r = negate(x)"}});
  EXPECT_THAT(Verdicts(),
              ElementsAre("good identical", "bad miscompile", "later identical",
                          "repeat identical", "broken invalid",
                          "after_broken inconclusive"));
  EXPECT_EQ(Shell("hlocheck audit dump").status, 1);
  EXPECT_THAT(Shell("cat hlocheck-findings/bad-*/before.hlo").out,
              testing::AllOf(HasSubstr("abs("), Not(HasSubstr("tanh("))));
  EXPECT_EQ(Shell("cd hlocheck-findings/bad-* && hlocheck equiv before.hlo "
                  "after.hlo --args witness.npz --inputs 0")
                .status,
            1);
}

TEST_F(AuditTest, ChecksAroundACustomCall) {
  const auto call = [](std::string_view operand, std::string_view target) {
    return absl::StrCat("r = f32[2] custom-call(", operand,
                        "), custom_call_target=\"", target, "\"");
  };
  WriteDump(0, {{"", call("abs(negate(x))", "f")},
                {"good", call("abs(x)", "f")},
                {"bad", call("x", "f")},
                {"retarget", call("x", "g")}});
  EXPECT_THAT(Verdicts(), ElementsAre("good identical", "bad miscompile",
                                      "retarget inconclusive"));
  EXPECT_THAT(Shell("hlocheck audit dump").out,
              HasSubstr("taken as unknown: custom-call f"));
}

TEST_F(AuditTest, BlamesNothingOnAnElidedConstant) {
  const std::string constant = "c = f32[4] constant({...})\n";
  WriteDump(0, {{"", constant + "r = add(x, abs(c))"},
                {"commute", constant + "r = add(abs(c), x)"},
                {"reads_it", constant + "r = add(negate(c), x)"},
                {"fold", "d = f32[4] constant({...})\nr = add(d, x)"}});
  EXPECT_THAT(Verdicts(),
              ElementsAre("commute identical", "reads_it inconclusive",
                          "fold inconclusive"));
  const Ran ran = Shell("hlocheck audit dump");
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.out, HasSubstr("--xla_dump_large_constants=true"));
}

TEST_F(AuditTest, NamesNoSinglePassWhereTheDumpSkipsSome) {
  WriteDump(
      0,
      {{"", "r = abs(x)"}, {"some", "r = copy(x)"}, {"next", "r = negate(x)"}});
  Write("dump/module_0000.jit_f.g.debug_options",
        "xla_dump_hlo_pass_re: \"next\"\n");
  EXPECT_THAT(Verdicts(),
              ElementsAre("passes up to some miscompile", "next miscompile"));
}

TEST_F(AuditTest, GivesTheFlagsForAFolderWithNoSteps) {
  WriteDump(0, {{"", "r = copy(x)"}});
  const Ran ran = Shell("hlocheck audit dump");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(
      ran.err,
      HasSubstr("XLA_FLAGS='--xla_dump_to=dump --xla_dump_hlo_pass_re=.*"));
}

}  // namespace
}  // namespace hlocheck
