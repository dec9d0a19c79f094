#include "fuzz/campaign/triage.h"

#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include "base/status_macros.h"
#include "finding/finding.h"
#include "finding/folder.h"
#include "fuzz/campaign/shrink.h"
#include "fuzz/campaign/suppressions.h"

namespace hlocheck {
namespace {

// Replaces the finding in `folder` with a smaller one. If the step does not go
// wrong a second time, or this process dies, the finding stays as it was.
absl::Status ShrinkInPlace(const CampaignPlan& plan,
                           const std::filesystem::path& folder,
                           const Mailbox& mailbox) {
  const auto should_stop = [&] {
    SetWatchdog(WatchdogSeconds(plan));
    return mailbox.stop.load();
  };
  SetWatchdog(WatchdogSeconds(plan));
  ShrinkOptions options = {.oracle = plan.oracle,
                           .ranges = plan.ranges,
                           .pass_seconds = plan.pass_seconds,
                           .reduce = {.should_stop = should_stop}};
  ASSIGN_OR_RETURN(const Finding found, ReadFinding(folder));
  // The witness decides the verdict to keep. A crash has none, and code that
  // fails as it runs needs some input.
  if (found.verdict != Verdict::kCrash) options.oracle.inputs = 0;
  ASSIGN_OR_RETURN(const std::optional<Finding> shrunk,
                   ShrinkAgain(found, folder, *plan.pipeline, options));
  return shrunk ? WriteFinding(*shrunk, folder) : absl::OkStatus();
}

}  // namespace

absl::StatusOr<bool> Triage::Advance(Batch& batch) {
  Counts& counts = batch.counts;
  for (; next_ < batch.hits.size(); ++next_) {
    const Hit& hit = batch.hits[next_];
    if (worker_ != nullptr) {
      if (!worker_->end()) return false;
      worker_.reset();
      RETURN_IF_ERROR(TakeStaged(hit, counts));
    } else if (const Signature* line =
                   FindSuppression(plan_.suppressed, hit.signature)) {
      CountAsSuppressed(*line, hit.signature, 1, counts);
    } else if (!faults_.CountRepeat(hit.signature)) {
      if (!hurried_) {
        RETURN_IF_ERROR(StartShrinking(hit));
        return false;
      }
      RETURN_IF_ERROR(TakeStaged(hit, counts));
    }
    std::error_code ignored;
    if (!hit.staged.empty()) remove_all(staging_ / hit.staged, ignored);
  }
  next_ = 0;
  return true;
}

void Triage::Hurry() {
  hurried_ = true;
  if (worker_ != nullptr) worker_->mailbox().stop = true;
}

void Triage::GiveUp() {
  hurried_ = true;
  worker_.reset();
}

absl::Status Triage::StartShrinking(const Hit& hit) {
  const auto shrink = [&](Mailbox& mailbox) -> absl::StatusOr<std::string> {
    RETURN_IF_ERROR(ShrinkInPlace(plan_, staging_ / hit.staged, mailbox));
    return "";
  };
  ASSIGN_OR_RETURN(worker_, Worker::Start(shrink));
  return absl::OkStatus();
}

absl::Status Triage::TakeStaged(const Hit& hit, Counts& counts) {
  ASSIGN_OR_RETURN(Finding finding, ReadFinding(staging_ / hit.staged));
  KnownFault fault({std::move(finding)});
  if (const Signature* line =
          FindSuppression(plan_.suppressed, fault.signature)) {
    CountAsSuppressed(*line, hit.signature, 1, counts);
  } else {
    faults_.Add(std::move(fault));
  }
  return absl::OkStatus();
}

}  // namespace hlocheck
