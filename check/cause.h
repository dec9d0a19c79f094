// Follows one input through the steps, to the pass and the instruction at which
// its result moves.
#ifndef HLOCHECK_CHECK_CAUSE_H_
#define HLOCHECK_CHECK_CAUSE_H_

#include <cstdint>
#include <optional>
#include <string>

#include "check/check.h"
#include "hlo/module.h"
#include "interpreter/interpreter.h"
#include "oracle/judgement.h"
#include "oracle/verdict.h"

namespace hlocheck {

// Either may be empty.
struct Place {
  std::string instruction;
  std::string source;
};

// From the least reason to name a step to the most.
enum class Movement : uint8_t { kNone, kMoved, kBecameSpecial, kFault };

struct Cause {
  Movement movement = Movement::kNone;
  std::string pass;
  Place place;
  Verdict verdict = Verdict::kIdentical;
};

// A new NaN moves most, then a new infinity, then the most for its size.
bool MovedLess(const ResultChange& a, const ResultChange& b);

// Makes `cause` the first step with the most reason to be named. `result` is
// the next step, judged on `input` alone.
void FollowStep(const StepResult& result, const Arguments& input,
                const InterpreterOptions& options, Cause& cause);

// If the module as written gives a NaN, the first instruction that makes one.
std::optional<Place> FirstNan(const Module& module, const Arguments& input,
                              const InterpreterOptions& options);

}  // namespace hlocheck

#endif  // HLOCHECK_CHECK_CAUSE_H_
