#include "interpreter/ops/folding.h"

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <numeric>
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
#include "interpreter/ops/indexing.h"
#include "interpreter/ops/op.h"
#include "interpreter/ops/window.h"

namespace hlocheck::ops {
namespace {

using Elements = absl::InlinedVector<Element, 4>;

// For each contribution that `walk` makes:
//   results[target] = combiner(results[target], sources[source])
absl::StatusOr<Literal> Fold(
    const Op& op, std::vector<Literal> results,
    absl::Span<const Literal> sources,
    absl::FunctionRef<void(const Op&, Contribution)> walk) {
  const size_t count = sources.size();
  Elements arguments(2 * count);
  absl::Status status;
  walk(op, [&](int64_t target, int64_t source) {
    if (!status.ok()) return;
    for (size_t k = 0; k < count; ++k) {
      arguments[k] = {&results[k], target};
      arguments[count + k] = {&sources[k], source};
    }
    status =
        op.caller->CallOnElements(*op.instruction.callees().back(), arguments,
                                  absl::MakeSpan(results), target);
  });
  RETURN_IF_ERROR(status);
  return PackResults(op.shape, std::move(results));
}

// The operands are the sources, then as many initial values.
absl::StatusOr<Literal> FoldFromInits(const Op& op,
                                      void (*walk)(const Op&, Contribution)) {
  const size_t count = op.operands.size() / 2;
  return Fold(op, InitialResults(op.operands.last(count), op.shape),
              op.operands.first(count), walk);
}

// The operand's offset that each window chooses, or kNoElement. The element
// chosen so far stays while select(it, the next) is true.
absl::StatusOr<std::vector<int64_t>> ChooseInWindows(const Op& op) {
  const Literal& operand = op.operands[0];
  std::vector<int64_t> chosen(op.operands[1].size(), kNoElement);
  Literal stays{Shape(ElementType::kPred)};
  absl::Status status;
  ForEachInWindow(op.sizes(0), op.attributes().window, op.sizes(1),
                  [&](int64_t window, int64_t next) {
                    if (chosen[window] != kNoElement && status.ok()) {
                      status = op.caller->CallOnElements(
                          *op.instruction.callee(0),
                          {{&operand, chosen[window]}, {&operand, next}},
                          absl::MakeSpan(&stays, 1), 0);
                      if (stays.data<uint8_t>()[0]) return;
                    }
                    chosen[window] = next;
                  });
  RETURN_IF_ERROR(status);
  return chosen;
}

}  // namespace

void ReduceContributions(const Op& op, Contribution visit) {
  const Dims& sizes = op.sizes(0);
  const Dims kept = OtherDims(std::ssize(sizes), op.dimensions());
  // How far a step along each dimension moves the target.
  Dims steps(sizes.size(), 0);
  if (IsEmpty(sizes)) return;
  if (sizes.empty()) return visit(0, 0);
  const Dims strides = RowMajorStrides(Pick(sizes, kept));
  for (size_t k = 0; k < kept.size(); ++k) steps[kept[k]] = strides[k];
  int64_t source = 0;
  ForEachIndex(DimSpan(sizes).first(sizes.size() - 1), [&](const Index& row) {
    const int64_t target =
        std::inner_product(row.begin(), row.end(), steps.begin(), int64_t{0});
    for (int64_t i = 0; i < sizes.back(); ++i)
      visit(target + i * steps.back(), source++);
  });
}

void ForEachInWindow(DimSpan operand, absl::Span<const WindowDim> window,
                     DimSpan windows, Contribution visit) {
  if (IsEmpty(operand)) return;
  const Dims taps = WindowSizes(window);
  ForEachIndex(windows, [&](const Index& position) {
    const int64_t target = OffsetOf(position, windows);
    ForEachIndex(taps, [&](const Index& tap) {
      const int64_t source = OffsetUnder(window, operand, position, tap);
      if (source != kNoElement) visit(target, source);
    });
  });
}

void ReduceWindowContributions(const Op& op, Contribution visit) {
  ForEachInWindow(op.sizes(0), op.attributes().window,
                  ResultShape(op.shape, 0).dims(), visit);
}

void ForEachScattered(const Op& op, bool partial, Contribution visit) {
  const Dims& sizes = ResultShape(op.shape, 0).dims();
  const Dims& updates = op.operands.back().shape().dims();
  const IndexedWindows windows(sizes, op.operands[op.operands.size() / 2],
                               updates, op.attributes().indexing);
  windows.ForEach([&](const IndexedWindows::Window& window) {
    if (!partial && !window.fits) return;
    const Index& start = window.start;
    const Index corner = Unravel(window.in_pack, updates);
    ForEachIndex(windows.sizes(), [&](const Index& i) {
      Index target = i;
      for (size_t d = 0; d < sizes.size(); ++d) {
        if (start[d] < -i[d] || start[d] >= sizes[d] - i[d]) return;
        target[d] += start[d];
      }
      visit(OffsetOf(target, sizes),
            OffsetOf(windows.InPack(corner, i), updates));
    });
  });
}

void ScatterContributions(const Op& op, Contribution visit) {
  ForEachScattered(op, /*partial=*/false, visit);
}

std::vector<Literal> InitialResults(absl::Span<const Literal> inits,
                                    const Shape& shape) {
  std::vector<Literal> results;
  results.reserve(inits.size());
  for (const Literal& init : inits)
    results.push_back(Fill(init, ResultShape(shape, 0).dims()));
  return results;
}

absl::StatusOr<Literal> Map(const Op& op) {
  Literal result = Literal::Uninitialized(op.shape);
  Elements arguments(op.operands.size());
  for (int64_t i = 0; i < result.size(); ++i) {
    for (size_t k = 0; k < arguments.size(); ++k)
      arguments[k] = {&op.operands[k], i};
    RETURN_IF_ERROR(op.caller->CallOnElements(
        *op.instruction.callee(), arguments, absl::MakeSpan(&result, 1), i));
  }
  return result;
}

absl::StatusOr<Literal> Reduce(const Op& op) {
  return FoldFromInits(op, ReduceContributions);
}

absl::StatusOr<Literal> ReduceWindow(const Op& op) {
  return FoldFromInits(op, ReduceWindowContributions);
}

// The operands are the arrays to update, the indices, and the updates.
absl::StatusOr<Literal> Scatter(const Op& op) {
  const size_t count = op.operands.size() / 2;
  return Fold(op,
              {std::make_move_iterator(op.operands.begin()),
               std::make_move_iterator(op.operands.begin() + count)},
              op.operands.last(count), ScatterContributions);
}

absl::StatusOr<Literal> SelectAndScatter(const Op& op) {
  ASSIGN_OR_RETURN(const std::vector<int64_t> chosen, ChooseInWindows(op));
  return Fold(op, InitialResults(op.operands.last(1), op.shape),
              op.operands.subspan(1, 1), [&](const Op&, Contribution visit) {
                for (int64_t i = 0; i < std::ssize(chosen); ++i) {
                  if (chosen[i] != kNoElement) visit(chosen[i], i);
                }
              });
}

}  // namespace hlocheck::ops
