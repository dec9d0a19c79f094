// How `fuzz` and `report` show the results of campaigns.
#ifndef HLOCHECK_CLI_CAMPAIGN_SUMMARY_H_
#define HLOCHECK_CLI_CAMPAIGN_SUMMARY_H_

#include <string>

#include "cli/outcome.h"
#include "fuzz/campaign/results.h"
#include "report/facts.h"

namespace hlocheck {

report::Facts FactsOf(const Results& results);

// The keys of SummaryToJson, and modules, abandoned, not_exercised, campaigns.
Json ResultsToJson(const Results& results, const report::Facts& facts);

// The campaigns, what they did not exercise, and then SummaryToText.
std::string ResultsToText(const Results& results, const report::Facts& facts);

ExitStatus ExitStatusOf(const Results& results);

}  // namespace hlocheck

#endif  // HLOCHECK_CLI_CAMPAIGN_SUMMARY_H_
