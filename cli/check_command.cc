// `hlocheck check`: runs passes on modules and judges each step.
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "check/given.h"
#include "check/pipeline.h"
#include "check/record.h"
#include "check/step.h"
#include "check/tally.h"
#include "cli/commands.h"
#include "cli/flag_set.h"
#include "cli/flags.h"
#include "cli/outcome.h"
#include "cli/record_output.h"
#include "cli/report_output.h"
#include "cli/summary.h"
#include "cli/tasks.h"
#include "cli/terminal.h"
#include "finding/folder.h"
#include "fuzz/campaign/counts.h"
#include "hlo/text/parse_limits.h"
#include "nlohmann/json.hpp"
#include "oracle/judgement.h"
#include "report/escape.h"
#include "report/facts.h"

namespace hlocheck {
namespace {

struct CheckFlags {
  std::vector<std::string> modules;
  UserInputs inputs;
  std::string out;
  ReportRequest report;
  StepFlags steps = {.cuts_to_kernel = true};
  OracleOptions oracle;
  ParseLimits parse;
  bool json = false;
  bool with_text = false;
};

void Declare(FlagSet& set, CheckFlags& flags) {
  set.Add({.name = "modules",
           .value = &flags.modules,
           .help = "Files of modules, or the folders of findings to run again",
           .required = true,
           .is_input = true});
  AddStepFlags(set, flags.steps);
  AddUserInputs(set, flags.inputs);
  AddOracleFlags(set, flags.oracle);
  AddJobs(set, flags.oracle.jobs);
  AddFindingsFolder(set, flags.out);
  AddReportFile(set, flags.report);
  AddParseLimits(set, flags.parse);
  AddWithText(set, flags.with_text);
}

absl::StatusOr<std::vector<Task>> TasksOfFindings(CheckFlags& flags) {
  if (!flags.inputs.empty()) {
    return absl::InvalidArgumentError(
        "a finding has its own witness; --args and --range are for a module");
  }
  std::vector<Task> tasks;
  for (const std::string& folder : flags.modules) {
    ASSIGN_OR_RETURN(
        const std::vector<Task> own,
        TasksOfFinding(folder, flags.steps, flags.parse, flags.oracle.allowed));
    tasks.insert(tasks.end(), own.begin(), own.end());
  }
  return tasks;
}

// A line for each finding that was run again.
std::string FixesToText(const std::vector<std::string>& folders,
                        const Record& record) {
  std::string text;
  for (const std::string& folder : folders) {
    bool shows = false;
    bool is_judged = record.left.empty();
    for (const ModuleRecord& module : record.modules) {
      if (module.name != folder) continue;
      for (const StepResult& result : module.steps) {
        shows |= result.is_finding();
        is_judged &= result.judgement.verdict != Verdict::kInconclusive;
      }
    }
    absl::StrAppend(&text,
                    shows       ? "still shows: "
                    : is_judged ? "fixed: "
                                : "not shown to be fixed: ",
                    folder, "\n");
  }
  return report::Printable(text) + "\n";
}

absl::StatusOr<ExitStatus> Run(const CheckFlags& given) {
  CheckFlags flags = given;
  const bool has_findings = HoldsFinding(flags.modules.front());
  ASSIGN_OR_RETURN(const ReportOutput output, ReportOutput::For(flags.report));
  ASSIGN_OR_RETURN(std::shared_ptr<const Pipeline> pipeline,
                   MakePipeline(flags.steps, flags.parse));
  pipeline = pipeline->Guarded(flags.steps.command_limits.seconds);
  ASSIGN_OR_RETURN(std::vector<Task> tasks,
                   has_findings
                       ? TasksOfFindings(flags)
                       : TasksOfModules(flags.modules, pipeline, flags.inputs,
                                        flags.steps.python, flags.parse));
  Counts reached;
  for (const Task& task : tasks) reached.AddModule(*task.module);

  const auto show = [&](const Record& record) {
    report::Facts facts = FactsOf(record);
    facts.seed = flags.oracle.seed;
    facts.compiler = pipeline->origin().compiler;
    facts.counts.Merge(reached);
    facts.allowed = flags.oracle.allowed;
    output.CompareWithBaseline(facts, {.is_partial = !record.left.empty(),
                                       .pipeline = pipeline.get(),
                                       .oracle = flags.oracle});
    Json object = SummaryToJson(facts);
    AddInputsToJson(record, object);
    PrintAnswer(std::move(object),
                (has_findings ? FixesToText(flags.modules, record)
                              : InputsToText(record)) +
                    SummaryToText(facts),
                flags.json, flags.with_text);
    return output.Finish(ExitStatusFor(record, flags.oracle.allowed),
                         std::move(facts));
  };
  // A compiler's steps overlap: one is from its first module to its last.
  const bool has_costs = pipeline->origin().kind != Origin::Kind::kCompiler;
  return CheckAndShow(
      std::move(tasks),
      {.check = {.oracle = flags.oracle, .measure_costs = has_costs},
       .tally = has_findings ? Tally() : Tally::For(*pipeline),
       .folder = FindingsFolder(flags.out)},
      show);
}

}  // namespace

Command CheckCommand() {
  return MakeCommand("check", "Run passes on modules, and judge each step",
                     "model.hlo --pass-cmd './my-opt {}'", Declare, Run);
}

}  // namespace hlocheck
