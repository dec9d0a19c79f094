#include "interpreter/fast/key_sort.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

#include "interpreter/fast/folding.h"
#include "interpreter/ops/scalar.h"
#include "interpreter/ops/sorting.h"

namespace hlocheck::fast {
namespace {

// Whether `second` makes of the odd inputs what `first` makes of the even ones.
// It gives up when `visits` runs out, since shared nodes are met again.
bool AreTwins(const Formula& formula, int32_t first, int32_t second,
              int& visits) {
  const Formula::Node& a = formula.nodes()[first];
  const Formula::Node& b = formula.nodes()[second];
  if (--visits < 0 || a.opcode != b.opcode || a.type != b.type) return false;
  // The inputs are the first nodes.
  if (a.opcode == Opcode::kParameter)
    return first % 2 == 0 && second == first + 1;
  if (a.opcode == Opcode::kConstant) return *a.constant == *b.constant;
  return a.kernel == b.kernel &&
         std::ranges::equal(a.operands, b.operands, [&](int32_t x, int32_t y) {
           return AreTwins(formula, x, y, visits);
         });
}

bool AreTwins(const Formula& formula, int32_t first, int32_t second) {
  int visits = 256;
  return AreTwins(formula, first, second, visits);
}

// An unsigned number that is ordered as `x` is.
template <typename T>
uint64_t RankOf(T x) {
  if constexpr (std::is_floating_point_v<T>) {
    return RankOf(ops::TotalOrderKey(x));
  } else if constexpr (std::is_signed_v<T>) {
    using Unsigned = std::make_unsigned_t<T>;
    return static_cast<Unsigned>(x) ^ (Unsigned{1} << (8 * sizeof(T) - 1));
  } else {
    return x;
  }
}

// Nothing if the keys have no order.
std::optional<std::vector<uint64_t>> RanksOf(const Literal& keys,
                                             bool total_order,
                                             bool descending) {
  std::vector<uint64_t> ranks(keys.size());
  const bool ordered = VisitCarrier(keys.type(), [&]<typename T>(T) {
    if constexpr (std::is_arithmetic_v<T>) {
      for (int64_t i = 0; i < keys.size(); ++i) {
        T key = keys.data<T>()[i];
        if (!total_order && key != key) return false;
        if (!total_order && key == 0) key = 0;
        ranks[i] = descending ? ~RankOf(key) : RankOf(key);
      }
    }
    return std::is_arithmetic_v<T>;
  });
  return ordered ? std::optional(std::move(ranks)) : std::nullopt;
}

struct Item {
  uint64_t rank;
  int64_t offset;
  auto operator<=>(const Item&) const = default;
};

// By bytes, the lowest first, passing over those in which no two ranks differ.
void RadixSort(std::vector<Item>& items, std::vector<Item>& scratch) {
  uint64_t varying = 0;
  for (const Item& item : items) varying |= item.rank ^ items[0].rank;
  scratch.resize(items.size());
  for (int shift = 0; shift < 64; shift += 8) {
    if ((varying >> shift & 0xff) == 0) continue;
    std::array<int64_t, 256> starts = {};
    for (const Item& item : items) ++starts[item.rank >> shift & 0xff];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(),
                        int64_t{0});
    for (const Item& item : items)
      scratch[starts[item.rank >> shift & 0xff]++] = item;
    items.swap(scratch);
  }
}

}  // namespace

std::optional<ops::Order> OrderByKey(const ops::Op& op,
                                     const Formula& comparator,
                                     const Tuning& tuning) {
  const Formula::Node& root = comparator.nodes().back();
  const uint8_t outcomes = root.kernel.outcomes;
  if (root.opcode != Opcode::kCompare ||
      (outcomes != ops::kLess && outcomes != ops::kGreater)) {
    return std::nullopt;
  }
  const bool straight =
      AreTwins(comparator, root.operands[0], root.operands[1]);
  if (!straight && !AreTwins(comparator, root.operands[1], root.operands[0])) {
    return std::nullopt;
  }

  Formula key = comparator;
  key.SetOutputs({root.operands[0]});
  std::vector<Literal> both_sides;
  for (const Literal& operand : op.operands)
    both_sides.insert(both_sides.end(), 2, operand);
  const std::optional<std::vector<uint64_t>> ranks =
      RanksOf(Map(key, both_sides,
                  Shape(root.kernel.from, {op.operands[0].size()}), tuning),
              root.kernel.total_order,
              /*descending=*/straight == (outcomes == ops::kGreater));
  if (!ranks) return std::nullopt;

  std::vector<Item> items;
  std::vector<Item> scratch;
  return ops::OrderOfRows(op, [&](absl::Span<int64_t> row) {
    items.resize(row.size());
    for (size_t i = 0; i < row.size(); ++i)
      items[i] = {(*ranks)[row[i]], row[i]};
    if (std::ssize(row) < 2 * tuning.min_elements) {
      std::sort(items.begin(), items.end());
    } else {
      RadixSort(items, scratch);
    }
    std::ranges::transform(items, row.begin(), &Item::offset);
  });
}

}  // namespace hlocheck::fast
