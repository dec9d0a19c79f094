#include "oracle/regions/counters.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "hlo/loop_hints.h"
#include "interpreter/work.h"
#include "oracle/regions/extract.h"

namespace hlocheck {
namespace {

// More than a counter's arithmetic, for one trip.
constexpr double kMostWork = 1e4;
// A range's ends are doubles.
constexpr double kLargestExact = 0x1p53;

// The leaves of the state that the condition depends on, sooner or later.
// Nothing if it depends on anything else that is not constant.
std::optional<std::vector<int64_t>> FindCounters(const ValueGraph& graph,
                                                 const OpenLoop& loop) {
  std::vector<int64_t> counters;
  std::vector<Value> pending = {loop.condition};
  absl::flat_hash_set<Value> seen;
  while (!pending.empty()) {
    const Value value = pending.back();
    pending.pop_back();
    const Node& node = graph[value];
    if (!seen.insert(value).second) continue;
    if (node.is_unknown || node.depends_on_device) return std::nullopt;
    const absl::Span<const Value> operands = node.data_operands();
    pending.insert(pending.end(), operands.begin(), operands.end());
    if (node.kind != Node::Kind::kInput) continue;
    const auto leaves = std::views::iota(int64_t{0}, std::ssize(loop.tested));
    const auto leaf = std::ranges::find_if(leaves, [&](int64_t k) {
      return loop.inits[k] != value &&
             (loop.tested[k] == value || loop.carried[k] == value);
    });
    if (leaf == leaves.end() || !node.shape().is_scalar() ||
        graph[loop.inits[*leaf]].depends_on_input ||
        graph[loop.inits[*leaf]].depends_on_unknown)
      return std::nullopt;
    if (std::ranges::count(counters, *leaf) == 0) counters.push_back(*leaf);
    pending.push_back(loop.next[*leaf]);
  }
  return counters;
}

void Note(const std::vector<Literal>& state, const Values& inputs,
          KnownRanges& ranges) {
  for (size_t k = 0; k < state.size(); ++k) {
    if (!IsInteger(state[k].type())) continue;
    const double x = state[k].GetDouble(0);
    ValueRange& range =
        ranges.try_emplace(inputs[k], ValueRange{x, x}).first->second;
    range = {std::min(range.low, x), std::max(range.high, x)};
  }
}

// `state` holds the counters after `trips.count` trips.
void NoteSteps(const std::vector<Literal>& state,
               const std::vector<int64_t>& leaves, Trips& trips) {
  for (size_t k = 0; k < state.size(); ++k) {
    if (!IsInteger(state[k].type())) continue;
    const int64_t x = state[k].GetInt(0);
    std::optional<Progression>& counter =
        trips.counters.try_emplace(leaves[k], Progression{x}).first->second;
    if (!counter) continue;
    const __int128 gone = static_cast<__int128>(x) - counter->init;
    if (trips.count == 1) counter->step = static_cast<int64_t>(gone);
    if (gone != static_cast<__int128>(counter->step) * trips.count)
      counter.reset();
  }
}

}  // namespace

std::optional<Trips> RunCounters(const ValueGraph& graph, const OpenLoop& loop,
                                 const InterpreterOptions& options,
                                 KnownRanges& ranges) {
  const std::optional<std::vector<int64_t>> counters =
      FindCounters(graph, loop);
  if (!counters) return std::nullopt;
  const auto pick = [&](const Values& leaves) {
    Values picked;
    for (const int64_t k : *counters) picked.push_back(leaves[k]);
    return picked;
  };
  const Values tested = pick(loop.tested);
  const Values carried = pick(loop.carried);
  const std::unique_ptr<Module> start =
      Extract(graph, pick(loop.inits), {}, Names::kFresh);
  const std::unique_ptr<Module> test =
      Extract(graph, {loop.condition}, tested, Names::kFresh);
  const std::unique_ptr<Module> step =
      Extract(graph, pick(loop.next), carried, Names::kFresh);
  if (EstimateWork(*start) + EstimateWork(*test) + EstimateWork(*step) >
      kMostWork)
    return std::nullopt;

  Interpreter interpreter(options);
  KnownRanges seen;
  absl::StatusOr<Literal> state = interpreter.Run(*start->entry(), {});
  for (Trips trips; state.ok() && trips.count <= options.limits.max_loop_trips;
       ++trips.count) {
    const std::vector<Literal> values = state->Leaves();
    Note(values, tested, seen);
    NoteSteps(values, *counters, trips);
    const absl::StatusOr<Literal> goes_on =
        interpreter.Run(*test->entry(), values);
    if (!goes_on.ok()) break;
    if (goes_on->GetInt(0) == 0) {
      for (const auto& [input, range] : seen) {
        if (std::max(-range.low, range.high) < kLargestExact)
          ranges[input] = range;
      }
      return trips;
    }
    Note(values, carried, seen);
    state = interpreter.Run(*step->entry(), values);
  }
  return std::nullopt;
}

}  // namespace hlocheck
