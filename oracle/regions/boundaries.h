// The edges of masks, in arrays that are too large to compute.
#ifndef HLOCHECK_ORACLE_REGIONS_BOUNDARIES_H_
#define HLOCHECK_ORACLE_REGIONS_BOUNDARIES_H_

#include <cstdint>
#include <vector>

#include "hlo/module.h"

namespace hlocheck {

// Between an element and the one before it along a dimension.
struct Boundary {
  int64_t element;
  int64_t dimension;
};

// Some of the places at which an array of the module's entry starts to be
// computed in another way. Of a comparison: at which its sides cross.
std::vector<Boundary> FindBoundaries(const Module& module,
                                     const Instruction& instruction,
                                     uint64_t seed);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_REGIONS_BOUNDARIES_H_
