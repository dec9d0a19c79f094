// Gathers stored campaigns and findings into one result.
#ifndef HLOCHECK_FUZZ_CAMPAIGN_MERGE_H_
#define HLOCHECK_FUZZ_CAMPAIGN_MERGE_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "fuzz/campaign/results.h"

namespace hlocheck {

// Every campaign and every finding at any depth in these folders, through links
// too. Repeats of a fault are folded, and no fault is dropped. A module is
// counted once: of two campaigns that share one, the shorter adds only its
// findings. What cannot be read is an error, unless there is a finding to tell.
absl::StatusOr<Results> MergeResults(absl::Span<const std::string> folders);

}  // namespace hlocheck

#endif  // HLOCHECK_FUZZ_CAMPAIGN_MERGE_H_
