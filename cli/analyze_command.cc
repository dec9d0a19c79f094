// `hlocheck analyze`: the costs and points-to sets of a module's entry.
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "base/wording.h"
#include "cli/commands.h"
#include "cli/flag_set.h"
#include "cli/flags.h"
#include "cli/outcome.h"
#include "cli/terminal.h"
#include "hlo/module.h"
#include "hlo/opcode.h"
#include "hlo/text/parse_limits.h"
#include "nlohmann/json.hpp"
#include "passes/analysis/cost.h"
#include "passes/analysis/points_to.h"
#include "xla/convert.h"

namespace hlocheck {
namespace {

struct AnalyzeFlags {
  std::string module;
  CostRates rates;
  std::string python;
  ParseLimits parse;
  bool json = false;
};

void Declare(FlagSet& set, AnalyzeFlags& flags) {
  AddModule(set, flags.module);
  set.Add({.name = "--flops-per-second",
           .value = Flag::Number{&flags.rates.flops_per_second, 0},
           .help = "The machine's rates; 0 leaves one out of the time"});
  set.Add({.name = "--transcendentals-per-second",
           .value = Flag::Number{&flags.rates.transcendentals_per_second, 0},
           .help = "Likewise"});
  set.Add({.name = "--bytes-per-second",
           .value = Flag::Number{&flags.rates.bytes_per_second, 0},
           .help = "Likewise"});
  AddPython(set, flags.python);
  AddParseLimits(set, flags.parse);
}

bool FitsAnInteger(double count) { return std::abs(count) < 0x1p63; }

Json CountToJson(double count) {
  return FitsAnInteger(count) ? Json(static_cast<int64_t>(count)) : Json(count);
}

std::string CountToText(double count) {
  return FitsAnInteger(count) ? WithCommas(static_cast<int64_t>(count))
                              : absl::StrCat(count);
}

std::vector<std::string> BufferNames(const PointsToAnalysis& analysis,
                                     const Instruction& instruction,
                                     const ShapeIndex& index) {
  std::vector<std::string> names;
  for (const LogicalBuffer& buffer : analysis.PointsTo(instruction, index)) {
    names.push_back(buffer.ToString());
  }
  return names;
}

Json CostToJson(const Cost& cost) {
  return {{"flops", CountToJson(cost.flops)},
          {"transcendentals", CountToJson(cost.transcendentals)},
          {"bytes_accessed", CountToJson(cost.bytes_accessed)},
          {"optimal_seconds", cost.optimal_seconds}};
}

Json PointsToJson(const PointsToAnalysis& analysis,
                  const Instruction& instruction) {
  Json sets = Json::array();
  for (const ShapeIndex& index : ShapeIndices(instruction.shape())) {
    sets.push_back({{"index", std::vector<int64_t>(index.begin(), index.end())},
                    {"buffers", BufferNames(analysis, instruction, index)}});
  }
  return sets;
}

Json AnalysesToJson(const Computation& entry, const CostAnalysis& costs,
                    const PointsToAnalysis& points_to) {
  Json instructions = Json::array();
  for (const Instruction* instruction : entry.instructions()) {
    Json row = {{"name", instruction->name()},
                {"opcode", Name(instruction->opcode())}};
    row.update(CostToJson(costs.instructions[instruction->id()]));
    row["points_to"] = PointsToJson(points_to, *instruction);
    instructions.push_back(std::move(row));
  }
  Json object = CostToJson(costs.total);
  object["instructions"] = std::move(instructions);
  return object;
}

// Leaves out the buffers that the instruction itself defines.
std::string PointsToText(const PointsToAnalysis& analysis,
                         const Instruction& instruction) {
  std::vector<std::string> lines;
  for (const ShapeIndex& index : ShapeIndices(instruction.shape())) {
    if (analysis.Defines(instruction, index)) continue;
    lines.push_back(absl::StrCat(
        "{", absl::StrJoin(index, ","), "} -> ",
        absl::StrJoin(BufferNames(analysis, instruction, index), " or ")));
  }
  return absl::StrJoin(lines, "\n");
}

std::vector<Table::Cell> Row(Table::Cell name, std::string opcode,
                             const Cost& cost, std::string points_to) {
  return {std::move(name),
          {std::move(opcode)},
          {CountToText(cost.flops)},
          {CountToText(cost.transcendentals)},
          {CountToText(cost.bytes_accessed)},
          {absl::StrFormat("%.3g", cost.optimal_seconds)},
          {std::move(points_to)}};
}

std::string AnalysesToText(const Computation& entry, const CostAnalysis& costs,
                           const PointsToAnalysis& points_to) {
  constexpr auto kRight = Table::Align::kRight;
  Table table({{"instruction"},
               {"op"},
               {"flops", kRight},
               {"transcendentals", kRight},
               {"bytes", kRight},
               {"seconds", kRight},
               {"points to"}});
  for (const Instruction* instruction : entry.instructions()) {
    table.AddRow(Row({instruction->name()},
                     std::string(Name(instruction->opcode())),
                     costs.instructions[instruction->id()],
                     PointsToText(points_to, *instruction)));
  }
  table.AddRow(Row({"total", Colour::kBold}, "", costs.total, ""));
  return table.ToString();
}

absl::StatusOr<ExitStatus> Run(const AnalyzeFlags& flags) {
  std::optional<Progress> progress("analysing");
  ASSIGN_OR_RETURN(const std::unique_ptr<Module> module,
                   xla::LoadAnyModule(flags.module, flags.python, flags.parse));
  const Computation& entry = *module->entry();
  const CostAnalysis costs = AnalyzeCost(*module, flags.rates);
  const PointsToAnalysis points_to(entry);
  progress.reset();
  if (flags.json) {
    PrintJson(AnalysesToJson(entry, costs, points_to));
  } else {
    Print(AnalysesToText(entry, costs, points_to));
  }
  return ExitStatus::kOk;
}

}  // namespace

Command AnalyzeCommand() {
  return MakeCommand("analyze", "Show a module's costs and points-to sets",
                     "model.hlo --bytes-per-second 9e11", Declare, Run);
}

}  // namespace hlocheck
