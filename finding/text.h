// A finding in words, for a terminal.
#ifndef HLOCHECK_FINDING_TEXT_H_
#define HLOCHECK_FINDING_TEXT_H_

#include <string>

#include "finding/finding.h"

namespace hlocheck {

// Some lines, which end with the replay command if the finding was written.
std::string Describe(const SavedFinding& saved);

}  // namespace hlocheck

#endif  // HLOCHECK_FINDING_TEXT_H_
