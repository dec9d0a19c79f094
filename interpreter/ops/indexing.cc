#include "interpreter/ops/indexing.h"

#include <cstddef>
#include <cstdint>
#include <iterator>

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
    absl::FunctionRef<void(const Index&, const Index&)> visit) const {
  if (IsEmpty(operand_) || IsEmpty(pack_)) return;
  // The pack's other dimensions list the index vectors, as the indices' do.
  const Dims in_pack = OtherDims(std::ssize(pack_), dims_.window);
  Dims index_sizes = indices_.shape().dims();
  if (dims_.index_vector_dim == std::ssize(index_sizes))
    index_sizes.push_back(1);
  const Dims in_indices =
      OtherDims(std::ssize(index_sizes), {dims_.index_vector_dim});
  Index start(operand_.size(), 0), corner(pack_.size(), 0),
      at(index_sizes.size(), 0);
  ForEachIndex(Pick(pack_, in_pack), [&](const Index& vector) {
    for (size_t b = 0; b < vector.size(); ++b)
      corner[in_pack[b]] = at[in_indices[b]] = vector[b];
    for (size_t k = 0; k < dims_.index_map.size(); ++k) {
      at[dims_.index_vector_dim] = static_cast<int64_t>(k);
      start[dims_.index_map[k]] = indices_.GetInt(OffsetOf(at, index_sizes));
    }
    // Along a batching dimension, a window is where its index vector is.
    for (size_t b = 0; b < dims_.operand_batching.size(); ++b) {
      start[dims_.operand_batching[b]] = at[dims_.indices_batching[b]];
    }
    visit(start, corner);
  });
}

}  // namespace hlocheck::ops
