// Relations that follow from the ops alone, for every input and every device.
#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "hlo/dims.h"
#include "hlo/loop_hints.h"
#include "interpreter/devices/collectives.h"
#include "interpreter/devices/shards.h"
#include "oracle/devices/shard_matcher.h"

namespace hlocheck {

using enum Opcode;

auto ShardMatcher::AsLocalOp(ValuePair ops, const Values& operands,
                             bool in_doubt) -> std::optional<Relation> {
  const Node& whole = graph_[ops.first];
  Node part = graph_[ops.second];
  part.operands = operands;
  std::optional<LocalOp> op = LocalOp::Of(graph_, whole, part, devices_);
  if (!op) return std::nullopt;
  Relation result = {ops.first};
  const auto inherit = [&](const Relation& operand) {
    if (result.doubt == nullptr) result.doubt = operand.doubt;
    if (operand.doubt != nullptr)
      result.distance = std::max(result.distance, operand.distance + 1);
  };
  const int64_t count = std::ssize(part.data_operands());
  for (int64_t k = 0; k < count; ++k) {
    if (!Varies(operands[k])) continue;
    const std::vector<Relation>& known = RelationsOf(operands[k]);
    const auto fitting = std::ranges::find_if(known, [&](const Relation& r) {
      return r.whole == whole.operands[k] && (in_doubt || r.is_true()) &&
             LocalOp(*op).Take(k, *r.blocks);
    });
    if (fitting == known.end()) return std::nullopt;
    op->Take(k, *fitting->blocks);
    inherit(InDoubt(operands[k], *fitting));
  }
  for (int64_t k = 0; k < count; ++k) {
    if (Varies(operands[k])) continue;
    std::optional<Blocks> needed = op->Needs(k);
    if (!needed || !op->Take(k, *needed)) return std::nullopt;
    const std::optional<Relation> constant =
        Check({whole.operands[k], operands[k], Intern(*std::move(needed))});
    if (!constant || !(in_doubt || constant->is_true())) return std::nullopt;
    inherit(*constant);
  }
  std::optional<Blocks> blocks = op->Result();
  if (!blocks) return std::nullopt;
  result.blocks = Intern(*std::move(blocks));
  if (op->is_complete()) return result;
  std::optional<Terms> terms = op->PartialTerms();
  if (!terms) return std::nullopt;
  result.terms = std::make_shared<const Terms>(*std::move(terms));
  return result;
}

bool ShardMatcher::RelateLocalOp(Value part, bool in_doubt) {
  const Node& node = graph_[part];
  const absl::Span<const Value> own = node.data_operands();
  // The latest is likely to have the fewest users.
  Value latest = -1;
  for (const Value operand : own) {
    if (Varies(operand)) latest = std::max(latest, operand);
  }
  if (latest < 0) return false;
  std::vector<Values> orders = {node.operands};
  if (node.kind == Node::Kind::kInstruction &&
      IsCommutative(node.operation->opcode))
    orders.push_back({own[1], own[0]});
  bool is_related = false;
  for (const Relation& known : std::vector(RelationsOf(latest))) {
    for (const Value whole : Values(users_[known.whole])) {
      for (const Values& operands : orders) {
        std::optional<Relation> relation =
            AsLocalOp({whole, part}, operands, in_doubt);
        if (!relation) continue;
        Add(part, *std::move(relation));
        is_related = true;
        break;
      }
    }
  }
  return is_related;
}

bool ShardMatcher::RelateFold(Value part) {
  const Node& node = graph_[part];
  if (!node.Is(kAllReduce) && !node.Is(kReduceScatter)) return false;
  const absl::StatusOr<std::vector<Dims>> groups =
      devices::GroupsOf(*node.instruction, signature_.topology);
  if (!groups.ok() ||
      node.shape().type() != graph_[node.operands[0]].shape().type())
    return false;
  for (Relation relation : std::vector(RelationsOf(node.operands[0]))) {
    if (relation.terms == nullptr ||
        devices::CombiningOp(*node.instruction->callee()) !=
            relation.terms->fold)
      continue;
    // The members of a group must have terms of the same elements.
    const Dims& owners = *replication_.Of(relation.whole);
    Blocks blocks = *relation.blocks;
    blocks.sizes = node.shape().dims();
    bool are_alike = true;
    for (const Dims& group : *groups) {
      for (int64_t place = 0; const int64_t device : group) {
        are_alike &= owners[device] == owners[group[0]] &&
                     relation.blocks->offsets[device] ==
                         relation.blocks->offsets[group[0]];
        for (const int64_t d : node.instruction->dimensions()) {
          blocks.offsets[device][d] += place * blocks.sizes[d];
          are_alike &=
              blocks.sizes[d] * std::ssize(group) == relation.blocks->sizes[d];
        }
        ++place;
      }
    }
    std::optional<Blocks> covered = Unite(relation.terms->covered, *groups);
    if (!are_alike || !covered) continue;
    relation.blocks = Intern(std::move(blocks));
    relation.terms = covered->sizes == covered->whole
                         ? nullptr
                         : std::make_shared<const Terms>(Terms{
                               relation.terms->fold, *std::move(covered)});
    Accept(IsInexact(node.shape().type())
               ? Judgement{.verdict = Verdict::kRounding,
                           .reason = "the devices each fold some terms, and a "
                                     "collective folds their results"}
               : Judgement{.proved = true});
    Add(part, std::move(relation));
    return true;
  }
  return false;
}

bool ShardMatcher::RelateLoop(Value part) {
  return graph_[part].Is(kWhile) &&
         std::ranges::any_of(Values(loops_), [&](Value whole) {
           return MatchLoops({whole, part});
         });
}

// By induction over the trips. The partitioner keeps a loop's state in order.
bool ShardMatcher::MatchLoops(ValuePair loops) {
  const Node& whole = graph_[loops.first];
  const Node& part = graph_[loops.second];
  const LoopHints was = LoopHints::Of(*whole.instruction);
  const LoopHints now = LoopHints::Of(*part.instruction);
  const bool has_new_hint =
      (now.trip_count && now.trip_count != was.trip_count) ||
      (now.counter &&
       (now.counter != was.counter || now.counter_index != was.counter_index));
  const int64_t count = std::ssize(whole.data_operands());
  if (count != std::ssize(part.data_operands()) || whole.is_unique ||
      part.is_unique || has_new_hint)
    return false;

  std::shared_ptr<const Claim> doubt;
  const auto holds = [&](const Claim& claim) {
    const std::optional<Relation> relation = Check(claim);
    if (relation && doubt == nullptr) doubt = relation->doubt;
    return relation.has_value();
  };
  std::vector<BlocksPtr> blocks;
  std::vector<Replication::Owners> owners;
  for (int64_t k = 0; k < count; ++k) {
    const Sharding* sharding = devices::ShardingOf(*whole.instruction, k);
    blocks.push_back(BlocksOf(sharding != nullptr ? *sharding : Sharding(),
                              graph_[whole.operands[k]].shape()));
    if (!holds({whole.operands[k], part.operands[k], blocks[k]})) return false;
    owners.push_back(replication_.Of(whole.operands[k]));
  }

  const std::vector<int64_t> sources[] = {
      numbering_.StateSources(loops.first),
      numbering_.StateSources(loops.second)};
  Values wholes(whole.operands.begin(), whole.operands.begin() + count);
  Values parts(part.operands.begin(), part.operands.begin() + count);
  const auto stays = [&](int64_t k) {
    return sources[0][k] == Numbering::kInvariant &&
           sources[1][k] == Numbering::kInvariant;
  };
  // The devices that share a part of the state must still do so after a trip.
  Trace trip;
  for (bool is_settled = false; !is_settled;) {
    for (int64_t k = 0; k < count; ++k) {
      if (stays(k)) continue;
      wholes[k] =
          graph_.AddInput(graph_[wholes[k]].shape(), whole.instruction, false);
      replication_.Set(wholes[k], owners[k]);
    }
    trip = numbering_.TraceCall(*whole.instruction->callee(1), wholes);
    is_settled = true;
    for (int64_t k = 0; const Value next : graph_.Leaves(trip.result)) {
      const Replication::Owners met =
          replication_.Meet(owners[k], replication_.Of(next));
      is_settled &= std::exchange(owners[k++], met) == met;
    }
  }
  const Trace test =
      numbering_.TraceCall(*whole.instruction->callee(0), wholes);
  AddWhole(trip);
  AddWhole(test);
  for (int64_t k = 0; k < count; ++k) {
    if (stays(k)) {
      for (const Relation& relation : std::vector(RelationsOf(parts[k])))
        CrossBorders(parts[k], relation);
      continue;
    }
    parts[k] =
        graph_.AddInput(graph_[parts[k]].shape(), part.instruction, false);
    Add(parts[k], {wholes[k], blocks[k]});
  }
  const Trace own_trip =
      numbering_.TraceCall(*part.instruction->callee(1), parts);
  const Trace own_test =
      numbering_.TraceCall(*part.instruction->callee(0), parts);
  Walk(own_trip);
  Walk(own_test);
  if (!holds(
          {test.result, own_test.result, Intern(Blocks::Whole({}, devices_))}))
    return false;
  const Values next[] = {graph_.Leaves(trip.result),
                         graph_.Leaves(own_trip.result)};
  for (int64_t k = 0; k < count; ++k) {
    if (stays(k) || holds({next[0][k], next[1][k], blocks[k]})) continue;
    if (!unjudged_) unjudged_ = Unmatched(next[1][k]);
    return false;
  }

  const Values results[] = {numbering_.LoopResults(loops.first),
                            numbering_.LoopResults(loops.second)};
  for (int64_t k = 0; k < count; ++k) {
    if (stays(k)) continue;
    if (graph_[results[0][k]].kind == Node::Kind::kElement) {
      replication_.Set(
          results[0][k],
          replication_.Meet(owners[k], replication_.Of(test.result)));
    }
    Add(results[1][k],
        {.whole = results[0][k], .blocks = blocks[k], .doubt = doubt});
  }
  return true;
}

}  // namespace hlocheck
