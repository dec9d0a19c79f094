#include "oracle/regions/shrink.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <utility>

namespace hlocheck {
namespace {

using enum Opcode;

Dims WithoutOnes(Dims sizes) {
  sizes.erase(std::ranges::remove(sizes, 1).begin(), sizes.end());
  return sizes;
}

bool MeansTheSameAtAnySize(const Instruction* instruction) {
  const Shape& shape = instruction->shape();
  const Opcode opcode = instruction->opcode();
  if (!shape.is_array() || !shape.is_static() || shape.element_count() == 0)
    return false;
  if (opcode == kConstant) return shape.is_scalar();
  if (opcode == kReshape || opcode == kBitcastConvert)
    return WithoutOnes(shape.dims()) ==
           WithoutOnes(instruction->operand(0)->shape().dims());
  constexpr Opcode kOthers[] = {kBroadcast, kDot,     kParameter,
                                kReduce,    kReverse, kTranspose};
  return IsElementwise(opcode) || std::ranges::count(kOthers, opcode) > 0;
}

}  // namespace

std::optional<Region> Shrink(const Region& region, int64_t smallest) {
  std::map<int64_t, int64_t> small = {{1, 1}};
  const auto shrink = [&](const Module& original) -> std::unique_ptr<Module> {
    if (!std::ranges::all_of(original.entry()->instructions(),
                             MeansTheSameAtAnySize))
      return nullptr;
    std::unique_ptr<Module> module = original.Clone();
    for (Instruction* instruction : module->entry()->instructions()) {
      Dims sizes = instruction->shape().dims();
      for (int64_t& size : sizes)
        size = small.try_emplace(size, smallest + 2 * (std::ssize(small) - 1))
                   .first->second;
      instruction->set_shape(Shape(instruction->type(), std::move(sizes)));
    }
    return module;
  };
  Region shrunk = {shrink(*region.before), shrink(*region.after)};
  if (shrunk.before == nullptr || shrunk.after == nullptr) return std::nullopt;
  return shrunk;
}

}  // namespace hlocheck
