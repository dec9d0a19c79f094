#include "oracle/devices/partitioning.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "interpreter/devices/signature.h"
#include "interpreter/devices/topology.h"
#include "interpreter/work.h"
#include "oracle/devices/plain_pair.h"
#include "oracle/devices/shard_matcher.h"

namespace hlocheck {
namespace {

using enum Verdict;

// In steps of work, for one run on all devices: modules that take no more are
// also run whole.
constexpr double kAffordableWork = 2e8;
// A finding of more instructions is shown as its region.
constexpr int64_t kMostInstructionsShown = 200;

bool HasEffects(const Module& module) {
  return std::ranges::any_of(module.computations(), [](const Computation* c) {
    return std::ranges::any_of(c->instructions(), [](const Instruction* op) {
      return Family(op->opcode()) == OpFamily::kEffect ||
             op->attributes().custom_call_has_side_effect;
    });
  });
}

}  // namespace

bool IsPartitioning(const Module& before, const Module& after) {
  if (after.header.attributes.num_partitions == 1 ||
      devices::IsPartitioned(before))
    return false;
  const auto fit = [](const Instruction* a, const Instruction* b) {
    return Compatible(a->shape(), b->shape());
  };
  return devices::IsPartitioned(after) ||
         !fit(before.entry()->root(), after.entry()->root()) ||
         !std::ranges::equal(before.entry()->Parameters(),
                             after.entry()->Parameters(), fit);
}

Judgement JudgePartitioning(const Module& before, const Module& after,
                            const OracleOptions& options) {
  const absl::StatusOr<devices::Signature> signature =
      devices::Signature::Of(before, after);
  if (!signature.ok()) return NotLowered(signature.status());
  const double work =
      EstimateWork(before) +
      static_cast<double>(signature->topology.size()) * EstimateWork(after);
  const bool is_short = before.InstructionCount() <= kMostInstructionsShown;

  std::optional<Judgement> whole;
  const bool is_sampled = work <= kAffordableWork || options.inputs == 0;
  if (is_sampled || !options.given.empty()) {
    OracleOptions own = options;
    if (!is_sampled) own.inputs = 0;
    whole = JudgeWholeModules(before, after, own);
    if (whole->verdict > kInconclusive && (is_short || !whole->difference))
      return *whole;
    if (is_sampled && !options.search && whole->verdict < kInconclusive &&
        !HasEffects(before) && !HasEffects(after))
      return *whole;
  }
  ShardMatcher matcher(before, after, *signature, options);
  Judgement shards = matcher.Judge();
  if (!whole) return shards;
  shards.given = whole->given;
  if (shards.verdict == kMiscompile) {
    if (whole->verdict >= kInconclusive || !is_sampled) return shards;
    whole->verdict = kInconclusive;
    whole->difference.reset();
    whole->cause = "a difference that no input showed";
    whole->reason = absl::StrCat("no input showed a fault in the results, but ",
                                 shards.reason);
    return *whole;
  }
  if (whole->verdict > kInconclusive) return *whole;
  if (whole->verdict == kInconclusive) {
    // Matched shards explain a chaotic result, but are no stand-in for one.
    const bool ran = whole->given.size() == options.given.size() ||
                     whole->cause == "an op cannot be evaluated";
    return ran && shards.verdict < kInconclusive ? shards : *whole;
  }
  if (shards.verdict == kInconclusive)
    return is_sampled && !matcher.has_effects() ? *whole : shards;
  whole->proved = shards.proved && whole->verdict == kIdentical;
  return is_sampled || whole->verdict > shards.verdict ? *whole : shards;
}

std::optional<Region> FindWrongShards(const Module& before, const Module& after,
                                      const OracleOptions& options) {
  const absl::StatusOr<devices::Signature> signature =
      devices::Signature::Of(before, after);
  if (!signature.ok()) return std::nullopt;
  return ShardMatcher(before, after, *signature, options).Judge().region;
}

}  // namespace hlocheck
