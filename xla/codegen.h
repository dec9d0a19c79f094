// The inputs on which XLA's generated code is run, and what it returns.
#ifndef HLOCHECK_XLA_CODEGEN_H_
#define HLOCHECK_XLA_CODEGEN_H_

#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "check/step.h"
#include "hlo/module.h"
#include "oracle/judgement.h"
#include "xla/worker.h"

namespace hlocheck::xla {

// Runs with no results yet, for the flat `module`: the given inputs, and those
// generated on which it ends within the limits. The error says why its code
// cannot be judged.
absl::StatusOr<Executed> PlanRuns(const Module& module,
                                  const OracleOptions& options);

Buffers ToBuffers(const Arguments& arguments);

// `results` are what the code of `last` returned on the planned runs.
Outcome WithResults(Executed planned, absl::Span<const Buffers> results,
                    const Module& last);

}  // namespace hlocheck::xla

#endif  // HLOCHECK_XLA_CODEGEN_H_
