// The report file that a command was asked for.
#ifndef HLOCHECK_CLI_REPORT_OUTPUT_H_
#define HLOCHECK_CLI_REPORT_OUTPUT_H_

#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "cli/flag_set.h"
#include "cli/outcome.h"
#include "report/facts.h"
#include "report/report_file.h"

namespace hlocheck {

struct ReportRequest {
  // Empty for no report.
  std::string file;
  std::string command_line;
};

void AddReportFile(FlagSet& set, ReportRequest& request,
                   const char* name = "--report");

class ReportOutput {
 public:
  // Before the work, so that a bad name costs no time.
  static absl::StatusOr<ReportOutput> For(const ReportRequest& request);

  // After the results were printed: writes the report, if one is wanted.
  // Returns `status`; but a report that cannot be written is an error, unless
  // there is a finding.
  ExitStatus Finish(ExitStatus status,
                    absl::FunctionRef<report::Facts()> gather) const;

 private:
  std::optional<report::ReportFile> file_;
  std::string command_line_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_CLI_REPORT_OUTPUT_H_
