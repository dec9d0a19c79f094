// Of a region of huge arrays, a small one that computes chosen elements of its
// result from just the input elements that they read. Shapes are not shrunk
// first, so a fault that depends on a size stays.
#ifndef HLOCHECK_ORACLE_REGIONS_PROJECTION_H_
#define HLOCHECK_ORACLE_REGIONS_PROJECTION_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "oracle/judgement.h"
#include "oracle/regions/reads.h"

namespace hlocheck {

struct Projection {
  // Its result is a vector of `elements`.
  Region region;
  Offsets elements;
  // For each parameter, the elements that it holds; nothing if it is whole.
  std::vector<std::optional<Offsets>> inputs;
};

// The region's modules have arrays for parameters and result. Nothing if the
// projection takes more than `most_work` steps.
std::optional<Projection> Project(const Region& region, Offsets elements,
                                  double most_work);

// For each parameter, the elements that one element of an instruction is made
// of, as far as `most_work` reaches.
std::vector<Offsets> InputsRead(const Computation& entry,
                                const Instruction& instruction, int64_t element,
                                double most_work);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_REGIONS_PROJECTION_H_
