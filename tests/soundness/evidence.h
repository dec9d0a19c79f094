// What a failing test or fuzzer leaves behind.
#ifndef HLOCHECK_TESTS_SOUNDNESS_EVIDENCE_H_
#define HLOCHECK_TESTS_SOUNDNESS_EVIDENCE_H_

#include <filesystem>
#include <string>

#include "finding/finding.h"
#include "finding/folder.h"

namespace hlocheck {

// $HLOCHECK_FINDINGS, or else FindingsFolder().
std::filesystem::path EvidenceFolder();

// Saves the finding there. Returns its description and, if they are short, both
// modules.
std::string SaveAndDescribe(const Finding& finding);

}  // namespace hlocheck

#endif  // HLOCHECK_TESTS_SOUNDNESS_EVIDENCE_H_
