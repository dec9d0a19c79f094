// Each scalar op in Z3's theories. A pred is a Boolean in all of them.
// tests/oracle/encoding_test.cc holds these to the interpreter.
#ifndef HLOCHECK_ORACLE_SOLVER_THEORIES_H_
#define HLOCHECK_ORACLE_SOLVER_THEORIES_H_

#include <vector>

#include "oracle/solver/terms.h"
#include "z3++.h"

namespace hlocheck::solver {

using Exprs = std::vector<z3::expr>;

// bit_vectors.cc
bool HasBitVectorForm(const Node& node, bool with_floats);
z3::expr BitVectorForm(const Node& node, const Exprs& operands);
// Orders as the ranks of the type's values do, when taken as signed.
z3::expr SignedKey(ElementType type, const z3::expr& bits);

// arithmetic.cc
bool HasArithmeticForm(const Terms& terms, const Node& node, bool with_reals);
z3::expr ArithmeticForm(const Terms& terms, const Node& node,
                        const Exprs& operands);
z3::expr IntegerConstant(z3::context& context, Int value);
// One that is not finite is some real number, of which nothing is known.
z3::expr RealConstant(z3::context& context, double value);

}  // namespace hlocheck::solver

#endif  // HLOCHECK_ORACLE_SOLVER_THEORIES_H_
