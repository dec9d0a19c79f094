// Which devices are known to have the same value. A pass may rely on that, so a
// region's inputs must keep it.
#ifndef HLOCHECK_ORACLE_DEVICES_REPLICATION_H_
#define HLOCHECK_ORACLE_DEVICES_REPLICATION_H_

#include <cstdint>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "hlo/shape.h"
#include "interpreter/devices/shards.h"
#include "interpreter/devices/topology.h"
#include "oracle/match/value_graph.h"

namespace hlocheck {

class Replication {
 public:
  // For each device, the first that has the same value. Equal ones have one
  // address.
  using Owners = const Dims*;

  // `parameters` say how the entry's are spread, and `are_split` whether the
  // module has their shards or the whole arrays. All outlive it.
  Replication(const ValueGraph& graph, const devices::Topology& topology,
              absl::Span<const devices::Shards> parameters, bool are_split);

  const devices::Topology& topology() const { return topology_; }

  Owners Of(Value value);
  // Before Of is asked about the value or any user of it.
  void Set(Value value, Owners owners) { owners_[value] = owners; }
  // Devices are alike if they are in both.
  Owners Meet(Owners a, Owners b);

 private:
  Owners Derive(const Node& node);
  Owners AtBorder(const Instruction& border, Owners operand);
  Owners OfGroups(absl::Span<const Dims> groups, bool is_symmetric,
                  Owners operands);
  Owners ByKey(const auto& key_of_device);

  const ValueGraph& graph_;
  devices::Topology topology_;
  absl::Span<const devices::Shards> parameters_;
  bool are_split_;
  std::set<Dims> interned_;
  Owners everywhere_;
  Owners nowhere_;
  absl::flat_hash_map<Value, Owners> owners_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_DEVICES_REPLICATION_H_
