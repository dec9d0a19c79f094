#include "hlo/text/load.h"

#include "absl/strings/str_cat.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "hlo/text/parser.h"
#include "hlo/verifier/verifier.h"

namespace hlocheck {

absl::StatusOr<std::unique_ptr<Module>> ParseAndVerify(
    std::string_view text, std::string_view file, const ParseLimits& limits) {
  ASSIGN_OR_RETURN(std::unique_ptr<Module> module,
                   ParseModule(text, file, limits));
  RETURN_IF_ERROR(Verify(*module));
  return module;
}

absl::StatusOr<std::string> ReadModuleText(const std::string& path,
                                           const ParseLimits& limits) {
  absl::StatusOr<std::string> text = ReadFile(path, limits.max_file_bytes);
  if (absl::IsResourceExhausted(text.status())) {
    return absl::ResourceExhaustedError(
        absl::StrCat(text.status().message(), "; --max-file-bytes raises it"));
  }
  return text;
}

absl::StatusOr<std::unique_ptr<Module>> LoadModule(const std::string& path,
                                                   const ParseLimits& limits) {
  ASSIGN_OR_RETURN(const std::string text, ReadModuleText(path, limits));
  return ParseAndVerify(text, DisplayName(path), limits);
}

}  // namespace hlocheck
