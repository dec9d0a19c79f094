#include "fuzz/campaign/suppressions.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/files.h"
#include "base/status_macros.h"
#include "base/utf8.h"

namespace hlocheck {

absl::StatusOr<std::vector<Signature>> ParseSuppressions(
    std::string_view text, std::string_view file) {
  absl::ConsumePrefix(&text, "\xEF\xBB\xBF");
  std::vector<Signature> signatures;
  int64_t number = 0;
  for (std::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line.substr(0, line.find('#')));
    if (line.empty()) continue;
    std::optional<Signature> signature = Signature::Parse(line);
    if (!signature) {
      return absl::InvalidArgumentError(absl::StrCat(
          file, ":", number, ": ",
          IsUtf8Text(line) ? "expected a finding's `fault`, such as 'algsimp "
                             "miscompile: removed abs'"
                           : "this is not UTF-8 text; save it as UTF-8"));
    }
    signatures.push_back(*std::move(signature));
  }
  return signatures;
}

absl::StatusOr<std::vector<Signature>> ReadSuppressions(
    const std::string& file) {
  ASSIGN_OR_RETURN(const std::string text, ReadFile(file));
  return ParseSuppressions(text, file);
}

const Signature* FindSuppression(absl::Span<const Signature> lines,
                                 const Signature& fault) {
  const auto* line = std::ranges::find_if(
      lines, [&](const Signature& known) { return known.Covers(fault); });
  return line == lines.end() ? nullptr : line;
}

void CountAsSuppressed(const Signature& line, const Signature& fault,
                       int64_t times, Counts& counts) {
  counts.suppressed[line.ToString()] += times;
  const auto& passes = counts.tally.passes;
  const auto pass = std::ranges::find(passes, fault.pass, &PassTally::name);
  // A finding from outside a campaign is in no tally.
  for (; times > 0 && pass != passes.end() && pass->findings > 0; --times)
    counts.tally.Excuse(fault.pass, fault.verdict, kSuppressed);
}

int64_t SuppressedSteps(const Tally& tally) {
  int64_t steps = 0;
  for (const PassTally& pass : tally.passes) {
    for (const auto& [cause, count] : pass.causes) {
      if (cause == kSuppressed) steps += count;
    }
  }
  return steps;
}

}  // namespace hlocheck
