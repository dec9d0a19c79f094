#include "interpreter/ops/indexing.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <vector>

#include "absl/functional/function_ref.h"
#include "hlo/dims.h"
#include "interpreter/ops/index.h"

namespace hlocheck::ops {

IndexedWindows::IndexedWindows(DimSpan operand, const Literal& indices,
                               DimSpan pack, const IndexingDims& dims)
    : indices_(indices),
      dims_(dims),
      operand_(operand.begin(), operand.end()),
      pack_(pack.begin(), pack.end()),
      spanned_(OtherDims(std::ssize(operand), dims.collapsed,
                         dims.operand_batching)),
      sizes_(operand.size(), 1) {
  for (size_t w = 0; w < spanned_.size(); ++w)
    sizes_[spanned_[w]] = pack[dims.window[w]];
}

void IndexedWindows::ForEach(
    absl::FunctionRef<void(const Window&)> visit) const {
  if (IsEmpty(operand_) || IsEmpty(pack_)) return;
  // The vectors' dimension may be implied, or empty.
  Dims sizes = indices_.shape().dims();
  const int64_t along = dims_.index_vector_dim;
  if (along == std::ssize(sizes)) sizes.push_back(1);
  sizes[along] = std::max<int64_t>(sizes[along], 1);
  // The pack's other dimensions list the index vectors, as the indices' do.
  const std::vector<int64_t> vectors =
      OffsetsAlong(sizes, OtherDims(std::ssize(sizes), {along}));
  const std::vector<int64_t> corners =
      OffsetsAlong(pack_, OtherDims(std::ssize(pack_), dims_.window));
  const Dims in_indices = RowMajorStrides(sizes);
  const Dims in_operand = RowMajorStrides(operand_);

  Window window = {Index(operand_.size(), 0)};
  const auto start_at = [&](int64_t d, int64_t start) {
    const int64_t clamped =
        std::clamp<int64_t>(start, 0, operand_[d] - sizes_[d]);
    window.start[d] = start;
    window.fits &= clamped == start;
    window.in_operand += clamped * in_operand[d];
  };
  for (size_t v = 0; v < vectors.size(); ++v) {
    window.fits = true;
    window.in_operand = 0;
    window.in_pack = corners[v];
    for (int64_t at = vectors[v]; const int64_t d : dims_.index_map) {
      start_at(d, indices_.GetInt(at));
      at += in_indices[along];
    }
    // Along a batching dimension, a window is where its index vector is.
    for (size_t b = 0; const int64_t d : dims_.operand_batching) {
      start_at(d, vectors[v] / in_indices[dims_.indices_batching[b++]] %
                      operand_[d]);
    }
    visit(window);
  }
}

}  // namespace hlocheck::ops
