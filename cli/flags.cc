#include "cli/flags.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "base/status_macros.h"
#include "check/pipeline.h"
#include "cli/flag_set.h"
#include "cli/suggest.h"
#include "oracle/verdict.h"
#include "passes/pass.h"
#include "passes/registry.h"
#include "xla/xla.h"

namespace hlocheck {
namespace {

constexpr std::string_view kDefaultPipelineName = "default";

absl::Status UnknownPass(std::string_view name) {
  std::vector<std::string_view> known = {kDefaultPipelineName};
  for (const Pass* pass : AllPasses()) known.push_back(pass->name);
  return UnknownName("pass", name, known, "`hlocheck passes` lists them");
}

absl::Status CheckRulesExist(absl::Span<const std::string> names) {
  std::vector<std::string_view> known;
  for (const Pass* pass : AllPasses()) {
    for (const RuleInfo& rule : pass->rules) known.push_back(rule.name);
  }
  for (const std::string& name : names) {
    if (!absl::c_linear_search(known, name)) {
      return UnknownName("rule", name, known,
                         "`hlocheck passes --rules` lists them");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const Pipeline>> MakeXla(
    const StepFlags& flags, const ParseLimits& limits) {
  std::vector<std::string> parts;
  ASSIGN_OR_RETURN(std::shared_ptr<const Pipeline> pipeline,
                   xla::StartXla({flags.python, flags.passes,
                                  flags.command_limits.seconds, limits},
                                 parts));
  for (const std::string& name : flags.passes) {
    if (!absl::c_linear_search(parts, name))
      return UnknownName(
          "pass of XLA", name,
          std::vector<std::string_view>(parts.begin(), parts.end()));
  }
  return pipeline;
}

// One of the verdicts up to `worst`, by name.
Flag::Parsed VerdictUpTo(Verdict worst, std::function<void(Verdict)> take) {
  return {[worst, take = std::move(take)](const std::string& text) {
    std::vector<std::string_view> known;
    for (int v = 0; v <= static_cast<int>(worst); ++v) {
      known.push_back(Name(static_cast<Verdict>(v)));
      if (known.back() != text) continue;
      take(static_cast<Verdict>(v));
      return absl::OkStatus();
    }
    return UnknownName("choice", text, known);
  }};
}

}  // namespace

void AddModule(FlagSet& set, std::string& file) {
  set.Add({.name = "module",
           .value = &file,
           .help = "An HLO text file; - is standard input",
           .required = true,
           .is_input = true});
}

void AddArgs(FlagSet& set, std::vector<std::string>& files) {
  set.Add({.name = "--args",
           .value = &files,
           .kind = "FILE",
           .help = "An input: .npy files in order, or one .npz with arg0, ... "
                   "or the parameters' names",
           .is_input = true});
}

void AddSeed(FlagSet& set, uint64_t& seed) {
  set.Add({.name = "--seed",
           .value = Flag::Number{&seed, 0},
           .help = "The same seed gives the same results"});
}

void AddJobs(FlagSet& set, int& jobs) {
  jobs = static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
  set.Add({.name = "--jobs",
           .value = Flag::Number{&jobs, 1},
           .help = "Cores to use; results do not depend on it"});
}

void AddFindingsFolder(FlagSet& set, std::string& folder) {
  set.Add({.name = "--out",
           .value = &folder,
           .kind = "DIR",
           .help = "Where findings go",
           .shown_default = "hlocheck-findings",
           .is_input = true});
}

void AddParseLimits(FlagSet& set, ParseLimits& limits) {
  set.Add({.name = "--max-file-bytes",
           .value = Flag::Bytes{&limits.max_file_bytes},
           .help = "The size of a module's text",
           .is_limit = true});
  set.Add({.name = "--max-constant-bytes",
           .value = Flag::Bytes{&limits.max_constant_bytes},
           .help = "The memory of a module's constants",
           .is_limit = true});
  set.Add({.name = "--max-nesting",
           .value = Flag::Number{&limits.max_nesting, 1},
           .help = "The depth of tuples and nested operands",
           .is_limit = true});
}

void AddEvaluationLimits(FlagSet& set, EvaluationLimits& limits) {
  set.Add({.name = "--max-bytes",
           .value = Flag::Bytes{&limits.max_bytes},
           .help = "The memory of one evaluation",
           .is_limit = true});
  set.Add({.name = "--max-loop-trips",
           .value = Flag::Number{&limits.max_loop_trips, 0},
           .help = "The trips of all loops in one evaluation",
           .is_limit = true});
  set.Add({.name = "--max-work",
           .value = Flag::Number{&limits.max_work, 0},
           .help = "The operations on elements in one evaluation",
           .is_limit = true});
}

void AddAllow(FlagSet& set, Verdict& allowed) {
  const auto allow = [&allowed](Verdict worst) { allowed = worst; };
  set.Add({.name = "--allow",
           .value = VerdictUpTo(Verdict::kCrash, allow),
           .kind = "VERDICT",
           .help = "The worst verdict that is harmless",
           .shown_default = std::string(Name(allowed))});
}

void AddOracleFlags(FlagSet& set, OracleOptions& options) {
  AddSeed(set, options.seed);
  set.Add(
      {.name = "--inputs",
       .value = Flag::Number{&options.inputs, 0},
       .help = "Inputs to generate; by default, as many as suit the module"});
  AddAllow(set, options.allowed);
  AddEvaluationLimits(set, options.interpreter.limits);
}

void AddPassFlags(FlagSet& set, std::vector<std::string>& passes,
                  PassOptions& options) {
  set.Add(
      {.name = "--passes",
       .value = Flag::List{&passes},
       .help = "Built-in passes, in order; `default` is the whole pipeline"});
  set.Add({.name = "--disable-rules",
           .value = Flag::List{&options.disabled_rules},
           .help = "Switch off these rules"});
  const auto set_weakest = [&options](Verdict verdict) {
    for (const Guarantee guarantee :
         {Guarantee::kIdentical, Guarantee::kRounding}) {
      if (AsVerdict(guarantee) == verdict) options.weakest = guarantee;
    }
  };
  set.Add({.name = "--guarantee",
           .value = VerdictUpTo(Verdict::kSpecialValues, set_weakest),
           .kind = "VERDICT",
           .help = "Switch off the rules that promise less than this"});
}

void AddStepFlags(FlagSet& set, StepFlags& flags) {
  AddPassFlags(set, flags.passes, flags.pass_options);
  set.Add({.name = "--pass-cmd",
           .value = &flags.command,
           .kind = "CMD",
           .help = "A pass as a shell command, from standard input to standard "
                   "output; {} stands for a file that holds the module",
           .excludes = {"--passes", "--disable-rules", "--guarantee"}});
  set.Add({.name = "--xla",
           .value = &flags.xla,
           .help = "Run XLA's CPU compiler, from jaxlib; --passes then names "
                   "its passes",
           .excludes = {"--pass-cmd", "--disable-rules", "--guarantee"}});
  set.Add({.name = "--python",
           .value = &flags.python,
           .kind = "PATH",
           .help = "A Python that has jaxlib",
           .shown_default = "python3",
           .needs = {"--xla"}});
  set.Add({.name = "--pass-timeout",
           .value = Flag::Number{&flags.command_limits.seconds, 0.001},
           .help = "The seconds for one run of a pass, or of XLA",
           .is_limit = true});
  set.Add({.name = "--max-pass-output",
           .value = Flag::Bytes{&flags.command_limits.max_output_bytes},
           .help = "The output of one run of --pass-cmd",
           .is_limit = true});
}

absl::StatusOr<std::vector<const Pass*>> SelectPasses(
    absl::Span<const std::string> names, const PassOptions& options) {
  RETURN_IF_ERROR(CheckRulesExist(options.disabled_rules));
  std::vector<const Pass*> passes;
  for (const std::string& name : names) {
    if (name == kDefaultPipelineName) {
      passes.insert(passes.end(), DefaultPipeline().begin(),
                    DefaultPipeline().end());
    } else if (const Pass* pass = FindPass(name)) {
      passes.push_back(pass);
    } else {
      return UnknownPass(name);
    }
  }
  return passes;
}

absl::StatusOr<std::shared_ptr<const Pipeline>> MakePipeline(
    const StepFlags& flags, const ParseLimits& limits) {
  if (flags.xla) return MakeXla(flags, limits);
  if (!flags.command.empty())
    return PassCommand(flags.command, flags.command_limits, limits);
  ASSIGN_OR_RETURN(const std::vector<const Pass*> named,
                   SelectPasses(flags.passes, flags.pass_options));
  return BuiltInPasses(named.empty() ? DefaultPipeline() : named,
                       flags.pass_options);
}

}  // namespace hlocheck
