// Runs a computation on enclosures: the interpreter gives each center, and a
// rule for each family of ops gives the radii.
#ifndef HLOCHECK_ORACLE_ENCLOSURE_ENCLOSER_H_
#define HLOCHECK_ORACLE_ENCLOSURE_ENCLOSER_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "hlo/module.h"
#include "interpreter/interpreter.h"
#include "oracle/enclosure/enclosure.h"
#include "oracle/enclosure/relaxations.h"

namespace hlocheck {

// The leaves of the module's result. Each holds whatever the module may give on
// these arguments, when it takes these relaxations.
absl::StatusOr<std::vector<Enclosure>> Enclose(
    const Module& module, absl::Span<const Literal> arguments,
    const Relaxations& relaxations, const InterpreterOptions& options = {});

// What the rules in ops.h may ask for.
class Encloser {
 public:
  Encloser(const Relaxations& relaxations, const InterpreterOptions& options)
      : relaxations_(relaxations),
        trips_left_(options.limits.max_loop_trips),
        interpreter_(options) {}

  const Relaxations& relaxations() const { return relaxations_; }
  Interpreter& interpreter() { return interpreter_; }
  // A home for computations that a rule makes.
  Module& scratch() { return scratch_; }

  // The interpreter's result on the operands' centers.
  absl::StatusOr<Literal> Center(const Instruction& instruction,
                                 Enclosures operands);
  absl::StatusOr<Enclosure> Run(const Computation& computation,
                                Enclosures arguments);
  // Applies a computation on scalars to each element of vectors of one length.
  // Gives a vector for each leaf of its result.
  absl::StatusOr<std::vector<Enclosure>> Map(const Computation& computation,
                                             Enclosures vectors);
  absl::Status CountLoopTrip();

 private:
  static constexpr int64_t kNoLanes = -1;

  // With `lanes`, a vector of that length stands for each scalar.
  absl::StatusOr<Enclosure> Walk(const Computation& computation,
                                 Enclosures arguments, int64_t lanes);
  // `instruction` is `original`, or a resized copy of it.
  absl::StatusOr<Enclosure> Step(const Instruction& original,
                                 const Instruction& instruction,
                                 Enclosures operands);
  absl::StatusOr<Enclosure> StepOnLanes(const Instruction& instruction,
                                        Enclosures operands, int64_t lanes);

  const Relaxations& relaxations_;
  int64_t trips_left_;
  Module scratch_;
  Interpreter interpreter_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_ENCLOSURE_ENCLOSER_H_
