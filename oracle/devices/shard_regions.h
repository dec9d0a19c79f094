// Judges whether a value of a partitioned module is the shards of one of the
// whole module, where no rule says so: by sampling what each device computes.
#ifndef HLOCHECK_ORACLE_DEVICES_SHARD_REGIONS_H_
#define HLOCHECK_ORACLE_DEVICES_SHARD_REGIONS_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "oracle/devices/device_region.h"
#include "oracle/devices/local_ops.h"
#include "oracle/devices/replication.h"
#include "oracle/judgement.h"
#include "oracle/match/value_graph.h"

namespace hlocheck {

// On each device, `part` is its block of `whole`.
struct Claim {
  Value whole;
  Value part;
  std::shared_ptr<const Blocks> blocks;
};

// Every path from a claim's part ends in a constant or the part of a premise,
// and every path from its whole in a constant or one of their Sources.
using Premises = std::vector<Claim>;

class ShardRegions {
 public:
  // All outlive it.
  ShardRegions(const ValueGraph& graph, Replication& replication,
               const OracleOptions& options)
      : graph_(graph), replication_(replication), options_(options) {}

  // The premises' wholes, or what they are views of.
  std::vector<Value> Sources(const Premises& premises) const;

  // With no difference and no region. Claims of one kind are judged once.
  const Judgement& Judge(const Claim& claim, const Premises& premises);
  // With the region of the first device that shows a miscompile.
  std::optional<Judgement> Show(const Claim& claim, const Premises& premises);

  // If slices and collectives only move blocks of the one source about, which
  // block of it each device ends up with.
  std::shared_ptr<const Blocks> Trace(Value part, const Premises& premises);

 private:
  struct Sides {
    devices::Leaves sources;
    devices::PerDevice part;
  };
  absl::StatusOr<Sides> ComputePart(Value part, const Premises& premises,
                                    DeviceRegion& region) const;
  absl::StatusOr<std::vector<DeviceCase>> Cases(const Claim& claim,
                                                const Premises& premises,
                                                Names names) const;
  Judgement JudgeCases(const Claim& claim, const Premises& premises);
  OracleOptions OptionsFor(const DeviceCase& own) const;
  std::string KindOf(const Claim& claim, const Premises& premises) const;

  const ValueGraph& graph_;
  Replication& replication_;
  const OracleOptions& options_;
  absl::flat_hash_map<std::string, std::unique_ptr<Judgement>> judgements_;
  absl::flat_hash_map<std::string, std::shared_ptr<const Blocks>> traces_;
  double work_ = 0;
};

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_DEVICES_SHARD_REGIONS_H_
