// A finding as a Python script that shows it with jaxlib alone.
#ifndef HLOCHECK_XLA_SCRIPT_H_
#define HLOCHECK_XLA_SCRIPT_H_

#include <string>

#include "absl/status/statusor.h"
#include "finding/finding.h"

namespace hlocheck::xla {

// The script compiles the module that XLA was given, runs it on the witness,
// and fails unless the results are the interpreter's. The error says why there
// can be no script.
absl::StatusOr<std::string> ScriptFor(const Finding& finding);

}  // namespace hlocheck::xla

#endif  // HLOCHECK_XLA_SCRIPT_H_
