#include "check/record.h"

#include <algorithm>
#include <filesystem>
#include <mutex>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "check/blame.h"
#include "check/check.h"
#include "check/given.h"
#include "check/step.h"
#include "check/tally.h"
#include "finding/finding.h"
#include "finding/folder.h"
#include "interpreter/interpreter.h"
#include "interpreter/work.h"
#include "oracle/oracle.h"
#include "oracle/verdict.h"

namespace hlocheck {
namespace {

constexpr char kEveryPass[] = "all passes";

// A proof needs no evaluation, so none is made for the account alone if it
// would take more than about a second.
constexpr double kMostWorkForAnAccount = 1e9;

// What becomes of the user's input in a step that is proved to change nothing.
std::vector<ResultChange> AccountOfProved(const Module& module,
                                          const OracleOptions& options) {
  const std::optional<Arguments> input = Regroup(options.given.front(), module);
  if (!input || EstimateWork(module) > kMostWorkForAnAccount) return {};
  const absl::StatusOr<Literal> result =
      Evaluate(module, *input, options.interpreter);
  if (!result.ok()) return {};
  return JudgeResult(module, *input, *result, options).given;
}

void DropModules(StepResult& result) {
  Step& step = result.step;
  step.before = step.compiled = nullptr;
  step.rerun = nullptr;
  if (result.changed()) step.outcome = Rewritten();
  result.judgement.difference.reset();
  result.judgement.region.reset();
}

std::string FolderLabel(const Task& task, const Step& step) {
  const bool is_command =
      step.origin != nullptr && step.origin->kind == Origin::Kind::kCommand;
  const std::string_view pass =
      is_command ? std::string_view("command") : step.pass;
  return absl::StrCat(task.label, task.label.empty() || pass.empty() ? "" : "-",
                      pass);
}

}  // namespace

Verdict Record::Worst() const {
  return std::max(tally.Worst(),
                  left.empty() ? Verdict::kIdentical : Verdict::kInconclusive);
}

absl::Status Recorder::Run() {
  for (Task& task : tasks_) {
    absl::Status status;
    try {
      status = Run(task);
      if (!status.ok() && next_ == 0 && record_.modules.back().steps.empty())
        return status;
    } catch (const std::bad_alloc&) {
      status = absl::ResourceExhaustedError("out of memory");
    }
    const std::lock_guard lock(mutex_);
    if (!status.ok()) Abandon(status.message(), record_);
    unexplained_.reset();
    ++next_;
  }
  return absl::OkStatus();
}

absl::Status Recorder::Run(Task& task) {
  CheckOptions options = options_.check;
  options.oracle.given = std::move(task.inputs.given);
  options.oracle.ranges = task.inputs.ranges;
  options.on_pass = [&](std::string_view pass) {
    if (options_.check.on_pass)
      options_.check.on_pass(absl::StrCat(task.name, ": ", pass));
    const std::lock_guard lock(mutex_);
    pass_ = pass;
  };
  {
    const std::lock_guard lock(mutex_);
    record_.modules.push_back({task.name, !options.oracle.given.empty(),
                               !options.oracle.ranges.empty(),
                               task.why_no_inputs});
    oracle_ = options.oracle;
    pass_.clear();
  }
  Driver driver(std::move(options),
                [this](StepResult result) { Add(std::move(result)); });
  return task.source->Run(std::move(task.module), driver);
}

void Recorder::Add(StepResult result) {
  // Once is enough. This thread alone writes to the record.
  Judgement& judgement = result.judgement;
  if (record_.modules.back().steps.empty() && !oracle_.given.empty() &&
      result.step.before != nullptr && judgement.proved &&
      judgement.verdict == Verdict::kIdentical && judgement.given.empty()) {
    judgement.given = AccountOfProved(*result.step.before, oracle_);
  }
  std::optional<Finding> finding;
  if (result.is_finding()) {
    {
      const std::lock_guard lock(mutex_);
      unexplained_ = result;
    }
    finding = MakeFinding(result, oracle_);
  }
  if (options_.on_result) options_.on_result(result);
  const std::lock_guard lock(mutex_);
  unexplained_.reset();
  if (const auto& module = result.step.before) {
    const ModuleAttributes& header = module->header.attributes;
    // The product of two counts that a file gave might overflow.
    constexpr int64_t kMost = int64_t{1} << 31;
    record_.modules.back().devices = std::min(header.replica_count, kMost) *
                                     std::min(header.num_partitions, kMost);
  }
  Keep(std::move(result), std::move(finding), record_);
}

void Recorder::Keep(StepResult result, std::optional<Finding> finding,
                    Record& record) const {
  if (finding) {
    record.findings.push_back(
        options_.folder ? SaveFinding(*std::move(finding), *options_.folder,
                                      FolderLabel(tasks_[next_], result.step))
                        : SavedFinding{*std::move(finding)});
  }
  DropModules(result);
  record.modules.back().steps.push_back(std::move(result));
}

void Recorder::Abandon(std::string_view why, Record& record) const {
  if (unexplained_)
    Keep(*unexplained_, UnexplainedFinding(*unexplained_, oracle_), record);
  record.left.push_back(
      {tasks_[next_].name,
       pass_.empty() ? kEveryPass : absl::StrCat("passes from ", pass_),
       std::string(why)});
}

Record Recorder::SoFar() {
  constexpr char kWhy[] = "interrupted";
  const std::lock_guard lock(mutex_);
  Record record = record_;
  if (next_ < record.modules.size()) Abandon(kWhy, record);
  for (size_t k = record.modules.size(); k < tasks_.size(); ++k)
    record.left.push_back({tasks_[k].name, kEveryPass, kWhy});
  for (const ModuleRecord& module : record.modules)
    record.tally.Add(module.steps);
  return record;
}

}  // namespace hlocheck
