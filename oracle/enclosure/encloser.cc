#include "oracle/enclosure/encloser.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "base/status_macros.h"
#include "interpreter/budget.h"
#include "interpreter/ops/definitions.h"
#include "interpreter/plan.h"
#include "oracle/enclosure/enclosure.h"
#include "oracle/enclosure/ops.h"
#include "oracle/enclosure/relaxations.h"

namespace hlocheck {
namespace {

using ops::Role;

// A ball of f32, its radius included, in the bytes of its center.
constexpr double kBallWeight = 3;

bool IsScalars(const Shape& shape) {
  return shape.is_tuple() ? std::ranges::all_of(shape.elements(), IsScalars)
                          : shape.is_scalar();
}

// Whether it does the same to each lane, when vectors stand for its scalars.
bool WorksOnLanes(const Computation& computation) {
  return std::ranges::all_of(
      computation.instructions(), [](const Instruction* instruction) {
        using enum Opcode;
        const Opcode opcode = instruction->opcode();
        if (!IsScalars(instruction->shape())) return false;
        if (opcode == kCall || opcode == kFusion)
          return WorksOnLanes(*instruction->callee());
        if (opcode == kConstant) return instruction->shape().is_scalar();
        return opcode == kTuple || opcode == kGetTupleElement ||
               IsElementwise(opcode) ||
               ops::DefinitionOf(*instruction).role == Role::kIdentity;
      });
}

Enclosure Parameter(const Literal& argument, const Relaxations& relaxations) {
  std::vector<Enclosure> elements;
  for (const Literal& element : argument.elements())
    elements.push_back(Parameter(element, relaxations));
  if (argument.shape().is_tuple()) return Enclosure::Tuple(std::move(elements));
  Enclosure array(argument);
  if (relaxations.special_values) AllowSpecialValues(array);
  return array;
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

absl::StatusOr<Enclosure> EncloseMap(const EnclosedOp& op) {
  std::vector<Enclosure> vectors;
  for (const Enclosure& operand : op.operands)
    vectors.push_back(operand.Reshaped({operand.size()}));
  ASSIGN_OR_RETURN(
      const std::vector<Enclosure> results,
      op.encloser.Map(*op.instruction.callee(), std::move(vectors)));
  return results[0].Reshaped(op.shape.dims());
}

absl::StatusOr<Enclosure> ByRole(const EnclosedOp& op) {
  if (op.shape.is_array() && op.shape.element_count() == 0)
    return Enclosure(Literal(op.shape));
  switch (ops::DefinitionOf(op.instruction).role) {
    case Role::kSource:
      return EncloseSource(op);
    case Role::kScalar:
      return EncloseElementwise(op);
    case Role::kMovement:
      return EncloseMovement(op);
    case Role::kReinterpret:
      return EncloseReinterpretation(op);
    case Role::kMap:
      return EncloseMap(op);
    case Role::kFold:
      return EncloseFold(op);
    case Role::kSort:
      return EncloseSort(op);
    case Role::kTopK:
      return EncloseTopK(op);
    case Role::kProduct:
      return EncloseProduct(op);
    case Role::kFft:
      return EncloseFft(op);
    case Role::kTriangular:
      return EncloseTriangular(op);
    case Role::kFactorisation:
      return EncloseFactorisation(op);
    case Role::kNormalisation:
      return EncloseNormalisation(op);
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
  ASSIGN_OR_RETURN(const Enclosure result,
                   Encloser(relaxations, options)
                       .Run(*module.entry(), absl::MakeSpan(parameters)));
  return result.Leaves();
}

absl::StatusOr<Enclosure> EncloseAnyOp(const EnclosedOp& op) {
  ASSIGN_OR_RETURN(const Literal center, op.Center());
  const Enclosure exact(center);
  return op.rounds || !AllExact(op.operands) ? exact.Opened() : exact;
}

Encloser::Encloser(const Relaxations& relaxations,
                   const InterpreterOptions& options)
    : Walker(Budget(options.limits, kBallWeight)),
      relaxations_(relaxations),
      cache_(options),
      evaluator_(cache_) {}

auto Encloser::Visit(const Plan::Step& step, Values operands) -> Result {
  const Instruction& instruction = *step.instruction;
  if (relaxations_.sees_centers && instruction.opcode() != Opcode::kParameter &&
      relaxations_.sees_centers(instruction)) {
    for (Enclosure& operand : operands) {
      if (!operand.is_tuple()) operand = Unrounded(operand, relaxations_);
    }
  }
  if (relaxations_.is_settled && relaxations_.is_settled(instruction)) {
    for (Enclosure& operand : operands) operand = Enclosure(operand.Value());
  }
  return Step(instruction, *step.definition, operands);
}

auto Encloser::Compute(const Instruction& instruction, const Shape& shape,
                       Values operands) -> Result {
  if (!lanes_) return ByRole({*this, instruction, shape, operands});
  if (!operands.empty())
    return ByRole(
        {*this, instruction, Shape(shape.type(), {*lanes_}), operands});
  ASSIGN_OR_RETURN(const Enclosure constant,
                   ByRole({*this, instruction, shape, operands}));
  return constant.Repeated(*lanes_);
}

auto Encloser::Converted(Enclosure array, ElementType type) -> Result {
  if (array.shape().type() == type) return array;
  Instruction operand(Opcode::kParameter, array.shape());
  const Instruction convert(Opcode::kConvert, array.shape().WithType(type),
                            {&operand});
  const bool may_round = MayRound(convert);
  return ByRole({*this, convert, convert.shape(), Values(&array, 1), may_round,
                 may_round && relaxations_.rounds});
}

absl::StatusOr<std::vector<Enclosure>> Encloser::Map(
    const Computation& computation, std::vector<Enclosure> vectors) {
  const int64_t lanes = vectors[0].size();
  ASSIGN_OR_RETURN(const Plan* plan, PlanOf(computation));
  for (size_t k = 0; k < vectors.size(); ++k) {
    ASSIGN_OR_RETURN(vectors[k], Converted(std::move(vectors[k]),
                                           plan->parameters[k]->type()));
  }
  if (WorksOnLanes(computation)) {
    // Lanes are no dynamic sizes.
    const bool below_bounds = std::exchange(below_bounds_, false);
    lanes_ = lanes;
    const Result result = Call(computation, absl::MakeSpan(vectors));
    lanes_.reset();
    below_bounds_ = below_bounds;
    RETURN_IF_ERROR(result.status());
    return result->Leaves();
  }
  std::vector<Enclosure> results;
  for (const Shape& leaf : computation.root()->shape().Leaves())
    results.emplace_back(Literal(Shape(leaf.type(), {lanes})));
  for (int64_t lane = 0; lane < lanes; ++lane) {
    std::vector<Enclosure> scalars;
    scalars.reserve(vectors.size());
    for (const Enclosure& vector : vectors)
      scalars.push_back(vector.Take({lane}).Reshaped({}));
    ASSIGN_OR_RETURN(const Enclosure result,
                     Call(computation, absl::MakeSpan(scalars)));
    const std::vector<Enclosure> leaves = result.Leaves();
    for (size_t k = 0; k < leaves.size(); ++k)
      results[k].Put({lane}, leaves[k]);
  }
  return results;
}

}  // namespace hlocheck
