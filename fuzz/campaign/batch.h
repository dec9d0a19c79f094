// The fuzz loop: checks a run of modules, one after another.
#ifndef HLOCHECK_FUZZ_CAMPAIGN_BATCH_H_
#define HLOCHECK_FUZZ_CAMPAIGN_BATCH_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "check/worker.h"
#include "fuzz/campaign/counts.h"
#include "fuzz/campaign/faults.h"
#include "fuzz/campaign/plan.h"

namespace hlocheck {

// A step that went wrong.
struct Hit {
  Signature signature;
  // The folder of its finding, not yet shrunk. Empty for a known repeat.
  std::string staged;
};

struct Batch {
  Counts counts;
  std::vector<Hit> hits;
};

// Positions [begin, end) in a shard.
struct ModuleRange {
  int64_t begin = 0;
  int64_t end = 0;
  // Whether a built-in pass that crashes is a finding, and not the end of the
  // worker. That is several times as slow.
  bool guarded = false;
};

// How long a worker may show no progress when no pass can be to blame.
double WatchdogSeconds(const CampaignPlan& plan);

// For a worker, whose mailbox it keeps at the position in hand. It stops early
// if asked to, and after a module with a hit that `known` does not hold: such a
// finding is written into `staging`.
absl::StatusOr<Batch> CheckBatch(const CampaignPlan& plan, ModuleRange range,
                                 const FaultList& known,
                                 const std::filesystem::path& staging,
                                 Mailbox& mailbox);

}  // namespace hlocheck

#endif  // HLOCHECK_FUZZ_CAMPAIGN_BATCH_H_
