#include "interpreter/fast/folder.h"

#include <algorithm>

#include "interpreter/fast/copy.h"
#include "interpreter/fast/kernel.h"

namespace hlocheck::fast {

Folder::Folder(const Formula& combiner, absl::Span<Literal> results,
               const Tuning& tuning)
    : lanes_(combiner, std::min(tuning.lanes, results[0].size()), tuning.unit) {
  for (Literal& result : results) {
    results_.emplace_back(CarrierSize(result.type()), result.mutable_raw());
  }
  if (combiner.AsCommutativeOp()) {
    kernel_ = KernelOf(combiner.nodes().back().kernel, tuning.unit);
  }
}

void Folder::Fold(const Block& block, absl::Span<const Literal> inputs) {
  const int64_t length = block.run_length();
  if (kernel_ && block.from_step() == 1 && block.to_step() == 1) {
    const Result result = results_[0];
    const std::byte* input = inputs[0].raw();
    block.ForEachRun([&](int64_t from, int64_t to) {
      std::byte* target = result.data + to * result.size;
      const void* in[] = {target, input + from * result.size};
      (*kernel_)(in, target, length);
    });
    return;
  }
  block.ForEachRun([&](int64_t from, int64_t to) {
    for (int64_t i = 0; i < length; i += lanes_.width()) {
      FoldRun(block, inputs, from + i * block.from_step(),
              to + i * block.to_step(), std::min(lanes_.width(), length - i));
    }
  });
}

void Folder::FoldRun(const Block& block, absl::Span<const Literal> inputs,
                     int64_t from, int64_t to, int64_t count) {
  for (size_t k = 0; k < inputs.size(); ++k) {
    const auto [size, result] = results_[k];
    Load(k, size, result + to * size, block.to_step(), count);
    Load(inputs.size() + k, size, inputs[k].raw() + from * size,
         block.from_step(), count);
  }
  if (inputs.size() == 1 && block.to_step() == 1) {
    return lanes_.RunInto(results_[0].data + to * results_[0].size, count);
  }
  lanes_.Run(count);
  for (size_t k = 0; k < inputs.size(); ++k) {
    const auto [size, result] = results_[k];
    CopyRun(size, count, lanes_.Output(k), 1, result + to * size,
            block.to_step());
  }
}

void Folder::Load(int64_t input, int64_t size, const std::byte* data,
                  int64_t step, int64_t count) {
  if (step == 1) return lanes_.Bind(input, data);
  CopyRun(size, count, data, step, lanes_.Buffer(input), 1);
}

}  // namespace hlocheck::fast
