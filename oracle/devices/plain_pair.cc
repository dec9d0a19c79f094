#include "oracle/devices/plain_pair.h"

#include <algorithm>
#include <optional>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "interpreter/devices/topology.h"
#include "oracle/devices/padding.h"
#include "oracle/sampling/sampling.h"

namespace hlocheck {
namespace {

// The device whose copy has an element of the stacked arrays.
std::string DeviceWith(const devices::Shards& shards, int64_t copy,
                       DimSpan index) {
  const size_t rank = shards.whole.size();
  if (index.size() != shards.Stacked().size()) return "";
  const int64_t array = shards.arrays > 1 ? index.front() : 0;
  for (size_t device = 0; device < shards.on.size(); ++device) {
    const devices::Shard& shard = shards.on[device];
    bool holds = shard.array == array && shard.copy == copy;
    for (size_t d = 0; d < rank; ++d) {
      const int64_t inside = index.last(rank)[d] - shard.offset[d];
      holds &= inside >= 0 && inside < shards.sizes[d];
    }
    if (!holds) continue;
    return absl::StrCat(
        "; on device ", device,
        shards.sizes == shards.whole
            ? ""
            : absl::StrCat(", in the shard that starts at [",
                           absl::StrJoin(shard.offset, ","), "]"));
  }
  return "";
}

}  // namespace

absl::StatusOr<PlainPair> PlainPair::Of(const Module& before,
                                        const Module& after) {
  PlainPair pair;
  const auto of_before = [](const absl::Status& error) {
    return absl::IsFailedPrecondition(error)
               ? absl::UnimplementedError(error.message())
               : error;
  };
  absl::StatusOr<devices::Signature> signature =
      devices::Signature::Of(before, after);
  if (!signature.ok()) return of_before(signature.status());
  pair.signature_ = *std::move(signature);

  devices::Lowering lowerings[] = {devices::Lowering(pair.signature_.topology),
                                   devices::Lowering(pair.signature_.topology)};
  const absl::StatusOr<std::vector<InstructionList>> wholes[] = {
      devices::LowerEntry(before, pair.signature_, lowerings[0]),
      devices::LowerEntry(after, pair.signature_, lowerings[1])};
  if (!wholes[0].ok()) return of_before(wholes[0].status());
  RETURN_IF_ERROR(wholes[1].status());

  const int64_t leaves = std::ssize(pair.signature_.results);
  for (int64_t leaf = 0; leaf < leaves; ++leaf)
    pair.outputs_.emplace_back(leaf, 0);
  for (int64_t leaf = 0; leaf < leaves; ++leaf) {
    const InstructionList& from = (*wholes[0])[leaf];
    const InstructionList& to = (*wholes[1])[leaf];
    absl::flat_hash_set<std::pair<Instruction*, Instruction*>> seen;
    for (int64_t copy = 0; copy < std::ssize(from); ++copy) {
      if (seen.emplace(from[copy], to[copy]).second && copy > 0)
        pair.outputs_.emplace_back(leaf, copy);
    }
  }
  for (const int side : {0, 1}) {
    InstructionList outputs;
    for (const auto& [leaf, copy] : pair.outputs_)
      outputs.push_back((*wholes[side])[leaf][copy]);
    devices::Lowering& lowering = lowerings[side];
    pair.originals_[side] = lowering.originals();
    pair.modules_[side] = lowering.Finish(
        outputs.size() == 1 ? outputs[0] : lowering.emit().Tuple(outputs));
  }
  return pair;
}

Judgement PlainPair::Restated(Judgement judgement) const {
  for (ResultChange& change : judgement.given)
    change.output = outputs_[change.output].first;
  if (!judgement.difference) return judgement;
  const auto [leaf, copy] = outputs_[judgement.difference->output];
  judgement.difference->output = leaf;
  if (signature_.topology.size() > 1) {
    judgement.reason +=
        DeviceWith(signature_.results[leaf], copy, judgement.difference->index);
  }
  return judgement;
}

Counterparts PlainPair::Originals(Counterparts plain) const {
  const auto original = [&](int side, const Instruction* instruction) {
    const auto found = originals_[side].find(instruction);
    return found == originals_[side].end() ? instruction : found->second;
  };
  return {original(0, plain.before), original(1, plain.after)};
}

Judgement NotLowered(const absl::Status& error) {
  std::string reason(error.message());
  if (absl::IsFailedPrecondition(error) || absl::IsInvalidArgument(error)) {
    return {.verdict = Verdict::kInvalid,
            .reason = std::move(reason),
            .guarantee = Verdict::kInvalid};
  }
  return {.verdict = Verdict::kInconclusive,
          .reason = std::move(reason),
          .cause = absl::IsResourceExhausted(error)
                       ? kLimitReached
                       : "an op cannot be evaluated"};
}

Judgement JudgeWholeModules(const Module& before, const Module& after,
                            const OracleOptions& options) {
  if (!devices::HasDevices(before) && !devices::HasDevices(after))
    return JudgeBySampling(before, after, options);
  const absl::StatusOr<PlainPair> pair = PlainPair::Of(before, after);
  if (!pair.ok()) return NotLowered(pair.status());
  OracleOptions own = options;
  for (Arguments& input : own.given) {
    std::optional<Arguments> wholes = devices::WholeArguments(
        Literal::Tuple(input).Leaves(), before, pair->signature());
    if (!wholes) {
      return {.verdict = Verdict::kInconclusive,
              .reason = "the given arguments do not suit the step's devices",
              .cause = "the devices changed"};
    }
    input = *std::move(wholes);
  }
  const auto sample = [](const Region& sides, const OracleOptions& each) {
    return JudgeBySampling(*sides.before, *sides.after, each);
  };
  return pair->Restated(JudgeWithAnyPadding(pair->sides(), own, sample));
}

}  // namespace hlocheck
