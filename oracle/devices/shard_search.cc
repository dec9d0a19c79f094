// Guesses which value of the whole module a value of the partitioned one is the
// shards of, and has a region judge each guess. A wrong guess proves nothing.
#include <algorithm>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "oracle/devices/shard_matcher.h"
#include "oracle/match/view.h"

namespace hlocheck {
namespace {

using enum Verdict;
using Kind = Node::Kind;

// The partitioner writes no more ops for one of the whole module, as in an
// exchange of halos along several dimensions.
constexpr size_t kMostOps = 256;
// It looks at no more ops of the whole module at once, views apart.
constexpr int kMostWholeOps = 4;
constexpr size_t kMostWholesSearched = 64;
constexpr size_t kMostGuesses = 8;
// After this many ops, nothing will undo a difference.
constexpr int kMostDistance = 3;
// How many related values back it looks for what the partitioner knew.
constexpr int kMostWidenings = 6;

bool IsAView(const Node& node) {
  return node.kind == Kind::kInstruction && IsView(*node.instruction);
}

bool IsOpaque(const Node& node) {
  return node.kind == Kind::kInput || node.is_unknown;
}

}  // namespace

auto ShardMatcher::FrontierOf(const Values& parts, bool in_doubt,
                              const absl::flat_hash_set<Value>& passed)
    -> std::optional<Frontier> {
  Frontier frontier;
  bool is_open = false;
  const auto is_end = [&](Value part) {
    if (is_open || !Varies(part) || graph_[part].kind == Kind::kBranch)
      return true;
    const std::vector<Relation>& known = RelationsOf(part);
    const Relation* chosen = nullptr;
    for (const Relation& relation : known) {
      if (graph_[part].has_elements() || passed.contains(part) ||
          !(in_doubt || relation.is_true()))
        continue;
      // A premise forgets what the padding holds, and a mask is there to set
      // it.
      if (graph_[part].Is(Opcode::kSelect) &&
          !Varies(graph_[part].operands[0]) && relation.blocks->is_padded())
        continue;
      if (chosen == nullptr || (relation.is_true() && !chosen->is_true()))
        chosen = &relation;
    }
    if (chosen == nullptr) {
      frontier.interior.push_back(part);
      is_open = IsOpaque(graph_[part]) || frontier.interior.size() > kMostOps ||
                std::ranges::any_of(known, [](const Relation& relation) {
                  return relation.distance >= kMostDistance;
                });
      return is_open;
    }
    const Relation taken = InDoubt(part, *chosen);
    frontier.premises.push_back({taken.whole, part, taken.blocks});
    if (frontier.doubt == nullptr) frontier.doubt = taken.doubt;
    frontier.distance = std::max(frontier.distance, taken.distance);
    return true;
  };
  graph_.PostOrder(parts, is_end);
  if (is_open || (in_doubt && frontier.doubt == nullptr)) return std::nullopt;
  std::ranges::sort(frontier.interior);
  return frontier;
}

bool ShardMatcher::HoldsWhenWidened(const Claim& claim, Frontier frontier) {
  absl::flat_hash_set<Value> passed;
  for (int width = 0; width < kMostWidenings; ++width) {
    const size_t known = passed.size();
    for (const Claim& premise : frontier.premises) {
      const Node& node = graph_[premise.part];
      if (!IsOpaque(node) && node.kind != Kind::kElement)
        passed.insert(premise.part);
    }
    std::optional<Frontier> wider = FrontierOf({claim.part}, false, passed);
    if (passed.size() == known || !wider) return false;
    frontier = *std::move(wider);
    if (!IsComputedFrom(claim.whole, frontier.premises)) continue;
    const Verdict verdict = regions_.Judge(claim, frontier.premises).verdict;
    if (verdict != kMiscompile) return verdict < kInconclusive;
  }
  return false;
}

bool ShardMatcher::IsComputedFrom(Value whole, const Premises& premises) {
  const std::vector<Value> sources = regions_.Sources(premises);
  bool is_open = false;
  size_t ops = 0;
  graph_.PostOrder({whole}, [&](Value value) {
    if (is_open || !Varies(value) || std::ranges::count(sources, value) > 0)
      return true;
    is_open = IsOpaque(graph_[value]) || ++ops > kMostOps;
    return is_open;
  });
  return !is_open;
}

auto ShardMatcher::LikelyBlocks(Value whole, Value part)
    -> std::vector<BlocksPtr> {
  const Shape& shape = graph_[whole].shape();
  const Shape& own = graph_[part].shape();
  std::vector<BlocksPtr> found;
  if (!shape.is_array() || !shape.is_static() || shape.type() != own.type() ||
      shape.rank() != own.rank())
    return found;
  const auto add = [&](const Sharding& sharding) {
    Dims sizes = shape.dims();
    for (size_t d = 0;
         sharding.tiles.size() == sizes.size() && d < sizes.size(); ++d)
      sizes[d] = (sizes[d] + sharding.tiles[d] - 1) / sharding.tiles[d];
    if (sizes != own.dims()) return;
    BlocksPtr blocks = BlocksOf(sharding, shape);
    if (blocks != nullptr && std::ranges::count(found, blocks) == 0)
      found.push_back(std::move(blocks));
  };
  for (const Value value : {whole, part}) {
    for (const Sharding* sharding : shardings_[value]) add(*sharding);
  }
  add(Sharding());
  return found;
}

// Of the values that the frontier's sources suffice for, and that need them
// all.
std::vector<Claim> ShardMatcher::Guesses(Value part, const Frontier& frontier) {
  const std::vector<Value> sources = regions_.Sources(frontier.premises);
  if (sources.empty() || sources.size() > 62) return {};
  // The partitioner gives what it writes the metadata of the op that it is at.
  absl::flat_hash_set<std::string_view> places;
  for (const Value value : frontier.interior)
    places.insert(graph_[value].instruction->metadata());
  places.insert(graph_[part].instruction->metadata());

  const bool has_places = places.size() > 1 || !places.contains("");

  struct Reach {
    uint64_t sources = 0;
    int ops = 0;
  };
  absl::flat_hash_map<Value, Reach> reached;
  std::vector<Value> order = sources;
  for (size_t k = 0; k < sources.size(); ++k)
    reached[sources[k]] = {uint64_t{1} << k};
  for (size_t k = 0; k < order.size(); ++k) {
    for (const Value user : users_[order[k]]) {
      const Node& node = graph_[user];
      Reach reach;
      const bool is_ready =
          std::ranges::all_of(node.data_operands(), [&](Value operand) {
            const auto known = reached.find(operand);
            if (known == reached.end()) return !Varies(operand);
            reach = {reach.sources | known->second.sources,
                     std::max(reach.ops, known->second.ops)};
            return true;
          });
      if (!IsAView(node) && node.kind != Kind::kElement &&
          !devices::IsBorder(*node.instruction))
        ++reach.ops;
      if (is_ready && !node.is_unknown && reach.ops <= kMostWholeOps &&
          order.size() < kMostWholesSearched + sources.size() &&
          reached.emplace(user, reach).second)
        order.push_back(user);
    }
  }

  std::vector<Claim> guesses;
  for (const Value whole : order) {
    const Reach& reach = reached[whole];
    const Instruction* instruction = graph_[whole].instruction;
    if (reach.sources + 1 != uint64_t{1} << sources.size() ||
        (reach.ops > 0 && has_places &&
         !places.contains(instruction->metadata()) &&
         !instruction->metadata().empty()))
      continue;
    for (BlocksPtr& blocks : LikelyBlocks(whole, part)) {
      // A value that only fills in the padding must stay in its users' regions.
      if (std::ranges::none_of(frontier.premises, [&](const Claim& premise) {
            return premise.whole == whole && premise.blocks == blocks &&
                   blocks->is_padded();
          }))
        guesses.push_back({whole, part, std::move(blocks)});
    }
  }
  std::ranges::stable_partition(guesses, [&](const Claim& guess) {
    return graph_[guess.whole].instruction->metadata() ==
           graph_[part].instruction->metadata();
  });
  if (guesses.size() > kMostGuesses) guesses.resize(kMostGuesses);
  return guesses;
}

bool ShardMatcher::RelateByRegion(Value part, bool in_doubt,
                                  std::vector<Failure>& failures) {
  const Node& node = graph_[part];
  if (node.has_elements() || !node.shape().is_array() || IsOpaque(node))
    return false;
  const std::optional<Frontier> frontier = FrontierOf(node.operands, in_doubt);
  if (!frontier) return false;
  const auto relate = [&](Value whole, BlocksPtr blocks) {
    Add(part, {.whole = whole,
               .blocks = std::move(blocks),
               .doubt = frontier->doubt,
               .distance = frontier->distance});
    return true;
  };
  const std::vector<Value> sources = regions_.Sources(frontier->premises);
  if (sources.size() == 1 &&
      graph_[sources[0]].shape().rank() == node.shape().rank() &&
      graph_[sources[0]].shape().type() == node.shape().type()) {
    if (const BlocksPtr blocks = regions_.Trace(part, frontier->premises))
      return relate(sources[0], Intern(*blocks));
  }
  for (const Claim& guess : Guesses(part, *frontier)) {
    const Judgement& judgement = regions_.Judge(guess, frontier->premises);
    if (judgement.verdict < kInconclusive) {
      Accept(judgement);
      return relate(guess.whole, guess.blocks);
    }
    if (judgement.verdict != kMiscompile && !unjudged_) unjudged_ = judgement;
    failures.push_back({guess, judgement.verdict});
  }
  return false;
}

// Where the whole module slices or reshapes, a device may have nothing to do.
void ShardMatcher::RelateViews(Value part) {
  if (!graph_[part].shape().is_array()) return;
  for (size_t k = 0; k < RelationsOf(part).size() && k < kMostGuesses; ++k) {
    Relation relation = RelationsOf(part)[k];
    if (relation.terms != nullptr) continue;
    const Premises premises = {{relation.whole, part, relation.blocks}};
    for (const Value user : Values(users_[relation.whole])) {
      if (!IsAView(graph_[user])) continue;
      for (BlocksPtr& blocks : LikelyBlocks(user, part)) {
        const Judgement& judgement =
            regions_.Judge({user, part, blocks}, premises);
        if (judgement.verdict != kIdentical) continue;
        Accept(judgement);
        relation.whole = user;
        relation.blocks = std::move(blocks);
        Add(part, relation);
      }
    }
  }
}

}  // namespace hlocheck
