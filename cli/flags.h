// The groups of flags that commands share, and what they stand for.
#ifndef HLOCHECK_CLI_FLAGS_H_
#define HLOCHECK_CLI_FLAGS_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "check/command.h"
#include "check/pipeline.h"
#include "cli/flag_set.h"
#include "hlo/text/parse_limits.h"
#include "interpreter/interpreter.h"
#include "oracle/judgement.h"
#include "passes/pass.h"

namespace hlocheck {

// One module, as a positional argument.
void AddModule(FlagSet& set, std::string& file);
void AddArgs(FlagSet& set, std::vector<std::string>& files);
void AddPython(FlagSet& set, std::string& python);
void AddWithText(FlagSet& set, bool& with_text);
void AddSeed(FlagSet& set, uint64_t& seed);
void AddJobs(FlagSet& set, int& jobs);
// --out.
void AddFindingsFolder(FlagSet& set, std::string& folder);
void AddParseLimits(FlagSet& set, ParseLimits& limits);
void AddEvaluationLimits(FlagSet& set, EvaluationLimits& limits);
// --kernel.
void AddKernels(FlagSet& set, InterpreterOptions& options);
void AddAllow(FlagSet& set, Verdict& allowed);
// --seed, --inputs, --allow, --kernel and the limits on an evaluation.
void AddOracleFlags(FlagSet& set, OracleOptions& options);
// --passes, --disable-rules and --guarantee.
void AddPassFlags(FlagSet& set, std::vector<std::string>& passes,
                  PassOptions& options);

struct StepFlags {
  // --passes.
  std::vector<std::string> passes;
  // --disable-rules and --guarantee.
  PassOptions pass_options;
  // --pass-cmd, --pass-socket, --pass-timeout and --max-pass-output.
  std::string command;
  std::string socket;
  CommandLimits command_limits;
  // --xla and --python.
  bool xla = false;
  std::string python;
  // --target; empty if it was not given.
  std::string target;
  // As in XlaOptions. No flag sets it.
  bool cuts_to_kernel = false;
};

void AddStepFlags(FlagSet& set, StepFlags& flags);

// The command, XLA, the passes named, or else the built-in pipeline. The error
// for a mistyped pass or rule suggests the right name.
absl::StatusOr<std::shared_ptr<const Pipeline>> MakePipeline(
    const StepFlags& flags, const ParseLimits& limits = {});

// The passes of these names; `default` stands for the built-in pipeline. The
// rules that `options` switches off must exist.
absl::StatusOr<std::vector<const Pass*>> SelectPasses(
    absl::Span<const std::string> names, const PassOptions& options = {});

}  // namespace hlocheck

#endif  // HLOCHECK_CLI_FLAGS_H_
