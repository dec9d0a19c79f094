// `--report` and `report --out`, in each format. report_browser_test.cc looks
// at the HTML in a browser.
#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/report_test_base.h"

namespace hlocheck {
namespace {

using nlohmann::json;
using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

class ReportTest : public ReportTestBase {
 protected:
  json Model(std::string_view command, int status) const {
    const Ran ran = Shell(absl::StrCat("hlocheck ", command, " r.json"));
    EXPECT_EQ(ran.status, status) << ran.err;
    return json::parse(Read("r.json"));
  }
};

MATCHER(IsCleanText, "is UTF-8 with no control character but the line feed") {
  return std::ranges::none_of(arg, [](char c) {
    return c == '\xff' || (absl::ascii_iscntrl(c) && c != '\n');
  });
}

// The lines of Markdown that are outside fences, as CommonMark finds them.
std::vector<std::string> Prose(std::string_view markdown) {
  std::vector<std::string> prose;
  size_t fence = 0;
  for (const std::string_view line : absl::StrSplit(markdown, '\n')) {
    const std::string_view text = absl::StripAsciiWhitespace(line);
    const size_t ticks = std::min(text.find_first_not_of('`'), text.size());
    if (fence > 0) {
      if (ticks >= fence && ticks == text.size()) fence = 0;
    } else if (ticks >= 3) {
      fence = ticks;
    } else {
      prose.emplace_back(line);
    }
  }
  return prose;
}

int Columns(std::string_view row) {
  int bars = 0;
  for (size_t i = 0; i < row.size(); i += row[i] == '\\' ? 2 : 1)
    bars += row[i] == '|';
  return bars - 1;
}

TEST_F(ReportTest, TellsWhatACheckDidAndDidNotExercise) {
  const json report = Model("check m.hlo --seed 5 --report", 0);
  EXPECT_EQ(report["format_version"], 1);
  EXPECT_EQ(report["status"], "passed");
  EXPECT_EQ(report["seed"], 5);
  EXPECT_EQ(report["command"], "hlocheck check m.hlo --seed 5 --report r.json");
  const json& pass = report["passes"].at(0);
  EXPECT_EQ(pass["name"], "algsimp");
  const json& rule = pass["rules"].at(0);
  EXPECT_EQ(rule["firings"], 1);
  EXPECT_EQ(rule["declared"], "identical");
  EXPECT_EQ(rule["observed"], "identical");
  const json& gaps = report["not_exercised"];
  EXPECT_THAT(gaps["passes"], Contains("call-inliner"));
  EXPECT_THAT(gaps["rules"], Not(Contains(rule["name"])));
  EXPECT_THAT(gaps["ops"], AllOf(Contains("dot"), Not(Contains("abs"))));
  EXPECT_THAT(gaps["types"], AllOf(Contains("s8"), Not(Contains("f32"))));
}

TEST_F(ReportTest, ShowsAFindingThatItsCommandReplays) {
  const json finding =
      Model("check m.hlo --pass-cmd 'sed s/abs/copy/' --report", 1)["findings"]
          .at(0);
  EXPECT_EQ(finding["divergence"]["before"], "a");
  EXPECT_EQ(finding["witness"]["arrays"].at(0)["shape"], "f32[2,3]");
  const json& exhibit = finding["exhibit"];
  EXPECT_THAT(exhibit["unified_diff"], HasSubstr("+  a = f32[2,3] copy(x)\n"));
  EXPECT_EQ(exhibit["graphs"].size(), 2);
  EXPECT_EQ(exhibit["picture"]["different"], finding["symptom"]["differing"]);
  EXPECT_EQ(Shell(finding["replay"].get<std::string>()).status, 1);
}

TEST_F(ReportTest, MarksTheCulpritOfAnAuditAndTheChangeInCost) {
  WriteDump();
  const json report = Model("audit dump --report", 1);
  EXPECT_EQ(report["headline"], "bad changed what a program means");
  const json& steps = report["pipelines"].at(0)["steps"];
  ASSERT_EQ(steps.size(), 4);
  EXPECT_EQ(steps[0]["flops"], json({{"before", 8}, {"after", 4}}));
  EXPECT_EQ(steps[0]["finding"], nullptr);
  EXPECT_EQ(steps[1]["changed"], false);
  EXPECT_EQ(steps[2]["finding"], 1);
}

TEST_F(ReportTest, SaysHowManyDevicesAnAuditedModuleHas) {
  WriteDump();
  Shell("sed -i '1i HloModule m, num_partitions=2, replica_count=3' dump/*");
  Shell("hlocheck audit dump --report r.html");
  EXPECT_THAT(Read("r.html"), HasSubstr("6 devices"));
}

TEST_F(ReportTest, CountsInconclusiveChecksByReason) {
  const std::string command =
      "check m.hlo --passes algsimp --max-work 1 --solver-steps 0 --report";
  const json report = Model(command, 3);
  EXPECT_EQ(report["status"], "inconclusive");
  const json& cause = report["not_exercised"]["inconclusive"].at(0);
  EXPECT_EQ(cause["count"], 1);
  EXPECT_EQ(cause["passes"], json({"algsimp"}));
  Shell(absl::StrCat("hlocheck ", command, " r.xml"));
  EXPECT_THAT(Read("r.xml"),
              HasSubstr(R"(tests="2" failures="0" errors="1" skipped="1")"));
}

TEST_F(ReportTest, MergesCampaignsAndOtherFindings) {
  const json campaign =
      Model("fuzz --count 20 --jobs 1 --seed 3 --out all/a --report", 0);
  EXPECT_EQ(campaign["seed"], 3);
  Shell("hlocheck fuzz --count 30 --jobs 1 --out all/b");
  Shell("hlocheck check m.hlo --pass-cmd 'sed s/abs/copy/' --out all/c");
  const json merged = Model("report all --out", 1);
  EXPECT_EQ(merged["totals"]["modules"], 50);
  EXPECT_EQ(merged["campaigns"].size(), 2);
  EXPECT_EQ(merged["passes"].at(0)["name"], "sed s/abs/copy/");
  EXPECT_NE(merged["findings"].at(0)["exhibit"]["picture"], nullptr);
}

TEST_F(ReportTest, WritesEachOutcomeInEachFormat) {
  WriteDump();
  const struct {
    std::string_view command;
    std::string_view headline;
  } cases[] = {
      {"check m.hlo", "No fault found in "},
      {"check m.hlo --pass-cmd cat", "Nothing was tested"},
      {"check m.hlo --max-work 1 --solver-steps 0", "Could not tell"},
      {"check m.hlo --pass-cmd false", "false crashed"},
      {"check m.hlo --pass-cmd 'echo ?'", "left an invalid module"},
      {"check m.hlo --pass-cmd 'sed s/abs/copy/' --out m.hlo", "changed what"},
      {"audit dump", "bad changed what"},
      {"fuzz --count 5 --jobs 1", "No fault found in "},
  };
  for (const auto& [command, headline] : cases) {
    for (const std::string file : {"r.html", "r.md", "r.xml"}) {
      const Ran ran = Shell(absl::StrCat("rm -f r.*; hlocheck ", command,
                                         " --json --report ", file));
      EXPECT_EQ(ran.err, "report: " + file + "\n") << command;
      EXPECT_THAT(
          Read(file),
          HasSubstr(file == "r.xml" ? ran.json()["verdict"].get<std::string>()
                                    : std::string(headline)))
          << command;
    }
  }
}

TEST_F(ReportTest, ListsFindingsBeyondThoseThatItDraws) {
  for (const char* file : {"r.html", "r.md"}) {
    Shell(
        absl::StrCat("hlocheck check $(yes m.hlo | head -252) "
                     "--pass-cmd false --report ",
                     file));
  }
  EXPECT_THAT(Read("r.html"), AllOf(HasSubstr("id=\"finding-252\""),
                                    HasSubstr("Only the first findings")));
  EXPECT_THAT(Read("r.md"),
              AllOf(HasSubstr("\n| 250 | crash |"), HasSubstr("And 2 more.")));
}

TEST_F(ReportTest, KeepsHostileTextAsTextInJson) {
  CheckHostile("r.json");
  const json finding = json::parse(Read("r.json"))["findings"].at(0);
  EXPECT_THAT(finding["pass"], HasSubstr(absl::StrCat("\ufffd\001", kMarkup)));
  EXPECT_THAT(finding["standard_error"], HasSubstr("\033[1m"));
  EXPECT_EQ(finding["divergence"]["source"], absl::StrCat(kMarkup, ":7"));
}

TEST_F(ReportTest, KeepsHostileTextAsTextInHtmlAndXml) {
  for (const char* file : {"r.html", "r.xml"}) {
    CheckHostile(file);
    EXPECT_THAT(
        Read(file),
        AllOf(IsCleanText(), Not(HasSubstr("<img")), Not(HasSubstr("]]>")),
              HasSubstr(
                  "&lt;img id=owned src=x&gt;|`&amp;amp;]]&gt;{{ seed }}:7"),
              HasSubstr("␛[1m␀\ufffd")));
  }
}

TEST_F(ReportTest, KeepsHostileTextAsTextInMarkdown) {
  CheckHostile("r.md");
  const std::string markdown = Read("r.md");
  EXPECT_THAT(markdown, AllOf(IsCleanText(), HasSubstr("# heading")));
  const std::vector<std::string> prose = Prose(markdown);
  EXPECT_THAT(prose, Contains("### Reproduce"));
  int rows = 0;
  for (const std::string& line : prose) {
    EXPECT_THAT(line, AllOf(Not(HasSubstr("<img")), Not(HasSubstr("heading"))));
    if (!line.starts_with('|')) continue;
    EXPECT_EQ(Columns(line), 7) << line;
    ++rows;
  }
  EXPECT_EQ(rows, 3);
}

TEST_F(ReportTest, PrintsOneFindingAsABugReport) {
  CheckHostile("r.json");
  const Ran ran = Shell("hlocheck report hlocheck-findings/*");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.out,
              AllOf(IsCleanText(), HasSubstr("abs(x)"), HasSubstr("copy(x)"),
                    HasSubstr("equiv before.hlo after.hlo --args witness.npz"),
                    Not(HasSubstr("hlocheck-findings"))));
  EXPECT_THAT(Prose(ran.out), AllOf(Contains("### To reproduce"),
                                    Not(Contains(HasSubstr("<img")))));
}

TEST_F(ReportTest, ABugReportOfXlaHasAScriptOrSaysHowToGetOne) {
  EXPECT_THAT(Shell("hlocheck report $CORPUS/xla/abs_of_square").out,
              AllOf(HasSubstr("```python"), HasSubstr("array(\"s32[")));
  WriteDump();
  EXPECT_THAT(Shell("hlocheck audit dump --out a; hlocheck report a/*").out,
              HasSubstr("```python"));
  EXPECT_THAT(Shell("rm a/*/input.hlo; hlocheck report a/*").out,
              HasSubstr("no script for jaxlib"));
}

TEST_F(ReportTest, KeepsHostileTextAsTextOnTheTerminal) {
  EXPECT_THAT(CheckHostile("r.json").out,
              AllOf(HasSubstr("␛[1m"), Not(HasSubstr("\033"))));
}

TEST_F(ReportTest, RefusesABadNameBeforeAnyWork) {
  Shell("mkdir folder.html");
  const struct {
    std::string_view file;
    std::string_view cause;
  } cases[] = {{"r.pdf", "must end in .html, .md, .json or .xml"},
               {"m.hlo/r.html", "Not a directory"},
               {"folder.html", "Is a directory"}};
  for (const auto& [file, cause] : cases) {
    for (const char* command :
         {"check m.hlo --pass-cmd 'touch ran' --report",
          "fuzz --pass-cmd 'touch ran' --report", "audit missing --report",
          "report missing --out"}) {
      const Ran ran = Shell(absl::StrCat("hlocheck ", command, " ", file));
      EXPECT_EQ(ran.status, 2) << command;
      EXPECT_THAT(ran.err, AllOf(HasSubstr(file), HasSubstr(cause))) << command;
    }
  }
  EXPECT_EQ(Shell("ls -A").out, "folder.html\nm.hlo\nstderr.txt\n");
}

TEST_F(ReportTest, KeepsTheOldReportIfTheCommandFails) {
  Write("r.html", "old");
  EXPECT_EQ(Shell("hlocheck check missing.hlo --report r.html").status, 2);
  EXPECT_EQ(Read("r.html*"), "old");
}

TEST_F(ReportTest, StillGivesTheResultsIfTheReportCannotBeWritten) {
  const Ran ran = Shell(
      "hlocheck check m.hlo --pass-cmd 'mkdir r.md; cat' --json --report r.md");
  EXPECT_EQ(ran.status, 2);
  EXPECT_EQ(ran.json()["verdict"], "identical");
  EXPECT_THAT(ran.err, HasSubstr("r.md: cannot write"));
}

TEST_F(ReportTest, LandsAmongTheOutputsOfABazelTest) {
  Shell(
      "export TEST_UNDECLARED_OUTPUTS_DIR=$PWD/outputs; "
      "hlocheck check m.hlo --report new/r.md; "
      "hlocheck check m.hlo --report $PWD/absolute.md");
  EXPECT_EQ(Shell("find . -name '*.md*' | sort").out,
            "./absolute.md\n./outputs/new/r.md\n");
}

}  // namespace
}  // namespace hlocheck
