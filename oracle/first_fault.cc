#include "oracle/first_fault.h"

#include "hlo/verifier/verifier.h"
#include "interpreter/library/lower.h"
#include "oracle/devices/partitioning.h"
#include "oracle/interface.h"
#include "oracle/match/matcher.h"
#include "oracle/regions/regions.h"

namespace hlocheck {

std::optional<Region> FirstFaultyRegion(const Module& before,
                                        const Module& after) {
  // About a tenth of a second.
  constexpr double kWork = 1e8;
  if (!Verify(before).ok() || !Verify(after).ok() ||
      CompareDevices(before, after))
    return std::nullopt;
  const OracleOptions options = {.search = false, .work = kWork};
  const WithLibraryCallsLowered from(before, nullptr);
  const WithLibraryCallsLowered to(after, nullptr);
  if (IsPartitioning(before, after))
    return FindWrongShards(*from, *to, options);
  if (CompareSignatures(before, after)) return std::nullopt;
  Matcher matcher(*from, *to);
  if (matcher.Prove()) return std::nullopt;
  RegionCache cache;
  Regions regions(matcher, *from, *to, options, cache, kWork);
  for (const Mismatch& mismatch : matcher.Match(regions)) {
    if (mismatch.verdict == Verdict::kMiscompile && mismatch.has_region)
      return regions.Show(mismatch, kWork).region;
  }
  return std::nullopt;
}

}  // namespace hlocheck
