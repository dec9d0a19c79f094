// The JSON form of a finding. finding.json, `--json` and reports all hold it.
#ifndef HLOCHECK_FINDING_JSON_H_
#define HLOCHECK_FINDING_JSON_H_

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "finding/finding.h"
#include "nlohmann/json_fwd.hpp"

namespace hlocheck {

// Without the modules and the witness, which have files of their own.
nlohmann::ordered_json FindingToJson(const SavedFinding& saved);
nlohmann::ordered_json FindingsToJson(absl::Span<const SavedFinding> findings);
absl::StatusOr<Finding> FindingFromJson(const nlohmann::ordered_json& json);

// The same, for the finding's own folder: it names no path, so that the folder
// can be moved.
nlohmann::ordered_json FindingToJson(const Finding& finding);

}  // namespace hlocheck

#endif  // HLOCHECK_FINDING_JSON_H_
