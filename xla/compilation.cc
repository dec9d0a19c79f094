#include "xla/compilation.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "audit/auditor.h"
#include "base/status_macros.h"
#include "hlo/text/printer.h"
#include "oracle/sampling/inputs.h"
#include "xla/codegen.h"
#include "xla/failures.h"
#include "xla/flatten.h"

namespace hlocheck::xla {
namespace {

using Dump = Request::Dump;

// The part at fault, when a compilation with every pass dumped has failed.
std::string FailedPart(const Reply& reply, const ParseLimits& limits) {
  if (reply.steps.empty()) return kImport;
  if (reply.failure->stage != "passes") return kCodegen;
  const std::string& running = reply.steps.back().next_pass;
  if (!running.empty() && running != "pipeline-end" &&
      !absl::StrContains(reply.failure->error, "hlo verifier"))
    return running;
  // Not every pass is followed by the verifier, so the last change of a valid
  // module is blamed.
  auto step = reply.steps.end() - 1;
  while (step != reply.steps.begin() &&
         (step->text == step[-1].text ||
          !Snapshot::Read(step[-1].text, "before", limits).validity.ok()))
    --step;
  return step->pass;
}

// Whether XLA took the module as valid, which shows in a pass that has run.
bool WasImported(const Reply& reply) {
  return std::ranges::any_of(reply.steps, [](const DumpedStep& step) {
    return step.pass != kImport && step.pass != "pipeline-start";
  });
}

class Compilation {
 public:
  Compilation(Worker& worker, const Pipeline& pipeline,
              std::shared_ptr<const Module> module, const Step& step,
              const CheckOptions& options)
      : worker_(worker),
        pipeline_(pipeline),
        step_(step),
        thorough_(options.thorough),
        options_(options.oracle),
        input_(Snapshot::Of(Flatten(std::move(module)))) {
    input_.text = PrintModule(*input_.written);
    for (Arguments& given : options_.given) given = LeavesOf(given);
  }

  absl::StatusOr<std::vector<StepResult>> Run() && {
    RETURN_IF_ERROR(step_.focus.empty() ? CheckAll() : CheckFocus());
    return std::move(results_);
  }

 private:
  bool Judges(std::string_view part) const {
    if (!step_.focus.empty()) return part == step_.focus;
    return absl::c_linear_search(pipeline_.judged, part);
  }

  absl::Status CheckAll() {
    // With neither end judged, the two say nothing of what lies between.
    const bool in_steps = thorough_ || (Judges(kCodegen) && !Judges(kImport));
    ASSIGN_OR_RETURN(Reply reply,
                     Compile(in_steps ? Dump::kChanges : Dump::kNothing,
                             in_steps && Judges(kCodegen)));
    if (reply.failure) return ExplainFailure(in_steps && Judges(kCodegen));

    StepResult whole =
        Auditor(input_, options_).Judge(Read(reply.last, "last"));
    if (whole.is_finding() && whole.judgement.difference)
      options_.given.push_back(whole.judgement.difference->witness);
    if (!in_steps && whole.is_finding()) {
      ASSIGN_OR_RETURN(reply, Compile(Dump::kChanges, /*with_code=*/false));
    }
    const Verdict worst = JudgeSteps(reply);
    if (whole.is_finding() && !reply.steps.empty() &&
        worst < Verdict::kUnspecified && !IsFinding(worst, options_.allowed)) {
      // Whatever later passes made of a harmless difference is harmless too.
      whole.judgement = {.verdict = std::max(worst, Verdict::kRounding),
                         .inputs = whole.judgement.inputs,
                         .set_aside = whole.judgement.set_aside};
    }
    if (!whole.is_finding() || !IsFinding(worst, options_.allowed))
      Add("", std::move(whole));
    if (!reply.results.empty()) JudgeTheCode(reply);
    if (!reply.steps.empty()) AddIdlePasses();
    return absl::OkStatus();
  }

  absl::Status CheckFocus() {
    const bool with_code = step_.focus == kCodegen;
    ASSIGN_OR_RETURN(
        const Reply reply,
        Compile(with_code ? Dump::kNothing : Dump::kChanges, with_code));
    if (reply.failure) return ExplainFailure(with_code);
    if (!reply.results.empty()) JudgeTheCode(reply);
    for (size_t i = 0; i < reply.steps.size(); ++i) {
      const DumpedStep& after = reply.steps[i];
      if (after.pass != step_.focus) continue;
      Snapshot before =
          i == 0 ? input_ : Read(reply.steps[i - 1].text, "before");
      if (before.validity.ok()) {
        Add(after.pass, Auditor(std::move(before), options_)
                            .Judge(Read(after.text, "after")));
      }
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Reply> Compile(Dump dump, bool with_code) {
    Request request = {.module = input_.text,
                       .dump = dump,
                       .disabled_passes = pipeline_.disabled,
                       .seconds = step_.command_limits.seconds};
    if (with_code && input_.unknowns.empty()) {
      code_inputs_ = InputsForCode(*input_.written, options_);
      request.inputs.emplace();
      for (const Arguments& input : code_inputs_)
        request.inputs->push_back(ToBuffers(input));
    }
    return worker_.Compile(request);
  }

  Snapshot Read(std::string text, std::string_view name) const {
    return Snapshot::Read(std::move(text), name, step_.parse_limits);
  }

  // Returns the worst verdict, even of a pass that was not asked about.
  Verdict JudgeSteps(Reply& reply) {
    Auditor auditor(input_, options_);
    Verdict worst = Verdict::kIdentical;
    for (DumpedStep& step : reply.steps) {
      if (step.text == auditor.latest().text) continue;
      StepResult result = auditor.Judge(Read(std::move(step.text), "after"));
      worst = std::max(worst, result.judgement.verdict);
      // The list has only the passes that a small module meets.
      if (Judges(step.pass) || (Judges(kImport) && Judges(kCodegen)))
        Add(step.pass, std::move(result));
    }
    return worst;
  }

  void JudgeTheCode(const Reply& reply) {
    const Snapshot last = Read(reply.last, "last");
    if (last.validity.ok())
      Add(kCodegen,
          JudgeCode(last.written, code_inputs_, reply.results, options_));
  }

  // Compiles again, so slowly that the last file dumped shows where it fails.
  absl::Status ExplainFailure(bool with_code) {
    ASSIGN_OR_RETURN(const Reply reply, Compile(Dump::kEveryPass, with_code));
    StepResult result = {.before = input_.written, .allowed = options_.allowed};
    std::string part;
    if (reply.failure) {
      result.output = {.failure = Classify(*reply.failure, WasImported(reply)),
                       .standard_error = reply.failure->error.empty()
                                             ? reply.failure->printed
                                             : reply.failure->error};
      if (result.output.failure->verdict == Verdict::kCrash)
        part = FailedPart(reply, step_.parse_limits);
    } else {
      result.output.failure = {.verdict = Verdict::kInconclusive,
                               .reason = "XLA failed once, but not again",
                               .obstacle = "a failure did not repeat"};
    }
    result.judgement = AsJudgement(*result.output.failure);
    Add(part, std::move(result));
    return absl::OkStatus();
  }

  // XLA dumps no pass that changes nothing.
  void AddIdlePasses() {
    for (const std::string& part : pipeline_.judged) {
      if (part != kCodegen &&
          std::ranges::count(results_, part, &StepResult::part) == 0)
        Add(part, {});
    }
  }

  void Add(std::string part, StepResult result) {
    result.step = &step_;
    result.part = std::move(part);
    result.compiled = input_.written;
    results_.push_back(std::move(result));
  }

  Worker& worker_;
  const Pipeline& pipeline_;
  const Step& step_;
  const bool thorough_;
  OracleOptions options_;
  Snapshot input_;
  std::vector<Arguments> code_inputs_;
  std::vector<StepResult> results_;
};

}  // namespace

absl::StatusOr<std::vector<StepResult>> CheckCompilation(
    Worker& worker, const Pipeline& pipeline,
    std::shared_ptr<const Module> module, const Step& step,
    const CheckOptions& options) {
  return Compilation(worker, pipeline, std::move(module), step, options).Run();
}

}  // namespace hlocheck::xla
