// With each input one value throughout, an array is the same wherever
// it is computed the same way. So bisection finds the edges of masks, however
// they are computed.
#include "oracle/regions/boundaries.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "base/random.h"
#include "hlo/dims.h"
#include "interpreter/interpreter.h"
#include "oracle/regions/projection.h"

namespace hlocheck {
namespace {

// Lines run along each dimension: through the first element, the last, and
// random ones. Each is cut into this many pieces.
constexpr int kLines = 4;
constexpr int64_t kPieces = 8;
constexpr size_t kMostBoundaries = 48;
// For one round of bisection.
constexpr double kMostWork = 2e5;

// Two elements of one line.
struct Interval {
  int64_t low;
  int64_t high;
  int64_t stride;

  int64_t Middle() const { return low + (high - low) / stride / 2 * stride; }
};

// Of each interval, a half whose ends differ, if there is one.
std::vector<Interval> Bisect(const Region& side,
                             const std::vector<Interval>& intervals) {
  Offsets elements;
  for (const Interval& interval : intervals)
    elements.insert(elements.end(),
                    {interval.low, interval.Middle(), interval.high});
  const std::optional<Projection> projection =
      Project(side, elements, kMostWork);
  if (!projection) return {};
  const Module& projected = *projection->region.before;
  elements = projection->elements;
  Arguments arguments;
  for (const Instruction* input : projected.entry()->Parameters())
    arguments.push_back(Literal::Filled(
        input->shape(), static_cast<double>(arguments.size() + 2)));
  const absl::StatusOr<Literal> values = Evaluate(projected, arguments);
  if (!values.ok()) return {};
  const auto differ = [&](int64_t a, int64_t b) {
    return !SameElement(
        *values, std::ranges::lower_bound(elements, a) - elements.begin(),
        *values, std::ranges::lower_bound(elements, b) - elements.begin());
  };
  std::vector<Interval> halves;
  for (const Interval& interval : intervals) {
    const int64_t middle = interval.Middle();
    if (halves.size() == kMostBoundaries) break;
    if (differ(interval.low, middle)) {
      halves.push_back({interval.low, middle, interval.stride});
    } else if (differ(middle, interval.high)) {
      halves.push_back({middle, interval.high, interval.stride});
    }
  }
  return halves;
}

std::vector<Interval> PiecesOfLines(const Shape& shape, uint64_t seed) {
  const Dims strides = RowMajorStrides(shape.dims());
  Random random(seed);
  // All elements in their order make a line too, as after a reshape.
  std::vector<Interval> pieces = {{0, shape.element_count() - 1, 1}};
  for (int line = 0; line < kLines; ++line) {
    const int64_t through = line == 0   ? shape.element_count() - 1
                            : line == 1 ? 0
                                        : random.Below(shape.element_count());
    for (int64_t d = 0; d < shape.rank(); ++d) {
      const int64_t start =
          through - through / strides[d] % shape.dim(d) * strides[d];
      const auto end = [&](int64_t k) {
        return start + (shape.dim(d) - 1) * k / kPieces * strides[d];
      };
      for (int64_t k = 0; k < kPieces; ++k) {
        if (end(k) < end(k + 1))
          pieces.push_back({end(k), end(k + 1), strides[d]});
      }
    }
  }
  return pieces;
}

}  // namespace

std::vector<Boundary> FindBoundaries(const Module& module,
                                     const Instruction& instruction,
                                     uint64_t seed) {
  const std::shared_ptr<Module> side = module.Clone();
  Instruction* root = side->entry()->instructions()[instruction.id()];
  side->entry()->set_root(root);
  // Equality holds at single places, but order changes there too.
  if (root->opcode() == Opcode::kCompare &&
      !IsComplex(root->operand(0)->type()))
    root->set_attributes({.direction = Direction::kLt});
  std::vector<Interval> intervals = PiecesOfLines(root->shape(), seed);
  const auto is_wide = [](const Interval& interval) {
    return interval.high - interval.low > interval.stride;
  };
  do {
    intervals = Bisect({side, side}, intervals);
  } while (std::ranges::any_of(intervals, is_wide));
  const Dims strides = RowMajorStrides(root->shape().dims());
  std::vector<Boundary> found(intervals.size());
  std::ranges::transform(intervals, found.begin(), [&](const Interval& at) {
    return Boundary{at.high, IndexOf(strides, at.stride)};
  });
  return found;
}

}  // namespace hlocheck
