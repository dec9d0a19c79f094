#include "xla/xla.h"

#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "audit/dump_names.h"
#include "base/status_macros.h"
#include "check/check.h"
#include "check/step.h"
#include "xla/compilation.h"
#include "xla/targets.h"
#include "xla/worker.h"

namespace hlocheck::xla {
namespace {

// The pass that calls the worker back, to stop before code generation.
constexpr char kHook[] = "apply-xla-transforms";

// A module with partitions cannot do without them.
constexpr const char* kPassesOfShardings[] = {
    "shardy-xla", "sharding-propagation", "spmd-partitioning"};

// In the order in which they first run.
absl::StatusOr<std::vector<std::string>> ListParts(Worker& worker) {
  ASSIGN_OR_RETURN(
      const Reply reply,
      worker.Compile(
          {.module = "HloModule m\nENTRY e { ROOT x = f32[] parameter(0) }",
           .dump = Request::Dump::kEveryPass,
           .inputs = std::vector<Buffers>()}));
  worker.HangUp();
  if (const auto& failure = reply.failure) {
    return absl::FailedPreconditionError(absl::StrCat(
        "XLA cannot compile even the simplest module: ", failure->error,
        failure->death, "\n", failure->printed));
  }
  std::set<std::string> seen = {kPipelineStart, kHook, ""};
  for (const DumpedStep& step : reply.steps) seen.insert(step.name.pipeline);
  std::vector<std::string> parts = {kImport};
  // That module has one device, so it does not meet these.
  for (const char* pass : kPassesOfShardings) {
    if (seen.insert(pass).second) parts.emplace_back(pass);
  }
  for (const DumpedStep& step : reply.steps) {
    const std::string& part =
        step.charged == kScheduler ? step.charged : step.name.pass;
    if (seen.insert(part).second) parts.push_back(part);
  }
  parts.emplace_back(kBufferAssignment);
  parts.emplace_back(kCodegen);
  return parts;
}

CompilationPlan Narrow(const std::vector<std::string>& parts,
                       const XlaOptions& options) {
  const std::vector<std::string>& chosen = options.chosen;
  if (chosen.empty()) return {parts};
  CompilationPlan plan;
  // A GPU's code is always generated.
  const bool needs_all = options.target != kCpu ||
                         absl::c_linear_search(chosen, kCodegen) ||
                         absl::c_linear_search(chosen, kBufferAssignment);
  for (const std::string& part : parts) {
    if (absl::c_linear_search(chosen, part)) {
      plan.judged.push_back(part);
    } else if (!needs_all && !absl::c_linear_search(kPassesOfShardings, part)) {
      plan.disabled.push_back(part);
    }
  }
  return plan;
}

Origin OriginOf(const Worker& worker, const XlaOptions& options) {
  Origin origin = {
      .kind = Origin::Kind::kCompiler,
      .compiler = absl::StrCat(
          "XLA ", options.target == kCpu ? "CPU" : "GPU for " + options.target,
          " of jaxlib ", worker.version(),
          worker.flags().empty() ? "" : ", XLA_FLAGS=", worker.flags()),
      .compiler_passes = absl::StrJoin(options.chosen, ","),
      .xla_flags = worker.flags(),
      .flags = TimeoutFlag(options.seconds)};
  if (!options.python.empty())
    origin.flags.insert(origin.flags.end(), {"--python", options.python});
  if (options.target != kCpu)
    origin.flags.insert(origin.flags.end(), {"--target", options.target});
  return origin;
}

class Xla : public Pipeline {
 public:
  Xla(std::shared_ptr<Worker> worker, XlaOptions options, CompilationPlan plan)
      : worker_(std::move(worker)),
        options_(std::move(options)),
        plan_(std::move(plan)) {
    plan_.seconds = options_.seconds;
    plan_.parse_limits = options_.parse_limits;
    plan_.is_for_gpu = options_.target != kCpu;
    plan_.cuts_to_kernel = options_.cuts_to_kernel;
    plan_.origin = std::make_shared<Origin>(OriginOf(*worker_, options_));
  }

  absl::Status Run(std::shared_ptr<const Module> module,
                   Driver& driver) const override {
    return Compile(*worker_, plan_, std::move(module), driver);
  }

  const Origin& origin() const override { return *plan_.origin; }

  std::vector<PlannedPass> Passes() const override {
    std::vector<PlannedPass> passes = {{kWhole}};
    for (const std::string& part : plan_.judged) passes.push_back({part});
    return passes;
  }

  std::map<std::string, std::string> Settings() const override {
    return {{"--xla", origin().compiler},
            {"--passes", origin().compiler_passes}};
  }

  std::shared_ptr<const Pipeline> Only(std::string_view pass) const override {
    CompilationPlan plan = plan_;
    plan.only = pass == kWhole ? "" : pass;
    return std::make_shared<Xla>(worker_, options_, std::move(plan));
  }

  std::shared_ptr<const Pipeline> Guarded(double seconds) const override {
    XlaOptions options = options_;
    options.seconds = seconds;
    return std::make_shared<Xla>(worker_, std::move(options), plan_);
  }

 private:
  std::shared_ptr<Worker> worker_;
  XlaOptions options_;
  CompilationPlan plan_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<const Pipeline>> StartXla(
    const XlaOptions& options, std::vector<std::string>& all_parts) {
  ASSIGN_OR_RETURN(const std::string gpu, DescribeTarget(options.target));
  if (!gpu.empty() && absl::c_linear_search(options.chosen, kCodegen)) {
    return absl::InvalidArgumentError(
        "a GPU's code is not run, so codegen cannot be judged");
  }
  ASSIGN_OR_RETURN(std::unique_ptr<Worker> worker,
                   Worker::Start(options.python, gpu));
  ASSIGN_OR_RETURN(all_parts, ListParts(*worker));
  return std::make_shared<Xla>(std::move(worker), options,
                               Narrow(all_parts, options));
}

}  // namespace hlocheck::xla
