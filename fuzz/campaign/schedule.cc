#include "fuzz/campaign/schedule.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "fuzz/campaign/records.h"

namespace hlocheck {
namespace {

// Long enough to pay for a fork, and short enough to lose.
constexpr absl::Duration kBatchTime = absl::Milliseconds(500);
// Each worker has a compiler of its own to warm up.
constexpr absl::Duration kBatchTimeOfACompiler = absl::Seconds(3);
// How far workers may get ahead of a slow batch or a shrinking.
constexpr int kTasksPerJob = 8;

}  // namespace

Schedule::Schedule(const CampaignPlan& plan, std::filesystem::path staging,
                   const FaultList& known, ModuleRange all, int jobs)
    : plan_(plan),
      staging_(std::move(staging)),
      known_(known),
      jobs_(jobs),
      rest_(all) {}

absl::Status Schedule::Launch(int busy) {
  if (phase_ == Phase::kStopping) return absl::OkStatus();
  int64_t idle = jobs_ - busy - std::ssize(Running());
  auto task = tasks_.begin();
  for (int64_t ahead = 0; idle > 0 && ahead / kTasksPerJob < jobs_;
       ++ahead, ++task) {
    if (task == tasks_.end()) {
      const int64_t left = rest_.end - rest_.begin;
      if (phase_ != Phase::kRunning || left <= 0) break;
      // Towards the end batches get smaller, so that all jobs end together.
      const int64_t size = std::min(batch_size_, (left - 1) / jobs_ + 1);
      task = tasks_.insert(task, Task{{rest_.begin, rest_.begin + size}});
      rest_.begin += size;
    }
    if (task->worker || task->batch) continue;
    if (phase_ == Phase::kOnlyCrashes && !task->after_death) break;
    RETURN_IF_ERROR(Start(*task));
    --idle;
  }
  return absl::OkStatus();
}

absl::Status Schedule::Start(Task& task) {
  const auto check = [&](Mailbox& mailbox) -> absl::StatusOr<std::string> {
    ASSIGN_OR_RETURN(const Batch batch,
                     CheckBatch(plan_, task.range, known_, staging_, mailbox));
    return EncodeBatch(batch);
  };
  task.started = absl::Now();
  ASSIGN_OR_RETURN(task.worker, Worker::Start(check));
  return absl::OkStatus();
}

std::vector<Worker*> Schedule::Running() const {
  std::vector<Worker*> workers;
  for (const Task& task : tasks_) {
    if (task.worker) workers.push_back(task.worker.get());
  }
  return workers;
}

absl::Status Schedule::Collect() {
  for (auto task = tasks_.begin(); task != tasks_.end(); ++task) {
    if (!task->worker || !task->worker->end()) continue;
    const std::unique_ptr<Worker> worker = std::move(task->worker);
    if (const auto& result = worker->end()->result) {
      RETURN_IF_ERROR(result->status());
      RETURN_IF_ERROR(TakeBatch(task, **result));
    } else {
      TakeDeath(task, *worker);
    }
  }
  return absl::OkStatus();
}

absl::Status Schedule::TakeBatch(TaskList::iterator task,
                                 const std::string& encoded) {
  ASSIGN_OR_RETURN(task->batch, DecodeBatch(encoded));
  const int64_t done = task->batch->counts.modules;
  const ModuleRange left = {task->range.begin + done, task->range.end,
                            task->range.guarded};
  if (left.begin < left.end) {
    tasks_.insert(std::next(task), Task{left, task->after_death});
  } else if (!task->after_death) {
    const absl::Duration time =
        plan_.pipeline->origin().kind == Origin::Kind::kCompiler
            ? kBatchTimeOfACompiler
            : kBatchTime;
    const double fits =
        done * absl::FDivDuration(time, absl::Now() - task->started);
    batch_size_ = static_cast<int64_t>(
        std::clamp(fits, 1.0, 4.0 * static_cast<double>(batch_size_)));
  }
  return absl::OkStatus();
}

void Schedule::TakeDeath(TaskList::iterator task, const Worker& worker) {
  const auto [begin, end, guarded] = task->range;
  if (guarded) {
    const std::string& printed = worker.end()->printed;
    task->batch.emplace().counts.Abandon(
        absl::StrCat("on module ", plan_.shard.ModuleAt(begin), " hlocheck ",
                     worker.end()->death, printed.empty() ? "" : ": ",
                     printed.substr(0, printed.find('\n'))));
    return;
  }
  const int64_t fatal = std::max<int64_t>(begin, worker.mailbox().position);
  if (fatal + 1 < end) {
    tasks_.insert(std::next(task), Task{{fatal + 1, end}, task->after_death});
  }
  if (begin < fatal) {
    tasks_.insert(task, Task{{begin, fatal}, /*after_death=*/true});
  }
  *task = {{fatal, fatal + 1, /*guarded=*/true}, /*after_death=*/true};
}

Batch* Schedule::Front() {
  return !tasks_.empty() && tasks_.front().batch ? &*tasks_.front().batch
                                                 : nullptr;
}

void Schedule::WindDown(Phase phase) {
  phase_ = std::max(phase_, phase);
  for (const Task& task : tasks_) {
    if (task.worker && (phase_ == Phase::kStopping ||
                        (phase_ == Phase::kOnlyCrashes && !task.after_death))) {
      task.worker->mailbox().stop = true;
    }
  }
}

void Schedule::Kill() {
  for (Task& task : tasks_) task.worker.reset();
}

}  // namespace hlocheck
