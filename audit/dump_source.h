// One of XLA's dumped compilations, as a source of steps.
#ifndef HLOCHECK_AUDIT_DUMP_SOURCE_H_
#define HLOCHECK_AUDIT_DUMP_SOURCE_H_

#include <memory>

#include "audit/dump_folder.h"
#include "check/check.h"
#include "hlo/text/parse_limits.h"

namespace hlocheck {

// It reads its own first module, and yields a step for each later file. What
// the dump lacks, such as its end, is a step that is not judged.
std::shared_ptr<const StepSource> StepsOfDump(Dump dump,
                                              const ParseLimits& limits = {});

}  // namespace hlocheck

#endif  // HLOCHECK_AUDIT_DUMP_SOURCE_H_
