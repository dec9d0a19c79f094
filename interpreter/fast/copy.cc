#include "interpreter/fast/copy.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "hlo/dims.h"
#include "interpreter/fast/block.h"
#include "interpreter/fast/strided.h"
#include "interpreter/fast/vector_unit.h"
#include "interpreter/ops/bitcast.h"
#include "interpreter/ops/index.h"
#include "interpreter/ops/indexing.h"
#include "interpreter/ops/movement.h"
#include "interpreter/ops/op.h"

namespace hlocheck::fast {
namespace {

// A matrix whose rows are runs in `from`, and whose columns are runs in `to`.
// The pitches, from one run to the next, are in bytes.
struct Transposition {
  int64_t rows;
  int64_t columns;
  int64_t from_pitch;
  int64_t to_pitch;
};

// Interleaving the two halves of the rows, log2(n) times, transposes n by n.
template <typename T, int kBytes, size_t... kLane>
[[gnu::always_inline]] inline void TransposeTile(
    const Transposition& matrix, const std::byte* from, std::byte* to,
    std::index_sequence<kLane...>) {
  constexpr int kSide = sizeof...(kLane);
  Vector<T, kBytes> rows[kSide];
  (std::memcpy(&rows[kLane],
               from + static_cast<int64_t>(kLane) * matrix.from_pitch, kBytes),
   ...);
#pragma unroll
  for (int span = 1; span < kSide; span *= 2) {
    const Vector<T, kBytes> old[kSide] = {rows[kLane]...};
#pragma unroll
    for (int i = 0; i < kSide / 2; ++i) {
      rows[2 * i] = __builtin_shufflevector(old[i], old[i + kSide / 2],
                                            (kLane / 2 + kLane % 2 * kSide)...);
      rows[2 * i + 1] = __builtin_shufflevector(
          old[i], old[i + kSide / 2],
          (kLane / 2 + kLane % 2 * kSide + kSide / 2)...);
    }
  }
  (std::memcpy(to + static_cast<int64_t>(kLane) * matrix.to_pitch, &rows[kLane],
               kBytes),
   ...);
}

// The matrix is at least a tile each way. The last tiles overlap the ones
// before.
template <typename T, int kBytes>
[[gnu::always_inline]] inline void TransposeTiles(const Transposition matrix,
                                                  const std::byte* from,
                                                  std::byte* to) {
  constexpr int64_t kSize = sizeof(T);
  constexpr int64_t kSide = kBytes / kSize;
  // Rows whose cache lines stay near while their columns are written in turn.
  constexpr int64_t kBand = 256;
  for (int64_t band = 0; band < matrix.rows; band += kBand) {
    for (int64_t column = 0; column < matrix.columns; column += kSide) {
      const int64_t j = std::min(column, matrix.columns - kSide);
      for (int64_t row = band; row < std::min(band + kBand, matrix.rows);
           row += kSide) {
        const int64_t i = std::min(row, matrix.rows - kSide);
        TransposeTile<T, kBytes>(matrix,
                                 from + i * matrix.from_pitch + j * kSize,
                                 to + j * matrix.to_pitch + i * kSize,
                                 std::make_index_sequence<kSide>());
      }
    }
  }
}

// Copies in tiles if the source's runs lie across the target's, and both are
// long enough.
bool TryTransposing(int64_t size, const Block& block, const std::byte* from,
                    std::byte* to, VectorUnit unit) {
  const int64_t across = IndexOf(block.from.strides, 1);
  if ((size != 4 && size != 8) || across < 0 || block.from_step() == 1 ||
      block.to_step() != 1) {
    return false;
  }
  const Transposition matrix = {block.run_length(), block.sizes[across],
                                block.from_step() * size,
                                block.to.strides[across] * size};
  const int64_t shortest = std::min(matrix.rows, matrix.columns) * size;
  if (shortest < static_cast<int>(unit)) unit = VectorUnit::kSse2;
  if (shortest < static_cast<int>(unit)) return false;
  Block matrices = block;
  matrices.sizes[across] = 1;
  matrices.ForEachRun([&](int64_t in, int64_t out) {
    OnUnit(unit, [&]<int kBytes>() {
      size == 4 ? TransposeTiles<uint32_t, kBytes>(matrix, from + in * 4,
                                                   to + out * 4)
                : TransposeTiles<uint64_t, kBytes>(matrix, from + in * 8,
                                                   to + out * 8);
    });
  });
  return true;
}

void CopyRuns(int64_t size, const Block& block, const std::byte* from,
              std::byte* to) {
  block.ForEachRun([&](int64_t in, int64_t out) {
    CopyRun(size, block.run_length(), from + in * size, block.from_step(),
            to + out * size, block.to_step());
  });
}

// Learns each part of an index map as a block.
class BlockMover final : public ops::Mover {
 public:
  BlockMover(const ops::Op& op, VectorUnit unit) : Mover(op), unit_(unit) {}

  void Copy(int64_t k, DimSpan box, Function from, Function to) override {
    if (ops::IsEmpty(box)) return;
    const Literal& source = op_.operands[k];
    const Block block(box, ViewOf(box, from, op_.sizes(k)),
                      ViewOf(box, to, op_.shape.dims()));
    if (op_.operands.size() == 1 && block.sizes.size() == 1 &&
        block.from_step() == 1 && block.run_length() == source.size()) {
      return StartAs(k);
    }
    CopyBlock(CarrierSize(source.type()), block, source.raw(),
              result().mutable_raw(), unit_);
  }

 private:
  VectorUnit unit_;
};

}  // namespace

void CopyRun(int64_t size, int64_t count, const std::byte* from,
             int64_t from_step, std::byte* to, int64_t to_step) {
  if (from_step == 1 && to_step == 1 && count > 1) {
    std::memcpy(to, from, count * size);
    return;
  }
  VisitSize(size, [=]<int64_t kSize>() {
    if (from_step == 0 && to_step == 1) {
      std::byte element[kSize];
      std::memcpy(element, from, kSize);
      for (int64_t i = 0; i < count; ++i)
        std::memcpy(to + i * kSize, element, kSize);
      return;
    }
    for (int64_t i = 0; i < count; ++i) {
      std::memcpy(to + i * to_step * kSize, from + i * from_step * kSize,
                  kSize);
    }
  });
}

void CopyBlock(int64_t size, const Block& block, const std::byte* from,
               std::byte* to, VectorUnit unit) {
  if (!TryTransposing(size, block, from, to, unit))
    CopyRuns(size, block, from, to);
}

Literal Move(const ops::Op& op,
             void (*index_map)(const ops::Op&, ops::IndexMap&),
             VectorUnit unit) {
  BlockMover mover(op, unit);
  index_map(op, mover);
  return std::move(mover.result());
}

Literal Transpose(const Literal& operand, DimSpan permutation,
                  VectorUnit unit) {
  if (std::ranges::is_sorted(permutation)) return operand;
  const Dims sizes = Pick(operand.shape().dims(), permutation);
  const Block block(
      sizes, {0, Pick(RowMajorStrides(operand.shape().dims()), permutation)},
      WholeView(sizes));
  Literal result = Literal::Uninitialized(Shape(operand.type(), sizes));
  CopyBlock(CarrierSize(operand.type()), block, operand.raw(),
            result.mutable_raw(), unit);
  return result;
}

Literal Bitcast(const ops::Op& op, VectorUnit unit) {
  const Literal memory =
      Transpose(op.operands[0],
                ops::MajorToMinor(op.instruction.operand(0)->shape()), unit);
  const Dims order = ops::MajorToMinor(op.shape);
  return Transpose(
      memory.Reshaped(Shape(memory.type(), Pick(op.shape.dims(), order))),
      InversePermutation(order), unit);
}

Block FirstWindow(const ops::IndexedWindows& windows, DimSpan operand,
                  DimSpan pack) {
  const auto in_pack = [&](const ops::Index& i) {
    return windows.InPack(ops::Index(pack.size(), 0), i);
  };
  return Block(windows.sizes(), WholeView(operand),
               ViewOf(windows.sizes(), in_pack, pack));
}

Literal Gather(const ops::Op& op) {
  Literal pack = Literal::Uninitialized(op.shape);
  const ops::IndexedWindows windows(op.sizes(0), op.operands[1],
                                    op.shape.dims(), op.attributes().indexing);
  const Block window = FirstWindow(windows, op.sizes(0), op.shape.dims());
  const int64_t size = CarrierSize(pack.type());
  const std::byte* from = op.operands[0].raw();
  std::byte* to = pack.mutable_raw();
  windows.ForEach([&](const ops::IndexedWindows::Window& at) {
    CopyRuns(size, window, from + at.in_operand * size, to + at.in_pack * size);
  });
  return pack;
}

}  // namespace hlocheck::fast
