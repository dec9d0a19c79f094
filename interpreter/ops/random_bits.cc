#include "interpreter/ops/random_bits.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>

#include "absl/types/span.h"
#include "hlo/dims.h"
#include "hlo/number_format.h"
#include "interpreter/ops/op.h"

namespace hlocheck::ops {
namespace {

using Uint128 = unsigned __int128;

uint32_t Low(uint64_t x) { return static_cast<uint32_t>(x); }
uint32_t High(uint64_t x) { return static_cast<uint32_t>(x >> 32); }
uint64_t Join(uint32_t low, uint32_t high) {
  return uint64_t{high} << 32 | low;
}

// Threefry-2x32, of 20 rounds.
uint64_t ThreeFry(uint64_t key, uint64_t counter) {
  constexpr int kRotations[] = {13, 15, 26, 6, 17, 29, 16, 24};
  const uint32_t keys[] = {Low(key), High(key),
                           Low(key) ^ High(key) ^ 0x1BD11BDA};
  uint32_t x = Low(counter) + keys[0];
  uint32_t y = High(counter) + keys[1];
  for (uint32_t round = 1; round <= 20; ++round) {
    x += y;
    y = std::rotl(y, kRotations[(round - 1) % 8]) ^ x;
    if (round % 4 == 0) {
      x += keys[round / 4 % 3];
      y += keys[(round / 4 + 1) % 3] + round / 4;
    }
  }
  return Join(x, y);
}

// Philox-4x32, of 10 rounds.
std::array<uint32_t, 4> Philox(uint64_t key, Uint128 counter) {
  std::array<uint32_t, 4> x = {Low(counter), High(counter), Low(counter >> 64),
                               High(counter >> 64)};
  for (uint32_t round = 0; round < 10; ++round) {
    const uint64_t first = uint64_t{0xD2511F53} * x[0];
    const uint64_t second = uint64_t{0xCD9E8D57} * x[2];
    x = {High(second) ^ x[1] ^ (Low(key) + round * 0x9E3779B9), Low(second),
         High(first) ^ x[3] ^ (High(key) + round * 0xBB67AE85), Low(first)};
  }
  return x;
}

// A narrow type takes the low bits of a word.
void Store(uint64_t word, int64_t i, Literal& bits) {
  bits.SetBits(i, WrapUnsigned(word, BitWidth(bits.type())));
}

// The dimension along which neighbours share a block: the first of an even
// size, else the longest.
int64_t PairedDimension(DimSpan sizes) {
  auto found =
      std::ranges::find_if(sizes, [](int64_t n) { return n % 2 == 0; });
  if (found == sizes.end()) found = std::ranges::max_element(sizes);
  return found - sizes.begin();
}

// These fill `bits`, and return the number of blocks that they used.
int64_t FillByThreeFry(uint64_t key, uint64_t counter, Literal& bits) {
  const Dims& sizes = bits.shape().dims();
  if (bits.size() <= 1 || BitWidth(bits.type()) == 64) {
    for (int64_t i = 0; i < bits.size(); ++i)
      Store(ThreeFry(key, counter + i), i, bits);
    return bits.size();
  }
  const int64_t paired = PairedDimension(sizes);
  const int64_t length = sizes[paired];
  const int64_t pairs = (length + 1) / 2;
  const int64_t inner = RowMajorStrides(sizes)[paired];
  for (int64_t i = 0; i < bits.size(); ++i) {
    const int64_t outer = i / inner / length;
    const int64_t along = i / inner % length;
    const uint64_t block = ThreeFry(
        key, counter + (outer * pairs + along / 2) * inner + i % inner);
    Store(along % 2 == 0 ? Low(block) : High(block), i, bits);
  }
  return bits.size() / length * pairs;
}

int64_t FillByPhilox(uint64_t key, Uint128 counter, Literal& bits) {
  const int per_block = BitWidth(bits.type()) == 64 ? 2 : 4;
  int64_t blocks = 0;
  for (int64_t i = 0; i < bits.size();) {
    const std::array<uint32_t, 4> x = Philox(key, counter + blocks++);
    for (int k = 0; k < per_block && i < bits.size(); ++k) {
      Store(per_block == 2 ? Join(x[2 * k], x[2 * k + 1]) : x[k], i++, bits);
    }
  }
  return blocks;
}

}  // namespace

bool CanGenerateBits(const Instruction& instruction) {
  const Shape& state = instruction.operand(0)->shape();
  const Shape& shape = instruction.shape();
  return state.type() == ElementType::kU64 && state.rank() == 1 &&
         state.dim(0) >= 2 && shape.is_tuple() &&
         shape.elements().size() == 2 &&
         (IsInteger(shape.element(1).type()) ||
          IsFloat(shape.element(1).type()));
}

Literal RandomBits(const Op& op) {
  Literal& state = op.operands[0];
  Literal bits = Literal::Uninitialized(op.shape.element(1));
  const absl::Span<uint64_t> words = state.mutable_data<uint64_t>();
  const uint64_t key = words[0];
  if (op.attributes().rng_algorithm == RngAlgorithm::kThreeFry) {
    words[1] += FillByThreeFry(key, words[1], bits);
  } else {
    // In a state of two words, the key is the counter's high half as well.
    const bool has_high = words.size() > 2;
    Uint128 counter = Uint128{has_high ? words[2] : key} << 64 | words[1];
    counter += FillByPhilox(key, counter, bits);
    words[1] = static_cast<uint64_t>(counter);
    if (has_high) words[2] = static_cast<uint64_t>(counter >> 64);
  }
  return Literal::Tuple(op.shape, {std::move(state), std::move(bits)});
}

}  // namespace hlocheck::ops
