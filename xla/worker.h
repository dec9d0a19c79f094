// XLA's compiler in a child process, which may crash or hang and do no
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

// The arrays of one input or result, each as Literal::ToBytes gives it, for
// one device after another.
using Buffers = std::vector<std::string>;

struct Request {
  enum class Dump : uint8_t { kNothing, kChanges, kEveryPass };

  std::string module;
  Dump dump = Dump::kNothing;
  std::vector<std::string> disabled_passes;
  // If set, code is generated and run on each.
  std::optional<std::vector<Buffers>> inputs;
  double seconds = 60;
  int64_t replicas = 1;
  int64_t partitions = 1;
  // For the CPU: no pass runs, and the code is that of the module as it is.
  bool verbatim = false;
  // For a GPU: no product goes to Triton.
  bool only_cublas = false;
};

// The module before the first pass, or after one.
struct DumpedStep {
  DumpName name;
  // As PassesToCharge gives it.
  std::string charged;
  LayoutStage layouts = LayoutStage::kUnknown;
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
  // If it was dumped, with the module that it is of.
  std::string buffer_assignment;
  std::string assigned;
};

// Copies of this process may go on using it, each with an XLA of its own.
// Threads may not share it.
class Worker {
 public:
  // `python` is as for PythonToUse, and `gpu` as DescribeTarget gives it. The
  // error says how to install jaxlib.
  static absl::StatusOr<std::unique_ptr<Worker>> Start(
      const std::string& python, const std::string& gpu = "");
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
