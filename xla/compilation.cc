#include "xla/compilation.h"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "audit/dump_names.h"
#include "audit/series.h"
#include "base/status_macros.h"
#include "check/check.h"
#include "check/step.h"
#include "hlo/module.h"
#include "hlo/text/load.h"
#include "hlo/text/printer.h"
#include "oracle/verdict.h"
#include "xla/codegen.h"
#include "xla/failures.h"
#include "xla/flatten.h"
#include "xla/worker.h"

namespace hlocheck::xla {
namespace {

using Dump = Request::Dump;
using Steps = absl::Span<const DumpedStep>;

// What a finding calls the module that a step left.
constexpr char kAfter[] = "after.hlo";

// The part at fault, and how many of the dumped steps came before it.
struct Culprit {
  std::string part;
  size_t steps_before = 0;
};

// `reply` is of a compilation that failed, with every pass dumped.
Culprit CulpritOf(const Reply& reply, const ParseLimits& limits) {
  const Steps steps = reply.steps;
  if (steps.empty()) return {kImport};
  if (reply.failure->stage != "passes") return {kCodegen, steps.size()};
  const std::string& running = steps.back().name.next_pass;
  if (!running.empty() && running != kPipelineEnd &&
      !absl::StrContains(reply.failure->error, "hlo verifier"))
    return {running, steps.size()};
  // Not every pass is followed by the verifier, so the last change of a valid
  // module is blamed.
  size_t k = steps.size() - 1;
  while (k > 0 && (steps[k].text == steps[k - 1].text ||
                   !ParseAndVerify(steps[k - 1].text, kAfter, limits).ok()))
    --k;
  return {steps[k].charged, k};
}

// Whether XLA took the module as valid, which shows in a pass that has run.
bool WasImported(const Reply& reply) {
  return std::ranges::any_of(reply.steps, [](const DumpedStep& step) {
    return step.name.is_step() && step.name.pass != kPipelineStart;
  });
}

class Compilation {
 public:
  Compilation(Worker& worker, const CompilationPlan& plan,
              std::shared_ptr<const Module> module, Driver& driver)
      : worker_(worker),
        plan_(plan),
        driver_(driver),
        input_(Flatten(std::move(module))),
        text_(PrintModule(*input_)) {}

  absl::Status Run() {
    driver_.Announce(kWhole);
    if (std::optional<NotJudged> refusal = WhyXlaCannotTake(*input_)) {
      Yield(kWhole, *std::move(refusal));
      return absl::OkStatus();
    }
    return plan_.only.empty() ? RunAll() : RunOnly();
  }

 private:
  bool Judges(std::string_view part) const {
    if (!plan_.only.empty()) return part == plan_.only;
    // The list has only the passes that a small module meets.
    return IsPlanned(part) || (IsPlanned(kImport) && IsPlanned(kCodegen));
  }
  bool IsPlanned(std::string_view part) const {
    return absl::c_linear_search(plan_.judged, part);
  }

  absl::Status RunAll() {
    // With neither end judged, the two say nothing of what lies between.
    const bool in_steps =
        driver_.options().thorough || (Judges(kCodegen) && !Judges(kImport));
    if (in_steps && Judges(kCodegen)) PlanCode();
    ASSIGN_OR_RETURN(Reply reply,
                     Compile(in_steps ? Dump::kChanges : Dump::kNothing));
    if (reply.failure) return ExplainFailure(in_steps);

    StepResult whole =
        driver_.Judge(Complete(Series().Next(kWhole, reply.last, kAfter)));
    if (whole.is_finding()) {
      if (whole.judgement.difference && !whole.judgement.region)
        driver_.AlsoTry(whole.judgement.difference->witness);
      if (!in_steps) {
        ASSIGN_OR_RETURN(reply, Compile(Dump::kChanges));
      }
    }
    const Verdict worst = YieldPasses(reply.steps);
    // Either a part is to blame, or later passes have only enlarged a harmless
    // difference. Its own steps then speak for the compilation.
    const bool parts_account_for_it =
        !reply.steps.empty() &&
        (worst < Verdict::kUnspecified || IsFinding(worst, whole.allowed));
    if (!whole.is_finding() || !parts_account_for_it)
      driver_.Report(std::move(whole));
    YieldCode(reply);
    if (!reply.steps.empty()) YieldIdlePasses();
    return absl::OkStatus();
  }

  absl::Status RunOnly() {
    if (plan_.only == kCodegen) PlanCode();
    ASSIGN_OR_RETURN(const Reply reply,
                     Compile(code_ ? Dump::kNothing : Dump::kChanges));
    if (reply.failure) return ExplainFailure(/*in_steps=*/false);
    YieldCode(reply);
    for (size_t i = 0; i < reply.steps.size(); ++i) {
      if (reply.steps[i].charged != plan_.only) continue;
      ModuleSeries series = Series();
      if (i > 0) series.Next("", reply.steps[i - 1].text, kAfter);
      driver_.Take(
          Complete(series.Next(plan_.only, reply.steps[i].text, kAfter)));
    }
    return absl::OkStatus();
  }

  void PlanCode() { code_ = PlanRuns(*input_, driver_.options().oracle); }

  absl::StatusOr<Reply> Compile(Dump dump) {
    Request request = {.module = text_,
                       .dump = dump,
                       .disabled_passes = plan_.disabled,
                       .seconds = plan_.seconds};
    if (code_ && code_->ok()) {
      request.inputs.emplace();
      for (const Executed::Run& run : (*code_)->runs)
        request.inputs->push_back(ToBuffers(run.input));
    }
    ASSIGN_OR_RETURN(Reply reply, worker_.Compile(request));
    if (!reply.steps.empty()) reply.steps.front().charged = kImport;
    return reply;
  }

  ModuleSeries Series() const { return {input_, text_, plan_.parse_limits}; }

  // Returns the worst verdict, even of a pass that was not asked about.
  Verdict YieldPasses(Steps steps) {
    ModuleSeries series = Series();
    Verdict worst = Verdict::kIdentical;
    for (const DumpedStep& dumped : steps) {
      Step step = series.Next(dumped.charged, dumped.text, kAfter);
      if (std::holds_alternative<Unchanged>(step.outcome)) continue;
      driver_.Announce(step.pass);
      StepResult result = driver_.Judge(Complete(std::move(step)));
      worst = std::max(worst, result.judgement.verdict);
      if (!Judges(dumped.charged)) continue;
      reported_.insert(dumped.charged);
      driver_.Report(std::move(result));
    }
    return worst;
  }

  void YieldCode(const Reply& reply) {
    if (!code_) return;
    driver_.Announce(kCodegen);
    if (!code_->ok()) return SkipCode(code_->status().message());
    absl::StatusOr<std::shared_ptr<const Module>> last =
        ParseAndVerify(reply.last, kAfter, plan_.parse_limits);
    if (!last.ok()) return SkipCode("XLA's last module is not valid");
    Outcome outcome = WithResults(**std::move(code_), reply.results, **last);
    driver_.Take(Complete(
        {.pass = kCodegen, .before = *last, .outcome = std::move(outcome)}));
  }

  void SkipCode(std::string_view why) {
    Yield(kCodegen, NotJudged{absl::StrCat("the code was not judged: ", why),
                              "the code was not run"});
  }

  // XLA dumps no pass that changes nothing.
  void YieldIdlePasses() {
    for (const std::string& part : plan_.judged) {
      if (part != kCodegen && !reported_.contains(part))
        Yield(part, Unchanged());
    }
  }

  // Compiles again, so slowly that the last file dumped shows where it fails.
  // With `in_steps`, the passes that ran before that are judged too.
  absl::Status ExplainFailure(bool in_steps) {
    ASSIGN_OR_RETURN(const Reply reply, Compile(Dump::kEveryPass));
    if (!reply.failure) {
      Yield(kWhole, NotJudged{"XLA failed once, but not again",
                              "a failure did not repeat"});
      return absl::OkStatus();
    }
    const Failure& failure = *reply.failure;
    const Culprit culprit = CulpritOf(reply, plan_.parse_limits);
    if (in_steps && WasImported(reply))
      YieldPasses(Steps(reply.steps).first(culprit.steps_before));
    Outcome outcome = Classify(failure, WasImported(reply), *input_);
    const bool is_crash = std::holds_alternative<Crashed>(outcome);
    driver_.Take(Complete(
        {.pass = is_crash || culprit.part == kCodegen ? culprit.part : kWhole,
         .before = input_,
         .outcome = std::move(outcome),
         .standard_error =
             failure.error.empty() ? failure.printed : failure.error}));
    return absl::OkStatus();
  }

  void Yield(std::string part, Outcome outcome) {
    driver_.Take(Complete({.pass = std::move(part),
                           .before = input_,
                           .outcome = std::move(outcome)}));
  }

  Step Complete(Step step) const {
    step.origin = plan_.origin;
    step.compiled = input_;
    return step;
  }

  Worker& worker_;
  const CompilationPlan& plan_;
  Driver& driver_;
  const std::shared_ptr<const Module> input_;
  const std::string text_;
  // Nothing, unless the code is to be judged.
  std::optional<absl::StatusOr<Executed>> code_;
  std::set<std::string> reported_;
};

}  // namespace

absl::Status Compile(Worker& worker, const CompilationPlan& plan,
                     std::shared_ptr<const Module> module, Driver& driver) {
  return Compilation(worker, plan, std::move(module), driver).Run();
}

}  // namespace hlocheck::xla
