#include "cli/report_output.h"

#include <cstdio>

#include "base/status_macros.h"
#include "cli/terminal.h"
#include "passes/registry.h"

namespace hlocheck {

void AddReportFile(FlagSet& set, ReportRequest& request, const char* name) {
  request.command_line = set.command_line();
  const auto writes = [&request] {
    const auto file = report::ReportFile::At(request.file);
    return Flag::Paths{file.ok() ? file->path().string() : request.file};
  };
  set.Add({.name = name,
           .value = &request.file,
           .kind = "FILE",
           .help = "Write a report: .html, .md, .json, or .xml for JUnit",
           .writes = writes});
}

absl::StatusOr<ReportOutput> ReportOutput::For(const ReportRequest& request) {
  ReportOutput output;
  if (request.file.empty()) return output;
  ASSIGN_OR_RETURN(output.file_, report::ReportFile::At(request.file));
  output.command_line_ = request.command_line;
  return output;
}

ExitStatus ReportOutput::Finish(
    ExitStatus status, absl::FunctionRef<report::Facts()> gather) const {
  if (!file_) return status;
  std::fflush(stdout);
  const absl::Status written = [&] {
    const Progress progress("writing the report");
    report::Facts facts = gather();
    facts.command = command_line_;
    facts.declared = AllPasses();
    return file_->Write(facts);
  }();
  if (!written.ok()) {
    // Standard output already has its one object.
    return ReportError(
        written, /*json=*/false,
        status == ExitStatus::kFinding ? status : ExitStatus::kBadInput);
  }
  std::fprintf(stderr, "report: %s\n", file_->path().c_str());
  return status;
}

}  // namespace hlocheck
