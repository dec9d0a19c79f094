// Watches loops run: how many trips they make, and whether they can end.
#include <algorithm>
#include <bit>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "base/status_macros.h"
#include "hlo/equality.h"
#include "hlo/loop_hints.h"
#include "oracle/match/operation.h"
#include "oracle/sampling/compare/refinement.h"

namespace hlocheck {
namespace {

// How long a loop is watched for a state that repeats.
constexpr int64_t kWatchedTrips = 1 << 13;

std::vector<const Instruction*> LoopsOf(const Module& module) {
  std::vector<const Instruction*> loops;
  for (const Computation* computation : module.computations()) {
    for (const Instruction* instruction : computation->instructions()) {
      if (instruction->opcode() == Opcode::kWhile) loops.push_back(instruction);
    }
  }
  return loops;
}

// Whether the hints' counter has this value after so many trips.
bool CountsAsClaimed(const LoopHints& hints, const Literal& state,
                     int64_t trips) {
  if (!hints.counter) return true;
  if (hints.counter_index < 0 ||
      hints.counter_index >= std::ssize(state.elements()))
    return false;
  const Literal& counter = state.element(hints.counter_index);
  return IsInteger(counter.type()) && counter.size() == 1 &&
         counter.GetInt(0) ==
             hints.counter->init +
                 static_cast<__int128>(hints.counter->step) * trips;
}

absl::StatusOr<bool> HasFalseHint(const Sample& sample, const Side& side) {
  const Module& module = side.subject->module();
  absl::flat_hash_map<const Instruction*, LoopHints> hints;
  // By the root of a condition: how often it has held since its loop began.
  absl::flat_hash_map<const Instruction*, int64_t> trips;
  for (const Instruction* loop : LoopsOf(module)) {
    hints[loop] = LoopHints::Of(*loop);
    trips[loop->callee(0)->root()] = 0;
  }
  bool is_false = false;
  const Observer observer = [&](const Instruction& instruction,
                                const Literal& value) {
    if (instruction.opcode() == Opcode::kWhile) {
      const int64_t made =
          std::exchange(trips[instruction.callee(0)->root()], 0);
      const LoopHints& own = hints[&instruction];
      is_false |= own.trip_count.value_or(made) != made ||
                  !CountsAsClaimed(own, value, made);
    }
    if (instruction.type() != ElementType::kPred) return;
    const auto found = trips.find(&instruction);
    if (found != trips.end()) found->second += value.GetInt(0);
  };
  RETURN_IF_ERROR(sample.Spend(kObservedCost));
  RETURN_IF_ERROR(Interpreter(sample.options)
                      .Run(*module.entry(), sample.arguments, observer)
                      .status());
  return is_false;
}

}  // namespace

bool HasNewLoopHints(const Module& before, const Module& after) {
  return std::ranges::any_of(LoopsOf(after),
                             [](const Instruction* loop) {
                               const LoopHints hints = LoopHints::Of(*loop);
                               return hints.trip_count || hints.counter;
                             }) &&
         !SameStructure(*before.entry(), *after.entry());
}

absl::StatusOr<std::optional<Violation>> FindFalseLoopHint(
    const Sample& sample) {
  ASSIGN_OR_RETURN(const bool is_false, HasFalseHint(sample, sample.after));
  if (!is_false) return std::nullopt;
  ASSIGN_OR_RETURN(const bool was_false, HasFalseHint(sample, sample.before));
  if (was_false) return std::nullopt;
  return Violation{
      "a loop's known_trip_count or known_init_step, which generated code "
      "obeys, is not what the loop does"};
}

bool NeverEnds(const Module& module, const Arguments& arguments,
               const InterpreterOptions& options) {
  // Brent's method: each state is compared with the one at the last power of 2.
  struct History {
    int64_t trips = 0;
    std::optional<Literal> state;
  };
  absl::flat_hash_map<const Instruction*, History> by_body_root;
  for (const Instruction* loop : LoopsOf(module))
    by_body_root[loop->callee(1)->root()];
  bool repeats = false;
  const Observer observer = [&](const Instruction& instruction,
                                const Literal& value) {
    if (instruction.opcode() == Opcode::kWhile)
      by_body_root[instruction.callee(1)->root()] = {};
    const auto found = by_body_root.find(&instruction);
    if (repeats || found == by_body_root.end()) return;
    History& history = found->second;
    repeats = history.state == value;
    if (std::has_single_bit(static_cast<uint64_t>(++history.trips)))
      history.state = value;
  };
  InterpreterOptions brief = options;
  brief.limits.max_loop_trips =
      std::min(brief.limits.max_loop_trips, kWatchedTrips);
  return !Interpreter(brief).Run(*module.entry(), arguments, observer).ok() &&
         repeats;
}

}  // namespace hlocheck
