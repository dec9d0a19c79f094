// Reads what frontend attributes say about devices.
#ifndef HLOCHECK_HLO_TEXT_FRONTEND_DEVICES_H_
#define HLOCHECK_HLO_TEXT_FRONTEND_DEVICES_H_

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "hlo/attributes.h"
#include "hlo/devices.h"

namespace hlocheck {

// Of Shardy's GlobalToLocalShape or LocalToGlobalShape: for each whole array,
// how the manual axes alone split it.
absl::StatusOr<std::vector<Sharding>> ReadManualShardings(
    const Attributes& border, const ModuleAttributes& module);

// Writes such a call, of one array with this many tiles. `devices` lists those
// of each tile in turn.
Attributes ManualShardingAttributes(DimSpan tiles, DimSpan devices,
                                    bool is_global_to_local);

// Of a send or a recv: each source with its target, if it names any.
std::optional<std::vector<std::pair<int64_t, int64_t>>> ReadTransferPairs(
    const Attributes& transfer);

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_TEXT_FRONTEND_DEVICES_H_
