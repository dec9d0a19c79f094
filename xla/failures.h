// Tells what XLA does not support from what it gets wrong.
#ifndef HLOCHECK_XLA_FAILURES_H_
#define HLOCHECK_XLA_FAILURES_H_

#include <optional>

#include "check/step.h"
#include "hlo/module.h"
#include "xla/worker.h"

namespace hlocheck::xla {

// XLA's passes take layouts to mean nothing until they assign them, and would
// be blamed for what they make of a module that relies on its own.
std::optional<NotJudged> WhyXlaCannotTake(const Module& input);

// Crashed; or NotJudged, if XLA declined `input` or need not cope with it.
// `was_imported` is whether its first verifier had accepted it.
Outcome Classify(const Failure& failure, bool was_imported,
                 const Module& input);

// Whether XLA's CPU compiler takes it in a module that comes from outside.
bool Accepts(Opcode opcode);
bool Accepts(ElementType type);

}  // namespace hlocheck::xla

#endif  // HLOCHECK_XLA_FAILURES_H_
