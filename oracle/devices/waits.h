// A collective that only some of its devices reach makes the others wait for
// ever, though every value is as it was.
#ifndef HLOCHECK_ORACLE_DEVICES_WAITS_H_
#define HLOCHECK_ORACLE_DEVICES_WAITS_H_

#include <optional>

#include "hlo/module.h"
#include "oracle/judgement.h"

namespace hlocheck {

// A judgement if the step put a collective into a branch or a loop, and the
// devices may now disagree on whether to run it.
std::optional<Judgement> CompareWaits(const Module& before, const Module& after,
                                      const OracleOptions& options);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_DEVICES_WAITS_H_
