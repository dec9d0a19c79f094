// Strided views of arrays.
#ifndef HLOCHECK_INTERPRETER_FAST_STRIDED_H_
#define HLOCHECK_INTERPRETER_FAST_STRIDED_H_

#include <cstddef>
#include <cstdint>
#include <iterator>

#include "hlo/dims.h"
#include "hlo/shape.h"
#include "interpreter/ops/index.h"

namespace hlocheck::fast {

// Index i stands for the element at `offset + sum(i[d] * strides[d])`.
struct View {
  int64_t offset = 0;
  Dims strides;
};

// A whole array of these sizes, which is not empty.
inline View WholeView(DimSpan sizes) { return {0, RowMajorStrides(sizes)}; }

// An affine function from the indices of a box to those of an array.
template <typename Function>
View ViewOf(DimSpan box, const Function& function, DimSpan array) {
  ops::Index i(box.size(), 0);
  View view = {ops::OffsetOf(function(i), array), i};
  for (size_t d = 0; d < box.size(); ++d) {
    if (box[d] == 1) continue;
    i[d] = 1;
    view.strides[d] = ops::OffsetOf(function(i), array) - view.offset;
    i[d] = 0;
  }
  return view;
}

// An array whose dimensions are these of a box, and which the others repeat.
inline View BroadcastView(DimSpan box, DimSpan dimensions) {
  return ViewOf(
      box, [&](const ops::Index& i) { return Pick(i, dimensions); },
      Pick(box, dimensions));
}

// Calls `visit(offset in a, offset in b)` for each index, in row-major order.
template <typename Visitor>
void ForEachOffset(DimSpan sizes, const View& a, const View& b, Visitor visit) {
  if (ops::IsEmpty(sizes)) return;
  if (sizes.empty()) return visit(a.offset, b.offset);
  const int64_t last = std::ssize(sizes) - 1;
  const int64_t length = sizes[last];
  const int64_t step_a = a.strides[last];
  const int64_t step_b = b.strides[last];
  Dims index(last, 0);
  for (int64_t row_a = a.offset, row_b = b.offset;;) {
    for (int64_t i = 0; i < length; ++i) {
      visit(row_a + i * step_a, row_b + i * step_b);
    }
    int64_t d = last - 1;
    for (; d >= 0 && index[d] + 1 == sizes[d]; --d) {
      row_a -= index[d] * a.strides[d];
      row_b -= index[d] * b.strides[d];
      index[d] = 0;
    }
    if (d < 0) return;
    ++index[d];
    row_a += a.strides[d];
    row_b += b.strides[d];
  }
}

}  // namespace hlocheck::fast

#endif  // HLOCHECK_INTERPRETER_FAST_STRIDED_H_
