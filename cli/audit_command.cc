// `hlocheck audit`: which of XLA's passes changed what my program means?
#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "audit/audit.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "cli/audit_facts.h"
#include "cli/commands.h"
#include "cli/flag_set.h"
#include "cli/flags.h"
#include "cli/outcome.h"
#include "cli/report_output.h"
#include "cli/summary.h"
#include "cli/terminal.h"
#include "finding/folder.h"
#include "finding/json.h"
#include "nlohmann/json.hpp"

namespace hlocheck {
namespace {

struct AuditFlags {
  std::string folder;
  std::string out;
  ReportRequest report;
  AuditOptions options;
  bool json = false;
};

void Declare(FlagSet& set, AuditFlags& flags) {
  set.Add({.name = "folder",
           .value = &flags.folder,
           .help = "What --xla_dump_to named",
           .required = true,
           .is_input = true});
  AddArgs(set, flags.options.args);
  AddOracleFlags(set, flags.options.oracle);
  AddJobs(set, flags.options.oracle.jobs);
  AddFindingsFolder(set, flags.out);
  AddReportFile(set, flags.report);
  AddParseLimits(set, flags.options.parse);
}

struct AuditReport {
  Verdict verdict = Verdict::kIdentical;
  std::vector<std::pair<Dump, AuditedDump>> modules;
  std::vector<SavedFinding> findings;
};

absl::StatusOr<AuditReport> AuditFolder(const AuditFlags& flags) {
  ASSIGN_OR_RETURN(const std::vector<Dump> dumps, ListDumps(flags.folder));
  Progress progress("auditing");
  AuditReport report;
  for (const Dump& dump : dumps) {
    AuditOptions options = flags.options;
    options.on_step = [&](const DumpFile& file) {
      progress.Set(absl::StrCat(dump.module, ": step ",
                                &file - dump.files.data(), " of ",
                                dump.files.size() - 1, ", ", file.pass));
    };
    ASSIGN_OR_RETURN(AuditedDump audited, Audit(dump, options));
    for (const AuditedStep& step : audited.steps) {
      report.verdict = std::max(report.verdict, step.judgement.verdict);
      if (step.finding)
        report.findings.push_back(SaveFinding(
            *step.finding, FindingsFolder(flags.out), step.file.pass));
    }
    report.modules.emplace_back(dump, std::move(audited));
  }
  // JAX compiles small modules beside the one that the arguments are for.
  const auto took_args = [](const auto& module) {
    return module.second.args_error.ok();
  };
  if (std::ranges::none_of(report.modules, took_args))
    return report.modules.back().second.args_error;
  return report;
}

Json ReportToJson(const AuditReport& report) {
  Json steps = Json::array();
  std::set<std::string> unknowns;
  for (const auto& [dump, audited] : report.modules) {
    unknowns.insert(audited.unknowns.begin(), audited.unknowns.end());
    for (const AuditedStep& step : audited.steps) {
      steps.push_back({{"file", step.file.path.filename().string()},
                       {"pass", step.file.pass},
                       {"verdict", Name(step.judgement.verdict)},
                       {"module", dump.module},
                       {"changed", step.changed},
                       {"inputs", step.judgement.inputs},
                       {"reason", step.judgement.reason}});
    }
  }
  Json findings = Json::array();
  for (const SavedFinding& saved : report.findings)
    findings.push_back(FindingToJson(saved));
  return {{"verdict", Name(report.verdict)},
          {"steps", steps},
          {"unknowns", unknowns},
          {"findings", findings}};
}

// A row for each step that is not identical.
std::string ModuleToText(const std::string& module, const AuditedDump& audited,
                         bool has_args) {
  Table table({{"step", Table::Align::kRight},
               {"pass"},
               {"verdict"},
               {"inputs", Table::Align::kRight},
               {""}});
  int64_t changed = 0;
  int64_t identical = 0;
  for (const AuditedStep& step : audited.steps) {
    const Judgement& judgement = step.judgement;
    changed += step.changed;
    identical += step.changed && judgement.verdict == Verdict::kIdentical;
    if (judgement.verdict == Verdict::kIdentical) continue;
    table.AddRow(
        {{absl::StrCat(&step - audited.steps.data() + 1)},
         {step.file.pass},
         {std::string(Name(judgement.verdict)),
          ColourOf(judgement.verdict, step.finding.has_value())},
         {WithCommas(judgement.inputs)},
         {judgement.verdict == Verdict::kInconclusive ? judgement.reason
                                                      : ""}});
  }
  std::string text = absl::StrCat(
      Paint(module, Colour::kBold), ": ",
      Counted(std::ssize(audited.steps), "step"), ", ", changed,
      " changed the module, ", identical, " of those identical",
      has_args && !audited.args_error.ok() ? "; --args do not fit it" : "",
      "\n");
  if (identical < changed) text += table.ToString();
  if (!audited.unknowns.empty())
    absl::StrAppend(&text,
                    "taken as unknown: ", absl::StrJoin(audited.unknowns, ", "),
                    "\n");
  return text;
}

std::string ReportToText(const AuditReport& report, bool has_args) {
  std::string text;
  int64_t inputs = 0;
  int64_t set_aside = 0;
  for (const auto& [dump, audited] : report.modules) {
    text += ModuleToText(dump.module, audited, has_args);
    for (const AuditedStep& step : audited.steps) {
      inputs += step.judgement.inputs;
      set_aside += step.judgement.set_aside;
    }
  }
  for (const SavedFinding& saved : report.findings)
    absl::StrAppend(&text, "\n", FindingToText(saved));
  return absl::StrCat(text, "\n",
                      Paint(Name(report.verdict),
                            ColourOf(report.verdict, !report.findings.empty())),
                      ": ", Counted(std::ssize(report.findings), "finding"),
                      ", on ", DescribeInputs(inputs, set_aside), "\n");
}

report::Facts FactsOf(const AuditReport& audit, const AuditOptions& options) {
  report::Facts facts = {.seed = options.oracle.seed,
                         .verdict = audit.verdict,
                         .findings = audit.findings};
  for (const auto& [dump, audited] : audit.modules)
    AddAuditFacts(dump, audited, options.parse, facts);
  facts.caveats.insert(
      "A dump ends before code generation, so the compiled code was not "
      "judged.");
  return facts;
}

absl::StatusOr<ExitStatus> Run(const AuditFlags& flags) {
  ASSIGN_OR_RETURN(const ReportOutput output, ReportOutput::For(flags.report));
  ASSIGN_OR_RETURN(const AuditReport report, AuditFolder(flags));
  if (flags.json) {
    PrintJson(ReportToJson(report));
  } else {
    Print(ReportToText(report, !flags.options.args.empty()));
  }
  const ExitStatus status = ExitStatusFor(
      report.verdict, flags.options.oracle.allowed, !report.findings.empty());
  return output.Finish(status, [&] { return FactsOf(report, flags.options); });
}

}  // namespace

Command AuditCommand() {
  return MakeCommand("audit", "Judge each pass in a folder that XLA dumped",
                     "/tmp/dump --args inputs.npz", Declare, Run);
}

}  // namespace hlocheck
