// Reads a module in any format: HLO text as it is, and StableHLO, a JAX export
// or an HLO proto by way of jaxlib.
#ifndef HLOCHECK_XLA_CONVERT_H_
#define HLOCHECK_XLA_CONVERT_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "hlo/module.h"
#include "hlo/text/parse_limits.h"

namespace hlocheck::xla {

// `chosen`, or else $HLOCHECK_PYTHON, or else python3.
std::string PythonToUse(const std::string& chosen);

// `-` is standard input. No Python is started for HLO text.
absl::StatusOr<std::string> ReadAsHloText(const std::string& path,
                                          const std::string& python,
                                          const ParseLimits& limits);

// That text, parsed and verified.
absl::StatusOr<std::unique_ptr<Module>> LoadAnyModule(
    const std::string& path, const std::string& python,
    const ParseLimits& limits);

}  // namespace hlocheck::xla

#endif  // HLOCHECK_XLA_CONVERT_H_
