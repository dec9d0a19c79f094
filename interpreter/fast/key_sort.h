// Sorts whose comparator compares a key that it computes alike for both sides.
#ifndef HLOCHECK_INTERPRETER_FAST_KEY_SORT_H_
#define HLOCHECK_INTERPRETER_FAST_KEY_SORT_H_

#include <optional>

#include "absl/types/span.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "interpreter/fast/formula.h"
#include "interpreter/fast/tuning.h"
#include "interpreter/ops/sorting.h"

namespace hlocheck::fast {

// Nothing unless the comparator is a strict order of such keys. Every stable
// sort then gives the same result.
std::optional<ops::Order> OrderByKey(const ops::Op& op,
                                     const Formula& comparator,
                                     const Tuning& tuning);

}  // namespace hlocheck::fast

#endif  // HLOCHECK_INTERPRETER_FAST_KEY_SORT_H_
