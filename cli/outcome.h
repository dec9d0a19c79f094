// What a command leaves: an exit status and, with --json, one object.
#ifndef HLOCHECK_CLI_OUTCOME_H_
#define HLOCHECK_CLI_OUTCOME_H_

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "nlohmann/json_fwd.hpp"
#include "oracle/verdict.h"

namespace hlocheck {

using Json = nlohmann::ordered_json;

enum class ExitStatus : uint8_t {
  kOk = 0,
  kFinding = 1,
  kBadInput = 2,
  kCouldNotCheck = 3,
};

// For an overall verdict, when `allowed` is the worst harmless one.
ExitStatus ExitStatusFor(Verdict verdict, Verdict allowed, bool has_findings);

// Bytes that are not UTF-8 become U+FFFD.
void PrintJson(const Json& object);

// Prints the object with `json`, and else the text.
void PrintAnswer(Json object, const std::string& text, bool json,
                 bool with_text);

// Prints a command's error on standard error, and with `json` as an object too.
// Returns `status`.
ExitStatus ReportError(const absl::Status& error, bool json,
                       ExitStatus status = ExitStatus::kBadInput);

}  // namespace hlocheck

#endif  // HLOCHECK_CLI_OUTCOME_H_
