// Runs modules on inputs and explains their differences. See docs/verdicts.md.
#ifndef HLOCHECK_ORACLE_SAMPLING_SAMPLING_H_
#define HLOCHECK_ORACLE_SAMPLING_SAMPLING_H_

#include "hlo/literal.h"
#include "hlo/module.h"
#include "oracle/judgement.h"

namespace hlocheck {

// The modules verify and have one signature, which `options.given` fit.
Judgement JudgeBySampling(const Module& before, const Module& after,
                          const OracleOptions& options);

// What JudgeResult answers.
Judgement JudgeObservedResult(const Module& module, const Arguments& arguments,
                              const Literal& result,
                              const OracleOptions& options);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_SAMPLING_H_
