#include "hlo/text/late_binding.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace hlocheck {
namespace {

using enum Opcode;

// `((operands), result, context...)`.
bool IsState(const Shape& shape) {
  return shape.is_tuple() && shape.elements().size() >= 2 &&
         shape.element(0).is_tuple();
}

// Whether `part` is `whole`, or a tuple of its first elements, or `()`.
bool IsPrefix(const Shape& part, const Shape& whole) {
  if (Compatible(part, whole)) return true;
  if (!part.is_tuple()) return false;
  const auto parts = part.elements();
  return parts.empty() ||
         (whole.is_tuple() && parts.size() <= whole.elements().size() &&
          std::ranges::equal(parts, whole.elements().first(parts.size()),
                             IsPrefix));
}

// The start and the updates that lead to `done`. None if any has another use,
// or is not of the shape that it must be: the verifier reports that.
std::vector<Instruction*> ChainOf(const Instruction& done,
                                  const std::vector<int32_t>& uses) {
  std::vector<Instruction*> chain;
  for (Instruction* step = done.operand(0);; step = step->operand(0)) {
    if ((step->opcode() != kAsyncStart && step->opcode() != kAsyncUpdate) ||
        uses[step->id()] != 1 || !IsState(step->shape()) ||
        !IsPrefix(step->shape().element(1), done.shape())) {
      return {};
    }
    chain.push_back(step);
    if (step->opcode() == kAsyncStart) break;
  }
  std::ranges::reverse(chain);
  return chain;
}

// Gives the one instruction of `callee` these operands and this result.
void CompleteWrapped(Computation& callee, const InstructionList& operands,
                     const Shape& result) {
  Instruction* const partial = callee.root();
  Instruction wrapped = *partial;
  callee.RemoveIf([&](const Instruction& i) { return &i == partial; });
  for (int64_t i = wrapped.operand_count(); i < std::ssize(operands); ++i) {
    wrapped.mutable_operands().push_back(callee.Add(
        Instruction(kParameter, operands[i]->shape(), {}, {.index = i})));
  }
  wrapped.set_shape(result);
  callee.set_root(callee.Add(std::move(wrapped)));
}

}  // namespace

void StartWhereBound(
    Computation& computation,
    const absl::flat_hash_set<const Instruction*>& shorthand_starts) {
  const std::vector<int32_t> uses = computation.UseCounts();
  absl::flat_hash_set<const Instruction*> superseded;
  for (const Instruction* done : computation.instructions()) {
    if (done->opcode() != kAsyncDone) continue;
    const std::vector<Instruction*> chain = ChainOf(*done, uses);
    if (chain.empty()) continue;
    const Instruction start = *chain[0];
    InstructionList operands = start.operands();
    size_t bound = 0;
    for (size_t i = 1; i < chain.size(); ++i) {
      const InstructionList& brought = chain[i]->operands();
      operands.insert(operands.end(), brought.begin() + 1, brought.end());
      if (brought.size() > 1) bound = i;
    }
    const auto is_like_start = [&](const Instruction* step) {
      return Compatible(step->shape(), start.shape());
    };
    if (bound == 0 && Compatible(start.shape().element(1), done->shape()) &&
        std::ranges::all_of(chain, is_like_start)) {
      continue;
    }
    if (shorthand_starts.contains(chain[0]))
      CompleteWrapped(*start.callee(), operands, done->shape());

    const absl::Span<const Shape> written = chain[bound]->shape().elements();
    std::vector<Shape> parts(written.begin(), written.end());
    parts[1] = done->shape();
    const Shape state = Shape::Tuple(std::move(parts));
    for (size_t i = 0; i < chain.size(); ++i) {
      if (i < bound) superseded.insert(chain[i]);
      chain[i]->set_shape(state);
    }
    // An alias names a part of the state as it was at that step.
    Attributes attributes = start.attributes();
    attributes.output_to_operand_aliasing.clear();
    Instruction& moved = *chain[bound];
    moved.set_opcode(kAsyncStart);
    moved.set_attributes(std::move(attributes));
    moved.mutable_operands() = std::move(operands);
    moved.mutable_callees() = start.callees();
    for (size_t i = 0; i < bound; ++i) {
      for (Instruction* earlier : chain[i]->control_predecessors())
        moved.mutable_control_predecessors().push_back(earlier);
    }
  }
  if (superseded.empty()) return;
  computation.RemoveIf(
      [&](const Instruction& step) { return superseded.contains(&step); });
}

}  // namespace hlocheck
