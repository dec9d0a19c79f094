// Runs HLO. What this gives is what a module means.
#ifndef HLOCHECK_INTERPRETER_INTERPRETER_H_
#define HLOCHECK_INTERPRETER_INTERPRETER_H_

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "interpreter/evaluation_limits.h"

namespace hlocheck {

namespace fast {
struct Tuning;
}  // namespace fast

// Sees the result of each instruction, and may replace it with another of its
// shape. It is called in the bodies of calls, fusions, loops, branches and maps
// too, but not in combiners and comparators.
using Observer = std::function<void(const Instruction&, Literal& result)>;

// By custom-call target: a module whose entry does what the user's kernel does.
using KernelMeanings =
    std::map<std::string, std::shared_ptr<const Module>, std::less<>>;

struct InterpreterOptions {
  EvaluationLimits limits;
  // Runs the plain definitions alone, with no fast path. The bits are the same.
  bool reference = false;
  // For the tests of the fast paths.
  const fast::Tuning* tuning = nullptr;
  // For whatever takes a whole module, such as Evaluate and the oracle.
  std::shared_ptr<const KernelMeanings> kernels;
};

// Takes verified modules only, and evaluates only what the root depends on.
// It plans each computation once, so a computation that it has run must stay
// alive and unchanged for as long as the interpreter is used. Not thread-safe.
//
// Errors:
//   kUnimplemented      "cannot evaluate OP at NAME", or an elided constant
//   kResourceExhausted  a limit was reached
//   kInvalidArgument    the arguments do not fit the parameters
class Interpreter {
 public:
  explicit Interpreter(const InterpreterOptions& options = {});
  Interpreter(Interpreter&&) noexcept;
  Interpreter& operator=(Interpreter&&) noexcept;
  ~Interpreter();

  absl::StatusOr<Literal> Run(const Computation& computation,
                              absl::Span<const Literal> arguments,
                              const Observer& observer = nullptr);

  // One instruction, not a parameter, on these values of its operands. It need
  // not be in a computation.
  absl::StatusOr<Literal> Apply(const Instruction& instruction,
                                absl::Span<const Literal> operands);

  // The steps of work of all runs so far, and the loop trips of the last.
  double work() const;
  int64_t trips() const;

 private:
  class Machine;
  std::unique_ptr<Machine> machine_;
};

// Whether the instruction has a meaning here, given values for its operands.
// It does not look into the computations that the instruction calls.
bool CanEvaluate(const Instruction& instruction);

// Runs a module's entry once.
absl::StatusOr<Literal> Evaluate(const Module& module,
                                 absl::Span<const Literal> arguments,
                                 const InterpreterOptions& options = {});

}  // namespace hlocheck

#endif  // HLOCHECK_INTERPRETER_INTERPRETER_H_
