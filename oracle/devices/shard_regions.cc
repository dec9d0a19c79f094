#include "oracle/devices/shard_regions.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "hlo/dims.h"
#include "oracle/devices/padding.h"
#include "oracle/devices/plain_pair.h"
#include "oracle/match/view.h"
#include "oracle/regions/sample.h"

namespace hlocheck {
namespace {

using enum Verdict;

// Of the work of a pair of modules: what one run may take, and all of them.
constexpr double kShareForOneRun = 1.0 / 16;
constexpr double kBudgets = 4;

devices::Shards AsShards(const Blocks& blocks) {
  devices::Shards shards = {.whole = blocks.whole, .sizes = blocks.sizes};
  for (const Dims& offset : blocks.offsets)
    shards.on.push_back({.offset = offset});
  return shards;
}

std::vector<Value> PartsOf(const Premises& premises) {
  std::vector<Value> parts(premises.size());
  std::ranges::transform(premises, parts.begin(), &Claim::part);
  return parts;
}

void AppendNumbers(DimSpan numbers, std::string& key) {
  absl::StrAppend(&key, absl::StrJoin(numbers, ","), ";");
}

// The same for values that are computed alike from other inputs.
void AppendStructure(const ValueGraph& graph, absl::Span<const Value> roots,
                     absl::Span<const Value> inputs, std::string& key) {
  absl::flat_hash_map<Value, int64_t> places;
  for (const Value input : inputs) {
    places.emplace(input, places.size());
    absl::StrAppend(&key, graph[input].shape());
  }
  for (const Value value : graph.PostOrder(
           roots, [&](Value v) { return std::ranges::count(inputs, v) > 0; })) {
    if (!places.emplace(value, places.size()).second) continue;
    const Node& node = graph[value];
    Dims numbers = {std::bit_cast<int64_t>(node.operation)};
    numbers.insert(numbers.end(), node.callees.begin(), node.callees.end());
    for (const Value operand : node.data_operands())
      numbers.push_back(places.at(operand));
    AppendNumbers(numbers, key);
  }
  for (const Value root : roots) absl::StrAppend(&key, places.at(root), "/");
}

}  // namespace

std::vector<Value> ShardRegions::Sources(const Premises& premises) const {
  std::vector<Value> sources;
  for (const Claim& premise : premises) {
    Value source = premise.whole;
    while (graph_[source].kind == Node::Kind::kInstruction &&
           IsView(*graph_[source].instruction))
      source = graph_[source].operands[0];
    if (std::ranges::count(sources, source) == 0) sources.push_back(source);
  }
  return sources;
}

std::string ShardRegions::KindOf(const Claim& claim,
                                 const Premises& premises) const {
  std::string key;
  const std::vector<Value> sources = Sources(premises);
  std::vector<Value> wholes = {claim.whole};
  for (const Claim& premise : premises) wholes.push_back(premise.whole);
  AppendStructure(graph_, wholes, sources, key);
  AppendStructure(graph_, {claim.part}, PartsOf(premises), key);
  for (const Value source : sources) {
    const Node& node = graph_[source];
    const bool has_range = node.kind == Node::Kind::kInput &&
                           options_.ranges.contains(node.index());
    AppendNumbers({std::bit_cast<int64_t>(replication_.Of(source)),
                   has_range ? node.index() : -1},
                  key);
  }
  for (const Claim& each : premises) {
    for (const Dims& offset : each.blocks->offsets) AppendNumbers(offset, key);
  }
  if (claim.blocks != nullptr) {
    for (const Dims& offset : claim.blocks->offsets) AppendNumbers(offset, key);
  }
  return key;
}

absl::StatusOr<ShardRegions::Sides> ShardRegions::ComputePart(
    Value part, const Premises& premises, DeviceRegion& region) const {
  const std::vector<Value> sources = Sources(premises);
  Sides sides;
  for (const Value source : sources)
    sides.sources.push_back(region.AddInput(source));
  devices::Leaves parts;
  for (const Claim& premise : premises) {
    ASSIGN_OR_RETURN(devices::PerDevice values,
                     region.Compute(premise.whole, sources, sides.sources));
    const devices::Shards shards = AsShards(*premise.blocks);
    for (int64_t device = 0; Instruction*& value : values)
      value = region.emit().Split(value, shards, device++);
    parts.push_back(std::move(values));
  }
  ASSIGN_OR_RETURN(sides.part, region.Compute(part, PartsOf(premises), parts));
  return sides;
}

absl::StatusOr<std::vector<DeviceCase>> ShardRegions::Cases(
    const Claim& claim, const Premises& premises, Names names) const {
  DeviceRegion region(graph_, replication_, names);
  ASSIGN_OR_RETURN(Sides sides, ComputePart(claim.part, premises, region));
  ASSIGN_OR_RETURN(
      devices::PerDevice wanted,
      region.Compute(claim.whole, Sources(premises), sides.sources));
  const devices::Shards shards = AsShards(*claim.blocks);
  for (int64_t device = 0; device < std::ssize(wanted); ++device) {
    const Dims filled = shards.Filled(device);
    wanted[device] =
        region.emit().Block(wanted[device], shards.on[device].offset, filled);
    sides.part[device] =
        region.emit().Block(sides.part[device], Dims(filled.size()), filled);
  }
  return std::move(region).Cases(wanted, sides.part);
}

OracleOptions ShardRegions::OptionsFor(const DeviceCase& own) const {
  OracleOptions options = options_;
  options.given.clear();
  options.ranges.clear();
  options.jobs = 1;
  if (options.inputs == 0) options.inputs.reset();
  for (int64_t k = 0; k < std::ssize(own.inputs); ++k) {
    const Node& input = graph_[own.inputs[k]];
    if (input.kind == Node::Kind::kInput &&
        options_.ranges.contains(input.index()))
      options.ranges[k] = options_.ranges.at(input.index());
  }
  return options;
}

Judgement ShardRegions::JudgeCases(const Claim& claim,
                                   const Premises& premises) {
  const absl::StatusOr<std::vector<DeviceCase>> cases =
      Cases(claim, premises, Names::kFresh);
  if (!cases.ok()) return NotLowered(cases.status());
  Judgement worst = {.proved = true};
  for (const DeviceCase& own : *cases) {
    if (work_ > kBudgets * options_.work) {
      return {.verdict = kInconclusive,
              .reason = "the step's regions take more work than a step may use",
              .cause = kLimitReached};
    }
    const Judgement judgement = JudgeWithAnyPadding(
        own.region, OptionsFor(own),
        [&](const Region& region, const OracleOptions& options) {
          RegionSample sample =
              SampleRegion(region, options, kShareForOneRun * options_.work);
          work_ += sample.work;
          return std::move(sample.judgement);
        });
    worst.proved &= judgement.exhaustive && judgement.verdict == kIdentical &&
                    !IsInexact(graph_[claim.part].shape().type());
    worst.inputs = std::max(worst.inputs, judgement.inputs);
    if (judgement.verdict <= worst.verdict) continue;
    worst.verdict = worst.guarantee = judgement.verdict;
    worst.reason = judgement.reason;
    worst.cause = judgement.cause;
    if (worst.verdict >= kInconclusive) break;
  }
  return worst;
}

const Judgement& ShardRegions::Judge(const Claim& claim,
                                     const Premises& premises) {
  std::unique_ptr<Judgement>& known = judgements_[KindOf(claim, premises)];
  if (known == nullptr)
    known = std::make_unique<Judgement>(JudgeCases(claim, premises));
  return *known;
}

std::optional<Judgement> ShardRegions::Show(const Claim& claim,
                                            const Premises& premises) {
  const absl::StatusOr<std::vector<DeviceCase>> cases =
      Cases(claim, premises, Names::kKept);
  if (!cases.ok()) return std::nullopt;
  for (const DeviceCase& own : *cases) {
    Judgement shown = JudgeWithAnyPadding(
        own.region, OptionsFor(own),
        [&](const Region& region, const OracleOptions& options) {
          return ShowRegion(region, options, kShareForOneRun * options_.work);
        });
    if (shown.verdict != kMiscompile || !shown.difference) continue;
    const Blocks& blocks = *claim.blocks;
    shown.reason = absl::StrCat(
        "on device ", own.device, ", ", graph_[claim.part].instruction->name(),
        " is not ",
        blocks.sizes == blocks.whole
            ? ""
            : absl::StrCat("the shard that starts at [",
                           absl::StrJoin(blocks.offsets[own.device], ","),
                           "] of "),
        graph_[claim.whole].instruction->name(), ": ", shown.reason);
    shown.region->ranges = OptionsFor(own).ranges;
    shown.exhaustive = false;
    return shown;
  }
  return std::nullopt;
}

std::shared_ptr<const Blocks> ShardRegions::Trace(Value part,
                                                  const Premises& premises) {
  const Value source = Sources(premises)[0];
  const auto [known, is_new] =
      traces_.try_emplace(KindOf({source, part}, premises));
  if (!is_new) return known->second;
  DeviceRegion region(graph_, replication_, Names::kFresh);
  const absl::StatusOr<Sides> sides = ComputePart(part, premises, region);
  if (!sides.ok()) return nullptr;
  Blocks blocks = {graph_[source].shape().dims(), graph_[part].shape().dims()};
  for (size_t device = 0; device < sides->part.size(); ++device) {
    devices::Place place = devices::PlaceOf(*sides->part[device]);
    if (place.array != sides->sources[0][device]) return nullptr;
    blocks.offsets.push_back(std::move(place.offset));
  }
  return known->second = std::make_shared<const Blocks>(std::move(blocks));
}

}  // namespace hlocheck
