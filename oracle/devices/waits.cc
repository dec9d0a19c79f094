#include "oracle/devices/waits.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "hlo/loop_hints.h"
#include "interpreter/devices/topology.h"
#include "interpreter/ops/rendezvous.h"
#include "interpreter/work.h"
#include "oracle/devices/partitioning.h"
#include "oracle/devices/plain_pair.h"

namespace hlocheck {
namespace {

// Of one run of both modules on all devices.
constexpr double kAffordableWork = 2e8;

// With calls inlined.
struct Nesting {
  double collectives = 0;
  // Each collective counts for every branch, or loop, that it is in.
  double in_branches = 0;
  double in_loops = 0;
  double conditionals = 0;
};

Nesting NestingOf(const Module& module) {
  std::vector<Nesting> by_id(module.computations().size());
  for (const Computation* computation : module.CalleesFirst()) {
    Nesting& own = by_id[computation->id()];
    for (const Instruction* op : computation->instructions()) {
      const bool branches = op->opcode() == Opcode::kConditional;
      // A count that is known is the same on every device.
      const bool loops =
          op->opcode() == Opcode::kWhile && !LoopHints::Of(*op).trip_count;
      // A combined collective counts for each of its arrays.
      if (devices::Communicates(*op) && op->operand_count() > 0 &&
          !devices::Communicates(*op->operand(0)))
        own.collectives += static_cast<double>(op->operand_count());
      own.conditionals += branches;
      for (const Computation* callee : op->callees()) {
        const Nesting& inner = by_id[callee->id()];
        own.collectives += inner.collectives;
        own.conditionals += inner.conditionals;
        own.in_branches +=
            inner.in_branches + (branches ? inner.collectives : 0);
        own.in_loops += inner.in_loops + (loops ? inner.collectives : 0);
      }
    }
  }
  return by_id[module.entry()->id()];
}

bool MovedUnderControl(const Module& before, const Module& after) {
  const Nesting now = NestingOf(after);
  if (now.in_branches + now.in_loops == 0) return false;
  const Nesting was = NestingOf(before);
  // The partitioner's own loops are matched trip by trip, or not judged.
  if (IsPartitioning(before, after))
    return now.in_branches > 0 && now.conditionals > was.conditionals;
  return now.in_branches > was.in_branches || now.in_loops > was.in_loops;
}

// The places at which only a run shows whether all devices have come.
int64_t CountRendezvous(const Module& plain) {
  int64_t count = 0;
  for (const Computation* computation : plain.computations()) {
    for (const Instruction* op : computation->instructions())
      count += op->attributes().custom_call_target == ops::kRendezvous;
  }
  return count;
}

}  // namespace

std::optional<Judgement> CompareWaits(const Module& before, const Module& after,
                                      const OracleOptions& options) {
  if (!MovedUnderControl(before, after)) return std::nullopt;
  const absl::StatusOr<PlainPair> pair = PlainPair::Of(before, after);
  if (!pair.ok()) return NotLowered(pair.status());
  if (CountRendezvous(pair->after()) <= CountRendezvous(pair->before()))
    return std::nullopt;
  if (EstimateWork(pair->before()) + EstimateWork(pair->after()) <=
      kAffordableWork) {
    const Judgement whole = JudgeWholeModules(before, after, options);
    return whole.verdict < Verdict::kInconclusive ? std::nullopt
                                                  : std::optional(whole);
  }
  return Judgement{.verdict = Verdict::kInconclusive,
                   .reason =
                       "a collective is now in a branch or a loop that "
                       "some of its devices may skip",
                   .cause = "a collective may not complete"};
}

}  // namespace hlocheck
