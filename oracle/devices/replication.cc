#include "oracle/devices/replication.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "hlo/dims.h"
#include "interpreter/devices/collectives.h"

namespace hlocheck {

using enum Opcode;

Replication::Owners Replication::ByKey(const auto& key_of_device) {
  std::map<decltype(key_of_device(0)), int64_t> first;
  Dims owners(topology_.size());
  for (int64_t device = 0; device < topology_.size(); ++device)
    owners[device] =
        first.try_emplace(key_of_device(device), device).first->second;
  return &*interned_.insert(std::move(owners)).first;
}

Replication::Replication(const ValueGraph& graph,
                         const devices::Topology& topology,
                         absl::Span<const devices::Shards> parameters,
                         bool are_split)
    : graph_(graph),
      topology_(topology),
      parameters_(parameters),
      are_split_(are_split),
      everywhere_(ByKey([](int64_t) { return 0; })),
      nowhere_(ByKey([](int64_t device) { return device; })) {}

Replication::Owners Replication::Meet(Owners a, Owners b) {
  if (a == b || b == everywhere_) return a;
  if (a == everywhere_) return b;
  return ByKey([&](int64_t d) { return std::pair((*a)[d], (*b)[d]); });
}

Replication::Owners Replication::Derive(const Node& node) {
  if (node.kind == Node::Kind::kInput) {
    if (node.index() < 0 || node.index() >= std::ssize(parameters_))
      return nowhere_;
    const std::vector<devices::Shard>& on = parameters_[node.index()].on;
    return ByKey([&](int64_t d) {
      return std::tuple(on[d].array, are_split_ ? on[d].offset : Dims(),
                        are_split_ && on[d].copy == devices::kNobody ? d : -1);
    });
  }
  Owners common = everywhere_;
  for (const Value operand : node.data_operands())
    common = Meet(common, owners_.at(operand));
  if (node.is_unique) return nowhere_;
  if (!node.depends_on_device) return common;

  if (node.Is(kPartitionId))
    return ByKey([&](int64_t d) { return d % topology_.partitions; });
  if (node.Is(kReplicaId))
    return ByKey([&](int64_t d) { return d / topology_.partitions; });
  const Instruction& op = *node.instruction;
  if (devices::IsBorder(op)) return AtBorder(op, common);
  if (node.Is(kCollectivePermute)) {
    const absl::StatusOr<Dims> sources = devices::SourcesOf(op, topology_);
    if (!sources.ok()) return nowhere_;
    return ByKey([&](int64_t d) {
      return (*sources)[d] == devices::kNobody ? -1 : (*common)[(*sources)[d]];
    });
  }
  if (!node.Is(kAllReduce) && !node.Is(kAllGather) && !node.Is(kAllToAll) &&
      !node.Is(kReduceScatter))
    return nowhere_;
  const absl::StatusOr<std::vector<Dims>> groups =
      devices::GroupsOf(op, topology_);
  return groups.ok()
             ? OfGroups(*groups, devices::IsSymmetric(op.opcode()), common)
             : nowhere_;
}

Replication::Owners Replication::AtBorder(const Instruction& border,
                                          Owners operand) {
  const absl::StatusOr<std::vector<devices::Shards>> shards =
      devices::ShardsAtBorder(border, {}, topology_);
  if (!shards.ok()) return nowhere_;
  const std::vector<devices::Shard>& on = shards->front().on;
  if (devices::SplitsWholeArrays(border))
    return Meet(operand, ByKey([&](int64_t d) { return on[d].offset; }));
  std::vector<Dims> groups(topology_.size());
  for (int64_t d = 0; d < topology_.size(); ++d)
    groups[on[d].array * topology_.partitions + on[d].copy].push_back(d);
  for (Dims& group : groups)
    std::ranges::sort(group, {}, [&](int64_t d) { return on[d].offset; });
  return OfGroups(groups, true, operand);
}

// Groups that put in the same values get the same.
Replication::Owners Replication::OfGroups(absl::Span<const Dims> groups,
                                          bool is_symmetric, Owners operands) {
  std::map<Dims, int64_t> kinds;
  std::vector<std::pair<int64_t, int64_t>> keys(topology_.size());
  for (const Dims& group : groups) {
    const int64_t kind =
        kinds.try_emplace(Pick(*operands, group), kinds.size()).first->second;
    for (int64_t place = 0; const int64_t device : group)
      keys[device] = {kind, is_symmetric ? 0 : place++};
  }
  return ByKey([&](int64_t d) { return keys[d]; });
}

Replication::Owners Replication::Of(Value value) {
  const auto is_known = [&](Value v) { return owners_.contains(v); };
  for (const Value next : graph_.PostOrder({value}, is_known)) {
    if (!is_known(next)) owners_.emplace(next, Derive(graph_[next]));
  }
  return owners_.at(value);
}

}  // namespace hlocheck
