// oracle/explain/explain.h, for modules that run on several devices.
#ifndef HLOCHECK_ORACLE_DEVICES_EXPLAIN_H_
#define HLOCHECK_ORACLE_DEVICES_EXPLAIN_H_

#include "hlo/module.h"
#include "oracle/judgement.h"

namespace hlocheck {

Judgement OnPlainestWholeArrays(const Module& before, const Module& after,
                                const Judgement& judgement,
                                const OracleOptions& options);

// Only the names and the source line are set.
Region FirstDivergenceOnDevices(const Module& before, const Module& after,
                                const Arguments& witness,
                                const OracleOptions& options);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_DEVICES_EXPLAIN_H_
