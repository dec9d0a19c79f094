// A region whose ops mean the same at any size, at a small one.
#ifndef HLOCHECK_ORACLE_REGIONS_SHRINK_H_
#define HLOCHECK_ORACLE_REGIONS_SHRINK_H_

#include <cstdint>
#include <optional>

#include "oracle/judgement.h"

namespace hlocheck {

// Equal sizes stay equal, and others stay apart. Nothing if an op names a place
// or a size. A constant may hold one too, so only a harmless verdict carries
// over.
std::optional<Region> Shrink(const Region& region, int64_t smallest);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_REGIONS_SHRINK_H_
