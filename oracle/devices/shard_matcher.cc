// The walk over the partitioned module, and its verdict.
#include "oracle/devices/shard_matcher.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "absl/strings/str_cat.h"
#include "hlo/text/source_location.h"
#include "interpreter/devices/shards.h"

namespace hlocheck {
namespace {

using enum Verdict;
using Kind = Node::Kind;

Judgement Inconclusive(std::string reason) {
  return {.verdict = kInconclusive,
          .reason = std::move(reason),
          .cause = "the partitioned module could not be matched"};
}

Blocks FromShards(const devices::Shards& shards) {
  Blocks blocks = {shards.whole, shards.sizes};
  for (const devices::Shard& shard : shards.on)
    blocks.offsets.push_back(shard.offset);
  return blocks;
}

// Whether a device may hold nothing, or only padding, in the shape of the
// whole.
bool HidesPadding(const devices::Shards& shards) {
  return std::ranges::any_of(shards.on, [&](const devices::Shard& shard) {
    return shard.copy == devices::kNobody ||
           (shards.sizes == shards.whole &&
            shard.offset != Dims(shard.offset.size()));
  });
}

}  // namespace

ShardMatcher::ShardMatcher(const Module& whole, const Module& partitioned,
                           const devices::Signature& signature,
                           const OracleOptions& options)
    : whole_module_(whole),
      partitioned_(partitioned),
      signature_(signature),
      replication_(graph_, signature.topology, signature.parameters,
                   /*are_split=*/false),
      regions_(graph_, replication_, options) {}

auto ShardMatcher::Intern(Blocks blocks) -> BlocksPtr {
  std::vector<Dims> key = blocks.offsets;
  key.insert(key.end(), {blocks.whole, blocks.sizes});
  BlocksPtr& known = interned_[std::move(key)];
  if (known == nullptr)
    known = std::make_shared<const Blocks>(std::move(blocks));
  return known;
}

auto ShardMatcher::BlocksOf(const Sharding& sharding, const Shape& whole)
    -> BlocksPtr {
  const absl::StatusOr<devices::Shards> shards =
      devices::Shards::Of(sharding, whole.dims(), signature_.topology);
  return shards.ok() ? Intern(FromShards(*shards)) : nullptr;
}

bool ShardMatcher::Varies(Value value) {
  while (std::ssize(varies_) <= value) {
    const Node& node = graph_[static_cast<Value>(varies_.size())];
    varies_.push_back(
        node.kind == Kind::kInput || node.is_unknown ||
        std::ranges::any_of(node.data_operands(),
                            [&](Value operand) { return varies_[operand]; }));
  }
  return varies_[value];
}

void ShardMatcher::AddWhole(const Trace& trace) {
  for (const Value value : graph_.Reached({trace.result})) {
    const Node& node = graph_[value];
    if (node.kind == Kind::kTuple || !users_.try_emplace(value).second)
      continue;
    for (const Value operand : node.data_operands())
      users_[operand].push_back(value);
    if (node.Is(Opcode::kWhile)) loops_.push_back(value);
  }
  for (const Trace::Step& step : trace.steps) {
    if (!step.instruction->attributes().sharding) continue;
    for (int64_t k = 0; const Value leaf : graph_.Leaves(step.value)) {
      if (const Sharding* sharding =
              devices::ShardingOf(*step.instruction, k++))
        shardings_[leaf].push_back(sharding);
    }
  }
}

auto ShardMatcher::RelationsOf(Value part) -> const std::vector<Relation>& {
  // What both modules compute alike is the same on each device.
  if (!relations_.contains(part) && users_.contains(part) && Varies(part))
    Add(part,
        {part, Intern(Blocks::Whole(graph_[part].shape().dims(), devices_))});
  return relations_[part];
}

void ShardMatcher::Add(Value part, Relation relation) {
  std::vector<Relation>& known = relations_[part];
  if (std::ranges::any_of(known, [&](const Relation& other) {
        return other.whole == relation.whole &&
               other.blocks == relation.blocks && other.is_true();
      }))
    return;
  known.push_back(relation);
  CrossBorders(part, relation);
}

// A border moves no data: it only changes what the offsets count from.
void ShardMatcher::CrossBorders(Value part, const Relation& relation) {
  for (const Value user : Values(users_[relation.whole])) {
    const Node& node = graph_[user];
    if (!node.Is(Opcode::kCustomCall) || !devices::IsBorder(*node.instruction))
      continue;
    const absl::StatusOr<std::vector<devices::Shards>> shards =
        devices::ShardsAtBorder(*node.instruction, {}, signature_.topology);
    if (!shards.ok() || node.is_unknown) continue;
    const devices::Shards& border = shards->front();
    const bool splits = devices::SplitsWholeArrays(*node.instruction);
    Blocks blocks = *relation.blocks;
    blocks.whole = node.shape().dims();
    bool is_inside = true;
    for (int64_t device = 0; device < devices_; ++device) {
      for (size_t d = 0; int64_t& offset : blocks.offsets[device]) {
        const int64_t shift = border.on[device].offset[d];
        const int64_t local = splits ? offset - shift : offset;
        is_inside &= local >= 0 && local + blocks.sizes[d] <= border.sizes[d];
        offset = splits ? local : local + shift;
        ++d;
      }
    }
    if (!is_inside) continue;
    Relation crossed = relation;
    crossed.whole = user;
    crossed.blocks = Intern(std::move(blocks));
    Add(part, std::move(crossed));
  }
}

auto ShardMatcher::InDoubt(Value part, Relation relation) -> Relation {
  if (relation.terms != nullptr && relation.doubt == nullptr) {
    relation.doubt = std::make_shared<const Claim>(
        Claim{relation.whole, part, relation.blocks});
  }
  relation.terms = nullptr;
  return relation;
}

void ShardMatcher::Walk(const Trace& trace) {
  for (const Trace::Step& step : trace.steps) {
    const Sharding* sharding = devices::ShardingOf(*step.instruction, 0);
    if (sharding != nullptr && step.instruction->shape().is_array())
      shardings_[step.value].push_back(sharding);
  }
  for (const Value part : graph_.Reached({trace.result})) {
    const Node& node = graph_[part];
    if (node.kind == Kind::kTuple || node.kind == Kind::kBranch ||
        !Varies(part) || !visited_.insert(part).second)
      continue;
    if (RelationsOf(part).empty()) Visit(part);
    RelateViews(part);
  }
}

void ShardMatcher::Visit(Value part) {
  if (RelateFold(part) || RelateLocalOp(part, false) || RelateLoop(part))
    return;
  std::vector<Failure> failures;
  if (RelateByRegion(part, false, failures)) return;
  // What could not be judged may be what mends a doubtful operand.
  const bool is_refuted =
      std::ranges::count(failures, kMiscompile, &Failure::verdict) ==
      std::ssize(failures);
  std::vector<Failure> unused;
  if (is_refuted &&
      (RelateLocalOp(part, true) || RelateByRegion(part, true, unused)))
    return;
  for (const auto& [guess, verdict] : failures) {
    Add(part, {.whole = guess.whole,
               .blocks = guess.blocks,
               .doubt = std::make_shared<const Claim>(guess)});
  }
}

void ShardMatcher::Accept(const Judgement& judgement) {
  accepted_.proved &= judgement.proved;
  accepted_.inputs = std::max(accepted_.inputs, judgement.inputs);
  if (judgement.verdict <= accepted_.verdict) return;
  accepted_.verdict = accepted_.guarantee = judgement.verdict;
  accepted_.reason = judgement.reason;
}

auto ShardMatcher::Check(const Claim& claim) -> std::optional<Relation> {
  if (claim.blocks == nullptr ||
      claim.blocks->sizes != graph_[claim.part].shape().dims() ||
      graph_[claim.whole].shape().type() != graph_[claim.part].shape().type())
    return std::nullopt;
  Relation relation = {claim.whole, claim.blocks};
  if (!graph_[claim.part].shape().is_array()) return relation;
  std::optional<Relation> doubtful;
  for (const Relation& known : RelationsOf(claim.part)) {
    if (known.whole != claim.whole || known.blocks != claim.blocks) continue;
    if (known.is_true()) return known;
    if (!doubtful) doubtful = InDoubt(claim.part, known);
  }
  if (doubtful) return doubtful;
  for (const bool in_doubt : {false, true}) {
    const std::optional<Frontier> frontier = FrontierOf({claim.part}, in_doubt);
    if (!frontier || !IsComputedFrom(claim.whole, frontier->premises)) continue;
    const Judgement& judgement = regions_.Judge(claim, frontier->premises);
    if (judgement.verdict < kInconclusive) {
      Accept(judgement);
      relation.doubt = frontier->doubt;
      return relation;
    }
    if (!in_doubt) relation.doubt = std::make_shared<const Claim>(claim);
  }
  if (relation.doubt == nullptr) return std::nullopt;
  return relation;
}

Judgement ShardMatcher::Accuse(const Claim& claim) {
  const Instruction& whole = *graph_[claim.whole].instruction;
  const Instruction& part = *graph_[claim.part].instruction;
  const std::optional<Frontier> frontier = FrontierOf({claim.part}, false);
  std::optional<Judgement> shown;
  if (frontier && IsComputedFrom(claim.whole, frontier->premises)) {
    const Judgement& judgement = regions_.Judge(claim, frontier->premises);
    if (judgement.verdict >= kInconclusive && judgement.verdict != kMiscompile)
      return judgement;
    if (HoldsWhenWidened(claim, *frontier)) {
      return Inconclusive(
          absl::StrCat(part.name(), " is the shards of ", whole.name(),
                       " only for some values of its operands"));
    }
    shown = regions_.Show(claim, frontier->premises);
  }
  if (!shown) {
    return Inconclusive(absl::StrCat(part.name(),
                                     " seems not to be the shards of ",
                                     whole.name(), ", but no region shows it"));
  }
  const auto collective = std::ranges::find_if(
      std::views::reverse(frontier->interior), [&](Value value) {
        return devices::Communicates(*graph_[value].instruction);
      });
  if (collective != frontier->interior.rend()) {
    absl::StrAppend(&shown->reason, "; it comes through the collective ",
                    graph_[*collective].instruction->name());
  } else if (std::ranges::any_of(
                 RelationsOf(claim.part),
                 [](const Relation& r) { return r.terms != nullptr; })) {
    absl::StrAppend(
        &shown->reason,
        "; each device has only some of its terms, and no all-reduce "
        "brings in the rest");
  }
  shown->guarantee = kMiscompile;
  Region& region = *shown->region;
  for (const auto& [side, original] :
       {std::pair(&region.before, &whole_module_),
        std::pair(&region.after, &partitioned_)}) {
    std::unique_ptr<Module> module = (*side)->Clone();
    module->header.stack_frames = original->header.stack_frames;
    *side = std::move(module);
  }
  region.before_name = whole.name();
  region.after_name = part.name();
  region.source = SourceLocation(whole_module_, whole);
  if (region.source.empty()) region.source = SourceLocation(partitioned_, part);
  return *std::move(shown);
}

// Names the last value on the way to `part` that has no relation.
Judgement ShardMatcher::Unmatched(Value part) const {
  const auto is_unmatched = [&](Value value) {
    const auto known = relations_.find(value);
    return known != relations_.end() && known->second.empty() &&
           visited_.contains(value);
  };
  for (bool descends = true; descends;) {
    const absl::Span<const Value> operands = graph_[part].data_operands();
    const auto* next = std::ranges::find_if(operands, is_unmatched);
    descends = next != operands.end();
    if (descends) part = *next;
  }
  const Instruction* instruction = graph_[part].instruction;
  return Inconclusive(absl::StrCat(
      "nothing in the whole module was found for what is computed from ",
      instruction != nullptr ? instruction->name() : "the parameters",
      unjudged_ ? absl::StrCat(" (", unjudged_->reason, ")") : ""));
}

Judgement ShardMatcher::Judge() {
  const Trace whole = numbering_.TraceEntry(whole_module_);
  const Trace parts = numbering_.TraceEntry(partitioned_);
  const auto runs_an_effect = [](const Trace& trace) {
    return std::ranges::count(trace.effects, true, &Trace::Effect::must_run) >
           0;
  };
  has_effects_ = runs_an_effect(whole) || runs_an_effect(parts);
  if (numbering_.is_exhausted())
    return Inconclusive("with their calls inlined, the modules are too long");
  if (std::ranges::any_of(signature_.parameters, HidesPadding) ||
      std::ranges::any_of(signature_.results, HidesPadding))
    return Inconclusive("some devices hold nothing of a parameter or a result");

  AddWhole(whole);
  const Values wholes = numbering_.EntryParameters(whole_module_);
  const Values shards = numbering_.EntryParameters(partitioned_);
  for (size_t k = 0; k < wholes.size(); ++k)
    Add(shards[k], {wholes[k], Intern(FromShards(signature_.parameters[k]))});
  Walk(parts);

  const Values from = graph_.Leaves(whole.result);
  const Values to = graph_.Leaves(parts.result);
  std::optional<Judgement> doubt;
  absl::flat_hash_set<const Claim*> accused;
  for (size_t k = 0; k < from.size(); ++k) {
    const std::optional<Relation> relation =
        Check({from[k], to[k], Intern(FromShards(signature_.results[k]))});
    if (relation &&
        (relation->is_true() || !accused.insert(relation->doubt.get()).second))
      continue;
    Judgement judgement =
        relation ? Accuse(*relation->doubt) : Unmatched(to[k]);
    if (judgement.verdict > kInconclusive) return judgement;
    if (!doubt) doubt = std::move(judgement);
  }
  if (doubt) return *std::move(doubt);
  if (has_effects_)
    return Inconclusive(
        "how the partitioner spreads a side effect is not judged");
  for (const Value loop : parts.loops) {
    if (Varies(loop) && !visited_.contains(loop))
      return Inconclusive("a loop that no result depends on may not end");
  }
  return accepted_;
}

}  // namespace hlocheck
