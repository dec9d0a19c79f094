// How the commands that judge passes show their results.
#ifndef HLOCHECK_CLI_SUMMARY_H_
#define HLOCHECK_CLI_SUMMARY_H_

#include <cstdint>
#include <string>

#include "cli/outcome.h"
#include "finding/finding.h"
#include "report/facts.h"

namespace hlocheck {

// {verdict, passes, findings}. A command may add keys of its own.
Json SummaryToJson(const report::Facts& facts);

// The table of passes, why checks were inconclusive, each finding, and last a
// line with the verdict and the evidence for it.
std::string SummaryToText(const report::Facts& facts);

// With a baseline: the keys `fixed` and `not_fixed`, and a line for each.
void AddBaselineToJson(const report::Facts& facts, Json& object);
std::string BaselineToText(const report::Facts& facts);
// "3 findings (1 new)".
std::string DescribeFindings(const report::Facts& facts);

// With no control character that a name or a pass's standard error holds.
std::string FindingToText(const SavedFinding& saved);

// "48 inputs (3 set aside)".
std::string DescribeInputs(int64_t inputs, int64_t set_aside);
// "no finding in 5 changes (3 proved), on 48 inputs".
std::string DescribeEvidence(int64_t changes, int64_t proved, int64_t inputs,
                             int64_t set_aside);

}  // namespace hlocheck

#endif  // HLOCHECK_CLI_SUMMARY_H_
