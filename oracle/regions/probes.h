// Inputs for regions with long sums and maxima, in which random ones hide a
// fault: one term of thousands is lost, or the sum saturates what follows it.
#ifndef HLOCHECK_ORACLE_REGIONS_PROBES_H_
#define HLOCHECK_ORACLE_REGIONS_PROBES_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "oracle/judgement.h"
#include "oracle/regions/projection.h"
#include "oracle/regions/reads.h"

namespace hlocheck {

// Whether an element is made of so many terms that one may go unseen.
bool HasLongFold(const Region& region);

// All low and all high, for maxima and minima; so small that a sum is of
// ordinary size; and integers so large that it wraps. Only those that the
// region's ops call for.
std::vector<Arguments> FoldProbes(const Region& region,
                                  const OracleOptions& options);

// Tries arrays that are scaled or shifted, hold one value, or have one that
// dwarfs the rest. They take a sum or a count to the ends of its range, where
// random terms never bring it. Only a miscompile counts. `most_work` bounds the
// plain runs.
Judgement ProbeWithWholeArrays(const Module& before, const Module& after,
                               const OracleOptions& options, double most_work);

// Ordinary, but for the elements in `spike`, which dwarf the rest; or, for a
// comparison, the only ones that equal a constant, or do not. They are listed
// by parameter, as offsets in the arrays before projection.
std::vector<Arguments> SpikeProbes(const Projection& projection,
                                   const std::vector<Offsets>& spike,
                                   const OracleOptions& options);

// The miscompile that one of the inputs shows, if any does.
std::optional<Judgement> TryProbes(const Region& region,
                                   const std::vector<Arguments>& inputs,
                                   const OracleOptions& options);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_REGIONS_PROBES_H_
