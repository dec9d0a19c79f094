// Runs a module on balls: the interpreter gives each center, and a rule for
// each role of op gives the radii.
#ifndef HLOCHECK_ORACLE_ENCLOSURE_ENCLOSER_H_
#define HLOCHECK_ORACLE_ENCLOSURE_ENCLOSER_H_

#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "interpreter/interpreter.h"
#include "oracle/enclosure/enclosure.h"
#include "oracle/enclosure/relaxations.h"

namespace hlocheck {

// The leaves of the module's result. Each holds whatever the module may give on
// these arguments, under these relaxations.
absl::StatusOr<std::vector<Enclosure>> Enclose(
    const Module& module, absl::Span<const Literal> arguments,
    const Relaxations& relaxations, const InterpreterOptions& options = {});

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_ENCLOSURE_ENCLOSER_H_
