#include "check/command.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/shell.h"
#include "base/socket.h"
#include "base/status_macros.h"
#include "reproc++/reproc.hpp"
#include "reproc++/run.hpp"

namespace hlocheck {
namespace {

// Keeps the last line of its standard input, which ends when we die, even by
// SIGKILL. That line names the process group and the file, in the folder $1, of
// the command that was running.
constexpr char kGuard[] = R"(
while read -r g f; do group=$g file=$f; done
[ -z "$file" ] || rm -f -- "$1/$file"
[ -z "$group" ] || kill -KILL "-$group")";

// The shell's exit statuses.
constexpr int kSyntaxError = 2;
constexpr int kNotExecutable = 126;
constexpr int kNotFound = 127;
constexpr int kSignalBase = 128;

// Enough for a traceback.
constexpr size_t kStandardErrorKept = size_t{16} << 10;
// How often we look whether a command has ended although its output has not,
// and the reverse. The second is usual, for a moment.
constexpr absl::Duration kLongestWait = absl::Milliseconds(20);
constexpr absl::Duration kShortestWait = absl::Microseconds(50);

// Starts a shell in a session of its own, with these as its descriptors 0, 1
// and so on. reproc would fork us and need `setsid`, which takes longer than a
// small command does.
absl::StatusOr<pid_t> StartShell(const std::string& script,
                                 const std::string& argument,
                                 const std::vector<int>& descriptors) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int k = 0; k < std::ssize(descriptors); ++k)
    posix_spawn_file_actions_adddup2(&actions, descriptors[k], k);
  sigset_t signals;
  sigfillset(&signals);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
  const char* words[] = {"sh",
                         "-c",
                         script.c_str(),
                         "sh",
                         argument.empty() ? nullptr : argument.c_str(),
                         nullptr};
  pid_t pid = 0;
  const int error = posix_spawn(&pid, "/bin/sh", &actions, &attributes,
                                const_cast<char**>(words), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) return absl::ErrnoToStatus(error, "cannot start /bin/sh");
  return pid;
}

// The socket to this thread's process of kGuard, which serves all its commands.
absl::StatusOr<const Socket*> GuardOf(const std::string& folder) {
  thread_local Socket guard;
  thread_local std::pair<pid_t, std::string> made_for;
  if (made_for == std::pair(getpid(), folder)) return &guard;
  ASSIGN_OR_RETURN(auto ends, Socket::Pair());
  const int theirs = ends.second.descriptor();
  RETURN_IF_ERROR(
      StartShell(kGuard, folder, {theirs, theirs, theirs}).status());
  guard = std::move(ends.first);
  made_for = {getpid(), folder};
  return &guard;
}

// It stays a zombie, so that its number is not used again.
bool HasEnded(pid_t pid) {
  siginfo_t end = {};
  return waitid(P_PID, pid, &end, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         end.si_pid != 0;
}

// Reads both outputs until they and the command have ended, or to a limit.
CommandResult Collect(pid_t shell, int output, int error,
                      const CommandLimits& limits) {
  const absl::Time deadline = absl::Now() + absl::Seconds(limits.seconds);
  CommandResult result;
  pollfd pipes[] = {{output, POLLIN}, {error, POLLIN}};
  std::string* texts[] = {&result.standard_output, &result.standard_error};
  int64_t total = 0;
  absl::Duration pause = kShortestWait;
  while (result.failure.empty()) {
    const bool has_output = pipes[0].fd >= 0 || pipes[1].fd >= 0;
    if (HasEnded(shell)) {
      if (!has_output) break;
      // What it left in the background may hold the output open.
      kill(-shell, SIGTERM);
    }
    const timespec wait = absl::ToTimespec(has_output ? kLongestWait : pause);
    if (!has_output) pause = std::min(2 * pause, kLongestWait);
    const bool is_ready = ppoll(pipes, std::size(pipes), &wait, nullptr) > 0;
    for (size_t k = 0; is_ready && k < std::size(pipes); ++k) {
      if (pipes[k].revents == 0) continue;
      char buffer[1 << 16];
      const ssize_t count =
          TEMP_FAILURE_RETRY(read(pipes[k].fd, buffer, sizeof buffer));
      if (count <= 0) {
        pipes[k].fd = -1;
        continue;
      }
      texts[k]->append(buffer, count);
      total += count;
    }
    if (std::string& text = result.standard_error;
        text.size() > kStandardErrorKept)
      text.erase(0, text.size() - kStandardErrorKept);
    if (total > limits.max_output_bytes) {
      result.failure = PrintedTooMuch(limits);
    } else if (absl::Now() > deadline) {
      result.failure = TookTooLong(limits);
    }
  }
  return result;
}

// Ends its process group, and gives its status as a shell does.
int Reap(pid_t shell) {
  kill(-shell, SIGKILL);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(shell, &status, 0));
  return WIFSIGNALED(status) ? kSignalBase + WTERMSIG(status)
                             : WEXITSTATUS(status);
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

// `input` is the open descriptor of `file`.
absl::StatusOr<CommandResult> Supervise(const std::string& command, int input,
                                        const std::filesystem::path& file,
                                        const CommandLimits& limits) {
  int output[] = {-1, -1};
  int error[] = {-1, -1};
  const absl::Cleanup close_ours = [&] {
    close(output[0]);
    close(error[0]);
  };
  absl::Cleanup close_theirs = [&] {
    close(output[1]);
    close(error[1]);
  };
  if (pipe2(output, O_CLOEXEC) != 0 || pipe2(error, O_CLOEXEC) != 0)
    return absl::ErrnoToStatus(errno, "cannot make a pipe");
  ASSIGN_OR_RETURN(const Socket* guard, GuardOf(file.parent_path()));
  // The shell tells the guard itself, since we may die as soon as it runs.
  const std::string script = absl::StrCat("echo $$ ", file.filename().string(),
                                          " >&3; exec 3>&-; ", command);
  ASSIGN_OR_RETURN(const pid_t shell, StartShell(script, "",
                                                 {input, output[1], error[1],
                                                  guard->descriptor()}));
  std::move(close_theirs).Invoke();
  CommandResult result = Collect(shell, output[0], error[0], limits);
  const int status = Reap(shell);
  guard->Send("\n");
  if (!result.failure.empty()) return result;
  if (status == kNotFound || status == kNotExecutable ||
      (status == kSyntaxError && HasSyntaxError(command)))
    return CannotStart(result.standard_error);
  result.failure = DescribeExit(status);
  return result;
}

}  // namespace

std::string TookTooLong(const CommandLimits& limits) {
  return absl::StrCat("did not finish in ", limits.seconds,
                      " s (--pass-timeout)");
}

std::string PrintedTooMuch(const CommandLimits& limits) {
  return absl::StrCat("printed more than ", limits.max_output_bytes,
                      " bytes (--max-pass-output)");
}

absl::StatusOr<CommandResult> RunFilter(std::string_view command,
                                        std::string_view input,
                                        const CommandLimits& limits) {
  std::error_code code;
  const std::filesystem::path folder =
      std::filesystem::temp_directory_path(code);
  if (code) return absl::ErrnoToStatus(code.value(), "no temporary folder");
  // No other user can read it.
  std::string file = std::filesystem::absolute(folder) / "hlocheck-XXXXXX.hlo";
  const int descriptor = mkostemps(file.data(), std::strlen(".hlo"), O_CLOEXEC);
  if (descriptor < 0) return absl::ErrnoToStatus(errno, file);
  const absl::Cleanup remove = [&] {
    close(descriptor);
    unlink(file.c_str());
  };
  if (!(std::ofstream(file, std::ios::binary | std::ios::app)
        << input << std::flush)) {
    return absl::ErrnoToStatus(errno, file);
  }
  ASSIGN_OR_RETURN(
      CommandResult result,
      Supervise(absl::StrReplaceAll(command, {{"{}", ShellQuote(file)}}),
                descriptor, file, limits));
  // The file will be gone, but a finding holds the same text under this name.
  absl::StrReplaceAll({{file, "before.hlo"}}, &result.standard_error);
  return result;
}

}  // namespace hlocheck
