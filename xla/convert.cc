#include "xla/convert.h"

#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/shell.h"
#include "base/status_macros.h"
#include "check/command.h"
#include "hlo/module.h"
#include "hlo/text/load.h"
#include "hlo/text/parse_limits.h"
#include "hlo/text/parser.h"
#include "hlo/text/user_text.h"

namespace hlocheck::xla {
namespace {

constexpr char kScript[] = {
#embed "xla/convert.py" suffix(, 0)
};
static_assert(std::string_view(kScript).find("{}") == std::string_view::npos,
              "RunFilter would put a file's name there");

// Far more than the largest module that fits in memory takes.
constexpr double kMostSeconds = 1800;

// The last line of its standard error is the cause, after any of XLA's logs.
absl::StatusOr<std::string> Convert(std::string_view module,
                                    const std::string& python,
                                    const ParseLimits& limits) {
  ASSIGN_OR_RETURN(
      CommandResult result,
      RunFilter(absl::StrCat(ShellQuote(python), " -c ", ShellQuote(kScript)),
                module, {kMostSeconds, limits.max_file_bytes}));
  if (result.failure.empty()) return std::move(result.standard_output);
  const std::string_view printed =
      absl::StripAsciiWhitespace(result.standard_error);
  return absl::InvalidArgumentError(
      printed.empty() ? "it " + result.failure
                      : printed.substr(printed.rfind('\n') + 1));
}

}  // namespace

std::string PythonToUse(const std::string& chosen) {
  if (!chosen.empty()) return chosen;
  const char* named = std::getenv("HLOCHECK_PYTHON");
  return named != nullptr && *named != '\0' ? named : "python3";
}

absl::StatusOr<std::string> ReadAsHloText(const std::string& path,
                                          const std::string& python,
                                          const ParseLimits& limits) {
  ASSIGN_OR_RETURN(std::string text, ReadModuleText(path, limits));
  const std::optional<std::string> other = ModuleForJaxlib(text);
  // An HLO computation may be named `module`.
  if (!other || ParseModuleAsWritten(text, path, limits).ok()) return text;
  absl::StatusOr<std::string> converted =
      Convert(*other, PythonToUse(python), limits);
  if (converted.ok()) return converted;
  return absl::InvalidArgumentError(absl::StrCat(
      DisplayName(path), ": this is StableHLO or a proto, which a Python with ",
      "jaxlib reads (--python), and ", PythonToUse(python),
      " did not: ", converted.status().message()));
}

absl::StatusOr<std::unique_ptr<Module>> LoadAnyModule(
    const std::string& path, const std::string& python,
    const ParseLimits& limits) {
  ASSIGN_OR_RETURN(const std::string text, ReadAsHloText(path, python, limits));
  return ParseAndVerify(text, DisplayName(path), limits);
}

}  // namespace hlocheck::xla
