// The `findings` of a report.
#ifndef HLOCHECK_REPORT_FINDING_MODEL_H_
#define HLOCHECK_REPORT_FINDING_MODEL_H_

#include <cstdint>

#include "absl/types/span.h"
#include "finding/finding.h"
#include "report/json.h"

namespace hlocheck::report {

// Later findings are listed without their diff, graphs and picture.
inline constexpr int64_t kMaxIllustrations = 250;

Json FindingsModel(absl::Span<const SavedFinding> findings);

}  // namespace hlocheck::report

#endif  // HLOCHECK_REPORT_FINDING_MODEL_H_
