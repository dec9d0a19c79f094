#include "oracle/sampling/result_change.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "hlo/dims.h"
#include "oracle/enclosure/enclosure.h"

namespace hlocheck {
namespace {

enum class Move : uint8_t { kNone, kFinite, kUnbounded, kToInfinity, kToNan };

Move MoveAt(const Literal& before, const Literal& after, int64_t i) {
  if (SameElement(before, i, after, i)) return Move::kNone;
  if (IsNanAt(after, i) && !IsNanAt(before, i)) return Move::kToNan;
  if (!IsFiniteAt(before, i)) return Move::kUnbounded;
  return IsFiniteAt(after, i) ? Move::kFinite : Move::kToInfinity;
}

double LargestFinite(const Literal& array) {
  double largest = 0;
  for (int64_t i = 0; i < array.size(); ++i) {
    if (IsFiniteAt(array, i))
      largest = std::max(largest, MagnitudeAt(array, i));
  }
  return largest;
}

}  // namespace

std::optional<ResultChange> DescribeChange(int64_t input, const Literal& before,
                                           const Literal& after) {
  const std::vector<Literal> old_outputs = before.Leaves();
  const std::vector<Literal> new_outputs = after.Leaves();
  ResultChange change = {.input = input};
  std::optional<std::pair<Move, double>> most;
  int64_t offset = 0;
  for (int64_t output = 0; output < std::ssize(old_outputs); ++output) {
    const Literal& from = old_outputs[output];
    const Literal& to = new_outputs[output];
    const double scale = std::max(LargestFinite(from), LargestFinite(to));
    for (int64_t i = 0; i < from.size(); ++i) {
      const Move move = MoveAt(from, to, i);
      change.became_nan += move == Move::kToNan;
      change.became_infinite += move == Move::kToInfinity;
      const std::pair size(move, move == Move::kFinite && scale > 0
                                     ? Distance(from, i, to, i) / scale
                                     : 0);
      if (most && size <= *most) continue;
      most = size;
      change.output = output;
      offset = i;
    }
  }
  if (!most) return std::nullopt;
  change.index = Unravel(offset, old_outputs[change.output].shape().dims());
  change.before = old_outputs[change.output].At(offset);
  change.after = new_outputs[change.output].At(offset);
  return change;
}

}  // namespace hlocheck
