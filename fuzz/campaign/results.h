// What campaigns found, and what follows from it.
#ifndef HLOCHECK_FUZZ_CAMPAIGN_RESULTS_H_
#define HLOCHECK_FUZZ_CAMPAIGN_RESULTS_H_

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "fuzz/campaign/counts.h"
#include "fuzz/campaign/faults.h"
#include "fuzz/campaign/plan.h"
#include "oracle/verdict.h"

namespace hlocheck {

// The names in a campaign's folder.
inline constexpr char kCampaignFile[] = "campaign.json";
inline constexpr char kFindingsFolder[] = "findings";

struct CampaignInfo {
  std::filesystem::path folder;
  Settings settings;
  int64_t modules = 0;
  double seconds = 0;
};

struct Results {
  // Takes out the faults that `lines` name. A line that is too vague to name a
  // fault suppresses one only if it fits no second.
  void Suppress(absl::Span<const Signature> lines);
  // For campaigns of the same settings, once they are saved: applies their own
  // suppressions, and decides whether they checked enough.
  void Conclude();

  // The worst finding; or else `inconclusive` if there is a reason; or else the
  // worst harmless verdict.
  Verdict Worst() const;

  std::vector<CampaignInfo> campaigns;
  Counts counts;
  FaultList faults;
  // These hold whole sentences.
  std::set<std::string> why_inconclusive;
  std::set<std::string> notes;
};

// Whether a campaign that left this many changes unjudged is inconclusive.
bool TooManyUnjudged(int64_t unjudged, int64_t changes);

// The one campaign whose folder this is, as it was saved.
absl::StatusOr<Results> ReadCampaign(const std::filesystem::path& folder);

}  // namespace hlocheck

#endif  // HLOCHECK_FUZZ_CAMPAIGN_RESULTS_H_
