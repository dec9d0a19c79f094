#include "check/words.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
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

}  // namespace hlocheck
