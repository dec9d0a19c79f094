// One finding as Markdown that can be pasted into a tracker.
#ifndef HLOCHECK_REPORT_BUG_REPORT_H_
#define HLOCHECK_REPORT_BUG_REPORT_H_

#include <string>

#include "absl/status/statusor.h"
#include "finding/finding.h"

namespace hlocheck::report {

// It names no path of the user's. A finding of XLA comes with a script that
// needs only jaxlib, or with the reason why it has none.
absl::StatusOr<std::string> BugReport(const Finding& finding);

}  // namespace hlocheck::report

#endif  // HLOCHECK_REPORT_BUG_REPORT_H_
