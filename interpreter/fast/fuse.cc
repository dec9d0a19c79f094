#include "interpreter/fast/fuse.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <utility>
#include <vector>

#include "interpreter/fast/formula.h"
#include "interpreter/fast/fused_loop.h"
#include "interpreter/fast/strided.h"
#include "interpreter/fast/tuning.h"
#include "interpreter/ops/elementwise.h"
#include "interpreter/plan.h"

namespace hlocheck::fast {
namespace {

// A group's inputs all live until its end, so it must not grow without bound.
constexpr size_t kMaxMembers = 48;

// Where an instruction's users are, if not in one group.
constexpr int32_t kNowhere = -1;
constexpr int32_t kAnywhere = -2;

// Last member first.
using Group = std::vector<const Instruction*>;

bool IsLarge(const Instruction& instruction, const Tuning& tuning) {
  return instruction.shape().is_array() &&
         instruction.shape().element_count() > tuning.lanes &&
         instruction.shape().is_static();
}

bool IsFusible(const Instruction& instruction, const Tuning& tuning) {
  return IsLarge(instruction, tuning) && ops::HasElementFunction(instruction) &&
         std::ranges::all_of(instruction.operands(), &Shape::is_static,
                             &Instruction::shape);
}

// Walks back from the root. An instruction joins the group that has all its
// users, unless that would hold it back past another large result.
std::vector<Group> FindGroups(const Computation& computation, const Plan& plan,
                              const Tuning& tuning) {
  std::vector<Group> groups;
  std::vector<int32_t> users(computation.size(), kNowhere);
  int32_t first_open = 0;
  for (const Plan::Step& step : std::views::reverse(plan.steps)) {
    const Instruction& instruction = *step.instruction;
    int32_t group = users[instruction.id()];
    const bool can_join =
        group >= first_open && groups[group].size() < kMaxMembers;
    const Opcode opcode = instruction.opcode();
    if (IsFusible(instruction, tuning) ||
        (opcode == Opcode::kReshape && can_join &&
         IsLarge(instruction, tuning))) {
      if (!can_join) {
        group = static_cast<int32_t>(groups.size());
        groups.emplace_back();
      }
      groups[group].push_back(&instruction);
    } else {
      group = kAnywhere;
      if (opcode != Opcode::kBroadcast && opcode != Opcode::kReshape &&
          IsLarge(instruction, tuning)) {
        first_open = static_cast<int32_t>(groups.size());
      }
    }
    for (const Plan::Input& input : step.inputs) {
      int32_t& known = users[input.id];
      known = known == kNowhere || known == group ? group : kAnywhere;
    }
  }
  return groups;
}

class StepBuilder {
 public:
  StepBuilder(const Instruction& last, const Tuning& tuning)
      : step_{&last}, loop_{.shape = last.shape(), .tuning = tuning} {}

  Plan::Step Build(const Group& group) && {
    for (const Instruction* member : std::views::reverse(group)) {
      Formula::Values operands;
      for (const Instruction* operand : member->operands())
        operands.push_back(NodeOf(*operand));
      nodes_.emplace_back(member, member->opcode() == Opcode::kReshape
                                      ? operands[0]
                                      : loop_.formula.AddOp(*member, operands));
    }
    loop_.formula.SetOutputs({nodes_.back().second});
    step_.shortcut = std::move(loop_);
    return std::move(step_);
  }

 private:
  int32_t NodeOf(const Instruction& value) {
    for (const auto& [instruction, node] : nodes_) {
      if (instruction == &value) return node;
    }
    const Instruction* source = &value;
    Dims sizes = {loop_.shape.element_count()};
    // A scalar bound or predicate stands for every element.
    View view = {0, {value.shape().is_scalar() ? 0 : 1}};
    if (value.opcode() == Opcode::kBroadcast && !value.shape().is_scalar()) {
      source = value.operand(0);
      sizes = value.shape().dims();
      view = BroadcastView(sizes, value.dimensions());
    }
    step_.inputs.push_back({source->id()});
    loop_.input_sizes.push_back(source->shape().element_count());
    loop_.reads.emplace_back(sizes, view, WholeView(sizes));
    return nodes_.emplace_back(&value, loop_.formula.AddInput(value.type()))
        .second;
  }

  Plan::Step step_;
  FusedLoop loop_;
  std::vector<std::pair<const Instruction*, int32_t>> nodes_;
};

}  // namespace

void FuseElementwise(const Computation& computation, const Tuning& tuning,
                     Plan& plan) {
  if (std::ranges::none_of(plan.steps, [&](const Plan::Step& step) {
        return IsFusible(*step.instruction, tuning);
      })) {
    return;
  }
  const std::vector<Group> groups = FindGroups(computation, plan, tuning);
  auto group = groups.begin();
  for (Plan::Step& step : std::views::reverse(plan.steps)) {
    if (group != groups.end() && group->front() == step.instruction) {
      step = StepBuilder(*step.instruction, tuning).Build(*group++);
    }
  }
  MarkLastUses(computation, plan);
}

}  // namespace hlocheck::fast
