// All that a report shows of the modules of a finding.
#ifndef HLOCHECK_REPORT_FINDING_ILLUSTRATION_H_
#define HLOCHECK_REPORT_FINDING_ILLUSTRATION_H_

#include <optional>

#include "absl/status/statusor.h"
#include "finding/finding.h"
#include "report/finding/diff.h"
#include "report/finding/graph.h"
#include "report/finding/picture.h"

namespace hlocheck::report {

struct Illustration {
  // If the pass left nothing, of `before` with itself.
  Diff diff;
  // Of the modules that parse.
  std::optional<Graph> before;
  std::optional<Graph> after;
  // Of the output that differs on the witness; or why there is none.
  absl::StatusOr<Picture> picture;
};

// The mark is on the diverging instruction or, in a module that is invalid, on
// the line that is wrong. The finding may come from files that were
// edited since.
Illustration MakeIllustration(const Finding& finding);

}  // namespace hlocheck::report

#endif  // HLOCHECK_REPORT_FINDING_ILLUSTRATION_H_
