#include "interpreter/ops/bitcast.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "hlo/dims.h"
#include "interpreter/ops/elementwise.h"
#include "interpreter/ops/index.h"
#include "interpreter/ops/op.h"

namespace hlocheck::ops {
namespace {

// The most memory that tiles may take, for each element and in all. A larger
// array of padding is not worth making.
constexpr double kMaxPaddingFactor = 4;
constexpr double kMaxPadding = 1 << 24;

// The bits from one element in memory to the next. Narrow ones take a byte
// each, unless the layout packs them.
int Pitch(const Shape& shape, ElementType type) {
  const int width = BitWidth(type);
  return shape.layout_details().element_size_in_bits == width
             ? width
             : 8 * ByteWidth(type);
}

// Memory is a row-major array of `sizes`, which has an element at `index`.
struct Place {
  Dims sizes;
  Index index;
};

// Each tile splits the minor dimensions into which tile, and where in it.
Place PlaceInMemory(const Shape& shape, const Index& i) {
  const Dims order = MajorToMinor(shape);
  auto [sizes, index] = Place{Pick(shape.dims(), order), Pick(i, order)};
  for (const Dims& tile : shape.layout_details().tiles) {
    while (sizes.size() < tile.size()) {
      sizes.insert(sizes.begin(), 1);
      index.insert(index.begin(), 0);
    }
    for (size_t d = sizes.size() - tile.size(); const int64_t side : tile) {
      sizes.push_back(side);
      index.push_back(index[d] % side);
      sizes[d] = sizes[d] / side + (sizes[d] % side != 0);
      index[d++] /= side;
    }
  }
  return {sizes, index};
}

int64_t OffsetInMemory(const Shape& shape, const Index& i) {
  const Place place = PlaceInMemory(shape, i);
  return OffsetOf(place.index, place.sizes);
}

double CountInMemory(const Shape& shape) {
  return Count(
      Shape(shape.type(), PlaceInMemory(shape, Index(shape.rank(), 0)).sizes));
}

bool HasFollowableTiles(const Shape& shape) {
  for (const Dims& tile : shape.layout_details().tiles) {
    if (std::ranges::any_of(tile, [](int64_t side) { return side < 1; }))
      return false;
  }
  return CountInMemory(shape) <= kMaxPaddingFactor * Count(shape) + kMaxPadding;
}

}  // namespace

Dims MajorToMinor(const Shape& shape) {
  Dims order = shape.minor_to_major();
  std::ranges::reverse(order);
  return order;
}

bool OnlyReorders(const Instruction& bitcast) {
  const Shape& from = bitcast.operand(0)->shape();
  const Shape& to = bitcast.shape();
  if (from.type() != to.type() ||
      Pitch(from, from.type()) != Pitch(to, to.type()))
    return false;
  const std::vector<Dims>& tiles = from.layout_details().tiles;
  if (tiles != to.layout_details().tiles) return false;
  return tiles.empty() ? Count(from) == Count(to)
                       : Pick(from.dims(), MajorToMinor(from)) ==
                             Pick(to.dims(), MajorToMinor(to));
}

bool CanBitcast(const Instruction& bitcast) {
  const Shape& from = bitcast.operand(0)->shape();
  const Shape& to = bitcast.shape();
  if (!from.is_array() || !to.is_array()) return Compatible(from, to);
  return OnlyReorders(bitcast) ||
         (HasFollowableTiles(from) && HasFollowableTiles(to) &&
          Count(to) * Pitch(to, to.type()) <=
              CountInMemory(from) * Pitch(from, from.type()));
}

bool MayReadTilePadding(const Op& op) {
  return !OnlyReorders(op.instruction) &&
         !(op.instruction.operand(0)->shape().layout_details().tiles.empty() &&
           op.shape.layout_details().tiles.empty());
}

Literal Bitcast(const Op& op) {
  const Literal& operand = op.operands[0];
  if (!op.shape.is_array()) return operand;
  Shape from = op.instruction.operand(0)->shape();
  Shape to = op.shape;
  if (OnlyReorders(op.instruction)) {
    from = from.WithLayout(from.minor_to_major());
    to = to.WithLayout(to.minor_to_major());
  }
  const int from_pitch = Pitch(from, operand.type());
  const int to_pitch = Pitch(to, to.type());
  const auto read = static_cast<int64_t>(CountInMemory(to));
  const int64_t written =
      std::max(static_cast<int64_t>(CountInMemory(from)),
               (read * to_pitch + from_pitch - 1) / from_pitch);

  Literal memory =
      Literal::Filled(Shape(operand.type(), {written}), op.padding);
  ForEachIndex(from.dims(), [&](const Index& i) {
    memory.SetFrom(OffsetInMemory(from, i), operand, OffsetOf(i, from.dims()));
  });
  if (operand.type() != to.type() || from_pitch != to_pitch) {
    memory =
        Reinterpret(memory, from_pitch, Shape(to.type(), {read}), to_pitch);
  }
  Literal result = Literal::Uninitialized(op.shape);
  ForEachIndex(to.dims(), [&](const Index& i) {
    result.SetFrom(OffsetOf(i, to.dims()), memory, OffsetInMemory(to, i));
  });
  return result;
}

}  // namespace hlocheck::ops
