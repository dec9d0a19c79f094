// Runs one side in f64, with values nudged as rounding might move them.
#ifndef HLOCHECK_ORACLE_SAMPLING_COMPARE_NUDGED_RUN_H_
#define HLOCHECK_ORACLE_SAMPLING_COMPARE_NUDGED_RUN_H_

#include <vector>

#include "absl/status/statusor.h"
#include "interpreter/interpreter.h"
#include "oracle/sampling/compare/steps.h"

namespace hlocheck {

// Which values move by the rounding error of their own type.
enum class Nudging : uint8_t {
  // All, inputs included. This samples what the module may give.
  kEverything,
  // Those that a sound pass may have changed over the reals: what meets a
  // constant, or is a function that the other side has replaced. The rest move
  // by a little more than f64's rounding. This samples how far two modules with
  // one formula may differ in f64.
  kFolding,
};

class NudgedRunner {
 public:
  // Two runs in a row nudge in opposite directions.
  static constexpr int kRuns = 32;

  // Roundings to `literal_bits` of mantissa or fewer are done as written.
  NudgedRunner(const Sample& sample, const Side& side, int literal_bits = -1)
      : sample_(sample),
        side_(side),
        literal_bits_(literal_bits),
        interpreter_(sample.options) {}

  absl::StatusOr<std::vector<Literal>> RunWithoutNudges();
  absl::StatusOr<std::vector<Literal>> Run(int run, Nudging nudging);

 private:
  absl::StatusOr<std::vector<Literal>> Evaluate(const Literal& arguments,
                                                const Observer& observer);
  bool RoundsAsWritten(const Instruction& instruction, Literal& result) const;

  const Sample& sample_;
  const Side& side_;
  int literal_bits_;
  Interpreter interpreter_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_COMPARE_NUDGED_RUN_H_
