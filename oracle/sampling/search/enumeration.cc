// Every input, where there are few.
#include <algorithm>
#include <cmath>
#include <vector>

#include "hlo/number_format.h"
#include "oracle/sampling/search/search.h"

namespace hlocheck {
namespace {

constexpr double kMostInputs = 1 << 16;
constexpr double kMostWork = 1e9;
// What an input costs beside its evaluation.
constexpr double kWorkPerInput = 2000;

// The values of an array's elements: `count` codes from `first` on.
struct Codes {
  double first = 0;
  double count = 0;
};

Codes CodesOf(ElementType type, const ValueRanges& ranges, int64_t leaf) {
  if (!IsArrayType(type)) return {};
  if (type == ElementType::kPred) return {0, 2};
  const Codes all = {0, std::ldexp(1, BitWidth(type))};
  const auto found = ranges.find(leaf);
  if (found == ranges.end() || !IsInteger(type)) return all;
  const double low = std::max(std::ceil(found->second.low),
                              static_cast<double>(MinInteger(type)));
  const double high = std::min(std::floor(found->second.high),
                               static_cast<double>(MaxInteger(type)));
  // Beyond this, doubles do not count in ones.
  if (std::max(-low, high) > 0x1p52) return all;
  return {low, high - low + 1};
}

}  // namespace

bool Enumerate(Sampler& sampler, const InputSource& source) {
  const ValueRanges& ranges = sampler.options().ranges;
  std::vector<Codes> codes;
  double count = 1;
  for (const Instruction* parameter :
       sampler.before().module().entry()->Parameters()) {
    for (const Shape& leaf : parameter->shape().Leaves()) {
      codes.push_back(CodesOf(leaf.type(), ranges, std::ssize(codes)));
      if (leaf.is_array())
        count *= std::pow(codes.back().count, leaf.element_count());
    }
  }
  if (!(count >= 1 && count <= kMostInputs) ||
      (count > 1 && count * (sampler.last_work() + kWorkPerInput) > kMostWork))
    return false;

  const Arguments example = source.Draw(0);
  const int64_t failures = sampler.evidence().failures();
  for (int64_t number = 0; number < static_cast<int64_t>(count); ++number) {
    std::vector<Literal> leaves = LeavesOf(example);
    int64_t rest = number;
    for (size_t k = 0; k < leaves.size(); ++k) {
      for (int64_t i = 0; i < leaves[k].size(); ++i) {
        const auto radix = static_cast<int64_t>(codes[k].count);
        leaves[k].SetBits(i,
                          static_cast<int64_t>(codes[k].first) + rest % radix);
        rest /= radix;
      }
    }
    const Arguments arguments = WithLeaves(example, leaves);
    if (!InRanges(arguments, ranges)) continue;
    // An input that reaches a limit is costly, and the claim is gone with it.
    if (!sampler.Try(arguments) || sampler.evidence().failures() > failures)
      return false;
  }
  return true;
}

}  // namespace hlocheck
