#include "hlo/text/implicit_ops.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "hlo/dims.h"
#include "hlo/inference/infer.h"

namespace hlocheck {
namespace {

using enum Opcode;

bool IsWellFormed(const Instruction& instruction) {
  const absl::StatusOr<Shape> shape = InferShape(instruction);
  return shape.ok() && Compatible(*shape, instruction.shape());
}

// Adds an op, at the place in the text of the instruction that implies it.
Instruction* AddFor(const Instruction& cause, Computation& computation,
                    Instruction implied) {
  implied.set_position(cause.position());
  implied.CopyMetadataFrom(cause);
  return computation.Add(std::move(implied));
}

// Whether a change of precision is no part of what the op does.
bool KeepsPrecision(Opcode opcode) {
  switch (Family(opcode)) {
    case OpFamily::kUnary:
    case OpFamily::kBinary:
    case OpFamily::kTernary:
    case OpFamily::kApply:
      return true;
    case OpFamily::kMovement:
      return opcode != kBitcast;
    default:
      return opcode == kReducePrecision;
  }
}

// Whether the op's result, operands and combiner have floats of two types.
bool MixesPrecisions(const Instruction& instruction) {
  if (!KeepsPrecision(instruction.opcode())) return false;
  ElementType seen = instruction.type();
  for (const Instruction* operand : instruction.operands()) {
    if (!IsFloat(operand->type())) continue;
    if (IsFloat(seen) && seen != operand->type()) return true;
    seen = operand->type();
  }
  if (instruction.callees().empty()) return false;
  const ElementType applied = instruction.callees().back()->root()->type();
  return IsFloat(seen) && IsFloat(applied) && seen != applied;
}

// A float type that holds every number of both.
ElementType Wider(ElementType a, ElementType b) {
  if (a == b) return a;
  return a == ElementType::kF64 || b == ElementType::kF64 ? ElementType::kF64
                                                          : ElementType::kF32;
}

std::optional<ElementType> WorkingType(const Instruction& instruction) {
  std::optional<ElementType> type;
  const auto take = [&](const Instruction* value) {
    if (IsFloat(value->type()))
      type = Wider(type.value_or(value->type()), value->type());
  };
  if (!instruction.callees().empty()) {
    std::ranges::for_each(instruction.callees().back()->Parameters(), take);
    return type;
  }
  take(&instruction);
  std::ranges::for_each(instruction.operands(), take);
  return type;
}

// Edits `instruction` in place, if converts would make it well formed.
void AddConverts(Computation& computation, Instruction& instruction) {
  const std::optional<ElementType> type = WorkingType(instruction);
  if (!type) return;
  const auto retyped = [&](const Shape& shape) {
    return IsFloat(shape.type()) ? shape.WithType(*type) : shape;
  };
  std::vector<Instruction> converts;
  converts.reserve(instruction.operand_count());
  Instruction uniform = instruction;
  uniform.set_shape(retyped(instruction.shape()));
  for (Instruction*& operand : uniform.mutable_operands()) {
    const Shape shape = retyped(operand->shape());
    if (shape.type() == operand->type()) continue;
    operand = &converts.emplace_back(kConvert, shape, InstructionList{operand});
  }
  if (!IsWellFormed(uniform)) return;

  for (int64_t i = 0; i < uniform.operand_count(); ++i) {
    Instruction*& operand = uniform.mutable_operands()[i];
    if (operand != instruction.operand(i))
      operand = AddFor(instruction, computation, *operand);
  }
  if (uniform.type() == instruction.type()) {
    instruction.mutable_operands() = uniform.operands();
    return;
  }
  uniform.set_name("");
  instruction.mutable_operands() = {computation.Add(std::move(uniform))};
  instruction.mutable_callees().clear();
  instruction.set_opcode(kConvert);
  instruction.set_attributes({});
}

bool HasUnsortedWindow(const Instruction& instruction) {
  return instruction.opcode() == kScatter &&
         !std::ranges::is_sorted(instruction.attributes().indexing.window);
}

void SortUpdateWindow(Computation& computation, Instruction& scatter) {
  const int64_t first_update = scatter.operand_count() / 2 + 1;
  if (first_update >= scatter.operand_count()) return;
  Attributes attributes = scatter.attributes();
  const Dims written = attributes.indexing.window;
  Dims& sorted = attributes.indexing.window;
  std::ranges::sort(sorted);
  const int64_t rank = scatter.operand(first_update)->shape().rank();
  if (sorted.front() < 0 || sorted.back() >= rank ||
      std::ranges::adjacent_find(sorted) != sorted.end()) {
    return;
  }
  Dims order = Sequence(rank);
  for (size_t i = 0; i < sorted.size(); ++i) order[sorted[i]] = written[i];
  for (int64_t i = first_update; i < scatter.operand_count(); ++i) {
    Instruction*& updates = scatter.mutable_operands()[i];
    if (updates->shape().rank() != rank) return;
    const Shape shape(updates->type(), Pick(updates->shape().dims(), order));
    updates = AddFor(
        scatter, computation,
        Instruction(kTranspose, shape, {updates}, {.dimensions = order}));
  }
  scatter.set_attributes(std::move(attributes));
}

}  // namespace

void MakeImplicitOpsExplicit(Module& module) {
  const auto may_imply_ops = [](const Instruction* instruction) {
    return MixesPrecisions(*instruction) || HasUnsortedWindow(*instruction);
  };
  for (Computation* computation : module.computations()) {
    if (std::ranges::none_of(computation->instructions(), may_imply_ops))
      continue;
    computation->Rewrite([&](Instruction& instruction) -> Instruction* {
      if (HasUnsortedWindow(instruction))
        SortUpdateWindow(*computation, instruction);
      if (MixesPrecisions(instruction) && !IsWellFormed(instruction))
        AddConverts(*computation, instruction);
      return nullptr;
    });
  }
}

}  // namespace hlocheck
