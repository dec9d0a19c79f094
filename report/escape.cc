#include "report/escape.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/utf8.h"

namespace hlocheck::report {
namespace {

// Whether a character has no picture, and is not fit to print.
bool IsUnfit(int32_t code) {
  constexpr int32_t kRanges[][2] = {
      {0x7f, 0x9f},      // The second set of controls.
      {0x2028, 0x202e},  // Separators, and overrides.
      {0x2066, 0x2069},  // Isolates.
      {0xfffe, 0xffff},  // Not characters.
  };
  return std::ranges::any_of(kRanges, [&](const auto& range) {
    return range[0] <= code && code <= range[1];
  });
}

}  // namespace

std::string Printable(std::string_view text) {
  constexpr int32_t kControlPictures = 0x2400;
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    const auto [code, bytes] = FirstCharacter(text);
    if (code < 0 || IsUnfit(code)) {
      out += "\uFFFD";
    } else if (code >= ' ' || code == '\t' || code == '\n') {
      out += bytes;
    } else if (!text.starts_with("\r\n")) {
      out += Utf8Of(kControlPictures + code);
    }
    text.remove_prefix(bytes.size());
  }
  return out;
}

std::string MarkdownText(std::string_view text) {
  std::string out;
  for (const char c : text) {
    if (absl::StrContains("\\`*_[]|~$#", c)) out += '\\';
    out += c == '\n' ? ' ' : c;
  }
  // The last two would become links.
  return absl::StrReplaceAll(out, {{"&", "&amp;"},
                                   {"<", "&lt;"},
                                   {">", "&gt;"},
                                   {"://", "\\://"},
                                   {"www.", "www\\."}});
}

std::string MarkdownCode(std::string_view text) {
  // Dialects disagree on what these mean between backticks in a table.
  if (text.empty() || text.find_first_of("`|\\\n<") != std::string_view::npos)
    return absl::StrCat("<code>", MarkdownText(text), "</code>");
  return absl::StrCat("`", text, "`");
}

std::string MarkdownBlock(std::string_view text, std::string_view language) {
  size_t longest = 2;
  size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  const std::string fence(longest + 1, '`');
  return absl::StrCat(fence, language, "\n", absl::StripSuffix(text, "\n"),
                      "\n", fence);
}

}  // namespace hlocheck::report
