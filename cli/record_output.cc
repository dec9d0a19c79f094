#include "cli/record_output.h"

#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "check/cause.h"
#include "check/check.h"
#include "check/record.h"
#include "cli/interrupt.h"
#include "cli/outcome.h"
#include "cli/terminal.h"
#include "nlohmann/json.hpp"
#include "report/escape.h"

namespace hlocheck {
namespace {

// Of the modules that the inputs do not fit; a dump may have hundreds.
constexpr int64_t kMostMisfitsShown = 3;

// The step at which the module's result on the user's input moved most.
const StepResult* MostMoved(const ModuleRecord& module) {
  const StepResult* most = nullptr;
  for (const StepResult& result : module.steps) {
    const std::vector<ResultChange>& given = result.judgement.given;
    if (!given.empty() &&
        (most == nullptr ||
         MovedLess(most->judgement.given.front(), given.front())))
      most = &result;
  }
  return most;
}

std::string AccountOf(const ModuleRecord& module) {
  const StepResult* most = MostMoved(module);
  if (most == nullptr || !Moved(most->judgement.given.front())) {
    const int64_t unknown =
        absl::c_count_if(module.steps, [](const StepResult& result) {
          const Judgement& judgement = result.judgement;
          return judgement.given.empty() &&
                 !(judgement.proved &&
                   judgement.verdict == Verdict::kIdentical);
        });
    if (unknown == std::ssize(module.steps))
      return "no results on it were compared";
    return unknown == 0 ? "the result did not move"
                        : absl::StrCat(
                              "the result was not seen to move, but it was not "
                              "compared in ",
                              Counted(unknown, "step"));
  }
  const ResultChange& change = most->judgement.given.front();
  return absl::StrCat(
      most->step.pass.empty() ? "" : "in " + most->step.pass + ", ",
      ChangeToText(change));
}

std::vector<report::UnjudgedStep> NotJudgedIn(const Record& record) {
  std::vector<report::UnjudgedStep> gaps;
  for (const ModuleRecord& module : record.modules) {
    for (const StepResult& result : module.steps) {
      if (result.judgement.verdict == Verdict::kInconclusive)
        gaps.push_back({module.name, result.step.pass, result.judgement.reason,
                        result.step.file});
    }
  }
  for (const auto& [module, pass, reason] : record.left)
    gaps.push_back({module, pass, reason});
  return gaps;
}

}  // namespace

absl::StatusOr<ExitStatus> CheckAndShow(
    std::vector<Task> tasks, RecordOptions options,
    const std::function<ExitStatus(const Record&)>& show) {
  // Whichever thread shows the results holds it from then on.
  std::mutex terminal;
  std::optional<Progress> progress("checking");
  options.check.on_pass = [&](std::string_view place) {
    const std::lock_guard lock(terminal);
    progress->Set(std::string(place));
  };
  Recorder recorder(std::move(tasks), std::move(options));
  {
    const OnInterrupt on_interrupt([&] {
      const std::lock_guard lock(terminal);
      progress.reset();
      const ExitStatus status = show(recorder.SoFar());
      std::fflush(stdout);
      _exit(static_cast<int>(status));
    });
    RETURN_IF_ERROR(recorder.Run());
  }
  progress.reset();
  return show(recorder.SoFar());
}

ExitStatus ExitStatusFor(const Record& record, Verdict allowed) {
  return ExitStatusFor(record.Worst(), allowed, !record.findings.empty());
}

report::Facts FactsOf(const Record& record) {
  report::Facts facts = {.verdict = record.Worst(),
                         .counts = {.tally = record.tally},
                         .findings = record.findings};
  facts.unjudged = NotJudgedIn(record);
  facts.given = absl::StrSplit(InputsToText(record), '\n', absl::SkipEmpty());
  for (const ModuleRecord& module : record.modules) {
    for (const StepResult& result : module.steps)
      facts.unknowns.insert(result.judgement.unknowns.begin(),
                            result.judgement.unknowns.end());
    if (!module.why_no_inputs.empty()) {
      facts.caveats.insert(absl::StrCat("Your inputs do not fit ", module.name,
                                        ": only generated inputs were tried."));
    }
  }
  return facts;
}

Json ChangeToJson(const ResultChange& change) {
  return {
      {"output", change.output},
      {"index", std::vector<int64_t>(change.index.begin(), change.index.end())},
      {"before", change.before.ElementToString(0)},
      {"after", change.after.ElementToString(0)},
      {"became_nan", change.became_nan},
      {"became_infinite", change.became_infinite}};
}

std::string ChangeToText(const ResultChange& change) {
  std::string text = absl::StrCat(
      "output ", change.output,
      change.index.empty()
          ? ""
          : absl::StrCat("[", absl::StrJoin(change.index, ","), "]"),
      " went from ", change.before.ElementToString(0), " to ",
      change.after.ElementToString(0));
  if (change.became_nan > 0)
    absl::StrAppend(&text, "; ", Counted(change.became_nan, "element"),
                    " became NaN");
  if (change.became_infinite > 0)
    absl::StrAppend(&text, "; ", Counted(change.became_infinite, "element"),
                    " became infinite");
  return text;
}

void AddInputsToJson(const Record& record, Json& object) {
  for (const ModuleRecord& module : record.modules) {
    if (!module.why_no_inputs.empty()) {
      object["inputs_not_used_on"].push_back(
          {{"module", module.name}, {"reason", module.why_no_inputs}});
    }
    if (module.took_args || module.took_ranges)
      object["inputs_used_on"].push_back(module.name);
    if (!module.took_args) continue;
    if (!object.contains("given")) object["given"] = Json::array();
    if (const StepResult* most = MostMoved(module)) {
      Json change = ChangeToJson(most->judgement.given.front());
      change["module"] = module.name;
      if (!most->step.pass.empty()) change["pass"] = most->step.pass;
      object["given"].push_back(std::move(change));
    }
  }
}

std::string InputsToText(const Record& record) {
  std::string text;
  std::string misfits;
  int64_t misfit_count = 0;
  for (const ModuleRecord& module : record.modules) {
    if (module.took_args)
      absl::StrAppend(&text, "--args on ", module.name, ": ", AccountOf(module),
                      "\n");
    if (module.took_ranges)
      absl::StrAppend(&text, "--range bounds the inputs of ", module.name,
                      "\n");
    if (!module.why_no_inputs.empty() && ++misfit_count <= kMostMisfitsShown) {
      absl::StrAppend(&misfits, "your inputs were not used on ", module.name,
                      ": ", module.why_no_inputs, "\n");
    }
  }
  if (misfit_count > kMostMisfitsShown) {
    absl::StrAppend(&misfits, "nor on ",
                    Counted(misfit_count - kMostMisfitsShown, "other module"),
                    "\n");
  }
  return report::Printable(text + misfits);
}

Json NotJudgedToJson(const Record& record) {
  Json list = Json::array();
  for (const auto& [module, pass, reason, file] : NotJudgedIn(record))
    list.push_back({{"module", module}, {"pass", pass}, {"reason", reason}});
  return list;
}

}  // namespace hlocheck
