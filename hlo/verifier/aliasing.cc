// Checks which results share memory with which operands, and the use of
// buffers, `b(f32[2])`, which are updated in place.
#include <algorithm>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "base/status_macros.h"
#include "hlo/dims.h"
#include "hlo/inference/invalid.h"
#include "hlo/verifier/fault.h"
#include "hlo/verifier/xla_checks.h"

namespace hlocheck {
namespace {

using enum Opcode;

absl::StatusOr<Shape> PartOf(const Shape& whole, DimSpan index) {
  const Shape* part = &whole;
  for (const int64_t i : index) {
    if (!part->is_tuple() || i < 0 || i >= std::ssize(part->elements())) {
      return Invalid("an alias names element ", index, " of ", whole,
                     ", which has none");
    }
    part = &part->element(i);
  }
  return *part;
}

absl::StatusOr<Shape> InputOf(const Alias& alias,
                              absl::Span<Instruction* const> inputs) {
  if (alias.number < 0 || alias.number >= std::ssize(inputs)) {
    return Invalid("an alias names input ", alias.number, ", but there are ",
                   std::ssize(inputs));
  }
  return PartOf(inputs[alias.number]->shape(), alias.input);
}

absl::Status ExpectAlike(const Shape& output, const Shape& input) {
  if (Compatible(output, input)) return absl::OkStatus();
  return Invalid(output, " cannot alias ", input);
}

absl::Status CheckEntryAliases(const Module& module) {
  const std::vector<Instruction*> parameters = module.entry()->Parameters();
  std::set<std::pair<int64_t, Dims>> given_away;
  const ModuleAttributes& header = module.header.attributes;
  for (const auto* aliases :
       {&header.input_output_alias, &header.buffer_donor}) {
    for (const Alias& alias : *aliases) {
      ASSIGN_OR_RETURN(const Shape input, InputOf(alias, parameters));
      ASSIGN_OR_RETURN(const Shape output,
                       PartOf(module.entry()->root()->shape(), alias.output));
      if (alias.is_required) RETURN_IF_ERROR(ExpectAlike(output, input));
      if (!given_away.emplace(alias.number, alias.input).second) {
        return Invalid("element ", alias.input, " of parameter ", alias.number,
                       " is aliased or donated twice");
      }
    }
  }
  return absl::OkStatus();
}

bool IsBuffer(const Shape& shape) {
  return shape.type() == ElementType::kBuffer;
}

Shape Contents(const Shape& shape) {
  return IsBuffer(shape) ? shape.element(0) : shape;
}

void AppendBuffers(const Shape& shape, Dims& index, std::vector<Dims>& found) {
  if (IsBuffer(shape)) found.push_back(index);
  if (!shape.is_tuple()) return;
  for (int64_t i = 0; i < std::ssize(shape.elements()); ++i) {
    index.push_back(i);
    AppendBuffers(shape.element(i), index, found);
    index.pop_back();
  }
}

// The index of each buffer in a shape.
std::vector<Dims> BuffersIn(const Shape& shape) {
  std::vector<Dims> found;
  Dims index;
  AppendBuffers(shape, index, found);
  return found;
}

// Pin makes an array a buffer, and Unpin a buffer an array.
bool ChangesPinning(const Instruction& instruction) {
  return IsCustomCall(instruction, "Pin") || IsCustomCall(instruction, "Unpin");
}

absl::Status CheckOperandAliases(const Instruction& instruction,
                                 absl::Span<const Alias> aliases) {
  const bool ignores_pinning =
      ChangesPinning(instruction) || instruction.opcode() == kAsyncStart;
  const bool ignores_shapes =
      FindFrontendAttribute(instruction.attributes(),
                            "xla_skip_custom_call_alias_shape_check")
          .has_value();
  for (const Alias& alias : aliases) {
    ASSIGN_OR_RETURN(const Shape input, InputOf(alias, instruction.operands()));
    ASSIGN_OR_RETURN(const Shape output,
                     PartOf(instruction.shape(), alias.output));
    if (ignores_shapes) continue;
    RETURN_IF_ERROR(ignores_pinning
                        ? ExpectAlike(Contents(output), Contents(input))
                        : ExpectAlike(output, input));
  }
  return absl::OkStatus();
}

// Three targets make and unmake buffers. Any other hands on, once, each buffer
// that it is given.
absl::Status CheckCustomCallBuffers(const Instruction& call,
                                    absl::Span<const Alias> aliases) {
  if (IsCustomCall(call, "CreateBuffer")) {
    if (call.operand_count() == 0 && IsBuffer(call.shape())) {
      return absl::OkStatus();
    }
    return Invalid("CreateBuffer takes nothing and returns a buffer");
  }
  if (ChangesPinning(call)) {
    const bool pins = IsCustomCall(call, "Pin");
    if (call.operand_count() == 1 && aliases.size() == 1 &&
        IsBuffer(call.shape()) == pins &&
        IsBuffer(call.operand(0)->shape()) != pins) {
      return absl::OkStatus();
    }
    return Invalid("Pin and Unpin alias one array and one buffer");
  }
  for (const Dims& index : BuffersIn(call.shape())) {
    if (std::ranges::count(aliases, index, &Alias::output) != 1) {
      return Invalid("the buffer at ", index, " must alias one operand");
    }
  }
  for (int64_t i = 0; i < call.operand_count(); ++i) {
    for (const Dims& index : BuffersIn(call.operand(i)->shape())) {
      if (std::ranges::count_if(aliases, [&](const Alias& alias) {
            return alias.number == i && alias.input == index;
          }) != 1) {
        return Invalid("the buffer at ", index, " of operand ", i,
                       " must alias one result");
      }
    }
  }
  return absl::OkStatus();
}

// Follows a buffer through tuples, and counts up to two ops that may write it.
int CountWriters(const Computation& computation, const Instruction& source,
                 const Dims& buffer, const Uses& uses) {
  int writers = 0;
  std::vector<std::pair<const Instruction*, Dims>> pending = {
      {&source, buffer}};
  while (!pending.empty() && writers < 2) {
    const auto [value, index] = std::move(pending.back());
    pending.pop_back();
    for (const Instruction* user : uses.users(computation, *value)) {
      if (user->opcode() == kGetTupleElement) {
        if (user->attributes().index != index[0]) continue;
        pending.emplace_back(user, Dims(index.begin() + 1, index.end()));
      } else if (user->opcode() != kTuple) {
        writers += Family(user->opcode()) != OpFamily::kExternal ||
                   user->opcode() == kCustomCall;
      } else if (user == computation.root()) {
        writers += uses.Caller(computation, kWhile) != nullptr;
      } else {
        const InstructionList& elements = user->operands();
        const int64_t place =
            std::ranges::find(elements, value) - elements.begin();
        pending.emplace_back(user, Concat({place}, index));
      }
    }
  }
  return writers;
}

bool MayHandleBuffers(const Computation& computation,
                      const Instruction& instruction, const Uses& uses) {
  switch (instruction.opcode()) {
    case kDynamicUpdateSlice:
    case kGetTupleElement:
    case kTuple:
    case kWhile:
      return true;
    case kParameter:
      return &computation != computation.module().entry();
    case kCall:
      return uses.Caller(computation, kAsyncStart) ||
             FindFrontendAttribute(instruction.attributes(),
                                   "_xla_stream_annotation");
    default:
      return Family(instruction.opcode()) == OpFamily::kExternal;
  }
}

absl::Status CheckBuffers(const Computation& computation,
                          const Instruction& instruction, const Uses& uses) {
  if (!MayHandleBuffers(computation, instruction, uses)) {
    bool has_buffer = !BuffersIn(instruction.shape()).empty();
    for (const Instruction* operand : instruction.operands()) {
      has_buffer |= !BuffersIn(operand->shape()).empty();
    }
    return has_buffer ? Invalid("a buffer is not allowed here")
                      : absl::OkStatus();
  }
  if (Family(instruction.opcode()) == OpFamily::kTuple) return absl::OkStatus();
  for (const Dims& index : BuffersIn(instruction.shape())) {
    if (CountWriters(computation, instruction, index, uses) > 1) {
      return Invalid("the buffer at ", index, " has more than one writer");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckInstructionAliasing(const Computation& computation,
                                      const Instruction& instruction,
                                      const Uses& uses) {
  const std::vector<Alias>& aliases =
      instruction.attributes().output_to_operand_aliasing;
  RETURN_IF_ERROR(CheckOperandAliases(instruction, aliases));
  if (instruction.opcode() == kCustomCall) {
    RETURN_IF_ERROR(CheckCustomCallBuffers(instruction, aliases));
  }
  return CheckBuffers(computation, instruction, uses);
}

}  // namespace

absl::Status CheckAliasing(const Module& module, const Uses& uses) {
  RETURN_IF_ERROR(FaultIn(module, CheckEntryAliases(module)));
  return CheckEachInstruction(module, [&](const Computation& computation,
                                          const Instruction& instruction) {
    return CheckInstructionAliasing(computation, instruction, uses);
  });
}

}  // namespace hlocheck
