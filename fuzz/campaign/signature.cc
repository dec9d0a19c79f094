#include "fuzz/campaign/signature.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "check/words.h"
#include "fuzz/campaign/changes.h"
#include "hlo/text/parser.h"

namespace hlocheck {
namespace {

using Traits = std::set<std::string>;

// What stands for a command, which may have any character in it.
constexpr char kCommand[] = "command";

Traits TraitsOfCrash(const Finding& finding) {
  if (finding.compiler.empty()) {
    const std::vector<std::string> words = PlainWords(finding.standard_error);
    Traits traits(words.begin(), words.end());
    traits.insert(finding.reason);
    return traits;
  }
  // A compiler's last words are in the reason. Without any, all its crashes
  // look alike but for the module.
  Traits traits;
  if (const auto module = ParseModule(finding.before_text);
      module.ok() && finding.reason.find(": ") == std::string::npos)
    traits = KindsOfOp(**module);
  traits.insert(GistOf(finding.reason));
  return traits;
}

Traits TraitsOf(const Finding& finding) {
  if (finding.verdict == Verdict::kCrash) return TraitsOfCrash(finding);
  const auto before = ParseModule(finding.before_text);
  // Generated code has none of its module's instructions.
  const auto after = ParseModule(
      finding.observed.empty() ? finding.after_text : "nothing = () tuple()");
  // One mistake in printing draws many complaints from the parser.
  if (!before.ok() || !after.ok()) return {"output that does not parse"};
  Traits traits = KindsOfChange(**before, **after);
  if (finding.compiler.empty()) return traits;
  // What an expansion adds varies with every attribute.
  constexpr int64_t kMostAdded = 4;
  const auto is_added = [](const std::string& trait) {
    return trait.starts_with("added ");
  };
  if (std::ranges::count_if(traits, is_added) > kMostAdded)
    std::erase_if(traits, is_added);
  // A compiler has code of its own for these.
  traits.merge(RareKindsOfType(**before));
  traits.merge(KindsOfLoop(**before, **after));
  return traits;
}

std::optional<Signature> ParseSignature(std::string_view line) {
  const std::pair<std::string_view, std::string_view> halves =
      absl::StrSplit(line, absl::MaxSplits(':', 1));
  const std::vector<std::string> words =
      absl::StrSplit(halves.first, absl::ByAnyChar(" \t"), absl::SkipEmpty());
  if (words.size() != 2 && words.size() != 3) return std::nullopt;
  const std::optional<Verdict> verdict = VerdictNamed(words.back());
  if (!verdict) return std::nullopt;
  Signature signature = {words[0], words.size() == 3 ? words[1] : "", *verdict};
  for (const std::string_view trait :
       absl::StrSplit(halves.second, ',', absl::SkipWhitespace()))
    signature.traits.emplace(absl::StripAsciiWhitespace(trait));
  return signature;
}

}  // namespace

bool Signature::Covers(const Signature& other) const {
  return (pass == other.pass || (pass == kCommand && other.is_command)) &&
         rule == other.rule && verdict == other.verdict &&
         std::ranges::includes(other.traits, traits);
}

std::string Signature::ToString() const {
  return absl::StrCat(is_command ? kCommand : pass, rule.empty() ? "" : " ",
                      rule, " ", Name(verdict), traits.empty() ? "" : ": ",
                      absl::StrJoin(traits, ", "));
}

Signature SignatureOf(const Finding& finding) {
  Signature signature = {finding.pass, finding.rule, finding.verdict};
  signature.is_command = !finding.pass_command.empty();
  // A finding of two modules alone has no pass at all.
  if (signature.is_command || !finding.compiler.empty() || finding.pass.empty())
    signature.traits = TraitsOf(finding);
  return signature;
}

absl::StatusOr<std::vector<Signature>> ParseSignatures(std::string_view text,
                                                       std::string_view file) {
  absl::ConsumePrefix(&text, "\xEF\xBB\xBF");
  std::vector<Signature> signatures;
  int64_t number = 0;
  for (std::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line.substr(0, line.find('#')));
    if (line.empty()) continue;
    std::optional<Signature> signature = ParseSignature(line);
    if (!signature) {
      return absl::InvalidArgumentError(
          absl::StrCat(file, ":", number,
                       ": expected a finding's `fault`, such as 'algsimp "
                       "miscompile: removed abs'"));
    }
    signatures.push_back(*std::move(signature));
  }
  return signatures;
}

}  // namespace hlocheck
