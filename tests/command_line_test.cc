// The binary, end to end: results, findings, errors and exit statuses.
#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/shell.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/element_type.h"
#include "hlo/literal.h"
#include "hlo/numpy/numpy.h"
#include "hlo/shape.h"
#include "nlohmann/json.hpp"
#include "tests/shell_test_base.h"

namespace hlocheck {
namespace {

using ::nlohmann::json;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

constexpr std::string_view kDivide = R"(HloModule m
ENTRY e {
  x = f32[3] parameter(0)
  c = f32[3] constant({7, 7, 7})
  ROOT r = f32[3] divide(x, c)
}
)";

constexpr std::string_view kNegations = R"(HloModule m
ENTRY e {
  x = f32[] parameter(0)
  a = f32[] negate(x)
  b = f32[] negate(a)
  zero = f32[] constant(0)
  ROOT r = f32[] add(b, zero)
}
)";

constexpr std::string_view kEndless = R"(HloModule m
always { p = s32[] parameter(0)  ROOT t = pred[] constant(true) }
body { p = s32[] parameter(0)  ROOT n = s32[] negate(p) }
ENTRY e {
  x = s32[] parameter(0)
  ROOT w = s32[] while(x), condition=always, body=body
}
)";

constexpr std::string_view kTwoReduces = R"(HloModule m
add { a = s32[] parameter(0)  b = s32[] parameter(1)  ROOT s = s32[] add(a, b) }
ENTRY e {
  x = s32[2,3] parameter(0)
  ten = s32[] constant(10)
  rows = s32[2] reduce(x, ten), dimensions={1}, to_apply=add
  ROOT all = s32[] reduce(rows, ten), dimensions={0}, to_apply=add
}
)";

class CommandLineTest : public ShellTest {
 protected:
  CommandLineTest() {
    Write("divide.hlo", kDivide);
    Write("negations.hlo", kNegations);
    Write("endless.hlo", kEndless);
    Write("reduces.hlo", kTwoReduces);
    Write("empty.hlo", "");
    Write("wrong.hlo", absl::StrReplaceAll(
                           kDivide, {{"7", "0.143"}, {"divide", "multiply"}}));
    Write("close.hlo", absl::StrReplaceAll(kDivide, {{"7", "0.142857149"},
                                                     {"divide", "multiply"}}));
    Write("misshapen.hlo",
          absl::StrReplaceAll(kDivide, {{"r = f32[3]", "r = f32[4]"}}));
    Write("elided.hlo", absl::StrReplaceAll(kDivide, {{"7, 7, 7", "..."}}));
    Write("x.npz", EncodeNpz("arg", {Literal::Of(Shape(ElementType::kF32, {3}),
                                                 {7, 14, -21})})
                       .value());
  }

  // What the command writes to a terminal, through either stream.
  std::string OnATerminal(std::string_view command) const {
    const int screen = posix_openpt(O_RDWR | O_NOCTTY);
    EXPECT_EQ(grantpt(screen) | unlockpt(screen), 0);
    Shell(absl::StrCat("export TERM=xterm; ", command, " >", ptsname(screen),
                       " 2>&1"));
    std::string text;
    char buffer[4096];
    for (ssize_t n = 0; (n = read(screen, buffer, sizeof buffer)) > 0;) {
      text.append(buffer, n);
    }
    close(screen);
    return text;
  }
};

TEST_F(CommandLineTest, EveryCommandHasHelpWithAnExample) {
  EXPECT_THAT(Shell("hlocheck --version").out, StartsWith("hlocheck 0."));
  const std::string overview = Shell("hlocheck --help").out;
  for (const char* name : {"run", "verify", "opt", "equiv", "check", "generate",
                           "analyze", "passes"}) {
    EXPECT_THAT(overview, HasSubstr(absl::StrCat("\n  ", name, " ")));
    const Ran ran = Shell(absl::StrCat("hlocheck ", name, " --help"));
    EXPECT_EQ(ran.status, 0);
    EXPECT_THAT(ran.out,
                HasSubstr(absl::StrCat("Example:\n  hlocheck ", name)));
  }
}

TEST_F(CommandLineTest, ErrorIsOneMessageAndWithJsonOneObject) {
  const struct {
    std::string_view arguments;
    std::string_view message;
    int status = 2;
  } cases[] = {
      {"chekc divide.hlo", "did you mean 'check'?"},
      {"check", "modules is required"},
      {"check divide.hlo --frob", "--frob"},
      {"check divide.hlo --passes algsmp", "did you mean 'algsimp'?"},
      {"check divide.hlo --disable-rules nonesuch", "no rule is called"},
      {"check divide.hlo --allow roundign", "did you mean 'rounding'?"},
      {"check divide.hlo --guarantee crash", "choose from identical"},
      {"check divide.hlo --inputs -1", "at least 0"},
      {"check divide.hlo --seed x", "'x' is not a number"},
      {"check divide.hlo --passes cse --pass-cmd cat", "excludes"},
      {"check divide.hlo --pass-cmd ''", "--pass-cmd"},
      {"check divide.hlo --pass-cmd ./missing", "cannot start the command"},
      {"check divide.hlo missing.hlo", "missing.hlo"},
      {"verify empty.hlo", "empty.hlo"},
      {"verify .", "folder"},
      {"verify x.npz", "x.npz"},
      {"verify misshapen.hlo", "misshapen.hlo:5:"},
      {"verify divide.hlo --max-file-bytes 10", "--max-file-bytes"},
      {"equiv divide.hlo missing.hlo", "missing.hlo"},
      {"equiv misshapen.hlo divide.hlo", "misshapen.hlo:5:"},
      {"run negations.hlo --args x.npz", "f32[]"},
      {"run divide.hlo --out missing/r.npz", "missing/r.npz"},
      {"generate --out g --ops ad", "no op is called 'ad'"},
      {"generate --out g --types f33", "no type is called 'f33'"},
      {"generate --out g --corpus missing", "missing"},
      {"generate --out divide.hlo", "divide.hlo"},
      {"run endless.hlo --max-loop-trips 9", "--max-loop-trips", 3},
      {"run divide.hlo --max-bytes 4", "--max-bytes", 3},
      {"run elided.hlo", "elided", 3},
  };
  for (const auto& [arguments, message, status] : cases) {
    SCOPED_TRACE(arguments);
    const Ran plain = Shell(absl::StrCat("hlocheck ", arguments));
    EXPECT_EQ(plain.status, status);
    EXPECT_EQ(plain.out, "");
    EXPECT_THAT(plain.err, AllOf(StartsWith("error: "), HasSubstr(message)));
    const Ran object = Shell(absl::StrCat("hlocheck ", arguments, " --json"));
    EXPECT_EQ(object.status, status);
    EXPECT_THAT(object.json().value("error", ""), HasSubstr(message));
  }
}

TEST_F(CommandLineTest, OutputThatCannotBeWrittenIsAnError) {
  EXPECT_EQ(Shell("hlocheck opt divide.hlo >/dev/full").status, 2);
}

TEST_F(CommandLineTest, RunPrintsAndSavesResults) {
  for (const char* flags : {"", "--reference", "--repeat 3"}) {
    EXPECT_EQ(
        Shell(absl::StrCat("hlocheck run divide.hlo --args x.npz ", flags)).out,
        "out0 = f32[3] {1, 2, -3}\n");
  }
  EXPECT_EQ(Shell("hlocheck run divide.hlo --args x.npz --json").json(),
            R"({"outputs": [{"shape": "f32[3]",
                             "values": ["1", "2", "-3"]}]})"_json);
  Write(
      "expected.npz",
      EncodeNpz("out", {Literal::Of(Shape(ElementType::kF32, {3}), {1, 2, -3})})
          .value());
  EXPECT_EQ(Shell("hlocheck run divide.hlo --args x.npz --out r.npz && "
                  "cmp r.npz expected.npz")
                .status,
            0);
}

TEST_F(CommandLineTest, SeedDecidesWhatIsGenerated) {
  const auto generated = [&](int seed) {
    return Shell(absl::StrCat("rm -rf g; hlocheck generate --count 3 --out g ",
                              "--seed ", seed, " && cat g/*.hlo"))
        .out;
  };
  EXPECT_EQ(generated(1), generated(1));
  EXPECT_NE(generated(1), generated(2));
  EXPECT_EQ(
      Shell("hlocheck check g/*.hlo --json").json()["passes"][0]["checks"], 3);
  EXPECT_NE(Shell("hlocheck run divide.hlo --seed 1").out,
            Shell("hlocheck run divide.hlo --seed 2").out);
}

// Hash tables change their order from one process to the next.
TEST_F(CommandLineTest, TheSolverFindsTheSameWitnessInEveryRun) {
  constexpr char kStart[] = R"(ENTRY e {
    x = s32[] parameter(0) y = s32[] parameter(1) z = s32[] parameter(2) )";
  Write("before.hlo", absl::StrCat(kStart, "r = add(x, y) }"));
  Write("after.hlo", absl::StrCat(kStart, R"(
    p = compare(add(multiply(x, x), multiply(y, y)), multiply(z, z)), direction=EQ
    low = compare(minimum(minimum(x, y), z), s32[] constant(500)), direction=GT
    high = compare(maximum(maximum(x, y), z), s32[] constant(4000)), direction=LT
    r = select(and(p, and(low, high)), z, add(x, y)) })"));
  const auto run = [&] {
    return Shell("hlocheck equiv before.hlo after.hlo").out;
  };
  const std::string first = run();
  EXPECT_THAT(first, HasSubstr("witness"));
  EXPECT_EQ(run(), first);
}

TEST_F(CommandLineTest, FileAsUsersSaveItGivesTheSameResult) {
  const std::string name = "-it's $(a) caf\xe9.hlo";  // Latin-1.
  Write(name, "\xef\xbb\xbf" + absl::StrReplaceAll(kDivide, {{"\n", "\r\n"}}));
  const std::string clean = Shell("hlocheck opt divide.hlo").out;
  EXPECT_THAT(clean, HasSubstr("divide(x, c)"));
  EXPECT_EQ(Shell("hlocheck opt -- " + ShellQuote(name)).out, clean);
  EXPECT_EQ(Shell("cat divide.hlo | hlocheck opt -").out, clean);
  EXPECT_TRUE(Shell("hlocheck verify --json -- " + ShellQuote(name + "x"))
                  .json()
                  .contains("error"));
}

TEST_F(CommandLineTest, PathsAreTheCallersUnderBazelRun) {
  EXPECT_EQ(Shell("export BUILD_WORKING_DIRECTORY=$PWD; "
                  "mkdir -p hlocheck.runfiles/main; cd hlocheck.runfiles/main; "
                  "hlocheck verify divide.hlo")
                .out,
            "ok: 3 instructions in 1 computation\n");
  EXPECT_EQ(
      Shell("BUILD_WORKING_DIRECTORY=/ hlocheck verify divide.hlo").status, 0);
}

TEST_F(CommandLineTest, EquivGivesEachVerdictItsExitStatus) {
  const struct {
    std::string_view arguments;
    std::string_view verdict;
    int status;
  } cases[] = {
      {"divide.hlo divide.hlo", "identical", 0},
      {"divide.hlo close.hlo --args x.npz", "rounding", 0},
      {"divide.hlo close.hlo --allow identical", "rounding", 1},
      {"divide.hlo wrong.hlo", "miscompile", 1},
      {"divide.hlo wrong.hlo --allow miscompile", "miscompile", 0},
      {"divide.hlo misshapen.hlo", "invalid", 1},
      {"divide.hlo empty.hlo", "invalid", 1},
      {"divide.hlo negations.hlo", "invalid", 1},
      {"divide.hlo elided.hlo", "inconclusive", 3},
      {"divide.hlo elided.hlo --allow inconclusive", "inconclusive", 0},
  };
  for (const auto& [arguments, verdict, status] : cases) {
    SCOPED_TRACE(arguments);
    const Ran ran = Shell(absl::StrCat("hlocheck equiv --json ", arguments));
    EXPECT_EQ(ran.status, status);
    EXPECT_EQ(ran.json()["verdict"], verdict);
    EXPECT_EQ(ran.json()["findings"].size(), status == 1 ? 1 : 0);
  }
}

TEST_F(CommandLineTest, FindingReplaysByTheCommandThatItPrints) {
  for (const std::string_view arguments : {
           "equiv divide.hlo wrong.hlo",
           "equiv divide.hlo empty.hlo",
           "check reduces.hlo --passes fold-reduces-2018 --allow rounding",
           R"(check divide.hlo --pass-cmd 'sed s/divide/add/' --out "i' t")",
           "check divide.hlo --pass-cmd \"echo 'a b' >&2; exit 1\"",
       }) {
    SCOPED_TRACE(arguments);
    const json finding = Shell(absl::StrCat("hlocheck ", arguments, " --json"))
                             .json()
                             .at("findings")
                             .at(0);
    EXPECT_TRUE(std::filesystem::exists(
        folder_ / finding["path"].get<std::string>() / "finding.json"));
    const std::string replay = finding["replay"];
    EXPECT_THAT(Shell(absl::StrCat("hlocheck ", arguments)).out,
                HasSubstr(replay));
    const Ran replayed = Shell(replay + " --json");
    EXPECT_EQ(replayed.status, 1);
    EXPECT_EQ(replayed.json()["verdict"], finding["verdict"]);
  }
}

TEST_F(CommandLineTest, FindingsGoWhereTheyWillBeFound) {
  const auto finding = [&](std::string_view environment, std::string_view out) {
    const Ran ran = Shell(absl::StrCat(
        environment, " hlocheck equiv divide.hlo wrong.hlo --json ", out));
    EXPECT_EQ(ran.status, 1);
    return ran.json().at("findings").at(0);
  };
  EXPECT_THAT(finding("", "").value("path", ""),
              StartsWith("hlocheck-findings/"));
  EXPECT_THAT(finding("TEST_UNDECLARED_OUTPUTS_DIR=u", "").value("path", ""),
              StartsWith("u/"));
  EXPECT_THAT(finding("", "--out a/b").value("path", ""), StartsWith("a/b/"));
  EXPECT_TRUE(finding("", "--out x.npz").contains("not_saved"));
}

TEST_F(CommandLineTest, CheckShowsWhatEachPassDidToARealProgram) {
  const std::string check = "hlocheck check $CORPUS/examples/cond_switch.hlo";
  const Ran ran = Shell(check);
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.err, "");
  EXPECT_THAT(
      ran.out,
      AllOf(ContainsRegex("^pass +changed +verdict +inputs +flops "
                          "+bytes +rules fired\n"),
            ContainsRegex("\nfusion +yes +identical +proved +-[0-9.]+%"),
            HasSubstr("no finding in")));
  EXPECT_EQ(Shell(check + " --json --jobs 1").out,
            Shell(check + " --json --jobs 3").out);
  EXPECT_FALSE(std::filesystem::exists(folder_ / "hlocheck-findings"));
}

TEST_F(CommandLineTest, RulesAreListedCountedAndSwitchedOff) {
  const std::string check =
      "hlocheck check negations.hlo --passes algsimp --json";
  const json all = Shell(check).json();
  EXPECT_EQ(all["verdict"], "special-values");
  EXPECT_EQ(Shell(check + " --guarantee rounding").json()["verdict"],
            "identical");

  const json counts = all["passes"][0]["rules"];
  const json listed =
      Shell("hlocheck passes algsimp --json").json()["passes"][0]["rules"];
  ASSERT_EQ(listed.size(), counts.size());
  const std::string table = Shell("hlocheck passes --rules").out;
  std::string switches;
  for (const json& rule : listed) {
    EXPECT_THAT(table, HasSubstr(rule.value("formula", "?")));
    const std::string name = rule["name"];
    if (counts.at(name) > 0)
      absl::StrAppend(&switches, " --disable-rules ", name);
  }
  EXPECT_EQ(Shell(check + switches).json()["passes"][0]["changed"], 0);
}

TEST_F(CommandLineTest, OptPrintsWhatThePassesLeave) {
  EXPECT_THAT(Shell("hlocheck opt negations.hlo").out, HasSubstr("negate"));
  EXPECT_THAT(Shell("hlocheck opt negations.hlo --passes default --json")
                  .json()
                  .value("module", ""),
              AllOf(HasSubstr("ROOT"), Not(HasSubstr("negate"))));
}

TEST_F(CommandLineTest, MisbehavingCommandIsAFindingWithItsStandardError) {
  const struct {
    std::string_view command;
    std::string_view verdict;
    std::string_view reason;
    std::string_view flags;
  } cases[] = {
      {"exit 7", "crash", "status 7"},
      {"kill -ABRT $$", "crash", "signal 6"},
      {"sleep 9999", "crash", "--pass-timeout", "--pass-timeout 2"},
      {"yes", "crash", "--max-pass-output", "--max-pass-output 1M"},
      {"true", "invalid", "printed nothing"},
      {"printf '\\377\\376\\0'", "invalid", "after.hlo"},
      {"head -n 4 {}", "invalid", "after.hlo"},
  };
  for (const auto& [command, verdict, reason, flags] : cases) {
    SCOPED_TRACE(command);
    const Ran ran = Shell(absl::StrCat(
        "hlocheck check divide.hlo --json ", flags, " --pass-cmd ",
        ShellQuote(absl::StrCat("printf 'oops\\377' >&2; ", command))));
    EXPECT_EQ(ran.status, 1);
    const json finding = ran.json().at("findings").at(0);
    EXPECT_EQ(finding["verdict"], verdict);
    EXPECT_THAT(finding.value("reason", ""), HasSubstr(reason));
    EXPECT_THAT(finding.value("standard_error", ""), StartsWith("oops"));
    EXPECT_NE(finding["path"], "");
  }
}

TEST_F(CommandLineTest, InconclusiveCheckSaysWhy) {
  const Ran ran = Shell(
      "hlocheck check endless.hlo --max-loop-trips 9 "
      "--pass-cmd 'sed s/negate/not/'");
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.out, ContainsRegex("endless.hlo: .*--max-loop-trips"));
}

TEST_F(CommandLineTest, AnalyzeShowsCostsAndPointsToSets) {
  Write("tuple.hlo", R"(ENTRY e {
    a = f32[10] parameter(0)
    b = f32[10] exponential(a)
    c = f32[10] add(a, b)
    ROOT t = (f32[10], f32[10]) tuple(c, a) })");
  const json report =
      Shell(
          "hlocheck analyze tuple.hlo --json --flops-per-second 2 "
          "--transcendentals-per-second 0 --bytes-per-second 0")
          .json();
  EXPECT_EQ(report["flops"], 10);
  EXPECT_EQ(report["transcendentals"], 10);
  EXPECT_EQ(report["bytes_accessed"], 80 + 120 + 16);
  EXPECT_EQ(report["optimal_seconds"], 5);
  EXPECT_EQ(report["instructions"][3]["points_to"],
            R"([{"index": [], "buffers": ["t{}"]},
                {"index": [0], "buffers": ["c{}"]},
                {"index": [1], "buffers": ["a{}"]}])"_json);
  EXPECT_THAT(
      Shell("hlocheck analyze tuple.hlo").out,
      AllOf(HasSubstr("{1} -> a{}"), ContainsRegex("total +10 +10 +216")));
}

TEST_F(CommandLineTest, ColourAndProgressAreForTerminalsAlone) {
  const std::string verify = "hlocheck verify divide.hlo";
  EXPECT_THAT(OnATerminal(verify), HasSubstr("\033[32mok"));
  EXPECT_THAT(OnATerminal("NO_COLOR=1 " + verify), StartsWith("ok"));
  EXPECT_THAT(Shell(verify).out, StartsWith("ok"));
  EXPECT_THAT(
      OnATerminal("hlocheck check divide.hlo --pass-cmd 'sleep 3; cat'"),
      HasSubstr(" s] divide.hlo: sleep 3"));
}

}  // namespace
}  // namespace hlocheck
