// Dump folders as XLA leaves them, from their files to their steps.
#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "audit/dump_folder.h"
#include "audit/dump_source.h"
#include "audit/jax_helpers.h"
#include "base/files.h"
#include "check/check.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/testing/parse.h"
#include "oracle/verdict.h"

namespace hlocheck {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr char kFirst[] = "before_optimizations";
constexpr char kStart[] = "0000.p.after_pipeline-start.before_a";
constexpr char kAfterA[] = "0001.p.after_a.before_b";
constexpr char kAfterB[] = "0002.p.after_b.before_c";
constexpr char kLast[] = "cpu_after_optimizations";

class DumpTest : public testing::Test {
 protected:
  void WriteText(const std::string& name, std::string_view text) const {
    fs::create_directories((folder_ / name).parent_path());
    ASSERT_EQ(WriteFileAtomically(folder_ / name, text), absl::OkStatus());
  }
  void Write(std::string_view place, std::string_view op,
             std::string_view stem = "module_0001.f") const {
    WriteText(absl::StrCat(stem, ".", place, ".txt"),
              absl::StrCat("ENTRY e { x = s32[4] parameter(0)\nROOT r = ", op,
                           "(x) }"));
  }
  // Pass b miscompiles it.
  void WriteWhole(std::string_view stem = "module_0001.f") const {
    for (const char* place : {kFirst, kStart, kAfterA})
      Write(place, "abs", stem);
    for (const char* place : {kAfterB, kLast}) Write(place, "negate", stem);
  }

  // Those that are not `identical`.
  std::vector<std::string> Steps() {
    std::vector<std::string> steps;
    const std::vector<Dump> dumps = ListDumps(folder_).value();
    for (const Dump& dump : dumps) {
      const std::vector<StepResult> results =
          CheckModule(nullptr, *StepsOfDump(dump)).value();
      for (const StepResult& result : results) {
        if (result.judgement.verdict == Verdict::kIdentical) continue;
        steps.push_back(absl::StrCat(result.step.pass, " ",
                                     Name(result.judgement.verdict)));
        reason_ = result.judgement.reason;
      }
    }
    return steps;
  }

  std::string Error(const std::string& name = "") const {
    return std::string(ListDumps(folder_ / name).status().message());
  }

  const fs::path folder_ =
      fs::path(testing::TempDir()) /
      testing::UnitTest::GetInstance()->current_test_info()->name();
  std::string reason_;
};

TEST_F(DumpTest, FindsEachCompilationAtAnyDepth) {
  WriteWhole("f/host_1/module_0001.f");
  WriteWhole("f/host_2/module_0001.f");
  WriteWhole("17.module_0001.f");
  WriteWhole("18.module_0001.f");
  WriteWhole("module_0001.f");
  WriteWhole("module_0001.g");
  fs::create_directory_symlink("..", folder_ / "f" / "loop");
  EXPECT_EQ(Steps(), std::vector<std::string>(6, "b miscompile"));
  EXPECT_EQ(ListDumps(folder_)->back().module, "f/host_2/module_0001.f");
}

TEST_F(DumpTest, JoinsFilesThatLackTheModulesName) {
  Write(kFirst, "abs");
  Write(kStart, "abs", "module_0001");
  Write(kAfterA, "negate");
  Write(kAfterB, "negate", "module_0001");
  Write("sm_9.0a_gpu_after_optimizations", "negate");
  EXPECT_THAT(Steps(), ElementsAre("a miscompile"));
}

TEST_F(DumpTest, JudgesAFirstAndALastModuleAlone) {
  Write(kFirst, "abs");
  Write(kLast, "negate");
  EXPECT_THAT(Steps(), ElementsAre("all passes miscompile"));
}

TEST_F(DumpTest, ADumpThatStopsIsNotHarmless) {
  for (const char* place : {kFirst, kStart, kAfterA}) Write(place, "abs");
  EXPECT_THAT(Steps(), ElementsAre("b inconclusive"));
  EXPECT_THAT(reason_, HasSubstr("in or after b"));
  Write(kLast, "abs");
  EXPECT_THAT(Steps(), IsEmpty());
}

TEST_F(DumpTest, GoesOnPastAFileThatCannotBeRead) {
  WriteWhole();
  WriteText(absl::StrCat("module_0001.f.", kAfterA, ".txt"),
            "ENTRY e { x = s32[");
  EXPECT_THAT(Steps(),
              ElementsAre("a inconclusive", "passes up to b miscompile"));
  WriteWhole();
  WriteText(absl::StrCat("module_0001.f.", kFirst, ".txt"), "");
  EXPECT_THAT(Steps(), testing::Contains("b miscompile"));
}

TEST_F(DumpTest, AModuleThatDoesNotVerifyIsItsPassesFault) {
  WriteWhole();
  Write(kAfterA, "s32[5] abs");
  EXPECT_THAT(Steps(), ElementsAre("a invalid", "b inconclusive"));
}

TEST_F(DumpTest, JudgesNothingThatTwoRunsWrote) {
  const auto expect_refusal = [&] {
    EXPECT_THAT(Steps(), ElementsAre("all passes inconclusive"));
    EXPECT_THAT(reason_, HasSubstr("more than one run"));
    fs::remove_all(folder_);
  };
  WriteWhole();
  Write("0001.p.after_z.before_b", "not");
  expect_refusal();

  WriteWhole();
  WriteText("module_0001.f.debug_options", "xla_dump_to: \"d\"\n");
  expect_refusal();

  WriteWhole();
  for (const char* place : {kAfterB, kLast}) {
    const fs::path file =
        folder_ / absl::StrCat("module_0001.f.", place, ".txt");
    fs::last_write_time(file,
                        fs::last_write_time(file) - std::chrono::hours(1));
  }
  expect_refusal();
}

TEST_F(DumpTest, SaysWhatAFolderHoldsInsteadOfText) {
  WriteText("dump.tar.gz", "");
  EXPECT_THAT(Error(), HasSubstr("unpack it"));
  EXPECT_THAT(Error("dump.tar.gz"), HasSubstr("unpack it"));
  WriteText("module_0001.f.before_optimizations.hlo.pb", "");
  WriteText("module_0001.f.before_optimizations.html", "");
  EXPECT_THAT(Error(), HasSubstr("--xla_dump_hlo_as_text"));
}

TEST(JaxHelpersTest, KnowsAnOperationFromAFunctionOfTheSameName) {
  const auto is_helper = [](std::string_view name, std::string_view caller) {
    return IsJaxHelper(*MustParse(
        absl::StrCat("HloModule jit_", name,
                     "\n\nFileNames\n1 \"m.py\"\n\nFunctionNames\n1 \"", caller,
                     "\"\nFileLocations\nStackFrames\nENTRY e { x = f32[] "
                     "parameter(0)\nROOT r = f32[] "
                     "sine(x), metadata={op_name=\"jit(",
                     name, ")/sin\"} }")));
  };
  EXPECT_TRUE(is_helper("sin", "main"));
  EXPECT_TRUE(is_helper("multiply", "main"));
  EXPECT_FALSE(is_helper("multiply", "multiply"));
  EXPECT_FALSE(is_helper("f", "main"));
  EXPECT_FALSE(is_helper("", "main"));
}

}  // namespace
}  // namespace hlocheck
