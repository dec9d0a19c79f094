// Decides whether any input meets a goal, by the cheapest means first.
#ifndef HLOCHECK_ORACLE_SOLVER_DECIDER_H_
#define HLOCHECK_ORACLE_SOLVER_DECIDER_H_

#include <cstdint>

#include "oracle/solver/answer.h"
#include "oracle/solver/search.h"
#include "oracle/solver/smt.h"
#include "oracle/solver/terms.h"

namespace hlocheck::solver {

// A goal is made of constants, variables and scalar ops.
class Decider {
 public:
  Decider(Terms& terms, uint64_t seed) : terms_(terms), seed_(seed) {}

  // An input that it finds meets the goal, as the interpreter's ops evaluate
  // it.
  Answer Decide(Term goal, Steps& steps);
  // Tries every input, if that takes no more than `most_steps`.
  Answer Enumerate(Term goal, int64_t most_steps);
  bool IsNeverOverTheReals(Term goal, Steps& steps);

 private:
  // Each of these spends at most `most` of the steps.
  Answer Ask(Term goal, Steps& steps, int64_t most);
  Answer AskThroughCuts(Term goal, Steps& steps, int64_t most,
                        Term solved = -1);
  Answer MergeLookAlikes(Term goal, const Search& search, Steps& steps,
                         int64_t most);
  Answer MeetRareConditions(Search& search, Steps& steps, int64_t most);
  Answer MeetBoundaries(Search& search, Steps& steps, int64_t most);
  Answer FixAllButOne(Term goal, Search& search, Steps& steps, int64_t most);
  Answer SplitIntoCases(Term goal, Search& search, Steps& steps, int64_t most);

  // What the theory lacks becomes uninterpreted; with `cheaply`, so does
  // arithmetic whose circuit is costly.
  Term InTheory(Theory theory, Term goal, Steps& steps, bool cheaply = false);
  Term HasValue(Term term, uint64_t bits);

  Terms& terms_;
  uint64_t seed_;
  Smt smt_{terms_};
};

}  // namespace hlocheck::solver

#endif  // HLOCHECK_ORACLE_SOLVER_DECIDER_H_
