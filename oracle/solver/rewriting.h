// Walks over terms, and rewrites of them. None recurses.
#ifndef HLOCHECK_ORACLE_SOLVER_REWRITING_H_
#define HLOCHECK_ORACLE_SOLVER_REWRITING_H_

#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "oracle/solver/terms.h"

namespace hlocheck::solver {

using TermMap = absl::flat_hash_map<Term, Term>;

// The roots and all that they are made of, operands first.
std::vector<Term> Cone(const Terms& terms, absl::Span<const Term> roots);
std::vector<Term> VariablesOf(const Terms& terms, Term root);

// Makes each term of a cone anew. `replace` sees the old term and its new
// operands; where it gives nothing, the term is made of those.
using Replacer = absl::FunctionRef<std::optional<Term>(Term, const TermList&)>;
TermMap Rewrite(Terms& terms, absl::Span<const Term> cone, Replacer replace);

// Each replacement has its term's type, and stays within its ranks.
Term Substitute(Terms& terms, Term root, const TermMap& replacements);

// Replaces each term that `is_uninterpreted` with a variable. One function on
// equal operands still gives equal values (Ackermann's reduction), among a few
// dozen of its uses. So what the cone could give before, it still can.
TermMap Uninterpret(Terms& terms, absl::Span<const Term> cone,
                    absl::FunctionRef<bool(const Node&)> is_uninterpreted);

// The terms below the root, not pred, whose variables the root depends on only
// through them. Outer ones come first, and variables count too.
std::vector<Term> CutPoints(const Terms& terms, Term root);

}  // namespace hlocheck::solver

#endif  // HLOCHECK_ORACLE_SOLVER_REWRITING_H_
