// Data movement: the interpreter moves the radii as it moves the centers.
#include <algorithm>
#include <vector>

#include "base/status_macros.h"
#include "hlo/dims.h"
#include "oracle/enclosure/ops.h"

namespace hlocheck {
namespace {

using enum Opcode;

// The operands after these are indices or sizes.
int64_t DataOperandCount(const EnclosedOp& op) {
  if (op.opcode() == kConcatenate) return std::ssize(op.operands);
  return op.opcode() == kPad || op.opcode() == kDynamicUpdateSlice ? 2 : 1;
}

absl::StatusOr<Literal> MoveRadii(const EnclosedOp& op) {
  std::vector<Literal> planes;
  planes.reserve(op.operands.size());
  for (int64_t k = 0; k < std::ssize(op.operands); ++k) {
    planes.push_back(k < DataOperandCount(op) ? op.operands[k].Radii()
                                              : op.operands[k].center());
  }
  Instruction retyped = op.instruction;
  retyped.set_shape(op.instruction.shape().WithType(ElementType::kF64));
  // A bitcast reads its operand's layout.
  Instruction source(kParameter, op.instruction.operand(0)->shape().WithType(
                                     ElementType::kF64));
  retyped.mutable_operands()[0] = &source;
  return op.encloser.interpreter().Apply(retyped, planes);
}

// The offsets of an array of index vectors, a row for each vector.
std::vector<Dims> IndexVectors(const Literal& indices, int64_t vector_dim) {
  const Dims& dims = indices.shape().dims();
  const bool implicit = vector_dim == std::ssize(dims);
  const int64_t length = implicit ? 1 : dims[vector_dim];
  const int64_t stride = implicit ? 1 : RowMajorStrides(dims)[vector_dim];
  std::vector<Dims> vectors(length == 0 ? 0 : indices.size() / length);
  for (int64_t i = 0; i < indices.size(); ++i)
    vectors[i / (stride * length) * stride + i % stride].push_back(i);
  return vectors;
}

// Opens the windows whose start is not exact.
void OpenGatheredWindows(const EnclosedOp& op, Enclosure& result) {
  const IndexingDims& indexing = op.attributes().indexing;
  const Enclosure& indices = op.operands[1];
  const std::vector<Dims> vectors =
      IndexVectors(indices.center(), indexing.index_vector_dim);
  const Dims& dims = result.center().shape().dims();
  const Dims batch_dims = OtherDims(std::ssize(dims), indexing.window);
  Dims index(dims.size());
  for (int64_t i = 0; i < result.size(); ++i, NextIndex(index, dims)) {
    int64_t row = 0;
    for (const int64_t d : batch_dims) row = row * dims[d] + index[d];
    if (std::ranges::any_of(vectors[row],
                            [&](int64_t at) { return indices.radius(at) > 0; }))
      result.Widen(i, kOpen);
  }
}

}  // namespace

bool FalselySorted(const Attributes& attributes, const Literal& indices) {
  if (!attributes.indices_are_sorted) return false;
  std::vector<Dims> vectors =
      IndexVectors(indices, attributes.indexing.index_vector_dim);
  for (Dims& vector : vectors) {
    for (int64_t& entry : vector) entry = indices.GetInt(entry);
  }
  return !std::is_sorted(vectors.begin(), vectors.end());
}

absl::StatusOr<Enclosure> EncloseMovement(const EnclosedOp& op) {
  if (op.opcode() == kBitcast &&
      op.instruction.type() != op.operands[0].center().type())
    return EncloseReinterpretation(op);
  if (!op.instruction.shape().is_array()) return EncloseAnyOp(op);

  ASSIGN_OR_RETURN(const Literal center, op.Center());
  Enclosure result(center);
  if (!AllExact(op.operands.first(DataOperandCount(op)))) {
    ASSIGN_OR_RETURN(Literal radii, MoveRadii(op));
    result = Enclosure(center, std::move(radii));
  }
  const bool exact_indices =
      AllExact(op.operands.subspan(DataOperandCount(op)));
  if (op.opcode() != kGather) return exact_indices ? result : result.Opened();

  if (op.relaxations().unspecified &&
      FalselySorted(op.attributes(), op.operands[1].center()))
    return result.Opened();
  if (!exact_indices) OpenGatheredWindows(op, result);
  return result;
}

absl::StatusOr<Enclosure> EncloseReinterpretation(const EnclosedOp& op) {
  ASSIGN_OR_RETURN(const Literal center, op.Center());
  const Enclosure& operand = op.operands[0];
  Enclosure result(center);
  for (int64_t i = 0; i < operand.size(); ++i) {
    if (operand.radius(i) == 0 &&
        !BitsAreOpen(op.relaxations(), operand.center(), i))
      continue;
    if (op.opcode() == kBitcast) return result.Opened();
    // The elements that share bits with this one.
    const int64_t first = i * result.size() / operand.size();
    const int64_t count = std::max<int64_t>(1, result.size() / operand.size());
    for (int64_t j = first; j < first + count; ++j) result.Widen(j, kOpen);
  }
  if (op.relaxations().special_values) AllowSpecialValues(result);
  return result;
}

}  // namespace hlocheck
