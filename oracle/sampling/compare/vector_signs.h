// The sign of an eigenvector or a singular vector, or its phase, is
// unspecified. No ball can hold both signs and still show a fault, so the signs
// are searched for.
#ifndef HLOCHECK_ORACLE_SAMPLING_COMPARE_VECTOR_SIGNS_H_
#define HLOCHECK_ORACLE_SAMPLING_COMPARE_VECTOR_SIGNS_H_

#include <memory>

#include "absl/status/statusor.h"
#include "hlo/module.h"
#include "oracle/sampling/compare/element_set.h"
#include "oracle/sampling/compare/steps.h"

namespace hlocheck {

// `before` with the signs that bring its result nearest to that of `after`.
// Null if no sign moves `element`.
absl::StatusOr<std::unique_ptr<Module>> WithNearestSigns(const Sample& sample,
                                                         OutputElement element);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_COMPARE_VECTOR_SIGNS_H_
