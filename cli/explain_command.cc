// `hlocheck explain`: why does the compiled program give another number?
#include <algorithm>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "audit/dump_names.h"
#include "base/shell.h"
#include "base/status_macros.h"
#include "check/cause.h"
#include "check/check.h"
#include "check/given.h"
#include "check/pipeline.h"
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
#include "hlo/literal.h"
#include "hlo/module.h"
#include "hlo/numpy/numpy.h"
#include "hlo/text/parse_limits.h"
#include "interpreter/devices/arguments.h"
#include "nlohmann/json.hpp"
#include "oracle/judgement.h"
#include "oracle/verdict.h"
#include "report/escape.h"
#include "xla/compilation.h"

namespace hlocheck {
namespace {

// The step from the module as written to the result that the user saw.
constexpr char kObserved[] = "observed";

struct ExplainFlags {
  bool names_passes() const {
    return steps.xla || !steps.python.empty() || !steps.passes.empty() ||
           !steps.command.empty();
  }

  std::string program;
  UserInputs inputs;
  std::vector<std::string> observed;
  StepFlags steps;
  OracleOptions oracle = {.inputs = 0};
  std::string out;
  ParseLimits parse;
  bool json = false;
  bool with_text = false;
};

void Declare(FlagSet& set, ExplainFlags& flags) {
  set.Add({.name = "program",
           .value = &flags.program,
           .help = "An HLO text file, which XLA's CPU compiler then compiles, "
                   "or a folder that XLA dumped",
           .required = true,
           .is_input = true});
  AddArgs(set, flags.inputs.files);
  set["--args"].required = true;
  set.Add({.name = "--observed",
           .value = &flags.observed,
           .kind = "FILE",
           .help = "The result that you got, on any machine: .npy files in "
                   "order, or one .npz with out0, ...",
           .is_input = true});
  set.Add({.name = "--full-precision",
           .value = &flags.oracle.full_precision,
           .help = "That machine never cuts the f32 operands of a product to "
                   "TF32 or bf16, as a CPU does not"});
  AddStepFlags(set, flags.steps);
  AddAllow(set, flags.oracle.allowed);
  AddKernels(set, flags.oracle.interpreter);
  AddEvaluationLimits(set, flags.oracle.interpreter.limits);
  AddFindingsFolder(set, flags.out);
  AddParseLimits(set, flags.parse);
  AddWithText(set, flags.with_text);
}

// The steps of another source, if there is one, and then the observed result.
class WithObserved : public StepSource {
 public:
  WithObserved(std::shared_ptr<const StepSource> passes, Literal result)
      : passes_(std::move(passes)), result_(std::move(result)) {}

  absl::Status Run(std::shared_ptr<const Module> module,
                   Driver& driver) const override {
    if (passes_ != nullptr) RETURN_IF_ERROR(passes_->Run(module, driver));
    driver.Announce(kObserved);
    const Arguments& input = driver.options().oracle.given.front();
    driver.Take({.pass = kObserved,
                 .before = std::move(module),
                 .outcome = Executed{{{input, result_, /*given=*/0}}}});
    return absl::OkStatus();
  }

 private:
  std::shared_ptr<const StepSource> passes_;
  Literal result_;
};

absl::StatusOr<std::vector<Task>> TasksOfProgram(const ExplainFlags& flags,
                                                 bool is_dump) {
  if (is_dump) {
    if (flags.names_passes())
      return absl::InvalidArgumentError(
          "a dump has its own passes; name no others");
    return TasksOfDump(flags.program, flags.inputs, flags.parse);
  }
  std::shared_ptr<const Pipeline> pipeline;
  if (flags.names_passes() || flags.observed.empty()) {
    StepFlags steps = flags.steps;
    steps.xla |= !steps.python.empty() ||
                 (steps.passes.empty() && steps.command.empty());
    ASSIGN_OR_RETURN(pipeline, MakePipeline(steps, flags.parse));
    pipeline = pipeline->Guarded(steps.command_limits.seconds);
  }
  return TasksOfModules({flags.program}, pipeline, flags.inputs,
                        flags.steps.python, flags.parse);
}

// The one module that the input and the observed result are of.
absl::StatusOr<Task> ChooseTask(const ExplainFlags& flags, bool is_dump) {
  ASSIGN_OR_RETURN(std::vector<Task> tasks, TasksOfProgram(flags, is_dump));
  std::vector<Task> fitting;
  absl::Status misfit;
  for (Task& task : tasks) {
    if (task.inputs.given.empty()) continue;
    if (!flags.observed.empty()) {
      absl::StatusOr<Literal> result =
          devices::ReadResultInAnyShape(*task.module, [&](const Shape& shape) {
            return ReadResult(flags.observed, shape);
          });
      misfit.Update(result.status());
      if (!result.ok()) continue;
      task.source =
          std::make_shared<WithObserved>(task.source, *std::move(result));
    }
    fitting.push_back(std::move(task));
  }
  if (fitting.empty()) return misfit;
  if (fitting.size() == 1) return std::move(fitting.front());
  return absl::InvalidArgumentError(
      absl::StrCat("--args fit more than one module, such as ", fitting[0].name,
                   " and ", fitting[1].name,
                   "; dump only one, with --xla_dump_hlo_module_re=NAME, or "
                   "judge them all with `hlocheck audit`"));
}

struct Explanation {
  Verdict verdict = Verdict::kIdentical;
  Cause cause;
  // Empty if there is none.
  std::string workaround;
  std::optional<Place> own_nan;
};

std::string WorkaroundInXla(const Cause& cause) {
  const bool is_pass = IsOnePass(cause.pass) && cause.pass != xla::kImport &&
                       cause.pass != xla::kCodegen && cause.pass != kScheduler;
  std::string barrier =
      absl::StrCat("put jax.lax.optimization_barrier around the operands",
                   cause.place.source.empty() ? " of the operation that moves"
                                              : " at " + cause.place.source,
                   ", so that XLA cannot combine it with others");
  if (!is_pass) return barrier;
  return absl::StrCat(
      "XLA_FLAGS=", ShellQuote("--xla_disable_hlo_passes=" + cause.pass),
      "\n  or, if XLA needs that pass, ", barrier);
}

// With --observed, the question is whether the module allows that result.
Verdict VerdictOf(const Record& record) {
  if (record.modules.empty() || !record.findings.empty()) return record.Worst();
  const std::vector<StepResult>& steps = record.modules.front().steps;
  return !steps.empty() && steps.back().step.pass == kObserved
             ? steps.back().judgement.verdict
             : record.Worst();
}

// The steps that moved the result, or may have.
std::vector<const StepResult*> NotableSteps(const Record& record) {
  std::vector<const StepResult*> notable;
  for (const ModuleRecord& module : record.modules) {
    for (const StepResult& result : module.steps) {
      if (result.judgement.verdict != Verdict::kIdentical ||
          result.step.pass == kObserved ||
          std::ranges::any_of(result.judgement.given, Moved))
        notable.push_back(&result);
    }
  }
  return notable;
}

Json ToJson(const Explanation& explanation, const Record& record) {
  Json object = {{"verdict", Name(explanation.verdict)}};
  if (const Cause& cause = explanation.cause;
      cause.movement != Movement::kNone) {
    object["cause"] = {
        {"pass", cause.pass},
        {"instruction", cause.place.instruction},
        {"source", cause.place.source},
        {"verdict", Name(cause.verdict)},
        {"allowed", cause.movement != Movement::kFault &&
                        cause.verdict != Verdict::kInconclusive}};
  }
  if (!explanation.workaround.empty())
    object["workaround"] = explanation.workaround;
  if (const std::optional<Place>& nan = explanation.own_nan)
    object["nan_as_written"] = {{"instruction", nan->instruction},
                                {"source", nan->source}};
  AddInputsToJson(record, object);
  object["steps"] = Json::array();
  for (const StepResult* result : NotableSteps(record)) {
    const Judgement& judgement = result->judgement;
    Json given = Json::array();
    for (const ResultChange& change : judgement.given)
      given.push_back(ChangeToJson(change));
    object["steps"].push_back({{"pass", result->step.pass},
                               {"verdict", Name(judgement.verdict)},
                               {"reason", judgement.reason},
                               {"given", given}});
  }
  object["inconclusive"] = NotJudgedToJson(record);
  object["findings"] = FindingsToJson(record.findings);
  return object;
}

std::string PlaceToText(const Place& place) {
  return absl::StrCat(
      place.instruction.empty() ? "" : " at " + place.instruction,
      place.source.empty() ? "" : ", from " + place.source);
}

std::string CauseToText(const Explanation& explanation) {
  const Cause& cause = explanation.cause;
  if (cause.movement == Movement::kNone) return "";
  const char* judged = cause.movement == Movement::kFault ? "That is a fault"
                       : cause.verdict == Verdict::kInconclusive
                           ? "Whether that is allowed is not known"
                           : "That is allowed";
  if (cause.pass == kObserved) {
    return absl::StrCat("The result is likely to move",
                        PlaceToText(cause.place), ".\n", judged, ": ",
                        Name(cause.verdict),
                        ".\nTo name the pass, add --python or give a dump.\n");
  }
  return absl::StrCat(cause.movement == Movement::kFault
                          ? "The result goes wrong in "
                      : cause.movement == Movement::kBecameSpecial
                          ? "The result first turns NaN or infinite in "
                          : "The result first moves in ",
                      cause.pass, PlaceToText(cause.place), ".\n", judged, ": ",
                      Name(cause.verdict), ".\n",
                      explanation.workaround.empty()
                          ? ""
                          : "Workaround: " + explanation.workaround + "\n");
}

std::string Conclusion(const Explanation& explanation, const Record& record,
                       bool has_observed) {
  if (!record.findings.empty())
    return has_observed ? "the module does not allow what became of it"
                        : "the compiler is wrong on this input";
  if (explanation.verdict == Verdict::kInconclusive)
    return "not all of it could be judged";
  if (has_observed) return "the module allows the observed result";
  return explanation.cause.movement == Movement::kNone
             ? "no step moves the result on this input"
             : "the module allows each change";
}

std::string ToText(const Explanation& explanation, const Record& record,
                   bool has_observed) {
  const std::vector<const StepResult*> notable = NotableSteps(record);
  Table table({{"step"}, {"verdict"}, {"on your input"}});
  for (const StepResult* result : notable) {
    const Judgement& judgement = result->judgement;
    const bool has_moved = std::ranges::any_of(judgement.given, Moved);
    table.AddRow(
        {{report::Printable(result->step.pass)},
         {std::string(Name(judgement.verdict)),
          ColourOf(judgement.verdict, result->is_finding())},
         {report::Printable(has_moved ? ChangeToText(judgement.given.front())
                                      : judgement.reason)}});
  }
  std::string text = notable.empty() ? "" : table.ToString() + "\n";
  for (const SavedFinding& saved : record.findings)
    absl::StrAppend(&text, FindingToText(saved), "\n");
  std::string words = CauseToText(explanation);
  if (explanation.own_nan) {
    absl::StrAppend(&words, "Before any pass, the module gives a NaN, first",
                    PlaceToText(*explanation.own_nan), ".\n");
  }
  for (const StepResult* result : notable) {
    // Its row has no room for the reason.
    if (result->judgement.verdict == Verdict::kInconclusive &&
        std::ranges::any_of(result->judgement.given, Moved))
      absl::StrAppend(&words, "Not judged: ", result->step.pass, ": ",
                      result->judgement.reason, "\n");
  }
  for (const Gap& gap : record.left)
    absl::StrAppend(&words, "Not judged: ", gap.pass, ": ", gap.reason, "\n");
  return absl::StrCat(
      text, report::Printable(words), words.empty() ? "" : "\n",
      Paint(Name(explanation.verdict),
            ColourOf(explanation.verdict, !record.findings.empty())),
      ": ", Conclusion(explanation, record, has_observed), "\n");
}

absl::StatusOr<ExitStatus> Run(const ExplainFlags& flags) {
  std::error_code ignored;
  const bool is_dump = std::filesystem::is_directory(flags.program, ignored);
  ASSIGN_OR_RETURN(Task task, ChooseTask(flags, is_dump));
  const Arguments input = task.inputs.given.front();
  const std::optional<Place> own_nan =
      FirstNan(*task.module, input, flags.oracle.interpreter);

  // Ctrl-C shows these from another thread.
  std::mutex mutex;
  Cause cause;
  bool is_xla = is_dump;
  const auto follow = [&](const StepResult& result) {
    // These two span other steps. After a dump's passes, only the code is left.
    if (result.step.pass == xla::kWhole && !result.is_finding()) return;
    Cause next = cause;
    FollowStep(result, input, flags.oracle.interpreter, next);
    // Of a module alone, there is only something to say if a place was found.
    if (next.pass == kObserved && !is_dump && next.place.instruction.empty())
      return;
    if (next.pass == kObserved && (is_dump || flags.names_passes()))
      next.pass = xla::kCodegen;
    const std::lock_guard lock(mutex);
    cause = std::move(next);
    is_xla |=
        result.step.origin != nullptr && !result.step.origin->compiler.empty();
  };
  const auto show = [&](const Record& record) {
    const std::lock_guard lock(mutex);
    Explanation explanation = {
        .verdict = VerdictOf(record), .cause = cause, .own_nan = own_nan};
    // A fault may be shown in a region, with no result of the whole module.
    for (const SavedFinding& saved : record.findings) {
      const auto& divergence = saved.finding.divergence;
      if (saved.finding.pass == cause.pass && divergence &&
          explanation.cause.place.instruction.empty())
        explanation.cause.place = {divergence->before, divergence->source};
    }
    if (is_xla && cause.movement != Movement::kNone)
      explanation.workaround = WorkaroundInXla(explanation.cause);
    PrintAnswer(ToJson(explanation, record),
                ToText(explanation, record, !flags.observed.empty()),
                flags.json, flags.with_text);
    return ExitStatusFor(explanation.verdict, flags.oracle.allowed,
                         !record.findings.empty());
  };
  RecordOptions options = {.check = {.oracle = flags.oracle},
                           .on_result = follow};
  // With no passes, the user has all of a finding on disk.
  if (is_dump || flags.names_passes() || flags.observed.empty() ||
      !flags.out.empty())
    options.folder = FindingsFolder(flags.out);
  return CheckAndShow({std::move(task)}, std::move(options), show);
}

}  // namespace

Command ExplainCommand() {
  return MakeCommand(
      "explain",
      "Why does the compiled program give another number on this input?",
      "/tmp/dump --args inputs.npz --observed results.npz", Declare, Run);
}

}  // namespace hlocheck
