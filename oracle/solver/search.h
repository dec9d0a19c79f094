// Looks for an input that meets a goal by evaluating its terms, which is
// thousands of times as quick as running the modules.
#ifndef HLOCHECK_ORACLE_SOLVER_SEARCH_H_
#define HLOCHECK_ORACLE_SOLVER_SEARCH_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "base/random.h"
#include "oracle/solver/answer.h"
#include "oracle/solver/lanes.h"
#include "oracle/solver/terms.h"

namespace hlocheck::solver {

// A pred, and the value that is wanted of it.
struct Condition {
  Term term;
  bool value;
};

// The constants of a goal, which inputs are made to be like.
struct Landmarks {
  std::vector<uint64_t> integers;
  std::vector<double> floats;
};

// The bits of a value within the variable's ranks: an extreme, a bit pattern, a
// multiple or a neighbour of a landmark, or any.
uint64_t Draw(const Node& variable, const Landmarks& landmarks,
              bool is_ordinary, Random& random);

class Search {
 public:
  Search(const Terms& terms, Term goal, uint64_t seed);

  const std::vector<Term>& cone() const { return lanes_.cone(); }
  const std::vector<Term>& variables() const { return lanes_.variables(); }

  // Draws a thousand inputs, and notes what each term gives.
  Answer Survey(Steps& steps);
  // These two go by the survey. The conditions that it never met, those of
  // selects first, and outer ones before inner ones.
  std::vector<Condition> RareConditions() const;
  // Pairs of an earlier and a later term that always gave the same.
  std::vector<std::pair<Term, Term>> LookAlikes() const;

  // Draws up to so many inputs, in which some variables are fixed.
  Answer Sample(int64_t inputs, Steps& steps, const Assignment& fixed = {});
  // Changes an input so long as that brings the condition's comparisons nearer
  // to holding.
  Answer Climb(Condition condition, Steps& steps);
  // Makes two hashes of separate variables equal, by the birthday paradox.
  Answer Collide(Term equality, Steps& steps);
  // Tries every input, if that takes no more than so many steps.
  Answer Enumerate(int64_t most_steps, Steps& steps);

 private:
  void DrawAll(const Assignment& fixed);
  Answer Run(Steps& steps);
  void Mutate(int64_t lane);
  std::vector<double> Distances(Condition condition,
                                const std::vector<Term>& cone);

  const Terms& terms_;
  Term goal_;
  Random random_;
  Lanes lanes_;
  std::vector<Column> columns_;  // Of the variables.
  Landmarks landmarks_;
  // By place in the cone.
  struct Seen {
    uint64_t hash = 0;
    bool was_true = false;
    bool was_false = false;
  };
  std::vector<Seen> seen_;
};

}  // namespace hlocheck::solver

#endif  // HLOCHECK_ORACLE_SOLVER_SEARCH_H_
