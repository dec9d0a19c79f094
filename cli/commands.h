// The commands. Each has one file, NAME_command.cc, with its flags and its
// work.
#ifndef HLOCHECK_CLI_COMMANDS_H_
#define HLOCHECK_CLI_COMMANDS_H_

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "cli/flag_set.h"
#include "cli/outcome.h"

namespace hlocheck {

struct Command {
  std::string name;
  std::string summary;
  // The arguments of an example.
  std::string example;
  std::function<void(FlagSet&)> declare;
  // After the flags have been set.
  std::function<absl::StatusOr<ExitStatus>()> run;
};

// `Flags` holds the values, among them `bool json`.
template <typename Flags>
Command MakeCommand(const char* name, const char* summary, const char* example,
                    void (*declare)(FlagSet&, Flags&),
                    absl::StatusOr<ExitStatus> (*run)(const Flags&)) {
  auto flags = std::make_shared<Flags>();
  return {name, summary, example,
          [=](FlagSet& set) {
            set.Add({.name = "--json",
                     .value = &flags->json,
                     .help = "Print one JSON object and nothing else"});
            declare(set, *flags);
          },
          [=] { return run(*flags); }};
}

Command CheckCommand();
Command EquivCommand();
Command AuditCommand();
Command ExplainCommand();
Command RunCommand();
Command VerifyCommand();
Command OptCommand();
Command GenerateCommand();
Command FuzzCommand();
Command ReduceCommand();
Command ReportCommand();
Command AnalyzeCommand();
Command PassesCommand();

// In the order of the help.
inline constexpr Command (*kCommands[])() = {
    CheckCommand, EquivCommand,  AuditCommand,  ExplainCommand,
    RunCommand,   VerifyCommand, OptCommand,    GenerateCommand,
    FuzzCommand,  ReduceCommand, ReportCommand, AnalyzeCommand,
    PassesCommand};

}  // namespace hlocheck

#endif  // HLOCHECK_CLI_COMMANDS_H_
