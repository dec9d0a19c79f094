// What check, audit, equiv and explain share in running and in showing results.
#ifndef HLOCHECK_CLI_RECORD_OUTPUT_H_
#define HLOCHECK_CLI_RECORD_OUTPUT_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "check/record.h"
#include "cli/outcome.h"
#include "oracle/judgement.h"
#include "oracle/verdict.h"
#include "report/facts.h"

namespace hlocheck {

// Checks the tasks, with a progress line, and has `show` give the results. At
// Ctrl-C it is given what there is, and the process ends with its status.
absl::StatusOr<ExitStatus> CheckAndShow(
    std::vector<Task> tasks, RecordOptions options,
    const std::function<ExitStatus(const Record&)>& show);

ExitStatus ExitStatusFor(const Record& record, Verdict allowed);

// Without the counts of ops and types, and the pipelines.
report::Facts FactsOf(const Record& record);

Json ChangeToJson(const ResultChange& change);
// "output 0, element [2], went from 0.83 to 48".
std::string ChangeToText(const ResultChange& change);

// Which modules the user's inputs were used on, and how far each result moved:
// the keys `inputs_used_on`, `inputs_not_used_on` and `given`.
void AddInputsToJson(const Record& record, Json& object);
std::string InputsToText(const Record& record);

// [{module, pass, reason}]
Json NotJudgedToJson(const Record& record);

}  // namespace hlocheck

#endif  // HLOCHECK_CLI_RECORD_OUTPUT_H_
