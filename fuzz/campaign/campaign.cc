#include "fuzz/campaign/campaign.h"

#include <atomic>
#include <chrono>
#include <csignal>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "check/worker.h"
#include "fuzz/campaign/probe.h"
#include "fuzz/campaign/schedule.h"
#include "fuzz/campaign/store.h"
#include "fuzz/campaign/triage.h"

namespace hlocheck {
namespace {

// In seconds.
constexpr double kTick = 0.1;
constexpr double kBetweenSaves = 1;
// From the end of the time until batches are cut short, and from an interrupt
// until workers are killed.
constexpr double kGrace = 1.5;

std::atomic<bool> interrupted = false;

class Campaign {
 public:
  Campaign(const CampaignPlan& plan, const CampaignOptions& options,
           Store& store)
      : options_(options),
        store_(store),
        results_(store.results()),
        earlier_seconds_(results_.campaigns[0].seconds),
        schedule_(plan, store.staging(), results_.faults,
                  {results_.counts.modules,
                   options.count ? plan.shard.ShareOf(*options.count)
                                 : std::numeric_limits<int64_t>::max()},
                  options.jobs),
        triage_(plan, store.staging(), results_.faults) {}

  absl::Status Run() {
    while (true) {
      if (options_.on_progress) options_.on_progress(results_);
      WatchTheClock();
      RETURN_IF_ERROR(schedule_.Collect());
      RETURN_IF_ERROR(Commit());
      RETURN_IF_ERROR(schedule_.Launch(triage_.worker() ? 1 : 0));

      std::vector<Worker*> workers = schedule_.Running();
      if (triage_.worker()) workers.push_back(triage_.worker());
      if (workers.empty()) break;
      Worker::Poll(workers, kTick);
    }
    NoteTheTime();
    return store_.SaveInFull();
  }

 private:
  double Elapsed() const {
    const auto elapsed = std::chrono::steady_clock::now() - start_;
    return std::chrono::duration<double>(elapsed).count();
  }

  void NoteTheTime() {
    results_.campaigns[0].seconds = earlier_seconds_ + Elapsed();
  }

  void WatchTheClock() {
    const double now = Elapsed();
    if (interrupted) {
      if (!interrupted_at_) interrupted_at_ = now;
      schedule_.WindDown(Schedule::Phase::kStopping);
      triage_.Hurry();
      if (now > *interrupted_at_ + kGrace) {
        schedule_.Kill();
        triage_.GiveUp();
      }
    } else if (options_.seconds && now > *options_.seconds) {
      schedule_.WindDown(now > *options_.seconds + kGrace
                             ? Schedule::Phase::kOnlyCrashes
                             : Schedule::Phase::kNothingNew);
    }
  }

  // Batches count in the order of their modules, whichever ends first, so that
  // neither the number of jobs nor a resumption can change the results.
  absl::Status Commit() {
    while (Batch* batch = schedule_.Front()) {
      has_news_ |= triage_.worker() != nullptr;
      ASSIGN_OR_RETURN(const bool done, triage_.Advance(*batch));
      if (!done) break;
      results_.counts.Merge(batch->counts);
      schedule_.PopFront();
      if (has_news_ || Elapsed() > saved_at_ + kBetweenSaves) {
        NoteTheTime();
        RETURN_IF_ERROR(store_.Save());
        saved_at_ = Elapsed();
        has_news_ = false;
      }
    }
    return absl::OkStatus();
  }

  const CampaignOptions& options_;
  Store& store_;
  Results& results_;
  const std::chrono::steady_clock::time_point start_ =
      std::chrono::steady_clock::now();
  const double earlier_seconds_;
  Schedule schedule_;
  Triage triage_;
  double saved_at_ = -kBetweenSaves;
  bool has_news_ = false;
  std::optional<double> interrupted_at_;
};

}  // namespace

absl::StatusOr<CampaignEnd> RunCampaign(const CampaignPlan& plan,
                                        const CampaignOptions& options) {
  if (options.probes) RETURN_IF_ERROR(ProbeCommands(plan));
  interrupted = false;
  const auto interrupt = [](int) { interrupted = true; };
  const absl::Cleanup restore = [on_int = std::signal(SIGINT, interrupt),
                                 on_term = std::signal(SIGTERM, interrupt)] {
    std::signal(SIGINT, on_int);
    std::signal(SIGTERM, on_term);
  };
  ASSIGN_OR_RETURN(const std::unique_ptr<Store> store,
                   Store::Open(options.folder, plan));
  Results& results = store->results();
  const int64_t earlier = results.counts.modules;
  if (earlier > 0 && options.count &&
      earlier >= plan.shard.ShareOf(*options.count)) {
    return absl::InvalidArgumentError(
        absl::StrCat(options.folder.string(), " holds a finished campaign of ",
                     Counted(earlier, "module"),
                     ", so nothing would be checked. To check again, name "
                     "another folder with --out; "
                     "to go on, raise --count; to see its results, run "
                     "`hlocheck report` on it"));
  }
  if (earlier > 0) {
    results.notes.insert(absl::StrCat(
        "Earlier runs checked the first ", Counted(earlier, "module"),
        " and made ", Counted(std::ssize(results.faults.all()), "finding"),
        ". Those were not checked again: if the pass has changed since, use a "
        "new folder."));
  }
  RETURN_IF_ERROR(Campaign(plan, options, *store).Run());
  results.Conclude();
  return CampaignEnd{std::move(results), interrupted};
}

}  // namespace hlocheck
