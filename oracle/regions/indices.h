// Which elements a gather or a scatter reads depends on inputs. Once those are
// drawn, and made constants, its region can be projected like any other.
#ifndef HLOCHECK_ORACLE_REGIONS_INDICES_H_
#define HLOCHECK_ORACLE_REGIONS_INDICES_H_

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "oracle/judgement.h"

namespace hlocheck {

// Values for the parameters that indices are computed from, by their numbers.
using IndexInputs = std::map<int64_t, Literal>;

// Whether an index of a gather, a scatter, a dynamic-slice or a
// dynamic-update-slice is no constant.
bool HasVariableIndices(const Region& region);

// First indices that ascend without repeats, which keeps any promise of order;
// then ones that meet the seams of what is indexed; then, `with_profiles`,
// random ones. None if the indices are too costly to compute.
std::vector<IndexInputs> DrawIndexInputs(const Region& region,
                                         const OracleOptions& options,
                                         bool with_profiles);

// The region with constants for those parameters, and for all indices.
std::optional<Region> FixIndices(const Region& region,
                                 const IndexInputs& inputs,
                                 const InterpreterOptions& options);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_REGIONS_INDICES_H_
