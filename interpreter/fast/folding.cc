#include "interpreter/fast/folding.h"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include "hlo/dims.h"
#include "interpreter/fast/copy.h"
#include "interpreter/fast/folder.h"
#include "interpreter/fast/lanes.h"
#include "interpreter/fast/row_reduction.h"
#include "interpreter/ops/folding.h"
#include "interpreter/ops/indexing.h"
#include "interpreter/ops/window.h"

namespace hlocheck::fast {
namespace {

// Shorter runs do not pay for a kernel's call.
constexpr int64_t kShortestRun = 8;

// The part of a reduce-window that one element of the window takes part in;
// nothing if that lies on padding throughout.
std::optional<Block> BlockOfTap(absl::Span<const WindowDim> window,
                                DimSpan operand, DimSpan result, DimSpan tap) {
  Dims sizes(window.size());
  View from = WholeView(operand);
  View to = WholeView(result);
  for (size_t d = 0; d < window.size(); ++d) {
    const ops::Landing landing(
        static_cast<__int128>(tap[d]) * window[d].window_dilation -
            window[d].pad_low,
        window[d].stride, result[d], operand[d]);
    if (landing.count == 0) return std::nullopt;
    sizes[d] = landing.count;
    from.offset += landing.position * from.strides[d];
    from.strides[d] *= landing.step;
    to.offset += landing.first * to.strides[d];
  }
  return Block(sizes, from, to);
}

}  // namespace

Literal Map(const Formula& formula, absl::Span<const Literal> operands,
            const Shape& shape, const Tuning& tuning) {
  Literal result = Literal::Uninitialized(shape);
  Lanes lanes(formula, std::min(tuning.lanes, result.size()), tuning.unit);
  for (int64_t i = 0; i < result.size(); i += lanes.width()) {
    for (size_t k = 0; k < operands.size(); ++k) {
      lanes.Bind(k, operands[k].raw() + i * CarrierSize(operands[k].type()));
    }
    lanes.RunInto(result.mutable_raw() + i * CarrierSize(shape.type()),
                  std::min(lanes.width(), result.size() - i));
  }
  return result;
}

Literal Reduce(const ops::Op& op, const Formula& combiner,
               const Tuning& tuning) {
  const size_t count = op.operands.size() / 2;
  std::vector<Literal> results =
      ops::InitialResults(op.operands.last(count), op.shape);
  const Dims& sizes = op.operands[0].shape().dims();
  const Dims kept = OtherDims(std::ssize(sizes), op.dimensions());
  const Block block(sizes, WholeView(sizes), BroadcastView(sizes, kept));
  if (block.to_step() != 0 && block.run_length() >= kShortestRun) {
    Folder(combiner, absl::MakeSpan(results), tuning)
        .Fold(block, op.operands.first(count));
  } else {
    const Dims order = Concat(kept, OtherDims(std::ssize(sizes), kept));
    std::vector<Literal> rows;
    rows.reserve(count);
    for (const Literal& input : op.operands.first(count)) {
      rows.push_back(Transpose(input, order, tuning.unit));
    }
    ReduceRows(combiner, rows, absl::MakeSpan(results), tuning);
  }
  return ops::PackResults(op.shape, std::move(results));
}

std::optional<Literal> ReduceWindow(const ops::Op& op, const Formula& combiner,
                                    const Tuning& tuning) {
  const std::vector<WindowDim>& window = op.attributes().window;
  if (std::ranges::count(window, 1, &WindowDim::base_dilation) !=
      std::ssize(window)) {
    return std::nullopt;
  }
  const size_t count = op.operands.size() / 2;
  std::vector<Literal> results =
      ops::InitialResults(op.operands.last(count), op.shape);
  Folder folder(combiner, absl::MakeSpan(results), tuning);
  const Dims taps = ops::WindowSizes(window);
  Dims tap(taps.size(), 0);
  do {
    const std::optional<Block> block = BlockOfTap(
        window, op.operands[0].shape().dims(), results[0].shape().dims(), tap);
    if (block) folder.Fold(*block, op.operands.first(count));
  } while (NextIndex(tap, taps));
  return ops::PackResults(op.shape, std::move(results));
}

Literal Scatter(const ops::Op& op, const Formula& combiner,
                const Tuning& tuning) {
  const size_t count = op.operands.size() / 2;
  std::vector<Literal> results(
      std::make_move_iterator(op.operands.begin()),
      std::make_move_iterator(op.operands.begin() + count));
  const Dims& sizes = results[0].shape().dims();
  const Dims& updates = op.operands.back().shape().dims();
  const ops::IndexedWindows windows(sizes, op.operands[count], updates,
                                    op.attributes().indexing);
  Block window = FirstWindow(windows, sizes, updates);
  std::swap(window.from, window.to);
  Folder folder(combiner, absl::MakeSpan(results), tuning);
  windows.ForEach([&](const ops::IndexedWindows::Window& at) {
    if (!at.fits) return;
    window.from.offset = at.in_pack;
    window.to.offset = at.in_operand;
    folder.Fold(window, op.operands.last(count));
  });
  return ops::PackResults(op.shape, std::move(results));
}

}  // namespace hlocheck::fast
