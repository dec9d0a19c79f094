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
#include "interpreter/devices/topology.h"
#include "oracle/verdict.h"
#include "xla/codegen.h"
#include "xla/devices.h"
#include "xla/failures.h"
#include "xla/flatten.h"
#include "xla/kernels.h"
#include "xla/worker.h"

namespace hlocheck::xla {
namespace {

using Dump = Request::Dump;
using Steps = absl::Span<const DumpedStep>;

// What a finding calls the module that a step left.
constexpr char kAfter[] = "after.hlo";
constexpr char kOnlyCublas[] = "--xla_gpu_enable_triton_gemm=false";
// Each takes about a tenth of a second to compile.
constexpr size_t kMostKernelsTried = 500;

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
              std::shared_ptr<const Module> module, Driver& driver,
              bool only_cublas)
      : worker_(worker),
        plan_(plan),
        driver_(driver),
        input_(ForDevices(Flatten(std::move(module)))),
        text_(PrintModule(*input_)),
        origin_(plan.origin),
        only_cublas_(only_cublas) {
    if (!only_cublas) return;
    auto origin = std::make_shared<Origin>(*origin_);
    absl::StrAppend(&origin->xla_flags, origin->xla_flags.empty() ? "" : " ",
                    kOnlyCublas);
    origin_ = std::move(origin);
  }

  // On a GPU the autotuner gives each product to Triton or to cuBLAS, whichever
  // is faster there. With none present, it takes Triton.
  bool ShouldTryCublas() const {
    return uses_triton_gemm_ && !has_finding_ &&
           !absl::StrContains(origin_->xla_flags, "enable_triton_gemm");
  }

  absl::Status Run() {
    driver_.Announce(kWhole);
    std::optional<NotJudged> refusal = WhyXlaCannotTake(*input_);
    if (!refusal) refusal = WhyXlaCannotSpread(*input_);
    if (refusal) {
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
    const bool needs_code = Judges(kCodegen) || Judges(kBufferAssignment);
    // With neither end judged, the two say nothing of what lies between.
    const bool in_steps =
        driver_.options().thorough || (needs_code && !Judges(kImport));
    if (in_steps && needs_code) PlanCode();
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
    // Across so many passes, which values correspond is only a guess.
    const bool is_a_guess = whole.judgement.region.has_value();
    const bool parts_account_for_it =
        !reply.steps.empty() && (worst < Verdict::kUnspecified || is_a_guess ||
                                 IsFinding(worst, whole.allowed));
    // The two ends may be too far apart to compare where each step is not.
    const bool parts_judge_it =
        !reply.steps.empty() && worst != Verdict::kInconclusive &&
        whole.judgement.verdict == Verdict::kInconclusive;
    if (whole.is_finding() ? !parts_account_for_it : !parts_judge_it)
      Report(std::move(whole));
    YieldAssignment(reply);
    YieldCode(reply);
    if (!reply.steps.empty()) YieldIdlePasses();
    return absl::OkStatus();
  }

  absl::Status RunOnly() {
    if (plan_.only == kCodegen || plan_.only == kBufferAssignment) PlanCode();
    ASSIGN_OR_RETURN(
        const Reply reply,
        Compile(plan_.only == kCodegen ? Dump::kNothing : Dump::kChanges));
    if (reply.failure) return ExplainFailure(/*in_steps=*/false);
    YieldAssignment(reply);
    YieldCode(reply);
    for (size_t i = 0; i < reply.steps.size(); ++i) {
      if (reply.steps[i].charged != plan_.only) continue;
      ModuleSeries series = Series();
      if (i > 0)
        series.Next("", reply.steps[i - 1].text, kAfter,
                    reply.steps[i - 1].layouts);
      Take(series.Next(plan_.only, reply.steps[i].text, kAfter,
                       reply.steps[i].layouts));
    }
    return absl::OkStatus();
  }

  void PlanCode() {
    if (!plan_.is_for_gpu) code_ = PlanRuns(*input_, driver_.options().oracle);
  }

  absl::StatusOr<Reply> Compile(Dump dump) {
    Request request = {.module = text_,
                       .dump = dump,
                       .disabled_passes = plan_.disabled,
                       .seconds = plan_.seconds,
                       .replicas = input_->header.attributes.replica_count,
                       .partitions = input_->header.attributes.num_partitions,
                       .only_cublas = only_cublas_};
    if (code_ && code_->ok()) {
      request.inputs.emplace();
      for (const Executed::Run& run : (*code_)->runs) {
        ASSIGN_OR_RETURN(request.inputs->emplace_back(),
                         BuffersByDevice(run.input, *input_));
      }
    }
    ASSIGN_OR_RETURN(Reply reply, worker_.Compile(request));
    if (!reply.steps.empty()) reply.steps.front().charged = kImport;
    uses_triton_gemm_ =
        plan_.is_for_gpu && absl::StrContains(reply.last, "gemm_fusion");
    return reply;
  }

  ModuleSeries Series() const { return {input_, text_, plan_.parse_limits}; }

  // Returns the worst verdict, even of a pass that was not asked about.
  Verdict YieldPasses(Steps steps) {
    ModuleSeries series = Series();
    Verdict worst = Verdict::kIdentical;
    for (const DumpedStep& dumped : steps) {
      Step step =
          series.Next(dumped.charged, dumped.text, kAfter, dumped.layouts);
      if (std::holds_alternative<Unchanged>(step.outcome)) continue;
      driver_.Announce(step.pass);
      StepResult result = driver_.Judge(Complete(std::move(step)));
      worst = std::max(worst, result.judgement.verdict);
      if (!Judges(dumped.charged)) continue;
      reported_.insert(dumped.charged);
      Report(std::move(result));
    }
    return worst;
  }

  // It is dumped only where code is generated.
  void YieldAssignment(const Reply& reply) {
    if (reply.buffer_assignment.empty() || !Judges(kBufferAssignment)) return;
    const absl::StatusOr<std::shared_ptr<const Module>> last =
        ParseAndVerify(reply.assigned, kAfter, plan_.parse_limits);
    if (!last.ok()) {
      return Yield(
          kBufferAssignment,
          NotJudged{"XLA's last module is not valid", "an invalid input"});
    }
    Take({.pass = kBufferAssignment,
          .before = *last,
          .outcome = Assigned{reply.buffer_assignment}});
  }

  void YieldCode(const Reply& reply) {
    if (!code_ || !Judges(kCodegen)) return;
    driver_.Announce(kCodegen);
    if (!code_->ok()) return SkipCode(code_->status().message());
    absl::StatusOr<std::shared_ptr<const Module>> last =
        ParseAndVerify(reply.last, kAfter, plan_.parse_limits);
    if (!last.ok()) return SkipCode("XLA's last module is not valid");
    Outcome outcome = WithResults(**std::move(code_), reply.results, **last);
    StepResult result = driver_.Judge(Complete(
        {.pass = kCodegen, .before = *last, .outcome = std::move(outcome)}));
    if (result.is_finding() && result.changed() && !devices::HasDevices(**last))
      NameKernel(result);
    Report(std::move(result));
  }

  // Compiles each kernel alone, until one is wrong on the operands that it has
  // in the run that went wrong.
  void NameKernel(StepResult& whole) {
    Executed& executed = std::get<Executed>(whole.step.outcome);
    const OracleOptions& options = driver_.options().oracle;
    std::vector<Kernel> kernels = KernelsOf(
        *whole.step.before, executed.runs.front().input, options.interpreter);
    if (kernels.size() == 1) {
      executed.kernel = kernels[0].name;
      return;
    }
    if (kernels.size() > kMostKernelsTried) kernels.resize(kMostKernelsTried);
    for (const Kernel& kernel : kernels) {
      Request request = {.module = PrintModule(*kernel.module),
                         .inputs = std::vector<Buffers>(),
                         .seconds = plan_.seconds,
                         .verbatim = true};
      Executed planned = {.kernel = kernel.name};
      for (const Arguments& input : kernel.inputs) {
        request.inputs->push_back(ToBuffers(input));
        planned.runs.push_back({.input = input});
      }
      const absl::StatusOr<Reply> reply = worker_.Compile(request);
      if (!reply.ok() || reply->failure) continue;
      StepResult alone = driver_.Judge(
          Complete({.pass = kCodegen,
                    .before = kernel.module,
                    .outcome = WithResults(std::move(planned), reply->results,
                                           *kernel.module)}));
      if (alone.judgement.verdict != whole.judgement.verdict) continue;
      executed.kernel = kernel.name;
      if (plan_.cuts_to_kernel) {
        alone.judgement.given = std::move(whole.judgement.given);
        whole = std::move(alone);
      }
      return;
    }
  }

  void SkipCode(std::string_view why) {
    Yield(kCodegen, NotJudged{absl::StrCat("the code was not judged: ", why),
                              "the code was not run"});
  }

  // XLA dumps no pass that changes nothing.
  void YieldIdlePasses() {
    for (const std::string& part : plan_.judged) {
      if (part != kCodegen && part != kBufferAssignment &&
          !reported_.contains(part))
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
    Take({.pass = is_crash || culprit.part == kCodegen ? culprit.part : kWhole,
          .before = input_,
          .outcome = std::move(outcome),
          .standard_error =
              failure.error.empty() ? failure.printed : failure.error});
    return absl::OkStatus();
  }

  void Yield(std::string part, Outcome outcome) {
    Take({.pass = std::move(part),
          .before = input_,
          .outcome = std::move(outcome)});
  }

  void Take(Step step) { Report(driver_.Judge(Complete(std::move(step)))); }

  void Report(StepResult result) {
    has_finding_ |= result.is_finding();
    driver_.Report(std::move(result));
  }

  Step Complete(Step step) const {
    step.origin = origin_;
    step.compiled = input_;
    return step;
  }

  Worker& worker_;
  const CompilationPlan& plan_;
  Driver& driver_;
  const std::shared_ptr<const Module> input_;
  const std::string text_;
  std::shared_ptr<const Origin> origin_;
  const bool only_cublas_;
  bool uses_triton_gemm_ = false;
  bool has_finding_ = false;
  // Nothing, unless the code is to be judged.
  std::optional<absl::StatusOr<Executed>> code_;
  std::set<std::string> reported_;
};

}  // namespace

absl::Status Compile(Worker& worker, const CompilationPlan& plan,
                     std::shared_ptr<const Module> module, Driver& driver) {
  Compilation first(worker, plan, module, driver, /*only_cublas=*/false);
  RETURN_IF_ERROR(first.Run());
  if (!first.ShouldTryCublas()) return absl::OkStatus();
  return Compilation(worker, plan, std::move(module), driver,
                     /*only_cublas=*/true)
      .Run();
}

}  // namespace hlocheck::xla
