// Every input, where all of it has few bits.
#include "oracle/sampling/inputs.h"
#include "oracle/sampling/search/search.h"

namespace hlocheck {
namespace {

constexpr int64_t kMostBits = 16;

int ElementBits(ElementType type) {
  return type == ElementType::kPred ? 1 : BitWidth(type);
}

}  // namespace

std::optional<int64_t> CountAllInputs(const Arguments& example) {
  int64_t bits = 0;
  for (const Literal& leaf : LeavesOf(example))
    bits += leaf.size() * ElementBits(leaf.type());
  if (bits > kMostBits) return std::nullopt;
  return int64_t{1} << bits;
}

Arguments NthInput(const Arguments& example, int64_t number) {
  std::vector<Literal> leaves = LeavesOf(example);
  for (Literal& leaf : leaves) {
    const int bits = ElementBits(leaf.type());
    for (int64_t i = 0; i < leaf.size(); ++i, number >>= bits)
      leaf.SetBits(i, number & ((int64_t{1} << bits) - 1));
  }
  return WithLeaves(example, leaves);
}

}  // namespace hlocheck
