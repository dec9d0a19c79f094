// Checks modules for a command: counts each step, and explains and saves each
// finding as soon as it is met.
#ifndef HLOCHECK_CHECK_RECORD_H_
#define HLOCHECK_CHECK_RECORD_H_

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "check/check.h"
#include "check/given.h"
#include "check/tally.h"
#include "finding/finding.h"
#include "hlo/module.h"
#include "oracle/judgement.h"
#include "oracle/verdict.h"

namespace hlocheck {

// A module to check, and what its steps come from.
struct Task {
  std::string name;
  // Begins the names of its findings' folders.
  std::string label;
  // A dump reads its own, and needs none.
  std::shared_ptr<const Module> module;
  std::shared_ptr<const StepSource> source;
  FittedInputs inputs;
  // If the user's do not fit this module, why not.
  std::string why_no_inputs;
};

struct ModuleRecord {
  std::string name;
  bool took_args = false;
  bool took_ranges = false;
  std::string why_no_inputs;
  // Without their modules and witnesses, which would add up to much memory.
  std::vector<StepResult> steps;
  // Replicas times partitions, as its header has them.
  int64_t devices = 1;
};

// Something that was not judged.
struct Gap {
  std::string module;
  std::string pass;
  std::string reason;
};

struct Record {
  // At best `inconclusive`, if something is left.
  Verdict Worst() const;

  std::vector<ModuleRecord> modules;
  Tally tally;
  // One for each step that is a finding, in order.
  std::vector<SavedFinding> findings;
  // What an interruption or an error left with no step at all.
  std::vector<Gap> left;
};

struct RecordOptions {
  // Each task has its own `given` and `ranges`. `on_pass` gets its name too.
  CheckOptions check;
  // The rows to start from.
  Tally tally;
  // Without one, no finding is saved.
  std::optional<std::filesystem::path> folder;
  // Sees each result while it still has its modules.
  std::function<void(const StepResult&)> on_result;
};

class Recorder {
 public:
  Recorder(std::vector<Task> tasks, RecordOptions options)
      : tasks_(std::move(tasks)),
        options_(std::move(options)),
        record_{.tally = options_.tally} {}

  // Checks each module. If a source fails, that is the error only while nothing
  // has been judged; later, the rest of that module is left.
  absl::Status Run();

  // Another thread may ask during Run. A finding that is still being explained
  // is then saved as it is.
  Record SoFar();

 private:
  absl::Status Run(Task& task);
  void Add(StepResult result);
  void Keep(StepResult result, std::optional<Finding> finding,
            Record& record) const;
  // Ends the record of the task in hand before its last step.
  void Abandon(std::string_view why, Record& record) const;

  std::vector<Task> tasks_;
  const RecordOptions options_;

  std::mutex mutex_;
  Record record_;
  // The task in hand, its options and its pass.
  size_t next_ = 0;
  OracleOptions oracle_;
  std::string pass_;
  // A finding that is being explained.
  std::optional<StepResult> unexplained_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_CHECK_RECORD_H_
