// `hlocheck check`: runs passes on modules and judges each step.
#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "check/blame.h"
#include "check/check.h"
#include "check/compiler.h"
#include "check/given.h"
#include "check/step.h"
#include "check/tally.h"
#include "cli/commands.h"
#include "cli/flag_set.h"
#include "cli/flags.h"
#include "cli/outcome.h"
#include "cli/report_output.h"
#include "cli/summary.h"
#include "cli/terminal.h"
#include "finding/folder.h"
#include "hlo/module.h"
#include "hlo/text/load.h"
#include "hlo/text/parse_limits.h"
#include "nlohmann/json.hpp"
#include "oracle/judgement.h"
#include "oracle/verdict.h"
#include "report/facts.h"

namespace hlocheck {
namespace {

struct CheckFlags {
  std::vector<std::string> modules;
  std::vector<std::string> args;
  std::string out;
  ReportRequest report;
  StepFlags steps;
  OracleOptions oracle;
  ParseLimits parse;
  bool json = false;
};

void Declare(FlagSet& set, CheckFlags& flags) {
  set.Add({.name = "modules",
           .value = &flags.modules,
           .help = "HLO text files",
           .required = true,
           .is_input = true});
  AddStepFlags(set, flags.steps);
  AddArgs(set, flags.args);
  AddOracleFlags(set, flags.oracle);
  AddJobs(set, flags.oracle.jobs);
  AddFindingsFolder(set, flags.out);
  AddReportFile(set, flags.report);
  AddParseLimits(set, flags.parse);
}

// A module and the user's input for it.
struct Subject {
  std::string file;
  std::shared_ptr<const Module> module;
  std::vector<Arguments> given;
};

// All at once, so that a bad file is refused before any time is spent.
absl::StatusOr<std::vector<Subject>> LoadSubjects(const CheckFlags& flags) {
  std::vector<Subject> subjects;
  for (const std::string& file : flags.modules) {
    Subject& subject = subjects.emplace_back(Subject{.file = file});
    ASSIGN_OR_RETURN(subject.module, LoadModule(file, flags.parse));
    ASSIGN_OR_RETURN(subject.given,
                     ReadGivenArguments(flags.args, *subject.module));
  }
  return subjects;
}

std::string FindingLabel(const Subject& subject, const StepResult& result) {
  return absl::StrCat(std::filesystem::path(subject.file).stem().string(), "-",
                      result.step->is_command() ? "command" : result.name());
}

absl::Status CheckSubject(const Subject& subject,
                          const std::vector<Step>& steps,
                          const CheckFlags& flags, Progress& progress,
                          report::Facts& facts) {
  CheckOptions options = {
      .oracle = flags.oracle, .on_step = [&](int step) {
        progress.Set(absl::StrCat(subject.file, ": ", steps[step].name));
      }};
  options.oracle.given = subject.given;
  ASSIGN_OR_RETURN(const std::vector<StepResult> done,
                   CheckModule(subject.module, steps, options));
  facts.counts.AddModule(*subject.module);
  facts.counts.tally.Add(done);
  facts.counts.tally.AddCosts(done);
  for (const StepResult& result : done) {
    if (result.is_finding()) {
      progress.Set(absl::StrCat(subject.file, ": explaining what ",
                                result.name(), " did"));
      facts.findings.push_back(SaveFinding(MakeFinding(result, options.oracle),
                                           FindingsFolder(flags.out),
                                           FindingLabel(subject, result)));
    } else if (result.judgement.verdict == Verdict::kInconclusive) {
      facts.doubts.push_back(
          {subject.file, result.name(), result.judgement.reason});
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<report::Facts> CheckAll(const CheckFlags& flags) {
  Progress progress("reading");
  ASSIGN_OR_RETURN(const std::vector<Step> steps,
                   MakeSteps(flags.steps, flags.parse));
  ASSIGN_OR_RETURN(const std::vector<Subject> subjects, LoadSubjects(flags));
  report::Facts facts = {.seed = flags.oracle.seed,
                         .counts = {.tally = Tally::For(steps)}};
  if (const auto& compiler = steps.front().compiler)
    facts.compiler = compiler->Description();
  for (const Subject& subject : subjects) {
    RETURN_IF_ERROR(CheckSubject(subject, steps, flags, progress, facts));
  }
  facts.verdict = facts.counts.tally.Worst();
  return facts;
}

absl::StatusOr<ExitStatus> Run(const CheckFlags& flags) {
  ASSIGN_OR_RETURN(const ReportOutput output, ReportOutput::For(flags.report));
  ASSIGN_OR_RETURN(report::Facts facts, CheckAll(flags));
  if (flags.json) {
    PrintJson(SummaryToJson(facts));
  } else {
    Print(SummaryToText(facts));
  }
  const ExitStatus status = ExitStatusFor(facts.verdict, flags.oracle.allowed,
                                          !facts.findings.empty());
  return output.Finish(status, [&] { return std::move(facts); });
}

}  // namespace

Command CheckCommand() {
  return MakeCommand("check", "Run passes on modules, and judge each step",
                     "model.hlo --pass-cmd './my-opt {}'", Declare, Run);
}

}  // namespace hlocheck
