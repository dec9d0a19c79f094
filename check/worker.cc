#include "check/worker.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <new>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "base/status_macros.h"

namespace hlocheck {
namespace {

// Enough for a failed check and its stack.
constexpr size_t kPrintedKept = size_t{16} << 10;

absl::Status CannotStart() {
  return absl::ErrnoToStatus(errno, "cannot start a worker process");
}

// The status code in one byte, and then the value or the message.
std::string Encode(const absl::StatusOr<std::string>& result) {
  return absl::StrCat(std::string(1, static_cast<char>(result.status().code())),
                      result.ok() ? *result : result.status().message());
}

absl::StatusOr<std::string> Decode(const std::string& bytes) {
  const auto code = static_cast<absl::StatusCode>(bytes[0]);
  if (code == absl::StatusCode::kOk) return bytes.substr(1);
  return absl::Status(code, bytes.substr(1));
}

std::string DescribeDeath(int status) {
  if (!WIFSIGNALED(status)) {
    return absl::StrCat("exited with status ", WEXITSTATUS(status));
  }
  if (WTERMSIG(status) == SIGALRM) return "did not finish in time";
  return absl::StrCat("was killed by signal ", WTERMSIG(status), " (",
                      strsignal(WTERMSIG(status)), ")");
}

}  // namespace

void SetWatchdog(double seconds) {
  const itimerval timer = {.it_value = absl::ToTimeval(absl::Seconds(seconds))};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

absl::StatusOr<std::unique_ptr<Worker>> Worker::Start(Task task) {
  std::unique_ptr<Worker> worker(new Worker);
  void* shared = mmap(nullptr, sizeof(Mailbox), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return CannotStart();
  worker->mailbox_ = new (shared) Mailbox;
  worker->printed_ = memfd_create("printed", MFD_CLOEXEC);
  int ends[2];
  if (worker->printed_ < 0 || pipe2(ends, O_CLOEXEC) != 0) return CannotStart();
  worker->pipe_ = ends[0];
  const absl::Cleanup close_their_end = [&] { close(ends[1]); };

  const pid_t parent = getpid();
  worker->pid_ = fork();
  if (worker->pid_ < 0) return CannotStart();
  if (worker->pid_ == 0) worker->RunInChild(task, parent, ends[1]);
  return worker;
}

void Worker::RunInChild(Task task, pid_t parent, int pipe) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  // Ctrl-C reaches the whole process group, and is the parent's to act on.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);
  std::signal(SIGALRM, SIG_DFL);
  const rlimit no_core_files = {};
  setrlimit(RLIMIT_CORE, &no_core_files);
  dup2(printed_, STDOUT_FILENO);
  dup2(printed_, STDERR_FILENO);

  const std::string bytes = Encode(task(*mailbox_));
  SetWatchdog(0);  // The parent may be slow to read.
  std::FILE* stream = fdopen(pipe, "wb");
  const bool sent = std::fwrite(bytes.data(), bytes.size(), 1, stream) == 1 &&
                    std::fflush(stream) == 0;
  _exit(sent ? 0 : 1);
}

absl::StatusOr<WorkerEnd> Worker::Run(Task task) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Worker> worker, Start(task));
  while (!worker->end_) worker->Receive();
  return *std::move(worker->end_);
}

void Worker::Poll(absl::Span<Worker* const> workers, double seconds) {
  std::vector<pollfd> pipes;
  for (const Worker* worker : workers) {
    pipes.push_back({.fd = worker->pipe_, .events = POLLIN});
  }
  poll(pipes.data(), pipes.size(), static_cast<int>(seconds * 1000));
  for (size_t i = 0; i < pipes.size(); ++i) {
    if (pipes[i].revents != 0) workers[i]->Receive();
  }
}

void Worker::Receive() {
  char buffer[1 << 16];
  const ssize_t count = read(pipe_, buffer, sizeof buffer);
  if (count > 0) received_.append(buffer, count);
  if (count > 0 || (count < 0 && errno == EINTR)) return;

  const int status = Reap();
  if (status == 0 && !received_.empty()) {
    end_ = {.result = Decode(received_)};
    return;
  }
  const ssize_t printed = pread(printed_, buffer, kPrintedKept, 0);
  end_ = {.death = DescribeDeath(status),
          .printed = std::string(buffer, std::max<ssize_t>(printed, 0))};
}

int Worker::Reap() {
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  pid_ = -1;
  return status;
}

Worker::~Worker() {
  if (pid_ > 0) {
    kill(pid_, SIGKILL);
    Reap();
  }
  if (pipe_ >= 0) close(pipe_);
  if (printed_ >= 0) close(printed_);
  if (mailbox_ != nullptr) munmap(mailbox_, sizeof(Mailbox));
}

}  // namespace hlocheck
