#include "check/words.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "hlo/opcode.h"

namespace hlocheck {

std::vector<std::string> PlainWords(std::string_view text, Ops ops) {
  const auto is_plain = [](char c) {
    return absl::ascii_isalpha(c) || c == '_';
  };
  std::vector<std::string> words;
  for (const std::string_view word : absl::StrSplit(
           text, absl::ByAnyChar(" \t\r\n,:;()'\"`"), absl::SkipEmpty())) {
    if (OpcodeNamed(word) ? ops == Ops::kKept
                          : std::ranges::all_of(word, is_plain)) {
      words.emplace_back(word);
    }
  }
  return words;
}

std::string GistOf(std::string_view text, Ops ops) {
  // Later words tend to quote the module.
  constexpr size_t kMostWords = 12;
  std::vector<std::string> words = PlainWords(text, ops);
  words.resize(std::min(words.size(), kMostWords));
  return absl::StrJoin(words, " ");
}

std::string FailedCheckOf(std::string_view text) {
  const size_t end = std::min(text.find(".cc:"), text.find(".h:"));
  if (end == text.npos) return "";
  const size_t begin = text.find_last_of(" /(", end) + 1;
  const std::string_view file = text.substr(begin, text.find(':', end) - begin);
  std::string_view condition =
      text.substr(std::min(text.find(' ', end), text.size()));
  // Only the start of a RET_CHECK's condition can be told from what follows.
  if (!absl::ConsumePrefix(&condition, " Check failed:"))
    return absl::StrCat(
        file, absl::StrContains(text, "RET_CHECK")
                  ? condition.substr(0, condition.find_first_of(" (", 1))
                  : "");
  // The values, and then any message, come after the first call or comparison.
  const size_t values = std::min(condition.find(" ("), condition.find(") "));
  return absl::StrCat(file, absl::StripTrailingAsciiWhitespace(condition.substr(
                                0, values == text.npos ? values : values + 1)));
}

}  // namespace hlocheck
