// Asks Z3 about terms.
#ifndef HLOCHECK_ORACLE_SOLVER_SMT_H_
#define HLOCHECK_ORACLE_SOLVER_SMT_H_

#include <cstdint>
#include <memory>

#include "oracle/solver/answer.h"
#include "oracle/solver/terms.h"

namespace z3 {
class context;
}  // namespace z3

namespace hlocheck::solver {

// All but the last are exact.
enum class Theory : uint8_t {
  kBits,      // Bit vectors, with the float ops that do not round.
  kFloats,    // Those, and IEEE arithmetic.
  kIntegers,  // Linear arithmetic. A float is its rank, and is only moved.
  kReals,     // Likewise, but a float is a real number that is never rounded.
};

// Whether the theory has this scalar op.
bool Encodes(Theory theory, const Terms& terms, const Node& node);

// Each term that it is given has only ops that the theory has. Not thread-safe.
class Smt {
 public:
  explicit Smt(const Terms& terms);
  ~Smt();

  // Over the reals, no input is found.
  Answer Check(Theory theory, Term goal, Steps& steps);
  // Whether multiplying out its products of integers makes the goal false.
  bool IsFalseWhenExpanded(Term goal, Steps& steps);
  // The bits of the term as the theory has it, rounded if it is a real.
  uint64_t Evaluate(Theory theory, Term term, const Assignment& assignment);

 private:
  z3::context& context();

  const Terms& terms_;
  // Making one takes milliseconds, and most goals need none.
  std::unique_ptr<z3::context> context_;
  // Z3's count of steps, so far.
  int64_t counted_ = 0;
};

}  // namespace hlocheck::solver

#endif  // HLOCHECK_ORACLE_SOLVER_SMT_H_
