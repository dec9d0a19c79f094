// Runs a shell command as a filter, within limits, and leaves nothing running.
#ifndef HLOCHECK_CHECK_COMMAND_H_
#define HLOCHECK_CHECK_COMMAND_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace hlocheck {

struct CommandLimits {
  double seconds = 60;
  // Of standard output and standard error together.
  int64_t max_output_bytes = int64_t{256} << 20;
};

struct CommandResult {
  // Empty if it ended with status 0; otherwise what happened, in a few words
  // that are the same each time: "exited with status 3".
  std::string failure;
  std::string standard_output;
  // Only the end, if there was much.
  std::string standard_error;
};

// The failures that the limits cause.
std::string TookTooLong(const CommandLimits& limits);
std::string PrintedTooMuch(const CommandLimits& limits);

// Gives `input` to `command` on standard input, and in a file that each `{}`
// stands for. It is an error only if the command cannot be started.
absl::StatusOr<CommandResult> RunFilter(std::string_view command,
                                        std::string_view input,
                                        const CommandLimits& limits = {});

}  // namespace hlocheck

#endif  // HLOCHECK_CHECK_COMMAND_H_
