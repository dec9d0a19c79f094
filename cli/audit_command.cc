// `hlocheck audit`: which of XLA's passes changed what my program means?
#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "check/check.h"
#include "check/given.h"
#include "check/record.h"
#include "check/step.h"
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
#include "finding/json.h"
#include "nlohmann/json.hpp"
#include "oracle/judgement.h"
#include "oracle/verdict.h"
#include "report/escape.h"
#include "report/facts.h"

namespace hlocheck {
namespace {

struct AuditFlags {
  std::string folder;
  std::string out;
  ReportRequest report;
  UserInputs inputs;
  OracleOptions oracle;
  ParseLimits parse;
  bool json = false;
  bool with_text = false;
};

void Declare(FlagSet& set, AuditFlags& flags) {
  set.Add({.name = "folder",
           .value = &flags.folder,
           .help = "What --xla_dump_to named, or a folder above it",
           .required = true,
           .is_input = true});
  AddUserInputs(set, flags.inputs);
  AddOracleFlags(set, flags.oracle);
  AddJobs(set, flags.oracle.jobs);
  AddFindingsFolder(set, flags.out);
  AddReportFile(set, flags.report);
  AddParseLimits(set, flags.parse);
  AddWithText(set, flags.with_text);
}

bool Changed(const StepResult& result) {
  return result.changed() ||
         std::holds_alternative<IllFormed>(result.step.outcome);
}

Json StepToJson(const ModuleRecord& module, const StepResult& result) {
  const Judgement& judgement = result.judgement;
  Json step = {{"file", result.step.file},
               {"pass", result.step.pass},
               {"verdict", Name(judgement.verdict)},
               {"module", module.name},
               {"changed", Changed(result)},
               {"proved", judgement.proved},
               {"proved_over_reals", judgement.proved_over_reals},
               {"inputs", judgement.inputs},
               {"reason", judgement.reason}};
  for (const ResultChange& change : judgement.given)
    step["given"].push_back(ChangeToJson(change));
  return step;
}

Json AuditToJson(const Record& record, const report::Facts& facts) {
  Json steps = Json::array();
  for (const ModuleRecord& module : record.modules) {
    for (const StepResult& result : module.steps)
      steps.push_back(StepToJson(module, result));
  }
  Json object = {{"verdict", Name(record.Worst())},
                 {"steps", steps},
                 {"unknowns", facts.unknowns},
                 {"inconclusive", NotJudgedToJson(record)},
                 {"findings", FindingsToJson(facts.findings)}};
  AddBaselineToJson(facts, object);
  AddInputsToJson(record, object);
  return object;
}

// A row for each step that is not identical.
std::string ModuleToText(const ModuleRecord& module) {
  Table table({{"step", Table::Align::kRight},
               {"pass"},
               {"verdict"},
               {"inputs", Table::Align::kRight},
               {""}});
  int64_t changed = 0;
  int64_t identical = 0;
  bool has_rows = false;
  std::set<std::string> unknowns;
  for (const StepResult& result : module.steps) {
    const Judgement& judgement = result.judgement;
    changed += Changed(result);
    identical += Changed(result) && judgement.verdict == Verdict::kIdentical;
    unknowns.insert(judgement.unknowns.begin(), judgement.unknowns.end());
    if (judgement.verdict == Verdict::kIdentical) continue;
    has_rows = true;
    table.AddRow({{absl::StrCat(&result - module.steps.data() + 1)},
                  {report::Printable(result.step.pass)},
                  {std::string(Name(judgement.verdict)),
                   ColourOf(judgement.verdict, result.is_finding())},
                  {judgement.proved ? "proved" : WithCommas(judgement.inputs)},
                  {judgement.verdict == Verdict::kInconclusive
                       ? report::Printable(judgement.reason)
                       : ""}});
  }
  std::string text =
      absl::StrCat(Paint(report::Printable(module.name), Colour::kBold), ": ",
                   Counted(std::ssize(module.steps), "step"), ", ", changed,
                   " changed the module, ", identical, " of those identical\n");
  if (has_rows) text += table.ToString();
  if (!unknowns.empty())
    text += report::Printable(absl::StrCat(
        "taken as unknown: ", absl::StrJoin(unknowns, ", "), "\n"));
  return text;
}

std::string AuditToText(const Record& record, const report::Facts& facts) {
  std::string text;
  int64_t changes = 0;
  int64_t proved = 0;
  int64_t inputs = 0;
  int64_t set_aside = 0;
  for (const ModuleRecord& module : record.modules) {
    text += ModuleToText(module);
    for (const StepResult& result : module.steps) {
      changes += result.changed();
      proved += result.changed() && result.judgement.proved;
      inputs += result.judgement.inputs;
      set_aside += result.judgement.set_aside;
    }
  }
  for (const Gap& gap : record.left) {
    text += report::Printable(absl::StrCat("not judged: ", gap.pass, " of ",
                                           gap.module, ": ", gap.reason, "\n"));
  }
  text += InputsToText(record);
  for (const SavedFinding& saved : facts.findings)
    absl::StrAppend(&text, "\n", FindingToText(saved));
  text += BaselineToText(facts);
  const bool has_findings = !record.findings.empty();
  return absl::StrCat(
      text, "\n",
      Paint(Name(record.Worst()), ColourOf(record.Worst(), has_findings)), ": ",
      has_findings ? DescribeFindings(facts)
                   : DescribeEvidence(changes, proved, inputs, set_aside),
      "\n");
}

report::Facts AuditFacts(const Record& record, const AuditFlags& flags) {
  report::Facts facts = FactsOf(record);
  facts.seed = flags.oracle.seed;
  facts.allowed = flags.oracle.allowed;
  facts.counts.modules = std::ssize(record.modules);
  int64_t findings = 0;
  for (const ModuleRecord& module : record.modules) {
    report::AuditedModule& shown = facts.pipelines.emplace_back(module.name);
    shown.devices = module.devices;
    for (const StepResult& result : module.steps) {
      shown.steps.push_back({.pass = result.step.pass,
                             .file = result.step.file,
                             .changed = !result.is_idle(),
                             .verdict = result.judgement.verdict,
                             .reason = result.judgement.reason,
                             .inputs = result.judgement.inputs,
                             .proved = result.judgement.proved,
                             .flops = result.flops,
                             .bytes_accessed = result.bytes_accessed});
      if (result.is_finding()) shown.steps.back().finding = findings++;
    }
  }
  facts.caveats.insert(
      "A dump ends before code generation, so the compiled code was not "
      "judged.");
  return facts;
}

absl::StatusOr<ExitStatus> Run(const AuditFlags& flags) {
  ASSIGN_OR_RETURN(const ReportOutput output, ReportOutput::For(flags.report));
  ASSIGN_OR_RETURN(std::vector<Task> tasks,
                   TasksOfDump(flags.folder, flags.inputs, flags.parse));
  const auto show = [&](const Record& record) {
    report::Facts facts = AuditFacts(record, flags);
    output.CompareWithBaseline(facts, {.is_partial = facts.IsIncomplete()});
    PrintAnswer(AuditToJson(record, facts), AuditToText(record, facts),
                flags.json, flags.with_text);
    return output.Finish(ExitStatusFor(record, flags.oracle.allowed),
                         std::move(facts));
  };
  return CheckAndShow(std::move(tasks),
                      {.check = {.oracle = flags.oracle,
                                 .measure_costs = !flags.report.file.empty()},
                       .folder = FindingsFolder(flags.out)},
                      show);
}

}  // namespace

Command AuditCommand() {
  return MakeCommand("audit", "Judge each pass in a folder that XLA dumped",
                     "/tmp/dump --args inputs.npz", Declare, Run);
}

}  // namespace hlocheck
