#include "cli/report_output.h"

#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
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
  set.Add({.name = "--baseline",
           .value = &request.baseline,
           .kind = "DIR",
           .help = "Earlier results: only a fault that they lack is status 1",
           .is_input = true});
}

void AddSuppress(FlagSet& set, std::string& file) {
  set.Add({.name = "--suppress",
           .value = &file,
           .kind = "FILE",
           .help = "Known faults to leave out, one a line",
           .is_input = true});
}

absl::StatusOr<ReportOutput> ReportOutput::For(
    const ReportRequest& request, const std::vector<std::string>& own) {
  ReportOutput output;
  if (!request.baseline.empty()) {
    std::error_code error;
    const std::string below =
        (std::filesystem::canonical(request.baseline, error) / "").string();
    for (const std::string& folder : own) {
      if (below.empty() || !std::filesystem::canonical(folder, error)
                                .string()
                                .starts_with(below))
        continue;
      return absl::InvalidArgumentError(
          absl::StrCat("--baseline ", request.baseline, " holds ", folder,
                       ", so none of its findings could be new; name the "
                       "earlier results alone"));
    }
    ASSIGN_OR_RETURN(output.baseline_, Baseline::Read(request.baseline));
  }
  if (request.file.empty()) return output;
  ASSIGN_OR_RETURN(output.file_, report::ReportFile::At(request.file));
  output.command_line_ = request.command_line;
  return output;
}

void ReportOutput::CompareWithBaseline(report::Facts& facts,
                                       const BaselineOptions& options) const {
  if (!baseline_) return;
  const Progress progress("comparing with the baseline");
  facts.baseline = baseline_->Compare(facts.findings, facts.counts, options);
}

ExitStatus ReportOutput::Finish(ExitStatus status, report::Facts facts) const {
  if (facts.HasOnlyKnownFindings())
    status =
        facts.IsIncomplete() ? ExitStatus::kCouldNotCheck : ExitStatus::kOk;
  if (!file_) return status;
  std::fflush(stdout);
  const absl::Status written = [&] {
    const Progress progress("writing the report");
    facts.command = command_line_;
    facts.declared = AllPasses();
    return file_->Write(std::move(facts));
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
