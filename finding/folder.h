// A finding's folder: before.hlo, after.hlo or observed.npz, witness.npz,
// finding.json and perhaps input.hlo. Any other file in it is the user's, and
// is never touched.
#ifndef HLOCHECK_FINDING_FOLDER_H_
#define HLOCHECK_FINDING_FOLDER_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "finding/finding.h"

namespace hlocheck {

// `chosen`, unless that is empty; else the undeclared outputs of a Bazel test;
// else ./hlocheck-findings. Creates nothing.
std::filesystem::path FindingsFolder(const std::string& chosen = "");

bool HoldsFinding(const std::filesystem::path& folder);

// Writes the finding into a folder of `parent`, named by `label` and by its
// modules, so that only the same finding is ever replaced. A finding that
// cannot be written is still a finding, and is returned with the error.
SavedFinding SaveFinding(Finding finding, const std::filesystem::path& parent,
                         std::string_view label);

// A new folder appears whole or not at all. One that is there must be empty or
// hold a finding, whose files are replaced.
absl::Status WriteFinding(const Finding& finding,
                          const std::filesystem::path& folder);
// Rewrites finding.json alone, and keeps the keys that the user added to it.
absl::Status UpdateFinding(const SavedFinding& saved);
absl::StatusOr<Finding> ReadFinding(const std::filesystem::path& folder);

// Leaves the whole folder if the user has put anything in it.
void RemoveFindingIfUntouched(const std::filesystem::path& folder);

}  // namespace hlocheck

#endif  // HLOCHECK_FINDING_FOLDER_H_
