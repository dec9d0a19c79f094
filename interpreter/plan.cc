#include "interpreter/plan.h"

#include <algorithm>
#include <ranges>

#include "base/status_macros.h"
#include "interpreter/ops/definitions.h"
#include "interpreter/work.h"

namespace hlocheck {
namespace {

// The parameters and their elements come first. A loop's state is then taken
// apart before any of it is updated, and so can be updated in place.
std::vector<Plan::Step> StepsInOrder(const Computation& computation) {
  std::vector<bool> pending = computation.FeedsRoot();
  std::vector<Plan::Step> steps;
  steps.reserve(computation.size());
  const auto add = [&](const Instruction* instruction) {
    pending[instruction->id()] = false;
    Plan::Step& step = steps.emplace_back(instruction);
    for (const Instruction* operand : instruction->operands()) {
      step.inputs.push_back({operand->id()});
    }
  };
  for (const Instruction* instruction : computation.instructions()) {
    if (pending[instruction->id()] &&
        (instruction->opcode() == Opcode::kParameter ||
         (instruction->opcode() == Opcode::kGetTupleElement &&
          !pending[instruction->operand(0)->id()]))) {
      add(instruction);
    }
  }
  for (const Instruction* instruction : computation.instructions()) {
    if (pending[instruction->id()]) add(instruction);
  }
  return steps;
}

absl::Status AddUpWork(Plan& plan) {
  double most = 0;
  for (const Plan::Step& step : plan.steps) {
    const Instruction& instruction = *step.instruction;

    if (!ops::IsDefined(instruction)) return ops::Undefined(instruction);
    const double work = WorkOf(instruction);
    plan.work += work;
    if (work > most) {
      most = work;
      plan.busiest = &instruction;
    }
  }
  return absl::OkStatus();
}

// Storage lives until the last use of whatever shares it.
void FindPeakBytes(const Computation& computation, Plan& plan) {
  const int64_t count = std::ssize(plan.steps);
  std::vector<int64_t> last_step(computation.size(), 0);
  last_step[computation.root()->id()] = count - 1;
  // At each step: what is allocated less what the step before it freed.
  std::vector<double> change(count + 1, 0);
  double most = -1;
  for (int64_t i = count - 1; i >= 0; --i) {
    const Instruction& instruction = *plan.steps[i].instruction;
    const int64_t end = last_step[instruction.id()];
    const bool shares = plan.steps[i].definition->shares_storage;
    for (const Plan::Input& input : plan.steps[i].inputs) {
      last_step[input.id] = std::max(last_step[input.id], shares ? end : i);
    }
    const double bytes = shares ? 0 : BytesOf(instruction.shape());
    change[i] += bytes;
    change[end + 1] -= bytes;
    if (bytes >= most) {
      most = bytes;
      plan.largest = &instruction;
    }
  }
  double live = 0;
  for (const double bytes : change) {
    live += bytes;
    plan.peak_bytes = std::max(plan.peak_bytes, live);
  }
}

}  // namespace

void MarkLastUses(const Computation& computation, Plan& plan) {
  std::vector<bool> is_read(computation.size());
  is_read[computation.root()->id()] = true;
  for (Plan::Step& step : std::views::reverse(plan.steps)) {
    if (!is_read[step.instruction->id()]) continue;
    for (Plan::Input& input : std::views::reverse(step.inputs)) {
      input.is_last_use = !is_read[input.id];
      is_read[input.id] = true;
    }
  }
  std::erase_if(plan.steps, [&](const Plan::Step& step) {
    return !is_read[step.instruction->id()];
  });
}

absl::StatusOr<const Plan*> Plans::Of(const Computation& computation) {
  if (const auto found = plans_.find(&computation); found != plans_.end())
    return &found->second;
  ASSIGN_OR_RETURN(Plan plan, MakePlan(computation));
  if (refine_) refine_(computation, plan);
  return &plans_.emplace(&computation, std::move(plan)).first->second;
}

absl::StatusOr<Plan> MakePlan(const Computation& computation) {
  Plan plan = {.steps = StepsInOrder(computation),
               .parameters = computation.Parameters()};
  RETURN_IF_ERROR(AddUpWork(plan));
  FindPeakBytes(computation, plan);
  MarkLastUses(computation, plan);
  return plan;
}

}  // namespace hlocheck
