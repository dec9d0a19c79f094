// `hlocheck opt`: prints a module after some passes.
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "cli/commands.h"
#include "cli/flag_set.h"
#include "cli/flags.h"
#include "cli/outcome.h"
#include "cli/terminal.h"
#include "hlo/module.h"
#include "hlo/text/parse_limits.h"
#include "hlo/text/printer.h"
#include "nlohmann/json.hpp"
#include "passes/pass.h"
#include "passes/pipeline.h"
#include "xla/convert.h"

namespace hlocheck {
namespace {

struct OptFlags {
  std::string module;
  std::vector<std::string> passes;
  PassOptions pass_options;
  std::string python;
  ParseLimits parse;
  bool json = false;
};

void Declare(FlagSet& set, OptFlags& flags) {
  AddModule(set, flags.module);
  AddPassFlags(set, flags.passes, flags.pass_options);
  AddPython(set, flags.python);
  AddParseLimits(set, flags.parse);
}

absl::StatusOr<ExitStatus> Run(const OptFlags& flags) {
  ASSIGN_OR_RETURN(const std::vector<const Pass*> passes,
                   SelectPasses(flags.passes, flags.pass_options));
  ASSIGN_OR_RETURN(std::shared_ptr<const Module> module,
                   xla::LoadAnyModule(flags.module, flags.python, flags.parse));
  const absl::StatusOr<std::shared_ptr<const Module>> optimised = [&] {
    const Progress progress(absl::StrCat("optimising ", flags.module));
    return RunPipeline(passes, std::move(module), flags.pass_options);
  }();
  if (!optimised.ok()) {
    return ReportError(optimised.status(), flags.json, ExitStatus::kFinding);
  }
  const std::string text = PrintModule(**optimised);
  if (flags.json) {
    PrintJson({{"module", text}});
  } else {
    Print(text);
  }
  return ExitStatus::kOk;
}

}  // namespace

Command OptCommand() {
  return MakeCommand("opt", "Print a module after some passes",
                     "model.hlo --passes algsimp,dce", Declare, Run);
}

}  // namespace hlocheck
