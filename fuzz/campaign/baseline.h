// Tells the findings of a run from those that an earlier one already had.
#ifndef HLOCHECK_FUZZ_CAMPAIGN_BASELINE_H_
#define HLOCHECK_FUZZ_CAMPAIGN_BASELINE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "check/pipeline.h"
#include "finding/finding.h"
#include "fuzz/campaign/counts.h"
#include "fuzz/campaign/faults.h"
#include "oracle/judgement.h"

namespace hlocheck {

// What became of the baseline's faults that a run did not meet.
struct UnmetFaults {
  // Whether the passes were run on them again. If not, that they were not met
  // is all that speaks for the fixed ones.
  bool were_run_again = false;
  std::vector<SavedFinding> fixed;
  // They still show, or could not be checked.
  std::vector<SavedFinding> not_fixed;
};

struct BaselineOptions {
  // Whether the run's findings hold only the changes that their faults need. If
  // not, one that has more changes than a known fault may hide a new one.
  bool are_shrunk = false;
  // Whether the run ended early, so that it shows no fault to be fixed.
  bool is_partial = false;
  // If the passes are at hand: they, guarded, and how to judge them.
  const Pipeline* pipeline = nullptr;
  OracleOptions oracle;
};

class Baseline {
 public:
  // Whatever `report` reads, or an empty folder.
  static absl::StatusOr<Baseline> Read(const std::string& folder);

  // Sets `is_known` in each finding. A fault that `counts` has as suppressed
  // was met.
  UnmetFaults Compare(std::vector<SavedFinding>& findings, const Counts& counts,
                      const BaselineOptions& options) const;

 private:
  FaultList faults_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_FUZZ_CAMPAIGN_BASELINE_H_
