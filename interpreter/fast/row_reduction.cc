#include "interpreter/fast/row_reduction.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "interpreter/fast/copy.h"
#include "interpreter/fast/folder.h"
#include "interpreter/fast/kernel.h"
#include "interpreter/ops/scalar.h"

namespace hlocheck::fast {
namespace {

// Sums kRows rows side by side, so that no add waits for the one before it.
template <int kRows, typename T>
void SumRows(const T* rows, int64_t length, T* results) {
  T sums[kRows];
  std::copy_n(results, kRows, sums);
  for (int64_t j = 0; j < length; ++j) {
#pragma unroll
    for (int i = 0; i < kRows; ++i) sums[i] += rows[i * length + j];
  }
  std::ranges::transform(sums, results, ops::Canonical<T>);
}

template <typename T>
void SumAllRows(const Literal& input, Literal& result) {
  constexpr int kRows = 8;
  const int64_t length = input.size() / result.size();
  const T* rows = input.data<T>().data();
  T* sums = result.mutable_data<T>().data();
  int64_t i = 0;
  for (; i + kRows <= result.size(); i += kRows)
    SumRows<kRows>(rows + i * length, length, sums + i);
  for (; i < result.size(); ++i)
    SumRows<1>(rows + i * length, length, sums + i);
}

// Whether a commutative op gives the same bits in every bracketing.
bool IsAssociative(Opcode opcode, ElementType type) {
  if (opcode == Opcode::kMaximum || opcode == Opcode::kMinimum) return true;
  return !IsInexact(type) && opcode != Opcode::kMulhi;
}

// Folds each row onto a piece of itself, and then that piece in halves.
void ReduceInAnyOrder(const Kernel& kernel, const Literal& input,
                      Literal& result, int64_t width) {
  const int64_t size = CarrierSize(input.type());
  const int64_t length = input.size() / result.size();
  Literal scratch = Literal::Uninitialized(Shape(input.type(), {width}));
  std::byte* piece = scratch.mutable_raw();
  const auto combine = [&](std::byte* target, const std::byte* source,
                           int64_t count) {
    const void* in[] = {target, source};
    kernel(in, target, count);
  };
  for (int64_t i = 0; i < result.size(); ++i) {
    const std::byte* row = input.raw() + i * length * size;
    std::copy_n(row, width * size, piece);
    for (int64_t j = width; j < length; j += width) {
      combine(piece, row + j * size, std::min(width, length - j));
    }
    for (int64_t left = width; left > 1; left -= left / 2) {
      combine(piece, piece + (left - left / 2) * size, left / 2);
    }
    combine(result.mutable_raw() + i * size, piece, 1);
  }
}

// Transposes the rows a tile at a time, so that each lane has a row of its own.
void ReduceAcrossLanes(const Formula& combiner,
                       absl::Span<const Literal> inputs,
                       absl::Span<Literal> results, const Tuning& tuning) {
  const int64_t rows = results[0].size();
  const int64_t length = inputs[0].size() / rows;
  const int64_t tile_rows = std::min({tuning.lanes, rows, int64_t{64}});
  const int64_t tile_length = std::min(tuning.lanes, length);
  std::vector<Literal> tiles;
  for (const Literal& input : inputs) {
    tiles.push_back(
        Literal::Uninitialized(Shape(input.type(), {tile_length, tile_rows})));
  }
  Folder folder(combiner, results, tuning);
  for (int64_t i = 0; i < rows; i += tile_rows) {
    for (int64_t j = 0; j < length; j += tile_length) {
      const int64_t lanes = std::min(tile_rows, rows - i);
      const Dims sizes = {std::min(tile_length, length - j), lanes};
      const View tile = {0, {lanes, 1}};
      const Block transposed(sizes, {i * length + j, {1, length}}, tile);
      for (size_t k = 0; k < inputs.size(); ++k) {
        CopyBlock(CarrierSize(inputs[k].type()), transposed, inputs[k].raw(),
                  tiles[k].mutable_raw(), tuning.unit);
      }
      folder.Fold(Block::InRuns(sizes, tile, {i, {0, 1}}), tiles);
    }
  }
}

}  // namespace

void ReduceRows(const Formula& combiner, absl::Span<const Literal> inputs,
                absl::Span<Literal> results, const Tuning& tuning) {
  const std::optional<Opcode> opcode = combiner.AsCommutativeOp();
  const ElementType type = inputs[0].type();
  if (opcode == Opcode::kAdd && type == ElementType::kF32) {
    return SumAllRows<float>(inputs[0], results[0]);
  }
  if (opcode == Opcode::kAdd && type == ElementType::kF64) {
    return SumAllRows<double>(inputs[0], results[0]);
  }
  if (opcode && IsAssociative(*opcode, type) &&
      inputs[0].size() / results[0].size() >= tuning.lanes) {
    return ReduceInAnyOrder(
        KernelOf(combiner.nodes().back().kernel, tuning.unit), inputs[0],
        results[0], tuning.lanes);
  }
  ReduceAcrossLanes(combiner, inputs, results, tuning);
}

}  // namespace hlocheck::fast
