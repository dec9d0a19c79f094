#include "cli/outcome.h"

#include <cstdio>
#include <string>

#include "absl/status/status.h"
#include "cli/terminal.h"
#include "nlohmann/json.hpp"
#include "oracle/verdict.h"

namespace hlocheck {

ExitStatus ExitStatusFor(Verdict verdict, Verdict allowed, bool has_findings) {
  if (has_findings || IsFinding(verdict, allowed)) return ExitStatus::kFinding;
  return verdict > allowed ? ExitStatus::kCouldNotCheck : ExitStatus::kOk;
}

void PrintJson(const Json& object) {
  Print(object.dump(/*indent=*/2, ' ', /*ensure_ascii=*/false,
                    Json::error_handler_t::replace));
  Print("\n");
}

void PrintAnswer(Json object, const std::string& text, bool json,
                 bool with_text) {
  if (!json) return Print(text);
  if (with_text) object["text"] = text;
  PrintJson(object);
}

ExitStatus ReportError(const absl::Status& error, bool json,
                       ExitStatus status) {
  const std::string message(error.message());
  std::fprintf(stderr, "error: %s\n", message.c_str());
  if (json) PrintJson({{"error", message}});
  return status;
}

}  // namespace hlocheck
