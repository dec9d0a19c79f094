#include "cli/campaign_summary.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/wording.h"
#include "cli/summary.h"
#include "cli/terminal.h"
#include "nlohmann/json.hpp"
#include "report/escape.h"

namespace hlocheck {
namespace {

using Names = std::vector<std::string>;

// JSON has them all.
constexpr size_t kMostNamesShown = 12;

Names IdlePasses(const Tally& tally) {
  Names names;
  for (const PassTally& pass : tally.passes) {
    if (!pass.Worst()) names.push_back(pass.name);
  }
  return names;
}

Names IdleRules(const Tally& tally) {
  Names names;
  for (const PassTally& pass : tally.passes) {
    for (const auto& [rule, firings] : pass.rules) {
      if (firings == 0) names.push_back(rule);
    }
  }
  return names;
}

std::string CampaignTable(const Results& results) {
  constexpr auto kRight = Table::Align::kRight;
  Table table({{"campaign"},
               {"seed", kRight},
               {"shard"},
               {"modules", kRight},
               {"seconds", kRight}});
  for (CampaignInfo campaign : results.campaigns) {
    table.AddRow({{campaign.folder.string()},
                  {campaign.settings["--seed"]},
                  {campaign.settings["--shard"]},
                  {WithCommas(campaign.modules)},
                  {absl::StrFormat("%.1f", campaign.seconds)}});
  }
  return table.ToString();
}

std::string Gap(std::string_view noun, std::string_view what, Names names) {
  if (names.empty()) return "";
  const std::string lead = Counted(std::ssize(names), noun);
  if (names.size() > kMostNamesShown) {
    names.resize(kMostNamesShown);
    names.emplace_back("...");
  }
  return absl::StrCat("  ", lead, " ", what, ": ", absl::StrJoin(names, ", "),
                      "\n");
}

std::string NotExercised(const Counts& counts) {
  std::string text = absl::StrCat(
      Gap("step", "never changed a module", IdlePasses(counts.tally)),
      Gap("rule", "never fired", IdleRules(counts.tally)),
      Gap("op", "never reached", counts.OpsNeverReached()),
      Gap("type", "never reached", counts.TypesNeverReached()));
  if (counts.abandoned > 0) {
    absl::StrAppend(&text, "  ", Counted(counts.abandoned, "module"),
                    " abandoned:\n    ",
                    absl::StrJoin(counts.why_abandoned, "\n    "), "\n");
  }
  if (text.empty()) return "";
  return absl::StrCat(Paint("Not exercised", Colour::kYellow), "\n", text,
                      "\n");
}

std::string Suppressed(const Counts& counts) {
  if (counts.suppressed.empty()) return "";
  std::string text =
      Paint(Counted(counts.TotalSuppressed(), "finding") + " suppressed",
            Colour::kYellow) +
      "\n";
  for (const auto& [line, count] : counts.suppressed) {
    if (count > 0)
      absl::StrAppend(&text, "  ", WithCommas(count), " by ",
                      report::Printable(line), "\n");
  }
  return text + "\n";
}

std::string Notes(const report::Facts& facts) {
  std::string text;
  for (const std::string& note : facts.caveats)
    absl::StrAppend(&text, "note: ", report::Printable(note), "\n");
  for (const std::string& why : facts.why_inconclusive) {
    absl::StrAppend(&text, Paint("inconclusive", Colour::kYellow), ": ",
                    report::Printable(why), "\n");
  }
  return text.empty() ? "" : text + "\n";
}

}  // namespace

report::Facts FactsOf(const Results& results) {
  constexpr size_t kMostUnmatchedNamed = 5;
  report::Facts facts = {.verdict = results.Worst(),
                         .counts = results.counts,
                         .campaigns = results.campaigns,
                         .why_inconclusive = results.why_inconclusive,
                         .caveats = results.notes};
  std::vector<std::string> unmatched;
  for (const auto& [line, count] : results.counts.suppressed) {
    if (count == 0) unmatched.push_back(line);
  }
  if (unmatched.size() > kMostUnmatchedNamed) {
    facts.caveats.insert(absl::StrCat(
        unmatched.size(),
        " suppressions matched nothing; --json and --report list them."));
  } else {
    for (const std::string& line : unmatched)
      facts.caveats.insert(
          absl::StrCat("The suppression '", line, "' matched nothing."));
  }
  for (const KnownFault& fault : results.faults.all()) {
    facts.findings.push_back(fault.saved);
  }
  for (CampaignInfo campaign : results.campaigns) {
    facts.allowed =
        std::max(facts.allowed, VerdictNamed(campaign.settings["--allow"]));
    const std::string& sample = campaign.settings["--sample"];
    if (sample.empty() || sample == "1") continue;
    facts.caveats.insert(absl::StrCat(
        "XLA's every pass, and its code, were judged on one module in ", sample,
        ". On the rest, its last module was judged against its first."));
  }
  return facts;
}

Json ResultsToJson(const Results& results, const report::Facts& facts) {
  const Counts& counts = results.counts;
  Json object = SummaryToJson(facts);
  object["modules"] = counts.modules;
  object["abandoned"] = counts.abandoned;
  object["suppressed"] = counts.TotalSuppressed();
  object["suppressions"] = Json::array();
  for (const auto& [line, count] : counts.suppressed)
    object["suppressions"].push_back({{"fault", line}, {"count", count}});
  object["why_inconclusive"] = facts.why_inconclusive;
  object["notes"] = facts.caveats;
  object["not_exercised"] = {{"passes", IdlePasses(counts.tally)},
                             {"rules", IdleRules(counts.tally)},
                             {"ops", counts.OpsNeverReached()},
                             {"types", counts.TypesNeverReached()}};
  object["campaigns"] = Json::array();
  for (const CampaignInfo& campaign : results.campaigns) {
    object["campaigns"].push_back({{"path", campaign.folder.string()},
                                   {"settings", campaign.settings},
                                   {"modules", campaign.modules},
                                   {"seconds", campaign.seconds}});
  }
  return object;
}

std::string ResultsToText(const Results& results, const report::Facts& facts) {
  std::string text = Suppressed(results.counts);
  if (!results.campaigns.empty())
    absl::StrAppend(&text, CampaignTable(results), "\n",
                    NotExercised(results.counts));
  return absl::StrCat(text, Notes(facts), SummaryToText(facts));
}

// Each campaign has already held its steps to its own --allow.
ExitStatus ExitStatusOf(const Results& results) {
  const bool went_wrong = std::ranges::any_of(
      results.counts.tally.passes,
      [](const PassTally& pass) { return pass.findings > 0; });
  if (went_wrong || !results.faults.all().empty()) return ExitStatus::kFinding;
  return results.Worst() == Verdict::kInconclusive ? ExitStatus::kCouldNotCheck
                                                   : ExitStatus::kOk;
}

}  // namespace hlocheck
