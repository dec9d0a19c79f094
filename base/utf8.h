// Characters of UTF-8, and the columns that they take.
#ifndef HLOCHECK_BASE_UTF8_H_
#define HLOCHECK_BASE_UTF8_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace hlocheck {

struct Character {
  int32_t code;  // Negative for bytes that are not UTF-8.
  std::string_view bytes;
};

// Of a text that is not empty.
Character FirstCharacter(std::string_view text);
// Of the one that holds the byte at `offset`.
size_t StartOfCharacter(std::string_view text, size_t offset);
std::string Utf8Of(int32_t code);

// Valid UTF-8, with no control character but white space.
bool IsUtf8Text(std::string_view text);

// In the columns of a terminal.
size_t DisplayWidth(std::string_view text);
std::string CutToWidth(std::string_view text, size_t columns);

}  // namespace hlocheck

#endif  // HLOCHECK_BASE_UTF8_H_
