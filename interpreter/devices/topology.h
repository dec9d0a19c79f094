// The devices that a module runs on, and which of them each op joins.
#ifndef HLOCHECK_INTERPRETER_DEVICES_TOPOLOGY_H_
#define HLOCHECK_INTERPRETER_DEVICES_TOPOLOGY_H_

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "hlo/module.h"
#include "hlo/shape.h"

namespace hlocheck::devices {

// Device r * partitions + p runs partition p of replica r.
struct Topology {
  // Each op is written out for each device that does something of its own.
  static constexpr int64_t kMostDevices = 1 << 14;

  int64_t size() const { return replicas * partitions; }
  absl::Status CheckSize() const;
  bool operator==(const Topology&) const = default;

  int64_t replicas = 1;
  int64_t partitions = 1;
};

// The header's counts. Where it has none, those that the groups name.
Topology TopologyOf(const Module& module);
Topology TopologyOf(const Module& before, const Module& after);

// A custom-call between the whole arrays round a shard_map and the shards in
// it, and its direction.
bool IsBorder(const Instruction& instruction);
bool SplitsWholeArrays(const Instruction& border);

// A collective, a send or recv between devices, or the end of one.
bool Communicates(const Instruction& instruction);
// Those, borders, and the ids of a replica or a partition.
bool DependsOnTheDevice(const Instruction& instruction);

// Whether the shapes are one device's. XLA's header does not say so, but its
// partitioner renames the entry and removes every border, and only code for one
// device speaks of partitions outside a shard_map.
bool IsPartitioned(const Module& module);

// Whether it means more than one run of the interpreter gives.
bool UsesDevices(const Module& module);

// That, or whether its header counts several.
bool HasDevices(const Module& module);

// The devices of each instance of a collective that has groups, in order.
absl::StatusOr<std::vector<Dims>> GroupsOf(const Instruction& collective,
                                           const Topology& topology);

// Of a collective-permute, a send or a recv: for each device, the one that it
// hears from, or kNobody.
inline constexpr int64_t kNobody = -1;
absl::StatusOr<Dims> SourcesOf(const Instruction& transfer,
                               const Topology& topology);

}  // namespace hlocheck::devices

#endif  // HLOCHECK_INTERPRETER_DEVICES_TOPOLOGY_H_
