// Turns the hits of one batch into faults, in order, shrinking what is new.
#ifndef HLOCHECK_FUZZ_CAMPAIGN_TRIAGE_H_
#define HLOCHECK_FUZZ_CAMPAIGN_TRIAGE_H_

#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "check/worker.h"
#include "fuzz/campaign/batch.h"
#include "fuzz/campaign/faults.h"
#include "fuzz/campaign/plan.h"

namespace hlocheck {

class Triage {
 public:
  Triage(const CampaignPlan& plan, std::filesystem::path staging,
         FaultList& faults)
      : plan_(plan), staging_(std::move(staging)), faults_(faults) {}

  // Goes through the hits as far as it can without waiting, and takes those
  // that are suppressed out of the counts. Until it returns true, call it again
  // with the same batch once worker() has ended.
  absl::StatusOr<bool> Advance(Batch& batch);

  // The worker that is shrinking a finding, if there is one.
  Worker* worker() { return worker_.get(); }

  // From now on findings are taken as they are.
  void Hurry();
  // Also kills the worker, and takes its finding as it was.
  void GiveUp();

 private:
  absl::Status StartShrinking(const Hit& hit);
  absl::Status TakeStaged(const Hit& hit, Counts& counts);

  const CampaignPlan& plan_;
  std::filesystem::path staging_;
  FaultList& faults_;
  size_t next_ = 0;
  std::unique_ptr<Worker> worker_;
  bool hurried_ = false;
};

}  // namespace hlocheck

#endif  // HLOCHECK_FUZZ_CAMPAIGN_TRIAGE_H_
