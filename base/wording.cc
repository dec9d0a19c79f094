#include "base/wording.h"

#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/utf8.h"

namespace hlocheck {

std::string WithCommas(int64_t number) {
  std::string text = absl::StrCat(number);
  const int64_t first_digit = number < 0 ? 1 : 0;
  for (int64_t at = std::ssize(text) - 3; at > first_digit; at -= 3) {
    text.insert(at, ",");
  }
  return text;
}

std::string Counted(int64_t count, std::string_view noun) {
  const char* plural = noun.ends_with('s') ? "es" : "s";
  return absl::StrCat(WithCommas(count), " ", noun, count == 1 ? "" : plural);
}

std::string RelativeChange(double before, double after) {
  if (after == before) return "";
  if (before <= 0) return absl::StrFormat("%+.0f", after - before);
  if (after >= 10 * before) return absl::StrFormat("×%.0f", after / before);
  const double percent = 100 * (after / before - 1);
  return std::abs(percent) < 0.05 ? "" : absl::StrFormat("%+.1f%%", percent);
}

std::string KeepStart(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  return absl::StrCat(text.substr(0, StartOfCharacter(text, bytes)), "…");
}

std::string KeepEnd(std::string_view text, size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  const size_t least = text.size() - bytes;
  size_t start = StartOfCharacter(text, least);
  if (start < least) start += FirstCharacter(text.substr(start)).bytes.size();
  return absl::StrCat("…", text.substr(start));
}

}  // namespace hlocheck
