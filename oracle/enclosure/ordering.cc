// Sort and top-k: an element is bounded only where its rank is certain.
#include <algorithm>
#include <cstdint>
#include <iterator>
#include <limits>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "base/status_macros.h"
#include "hlo/dims.h"
#include "hlo/literal.h"
#include "interpreter/ops/op.h"
#include "oracle/enclosure/enclosure.h"
#include "oracle/enclosure/ops.h"

namespace hlocheck {
namespace {

// The comparator on the elements at `first` and at `second`.
absl::StatusOr<Enclosure> Precedes(const EnclosedOp& op, Enclosures arrays,
                                   absl::Span<const int64_t> first,
                                   absl::Span<const int64_t> second) {
  std::vector<Enclosure> arguments;
  for (const Enclosure& array : arrays) {
    arguments.push_back(array.Take(first));
    arguments.push_back(array.Take(second));
  }
  ASSIGN_OR_RETURN(
      const std::vector<Enclosure> result,
      op.encloser.Map(*op.instruction.callee(), std::move(arguments)));
  return result[0];
}

// Elements that may come in any order: each ball grows to hold the others.
void AllowTies(std::vector<Enclosure>& results,
               absl::Span<const int64_t> ties) {
  for (Enclosure& result : results) {
    double radius = 0;
    for (const int64_t i : ties)
      radius = std::max(radius, Reach(result.center(), ties[0], result, i));
    for (const int64_t i : ties)
      result.Widen(
          i, radius + Distance(result.center(), i, result.center(), ties[0]));
  }
}

// A row's order is certain if that of each pair of neighbours is.
absl::Status BoundOrder(const EnclosedOp& op, std::vector<Enclosure>& results) {
  const Dims dims = results[0].center().shape().dims();
  const int64_t length = dims[op.instruction.dimensions()[0]];
  const int64_t stride = RowMajorStrides(dims)[op.instruction.dimensions()[0]];
  std::vector<int64_t> earlier, later;  // Row by row.
  for (int64_t row = 0; row < results[0].size() / length; ++row) {
    for (int64_t j = 1; j < length; ++j) {
      later.push_back((row / stride * length + j) * stride + row % stride);
      earlier.push_back(later.back() - stride);
    }
  }
  ASSIGN_OR_RETURN(const Enclosure ascends,
                   Precedes(op, results, earlier, later));
  ASSIGN_OR_RETURN(const Enclosure descends,
                   Precedes(op, results, later, earlier));

  const bool unspecified = op.unspecified;
  for (int64_t first = 0; first < std::ssize(earlier); first += length - 1) {
    bool certain = true;
    std::vector<int64_t> ties = {earlier[first]};
    for (int64_t k = first; k < first + length - 1; ++k) {
      const bool up = ascends.center().GetInt(k) != 0;
      const bool down = descends.center().GetInt(k) != 0;
      // A comparator that is no order leaves the result to the algorithm.
      certain &= ascends.radius(k) + descends.radius(k) == 0 &&
                 !(unspecified && down && !up);
      if (!unspecified || up != down || (op.attributes().is_stable && !up)) {
        if (ties.size() > 1) AllowTies(results, ties);
        ties.clear();
      }
      ties.push_back(later[k]);
    }
    if (ties.size() > 1) AllowTies(results, ties);
    for (int64_t j = 0; !certain && j < length; ++j) {
      for (Enclosure& result : results)
        result.Widen(earlier[first] + j * stride, kOpen);
    }
  }
  return absl::OkStatus();
}

// Whether no other element of the row may change places with element `i`.
bool HasCertainRank(const Enclosure& array, int64_t i, int64_t row_start,
                    int64_t length, bool is_stable) {
  for (int64_t j = row_start; j < row_start + length; ++j) {
    const double reach = array.radius(i) + array.radius(j);
    if (j != i && (reach > 0 || !is_stable) &&
        Distance(array.center(), i, array.center(), j) <= reach)
      return false;
  }
  return true;
}

}  // namespace

absl::StatusOr<Enclosure> EncloseSort(const EnclosedOp& op) {
  absl::InlinedVector<Literal, 3> centers = op.Centers();
  ASSIGN_OR_RETURN(const ops::Order order,
                   op.encloser.evaluator().SortOrder(op.instruction, op.shape,
                                                     absl::MakeSpan(centers)));
  std::vector<Enclosure> results;
  for (const Enclosure& operand : op.operands)
    results.push_back(operand.Take(order).Reshaped(operand.shape().dims()));
  if (!order.empty()) RETURN_IF_ERROR(BoundOrder(op, results));
  return ops::PackResults(op.shape, std::move(results));
}

absl::StatusOr<Enclosure> EncloseTopK(const EnclosedOp& op) {
  ASSIGN_OR_RETURN(const Literal center, op.Center());
  Enclosure values(center.element(0));
  Enclosure indices(center.element(1));
  Enclosure operand = op.operands[0];
  for (int64_t i = 0; i < operand.size(); ++i) {
    // The order is total, so it reads the sign of a zero or a NaN.
    if (!BitsAreOpen(op.relaxations(), operand.center(), i)) continue;
    operand.Widen(i, IsNanAt(operand.center(), i)
                         ? kOpen
                         : std::numeric_limits<double>::denorm_min());
  }
  const int64_t length = operand.center().shape().dims().back();
  const int64_t k = values.center().shape().dims().back();
  const bool is_stable = op.attributes().topk_is_stable || !op.unspecified;
  for (int64_t i = 0; !(operand.is_exact() && is_stable) && i < values.size();
       ++i) {
    const int64_t row_start = i / k * length;
    const int64_t source = row_start + indices.center().GetInt(i);
    values.Widen(i, operand.radius(source));
    if (HasCertainRank(operand, source, row_start, length, is_stable)) continue;
    indices.Widen(i, kOpen);
    for (int64_t j = row_start; j < row_start + length; ++j)
      values.Widen(i, operand.radius(j));
  }
  return Enclosure::Tuple({std::move(values), std::move(indices)});
}

}  // namespace hlocheck
