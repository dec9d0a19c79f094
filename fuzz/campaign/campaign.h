// Generates modules, checks them, and keeps one shrunk finding for each fault.
// See docs/campaigns.md.
#ifndef HLOCHECK_FUZZ_CAMPAIGN_CAMPAIGN_H_
#define HLOCHECK_FUZZ_CAMPAIGN_CAMPAIGN_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>

#include "absl/status/statusor.h"
#include "fuzz/campaign/plan.h"
#include "fuzz/campaign/results.h"

namespace hlocheck {

struct CampaignOptions {
  std::filesystem::path folder;
  // The modules of all shards and all runs together.
  std::optional<int64_t> count;
  // For this run. A finding in hand is still shrunk.
  std::optional<double> seconds;
  // The results do not depend on it.
  int jobs = 1;
  // Whether a command that fails on every module is taken as mistyped.
  bool probes = true;
  // Called with what the folder held at the start, and then now and again.
  std::function<void(const Results&)> on_progress;
};

struct CampaignEnd {
  // Of all runs in the folder.
  Results results;
  bool interrupted = false;
};

// Goes on from where the folder's last run ended, until the count, the time,
// SIGINT or SIGTERM. It forks, so no other thread may hold a lock that passes
// or the oracle take. It is an error if nothing is left to check.
absl::StatusOr<CampaignEnd> RunCampaign(const CampaignPlan& plan,
                                        const CampaignOptions& options);

}  // namespace hlocheck

#endif  // HLOCHECK_FUZZ_CAMPAIGN_CAMPAIGN_H_
