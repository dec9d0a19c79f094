// Spreads modules over workers, and hands back their batches in order.
//
// Each batch has a worker of its own, so memory stays flat and no batch can
// affect another. If one dies, its modules are checked again, the fatal one
// alone and guarded.
#ifndef HLOCHECK_FUZZ_CAMPAIGN_SCHEDULE_H_
#define HLOCHECK_FUZZ_CAMPAIGN_SCHEDULE_H_

#include <cstdint>
#include <filesystem>
#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "check/worker.h"
#include "fuzz/campaign/batch.h"
#include "fuzz/campaign/faults.h"
#include "fuzz/campaign/plan.h"

namespace hlocheck {

class Schedule {
 public:
  enum class Phase : uint8_t {
    kRunning,
    // What has been handed out is finished.
    kNothingNew,
    // Batches are cut short, but a worker's death is still looked into.
    kOnlyCrashes,
    // No worker is started.
    kStopping,
  };

  // A worker sees `known` as it is when the worker starts.
  Schedule(const CampaignPlan& plan, std::filesystem::path staging,
           const FaultList& known, ModuleRange all, int jobs);

  // Starts workers until, with the `busy` ones elsewhere, there are `jobs`.
  absl::Status Launch(int busy);
  std::vector<Worker*> Running() const;
  // Takes in the workers that have ended.
  absl::Status Collect();

  // The next batch in order, or null if it is not there yet.
  Batch* Front();
  void PopFront() { tasks_.pop_front(); }

  // Phases only advance.
  void WindDown(Phase phase);
  void Kill();

 private:
  // Waiting, running or done.
  struct Task {
    ModuleRange range;
    // Whether it leads up to a module that killed a worker, or is that one.
    bool after_death = false;
    std::unique_ptr<Worker> worker;
    absl::Time started;
    std::optional<Batch> batch;
  };
  using TaskList = std::list<Task>;

  absl::Status Start(Task& task);
  absl::Status TakeBatch(TaskList::iterator task, const std::string& encoded);
  void TakeDeath(TaskList::iterator task, const Worker& worker);

  const CampaignPlan& plan_;
  const std::filesystem::path staging_;
  const FaultList& known_;
  const int jobs_;
  // What is not yet a task.
  ModuleRange rest_;
  // In the order of their modules, with no gap.
  TaskList tasks_;
  int64_t batch_size_ = 8;
  Phase phase_ = Phase::kRunning;
};

}  // namespace hlocheck

#endif  // HLOCHECK_FUZZ_CAMPAIGN_SCHEDULE_H_
