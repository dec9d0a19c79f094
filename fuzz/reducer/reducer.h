// Shrinks a module, and an input with it, while some property holds.
#ifndef HLOCHECK_FUZZ_REDUCER_REDUCER_H_
#define HLOCHECK_FUZZ_REDUCER_REDUCER_H_

#include <cstdint>
#include <functional>

#include "absl/functional/function_ref.h"
#include "fuzz/reducer/specimen.h"
#include "interpreter/interpreter.h"

namespace hlocheck {

struct ReduceOptions {
  // How often the predicate may be asked. A count and not a time, so that the
  // same start gives the same result.
  int64_t max_tries = 2000;
  // For working out the values that parameters and constants take over.
  EvaluationLimits limits;
  // Asked before each try. If true, the smallest specimen so far is the result.
  std::function<bool()> should_stop;
  // Whether the parameters end up as p0, p1 and so on, in the order of use.
  bool renames_parameters = true;
};

// Whether a candidate still has the property. Its arguments are the last
// accepted ones, carried over as well as the edit allows. The predicate may put
// better ones in their place.
using ReducePredicate = absl::FunctionRef<bool(Specimen& candidate)>;

// Returns the last candidate for which `holds` was true, or else `start`. Every
// candidate verifies, and none is offered twice.
Specimen Reduce(Specimen start, ReducePredicate holds,
                const ReduceOptions& options = {});

}  // namespace hlocheck

#endif  // HLOCHECK_FUZZ_REDUCER_REDUCER_H_
