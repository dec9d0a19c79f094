// The factorisations that plain HLO has no op for. Each is a custom-call on a
// batch, with a tuple of results, to which library calls are lowered. Findings
// store these names.
#ifndef HLOCHECK_INTERPRETER_OPS_FACTORISATIONS_H_
#define HLOCHECK_INTERPRETER_OPS_FACTORISATIONS_H_

#include <string_view>

#include "hlo/literal.h"
#include "hlo/module.h"
#include "interpreter/ops/op.h"

namespace hlocheck::ops {

// a -> (L and U, the pivots from 1, the first zero pivot from 1 or else 0).
inline constexpr std::string_view kLu = "hlocheck.lu";
// pivots from 0 -> (the order of the rows).
inline constexpr std::string_view kPivotsToPermutation = "hlocheck.permutation";
// a -> (R and the reflections, their taus).
inline constexpr std::string_view kQr = "hlocheck.qr";
// a, which columns come first -> (as kQr, the order of columns from 1, taus).
inline constexpr std::string_view kPivotedQr = "hlocheck.pivoted_qr";
// reflections, taus -> (the first columns of Q).
inline constexpr std::string_view kHouseholderProduct = "hlocheck.q";
// a -> (H and the reflections, their taus).
inline constexpr std::string_view kHessenberg = "hlocheck.hessenberg";
// b, the diagonals from the lowest, by row -> (x, as the last of kLu).
inline constexpr std::string_view kTridiagonalSolve = "hlocheck.tridiagonal";
// a's lower triangle -> (vectors, ascending values).
inline constexpr std::string_view kEigh = "hlocheck.eigh";
// a -> (U, descending values, V), with all the vectors or the few that matter.
inline constexpr std::string_view kSvd = "hlocheck.svd";

// Whether it is one of those, with shapes that fit.
bool IsFactorisation(const Instruction& call);
Literal Factorisation(const Op& op);
double FactorisationWork(const Instruction& call);

}  // namespace hlocheck::ops

#endif  // HLOCHECK_INTERPRETER_OPS_FACTORISATIONS_H_
