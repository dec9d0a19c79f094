// What is asked of the solver is a goal: a pred that some input may make true.
#ifndef HLOCHECK_ORACLE_SOLVER_ANSWER_H_
#define HLOCHECK_ORACLE_SOLVER_ANSWER_H_

#include <algorithm>
#include <cstdint>
#include <utility>

#include "oracle/solver/terms.h"

namespace hlocheck::solver {

struct Answer {
  enum class Kind : uint8_t { kUnknown, kNever, kFound };

  static Answer Never() { return {Kind::kNever}; }
  static Answer Found(Assignment input) {
    return {Kind::kFound, std::move(input)};
  }
  bool is_known() const { return kind != Kind::kUnknown; }
  bool is_never() const { return kind == Kind::kNever; }
  bool is_found() const { return kind == Kind::kFound; }

  Kind kind = Kind::kUnknown;
  Assignment input;
};

// A budget in Z3's own steps, each of which takes under a microsecond. Other
// work is counted in the same unit. Nothing reads the clock.
class Steps {
 public:
  explicit Steps(int64_t total) : total_(total), left_(total) {}
  // A part of another budget, which pays for it.
  Steps(Steps& whole, int64_t most)
      : total_(std::min(most, whole.left())), left_(total_), whole_(&whole) {}

  int64_t total() const { return total_; }
  int64_t left() const { return std::max<int64_t>(left_, 0); }
  void Spend(int64_t steps) {
    for (Steps* budget = this; budget != nullptr; budget = budget->whole_)
      budget->left_ -= steps;
  }

 private:
  int64_t total_;
  int64_t left_;
  Steps* whole_ = nullptr;
};

}  // namespace hlocheck::solver

#endif  // HLOCHECK_ORACLE_SOLVER_ANSWER_H_
