// A region whose ops mean the same at any size, at a small one.
#ifndef HLOCHECK_ORACLE_REGIONS_SHRINK_H_
#define HLOCHECK_ORACLE_REGIONS_SHRINK_H_

#include <cstdint>
#include <optional>

#include "oracle/judgement.h"

namespace hlocheck {

// With each reduce of tiles, which a reduce-window folded first, made one
// reduce: the same but for the order of the terms. Nothing if there is none.
std::optional<Region> WithoutReductionTrees(const Region& region);

// Equal sizes stay equal, and others stay apart. Nothing if an op names a place
// or a size. A constant may hold one too, so only a harmless verdict carries
// over. With `weighted`, each term of a sum counts about as often as it would
// if the small inputs were repeated to the real size, so sums grow as large.
std::optional<Region> Shrink(const Region& region, int64_t smallest,
                             bool weighted);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_REGIONS_SHRINK_H_
