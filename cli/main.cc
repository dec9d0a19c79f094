#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>

#include "absl/strings/match.h"
#include "cli/command_line.h"
#include "cli/outcome.h"
#include "interpreter/allocator.h"

namespace {

// `bazel run` starts us in a runfiles tree, but paths are the caller's. A
// script that it started hands the variable down, after going wherever it
// pleased.
void ReturnToCallersFolder() {
  const char* folder = std::getenv("BUILD_WORKING_DIRECTORY");
  std::error_code code;
  if (folder != nullptr &&
      absl::StrContains(std::filesystem::current_path(code).string(),
                        "/hlocheck.runfiles/")) {
    std::filesystem::current_path(folder, code);
  }
}

// Starting a process by reproc closes every descriptor up to the limit, one by
// one, and containers set that limit as high as a billion.
void LowerDescriptorLimit() {
  constexpr rlim_t kEnough = 2048;
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur <= kEnough)
    return;
  limit.rlim_cur = kEnough;
  setrlimit(RLIMIT_NOFILE, &limit);
}

// The Python package names its process, so that we end if that is killed.
void EndWithParent() {
  constexpr char kVariable[] = "HLOCHECK_PARENT";
  const char* parent = std::getenv(kVariable);
  if (parent == nullptr) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (parent != std::to_string(getppid())) std::raise(SIGKILL);
  unsetenv(kVariable);
}

}  // namespace

int main(int argc, char** argv) {
  hlocheck::KeepFreedMemory();
  EndWithParent();
  ReturnToCallersFolder();
  LowerDescriptorLimit();
  const hlocheck::ExitStatus status = hlocheck::RunCommandLine(argc, argv);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    std::perror("error: cannot write to standard output");
    return static_cast<int>(hlocheck::ExitStatus::kBadInput);
  }
  return static_cast<int>(status);
}
