// `hlocheck equiv`: may one module stand for another?
#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "check/given.h"
#include "cli/commands.h"
#include "cli/flag_set.h"
#include "cli/flags.h"
#include "cli/outcome.h"
#include "cli/summary.h"
#include "cli/terminal.h"
#include "finding/finding.h"
#include "finding/folder.h"
#include "finding/json.h"
#include "hlo/module.h"
#include "hlo/text/load.h"
#include "hlo/text/parse_limits.h"
#include "hlo/text/printer.h"
#include "nlohmann/json.hpp"
#include "oracle/judgement.h"
#include "oracle/oracle.h"
#include "oracle/verdict.h"

namespace hlocheck {
namespace {

struct EquivFlags {
  std::string before;
  std::string after;
  std::vector<std::string> args;
  std::string out;
  OracleOptions oracle;
  ParseLimits parse;
  bool json = false;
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
  AddArgs(set, flags.args);
  AddOracleFlags(set, flags.oracle);
  AddJobs(set, flags.oracle.jobs);
  AddFindingsFolder(set, flags.out);
  AddParseLimits(set, flags.parse);
}

struct Answer {
  Judgement judgement;
  std::optional<SavedFinding> saved;
};

SavedFinding Keep(Finding finding, const EquivFlags& flags) {
  // With no generated inputs this is a replay: the user has it all on disk.
  if (flags.oracle.inputs == 0 && flags.out.empty()) {
    return {.finding = std::move(finding)};
  }
  return SaveFinding(std::move(finding), FindingsFolder(flags.out),
                     std::filesystem::path(flags.after).stem().string());
}

Answer AnswerUnreadable(const Module& before, std::string after_text,
                        const absl::Status& error, const EquivFlags& flags) {
  Answer answer = {.judgement = {.verdict = Verdict::kInvalid,
                                 .reason = std::string(error.message())}};
  if (IsFinding(Verdict::kInvalid, flags.oracle.allowed)) {
    answer.saved = Keep({.verdict = Verdict::kInvalid,
                         .reason = answer.judgement.reason,
                         .allowed = flags.oracle.allowed,
                         .before_text = PrintModule(before),
                         .after_text = std::move(after_text)},
                        flags);
  }
  return answer;
}

// As the `after` of a finding in generated code does: it is one input's result.
bool IgnoresItsInputs(const Module& module) {
  const auto is_parameter = [](const Instruction* instruction) {
    return instruction->opcode() == Opcode::kParameter;
  };
  const Computation& entry = *module.entry();
  return !is_parameter(entry.root()) &&
         std::ranges::none_of(entry.instructions(), [&](const Instruction* op) {
           return std::ranges::any_of(op->operands(), is_parameter);
         });
}

absl::StatusOr<Answer> Compare(const EquivFlags& flags) {
  Progress progress("comparing");
  ASSIGN_OR_RETURN(const std::unique_ptr<Module> before,
                   LoadModule(flags.before, flags.parse));
  ASSIGN_OR_RETURN(std::string after_text,
                   ReadFile(flags.after, flags.parse.max_file_bytes));
  const absl::StatusOr<std::unique_ptr<Module>> after =
      ParseAndVerify(after_text, flags.after, flags.parse);
  // Our limits say nothing of whether a module is valid.
  if (absl::IsResourceExhausted(after.status())) return after.status();
  if (!after.ok()) {
    return AnswerUnreadable(*before, std::move(after_text), after.status(),
                            flags);
  }

  OracleOptions options = flags.oracle;
  ASSIGN_OR_RETURN(options.given, ReadGivenArguments(flags.args, *before));
  Answer answer = {.judgement = Judge(*before, **after, options)};
  if (IsFinding(answer.judgement.verdict, options.allowed)) {
    progress.Set("looking for the plainest witness");
    const auto explain = options.inputs == 0 && IgnoresItsInputs(**after)
                             ? ExplainAsItIs
                             : Explain;
    answer.saved =
        Keep(explain(*before, **after, answer.judgement, options), flags);
  }
  return answer;
}

Json AnswerToJson(const Answer& answer) {
  const Judgement& judgement = answer.judgement;
  Json findings = Json::array();
  if (answer.saved) findings.push_back(FindingToJson(*answer.saved));
  return {
      {"verdict", Name(judgement.verdict)}, {"reason", judgement.reason},
      {"inputs", judgement.inputs},         {"set_aside", judgement.set_aside},
      {"exhaustive", judgement.exhaustive}, {"findings", findings}};
}

std::string AnswerToText(const Answer& answer) {
  if (answer.saved) return FindingToText(*answer.saved);
  const Judgement& judgement = answer.judgement;
  const Colour colour = ColourOf(judgement.verdict, /*is_finding=*/false);
  return absl::StrCat(Paint(Name(judgement.verdict), colour), ", on ",
                      DescribeInputs(judgement.inputs, judgement.set_aside),
                      judgement.exhaustive ? ", exhaustive" : "",
                      judgement.reason.empty() ? "" : "\n  ", judgement.reason,
                      "\n");
}

absl::StatusOr<ExitStatus> Run(const EquivFlags& flags) {
  ASSIGN_OR_RETURN(const Answer answer, Compare(flags));
  if (flags.json) {
    PrintJson(AnswerToJson(answer));
  } else {
    Print(AnswerToText(answer));
  }
  return ExitStatusFor(answer.judgement.verdict, flags.oracle.allowed,
                       answer.saved.has_value());
}

}  // namespace

Command EquivCommand() {
  return MakeCommand("equiv", "May the second module stand for the first?",
                     "before.hlo after.hlo --args inputs.npz", Declare, Run);
}

}  // namespace hlocheck
