// How far each pass and each rule can be trusted.
#ifndef HLOCHECK_REPORT_PASS_STATUS_H_
#define HLOCHECK_REPORT_PASS_STATUS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "check/tally.h"
#include "oracle/verdict.h"
#include "report/facts.h"

namespace hlocheck::report {

// From worst to best, but for what was never tried.
enum class Trust : uint8_t { kFailed, kInconclusive, kPassed, kUntested };

std::string_view TrustName(Trust trust);

struct RuleStatus {
  std::string name;
  std::string formula;
  int64_t firings = 0;
  // Those among them in a step that was proved, or proved over the reals.
  int64_t proved = 0;
  int64_t proved_over_reals = 0;
  Trust trust = Trust::kUntested;
  std::optional<Verdict> declared;
  // A step is judged as a whole. So this is the verdict of a finding that
  // blames the rule; or the worst of its pass, if that is within `declared`;
  // and unset if something else in the pass may account for worse.
  std::optional<Verdict> observed;
  // Positions in Facts::findings.
  std::vector<int64_t> findings;
};

struct PassStatus {
  PassTally tally;
  Trust trust = Trust::kUntested;
  // Its inconclusive changes, but for those of suppressed faults.
  int64_t unjudged = 0;
  // The worst; but a campaign may leave a few changes unjudged.
  std::optional<Verdict> verdict;
  std::vector<int64_t> findings;
  // Worst first, then the busiest.
  std::vector<RuleStatus> rules;
};

// Worst first. A pass that only a finding names is among them.
std::vector<PassStatus> RankPasses(const Facts& facts);

}  // namespace hlocheck::report

#endif  // HLOCHECK_REPORT_PASS_STATUS_H_
