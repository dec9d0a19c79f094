// Shows, value by value, that a partitioned module computes the shards of what
// the whole module does. See docs/devices.md.
#ifndef HLOCHECK_ORACLE_DEVICES_SHARD_MATCHER_H_
#define HLOCHECK_ORACLE_DEVICES_SHARD_MATCHER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/node_hash_map.h"
#include "hlo/module.h"
#include "interpreter/devices/signature.h"
#include "oracle/devices/local_ops.h"
#include "oracle/devices/replication.h"
#include "oracle/devices/shard_regions.h"
#include "oracle/judgement.h"
#include "oracle/match/numbering.h"

namespace hlocheck {

class ShardMatcher {
 public:
  // The modules verify and have this signature. All outlive it.
  ShardMatcher(const Module& whole, const Module& partitioned,
               const devices::Signature& signature,
               const OracleOptions& options);

  // A miscompile has a region.
  Judgement Judge();
  // Whether an evaluation of the modules leaves something out.
  bool has_effects() const { return has_effects_; }

 private:
  using BlocksPtr = std::shared_ptr<const Blocks>;

  // What is known of a value of the partitioned module.
  struct Relation {
    bool is_true() const { return doubt == nullptr && terms == nullptr; }

    Value whole;
    BlocksPtr blocks;
    // If set, each device has only these terms of its block.
    std::shared_ptr<const Terms> terms;
    // If set, it holds only given this claim, which was not shown to be true.
    // A module that goes on as if it were, up to its result, is wrong.
    std::shared_ptr<const Claim> doubt;
    // How many ops have gone on so.
    int distance = 0;
  };
  // The nearest values with relations that a value is computed from.
  struct Frontier {
    Premises premises;
    std::shared_ptr<const Claim> doubt;
    int distance = 0;
    // The ops between, but for constants.
    std::vector<Value> interior;
  };

  // shard_matcher.cc
  void AddWhole(const Trace& trace);
  void Walk(const Trace& trace);
  void Visit(Value part);
  void Add(Value part, Relation relation);
  void CrossBorders(Value part, const Relation& relation);
  const std::vector<Relation>& RelationsOf(Value part);
  // Nothing if the claim could not be judged.
  std::optional<Relation> Check(const Claim& claim);
  void Accept(const Judgement& judgement);
  bool Varies(Value value);
  Judgement Accuse(const Claim& claim);
  Judgement Unmatched(Value part) const;

  // shard_rules.cc
  bool RelateLocalOp(Value part, bool in_doubt);
  std::optional<Relation> AsLocalOp(ValuePair ops, const Values& operands,
                                    bool in_doubt);
  bool RelateFold(Value part);
  bool RelateLoop(Value part);
  bool MatchLoops(ValuePair loops);

  // shard_search.cc
  // Nothing if there is none nearby or, `in_doubt`, if it has no doubt.
  std::optional<Frontier> FrontierOf(
      const Values& parts, bool in_doubt,
      const absl::flat_hash_set<Value>& passed = {});
  // Whether the claim holds once more of what leads to it is taken in: the
  // partitioner may have known something of its premises.
  bool HoldsWhenWidened(const Claim& claim, Frontier frontier);
  bool IsComputedFrom(Value whole, const Premises& premises);
  std::vector<Claim> Guesses(Value part, const Frontier& frontier);
  std::vector<BlocksPtr> LikelyBlocks(Value whole, Value part);
  // Else it lists the guesses that it could not show to be true.
  struct Failure {
    Claim guess;
    Verdict verdict;
  };
  bool RelateByRegion(Value part, bool in_doubt,
                      std::vector<Failure>& failures);
  void RelateViews(Value part);

  BlocksPtr Intern(Blocks blocks);
  BlocksPtr BlocksOf(const Sharding& sharding, const Shape& whole);
  static Relation InDoubt(Value part, Relation relation);

  const Module& whole_module_;
  const Module& partitioned_;
  const devices::Signature& signature_;
  int64_t devices_ = signature_.topology.size();
  Numbering numbering_;
  ValueGraph& graph_ = numbering_.graph();
  Replication replication_;
  ShardRegions regions_;

  // Of the whole module's values.
  absl::flat_hash_map<Value, Values> users_;
  Values loops_;
  // Those that the instructions of either module have.
  absl::flat_hash_map<Value, std::vector<const Sharding*>> shardings_;
  absl::node_hash_map<Value, std::vector<Relation>> relations_;
  absl::flat_hash_set<Value> visited_;
  std::vector<bool> varies_;
  absl::flat_hash_map<std::vector<Dims>, BlocksPtr> interned_;

  bool has_effects_ = false;
  Judgement accepted_ = {.proved = true};
  // Why the first claim that could not be judged was not.
  std::optional<Judgement> unjudged_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_DEVICES_SHARD_MATCHER_H_
