// Solves left = right for a comparison by the secant method, on the module as a
// black box. That finds the x of 3x + 7 = 90007, which no profile holds.
#include <cmath>
#include <limits>

#include "base/random.h"
#include "oracle/sampling/inputs.h"
#include "oracle/sampling/profiles.h"
#include "oracle/sampling/search/search.h"

namespace hlocheck {
namespace {

constexpr int kMostSteps = 12;
// After a long sum, rounding could decide the comparison at the root's very
// neighbours. This far off, it seldom can.
constexpr double kClearOfRounding = 1.0 / 128;
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// The comparison's left side less its right, as a function of one array's
// value.
class Gap {
 public:
  Gap(Runner& runner, const Instruction& comparison, const Arguments& start,
      int64_t array)
      : runner_(runner),
        comparison_(comparison),
        start_(start),
        leaves_(LeavesOf(start)),
        array_(array) {}

  ElementType type() const { return leaves_[array_].type(); }
  // The nearest value that the array can hold.
  double Nearest(double x) const {
    return Literal::Scalar(type(), IsInteger(type()) ? std::nearbyint(x) : x)
        .GetDouble(0);
  }

  Arguments With(double x) {
    leaves_[array_] = Literal::Filled(leaves_[array_].shape(), x);
    return WithLeaves(start_, leaves_);
  }

  // NaN if the comparison is not reached. In a loop, its first trip counts.
  double At(double x) {
    std::optional<double> sides[2];
    const Observer observer = [&](const Instruction& instruction,
                                  const Literal& value) {
      for (const int side : {0, 1}) {
        if (&instruction == comparison_.operand(side) && !sides[side])
          sides[side] = value.GetDouble(0);
      }
    };
    runner_.Run(With(x), observer).IgnoreError();
    return sides[0].value_or(kNan) - sides[1].value_or(kNan);
  }

 private:
  Runner& runner_;
  const Instruction& comparison_;
  const Arguments& start_;
  std::vector<Literal> leaves_;
  int64_t array_;
};

// Nothing if the gap does not depend on the array.
std::optional<double> FindRoot(Gap& gap) {
  // Far enough apart to see past a division or a shift.
  double x0 = 1;
  double x1 = gap.Nearest(!IsInteger(gap.type())      ? 2
                          : BitWidth(gap.type()) > 16 ? 1025
                                                      : 17);
  double y0 = gap.At(x0);
  for (int step = 0; step < kMostSteps; ++step) {
    const double y1 = gap.At(x1);
    const double next = x1 - y1 * (x1 - x0) / (y1 - y0);
    if (!std::isfinite(next))
      return step == 0 ? std::nullopt : std::optional(x1);
    if (gap.Nearest(next) == x1) break;
    x0 = std::exchange(x1, gap.Nearest(next));
    y0 = y1;
  }
  return x1;
}

}  // namespace

void SteerToBoundary(Runner& runner, const Instruction& comparison,
                     const Arguments& start, int64_t max_arrays, uint64_t seed,
                     absl::FunctionRef<void(const Arguments&)> visit) {
  if (comparison.shape().element_count() == 0) return;
  const std::vector<Literal> leaves = LeavesOf(start);
  std::vector<int64_t> arrays;
  for (int64_t k = 0; k < std::ssize(leaves); ++k) {
    if (leaves[k].size() > 0 && leaves[k].type() != ElementType::kPred)
      arrays.push_back(k);
  }
  Random(seed).Shuffle(arrays);
  arrays.resize(std::min(max_arrays, std::ssize(arrays)));

  for (const int64_t array : arrays) {
    Gap gap(runner, comparison, start, array);
    const std::optional<double> root = FindRoot(gap);
    if (!root || !std::isfinite(*root)) continue;
    for (const int steps : {0, -1, 1}) {
      visit(gap.With(IsInteger(gap.type())
                         ? *root + steps
                         : Neighbour(gap.type(), *root, steps)));
    }
    if (IsInteger(gap.type()) || *root == 0) continue;
    for (const double factor : {1 - kClearOfRounding, 1 + kClearOfRounding})
      visit(gap.With(*root * factor));
  }
}

}  // namespace hlocheck
