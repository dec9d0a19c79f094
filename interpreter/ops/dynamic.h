// Dynamic sizes. A value has the sizes that it was given, which may be below
// the bounds in its instruction's shape.
#ifndef HLOCHECK_INTERPRETER_OPS_DYNAMIC_H_
#define HLOCHECK_INTERPRETER_OPS_DYNAMIC_H_

#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "interpreter/ops/op.h"

namespace hlocheck::ops {

// Of set-dimension-size, dynamic-reshape and SliceToDynamic: the sizes that the
// operands after the first ask for. Fails if they do not fit.
absl::StatusOr<Literal> SetDimensionSize(const Op& op);
absl::StatusOr<Literal> DynamicReshape(const Op& op);
absl::StatusOr<Literal> SliceToDynamic(const Op& op);
// Whether set-dimension-size brings elements into view that were past the size.
bool Grows(const Op& op);
// The operand at its bounds, and each of its sizes.
Literal PadToStatic(const Op& op);
Literal GetDimensionSize(const Op& op);

// The elements that have an index in both sizes; the others are `padding`.
Literal Resized(const Literal& array, const Dims& sizes, double padding);

struct ActualShapes {
  // Dimensions that must agree are cut to the shortest.
  std::vector<Shape> operands;
  Shape result;
};

// What an op that computes makes of operands below their bounds.
absl::StatusOr<ActualShapes> ShapesBelowBounds(const Instruction& instruction,
                                               std::vector<Shape> operands);

absl::Status UndefinedBelowBounds(const Instruction& instruction);

}  // namespace hlocheck::ops

#endif  // HLOCHECK_INTERPRETER_OPS_DYNAMIC_H_
