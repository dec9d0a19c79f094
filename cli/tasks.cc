#include "cli/tasks.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "audit/dump_folder.h"
#include "audit/dump_source.h"
#include "audit/jax_helpers.h"
#include "base/shell.h"
#include "base/status_macros.h"
#include "check/given.h"
#include "check/record.h"
#include "cli/flag_set.h"
#include "cli/flags.h"
#include "finding/folder.h"
#include "fuzz/campaign/shrink.h"
#include "hlo/module.h"
#include "hlo/text/load.h"
#include "xla/convert.h"

namespace hlocheck {
namespace {

// Offers the inputs to one module after another.
class Fitter {
 public:
  explicit Fitter(const UserInputs& inputs) : inputs_(inputs) {}

  // A module that may be a helper counts only if there is no other.
  bool Offer(const Module& module, Task& task, bool may_be_helper = false) {
    absl::StatusOr<FittedInputs> fitted = FitInputs(inputs_, module);
    if (!fitted.ok()) {
      Refuse(fitted.status(), may_be_helper ? 1 : 1 + module.InstructionCount(),
             task);
      return false;
    }
    task.inputs = *std::move(fitted);
    (may_be_helper ? fits_a_possible_helper_ : fits_) = true;
    return true;
  }

  // `weight` is how likely the module is to have been meant: 0 for a helper, 1
  // if that is not known, and else more for a larger one.
  void Refuse(const absl::Status& why, int64_t weight, Task& task) {
    task.why_no_inputs = why.message();
    has_helpers_ |= weight == 0;
    ++refusals_;
    if (weight <= heaviest_) return;
    heaviest_ = weight;
    name_ = task.name;
    refusal_ = why;
  }

  absl::Status status() const {
    if (fits_ || (fits_a_possible_helper_ && heaviest_ <= 1))
      return absl::OkStatus();
    if (refusals_ == 1 && !fits_a_possible_helper_) return refusal_;
    return absl::InvalidArgumentError(
        absl::StrCat(inputs_.files.empty() ? "--range fits" : "--args fit",
                     " none of the modules",
                     has_helpers_ || fits_a_possible_helper_
                         ? " (JAX's helper modules do not count)"
                         : "",
                     ". Of ", name_, ": ", refusal_.message()));
  }

 private:
  const UserInputs& inputs_;
  bool fits_ = false;
  bool fits_a_possible_helper_ = false;
  bool has_helpers_ = false;
  int64_t refusals_ = 0;
  int64_t heaviest_ = -1;
  std::string name_;
  absl::Status refusal_;
};

}  // namespace

void AddUserInputs(FlagSet& set, UserInputs& inputs) {
  AddArgs(set, inputs.files);
  AddRanges(set, inputs.ranges);
}

void AddRanges(FlagSet& set, std::vector<ParameterRange>& ranges) {
  const auto add_range = [&ranges](const std::string& text) -> absl::Status {
    ASSIGN_OR_RETURN(ParameterRange range, ParameterRange::Parse(text));
    ranges.push_back(std::move(range));
    return absl::OkStatus();
  };
  set.Add(
      {.name = "--range",
       .value = Flag::Parsed{add_range, /*repeatable=*/true},
       .kind = "K=LO:HI",
       .help =
           "Parameter K, by number or name, holds only values from LO to HI"});
}

absl::StatusOr<std::vector<Task>> TasksOfModules(
    absl::Span<const std::string> files,
    const std::shared_ptr<const StepSource>& source, const UserInputs& inputs,
    const std::string& python, const ParseLimits& limits) {
  std::vector<Task> tasks;
  Fitter fitter(inputs);
  for (const std::string& file : files) {
    Task& task =
        tasks.emplace_back(Task{.name = file,
                                .label = std::filesystem::path(file).stem(),
                                .source = source});
    ASSIGN_OR_RETURN(task.module, xla::LoadAnyModule(file, python, limits));
    fitter.Offer(*task.module, task);
  }
  RETURN_IF_ERROR(fitter.status());
  return tasks;
}

absl::StatusOr<std::shared_ptr<const Pipeline>> PipelineOfFinding(
    const Finding& finding, StepFlags chosen, const ParseLimits& limits) {
  const auto target = std::ranges::find(finding.step_flags, "--target");
  if (chosen.target.empty() && finding.step_flags.end() - target >= 2)
    chosen.target = target[1];
  if (chosen.command.empty() && chosen.passes.empty() &&
      !finding.compiler.empty()) {
    chosen.xla = true;
    chosen.passes =
        absl::StrSplit(finding.compiler_passes, ',', absl::SkipEmpty());
  } else if (chosen.command.empty() && chosen.passes.empty() && !chosen.xla) {
    if (!finding.pass_command.empty()) {
      return absl::InvalidArgumentError(
          absl::StrCat("this is a finding of a command; to run it, add "
                       "--pass-cmd ",
                       ShellQuote(finding.pass_command)));
    }
    if (finding.pass.empty()) {
      return absl::InvalidArgumentError(
          "this finding names no pass; add --passes or --pass-cmd");
    }
    chosen.passes = {finding.pass};
  }
  ASSIGN_OR_RETURN(std::shared_ptr<const Pipeline> pipeline,
                   MakePipeline(chosen, limits));
  if (!chosen.xla && pipeline->Passes().size() != 1) {
    return absl::InvalidArgumentError("a finding is of one pass; name only it");
  }
  return pipeline;
}

absl::StatusOr<std::vector<Task>> TasksOfFinding(const std::string& folder,
                                                 const StepFlags& steps,
                                                 const ParseLimits& limits,
                                                 Verdict& allowed) {
  ASSIGN_OR_RETURN(const Finding finding, ReadFinding(folder));
  ASSIGN_OR_RETURN(const std::shared_ptr<const Pipeline> pipeline,
                   PipelineOfFinding(finding, steps, limits));
  std::vector<Task> tasks;
  for (const Finding& each : ToRunAgain(finding)) {
    Task& task = tasks.emplace_back(
        Task{.name = folder,
             .label = "again",
             .source = pipeline->Only(finding.pass)
                           ->Guarded(steps.command_limits.seconds)});
    OracleOptions options;
    ASSIGN_OR_RETURN(task.module, InputOfFinding(each, folder, options));
    task.inputs.given = std::move(options.given);
    allowed = std::min(allowed, options.allowed);
  }
  return tasks;
}

absl::StatusOr<std::vector<Task>> TasksOfDump(const std::string& folder,
                                              const UserInputs& inputs,
                                              const ParseLimits& limits) {
  ASSIGN_OR_RETURN(const std::vector<Dump> dumps, ListDumps(folder));
  std::vector<Task> tasks;
  Fitter fitter(inputs);
  for (const Dump& dump : dumps) {
    Task& task = tasks.emplace_back(
        Task{.name = dump.module, .source = StepsOfDump(dump, limits)});
    if (inputs.empty()) continue;
    absl::StatusOr<std::shared_ptr<const Module>> first =
        dump.defect.empty() ? LoadModule(dump.files.front().path, limits)
                            : absl::InvalidArgumentError(dump.defect);
    if (!first.ok()) {
      fitter.Refuse(first.status(), /*weight=*/1, task);
    } else if (IsJaxHelper(**first)) {
      fitter.Refuse(
          absl::InvalidArgumentError(
              "it is one of JAX's helper modules, and no function of yours"),
          /*weight=*/0, task);
    } else if (fitter.Offer(**first, task, MayBeJaxHelper(**first))) {
      task.module = *std::move(first);
    }
  }
  if (!inputs.empty()) RETURN_IF_ERROR(fitter.status());
  return tasks;
}

}  // namespace hlocheck
