#include "base/utf8.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <format>

#include "absl/strings/ascii.h"

namespace hlocheck {

Character FirstCharacter(std::string_view text) {
  const int32_t limit = std::min<size_t>(text.size(), U8_MAX_LENGTH);
  int32_t length = 0;
  UChar32 code = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): it is ICU's macro.
  U8_NEXT(text, length, limit, code);
  return {code, text.substr(0, length)};
}

size_t StartOfCharacter(std::string_view text, size_t offset) {
  while (offset > 0 && offset < text.size() && U8_IS_TRAIL(text[offset]))
    --offset;
  return offset;
}

std::string Utf8Of(int32_t code) {
  std::string bytes(U8_LENGTH(code), '\0');
  size_t length = 0;
  U8_APPEND_UNSAFE(bytes, length, code);
  return bytes;
}

bool IsUtf8Text(std::string_view text) {
  while (!text.empty()) {
    const auto [code, bytes] = FirstCharacter(text);
    if (code < 0 || (code < ' ' && !absl::ascii_isspace(code))) return false;
    text.remove_prefix(bytes.size());
  }
  return true;
}

// std::format pads and cuts by columns, and no character has more than two.
size_t DisplayWidth(std::string_view text) {
  const size_t field = 2 * text.size() + 1;
  return field - (std::formatted_size("{:{}}", text, field) - text.size());
}

std::string CutToWidth(std::string_view text, size_t columns) {
  return std::format("{:.{}}", text, columns);
}

}  // namespace hlocheck
