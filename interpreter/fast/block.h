// A strided block in two arrays, with as few and as long runs as it can have.
#ifndef HLOCHECK_INTERPRETER_FAST_BLOCK_H_
#define HLOCHECK_INTERPRETER_FAST_BLOCK_H_

#include <cstdint>
#include <utility>

#include "hlo/shape.h"
#include "interpreter/fast/strided.h"

namespace hlocheck::fast {

struct Block {
  // The same offsets in the same order, without dimensions of size 1, and with
  // neighbours merged. At least one dimension remains: that of the runs.
  Block(DimSpan original, const View& source, const View& target) {
    from.offset = source.offset;
    to.offset = target.offset;
    for (size_t d = 0; d < original.size(); ++d) {
      if (original[d] != 1)
        Append(original[d], source.strides[d], target.strides[d]);
    }
    if (sizes.empty()) Append(1, 1, 1);
  }

  // With the dimensions just as given: the last makes the runs, even of one.
  static Block InRuns(Dims sizes, View from, View to) {
    Block block;
    block.sizes = std::move(sizes);
    block.from = std::move(from);
    block.to = std::move(to);
    return block;
  }

  int64_t run_length() const { return sizes.back(); }
  int64_t from_step() const { return from.strides.back(); }
  int64_t to_step() const { return to.strides.back(); }

  // Calls `visit(from, to)` with the offsets at which each run starts.
  template <typename Visitor>
  void ForEachRun(Visitor visit) const {
    ForEachOffset(DimSpan(sizes).first(sizes.size() - 1), from, to, visit);
  }

  Dims sizes;
  View from;
  View to;

 private:
  Block() = default;

  void Append(int64_t size, int64_t from_stride, int64_t to_stride) {
    if (!sizes.empty() && from_step() == size * from_stride &&
        to_step() == size * to_stride) {
      sizes.back() *= size;
      from.strides.back() = from_stride;
      to.strides.back() = to_stride;
    } else {
      sizes.push_back(size);
      from.strides.push_back(from_stride);
      to.strides.push_back(to_stride);
    }
  }
};

}  // namespace hlocheck::fast

#endif  // HLOCHECK_INTERPRETER_FAST_BLOCK_H_
