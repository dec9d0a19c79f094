// Runs a formula on many elements at once, or on one, without allocating.
#ifndef HLOCHECK_INTERPRETER_FAST_LANES_H_
#define HLOCHECK_INTERPRETER_FAST_LANES_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "interpreter/fast/formula.h"
#include "interpreter/fast/kernel.h"
#include "interpreter/fast/vector_unit.h"

namespace hlocheck::fast {

class Lanes {
 public:
  // The formula must outlive this.
  Lanes(const Formula& formula, int64_t width, VectorUnit unit);

  int64_t width() const { return width_; }

  // Has an input read from the caller's memory.
  void Bind(int64_t input, const std::byte* data) {
    sources_[formula_.inputs()[input]] = data;
  }
  // Has an input read from this buffer of its own, as at first.
  std::byte* Buffer(int64_t input) {
    std::byte* buffer = buffers_[formula_.inputs()[input]];
    Bind(input, buffer);
    return buffer;
  }

  // Computes the first `count` lanes. The outputs are in none of the inputs.
  void Run(int64_t count) const {
    for (const Op& op : ops_) Execute(op, op.out, count);
  }
  const std::byte* Output(int64_t k) const {
    return buffers_[formula_.outputs()[k]];
  }

  // For a formula of one output. `out` may be an input of its type.
  void RunInto(std::byte* out, int64_t count) const {
    for (const Op& op : ops_)
      Execute(op, &op == &ops_.back() ? out : op.out, count);
  }

 private:
  struct Op {
    Kernel kernel;
    std::array<int32_t, 3> in;
    std::byte* out;
  };

  void Execute(const Op& op, std::byte* out, int64_t count) const {
    const void* in[] = {sources_[op.in[0]], sources_[op.in[1]],
                        sources_[op.in[2]]};
    op.kernel(in, out, count);
  }

  const Formula& formula_;
  int64_t width_;
  std::unique_ptr<std::byte[]> memory_;
  std::vector<Op> ops_;
  // By node: its own memory, and where it is read from.
  absl::InlinedVector<std::byte*, 8> buffers_;
  absl::InlinedVector<const std::byte*, 8> sources_;
};

}  // namespace hlocheck::fast

#endif  // HLOCHECK_INTERPRETER_FAST_LANES_H_
