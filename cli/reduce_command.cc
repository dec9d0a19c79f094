// `reduce`: shrinks a module or a finding while its verdict stays.
#include <algorithm>
#include <atomic>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "check/check.h"
#include "check/given.h"
#include "check/pipeline.h"
#include "cli/commands.h"
#include "cli/flag_set.h"
#include "cli/flags.h"
#include "cli/interrupt.h"
#include "cli/outcome.h"
#include "cli/summary.h"
#include "cli/tasks.h"
#include "cli/terminal.h"
#include "finding/folder.h"
#include "finding/json.h"
#include "fuzz/campaign/faults.h"
#include "fuzz/campaign/shrink.h"
#include "fuzz/campaign/signature.h"
#include "fuzz/reducer/reducer.h"
#include "hlo/text/parse_limits.h"
#include "nlohmann/json.hpp"
#include "oracle/judgement.h"
#include "xla/convert.h"

namespace hlocheck {
namespace {

struct ReduceFlags {
  // A module's file, or a finding's folder.
  std::string input;
  StepFlags steps;
  UserInputs inputs;
  OracleOptions oracle;
  ParseLimits parse;
  int64_t max_tries = ReduceOptions().max_tries;
  std::string out;
  bool json = false;
};

void Declare(FlagSet& set, ReduceFlags& flags) {
  set.Add({.name = "input",
           .value = &flags.input,
           .help = "An HLO text file, or the folder of a finding",
           .required = true,
           .is_input = true});
  AddStepFlags(set, flags.steps);
  AddUserInputs(set, flags.inputs);
  AddOracleFlags(set, flags.oracle);
  AddFindingsFolder(set, flags.out);
  set.Add({.name = "--max-tries",
           .value = Flag::Number{&flags.max_tries, 0},
           .help = "The smaller modules to try",
           .is_limit = true});
  AddParseLimits(set, flags.parse);
}

struct Reduction {
  int64_t instructions_before = 0;
  // Nothing, if no step went wrong.
  std::optional<Finding> finding;
};

absl::StatusOr<Reduction> ReduceFinding(const ReduceFlags& flags,
                                        const ShrinkOptions& options) {
  if (!flags.inputs.empty()) {
    return absl::InvalidArgumentError(
        "a finding has its own witness; --args and --range are for a module");
  }
  ASSIGN_OR_RETURN(const Finding found, ReadFinding(flags.input));
  ASSIGN_OR_RETURN(const std::shared_ptr<const Pipeline> pipeline,
                   PipelineOfFinding(found, flags.steps, flags.parse));
  Reduction reduction = {InstructionCount(found)};
  ASSIGN_OR_RETURN(reduction.finding,
                   ShrinkAgain(found, flags.input, *pipeline, options));
  return reduction;
}

// Shrinks what the first step to go wrong was given.
absl::StatusOr<Reduction> ReduceModule(const ReduceFlags& flags,
                                       ShrinkOptions options) {
  ASSIGN_OR_RETURN(const std::shared_ptr<const Pipeline> pipeline,
                   MakePipeline(flags.steps, flags.parse));
  ASSIGN_OR_RETURN(
      const std::shared_ptr<const Module> module,
      xla::LoadAnyModule(flags.input, flags.steps.python, flags.parse));
  ASSIGN_OR_RETURN(FittedInputs inputs, FitInputs(flags.inputs, *module));
  options.oracle.given = std::move(inputs.given);
  options.oracle.ranges = std::move(inputs.ranges);
  options.ranges = flags.inputs.ranges;
  ASSIGN_OR_RETURN(const std::vector<StepResult> results,
                   CheckModule(module, *pipeline->Guarded(options.pass_seconds),
                               {.oracle = options.oracle}));

  Reduction reduction = {module->InstructionCount()};
  const auto wrong = std::ranges::find_if(results, &StepResult::is_finding);
  if (wrong == results.end()) return reduction;
  if (wrong->judgement.difference && !wrong->judgement.region) {
    options.oracle.given = {wrong->judgement.difference->witness};
  }
  ASSIGN_OR_RETURN(
      reduction.finding,
      Shrink(InputOf(wrong->step), *pipeline->Only(wrong->step.pass), options));
  return reduction;
}

// Keeps the smallest finding so far on disk, in case we are killed.
class Checkpoint {
 public:
  explicit Checkpoint(std::filesystem::path parent)
      : parent_(std::move(parent)) {}

  void Offer(absl::FunctionRef<Finding()> make) {
    // A reduction that ends sooner writes none.
    constexpr absl::Duration kBetweenSaves = absl::Seconds(2);
    if (absl::Now() < saved_at_ + kBetweenSaves) return;
    std::filesystem::path folder =
        SaveFinding(make(), parent_, "unfinished").folder;
    if (!folder.empty() && folder != folder_) {
      Remove();
      folder_ = std::move(folder);
    }
    saved_at_ = absl::Now();
  }
  void Remove() const {
    if (!folder_.empty()) RemoveFindingIfUntouched(folder_);
  }

 private:
  std::filesystem::path parent_;
  std::filesystem::path folder_;
  absl::Time saved_at_ = absl::Now();
};

absl::StatusOr<Reduction> ReduceInput(const ReduceFlags& flags,
                                      Checkpoint& checkpoint,
                                      std::atomic<bool>& interrupted) {
  const OnInterrupt on_interrupt([&] { interrupted = true; });
  Progress progress("shrinking " + flags.input);
  const auto on_smaller = [&](int64_t instructions,
                              absl::FunctionRef<Finding()> make) {
    progress.Set("shrunk to " + Counted(instructions, "instruction"));
    checkpoint.Offer(make);
  };
  const ShrinkOptions options = {
      .oracle = flags.oracle,
      .pass_seconds = flags.steps.command_limits.seconds,
      .reduce = {.max_tries = flags.max_tries,
                 .should_stop = [&] { return interrupted.load(); }},
      .on_smaller = on_smaller};
  std::error_code ignored;
  return std::filesystem::is_directory(flags.input, ignored)
             ? ReduceFinding(flags, options)
             : ReduceModule(flags, options);
}

absl::StatusOr<ExitStatus> Run(const ReduceFlags& flags) {
  std::atomic<bool> interrupted = false;
  Checkpoint checkpoint(FindingsFolder(flags.out));
  ASSIGN_OR_RETURN(const Reduction reduction,
                   ReduceInput(flags, checkpoint, interrupted));
  if (!reduction.finding) {
    return absl::InvalidArgumentError(
        absl::StrCat(flags.input,
                     ": no step is seen to go wrong, so there is nothing to "
                     "shrink; `hlocheck check` shows each step's verdict"));
  }
  Finding finding = *reduction.finding;
  finding.fault = SignatureOf(finding).ToString();
  const SavedFinding saved =
      SaveFinding(finding, FindingsFolder(flags.out), "reduced");
  if (saved.error.ok()) checkpoint.Remove();
  const int64_t instructions = InstructionCount(finding);
  if (flags.json) {
    PrintJson({{"verdict", Name(finding.verdict)},
               {"instructions_before", reduction.instructions_before},
               {"instructions", instructions},
               {"interrupted", interrupted.load()},
               {"findings", Json::array({FindingToJson(saved)})}});
  } else {
    Print(absl::StrCat(
        finding.input_text.empty() ? finding.before_text : finding.input_text,
        "\n", FindingToText(saved), "\n", "Shrunk from ",
        WithCommas(reduction.instructions_before), " to ",
        Counted(instructions, "instruction"), ".\n",
        interrupted ? "Interrupted: reduce this finding to go on.\n" : ""));
  }
  return ExitStatus::kFinding;
}

}  // namespace

Command ReduceCommand() {
  return MakeCommand("reduce",
                     "Shrink a module or a finding while its verdict stays",
                     "model.hlo --pass-cmd './my-opt {}'", Declare, Run);
}

}  // namespace hlocheck
