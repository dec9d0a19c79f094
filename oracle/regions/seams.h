// Where in a region a fault is most likely to hide. A seam is a place at which
// an array starts to be computed in another way: an end of a concatenated
// piece, of a slice or of padding, the edge of a mask, or an element in which
// the sides' constants differ. Each is followed through the ops that read it.
#ifndef HLOCHECK_ORACLE_REGIONS_SEAMS_H_
#define HLOCHECK_ORACLE_REGIONS_SEAMS_H_

#include <cstdint>
#include <vector>

#include "oracle/judgement.h"
#include "oracle/regions/reads.h"

namespace hlocheck {

// In each list, what only one side has comes first.
struct Seams {
  // An element at a seam that a sum or a maximum takes among many others.
  struct Term {
    const Computation* entry;
    const Instruction* array;
    int64_t offset;
    // The element of the result that it goes into.
    int64_t element;
  };

  // Of the result.
  Offsets elements;
  std::vector<Term> terms;
  // The indices with which a gather or its like would meet a seam.
  Dims indices;
};

// Masks are costly to search, and are left out unless `with_masks`.
Seams FindSeams(const Region& region, bool with_masks, uint64_t seed);

// Whether a few elements may be computed unlike the others.
bool HasSeams(const Region& region);

// Up to `count` elements of an array: those at `seams`, corners, diagonals and
// random ones. Any first few are a mix of these.
Offsets ChooseElements(const Shape& shape, const Offsets& seams, int64_t count,
                       uint64_t seed);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_REGIONS_SEAMS_H_
