// The passes of a plan, in turn, on each module of its examples and corpus.
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "check/blame.h"
#include "check/check.h"
#include "check/corpus.h"
#include "check/given.h"
#include "check/pipeline.h"
#include "gtest/gtest.h"
#include "hlo/module.h"
#include "hlo/text/load.h"
#include "oracle/judgement.h"
#include "oracle/verdict.h"
#include "tests/soundness/evidence.h"
#include "tests/soundness/fixture.h"
#include "tests/soundness/suite_report.h"

namespace hlocheck {
namespace {

// Whole programs are slow, and random modules do the searching.
constexpr int kInputs = 4;

std::vector<std::string> ModuleFiles() {
  std::vector<std::string> files = ThePlan().examples;
  files.insert(files.end(), ThePlan().corpus.begin(), ThePlan().corpus.end());
  std::erase_if(files,
                [](const std::string& file) { return !IsCorpusModule(file); });
  return files;
}

void ExpectNoFinding(const std::shared_ptr<const Module>& module,
                     const Pipeline& pipeline, const OracleOptions& options) {
  const std::vector<StepResult> results =
      CheckModule(module, pipeline, {.oracle = options}).value();
  CountForReport(results);
  for (const StepResult& result : results) {
    EXPECT_FALSE(result.is_finding())
        << SaveAndDescribe(MakeFinding(result, options));
  }
  for (const StepResult& result : results) {
    if (result.judgement.verdict == Verdict::kInconclusive) {
      GTEST_SKIP() << result.step.pass << ": " << result.judgement.reason;
    }
  }
}

using CorpusTest = testing::TestWithParam<std::string>;

TEST_P(CorpusTest, KeepsItsMeaning) {
  const absl::StatusOr<std::shared_ptr<const Module>> module =
      LoadModule(GetParam());
  ASSERT_TRUE(module.ok()) << module.status().message();
  OracleOptions options = {.seed = ThePlan().seed};

  const std::filesystem::path file = GetParam();
  if (std::filesystem::exists(file.parent_path() / "finding.json")) {
    const absl::StatusOr<std::vector<Arguments>> witness =
        ReadWitness(file.parent_path(), **module);
    ASSERT_TRUE(witness.ok()) << witness.status().message();
    options.given = *witness;
    // In turn, an earlier pass might remove what the fault needs.
    for (const Pass& pass : ThePlan().passes) {
      ExpectNoFinding(*module, *BuiltInPasses({&pass}), options);
    }
  } else {
    options.inputs = kInputs;
    options.search = false;
  }
  ExpectNoFinding(*module, PlannedPipeline(), options);
}

INSTANTIATE_TEST_SUITE_P(Modules, CorpusTest, testing::ValuesIn(ModuleFiles()),
                         [](const auto& test) {
                           return TestName(test.index, test.param);
                         });

}  // namespace
}  // namespace hlocheck
