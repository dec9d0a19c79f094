// Goes on where sampling found no fault: proves that the sides are the same for
// every input, or finds the rare input on which they are not. See
// docs/proofs.md.
#ifndef HLOCHECK_ORACLE_SOLVER_SOLVER_H_
#define HLOCHECK_ORACLE_SOLVER_SOLVER_H_

#include <cstdint>

#include "hlo/module.h"
#include "oracle/judgement.h"

namespace hlocheck {

// A few seconds, where nothing decides the matter sooner.
inline constexpr int64_t kDefaultSolverSteps = 8'000'000;

// The budget that the options give for one pair of modules.
int64_t SolverSteps(const OracleOptions& options);

// These take the judgement of sampling, and give it back with a proof, with the
// worse verdict of an input that the interpreter has run, or as it was. The
// modules verify, and have one signature.
Judgement SolveModules(const Module& before, const Module& after,
                       const OracleOptions& options, Judgement sampled);

// Later ops may read a NaN's bits, so a proof of a region covers those too. If
// it is too large to run, an input is sought for `sampled.region`, which was
// run in its place. What this spends is taken from `steps`.
Judgement SolveRegion(const Region& region, const OracleOptions& options,
                      const Judgement& sampled, int64_t& steps);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SOLVER_SOLVER_H_
