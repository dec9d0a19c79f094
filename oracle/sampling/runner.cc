#include "oracle/sampling/runner.h"

#include <algorithm>
#include <utility>

namespace hlocheck {
namespace {

constexpr int64_t kFewTrips = 256;
constexpr int64_t kTripFactor = 8;

bool HasLoop(const Module& module) {
  return std::ranges::any_of(
      module.computations(), [](const Computation* computation) {
        return std::ranges::count(computation->instructions(), Opcode::kWhile,
                                  &Instruction::opcode) +
                   std::ranges::count(computation->instructions(),
                                      Opcode::kScan, &Instruction::opcode) >
               0;
      });
}

}  // namespace

Runner::Runner(const Module& module, const InterpreterOptions& options,
               const Arguments& ordinary)
    : subject_(module), options_(options), interpreter_(options) {
  if (!HasLoop(module)) return;
  const int64_t most = options.limits.max_loop_trips;
  int64_t& trips = options_.limits.max_loop_trips;
  const auto raised = [&](int64_t count) {
    return count > most / kTripFactor ? most : count * kTripFactor;
  };
  for (trips = std::min(kFewTrips, most);; trips = raised(trips)) {
    is_endless_ = absl::IsResourceExhausted(
        Evaluate(module, ordinary, options_).status());
    if (!is_endless_ || trips == most) break;
  }
  // Where even the limit was too few, it would be for most other inputs too.
  trips = raised(is_endless_ ? kFewTrips : trips);
  interpreter_ = Interpreter(options_);
}

}  // namespace hlocheck
