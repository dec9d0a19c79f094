#include "interpreter/ops/dynamic.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "hlo/dims.h"
#include "hlo/inference/infer.h"
#include "interpreter/ops/index.h"
#include "interpreter/ops/op.h"

namespace hlocheck::ops {
namespace {

using enum Opcode;

absl::StatusOr<Dims> AskedSizes(const Op& op, Dims sizes, DimSpan dimensions) {
  for (size_t k = 0; k < dimensions.size(); ++k) {
    const int64_t size = sizes[dimensions[k]] = op.operands[k + 1].GetInt(0);
    if (size < 0 || size > op.shape.dim(dimensions[k])) {
      return absl::UnimplementedError(absl::StrCat(
          "cannot evaluate ", Name(op.instruction.opcode()), " at ",
          op.instruction.name(), ": a dynamic size is outside its bound"));
    }
  }
  return sizes;
}

void CutToShorter(Dims& a, DimSpan a_dims, Dims& b, DimSpan b_dims) {
  for (size_t i = 0; i < a_dims.size(); ++i)
    a[a_dims[i]] = b[b_dims[i]] = std::min(a[a_dims[i]], b[b_dims[i]]);
}

void CutOperands(const Instruction& instruction, std::vector<Shape>& operands) {
  std::vector<Dims> sizes;
  sizes.reserve(operands.size());
  for (const Shape& operand : operands) sizes.push_back(operand.dims());
  const Opcode opcode = instruction.opcode();
  if (opcode == kDot) {
    const DotDims& dot = instruction.attributes().dot;
    CutToShorter(sizes[0], Concat(dot.lhs_batch, dot.lhs_contracting), sizes[1],
                 Concat(dot.rhs_batch, dot.rhs_contracting));
  } else if (IsElementwise(opcode) || opcode == kMap || opcode == kReduce ||
             opcode == kReduceWindow || opcode == kSort) {
    for (Dims& a : sizes) {
      const Dims all = Sequence(std::ssize(a));
      for (Dims& b : sizes) {
        if (a.size() == b.size()) CutToShorter(a, all, b, all);
      }
    }
  }
  for (size_t k = 0; k < operands.size(); ++k)
    operands[k] = Shape(operands[k].type(), sizes[k]);
}

// The sizes of a result whose shape is written, and not inferred.
Dims WrittenSizes(const Instruction& instruction, const Shape& operand) {
  const Shape& bounds = instruction.shape();
  Dims sizes = bounds.dims();
  if (instruction.opcode() == kBroadcast) {
    for (int64_t d = 0; d < operand.rank(); ++d)
      sizes[instruction.dimensions()[d]] = operand.dim(d);
  } else if (instruction.opcode() == kReshape) {
    for (int64_t d = 0; d < bounds.rank(); ++d) {
      if (!bounds.is_dynamic(d)) continue;
      sizes[d] = 1;
      sizes[d] = operand.element_count() / std::max<int64_t>(1, Product(sizes));
    }
  } else if (IsElementwise(instruction.opcode()) &&
             operand.rank() == bounds.rank()) {
    sizes = operand.dims();
  }
  return sizes;
}

// The types of `declared`, at the sizes of `inferred`.
Shape WithSizes(const Shape& declared, const Shape& inferred) {
  if (!declared.is_tuple()) return Shape(declared.type(), inferred.dims());
  std::vector<Shape> elements;
  for (const Shape& element : declared.elements())
    elements.push_back(
        WithSizes(element, inferred.element(std::ssize(elements))));
  return Shape::Tuple(std::move(elements));
}

}  // namespace

Literal Resized(const Literal& array, const Dims& sizes, double padding) {
  const Dims& old_sizes = array.shape().dims();
  if (old_sizes == sizes) return array;
  Literal result = Literal::Filled(Shape(array.type(), sizes), padding);
  Dims kept = sizes;
  for (size_t d = 0; d < kept.size(); ++d)
    kept[d] = std::min(kept[d], old_sizes[d]);
  ForEachIndex(kept, [&](const Index& i) {
    result.SetFrom(OffsetOf(i, sizes), array, OffsetOf(i, old_sizes));
  });
  return result;
}

absl::StatusOr<Literal> SetDimensionSize(const Op& op) {
  ASSIGN_OR_RETURN(const Dims sizes,
                   AskedSizes(op, op.sizes(0), op.dimensions()));
  return Resized(op.operands[0], sizes, op.padding);
}

bool Grows(const Op& op) {
  return op.operands[1].GetInt(0) > op.sizes(0)[op.dimensions()[0]];
}

absl::StatusOr<Literal> SliceToDynamic(const Op& op) {
  ASSIGN_OR_RETURN(const Dims sizes,
                   AskedSizes(op, op.shape.dims(), Sequence(op.shape.rank())));
  return Resized(op.operands[0], sizes, op.padding);
}

absl::StatusOr<Literal> DynamicReshape(const Op& op) {
  ASSIGN_OR_RETURN(const Dims sizes,
                   AskedSizes(op, op.shape.dims(), Sequence(op.shape.rank())));
  if (Product(sizes) != op.operands[0].size())
    return UndefinedBelowBounds(op.instruction);
  return op.operands[0].Reshaped(Shape(op.shape.type(), sizes));
}

Literal PadToStatic(const Op& op) {
  std::vector<Literal> results = {
      Resized(op.operands[0], op.shape.element(0).dims(), op.padding)};
  for (const int64_t size : op.sizes(0))
    results.push_back(Literal::Scalar(ElementType::kS32, size));
  return Literal::Tuple(op.shape, std::move(results));
}

Literal GetDimensionSize(const Op& op) {
  return Literal::Filled(op.shape, op.sizes(0)[op.dimensions()[0]]);
}

absl::Status UndefinedBelowBounds(const Instruction& instruction) {
  return absl::UnimplementedError(
      absl::StrCat("cannot evaluate ", Name(instruction.opcode()), " at ",
                   instruction.name(), " with a dynamic size below its bound"));
}

absl::StatusOr<ActualShapes> ShapesBelowBounds(const Instruction& instruction,
                                               std::vector<Shape> operands) {
  // These find an element by its place among the bounds.
  constexpr Opcode kByPlace[] = {kBitcast,      kCustomCall,
                                 kDynamicSlice, kDynamicUpdateSlice,
                                 kGather,       kScatter};
  if (std::ranges::count(kByPlace, instruction.opcode()) > 0 &&
      operands[0].dims() != instruction.operand(0)->shape().dims()) {
    return UndefinedBelowBounds(instruction);
  }
  CutOperands(instruction, operands);
  Instruction resized = instruction;
  std::vector<Instruction> parameters;
  parameters.reserve(operands.size());
  for (size_t k = 0; k < operands.size(); ++k) {
    resized.mutable_operands()[k] =
        &parameters.emplace_back(kParameter, operands[k]);
  }
  if (instruction.shape().is_array())
    resized.set_shape(
        Shape(instruction.type(), WrittenSizes(instruction, operands[0])));
  const absl::StatusOr<Shape> inferred = InferShape(resized);
  if (!inferred.ok()) return UndefinedBelowBounds(instruction);
  return ActualShapes{std::move(operands),
                      WithSizes(instruction.shape(), *inferred)};
}

}  // namespace hlocheck::ops
