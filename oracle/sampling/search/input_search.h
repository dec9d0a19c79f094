// Looks further, once the inputs that every step gets have found no fault.
#ifndef HLOCHECK_ORACLE_SAMPLING_SEARCH_INPUT_SEARCH_H_
#define HLOCHECK_ORACLE_SAMPLING_SEARCH_INPUT_SEARCH_H_

#include <cstdint>

#include "oracle/sampling/evidence.h"
#include "oracle/sampling/ladder/ladder.h"
#include "oracle/sampling/runner.h"

namespace hlocheck {

struct InputSearch {
  Runner& before;
  Runner& after;
  const Ladder& ladder;
  const Arguments& ordinary;
  uint64_t seed;
  Evidence& evidence;

  // Tries every input if there are few, and then returns true. Else tries the
  // constants of both modules, the boundaries of their comparisons and, if no
  // input could be judged yet, more that are likely to be.
  bool Run() const;
  // Returns whether to go on.
  bool Try(const Arguments& arguments) const;
};

// Enough for a generated input to either.
InterpreterOptions OptionsForBoth(const Runner& before, const Runner& after);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_SEARCH_INPUT_SEARCH_H_
