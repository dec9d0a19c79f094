// The parts of a finding's explanation.
#ifndef HLOCHECK_ORACLE_EXPLAIN_EXPLAIN_H_
#define HLOCHECK_ORACLE_EXPLAIN_EXPLAIN_H_

#include "hlo/module.h"
#include "oracle/judgement.h"
#include "oracle/match/correspondence.h"

namespace hlocheck {

// The judgement on the plainest input that earns the same verdict: as many
// zeros and ones as will do, and short numbers for the rest. `judgement` has a
// difference.
Judgement OnPlainestWitness(const Module& before, const Module& after,
                            const Judgement& judgement,
                            const OracleOptions& options);

// The earliest counterparts whose values differ on the difference's witness.
// A parameter or a constant is no place, so its first user stands for it.
Counterparts FirstDivergence(const Module& before, const Module& after,
                             const Difference& difference,
                             const InterpreterOptions& options);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_EXPLAIN_EXPLAIN_H_
