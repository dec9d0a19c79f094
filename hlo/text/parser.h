// Reads HLO text, in today's spelling or that of 2018.
#ifndef HLOCHECK_HLO_TEXT_PARSER_H_
#define HLOCHECK_HLO_TEXT_PARSER_H_

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "hlo/module.h"
#include "hlo/text/parse_limits.h"

namespace hlocheck {

// Checks syntax, names and operand counts, but no shape: see ParseAndVerify.
// An error reads `file:line:column: cause`; its code is kResourceExhausted
// beyond a limit, and kInvalidArgument otherwise.
// What XLA leaves ill formed between passes is given its one meaning, by
// MakeImplicitOpsExplicit.
absl::StatusOr<std::unique_ptr<Module>> ParseModule(
    std::string_view text, std::string_view file = "<text>",
    const ParseLimits& limits = {});

// The same, but for that last step.
absl::StatusOr<std::unique_ptr<Module>> ParseModuleAsWritten(
    std::string_view text, std::string_view file = "<text>",
    const ParseLimits& limits = {});

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_TEXT_PARSER_H_
