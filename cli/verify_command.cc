// `hlocheck verify`: parses a module and checks every shape.
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "cli/commands.h"
#include "cli/flag_set.h"
#include "cli/flags.h"
#include "cli/outcome.h"
#include "cli/terminal.h"
#include "hlo/module.h"
#include "hlo/text/load.h"
#include "hlo/text/parse_limits.h"
#include "hlo/text/parser.h"
#include "hlo/verifier/verifier.h"
#include "hlo/verifier/xla_rules.h"
#include "nlohmann/json.hpp"
#include "xla/convert.h"

namespace hlocheck {
namespace {

struct VerifyFlags {
  std::string module;
  std::string python;
  ParseLimits parse;
  bool json = false;
};

void Declare(FlagSet& set, VerifyFlags& flags) {
  AddModule(set, flags.module);
  AddPython(set, flags.python);
  AddParseLimits(set, flags.parse);
}

absl::StatusOr<ExitStatus> Run(const VerifyFlags& flags) {
  std::optional<Progress> progress("verifying");
  ASSIGN_OR_RETURN(const std::string text,
                   xla::ReadAsHloText(flags.module, flags.python, flags.parse));
  ASSIGN_OR_RETURN(
      const std::unique_ptr<Module> module,
      ParseModuleAsWritten(text, DisplayName(flags.module), flags.parse));
  RETURN_IF_ERROR(Verify(*module));
  RETURN_IF_ERROR(VerifyXlaRules(*module));
  progress.reset();
  const int64_t computations = std::ssize(module->computations());
  const int64_t instructions = module->InstructionCount();
  if (flags.json) {
    PrintJson({{"computations", computations}, {"instructions", instructions}});
  } else {
    Print(absl::StrCat(Paint("ok", Colour::kGreen), ": ",
                       Counted(instructions, "instruction"), " in ",
                       Counted(computations, "computation"), "\n"));
  }
  return ExitStatus::kOk;
}

}  // namespace

Command VerifyCommand() {
  return MakeCommand("verify", "Parse a module and check every shape",
                     "model.hlo", Declare, Run);
}

}  // namespace hlocheck
