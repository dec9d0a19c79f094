#include "tests/soundness/suite_report.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "fuzz/campaign/merge.h"
#include "gtest/gtest.h"
#include "report/facts.h"
#include "report/report_file.h"
#include "tests/soundness/evidence.h"
#include "tests/soundness/fixture.h"

namespace hlocheck {
namespace {

class SuiteReport : public testing::Environment {
 public:
  void SetUp() override {
    facts.counts = {.tally = Tally::For(PlannedPipeline())};
  }

  void TearDown() override {
    const char* target = std::getenv("TEST_TARGET");
    if (target == nullptr || !std::getenv("TEST_UNDECLARED_OUTPUTS_DIR"))
      return;
    facts.command = absl::StrCat("bazel test ", target);
    facts.seed = ThePlan().seed;
    facts.verdict = facts.counts.tally.WorstSettled();
    for (const Pass& pass : ThePlan().passes) facts.declared.push_back(&pass);
    // With nothing saved, it is an error.
    if (const auto saved = MergeResults({EvidenceFolder().string()});
        saved.ok()) {
      for (const KnownFault& fault : saved->faults.all()) {
        facts.findings.push_back(fault.saved);
        facts.verdict = std::max(facts.verdict, fault.saved.finding.verdict);
      }
    }
    const auto file = report::ReportFile::At("report.html");
    EXPECT_EQ(file.ok() ? file->Write(facts) : file.status(), absl::OkStatus());
  }

  report::Facts facts;
};

// googletest owns it.
SuiteReport* const suite_report = static_cast<SuiteReport*>(
    testing::AddGlobalTestEnvironment(new SuiteReport));

}  // namespace

void CountForReport(absl::Span<const StepResult> results) {
  if (results.empty()) return;
  suite_report->facts.counts.AddModule(*results.front().step.before);
  suite_report->facts.counts.tally.Add(results);
}

}  // namespace hlocheck
