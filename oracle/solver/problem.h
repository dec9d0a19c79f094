// Encodes a pair of modules, asks the decider whether they can differ, and has
// the interpreter run each input that it proposes.
#ifndef HLOCHECK_ORACLE_SOLVER_PROBLEM_H_
#define HLOCHECK_ORACLE_SOLVER_PROBLEM_H_

#include <cstdint>
#include <vector>

#include "hlo/module.h"
#include "oracle/judgement.h"
#include "oracle/solver/answer.h"

namespace hlocheck::solver {

// A region that takes more work is not run on a proposed input.
inline constexpr double kMostWorkOfARegion = 2e6;

struct Problem {
  const Module& before;
  const Module& after;
  const OracleOptions& options;
  bool is_whole;
  Judgement judgement;

  // What a last resort may still take, beyond the budget.
  int64_t enumeration_steps = 0;
  // If set, it gets the elements of the result that seem to differ, where the
  // modules are too large to run.
  std::vector<int64_t>* suspects = nullptr;
};

// Whether the solver can add nothing to it.
bool IsSettled(const Judgement& judgement);

double WorkOfARun(const Module& before, const Module& after);

Judgement Solve(Problem problem, Steps& steps);

}  // namespace hlocheck::solver

#endif  // HLOCHECK_ORACLE_SOLVER_PROBLEM_H_
