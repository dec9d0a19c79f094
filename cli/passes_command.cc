// `hlocheck passes`: lists the built-in passes and their rules.
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "check/pipeline.h"
#include "cli/commands.h"
#include "cli/flag_set.h"
#include "cli/flags.h"
#include "cli/outcome.h"
#include "cli/terminal.h"
#include "nlohmann/json.hpp"
#include "oracle/verdict.h"
#include "passes/pass.h"
#include "passes/registry.h"

namespace hlocheck {
namespace {

struct PassesFlags {
  std::vector<std::string> names;
  bool rules = false;
  bool json = false;
};

void Declare(FlagSet& set, PassesFlags& flags) {
  set.Add({.name = "names",
           .value = &flags.names,
           .help = "List the rules of these passes"});
  set.Add({.name = "--rules",
           .value = &flags.rules,
           .help = "List the rules of every pass"});
}

using Passes = std::vector<const Pass*>;

std::string GuaranteeName(Guarantee guarantee) {
  return std::string(Name(AsVerdict(guarantee)));
}

bool IsDefault(const Pass* pass) {
  return absl::c_linear_search(DefaultPipeline(), pass);
}

Json PassesToJson(const Passes& passes) {
  Json list = Json::array();
  for (const Pass* pass : passes) {
    Json rules = Json::array();
    for (const RuleInfo& rule : pass->rules) {
      rules.push_back({{"name", rule.name},
                       {"formula", rule.formula},
                       {"guarantee", GuaranteeName(rule.guarantee)}});
    }
    list.push_back({{"name", pass->name},
                    {"summary", pass->summary},
                    {"default", IsDefault(pass)},
                    {"guarantee", GuaranteeName(pass->guarantee)},
                    {"rules", std::move(rules)}});
  }
  return {{"passes", std::move(list)}};
}

std::string PassTables(const Passes& passes) {
  Table sound({{"pass"}, {"rules", Table::Align::kRight}, {"what it does"}});
  Table faulty({{"historical fault"}, {"what it does"}});
  for (const Pass* pass : passes) {
    if (IsDefault(pass)) {
      const size_t rules = pass->rules.size();
      sound.AddRow({{pass->name},
                    {rules > 0 ? absl::StrCat(rules) : ""},
                    {pass->summary}});
    } else {
      faulty.AddRow({{pass->name}, {pass->summary}});
    }
  }
  return absl::StrCat(sound.ToString(), "\n", faulty.ToString());
}

std::string RuleTables(const Passes& passes) {
  std::string text;
  for (const Pass* pass : passes) {
    absl::StrAppend(&text, text.empty() ? "" : "\n",
                    Paint(pass->name, Colour::kBold), ": ", pass->summary,
                    "\n");
    Table table({{"rule"}, {"guarantee"}, {"formula"}});
    for (const RuleInfo& rule : pass->rules) {
      table.AddRow({{std::string(rule.name)},
                    {GuaranteeName(rule.guarantee)},
                    {std::string(rule.formula)}});
    }
    absl::StrAppend(&text,
                    pass->rules.empty()
                        ? absl::StrCat("no rules; its guarantee is ",
                                       GuaranteeName(pass->guarantee), "\n")
                        : table.ToString());
  }
  return text;
}

absl::StatusOr<ExitStatus> Run(const PassesFlags& flags) {
  ASSIGN_OR_RETURN(const Passes named, SelectPasses(flags.names));
  const Passes& passes = named.empty() ? AllPasses() : named;
  if (flags.json) {
    PrintJson(PassesToJson(passes));
  } else if (flags.rules || !named.empty()) {
    Print(RuleTables(passes));
  } else {
    Print(PassTables(passes));
  }
  return ExitStatus::kOk;
}

}  // namespace

Command PassesCommand() {
  return MakeCommand("passes", "List the built-in passes, or their rules",
                     "algsimp", Declare, Run);
}

}  // namespace hlocheck
