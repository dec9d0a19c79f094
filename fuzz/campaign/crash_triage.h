// Turns a module that stopped a libFuzzer target into ordinary findings.
#ifndef HLOCHECK_FUZZ_CAMPAIGN_CRASH_TRIAGE_H_
#define HLOCHECK_FUZZ_CAMPAIGN_CRASH_TRIAGE_H_

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "check/pipeline.h"
#include "fuzz/campaign/shrink.h"
#include "hlo/module.h"

namespace hlocheck {

// Checks the module again in a worker, with each pass guarded, so that a
// sanitizer's report becomes a `crash` of the pass that drew it. A fault that
// `folder` holds is counted there; a new one is shrunk and added.
//
// It always leaves a finding: if no pass is to blame, one against "hlocheck".
absl::Status TriageCrash(const std::shared_ptr<const Module>& module,
                         const Pipeline& pipeline, const ShrinkOptions& options,
                         const std::string& folder);

}  // namespace hlocheck

#endif  // HLOCHECK_FUZZ_CAMPAIGN_CRASH_TRIAGE_H_
