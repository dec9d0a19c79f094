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
#include "hlo/text/load.h"
#include "oracle/solver/solver.h"
#include "oracle/verdict.h"
#include "passes/pass.h"
#include "passes/registry.h"
#include "xla/convert.h"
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
  ASSIGN_OR_RETURN(
      std::shared_ptr<const Pipeline> pipeline,
      xla::StartXla(
          {flags.python, flags.passes, flags.command_limits.seconds, limits,
           flags.target.empty() ? "cpu" : flags.target, flags.cuts_to_kernel},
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
           .help = "HLO text, StableHLO or an HLO proto; - is standard input",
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

void AddPython(FlagSet& set, std::string& python) {
  set.Add({.name = "--python",
           .value = &python,
           .kind = "PATH",
           .help = "A Python that has jaxlib, for XLA, StableHLO and protos",
           .shown_default = xla::PythonToUse("")});
}

void AddWithText(FlagSet& set, bool& with_text) {
  set.Add({.name = "--with-text",
           .value = &with_text,
           .help = "Add the key `text`: what is printed without --json",
           .needs = {"--json"}});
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

void AddKernels(FlagSet& set, InterpreterOptions& options) {
  const auto add = [&options](const std::string& text) -> absl::Status {
    const size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos)
      return absl::InvalidArgumentError("expected TARGET=FILE");
    KernelMeanings kernels =
        options.kernels ? *options.kernels : KernelMeanings();
    std::shared_ptr<const Module>& meaning = kernels[text.substr(0, equals)];
    if (meaning != nullptr)
      return absl::InvalidArgumentError("that target has a meaning already");
    ASSIGN_OR_RETURN(meaning, LoadModule(text.substr(equals + 1)));
    options.kernels = std::make_shared<KernelMeanings>(std::move(kernels));
    return absl::OkStatus();
  };
  set.Add({.name = "--kernel",
           .value = Flag::Parsed{add, /*repeatable=*/true},
           .kind = "TARGET=FILE",
           .help = "A custom-call of this target, or the Pallas kernel of this "
                   "name, means the HLO in FILE"});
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
  set.Add(
      {.name = "--solver-steps",
       .value = Flag::Number{&options.solver_steps, 0},
       .help = "The budget for a proof or a rare input, in the solver's steps",
       .shown_default = absl::StrCat(SolverSteps(options))});
  AddAllow(set, options.allowed);
  AddKernels(set, options.interpreter);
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
  set.Add({.name = "--pass-socket",
           .value = &flags.socket,
           .kind = "PATH",
           .help = "A server that does the work of --pass-cmd, with no process "
                   "for each module",
           .needs = {"--pass-cmd"}});
  set.Add({.name = "--xla",
           .value = &flags.xla,
           .help = "Run XLA's compiler, from jaxlib; --passes then names "
                   "its passes",
           .excludes = {"--pass-cmd", "--disable-rules", "--guarantee"}});
  AddPython(set, flags.python);
  set.Add({.name = "--target",
           .value = &flags.target,
           .kind = "NAME",
           .help = "Whose passes XLA runs: cpu, a100, h100, b200, or a file "
                   "that describes a GPU. No GPU is needed",
           .shown_default = "cpu",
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
    return PassCommand(flags.command, flags.command_limits, limits,
                       flags.socket);
  ASSIGN_OR_RETURN(const std::vector<const Pass*> named,
                   SelectPasses(flags.passes, flags.pass_options));
  return BuiltInPasses(named.empty() ? DefaultPipeline() : named,
                       flags.pass_options);
}

}  // namespace hlocheck
