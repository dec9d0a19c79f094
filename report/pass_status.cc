#include "report/pass_status.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "check/pipeline.h"
#include "fuzz/campaign/results.h"
#include "fuzz/campaign/suppressions.h"

namespace hlocheck::report {
namespace {

const RuleInfo* FindRule(const Facts& facts, std::string_view pass_name,
                         std::string_view name) {
  for (const Pass* pass : facts.declared) {
    if (pass->name != pass_name) continue;
    const auto rule = std::ranges::find(pass->rules, name, &RuleInfo::name);
    if (rule != pass->rules.end()) return &*rule;
  }
  return nullptr;
}

int64_t CountOf(const std::vector<NamedCount>& counts, std::string_view name) {
  const auto found = std::ranges::find(counts, name, &NamedCount::name);
  return found == counts.end() ? 0 : found->count;
}

RuleStatus JudgeRule(const NamedCount& fired, const PassStatus& pass,
                     const Facts& facts) {
  RuleStatus rule = {.name = fired.name,
                     .firings = fired.count,
                     .proved = CountOf(pass.tally.rules_proved, fired.name),
                     .proved_over_reals = CountOf(
                         pass.tally.rules_proved_over_reals, fired.name)};
  if (const RuleInfo* info = FindRule(facts, pass.tally.name, rule.name)) {
    rule.formula = info->formula;
    rule.declared = AsVerdict(info->guarantee);
  }
  for (const int64_t k : pass.findings) {
    const Finding& finding = facts.findings[k].finding;
    if (finding.rule != rule.name) continue;
    rule.findings.push_back(k);
    rule.observed = std::max(rule.observed, std::optional(finding.verdict));
  }
  if (!rule.findings.empty()) {
    rule.trust = Trust::kFailed;
  } else if (rule.firings > 0) {
    rule.trust = pass.trust == Trust::kInconclusive ? Trust::kInconclusive
                                                    : Trust::kPassed;
    if (pass.verdict <= rule.declared) rule.observed = pass.verdict;
  }
  return rule;
}

void JudgePass(const Facts& facts, PassStatus& pass) {
  PassTally judged = pass.tally;
  int64_t& inconclusive =
      judged.verdicts[static_cast<int>(Verdict::kInconclusive)];
  const int64_t suppressed = SuppressedSteps(Tally{{pass.tally}});
  pass.unjudged = std::max<int64_t>(0, inconclusive - suppressed);
  inconclusive = facts.campaigns.empty() ||
                         TooManyUnjudged(pass.unjudged, pass.tally.changed)
                     ? pass.unjudged
                     : 0;
  pass.verdict = judged.Worst();
  if (!pass.verdict && suppressed > 0) pass.verdict = Verdict::kIdentical;
  std::vector<NamedCount> rules = pass.tally.rules;
  for (const int64_t k : pass.findings) {
    const Finding& finding = facts.findings[k].finding;
    pass.verdict = std::max(pass.verdict, std::optional(finding.verdict));
    if (!finding.rule.empty() &&
        std::ranges::count(rules, finding.rule, &NamedCount::name) == 0)
      rules.push_back({finding.rule});
  }
  if (!pass.findings.empty() || pass.tally.findings > 0) {
    pass.trust = Trust::kFailed;
  } else if (pass.verdict) {
    pass.trust = pass.verdict == Verdict::kInconclusive ? Trust::kInconclusive
                                                        : Trust::kPassed;
  }
  for (const NamedCount& rule : rules)
    pass.rules.push_back(JudgeRule(rule, pass, facts));
  std::ranges::stable_sort(pass.rules, {}, [](const RuleStatus& rule) {
    return std::pair(rule.trust, -rule.firings);
  });
}

}  // namespace

std::string_view TrustName(Trust trust) {
  constexpr std::string_view kNames[] = {"failed", "inconclusive", "passed",
                                         "untested"};
  return kNames[static_cast<int>(trust)];
}

std::vector<PassStatus> RankPasses(const Facts& facts) {
  std::vector<PassStatus> passes;
  passes.reserve(facts.counts.tally.passes.size());
  for (const PassTally& tally : facts.counts.tally.passes)
    passes.push_back({tally});
  for (int64_t k = 0; k < std::ssize(facts.findings); ++k) {
    const std::string& name = facts.findings[k].finding.pass;
    auto pass = std::ranges::find_if(passes, [&](const PassStatus& each) {
      return each.tally.name == name;
    });
    if (pass == passes.end()) pass = passes.insert(pass, {{.name = name}});
    pass->findings.push_back(k);
  }
  for (PassStatus& pass : passes) JudgePass(facts, pass);
  std::ranges::stable_sort(passes, {}, [](const PassStatus& pass) {
    const Verdict verdict = pass.verdict.value_or(Verdict::kIdentical);
    return std::tuple(pass.trust, -static_cast<int>(verdict),
                      -std::ssize(pass.findings), -pass.tally.changed);
  });
  return passes;
}

}  // namespace hlocheck::report
