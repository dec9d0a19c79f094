#include "check/command.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/shell.h"
#include "base/status_macros.h"
#include "reproc++/drain.hpp"
#include "reproc++/reproc.hpp"
#include "reproc++/run.hpp"

namespace hlocheck {
namespace {

// Runs the command $1 on the file $2, as the leader of a process group. Its own
// standard input is a pipe that we never write to, so it ends when we die, even
// by SIGKILL; the first subshell then takes the group with it. What the command
// leaves in the background is told to stop, since it may hold the output open.
constexpr char kSupervisor[] = R"(
exec 3<&0
(trap '' TERM; read -r _ <&3; rm -f -- "$2"; kill -KILL 0) >/dev/null 2>&1 &
sh -c "$1" <"$2" 3<&-
status=$?
trap '' TERM
kill -TERM 0
exit $status)";

// The shell's exit statuses.
constexpr int kSyntaxError = 2;
constexpr int kNotExecutable = 126;
constexpr int kNotFound = 127;
constexpr int kSignalBase = 128;

// Enough for a traceback.
constexpr size_t kStandardErrorKept = size_t{16} << 10;
// After SIGKILL, on a machine under load.
constexpr reproc::milliseconds kTimeToDie{5000};

// Creates an empty file that no other user can read.
absl::StatusOr<std::string> CreateTemporaryFile() {
  std::error_code code;
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path(code);
  if (code) return absl::ErrnoToStatus(code.value(), "no temporary folder");
  std::string path = std::filesystem::absolute(folder) / "hlocheck-XXXXXX.hlo";
  const int descriptor = mkstemps(path.data(), std::strlen(".hlo"));
  if (descriptor < 0) return absl::ErrnoToStatus(errno, path);
  close(descriptor);
  return path;
}

// Reads both outputs to their end, or to a limit.
std::error_code Collect(reproc::process& process, const CommandLimits& limits,
                        CommandResult& result) {
  int64_t total = 0;
  auto sink = [&](reproc::stream stream, const uint8_t* data, size_t size) {
    std::string& text = stream == reproc::stream::out ? result.standard_output
                                                      : result.standard_error;
    text.append(reinterpret_cast<const char*>(data), size);
    if (stream == reproc::stream::err && text.size() > kStandardErrorKept) {
      text.erase(0, text.size() - kStandardErrorKept);
    }
    total += static_cast<int64_t>(size);
    return total > limits.max_output_bytes
               ? std::make_error_code(std::errc::file_too_large)
               : std::error_code();
  };
  std::error_code code;
  do {
    code = reproc::drain(process, sink, sink);
  } while (code == std::errc::interrupted);
  return code;
}

bool HasSyntaxError(const std::string& command) {
  reproc::options options;
  options.redirect.discard = true;
  const std::vector<std::string> arguments = {"sh", "-n", "-c", command};
  return reproc::run(arguments, options).first == kSyntaxError;
}

std::string DescribeExit(int status) {
  if (status == 0) return "";
  if (status > kSignalBase && status < kSignalBase + SIGRTMIN) {
    return absl::StrCat("was killed by signal ", status - kSignalBase, " (",
                        strsignal(status - kSignalBase), ")");
  }
  return absl::StrCat("exited with status ", status);
}

absl::Status CannotStart(std::string_view cause) {
  return absl::InvalidArgumentError(absl::StrCat(
      "cannot start the command: ", absl::StripAsciiWhitespace(cause)));
}

absl::StatusOr<CommandResult> Supervise(const std::string& command,
                                        const std::string& file,
                                        const CommandLimits& limits) {
  reproc::options options;
  options.redirect.err.type = reproc::redirect::pipe;
  options.deadline = reproc::milliseconds(static_cast<int>(std::clamp<double>(
      limits.seconds * 1000, 1, std::numeric_limits<int>::max())));
  options.stop.first = {reproc::stop::kill, kTimeToDie};
  const std::vector<std::string> arguments = {
      "setsid", "sh", "-c", kSupervisor, "sh", command, file};
  reproc::process process;
  if (const std::error_code code = process.start(arguments, options)) {
    return CannotStart(absl::StrCat("setsid: ", code.message()));
  }

  CommandResult result;
  const std::error_code code = Collect(process, limits, result);
  kill(-process.pid().first, SIGKILL);
  if (code == std::errc::timed_out) {
    result.failure = absl::StrCat("did not finish in ", limits.seconds,
                                  " s (--pass-timeout)");
  } else if (code == std::errc::file_too_large) {
    result.failure = absl::StrCat("printed more than ", limits.max_output_bytes,
                                  " bytes (--max-pass-output)");
  } else if (code) {
    return absl::ErrnoToStatus(code.value(), "cannot read from the command");
  } else if (const auto [status, error] = process.wait(kTimeToDie); error) {
    result.failure = "left a process running outside its process group";
  } else if (status == kNotFound || status == kNotExecutable ||
             (status == kSyntaxError && HasSyntaxError(command))) {
    return CannotStart(result.standard_error);
  } else {
    result.failure = DescribeExit(status);
  }
  return result;
}

}  // namespace

absl::StatusOr<CommandResult> RunFilter(std::string_view command,
                                        std::string_view input,
                                        const CommandLimits& limits) {
  ASSIGN_OR_RETURN(const std::string file, CreateTemporaryFile());
  const absl::Cleanup remove = [&file] { unlink(file.c_str()); };
  if (!(std::ofstream(file, std::ios::binary) << input << std::flush)) {
    return absl::ErrnoToStatus(errno, file);
  }
  ASSIGN_OR_RETURN(
      CommandResult result,
      Supervise(absl::StrReplaceAll(command, {{"{}", ShellQuote(file)}}), file,
                limits));
  // The file will be gone, but a finding holds the same text under this name.
  absl::StrReplaceAll({{file, "before.hlo"}}, &result.standard_error);
  return result;
}

}  // namespace hlocheck
