// Dots and convolutions. Products are summed from zero, in index order, in f64,
// c128 or 64-bit integers, and the sum is rounded once.
#ifndef HLOCHECK_INTERPRETER_OPS_CONTRACTION_H_
#define HLOCHECK_INTERPRETER_OPS_CONTRACTION_H_

#include "hlo/literal.h"
#include "hlo/module.h"
#include "hlo/precision.h"
#include "interpreter/ops/op.h"

namespace hlocheck::ops {

// The type in which the products are summed.
ElementType SumType(ElementType lhs, ElementType rhs, ElementType result);
// An operand as the instruction's algorithm multiplies it.
Literal AsMultiplied(const Literal& operand, DotAlgorithm algorithm);

// Sums over the contracting dimensions as they are listed, the last fastest.
Literal DotOf(const Literal& lhs, const Literal& rhs, const DotDims& dims,
              const Shape& shape);
Literal Dot(const Op& op);
// Sums over the window, then, fastest, over the input features. The holes of
// a dilation are skipped.
Literal Convolution(const Op& op);
// The ragged dimension of the first operand is cut into groups, whose sizes are
// the third.
Literal RaggedDot(const Op& op);
// The dot of two operands, each times its scale: one factor to a block. A
// scalar stands for no scale.
Literal ScaledDot(const Op& op);

// The products that each element of the result sums.
double ProductsPerElement(const Instruction& instruction);

}  // namespace hlocheck::ops

#endif  // HLOCHECK_INTERPRETER_OPS_CONTRACTION_H_
