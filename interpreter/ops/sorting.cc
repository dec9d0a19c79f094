#include "interpreter/ops/sorting.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "base/status_macros.h"
#include "hlo/dims.h"
#include "interpreter/ops/index.h"
#include "interpreter/ops/op.h"
#include "interpreter/ops/scalar.h"

namespace hlocheck::ops {
namespace {

// Written out, because what std::stable_sort does with a comparator that is no
// order is undefined, and this must be the same everywhere.
void MergeSort(absl::Span<int64_t> items,
               absl::FunctionRef<bool(int64_t, int64_t)> precedes) {
  const int64_t count = std::ssize(items);
  absl::InlinedVector<int64_t, 32> runs;
  for (int64_t run = 1; run < count; run *= 2) {
    runs.assign(items.begin(), items.end());
    for (int64_t out = 0; out < count;) {
      const int64_t middle = std::min(out + run, count);
      const int64_t end = std::min(middle + run, count);
      for (int64_t left = out, right = middle; out < end; ++out) {
        const bool take_right =
            left == middle ||
            (right < end && precedes(runs[right], runs[left]));
        items[out] = runs[take_right ? right++ : left++];
      }
    }
  }
}

template <typename T>
auto RankOf(T x) {
  if constexpr (std::is_integral_v<T>) {
    return x;
  } else if constexpr (std::is_floating_point_v<T>) {
    return TotalOrderKey(x);
  } else {
    return std::pair(TotalOrderKey(x.real()), TotalOrderKey(x.imag()));
  }
}

}  // namespace

Order OrderOfRows(const Op& op,
                  absl::FunctionRef<void(absl::Span<int64_t>)> arrange) {
  Order order(op.operands[0].size());
  if (order.empty()) return order;
  const Dims& sizes = op.sizes(0);
  const std::vector<int64_t> along = OffsetsAlong(sizes, op.dimensions());
  std::vector<int64_t> row(along.size());
  for (const int64_t start :
       OffsetsAlong(sizes, OtherDims(std::ssize(sizes), op.dimensions()))) {
    for (size_t i = 0; i < row.size(); ++i) row[i] = start + along[i];
    arrange(absl::MakeSpan(row));
    for (size_t i = 0; i < row.size(); ++i) order[start + along[i]] = row[i];
  }
  return order;
}

absl::StatusOr<Order> SortOrder(const Op& op) {
  absl::InlinedVector<Element, 4> arguments(2 * op.operands.size());
  Literal answer{Shape(ElementType::kPred)};
  absl::Status status;
  const auto precedes = [&](int64_t a, int64_t b) {
    if (!status.ok()) return false;
    for (size_t k = 0; k < op.operands.size(); ++k) {
      arguments[2 * k] = {&op.operands[k], a};
      arguments[2 * k + 1] = {&op.operands[k], b};
    }
    status = op.caller->CallOnElements(*op.instruction.callee(), arguments,
                                       absl::MakeSpan(&answer, 1), 0);
    return answer.data<uint8_t>()[0] != 0;
  };
  Order order = OrderOfRows(
      op, [&](absl::Span<int64_t> row) { MergeSort(row, precedes); });
  RETURN_IF_ERROR(status);
  return order;
}

Literal Permuted(const Op& op, const Order& order) {
  std::vector<Literal> results;
  for (const Literal& operand : op.operands)
    results.push_back(Take(operand, order, op.sizes(0)));
  return PackResults(op.shape, std::move(results));
}

absl::StatusOr<Literal> Sort(const Op& op) {
  ASSIGN_OR_RETURN(const Order order, SortOrder(op));
  return Permuted(op, order);
}

Literal TopK(const Op& op) {
  const Literal& operand = op.operands[0];
  const Shape& shape = op.shape;
  const bool largest = op.attributes().largest;
  Literal indices = Literal::Uninitialized(shape.element(1));
  if (indices.size() == 0) return Literal(shape);
  const int64_t k = indices.shape().dims().back();
  std::vector<int64_t> row(operand.shape().dims().back());
  std::vector<int64_t> sources;
  sources.reserve(indices.size());
  for (int64_t start = 0; start < operand.size(); start += std::ssize(row)) {
    std::iota(row.begin(), row.end(), start);
    VisitCarrier(operand.type(), [&]<typename T>(T) {
      const T* in = operand.data<T>().data();
      const auto precedes = [=](int64_t a, int64_t b) {
        if (RankOf(in[a]) == RankOf(in[b])) return a < b;
        return (RankOf(in[a]) > RankOf(in[b])) == largest;
      };
      using Relation = absl::FunctionRef<bool(int64_t, int64_t)>;
      std::partial_sort(row.begin(), row.begin() + k, row.end(),
                        Relation(precedes));
    });
    for (int64_t i = 0; i < k; ++i) {
      indices.SetInt(std::ssize(sources), row[i] - start);
      sources.push_back(row[i]);
    }
  }
  return Literal::Tuple(
      shape, {Take(operand, sources, shape.element(0).dims()), indices});
}

}  // namespace hlocheck::ops
