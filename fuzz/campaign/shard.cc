#include "fuzz/campaign/shard.h"

#include <algorithm>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace hlocheck {
namespace {

// More machines than anyone has, and few enough to go through one by one.
constexpr int32_t kMaxShards = 1'000'000;

}  // namespace

absl::StatusOr<Shard> Shard::Parse(std::string_view text) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(text, absl::MaxSplits('/', 1));
  int32_t index = 0;
  int32_t count = 0;
  if (!absl::SimpleAtoi(parts.first, &index) ||
      !absl::SimpleAtoi(parts.second, &count) || count < 1 || index < 0 ||
      index > count) {
    return absl::InvalidArgumentError(absl::StrCat(
        "'", text,
        "' is not a shard: write I/N with I at most N, such as 0/4"));
  }
  return Shard{index % count, count};
}

std::string Shard::ToString() const { return absl::StrCat(index, "/", count); }

bool ShareAModule(Shard a, int64_t modules_of_a, Shard b,
                  int64_t modules_of_b) {
  // After b.count of a's modules, their remainders repeat.
  for (int64_t k = 0; k < std::min(modules_of_a, b.count); ++k) {
    const int64_t number = a.ModuleAt(k);
    if (number % b.count == b.index) return number / b.count < modules_of_b;
  }
  return false;
}

std::vector<Shard> MissingShards(absl::Span<const Shard> present,
                                 int64_t most) {
  int64_t count = 0;
  for (const Shard& shard : present) count = std::max(count, shard.count);
  std::vector<bool> is_held(std::min<int64_t>(count, kMaxShards));
  for (const Shard& shard : present) {
    if (count % shard.count != 0) continue;
    for (size_t i = shard.index; i < is_held.size(); i += shard.count)
      is_held[i] = true;
  }
  std::vector<Shard> missing;
  for (int64_t i = 0; i < std::ssize(is_held) && std::ssize(missing) < most;
       ++i) {
    if (!is_held[i]) missing.push_back({i, count});
  }
  return missing;
}

}  // namespace hlocheck
