// XLA's CPU compiler in a child process, which may crash or hang and do no
// harm. worker.py is the other end.
#ifndef HLOCHECK_XLA_WORKER_H_
#define HLOCHECK_XLA_WORKER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "audit/dump_names.h"

namespace hlocheck::xla {

// The arrays of one input or result, each as Literal::ToBytes gives it.
using Buffers = std::vector<std::string>;

struct Request {
  enum class Dump : uint8_t { kNothing, kChanges, kEveryPass };

  std::string module;
  Dump dump = Dump::kNothing;
  std::vector<std::string> disabled_passes;
  // If set, code is generated and run on each.
  std::optional<std::vector<Buffers>> inputs;
  double seconds = 60;
};

// The module before the first pass, or after one.
struct DumpedStep {
  DumpName name;
  // As PassesToCharge gives it.
  std::string charged;
  std::string text;
};

struct Failure {
  // `import`, `passes`, `codegen` or `run`.
  std::string stage;
  // XLA's message, or else how the process ended: "did not finish in time".
  std::string error;
  std::string death;
  // The start of its standard error.
  std::string printed;
};

struct Reply {
  // As far as XLA got.
  std::vector<DumpedStep> steps;
  std::optional<Failure> failure;
  // The module after all passes.
  std::string last;
  std::vector<Buffers> results;
};

// Copies of this process may go on using it, each with an XLA of its own.
// Threads may not share it.
class Worker {
 public:
  // With no `python`, python3. The error says how to install jaxlib.
  static absl::StatusOr<std::unique_ptr<Worker>> Start(
      const std::string& python);
  ~Worker();

  // Of jaxlib.
  const std::string& version() const;
  // XLA_FLAGS as XLA gets them: without those that say what to dump.
  const std::string& flags() const;

  // An error is the worker's own, and not XLA's.
  absl::StatusOr<Reply> Compile(const Request& request);
  // Ends this process's XLA. The next request starts another.
  void HangUp();

 private:
  struct State;
  Worker();
  std::unique_ptr<State> state_;
};

}  // namespace hlocheck::xla

#endif  // HLOCHECK_XLA_WORKER_H_
