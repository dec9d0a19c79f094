// A report in two sentences: can these passes be trusted, and on what evidence?
#ifndef HLOCHECK_REPORT_ANSWER_H_
#define HLOCHECK_REPORT_ANSWER_H_

#include <cstdint>
#include <string>

#include "absl/types/span.h"
#include "report/facts.h"
#include "report/pass_status.h"

namespace hlocheck::report {

// Over all passes.
struct Totals {
  int64_t passes_tested = 0;
  int64_t passes_failed = 0;
  // With the failures, which changed nothing but have a verdict.
  int64_t changes = 0;
  int64_t proved = 0;
  int64_t inconclusive = 0;
  int64_t suppressed = 0;
  int64_t inputs = 0;
  int64_t set_aside = 0;
  int64_t rules = 0;
  int64_t rules_fired = 0;
};

struct Answer {
  Trust trust = Trust::kUntested;
  std::string headline;
  std::string evidence;
  Totals totals;
};

// `passes` is RankPasses(facts).
Answer MakeAnswer(const Facts& facts, absl::Span<const PassStatus> passes);

}  // namespace hlocheck::report

#endif  // HLOCHECK_REPORT_ANSWER_H_
