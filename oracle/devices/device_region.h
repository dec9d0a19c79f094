// A region that holds a collective, a device's id or a shard, as the plain
// regions that its devices see.
#ifndef HLOCHECK_ORACLE_DEVICES_DEVICE_REGION_H_
#define HLOCHECK_ORACLE_DEVICES_DEVICE_REGION_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "interpreter/devices/lowering.h"
#include "oracle/devices/replication.h"
#include "oracle/judgement.h"
#include "oracle/match/value_graph.h"
#include "oracle/regions/extract.h"

namespace hlocheck {

// What the first of some devices that do alike computes on the two sides.
struct DeviceCase {
  int64_t device;
  Region region;
  // For each of the region's parameters, the input that it is some device's of.
  std::vector<Value> inputs;
};

class DeviceRegion {
 public:
  // Both outlive it.
  DeviceRegion(const ValueGraph& graph, Replication& replication, Names names);

  devices::Emitter& emit() { return lowering_.emit(); }

  // Arbitrary values, one for the devices that are known to agree.
  devices::PerDevice AddInput(Value input);
  // What each device computes for `root`, given these values of `inputs`.
  absl::StatusOr<devices::PerDevice> Compute(Value root,
                                             absl::Span<const Value> inputs,
                                             const devices::Leaves& values);

  // One for each different pair, but none where the sides are the same ops.
  // kResourceExhausted if they have too many.
  absl::StatusOr<std::vector<DeviceCase>> Cases(
      const devices::PerDevice& before, const devices::PerDevice& after) &&;

 private:
  const ValueGraph& graph_;
  Replication& replication_;
  Names names_;
  devices::Lowering lowering_;
  // By the number of a parameter.
  std::vector<Value> inputs_;
  // The lowering refers to their instructions.
  std::vector<std::unique_ptr<Module>> extracted_;
};

// Of two values that are computed from the same inputs.
absl::StatusOr<std::vector<DeviceCase>> CasesOf(const ValueGraph& graph,
                                                Replication& replication,
                                                ValuePair roots,
                                                absl::Span<const Value> inputs,
                                                Names names);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_DEVICES_DEVICE_REGION_H_
