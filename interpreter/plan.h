// How to run a computation, worked out once: in which order, when each value is
// used for the last time, and what it all takes.
#ifndef HLOCHECK_INTERPRETER_PLAN_H_
#define HLOCHECK_INTERPRETER_PLAN_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/container/node_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "interpreter/ops/definitions.h"

namespace hlocheck {

struct Plan {
  struct Input {
    int32_t id;
    // No later step reads the value, so this one may have it.
    bool is_last_use = false;
  };
  struct Step {
    const Instruction* instruction;
    const ops::Definition* definition = &ops::DefinitionOf(*instruction);
    absl::InlinedVector<Input, 3> inputs;
    // If set, it gives the instruction's value from inputs of its own choosing,
    // or nothing if one of them is below its bounds.
    std::function<std::optional<Literal>(absl::Span<Literal>)> shortcut;
  };

  // What the root depends on, the root last.
  std::vector<Step> steps;
  std::vector<Instruction*> parameters;
  // Without the arguments, and without what the callees take.
  double peak_bytes = 0;
  double work = 0;
  // For messages.
  const Instruction* largest = nullptr;
  const Instruction* busiest = nullptr;
};

// Fails if the root depends on an instruction that has no definition.
absl::StatusOr<Plan> MakePlan(const Computation& computation);

// Plans each computation once. `refine` may edit a new plan.
class Plans {
 public:
  using Refiner = std::function<void(const Computation&, Plan&)>;

  explicit Plans(Refiner refine = nullptr) : refine_(std::move(refine)) {}

  absl::StatusOr<const Plan*> Of(const Computation& computation);

 private:
  Refiner refine_;
  absl::node_hash_map<const Computation*, Plan> plans_;
};

// Also drops the steps that no other reads. Call it after changing any inputs.
void MarkLastUses(const Computation& computation, Plan& plan);

}  // namespace hlocheck

#endif  // HLOCHECK_INTERPRETER_PLAN_H_
