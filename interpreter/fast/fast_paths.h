// The way in to the fast paths. Each gives the very bits of its definition in
// `ops`, or declines.
#ifndef HLOCHECK_INTERPRETER_FAST_FAST_PATHS_H_
#define HLOCHECK_INTERPRETER_FAST_FAST_PATHS_H_

#include <memory>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "interpreter/budget.h"
#include "interpreter/fast/scalar_program.h"
#include "interpreter/fast/tuning.h"
#include "interpreter/ops/op.h"
#include "interpreter/ops/sorting.h"

namespace hlocheck::fast {

class FastPaths {
 public:
  explicit FastPaths(const Tuning& tuning) : tuning_(tuning) {}

  // As ops::Define. It takes no operand's value if it declines.
  std::optional<Literal> TryApply(const ops::Op& op);
  std::optional<ops::Order> TrySortOrder(const ops::Op& op);
  // A while loop of scalars. No observer sees inside it.
  std::optional<absl::StatusOr<Literal>> TryLoop(const Instruction& loop,
                                                 const Literal& state,
                                                 Budget& budget);

  // Resolved once. Null if the computation is not a formula of scalars.
  ScalarProgram* ProgramOf(const Computation& computation);

 private:
  std::optional<Literal> TryLarge(const ops::Op& op);

  Tuning tuning_;
  absl::flat_hash_map<const Computation*, std::unique_ptr<ScalarProgram>>
      programs_;
};

}  // namespace hlocheck::fast

#endif  // HLOCHECK_INTERPRETER_FAST_FAST_PATHS_H_
