// Of a region of huge arrays, a small one that computes chosen elements of its
// result from just the input elements that they read. Shapes are not shrunk
// first, so a fault that depends on a size stays.
#ifndef HLOCHECK_ORACLE_REGIONS_PROJECTION_H_
#define HLOCHECK_ORACLE_REGIONS_PROJECTION_H_

#include <cstdint>
#include <optional>

#include "oracle/judgement.h"
#include "oracle/regions/reads.h"

namespace hlocheck {

// The result is a vector of `elements`, which are in ascending order. Nothing
// if that takes more than `most_work` steps. The region's modules have arrays
// for parameters and result.
std::optional<Region> Project(const Region& region, const Offsets& elements,
                              double most_work);

// Up to `count` elements of the result: corners, both sides of each seam, and
// random ones. Any first few are a mix of these.
Offsets ChooseElements(const Region& region, int64_t count, uint64_t seed);

// The elements on both sides of places where either side starts to compute its
// result in another way.
Offsets FindBoundaries(const Region& region, uint64_t seed);

// Whether a few elements may be computed unlike the others, as at the seam of a
// concatenate or on the diagonal of a mask.
bool HasSeams(const Region& region);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_REGIONS_PROJECTION_H_
