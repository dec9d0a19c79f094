#include "report/bug_report.h"

#include "base/version.h"
#include "base/wording.h"
#include "finding/replay.h"
#include "finding/text.h"
#include "nlohmann/json.hpp"
#include "report/json.h"
#include "report/render.h"
#include "xla/script.h"

namespace hlocheck::report {
namespace {

// A GitHub issue holds 64K.
constexpr size_t kMaxModuleBytes = 12000;

}  // namespace

absl::StatusOr<std::string> BugReport(const Finding& finding) {
  Json model = {{"version", kVersion},
                {"verdict", Name(finding.verdict)},
                {"pass", finding.pass},
                {"compiler", finding.compiler},
                {"compiler_passes", finding.compiler_passes},
                {"description", Describe({finding})},
                {"before", KeepStart(finding.before_text, kMaxModuleBytes)},
                {"after", KeepStart(finding.after_text, kMaxModuleBytes)},
                {"replay", ReplayCommand(finding, /*folder=*/"")},
                {"script", ""},
                {"why_no_script", ""}};
  if (!finding.compiler.empty()) {
    const absl::StatusOr<std::string> script = xla::ScriptFor(finding);
    model["script"] = script.value_or("");
    model["why_no_script"] = script.status().message();
  }
  return Render(model, Format::kBugReport);
}

}  // namespace hlocheck::report
