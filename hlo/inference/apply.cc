// Shape rules of the ops that call a computation on elements.
#include <cstdint>
#include <optional>
#include <vector>

#include "hlo/dims.h"
#include "hlo/inference/rules.h"

namespace hlocheck::inference {
namespace {

Shape ElementOf(const Shape& array) { return Shape(array.type()); }

// What a callee is given as `parameter`: an element of `array`. XLA lets the
// callees of these three ops take floats of any other precision. The
// interpreter converts at each call.
Shape Argument(const Op& op, int64_t callee, int64_t parameter,
               const Shape& array) {
  if (IsFloat(array.type()) && (op.opcode() == Opcode::kScatter ||
                                op.opcode() == Opcode::kSelectAndScatter ||
                                op.opcode() == Opcode::kSort)) {
    const std::optional<ElementType> type = op.ParameterType(callee, parameter);
    if (type && IsFloat(*type)) return Shape(*type);
  }
  return ElementOf(array);
}

// Checks N arrays of the same sizes, N initial values and their combiner.
absl::Status CheckReduction(const Op& op) {
  if (op.arity() == 0 || op.arity() % 2 != 0) {
    return Invalid("takes N arrays and N initial values, not ", op.arity(),
                   " operands");
  }
  const int64_t count = op.arity() / 2;
  RETURN_IF_ERROR(op.ExpectSameSizes(0, count));
  for (int64_t i = 0; i < count; ++i) {
    RETURN_IF_ERROR(ExpectShape("the initial value", op.operand(count + i),
                                ElementOf(op.operand(i))));
  }
  return ExpectCombiner(op, 0, count);
}

Shape ReductionResult(const Op& op, const ResultDims& dims) {
  ShapeList results;
  for (int64_t i = 0; i < op.arity() / 2; ++i) {
    results.push_back(dims.Of(op.operand(i).type()));
  }
  return OneOrTuple(results);
}

// One element for each place of the window on the first operand.
absl::StatusOr<ResultDims> WindowPlaces(const Op& op) {
  const Shape& operand = op.operand(0);
  const std::vector<WindowDim>& window = op.attributes().window;
  RETURN_IF_ERROR(ExpectOnePerDim("window", std::ssize(window), operand));
  ResultDims places;
  for (int64_t d = 0; d < operand.rank(); ++d) {
    ASSIGN_OR_RETURN(const int64_t count,
                     WindowCount(operand.dim(d), window[d]));
    places.AddResized(operand, d, count);
  }
  return places;
}

// That a callee takes two elements of each of the first `count` operands in
// turn, and returns a pred.
absl::Status ExpectComparator(const Op& op, int64_t callee, int64_t count) {
  ShapeList arguments;
  for (int64_t i = 0; i < 2 * count; ++i) {
    arguments.push_back(Argument(op, callee, i, op.operand(i / 2)));
  }
  RETURN_IF_ERROR(op.ExpectParameters(callee, arguments));
  return op.ExpectResult(callee, Shape(ElementType::kPred));
}

}  // namespace

absl::Status ExpectCombiner(const Op& op, int64_t callee, int64_t count) {
  ShapeList arguments;
  for (int64_t i = 0; i < 2 * count; ++i) {
    arguments.push_back(Argument(op, callee, i, op.operand(i % count)));
  }
  RETURN_IF_ERROR(op.ExpectParameters(callee, arguments));
  return op.ExpectResult(callee,
                         OneOrTuple(absl::MakeSpan(arguments).first(count)));
}

Inferred Map(const Op& op) {
  RETURN_IF_ERROR(op.ExpectAtLeast(1));
  RETURN_IF_ERROR(op.ExpectSameSizes(0, op.arity()));
  ShapeList arguments;
  for (int64_t i = 0; i < op.arity(); ++i) {
    arguments.push_back(ElementOf(op.operand(i)));
  }
  RETURN_IF_ERROR(op.ExpectParameters(0, arguments));
  if (!op.callee_result().is_scalar()) {
    return Invalid("its computation must return a scalar, but returns ",
                   op.callee_result());
  }
  return Like(op.operand(0), op.callee_result().type());
}

Inferred Reduce(const Op& op) {
  RETURN_IF_ERROR(CheckReduction(op));
  const Shape& operand = op.operand(0);
  const Dims& reduced = op.attributes().dimensions;
  RETURN_IF_ERROR(ExpectDistinctDims("dimensions", {reduced}, operand.rank()));
  ResultDims kept;
  kept.AddFrom(operand, OtherDims(operand.rank(), reduced));
  return ReductionResult(op, kept);
}

Inferred ReduceWindow(const Op& op) {
  RETURN_IF_ERROR(CheckReduction(op));
  ASSIGN_OR_RETURN(const ResultDims places, WindowPlaces(op));
  return ReductionResult(op, places);
}

Inferred SelectAndScatter(const Op& op) {
  const Shape& operand = op.operand(0);
  ASSIGN_OR_RETURN(const ResultDims places, WindowPlaces(op));
  RETURN_IF_ERROR(
      ExpectShape("the source", op.operand(1), places.Of(operand.type())));
  RETURN_IF_ERROR(
      ExpectShape("the initial value", op.operand(2), ElementOf(operand)));
  RETURN_IF_ERROR(ExpectComparator(op, /*callee=*/0, /*count=*/1));
  RETURN_IF_ERROR(ExpectCombiner(op, /*callee=*/1, /*count=*/1));
  return Like(operand);
}

Inferred Sort(const Op& op) {
  RETURN_IF_ERROR(op.ExpectAtLeast(1));
  RETURN_IF_ERROR(op.ExpectSameSizes(0, op.arity()));
  RETURN_IF_ERROR(op.OneDimensionOf(op.operand(0)).status());
  RETURN_IF_ERROR(ExpectComparator(op, 0, op.arity()));
  return OneOrTuple(op.operands()).WithDefaultLayout();
}

}  // namespace hlocheck::inference
