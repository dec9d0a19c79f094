// The share of a campaign's modules that one machine checks.
#ifndef HLOCHECK_FUZZ_CAMPAIGN_SHARD_H_
#define HLOCHECK_FUZZ_CAMPAIGN_SHARD_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"

namespace hlocheck {

// The modules whose number leaves `index` when divided by `count`.
struct Shard {
  // "I/N". N/N is 0/N, so shards may be counted from 0 or from 1.
  static absl::StatusOr<Shard> Parse(std::string_view text);
  std::string ToString() const;

  // The number of this shard's module at `position`.
  int64_t ModuleAt(int64_t position) const { return index + position * count; }
  // How many of the modules in [0, total) are this shard's.
  int64_t ShareOf(int64_t total) const {
    return total / count + (index < total % count ? 1 : 0);
  }

  int64_t index = 0;
  int64_t count = 1;
};

// Whether a module is among the first so many of both shards.
bool ShareAModule(Shard a, int64_t modules_of_a, Shard b, int64_t modules_of_b);

// Of the finest division among `present`, the shards that none of them holds:
// the first `most`.
std::vector<Shard> MissingShards(absl::Span<const Shard> present, int64_t most);

}  // namespace hlocheck

#endif  // HLOCHECK_FUZZ_CAMPAIGN_SHARD_H_
