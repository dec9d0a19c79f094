// The report file that a command was asked for, and its baseline.
#ifndef HLOCHECK_CLI_REPORT_OUTPUT_H_
#define HLOCHECK_CLI_REPORT_OUTPUT_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "cli/flag_set.h"
#include "cli/outcome.h"
#include "fuzz/campaign/baseline.h"
#include "report/facts.h"
#include "report/report_file.h"

namespace hlocheck {

struct ReportRequest {
  // Empty for no report.
  std::string file;
  std::string command_line;
  // Empty for none.
  std::string baseline;
};

// And --baseline.
void AddReportFile(FlagSet& set, ReportRequest& request,
                   const char* name = "--report");

void AddSuppress(FlagSet& set, std::string& file);

class ReportOutput {
 public:
  // Before the work, so that a bad name costs no time.
  // `own` are folders that may hold the results to be compared.
  static absl::StatusOr<ReportOutput> For(
      const ReportRequest& request, const std::vector<std::string>& own = {});

  // Before the results are printed.
  void CompareWithBaseline(report::Facts& facts,
                           const BaselineOptions& options) const;

  // After they were: writes the report, if one is wanted. Returns `status`; but
  // known findings do not count, and a report that cannot be written is an
  // error, unless there is a finding.
  ExitStatus Finish(ExitStatus status, report::Facts facts) const;

 private:
  std::optional<report::ReportFile> file_;
  std::string command_line_;
  std::optional<Baseline> baseline_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_CLI_REPORT_OUTPUT_H_
