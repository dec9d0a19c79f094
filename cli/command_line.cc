// The one file that includes CLI11, which is slow to compile.
#include "cli/command_line.h"

#include <algorithm>
#include <new>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "CLI/CLI.hpp"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/shell.h"
#include "base/status_macros.h"
#include "base/version.h"
#include "cli/commands.h"
#include "cli/flag_set.h"
#include "cli/outcome.h"
#include "cli/overwriting.h"
#include "cli/suggest.h"

namespace hlocheck {
namespace {

// Makes CLI11's option for each kind of value.
struct AddOption {
  CLI::App& app;
  const std::string& name;

  CLI::Option* operator()(bool* on) const { return app.add_flag(name, *on); }

  CLI::Option* operator()(std::string* text) const {
    return app.add_option(name, *text)
        ->type_name("")
        ->check([](const std::string& value) -> std::string {
          return value.empty() ? "is empty" : "";
        });
  }

  CLI::Option* operator()(std::vector<std::string>* words) const {
    return app.add_option(name, *words)->type_name("");
  }

  CLI::Option* operator()(const Flag::Number& number) const {
    const auto at_least = [least = number.least](const std::string& text) {
      double value = 0;
      if (absl::SimpleAtod(text, &value) && value >= least) {
        return std::string();
      }
      return absl::StrCat("'", text, "' is not a number of at least ", least);
    };
    return std::visit([&](auto* value) { return app.add_option(name, *value); },
                      number.value)
        ->type_name("N")
        ->check(at_least)
        ->capture_default_str();
  }

  CLI::Option* operator()(const Flag::Bytes& bytes) const {
    return app.add_option(name, *bytes.value)
        ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false).description(""))
        ->type_name("SIZE")
        ->default_str(absl::StrCat(*bytes.value >> 20, "M"));
  }

  CLI::Option* operator()(const Flag::List& list) const {
    return (*this)(list.value)
        ->type_name("A,B")
        ->delimiter(',')
        ->allow_extra_args(false);
  }

  CLI::Option* operator()(const Flag::Parsed& parsed) const {
    const auto parse_all = [&parsed, &name = name](const CLI::results_t& all) {
      for (const std::string& word : all) {
        if (const absl::Status status = parsed.parse(word); !status.ok()) {
          throw CLI::ValidationError(name, std::string(status.message()));
        }
      }
      return true;
    };
    CLI::Option* option = app.add_option(name, CLI::callback_t(parse_all));
    return parsed.repeatable ? option->take_all() : option;
  }
};

void AddSubcommand(const Command& command, const FlagSet& set,
                   CLI::App& program) {
  CLI::App& app = *program.add_subcommand(command.name, command.summary);
  app.footer(absl::StrCat("Example:\n  hlocheck ", command.name, " ",
                          command.example));
  for (const Flag& flag : set.flags()) {
    CLI::Option* option = std::visit(AddOption{app, flag.name}, flag.value);
    option->description(flag.help)->required(flag.required);
    if (!flag.kind.empty()) option->type_name(flag.kind);
    if (!flag.shown_default.empty()) option->default_str(flag.shown_default);
    if (flag.is_limit) option->group("Limits");
  }
  for (const Flag& flag : set.flags()) {
    CLI::Option* option = app.get_option(flag.name);
    for (const std::string& other : flag.needs) option->needs(other);
    for (const std::string& other : flag.excludes) option->excludes(other);
  }
}

absl::StatusOr<ExitStatus> Run(const Command& command, const FlagSet& set,
                               const CLI::App& app) {
  Flag::Paths inputs;
  Flag::Paths outputs;
  for (const Flag& flag : set.flags()) {
    const CLI::results_t& words = app.get_option(flag.name)->results();
    if (flag.is_input) inputs.insert(inputs.end(), words.begin(), words.end());
    if (words.empty() || !flag.writes) continue;
    for (const auto& file : flag.writes()) outputs.push_back(file);
  }
  RETURN_IF_ERROR(CheckNothingIsOverwritten(inputs, outputs));
  return command.run();
}

absl::Status UsageError(const CLI::App& app, const CLI::ParseError& error) {
  if (const std::vector<CLI::App*> chosen = app.get_subcommands();
      !chosen.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        error.what(), "; see `hlocheck ", chosen[0]->get_name(), " --help`"));
  }
  const std::vector<std::string> words = app.remaining();
  if (words.empty()) {
    return absl::InvalidArgumentError("name a command; see `hlocheck --help`");
  }
  std::vector<std::string_view> known;
  for (const CLI::App* command : app.get_subcommands({})) {
    known.push_back(command->get_name());
  }
  return UnknownName("command", words[0], known);
}

}  // namespace

ExitStatus RunCommandLine(int argc, const char* const* argv) {
  // Known apart from parsing, so that an error of parsing is JSON too.
  const bool json =
      std::find(argv, argv + argc, std::string_view("--json")) != argv + argc;
  std::string line = "hlocheck";
  for (int k = 1; k < argc; ++k) line += " " + ShellQuote(argv[k]);

  CLI::App app("Tells whether an HLO pass changed what a program means.",
               "hlocheck");
  app.set_version_flag("--version", absl::StrCat("hlocheck ", kVersion));
  app.require_subcommand(1);
  app.get_formatter()->enable_footer_formatting(false);
  std::vector<Command> commands;
  std::vector<FlagSet> sets(std::size(kCommands), FlagSet(line));
  for (size_t k = 0; k < sets.size(); ++k) {
    commands.push_back(kCommands[k]());
    commands[k].declare(sets[k]);
    AddSubcommand(commands[k], sets[k], app);
  }
  app.footer(
      "Example:\n  hlocheck check model.hlo\n\n"
      "Exit status: 0 nothing wrong, 1 a finding, 2 bad usage or input, "
      "3 could not check.");
  try {
    app.parse(argc, argv);
    const CLI::App& chosen = *app.get_subcommands().front();
    const auto k =
        std::ranges::find(commands, chosen.get_name(), &Command::name) -
        commands.begin();
    const absl::StatusOr<ExitStatus> status = Run(commands[k], sets[k], chosen);
    return status.ok() ? *status : ReportError(status.status(), json);
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return ExitStatus::kOk;
  } catch (const CLI::ParseError& error) {
    return ReportError(UsageError(app, error), json);
  } catch (const std::bad_alloc&) {
    return ReportError(absl::ResourceExhaustedError("out of memory"), json,
                       ExitStatus::kCouldNotCheck);
  }
}

}  // namespace hlocheck
