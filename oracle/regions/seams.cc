// Where in a region's result a fault is most likely to hide.
#include <algorithm>
#include <set>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "base/random.h"
#include "hlo/dims.h"
#include "oracle/match/view.h"
#include "oracle/regions/projection.h"

namespace hlocheck {
namespace {

using enum Opcode;

// The places along any dimension at which the instruction starts to do
// something else, or which an index may be compared with.
void NoteSeams(const Instruction& instruction, std::set<int64_t>& seams) {
  const Attributes& attributes = instruction.attributes();
  if (instruction.opcode() == kConcatenate) {
    int64_t end = 0;
    for (const Instruction* operand : instruction.operands())
      seams.insert(end += operand->shape().dim(instruction.dimensions()[0]));
  }
  for (int64_t d = 0; d < std::ssize(attributes.padding); ++d) {
    seams.insert({attributes.padding[d].low,
                  instruction.shape().dim(d) - attributes.padding[d].high});
  }
  for (const SliceDim& slice : attributes.slice)
    seams.insert({slice.start, slice.limit});
  for (const WindowDim& window : attributes.window)
    seams.insert(window.pad_low);
  if (attributes.literal && IsInteger(instruction.type()) &&
      attributes.literal->size() == 1)
    seams.insert(attributes.literal->GetInt(0));
}

bool TreatsAllElementsAlike(const Instruction* instruction) {
  const std::optional<Literal>& literal = instruction->attributes().literal;
  if (literal) return literal->IsUniform();
  constexpr Opcode kRegular[] = {kCopy, kDot, kParameter, kReduce};
  return IsElementwise(instruction->opcode()) || IsView(*instruction) ||
         std::ranges::count(kRegular, instruction->opcode()) > 0;
}

}  // namespace

bool HasSeams(const Region& region) {
  return !std::ranges::all_of(region.before->entry()->instructions(),
                              TreatsAllElementsAlike) ||
         !std::ranges::all_of(region.after->entry()->instructions(),
                              TreatsAllElementsAlike);
}

Offsets ChooseElements(const Region& region, int64_t count, uint64_t seed) {
  const Shape& shape = region.before->entry()->root()->shape();
  const int64_t size = shape.element_count();
  const Dims strides = RowMajorStrides(shape.dims());
  Random random(seed);
  const auto any = [&] { return random.Below(size); };
  // A random element with this place in one dimension.
  const auto with = [&](int64_t offset, int64_t d, int64_t place) {
    return offset + (place - offset / strides[d] % shape.dim(d)) * strides[d];
  };

  std::set<int64_t> seams;
  for (const Module* module : {region.before.get(), region.after.get()}) {
    for (const Instruction* instruction : module->entry()->instructions())
      NoteSeams(*instruction, seams);
  }
  Offsets special = {size - 1, 0};
  for (int64_t d = 0; d < shape.rank(); ++d) {
    const int64_t last = shape.dim(d) - 1;
    for (const int64_t seam : seams) {
      if (seam <= 0 || seam > last) continue;
      for (const int64_t place : {seam - 1, seam, std::min(seam + 1, last)})
        special.push_back(with(any(), d, place));
    }
    special.insert(special.end(), {with(any(), d, 0), with(any(), d, last)});
    // On a diagonal and beside it, where a causal mask ends.
    for (int64_t e = 0; e < d; ++e) {
      const int64_t room = std::min(last, shape.dim(e) - 1);
      if (room < 1) continue;
      const int64_t place = random.Below(room);
      for (const auto& [i, j] : {std::pair{0, 0}, {0, 1}, {1, 0}})
        special.push_back(with(with(any(), d, place + i), e, place + j));
    }
  }

  Offsets chosen;
  absl::flat_hash_set<int64_t> seen;
  for (int64_t k = 0; k < 2 * count && std::ssize(chosen) < count; ++k) {
    const int64_t element = size <= count ? k % size
                            : k % 2 == 1 && k / 2 < std::ssize(special)
                                ? special[k / 2]
                                : any();
    if (seen.insert(element).second) chosen.push_back(element);
  }
  return chosen;
}

}  // namespace hlocheck
