// A short name for a text, which is the same on every machine.
#ifndef HLOCHECK_BASE_DIGEST_H_
#define HLOCHECK_BASE_DIGEST_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "base/random.h"

namespace hlocheck {

// Eight hexadecimal digits. Stored folders are named by it, so it never
// changes.
inline std::string Digest(std::string_view text) {
  uint64_t hash = 0;
  for (const unsigned char c : text) hash = MixSeed(hash, c);
  return absl::StrCat(absl::Hex(hash >> 32, absl::kZeroPad8));
}

}  // namespace hlocheck

#endif  // HLOCHECK_BASE_DIGEST_H_
