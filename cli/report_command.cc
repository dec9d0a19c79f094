// `report`: merges saved campaigns and findings, or prints one finding as a bug
// report.
#include <filesystem>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "base/status_macros.h"
#include "cli/campaign_summary.h"
#include "cli/commands.h"
#include "cli/flag_set.h"
#include "cli/flags.h"
#include "cli/outcome.h"
#include "cli/report_output.h"
#include "cli/terminal.h"
#include "fuzz/campaign/merge.h"
#include "fuzz/campaign/results.h"
#include "fuzz/campaign/suppressions.h"
#include "nlohmann/json.hpp"
#include "report/bug_report.h"

namespace hlocheck {
namespace {

struct ReportFlags {
  std::vector<std::string> folders;
  std::string suppress;
  ReportRequest out;
  bool json = false;
  bool with_text = false;
};

void Declare(FlagSet& set, ReportFlags& flags) {
  set.Add({.name = "folders",
           .value = &flags.folders,
           .help = "Folders that hold campaigns or findings, at any depth",
           .required = true,
           .is_input = true});
  AddSuppress(set, flags.suppress);
  AddReportFile(set, flags.out, "--out");
  AddWithText(set, flags.with_text);
}

absl::StatusOr<Results> Read(const ReportFlags& flags) {
  const Progress progress("reading");
  ASSIGN_OR_RETURN(Results results, MergeResults(flags.folders));
  if (!flags.suppress.empty()) {
    ASSIGN_OR_RETURN(const std::vector<Signature> lines,
                     ReadSuppressions(flags.suppress));
    results.Suppress(lines);
  }
  return results;
}

bool NamesOneFinding(const ReportFlags& flags, const Results& results) {
  std::error_code ignored;
  return flags.folders.size() == 1 && results.faults.all().size() == 1 &&
         std::filesystem::equivalent(
             flags.folders[0], results.faults.all()[0].saved.folder, ignored);
}

absl::StatusOr<ExitStatus> Run(const ReportFlags& flags) {
  ASSIGN_OR_RETURN(const ReportOutput output,
                   ReportOutput::For(flags.out, flags.folders));
  ASSIGN_OR_RETURN(const Results results, Read(flags));
  report::Facts facts = FactsOf(results);
  output.CompareWithBaseline(facts, {.are_shrunk = !results.campaigns.empty(),
                                     .is_partial = facts.IsIncomplete()});
  if (!flags.json && NamesOneFinding(flags, results)) {
    ASSIGN_OR_RETURN(const std::string text,
                     report::BugReport(results.faults.all()[0].saved.finding));
    Print(text);
  } else {
    PrintAnswer(ResultsToJson(results, facts), ResultsToText(results, facts),
                flags.json, flags.with_text);
  }
  return output.Finish(ExitStatusOf(results), std::move(facts));
}

}  // namespace

Command ReportCommand() {
  return MakeCommand(
      "report", "Merge saved results, or print one finding as a bug report",
      "results/shard-0 results/shard-1 --out report.html", Declare, Run);
}

}  // namespace hlocheck
