#include "interpreter/fast/fused_loop.h"

#include <algorithm>
#include <utility>

#include "interpreter/fast/copy.h"
#include "interpreter/fast/lanes.h"

namespace hlocheck::fast {
namespace {

// Hands an input to the lanes, piece after piece.
class Reader {
 public:
  Reader(const Literal& array, const Block& block)
      : data_(array.raw()),
        size_(CarrierSize(array.type())),
        block_(&block),
        index_(block.sizes.size(), 0) {}

  void Feed(Lanes& lanes, int64_t input, int64_t count) {
    const int64_t step = block_->from_step();
    // One number throughout: the buffer holds it from the first piece on.
    if (step == 0 && block_->sizes.size() == 1 && index_[0] > 0) return;
    if (step == 1 && count <= RestOfRun()) {
      lanes.Bind(input, data_ + offset_ * size_);
      return Advance(count);
    }
    std::byte* buffer = lanes.Buffer(input);
    for (int64_t done = 0; done < count;) {
      const int64_t length = std::min(count - done, RestOfRun());
      CopyRun(size_, length, data_ + offset_ * size_, step,
              buffer + done * size_, 1);
      Advance(length);
      done += length;
    }
  }

 private:
  int64_t RestOfRun() const { return block_->run_length() - index_.back(); }

  // By no more than the rest of the run.
  void Advance(int64_t count) {
    for (size_t d = index_.size() - 1;; --d, count = 1) {
      index_[d] += count;
      offset_ += count * block_->from.strides[d];
      if (d == 0 || index_[d] < block_->sizes[d]) return;
      offset_ -= index_[d] * block_->from.strides[d];
      index_[d] = 0;
    }
  }

  const std::byte* data_;
  int64_t size_;
  const Block* block_;
  Dims index_;
  int64_t offset_ = 0;
};

}  // namespace

std::optional<Literal> FusedLoop::operator()(absl::Span<Literal> inputs) const {
  if (!std::ranges::equal(inputs, input_sizes, {}, &Literal::size))
    return std::nullopt;
  const int64_t count = shape.element_count();
  std::vector<Reader> readers;
  readers.reserve(inputs.size());
  Literal* spent = nullptr;
  for (size_t k = 0; k < inputs.size(); ++k) {
    readers.emplace_back(inputs[k], reads[k]);
    const bool in_step =
        reads[k].run_length() == count && reads[k].from_step() == 1;
    if (in_step && inputs[k].type() == shape.type() && !inputs[k].is_shared())
      spent = &inputs[k];
  }
  Literal result = spent ? std::exchange(*spent, Literal()).Reshaped(shape)
                         : Literal::Uninitialized(shape);
  std::byte* out = result.mutable_raw();
  const int64_t size = CarrierSize(shape.type());
  Lanes lanes(formula, std::min(tuning.lanes, count), tuning.unit);
  for (int64_t i = 0; i < count; i += lanes.width()) {
    const int64_t piece = std::min(lanes.width(), count - i);
    for (size_t k = 0; k < readers.size(); ++k)
      readers[k].Feed(lanes, k, piece);
    lanes.RunInto(out + i * size, piece);
  }
  return result;
}

}  // namespace hlocheck::fast
