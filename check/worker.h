// Runs a function in a copy of this process, which may crash or hang and do no
// harm. A worker never outlives the thread that started it, even by SIGKILL.
#ifndef HLOCHECK_CHECK_WORKER_H_
#define HLOCHECK_CHECK_WORKER_H_

#include <sys/types.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"

namespace hlocheck {

// Memory that a worker shares with its parent.
struct Mailbox {
  // Set by the parent: finish soon.
  std::atomic<bool> stop = false;
  // Set by the worker, to tell where it died.
  std::atomic<int64_t> position = 0;
};

// In a worker: dies in `seconds`, unless this is called again before then.
void SetWatchdog(double seconds);

struct WorkerEnd {
  // What the function returned; nothing if the worker died.
  std::optional<absl::StatusOr<std::string>> result;
  // Otherwise how it died, in words that are the same each time.
  std::string death;
  // And the start of what it printed.
  std::string printed;
};

class Worker {
 public:
  using Task = absl::FunctionRef<absl::StatusOr<std::string>(Mailbox&)>;

  // The task sees all memory as it is now, and its changes stay in the worker.
  static absl::StatusOr<std::unique_ptr<Worker>> Start(Task task);
  // Starts a worker and waits for its end.
  static absl::StatusOr<WorkerEnd> Run(Task task);
  // Returns when one of these running workers may have ended, at a signal, or
  // after `seconds`.
  static void Poll(absl::Span<Worker* const> workers, double seconds);

  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  // Kills the worker if it is running.
  ~Worker();

  Mailbox& mailbox() const { return *mailbox_; }
  // Nothing until Poll has seen the end.
  const std::optional<WorkerEnd>& end() const { return end_; }

 private:
  Worker() = default;
  [[noreturn]] void RunInChild(Task task, pid_t parent, int pipe) noexcept;
  void Receive();
  int Reap();

  pid_t pid_ = -1;
  int pipe_ = -1;
  int printed_ = -1;
  Mailbox* mailbox_ = nullptr;
  std::string received_;
  std::optional<WorkerEnd> end_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_CHECK_WORKER_H_
