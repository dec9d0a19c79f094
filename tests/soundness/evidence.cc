#include "tests/soundness/evidence.h"

#include <cstdlib>
#include <filesystem>
#include <string>

#include "absl/strings/str_cat.h"
#include "finding/finding.h"
#include "finding/folder.h"
#include "finding/text.h"

namespace hlocheck {

std::filesystem::path EvidenceFolder() {
  const char* chosen = std::getenv("HLOCHECK_FINDINGS");
  return FindingsFolder(chosen != nullptr ? chosen : "");
}

std::string SaveAndDescribe(const Finding& finding) {
  constexpr size_t kLongestModuleShown = 4000;
  std::string text =
      Describe(SaveFinding(finding, EvidenceFolder(), finding.pass));
  if (finding.before_text.size() <= kLongestModuleShown) {
    absl::StrAppend(&text, "\nBefore:\n", finding.before_text, "\nAfter:\n",
                    finding.after_text);
  }
  return text;
}

}  // namespace hlocheck
