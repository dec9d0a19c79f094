// The values of each profile.
#ifndef HLOCHECK_ORACLE_SAMPLING_PROFILES_H_
#define HLOCHECK_ORACLE_SAMPLING_PROFILES_H_

#include <cstdint>

#include "base/random.h"
#include "hlo/literal.h"
#include "oracle/sampling/inputs.h"

namespace hlocheck {

// `theme` seeds what the whole array has in common, such as its scale.
Literal DrawArray(const Shape& shape, Profile profile,
                  const InputSource::Landmarks& landmarks, uint64_t theme,
                  Random& random);

// The number of a float type that is `steps` places above `value`, roughly.
double Neighbour(ElementType type, double value, int64_t steps);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_PROFILES_H_
