// What a command learnt, for its summary and its report to tell.
#ifndef HLOCHECK_REPORT_FACTS_H_
#define HLOCHECK_REPORT_FACTS_H_

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "check/tally.h"
#include "finding/finding.h"
#include "fuzz/campaign/counts.h"
#include "fuzz/campaign/results.h"
#include "oracle/verdict.h"
#include "passes/pass.h"

namespace hlocheck::report {

// A step that could not be settled.
struct Doubt {
  std::string module;
  std::string pass;
  std::string reason;
};

struct PipelineStep {
  std::string pass;
  std::string file;
  bool changed = false;
  Verdict verdict = Verdict::kIdentical;
  std::string reason;
  int64_t inputs = 0;
  // A position in Facts::findings.
  std::optional<int64_t> finding;
  // Zero where they were not measured.
  CostChange flops;
  CostChange bytes_accessed;
};

// One compilation that was audited.
struct Pipeline {
  std::string module;
  std::vector<PipelineStep> steps;
};

struct Facts {
  // The shell command that gives these results again.
  std::string command;
  std::optional<uint64_t> seed;
  // The name and version of one that was checked outside a campaign.
  std::string compiler;
  Verdict verdict = Verdict::kIdentical;
  // With no op counted, nothing is said of the ops and types never reached.
  Counts counts;
  // The passes that declare the tally's rules.
  std::vector<const Pass*> declared;
  std::vector<SavedFinding> findings;
  // A campaign lists none, and its tally counts them by obstacle.
  std::vector<Doubt> doubts;
  std::vector<CampaignInfo> campaigns;
  std::vector<Pipeline> pipelines;
  // What an audit took as an unknown function or value.
  std::set<std::string> unknowns;
  // Whatever else the verdict does not speak for, a sentence each.
  std::set<std::string> caveats;
};

}  // namespace hlocheck::report

#endif  // HLOCHECK_REPORT_FACTS_H_
