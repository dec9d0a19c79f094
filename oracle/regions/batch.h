// A dimension along which a region only repeats itself can be made small with
// no loss: each place along it gets the same function of its own inputs.
#ifndef HLOCHECK_ORACLE_REGIONS_BATCH_H_
#define HLOCHECK_ORACLE_REGIONS_BATCH_H_

#include <optional>

#include "oracle/judgement.h"

namespace hlocheck {

// Nothing if the region has no long one.
std::optional<Region> WithSmallBatches(const Region& region);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_REGIONS_BATCH_H_
