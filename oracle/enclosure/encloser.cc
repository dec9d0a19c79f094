#include "oracle/enclosure/encloser.h"

#include <algorithm>
#include <utility>

#include "base/status_macros.h"
#include "oracle/enclosure/ops.h"

namespace hlocheck {
namespace {

using enum Opcode;

bool IsScalars(const Shape& shape) {
  return shape.is_tuple() ? std::ranges::all_of(shape.elements(), IsScalars)
                          : shape.is_scalar();
}

// Whether it does the same to each lane, when vectors stand for its scalars.
bool WorksOnLanes(const Computation& computation) {
  return std::ranges::all_of(computation.instructions(),
                             [](const Instruction* instruction) {
                               if (!IsScalars(instruction->shape()))
                                 return false;
                               switch (instruction->opcode()) {
                                 case kParameter:
                                 case kTuple:
                                 case kGetTupleElement:
                                   return true;
                                 case kConstant:
                                   return instruction->shape().is_scalar();
                                 case kCall:
                                 case kFusion:
                                   return WorksOnLanes(*instruction->callee());
                                 default:
                                   return IsElementwise(instruction->opcode());
                               }
                             });
}

Enclosure Parameter(const Literal& argument, const Relaxations& relaxations) {
  if (!argument.shape().is_tuple()) {
    Enclosure array(argument);
    if (relaxations.special_values) AllowSpecialValues(array);
    return array;
  }
  std::vector<Enclosure> elements;
  for (const Literal& element : argument.elements())
    elements.push_back(Parameter(element, relaxations));
  return Enclosure::Tuple(std::move(elements));
}

// Keeps of an array's radii only what the other relaxations may have given it.
Enclosure Unrounded(const Enclosure& array, const Relaxations& relaxations) {
  Enclosure unrounded = Parameter(array.center(), relaxations);
  const bool may_be_open = relaxations.special_values || relaxations.nan_bits ||
                           relaxations.unspecified;
  for (int64_t i = 0; may_be_open && i < array.size(); ++i) {
    if (array.radius(i) == kOpen) unrounded.Widen(i, kOpen);
  }
  return unrounded;
}

absl::StatusOr<Enclosure> Dispatch(const EnclosedOp& op) {
  switch (op.opcode()) {
    case kTuple:
      return Enclosure::Tuple({op.operands.begin(), op.operands.end()});
    case kGetTupleElement:
      return op.operands[0].elements()[op.attributes().index];
    case kAddDependency:
    case kCopy:
    case kDomain:
    case kOptBarrier:
      return op.operands[0];
    case kBitcastConvert:
      return EncloseReinterpretation(op);
    case kAsyncStart:
    case kAsyncUpdate:
    case kAsyncDone:
    case kCopyStart:
    case kCopyDone:
    case kMap:
    case kTupleSelect:
      return EncloseControl(op);
    case kDynamicReshape:
    case kSetDimensionSize:
      return EncloseMovement(op);
    case kSort:
      return EncloseSort(op);
    case kTopk:
    case kCustomCall:  // TopK is the one that the interpreter knows.
      return EncloseTopK(op);
    default:
      break;
  }
  if (IsElementwise(op.opcode())) return EncloseElementwise(op);
  switch (Family(op.opcode())) {
    case OpFamily::kSource:
      return EncloseSource(op);
    case OpFamily::kMovement:
      return EncloseMovement(op);
    case OpFamily::kControl:
      return EncloseControl(op);
    case OpFamily::kApply:
      return EncloseFold(op);
    case OpFamily::kNumerical:
      return EncloseNumerical(op);
    default:
      return EncloseAnyOp(op);
  }
}

}  // namespace

absl::StatusOr<std::vector<Enclosure>> Enclose(
    const Module& module, absl::Span<const Literal> arguments,
    const Relaxations& relaxations, const InterpreterOptions& options) {
  std::vector<Enclosure> parameters;
  for (const Literal& argument : arguments)
    parameters.push_back(Parameter(argument, relaxations));
  ASSIGN_OR_RETURN(
      const Enclosure result,
      Encloser(relaxations, options).Run(*module.entry(), parameters));
  return result.Leaves();
}

absl::StatusOr<Enclosure> EncloseAnyOp(const EnclosedOp& op) {
  ASSIGN_OR_RETURN(const Literal center, op.Center());
  const Enclosure exact(center);
  return op.rounds || !AllExact(op.operands) ? exact.Opened() : exact;
}

absl::StatusOr<Literal> Encloser::Center(const Instruction& instruction,
                                         Enclosures operands) {
  absl::InlinedVector<Literal, 3> values;
  for (const Enclosure& operand : operands) values.push_back(operand.Value());
  return interpreter_.Apply(instruction, values);
}

absl::StatusOr<Enclosure> Encloser::Run(const Computation& computation,
                                        Enclosures arguments) {
  return Walk(computation, arguments, kNoLanes);
}

absl::StatusOr<std::vector<Enclosure>> Encloser::Map(
    const Computation& computation, Enclosures vectors) {
  const int64_t lanes = vectors[0].size();
  if (WorksOnLanes(computation)) {
    ASSIGN_OR_RETURN(const Enclosure result, Walk(computation, vectors, lanes));
    return result.Leaves();
  }
  std::vector<Enclosure> results;
  for (const Shape& leaf : computation.root()->shape().Leaves())
    results.emplace_back(Literal(Shape(leaf.type(), {lanes})));
  for (int64_t lane = 0; lane < lanes; ++lane) {
    std::vector<Enclosure> scalars;
    for (const Enclosure& vector : vectors)
      scalars.push_back(vector.Take({lane}).Reshaped({}));
    ASSIGN_OR_RETURN(const Enclosure result, Run(computation, scalars));
    const std::vector<Enclosure> leaves = result.Leaves();
    for (size_t k = 0; k < leaves.size(); ++k)
      results[k].Put({lane}, leaves[k]);
  }
  return results;
}

absl::Status Encloser::CountLoopTrip() {
  if (--trips_left_ >= 0) return absl::OkStatus();
  return absl::ResourceExhaustedError("too many loop trips");
}

absl::StatusOr<Enclosure> Encloser::Walk(const Computation& computation,
                                         Enclosures arguments, int64_t lanes) {
  const std::vector<bool> needed = computation.FeedsRoot();
  std::vector<int32_t> uses_left = computation.UseCounts();
  std::vector<Enclosure> values(computation.size());
  std::vector<Enclosure> operands;
  for (const Instruction* instruction : computation.instructions()) {
    operands.clear();
    for (const Instruction* operand : instruction->operands()) {
      Enclosure& value = values[operand->id()];
      operands.push_back(--uses_left[operand->id()] == 0 ? std::move(value)
                                                         : value);
    }
    if (!needed[instruction->id()]) continue;
    if (relaxations_.sees_centers && relaxations_.sees_centers(*instruction)) {
      for (Enclosure& operand : operands)
        operand = Unrounded(operand, relaxations_);
    }

    Enclosure& result = values[instruction->id()];
    if (instruction->opcode() == kParameter) {
      result = arguments[instruction->attributes().index];
    } else {
      ASSIGN_OR_RETURN(result,
                       lanes == kNoLanes
                           ? Step(*instruction, *instruction, operands)
                           : StepOnLanes(*instruction, operands, lanes));
    }
  }
  return std::move(values[computation.root()->id()]);
}

absl::StatusOr<Enclosure> Encloser::Step(const Instruction& original,
                                         const Instruction& instruction,
                                         Enclosures operands) {
  EnclosedOp op{*this, instruction, operands};
  op.rounds =
      op.may_round && relaxations_.rounds && relaxations_.rounds(original);
  return Dispatch(op);
}

absl::StatusOr<Enclosure> Encloser::StepOnLanes(const Instruction& instruction,
                                                Enclosures operands,
                                                int64_t lanes) {
  if (!instruction.callees().empty())
    return Walk(*instruction.callee(), operands, lanes);
  if (instruction.opcode() == kConstant) {
    ASSIGN_OR_RETURN(const Enclosure scalar,
                     Step(instruction, instruction, operands));
    return scalar.Take(std::vector<int64_t>(lanes));
  }
  if (!IsElementwise(instruction.opcode()))
    return Step(instruction, instruction, operands);
  Instruction resized = instruction;
  resized.set_shape(Shape(instruction.type(), {lanes}));
  return Step(instruction, resized, operands);
}

}  // namespace hlocheck
