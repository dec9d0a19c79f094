#include "fuzz/campaign/triage.h"

#include <optional>
#include <string>
#include <system_error>
#include <utility>

#include "base/status_macros.h"
#include "finding/finding.h"
#include "finding/folder.h"
#include "fuzz/campaign/shrink.h"

namespace hlocheck {
namespace {

// Replaces the finding in `folder` with a smaller one. If the step does not go
// wrong a second time, or this process dies, the finding stays as it was.
absl::Status ShrinkInPlace(const CampaignPlan& plan,
                           const std::filesystem::path& folder,
                           const Mailbox& mailbox) {
  const auto should_stop = [&] {
    SetWatchdog(Patience(plan));
    return mailbox.stop.load();
  };
  SetWatchdog(Patience(plan));
  ShrinkOptions options = {.oracle = plan.oracle,
                           .pass_seconds = plan.pass_seconds,
                           .reduce = {.should_stop = should_stop}};
  options.oracle.inputs = 0;  // The witness decides the verdict to keep.
  ASSIGN_OR_RETURN(const Finding found, ReadFinding(folder));
  ASSIGN_OR_RETURN(const std::optional<Finding> shrunk,
                   ShrinkAgain(found, folder, *plan.pipeline, options));
  return shrunk ? WriteFinding(*shrunk, folder) : absl::OkStatus();
}

void Suppress(const Hit& hit, Tally& tally) {
  tally.Excuse(hit.signature.pass, hit.signature.verdict,
               "a known fault, suppressed");
}

}  // namespace

absl::StatusOr<bool> Triage::Advance(Batch& batch) {
  Tally& tally = batch.counts.tally;
  for (; next_ < batch.hits.size(); ++next_) {
    const Hit& hit = batch.hits[next_];
    if (worker_ != nullptr) {
      if (!worker_->end()) return false;
      worker_.reset();
      RETURN_IF_ERROR(TakeStaged(hit, tally));
    } else if (plan_.Suppresses(hit.signature)) {
      Suppress(hit, tally);
    } else if (!faults_.CountRepeat(hit.signature)) {
      if (!hurried_) {
        RETURN_IF_ERROR(StartShrinking(hit));
        return false;
      }
      RETURN_IF_ERROR(TakeStaged(hit, tally));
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

absl::Status Triage::TakeStaged(const Hit& hit, Tally& tally) {
  ASSIGN_OR_RETURN(Finding finding, ReadFinding(staging_ / hit.staged));
  KnownFault fault({std::move(finding)});
  if (plan_.Suppresses(fault.signature)) {
    Suppress(hit, tally);
  } else {
    faults_.Add(std::move(fault));
  }
  return absl::OkStatus();
}

}  // namespace hlocheck
