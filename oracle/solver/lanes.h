// Evaluates terms on many inputs at once, with the interpreter's kernels.
#ifndef HLOCHECK_ORACLE_SOLVER_LANES_H_
#define HLOCHECK_ORACLE_SOLVER_LANES_H_

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "oracle/solver/terms.h"
#include "oracle/solver/values.h"

namespace hlocheck::solver {

// The values of one term, an input to a lane.
struct Column {
  uint64_t Bits(int64_t lane) const { return Load(type, carriers, lane); }
  double Number(int64_t lane) const { return NumberOf(type, Bits(lane)); }
  void Set(int64_t lane, uint64_t bits) const {
    Store(type, bits, carriers, lane);
  }

  ElementType type;
  uint64_t* carriers;
};

class Lanes {
 public:
  // The roots are made of constants, variables and scalar ops. There are fewer
  // than `most` lanes if the terms are many.
  Lanes(const Terms& terms, absl::Span<const Term> roots, int64_t most);

  int64_t count() const { return count_; }
  const std::vector<Term>& cone() const { return cone_; }
  const std::vector<Term>& variables() const { return variables_; }
  // The time that one lane takes, in units of a vector addition's lane.
  int64_t weight() const { return weight_; }

  Column operator[](Term term);
  // A variable that is not assigned gets a plain value.
  void Assign(int64_t lane, const Assignment& assignment);
  Assignment AssignmentOf(int64_t lane);
  void Run();
  // Of a pred.
  std::optional<int64_t> FirstWith(Term term, bool value);

 private:
  struct Step {
    const fast::Kernel* kernel;
    std::array<const void*, 3> in;
    void* out;
  };

  const Terms& terms_;
  std::vector<Term> cone_;
  std::vector<Term> variables_;
  int64_t count_;
  int64_t weight_ = 1;
  std::vector<uint64_t> carriers_;
  std::vector<Step> steps_;
};

// Whether a pred is true on this input.
bool Holds(const Terms& terms, Term term, const Assignment& assignment);

}  // namespace hlocheck::solver

#endif  // HLOCHECK_ORACLE_SOLVER_LANES_H_
