#include "interpreter/fast/lanes.h"

#include <algorithm>

#include "interpreter/fast/copy.h"
#include "interpreter/fast/kernel.h"

namespace hlocheck::fast {
namespace {

constexpr size_t kCacheLine = 64;

// A buffer's number for each node. A kernel's result lends its buffer on once
// it has been read for the last time, so that few are in use.
Formula::Values AssignBuffers(const Formula& formula) {
  const std::vector<Formula::Node>& nodes = formula.nodes();
  const int32_t count = static_cast<int32_t>(nodes.size());
  Formula::Values last_reader(count, count);
  for (int32_t n = 0; n < count; ++n) {
    for (const int32_t operand : nodes[n].operands) {
      if (!nodes[operand].operands.empty()) last_reader[operand] = n;
    }
  }
  for (const int32_t output : formula.outputs()) last_reader[output] = count;

  Formula::Values buffers(count);
  Formula::Values spare;
  for (int32_t n = 0, used = 0; n < count; ++n) {
    if (spare.empty() || nodes[n].operands.empty()) spare.push_back(used++);
    buffers[n] = spare.back();
    spare.pop_back();
    for (const int32_t operand : nodes[n].operands) {
      if (last_reader[operand] != n) continue;
      spare.push_back(buffers[operand]);
      last_reader[operand] = count;
    }
  }
  return buffers;
}

}  // namespace

Lanes::Lanes(const Formula& formula, int64_t width, VectorUnit unit)
    : formula_(formula), width_(width) {
  const std::vector<Formula::Node>& nodes = formula.nodes();
  if (nodes.empty()) return;
  const Formula::Values numbers = AssignBuffers(formula);
  size_t widest = 1;
  for (const Formula::Node& node : nodes)
    widest = std::max(widest, CarrierSize(node.type));
  const size_t pitch =
      (width * widest + kCacheLine - 1) / kCacheLine * kCacheLine;
  size_t bytes = pitch * (std::ranges::max(numbers) + 1) + kCacheLine;
  memory_ = std::make_unique_for_overwrite<std::byte[]>(bytes);
  void* start = memory_.get();
  std::align(kCacheLine, bytes - kCacheLine, start, bytes);

  ops_.reserve(nodes.size() - formula.inputs().size());
  for (size_t n = 0; n < nodes.size(); ++n) {
    const Formula::Node& node = nodes[n];
    std::byte* buffer = static_cast<std::byte*>(start) + numbers[n] * pitch;
    buffers_.push_back(buffer);
    sources_.push_back(buffer);
    if (node.constant != nullptr) {
      CopyRun(CarrierSize(node.type), width, node.constant->raw(), 0, buffer,
              1);
    } else if (!node.operands.empty()) {
      Op& op = ops_.emplace_back(width > 1 && node.opcode != Opcode::kCopy
                                     ? KernelOf(node.kernel, unit)
                                     : node.kernel);
      std::ranges::copy(node.operands, op.in.begin());
      op.out = buffer;
    }
  }
}

}  // namespace hlocheck::fast
