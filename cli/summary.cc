#include "cli/summary.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/wording.h"
#include "check/tally.h"
#include "check/tally_json.h"
#include "cli/outcome.h"
#include "cli/terminal.h"
#include "finding/finding.h"
#include "finding/json.h"
#include "finding/text.h"
#include "nlohmann/json.hpp"
#include "oracle/verdict.h"
#include "report/escape.h"

namespace hlocheck {
namespace {

constexpr size_t kMaxNameWidth = 40;
constexpr size_t kMaxRulesShown = 8;
// Of the passes that changed nothing; XLA has dozens.
constexpr int64_t kMaxIdleShown = 12;

// A command's name is the whole command.
std::string ShortName(std::string name) {
  absl::c_replace_if(name, absl::ascii_iscntrl, ' ');
  return KeepStart(name, kMaxNameWidth);
}

std::string ChangedCell(const PassTally& pass) {
  if (pass.checks == 0) return "not run";
  if (pass.checks == 1) {
    if (pass.changed > 0) return "yes";
    if (pass.Worst() == Verdict::kInconclusive) return "unknown";
    return pass.Worst() ? "failed" : "no";
  }
  return absl::StrCat(WithCommas(pass.changed), "/", WithCommas(pass.checks));
}

// Over several modules, each verdict and its count, the worst first.
Table::Cell VerdictCell(const PassTally& pass) {
  const std::optional<Verdict> worst = pass.Worst();
  if (!worst) return {"-", Colour::kDim};
  std::vector<std::string> lines;
  for (int v = kVerdictCount - 1; v >= 0; --v) {
    if (pass.verdicts[v] == 0) continue;
    std::string& line = lines.emplace_back(Name(static_cast<Verdict>(v)));
    if (pass.checks > 1) {
      absl::StrAppend(&line, " ", WithCommas(pass.verdicts[v]));
    }
  }
  return {absl::StrJoin(lines, "\n"), ColourOf(*worst, pass.findings > 0)};
}

std::string InputsCell(const PassTally& pass) {
  if (pass.proved > 0 && pass.proved == pass.changed) return "proved";
  return pass.inputs > 0 ? WithCommas(pass.inputs) : "";
}

std::string CostCell(const CostChange& cost) {
  return RelativeChange(cost.before, cost.after);
}

// The rules that fired, the busiest first; of many, only their number.
std::string RulesCell(const PassTally& pass) {
  std::vector<NamedCount> fired = pass.rules;
  std::erase_if(fired, [](const NamedCount& rule) { return rule.count == 0; });
  if (pass.checks > 1 && fired.size() > kMaxRulesShown) {
    return absl::StrCat(fired.size(), " of ", pass.rules.size());
  }
  std::ranges::stable_sort(fired, std::greater(), &NamedCount::count);
  return absl::StrJoin(
      fired, "\n", [](std::string* out, const NamedCount& rule) {
        absl::StrAppend(out, rule.name, " ", WithCommas(rule.count));
      });
}

std::string PassTable(const Tally& tally) {
  constexpr auto kRight = Table::Align::kRight;
  const bool has_costs = absl::c_any_of(
      tally.passes, [](const PassTally& pass) { return pass.has_costs(); });
  std::vector<Table::Column> columns = {
      {"pass"}, {"changed", kRight}, {"verdict"}, {"inputs", kRight}};
  if (has_costs) {
    columns.insert(columns.end(), {{"flops", kRight}, {"bytes", kRight}});
  }
  columns.push_back({"rules fired"});

  const auto is_idle = [](const PassTally& pass) { return !pass.Worst(); };
  const int64_t idle = absl::c_count_if(tally.passes, is_idle);
  Table table(std::move(columns));
  for (const PassTally& pass : tally.passes) {
    if (idle > kMaxIdleShown && is_idle(pass)) continue;
    std::vector<Table::Cell> row = {{ShortName(pass.name)},
                                    {ChangedCell(pass)},
                                    VerdictCell(pass),
                                    {InputsCell(pass)}};
    if (has_costs) {
      row.push_back({CostCell(pass.flops)});
      row.push_back({CostCell(pass.bytes_accessed)});
    }
    row.push_back({RulesCell(pass)});
    table.AddRow(std::move(row));
  }
  if (idle <= kMaxIdleShown) return table.ToString();
  std::string text = table.ToString();
  const int64_t not_run =
      std::ranges::count(tally.passes, 0, &PassTally::checks);
  if (idle > not_run)
    absl::StrAppend(&text, "and ", Counted(idle - not_run, "pass"),
                    " that changed nothing\n");
  if (not_run > 0)
    absl::StrAppend(&text, "and ", Counted(not_run, "pass"), " not judged\n");
  return text;
}

std::string InconclusiveSteps(const report::Facts& facts) {
  const std::string lead = Paint("inconclusive", Colour::kYellow) + ": ";
  std::string text;
  for (const auto& [module, pass, reason, file] : facts.unjudged) {
    absl::StrAppend(&text, lead,
                    report::Printable(absl::StrCat(ShortName(pass), " on ",
                                                   module, ": ", reason)),
                    "\n");
  }
  if (!text.empty()) return text;
  for (const PassTally& pass : facts.counts.tally.passes) {
    for (const auto& [cause, count] : pass.causes) {
      absl::StrAppend(&text, lead, ShortName(pass.name), ", ",
                      Counted(count, "time"), ": ", cause, "\n");
    }
  }
  return text;
}

std::string Evidence(const report::Facts& facts) {
  if (!facts.findings.empty()) return DescribeFindings(facts);
  int64_t changes = 0;
  int64_t proved = 0;
  int64_t inputs = 0;
  int64_t set_aside = 0;
  for (const PassTally& pass : facts.counts.tally.passes) {
    changes += pass.changed;
    proved += pass.proved;
    inputs += pass.inputs;
    set_aside += pass.set_aside;
  }
  if (changes > 0) return DescribeEvidence(changes, proved, inputs, set_aside);
  return facts.unjudged.empty() ? "nothing was changed, so nothing was compared"
                                : "nothing was compared";
}

}  // namespace

std::string DescribeInputs(int64_t inputs, int64_t set_aside) {
  std::string text = Counted(inputs, "input");
  if (set_aside > 0) {
    absl::StrAppend(&text, " (", WithCommas(set_aside), " set aside)");
  }
  return text;
}

std::string DescribeEvidence(int64_t changes, int64_t proved, int64_t inputs,
                             int64_t set_aside) {
  const std::string text =
      absl::StrCat("no finding in ", Counted(changes, "change"));
  if (proved == changes)
    return text + (changes > 0 ? ", proved for every input" : "");
  return absl::StrCat(
      text,
      proved > 0 ? absl::StrCat(" (", WithCommas(proved), " proved)") : "",
      ", on ", DescribeInputs(inputs, set_aside));
}

std::string FindingToText(const SavedFinding& saved) {
  return report::Printable(Describe(saved));
}

std::string DescribeFindings(const report::Facts& facts) {
  std::string all = Counted(std::ssize(facts.findings), "finding");
  if (!facts.baseline) return all;
  return absl::StrCat(all, " (", WithCommas(facts.NewFindings()), " new)");
}

void AddBaselineToJson(const report::Facts& facts, Json& object) {
  if (!facts.baseline) return;
  object["fixed"] = FindingsToJson(facts.baseline->fixed);
  object["not_fixed"] = FindingsToJson(facts.baseline->not_fixed);
}

std::string BaselineToText(const report::Facts& facts) {
  if (!facts.baseline) return "";
  std::string text;
  for (const SavedFinding& saved : facts.baseline->fixed) {
    absl::StrAppend(&text, "fixed: ", saved.finding.fault,
                    facts.baseline->were_run_again
                        ? "\n"
                        : " (not met; its finding was not run again)\n");
  }
  for (const SavedFinding& saved : facts.baseline->not_fixed)
    absl::StrAppend(&text,
                    "not met, but not shown to be fixed: ", saved.finding.fault,
                    "\n");
  return text.empty() ? "" : "\n" + report::Printable(text);
}

Json SummaryToJson(const report::Facts& facts) {
  Json object = {{"verdict", Name(facts.verdict)},
                 {"passes", TallyToJson(facts.counts.tally)},
                 {"findings", FindingsToJson(facts.findings)}};
  AddBaselineToJson(facts, object);
  for (const auto& [module, pass, reason, file] : facts.unjudged) {
    object["inconclusive"].push_back(
        {{"module", module}, {"pass", pass}, {"reason", reason}});
  }
  return object;
}

std::string SummaryToText(const report::Facts& facts) {
  std::string text = PassTable(facts.counts.tally);
  if (const std::string lines = InconclusiveSteps(facts); !lines.empty()) {
    absl::StrAppend(&text, "\n", lines);
  }
  for (const SavedFinding& saved : facts.findings) {
    absl::StrAppend(&text, "\n", FindingToText(saved));
  }
  text += BaselineToText(facts);
  const Colour colour = ColourOf(facts.verdict, !facts.findings.empty());
  absl::StrAppend(&text, "\n", Paint(Name(facts.verdict), colour), ": ",
                  Evidence(facts), "\n");
  return text;
}

}  // namespace hlocheck
