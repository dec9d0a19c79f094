// The modules that a command was asked to check, each with the user's inputs if
// they fit it. That they fit none is an error, before any time is spent.
#ifndef HLOCHECK_CLI_TASKS_H_
#define HLOCHECK_CLI_TASKS_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "check/check.h"
#include "check/given.h"
#include "check/pipeline.h"
#include "check/record.h"
#include "cli/flag_set.h"
#include "cli/flags.h"
#include "finding/finding.h"
#include "hlo/text/parse_limits.h"

namespace hlocheck {

void AddRanges(FlagSet& set, std::vector<ParameterRange>& ranges);
// --args and --range.
void AddUserInputs(FlagSet& set, UserInputs& inputs);

absl::StatusOr<std::vector<Task>> TasksOfModules(
    absl::Span<const std::string> files,
    const std::shared_ptr<const StepSource>& source, const UserInputs& inputs,
    const std::string& python, const ParseLimits& limits);

// The pass that a finding names, unless the flags name one. A command in it is
// not run unasked: the folder may have come from anyone.
absl::StatusOr<std::shared_ptr<const Pipeline>> PipelineOfFinding(
    const Finding& finding, StepFlags chosen, const ParseLimits& limits);

// That pass on the finding's module and witness. Lowers `allowed` to what the
// finding was held to.
absl::StatusOr<std::vector<Task>> TasksOfFinding(const std::string& folder,
                                                 const StepFlags& steps,
                                                 const ParseLimits& limits,
                                                 Verdict& allowed);

// One for each compilation. A task that took the inputs has its first module.
absl::StatusOr<std::vector<Task>> TasksOfDump(const std::string& folder,
                                              const UserInputs& inputs,
                                              const ParseLimits& limits);

}  // namespace hlocheck

#endif  // HLOCHECK_CLI_TASKS_H_
