// Data movement: the interpreter moves the radii as it moves the centers.
#include <algorithm>
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "base/status_macros.h"
#include "hlo/dims.h"
#include "hlo/literal.h"
#include "interpreter/ops/definitions.h"
#include "interpreter/ops/op.h"
#include "oracle/enclosure/enclosure.h"
#include "oracle/enclosure/ops.h"

namespace hlocheck {
namespace {

using enum Opcode;

// Takes the operands' storage, so that a loop may update radii in place too.
absl::StatusOr<Enclosure> Move(const EnclosedOp& op, int64_t data_operands) {
  const auto shows_padding = ops::DefinitionOf(op.instruction).shows_padding;
  absl::InlinedVector<Literal, 3> centers = op.Centers();
  const bool opens =
      op.unspecified && shows_padding != nullptr &&
      shows_padding({op.instruction, op.shape, absl::MakeSpan(centers)});
  absl::InlinedVector<Literal, 3> radii;
  if (opens || !AllExact(op.operands.first(data_operands))) radii = centers;
  for (int64_t k = 0; k < data_operands; ++k) {
    if (!radii.empty()) radii[k] = op.operands[k].Radii();
    op.operands[k] = Enclosure();
  }
  ASSIGN_OR_RETURN(Literal center, op.Apply(op.shape, std::move(centers)));
  if (radii.empty()) return Enclosure(center);
  const Shape plane = op.shape.WithType(ElementType::kF64);
  const ops::Op on_radii = {.instruction = op.instruction,
                            .shape = plane,
                            .operands = absl::MakeSpan(radii),
                            .padding = opens ? kOpen : 0};
  ASSIGN_OR_RETURN(Literal moved, op.encloser.evaluator().Apply(on_radii));
  return Enclosure(std::move(center), std::move(moved));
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
  if (!op.shape.is_array()) return op.operands[0];
  const int64_t data_operands = std::min<int64_t>(
      ops::DefinitionOf(op.instruction).data_operands, std::ssize(op.operands));
  if (op.opcode() == kReshape) return op.operands[0].Reshaped(op.shape.dims());
  ASSIGN_OR_RETURN(Enclosure result, Move(op, data_operands));
  const bool exact_indices = AllExact(op.operands.subspan(data_operands));
  if (op.opcode() != kGather)
    return exact_indices ? std::move(result) : result.Opened();
  if (op.unspecified && FalselySorted(op.attributes(), op.operands[1].center()))
    return result.Opened();
  if (!exact_indices) OpenGatheredWindows(op, result);
  return result;
}

absl::StatusOr<Enclosure> EncloseReinterpretation(const EnclosedOp& op) {
  const Shape& from = op.instruction.operand(0)->shape();
  if (op.opcode() == kBitcast && from.type() == op.shape.type() &&
      from.layout_details().element_size_in_bits ==
          op.shape.layout_details().element_size_in_bits) {
    return EncloseMovement(op);
  }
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
