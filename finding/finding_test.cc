#include "finding/finding.h"

#include <cstdint>
#include <filesystem>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "finding/folder.h"
#include "finding/json.h"
#include "finding/replay.h"
#include "finding/text.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/testing/parse.h"
#include "nlohmann/json.hpp"
#include "oracle/oracle.h"

namespace hlocheck {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;

std::unique_ptr<Module> Program(std::string_view body) {
  return MustParse(absl::StrCat(
      "ENTRY e {\n x = s32[4] parameter(0) y = s32[4] parameter(1)\n", body,
      "\n}"));
}

Finding PlantedFinding() {
  const std::unique_ptr<Module> before = Program(R"(
      m = maximum(x, y), metadata={source_file="model.py" source_line=12}
      n = negate(m) r = tuple(x, n))");
  const std::unique_ptr<Module> after =
      Program("k = minimum(x, y) n = negate(k) r = tuple(x, n)");
  return Explain(*before, *after, Judge(*before, *after), {});
}

TEST(FindingTest, ExplainsItself) {
  const Finding finding = PlantedFinding();
  EXPECT_EQ(finding.symptom->output, 1);
  EXPECT_EQ(finding.symptom->differing, 1);
  EXPECT_EQ(finding.symptom->allowed, "exactly " + finding.symptom->before);
  EXPECT_THAT(finding.witness[0].data<int64_t>(), ElementsAre(0, 0, 0, 0));
  EXPECT_THAT(finding.witness[1].data<int64_t>(),
              testing::UnorderedElementsAre(0, 0, 0, 1));
  EXPECT_EQ(finding.divergence->before, "m");
  EXPECT_EQ(finding.divergence->after, "k");
  EXPECT_THAT(Describe({finding, "a b"}),
              testing::AllOf(HasSubstr("model.py:12"),
                             HasSubstr("equiv 'a b/before.hlo'")));
}

TEST(FindingTest, IsStoredWholeAndReplacesOnlyAFinding) {
  const fs::path root = fs::path(testing::TempDir()) / "findings";
  Finding finding = PlantedFinding();
  ASSERT_TRUE(WriteFinding(finding, root / "one").ok());
  finding.count = 7;
  finding.standard_error = "not UTF-8: \xff";
  ASSERT_TRUE(WriteFinding(finding, root / "one").ok());

  const Finding read = ReadFinding(root / "one").value();
  EXPECT_EQ(read.count, 7);
  EXPECT_EQ(read.witness, finding.witness);
  EXPECT_EQ(read.symptom->index, finding.symptom->index);
  EXPECT_EQ(std::distance(fs::directory_iterator(root), {}), 1);
  EXPECT_THAT(WriteFinding(finding, root).message(),
              HasSubstr("is not a finding"));

  ASSERT_TRUE(
      WriteFileAtomically(root / "one/finding.json", R"({"format_version": 2})")
          .ok());
  EXPECT_THAT(ReadFinding(root / "one").status().message(),
              HasSubstr("needs a newer hlocheck"));
}

TEST(FindingTest, TheUsersFilesOutliveReplacingAndRemoving) {
  const fs::path root = fs::path(testing::TempDir()) / "notes";
  const fs::path folder = SaveFinding(PlantedFinding(), root, "a").folder;
  ASSERT_TRUE(WriteFileAtomically(folder / "notes.txt", "mine").ok());
  EXPECT_EQ(SaveFinding(PlantedFinding(), root, "a").folder, folder);
  RemoveFindingIfUntouched(folder);
  EXPECT_EQ(ReadFile(folder / "notes.txt").value_or("lost"), "mine");
  EXPECT_TRUE(ReadFinding(folder).ok());

  fs::remove(folder / "notes.txt");
  RemoveFindingIfUntouched(folder);
  EXPECT_FALSE(fs::exists(folder));
}

TEST(FindingTest, JsonReadsBackAsItWasWritten) {
  Finding finding = PlantedFinding();
  finding.witness.clear();
  finding.step_flags = {"--pass-timeout", "2"};
  finding.limit_flags = {"--max-work", "7"};
  finding.other_sources = {"other.py:3"};
  const auto json = FindingToJson(finding);
  EXPECT_EQ(FindingToJson(FindingFromJson(json).value()), json);
}

TEST(FindingTest, TheReplayHasEveryFlagThatItNeeds) {
  EXPECT_EQ(ReplayCommand({.verdict = Verdict::kCrash,
                           .pass_command = "sleep 5",
                           .step_flags = {"--pass-timeout", "2"},
                           .fault = "command crash"},
                          "-f"),
            "hlocheck check ./-f/before.hlo --pass-cmd 'sleep 5' "
            "--pass-timeout 2");

  const std::unique_ptr<Module> before = Program("r = add(x, y)");
  const std::unique_ptr<Module> after = Program("r = subtract(x, y)");
  OracleOptions options;
  options.interpreter.limits.max_loop_trips = 5'000'000;
  options.interpreter.limits.max_bytes = 1 << 20;
  const Judgement judgement = Judge(*before, *after, options);
  EXPECT_THAT(ReplayCommand(Explain(*before, *after, judgement, options), ""),
              EndsWith("--inputs 0 --max-loop-trips 5000000"));
}

}  // namespace
}  // namespace hlocheck
