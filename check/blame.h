// Turns a step that went wrong into a finding. This runs the pass and the
// oracle many times, so it is kept apart from checking.
#ifndef HLOCHECK_CHECK_BLAME_H_
#define HLOCHECK_CHECK_BLAME_H_

#include <string_view>

#include "check/check.h"
#include "finding/finding.h"
#include "oracle/judgement.h"

namespace hlocheck {

// In all, `result` is a finding, and `options` are those that it was found by.

// The rule whose firing brings the finding about. Empty if there is none: for
// a command, or a pass that goes wrong apart from its rules.
std::string_view BlameRule(const StepResult& result,
                           const OracleOptions& options);

// The finding with the witness as it was found, no divergence and no rule. It
// runs nothing.
Finding UnexplainedFinding(const StepResult& result,
                           const OracleOptions& options);

// The whole finding, ready for WriteFinding and Describe. Its `fault` is made
// of the pass, the rule and the verdict.
Finding MakeFinding(const StepResult& result, const OracleOptions& options);

}  // namespace hlocheck

#endif  // HLOCHECK_CHECK_BLAME_H_
