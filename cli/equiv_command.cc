// `hlocheck equiv`: may one module stand for another?
#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "check/check.h"
#include "check/given.h"
#include "check/record.h"
#include "check/step.h"
#include "cli/commands.h"
#include "cli/flag_set.h"
#include "cli/flags.h"
#include "cli/outcome.h"
#include "cli/record_output.h"
#include "cli/summary.h"
#include "cli/tasks.h"
#include "cli/terminal.h"
#include "finding/folder.h"
#include "finding/json.h"
#include "hlo/module.h"
#include "hlo/text/load.h"
#include "hlo/text/parse_limits.h"
#include "nlohmann/json.hpp"
#include "oracle/judgement.h"
#include "oracle/verdict.h"
#include "report/escape.h"
#include "xla/convert.h"

namespace hlocheck {
namespace {

struct EquivFlags {
  std::string before;
  std::string after;
  UserInputs inputs;
  std::string out;
  OracleOptions oracle;
  std::string python;
  ParseLimits parse;
  bool json = false;
  bool with_text = false;
};

void Declare(FlagSet& set, EquivFlags& flags) {
  set.Add({.name = "before",
           .value = &flags.before,
           .help = "The original",
           .required = true,
           .is_input = true});
  set.Add({.name = "after",
           .value = &flags.after,
           .help = "What was made of it",
           .required = true,
           .is_input = true});
  AddUserInputs(set, flags.inputs);
  AddOracleFlags(set, flags.oracle);
  AddJobs(set, flags.oracle.jobs);
  AddFindingsFolder(set, flags.out);
  AddPython(set, flags.python);
  AddParseLimits(set, flags.parse);
  AddWithText(set, flags.with_text);
}

// One step, by no pass.
class Replacement : public StepSource {
 public:
  explicit Replacement(Outcome outcome) : outcome_(std::move(outcome)) {}

  absl::Status Run(std::shared_ptr<const Module> module,
                   Driver& driver) const override {
    driver.Take({.before = std::move(module), .outcome = outcome_});
    return absl::OkStatus();
  }

 private:
  Outcome outcome_;
};

absl::StatusOr<Outcome> ReadAfter(const EquivFlags& flags) {
  ASSIGN_OR_RETURN(std::string text,
                   xla::ReadAsHloText(flags.after, flags.python, flags.parse));
  if (flags.after.ends_with("buffer-assignment.txt"))
    return Assigned{std::move(text)};
  absl::StatusOr<std::unique_ptr<Module>> after =
      ParseAndVerify(text, flags.after, flags.parse);
  if (after.ok()) return Rewritten{*std::move(after)};
  // Our limits say nothing of whether a module is valid.
  if (absl::IsResourceExhausted(after.status())) return after.status();
  return IllFormed{std::string(after.status().message()), std::move(text)};
}

Judgement JudgementIn(const Record& record) {
  if (!record.modules.empty() && !record.modules.front().steps.empty())
    return record.modules.front().steps.front().judgement;
  return {.verdict = Verdict::kInconclusive,
          .reason = record.left.front().reason};
}

Json AnswerToJson(const Record& record) {
  const Judgement judgement = JudgementIn(record);
  Json object = {{"verdict", Name(judgement.verdict)},
                 {"reason", judgement.reason},
                 {"proved", judgement.proved},
                 {"proved_over_reals", judgement.proved_over_reals},
                 {"inputs", judgement.inputs},
                 {"set_aside", judgement.set_aside},
                 {"exhaustive", judgement.exhaustive},
                 {"unknowns", judgement.unknowns},
                 {"findings", FindingsToJson(record.findings)}};
  AddInputsToJson(record, object);
  return object;
}

std::string AnswerToText(const Record& record) {
  if (!record.findings.empty())
    return FindingToText(record.findings.front()) + InputsToText(record);
  const Judgement judgement = JudgementIn(record);
  const Colour colour = ColourOf(judgement.verdict, /*is_finding=*/false);
  const std::string evidence =
      judgement.proved
          ? "proved for every input"
          : absl::StrCat(
                "on ", DescribeInputs(judgement.inputs, judgement.set_aside),
                judgement.exhaustive ? ", exhaustive" : "",
                judgement.proved_over_reals ? "; proved the same over the reals"
                                            : "");
  return absl::StrCat(Paint(Name(judgement.verdict), colour), ", ", evidence,
                      judgement.reason.empty() ? "" : "\n  ",
                      report::Printable(judgement.reason), "\n",
                      InputsToText(record));
}

absl::StatusOr<ExitStatus> Run(const EquivFlags& flags) {
  ASSIGN_OR_RETURN(std::vector<Task> tasks,
                   TasksOfModules({flags.before}, nullptr, flags.inputs,
                                  flags.python, flags.parse));
  ASSIGN_OR_RETURN(Outcome after, ReadAfter(flags));
  tasks.front().source = std::make_shared<Replacement>(std::move(after));
  tasks.front().label = std::filesystem::path(flags.after).stem();
  RecordOptions options = {.check = {.oracle = flags.oracle}};
  // With no generated inputs this is a replay: the user has it all on disk.
  if (flags.oracle.inputs != 0 || !flags.out.empty())
    options.folder = FindingsFolder(flags.out);
  return CheckAndShow(std::move(tasks), std::move(options),
                      [&](const Record& record) {
                        PrintAnswer(AnswerToJson(record), AnswerToText(record),
                                    flags.json, flags.with_text);
                        return ExitStatusFor(record, flags.oracle.allowed);
                      });
}

}  // namespace

Command EquivCommand() {
  return MakeCommand("equiv", "May the second module stand for the first?",
                     "before.hlo after.hlo --args inputs.npz", Declare, Run);
}

}  // namespace hlocheck
