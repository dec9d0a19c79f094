// What a command learnt, for its summary and its report to tell.
#ifndef HLOCHECK_REPORT_FACTS_H_
#define HLOCHECK_REPORT_FACTS_H_

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "check/tally.h"
#include "finding/finding.h"
#include "fuzz/campaign/baseline.h"
#include "fuzz/campaign/counts.h"
#include "fuzz/campaign/results.h"
#include "oracle/verdict.h"
#include "passes/pass.h"

namespace hlocheck::report {

// A step that could not be judged.
struct UnjudgedStep {
  std::string module;
  std::string pass;
  std::string reason;
  std::string file;  // Of a dump.
};

struct PipelineStep {
  std::string pass;
  std::string file;
  bool changed = false;
  Verdict verdict = Verdict::kIdentical;
  std::string reason;
  int64_t inputs = 0;
  bool proved = false;
  // A position in Facts::findings.
  std::optional<int64_t> finding;
  // Zero where they were not measured.
  CostChange flops;
  CostChange bytes_accessed;
};

// One compilation that was audited.
struct AuditedModule {
  std::string module;
  std::vector<PipelineStep> steps;
  int64_t devices = 1;
};

struct Facts {
  // Those that are not in the baseline; all, if there is none.
  int64_t NewFindings() const {
    return std::ranges::count_if(findings, [](const SavedFinding& saved) {
      return saved.is_known != true;
    });
  }
  // Whether there are findings, and the baseline has each.
  bool HasOnlyKnownFindings() const {
    return !findings.empty() && NewFindings() == 0;
  }
  bool IsIncomplete() const {
    return !unjudged.empty() || !why_inconclusive.empty();
  }

  // The shell command that gives these results again.
  std::string command;
  std::optional<uint64_t> seed;
  // The name and version of one that was checked outside a campaign.
  std::string compiler;
  Verdict verdict = Verdict::kIdentical;
  // The worst verdict that was taken as harmless.
  std::optional<Verdict> allowed;
  // With no op counted, nothing is said of the ops and types never reached.
  Counts counts;
  // The passes that declare the tally's rules.
  std::vector<const Pass*> declared;
  std::vector<SavedFinding> findings;
  std::optional<UnmetFaults> baseline;
  // What became of the user's inputs, a line each.
  std::vector<std::string> given;
  // A campaign lists none, and its tally counts them by cause.
  std::vector<UnjudgedStep> unjudged;
  std::vector<CampaignInfo> campaigns;
  std::vector<AuditedModule> pipelines;
  // What an audit took as an unknown function or value.
  std::set<std::string> unknowns;
  // Of a campaign, a sentence each.
  std::set<std::string> why_inconclusive;
  // Whatever else the verdict does not speak for, a sentence each.
  std::set<std::string> caveats;
};

}  // namespace hlocheck::report

#endif  // HLOCHECK_REPORT_FACTS_H_
