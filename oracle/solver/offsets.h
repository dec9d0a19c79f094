// Arithmetic on indices and row-major offsets, which are s64 terms. It keeps
// them as sums of multiples, so that two ways to one element give one term.
#ifndef HLOCHECK_ORACLE_SOLVER_OFFSETS_H_
#define HLOCHECK_ORACLE_SOLVER_OFFSETS_H_

#include <cstdint>
#include <map>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "hlo/shape.h"
#include "oracle/solver/terms.h"

namespace hlocheck::solver {

// Sizes and distances up to this cannot make an offset overflow.
inline constexpr int64_t kLargestSize = int64_t{1} << 44;

class Offsets {
 public:
  explicit Offsets(Terms& terms) : terms_(terms) {}

  Term Of(int64_t number) { return terms_.Constant(ElementType::kS64, number); }
  // x + factor * y
  Term Add(Term x, Term y, int64_t factor = 1);
  // The quotient, rounded down, and the remainder. The divisor is positive.
  std::pair<Term, Term> Divide(Term x, int64_t divisor);
  // An integer of any type, moved to the nearest s64 from `low` to `high`.
  // `high` is not negative.
  Term Clamp(Term x, int64_t low, int64_t high);
  // Whether 0 <= x < size.
  Term IsBelow(Term x, int64_t size);

  Term Ravel(absl::Span<const Term> index, DimSpan sizes);
  // The offset is that of an element.
  TermList Unravel(Term offset, DimSpan sizes);

 private:
  struct Sum {
    int64_t constant = 0;
    std::map<Term, int64_t> factors;
  };
  Sum SumOf(Term term) const;
  Term TermOf(const Sum& sum);

  Terms& terms_;
  absl::flat_hash_map<Term, Sum> sums_;
};

}  // namespace hlocheck::solver

#endif  // HLOCHECK_ORACLE_SOLVER_OFFSETS_H_
