// From a user's text or file to a module that is safe to work on.
#ifndef HLOCHECK_HLO_TEXT_LOAD_H_
#define HLOCHECK_HLO_TEXT_LOAD_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "hlo/module.h"
#include "hlo/text/parse_limits.h"

namespace hlocheck {

absl::StatusOr<std::unique_ptr<Module>> ParseAndVerify(
    std::string_view text, std::string_view file = "<text>",
    const ParseLimits& limits = {});

// The text of a module's file; `-` is standard input.
absl::StatusOr<std::string> ReadModuleText(const std::string& path,
                                           const ParseLimits& limits = {});
// What messages call that file.
inline std::string DisplayName(const std::string& path) {
  return path == "-" ? "<stdin>" : path;
}

// Reads, parses and verifies a file.
absl::StatusOr<std::unique_ptr<Module>> LoadModule(
    const std::string& path, const ParseLimits& limits = {});

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_TEXT_LOAD_H_
