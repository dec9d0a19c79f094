// Which part of an array each device holds.
#ifndef HLOCHECK_INTERPRETER_DEVICES_SHARDS_H_
#define HLOCHECK_INTERPRETER_DEVICES_SHARDS_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "hlo/devices.h"
#include "hlo/module.h"
#include "hlo/shape.h"
#include "interpreter/devices/topology.h"

namespace hlocheck::devices {

struct Shard {
  // Devices may hold parts of different arrays: each replica has its own, and
  // so does each device under a manual sharding.
  int64_t array = 0;
  Dims offset;
  // Tells apart the devices that hold the same part, from 0. kNobody for one
  // that holds nothing.
  int64_t copy = 0;

  bool operator==(const Shard&) const = default;
};

struct Shards {
  // Every device has the whole of its replica's array.
  static Shards Replicated(DimSpan sizes, const Topology& topology);
  // Every device has an array of its own.
  static Shards Own(DimSpan sizes, const Topology& topology);
  // kFailedPrecondition if the sharding does not suit the array or the devices.
  static absl::StatusOr<Shards> Of(const Sharding& sharding, DimSpan whole,
                                   const Topology& topology);

  bool is_stacked() const { return arrays > 1 || is_always_stacked; }
  // The sizes of all the arrays together.
  Dims Stacked() const;
  // Those of a device's part that are no padding.
  Dims Filled(int64_t device) const;
  int64_t copies() const;

  bool operator==(const Shards&) const = default;

  Dims whole;
  // Of each part. Where the devices do not divide a size, the last are padded.
  Dims sizes;
  int64_t arrays = 1;
  // Whether the arrays stand along a leading axis even if there is only one.
  bool is_always_stacked = false;
  std::vector<Shard> on;
};

// The sharding that is written for a leaf of the instruction, or null.
const Sharding* ShardingOf(const Instruction& instruction, int64_t leaf);

// For each whole array at a border of a shard_map, the part that each device
// has inside.
absl::StatusOr<std::vector<Shards>> ShardsAtBorder(
    const Instruction& border, const ModuleAttributes& module,
    const Topology& topology);

// Those of a border of one array: the same for every spelling of these shards.
Attributes BorderAttributes(const Shards& shards, bool splits,
                            const Topology& topology);

}  // namespace hlocheck::devices

#endif  // HLOCHECK_INTERPRETER_DEVICES_SHARDS_H_
