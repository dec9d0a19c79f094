#include "report/model.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/version.h"
#include "finding/json.h"
#include "nlohmann/json.hpp"
#include "report/answer.h"
#include "report/finding_model.h"
#include "report/pass_status.h"

namespace hlocheck::report {
namespace {

using PassStatuses = std::vector<PassStatus>;

Json VerdictOrNull(std::optional<Verdict> verdict) {
  return verdict ? Json(Name(*verdict)) : Json();
}

// Findings are numbered from 1.
Json Numbers(std::vector<int64_t> positions) {
  for (int64_t& position : positions) ++position;
  return positions;
}

Json CostModel(const CostChange& cost) {
  if (cost == CostChange()) return nullptr;
  return {{"before", cost.before}, {"after", cost.after}};
}

Json TotalsModel(const Facts& facts, const Totals& totals) {
  return {{"modules", facts.counts.modules},
          {"passes_tested", totals.passes_tested},
          {"passes_failed", totals.passes_failed},
          {"changes", totals.changes},
          {"proved", totals.proved},
          {"inconclusive", totals.inconclusive},
          {"suppressed", totals.suppressed},
          {"new_findings", facts.NewFindings()},
          {"inputs", totals.inputs},
          {"set_aside", totals.set_aside},
          {"rules", totals.rules},
          {"rules_fired", totals.rules_fired}};
}

// The worst first, and only those that were given.
Json VerdictsModel(const PassStatuses& passes) {
  Json verdicts = Json::array();
  for (int v = kVerdictCount - 1; v >= 0; --v) {
    int64_t count = 0;
    for (const PassStatus& pass : passes) count += pass.tally.verdicts[v];
    if (count > 0) {
      verdicts.push_back(
          {{"name", Name(static_cast<Verdict>(v))}, {"count", count}});
    }
  }
  return verdicts;
}

Json RuleModel(const RuleStatus& rule) {
  return {{"name", rule.name},
          {"status", TrustName(rule.trust)},
          {"formula", rule.formula},
          {"firings", rule.firings},
          {"proved", rule.proved},
          {"proved_over_reals", rule.proved_over_reals},
          {"declared", VerdictOrNull(rule.declared)},
          {"observed", VerdictOrNull(rule.observed)},
          {"findings", Numbers(rule.findings)}};
}

Json PassModel(const PassStatus& pass) {
  const PassTally& tally = pass.tally;
  Json verdicts = Json::object();
  for (int v = 0; v < kVerdictCount; ++v)
    verdicts[Name(static_cast<Verdict>(v))] = tally.verdicts[v];
  Json rules = Json::array();
  int64_t fired = 0;
  for (const RuleStatus& rule : pass.rules) {
    rules.push_back(RuleModel(rule));
    fired += rule.trust != Trust::kUntested;
  }
  return {{"name", tally.name},
          {"status", TrustName(pass.trust)},
          {"verdict", VerdictOrNull(pass.verdict)},
          {"checks", tally.checks},
          {"changed", tally.changed},
          {"proved", tally.proved},
          {"inputs", tally.inputs},
          {"set_aside", tally.set_aside},
          {"verdicts", verdicts},
          {"flops", CostModel(tally.flops)},
          {"bytes_accessed", CostModel(tally.bytes_accessed)},
          {"findings", Numbers(pass.findings)},
          {"rules_fired", fired},
          {"rules", rules}};
}

// The commonest reason first.
Json InconclusiveModel(const PassStatuses& passes) {
  struct Reason {
    std::string text;
    int64_t count = 0;
    std::vector<std::string> passes;
  };
  std::vector<Reason> reasons;
  for (const PassStatus& pass : passes) {
    for (const auto& [cause, count] : pass.tally.causes) {
      auto reason = std::ranges::find(reasons, cause, &Reason::text);
      if (reason == reasons.end()) reason = reasons.insert(reason, {cause});
      reason->count += count;
      reason->passes.push_back(pass.tally.name);
    }
  }
  std::ranges::stable_sort(reasons, std::greater(), &Reason::count);
  Json models = Json::array();
  for (const auto& [text, count, names] : reasons)
    models.push_back({{"reason", text}, {"count", count}, {"passes", names}});
  return models;
}

Json NotExercisedModel(const Facts& facts, const PassStatuses& passes) {
  std::vector<std::string> idle_passes;
  std::vector<std::string> idle_rules;
  for (const PassStatus& pass : passes) {
    if (pass.trust == Trust::kUntested) idle_passes.push_back(pass.tally.name);
    for (const RuleStatus& rule : pass.rules) {
      if (rule.trust == Trust::kUntested) idle_rules.push_back(rule.name);
    }
  }
  Json doubts = Json::array();
  for (const auto& [module, pass, reason, file] : facts.unjudged)
    doubts.push_back({{"module", module},
                      {"pass", pass},
                      {"reason", reason},
                      {"file", file}});
  const Counts& counts = facts.counts;
  const bool has_ops = std::ranges::max(counts.ops) > 0;
  return {{"passes", idle_passes},
          {"rules", idle_rules},
          {"ops", has_ops ? Json(counts.OpsNeverReached()) : Json()},
          {"types", has_ops ? Json(counts.TypesNeverReached()) : Json()},
          {"inconclusive", InconclusiveModel(passes)},
          {"doubts", doubts},
          {"why_inconclusive", facts.why_inconclusive},
          {"unknowns", facts.unknowns},
          {"abandoned", counts.abandoned},
          {"why_abandoned", counts.why_abandoned},
          {"caveats", facts.caveats}};
}

// Widens `whole` by a later step's cost.
void Extend(CostChange& whole, const CostChange& step) {
  if (step == CostChange()) return;
  whole = {whole == CostChange() ? step.before : whole.before, step.after};
}

Json PipelineModel(const AuditedModule& pipeline) {
  Json steps = Json::array();
  Verdict worst = Verdict::kIdentical;
  int64_t changed = 0;
  std::vector<int64_t> findings;
  CostChange flops;
  CostChange bytes_accessed;
  for (const PipelineStep& step : pipeline.steps) {
    steps.push_back(
        {{"pass", step.pass},
         {"file", step.file},
         {"changed", step.changed},
         {"verdict", Name(step.verdict)},
         {"reason", step.reason},
         {"inputs", step.inputs},
         {"proved", step.proved},
         {"finding", step.finding ? Json(*step.finding + 1) : Json()},
         {"flops", CostModel(step.flops)},
         {"bytes_accessed", CostModel(step.bytes_accessed)}});
    worst = std::max(worst, step.verdict);
    changed += step.changed;
    if (step.finding) findings.push_back(*step.finding);
    Extend(flops, step.flops);
    Extend(bytes_accessed, step.bytes_accessed);
  }
  return {{"module", pipeline.module},
          {"devices", pipeline.devices},
          {"verdict", Name(worst)},
          {"changed", changed},
          {"findings", Numbers(std::move(findings))},
          {"flops", CostModel(flops)},
          {"bytes_accessed", CostModel(bytes_accessed)},
          {"steps", steps}};
}

Json CampaignModel(const CampaignInfo& campaign) {
  return {{"path", campaign.folder.string()},
          {"settings", campaign.settings},
          {"modules", campaign.modules},
          {"seconds", campaign.seconds}};
}

Json SuppressionsModel(const Counts& counts) {
  Json lines = Json::array();
  for (const auto& [line, count] : counts.suppressed)
    lines.push_back({{"fault", line}, {"count", count}});
  return lines;
}

// Positions in Facts::findings: the new first, and among them the worst.
std::vector<int64_t> WorstFirst(const std::vector<SavedFinding>& findings) {
  std::vector<int64_t> order(findings.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int64_t k) {
    return std::pair(findings[k].is_known != true, findings[k].finding.verdict);
  });
  return order;
}

template <typename Part>
Json Each(const std::vector<Part>& parts, Json (*model)(const Part&)) {
  Json models = Json::array();
  for (const Part& part : parts) models.push_back(model(part));
  return models;
}

}  // namespace

Json MakeModel(const Facts& facts) {
  const PassStatuses passes = RankPasses(facts);
  const Answer answer = MakeAnswer(facts, passes);
  const UnmetFaults unmet = facts.baseline.value_or(UnmetFaults());
  return {{"format_version", kFormatVersion},
          {"version", kVersion},
          {"command", facts.command},
          {"seed", facts.seed ? Json(*facts.seed) : Json()},
          {"compiler", facts.compiler},
          {"status", TrustName(answer.trust)},
          {"verdict", Name(facts.verdict)},
          {"allowed", VerdictOrNull(facts.allowed)},
          {"headline", answer.headline},
          {"evidence", answer.evidence},
          {"totals", TotalsModel(facts, answer.totals)},
          {"verdicts", VerdictsModel(passes)},
          {"passes", Each(passes, PassModel)},
          {"not_exercised", NotExercisedModel(facts, passes)},
          {"pipelines", Each(facts.pipelines, PipelineModel)},
          {"campaigns", Each(facts.campaigns, CampaignModel)},
          {"given", facts.given},
          {"suppressions", SuppressionsModel(facts.counts)},
          {"baseline",
           facts.baseline ? Json{{"run_again", unmet.were_run_again}} : Json()},
          {"fixed", FindingsToJson(unmet.fixed)},
          {"not_fixed", FindingsToJson(unmet.not_fixed)},
          {"worst_first", Numbers(WorstFirst(facts.findings))},
          {"findings", FindingsModel(facts.findings)}};
}

}  // namespace hlocheck::report
