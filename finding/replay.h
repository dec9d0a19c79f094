// The shell command that shows a finding again.
#ifndef HLOCHECK_FINDING_REPLAY_H_
#define HLOCHECK_FINDING_REPLAY_H_

#include <filesystem>
#include <string>

#include "finding/finding.h"

namespace hlocheck {

// For the finding in `folder`; if that is empty, in the working directory.
std::string ReplayCommand(const Finding& finding,
                          const std::filesystem::path& folder);

}  // namespace hlocheck

#endif  // HLOCHECK_FINDING_REPLAY_H_
