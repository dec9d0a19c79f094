#include "interpreter/work.h"

#include "absl/container/flat_hash_map.h"
#include "interpreter/ops/definitions.h"
#include "interpreter/ops/op.h"

namespace hlocheck {
namespace {

// What running any instruction costs, beside its elements.
constexpr double kStepsPerInstruction = 100;
// Shapes do not tell a loop's trips. Those of generated modules make about this
// many.
constexpr double kAssumedTrips = 16;

using Estimates = absl::flat_hash_map<const Computation*, double>;

double Estimate(const Instruction& instruction, Estimates& known);

double Estimate(const Computation& computation, Estimates& known) {
  if (const auto found = known.find(&computation); found != known.end())
    return found->second;
  double work = 0;
  for (const Instruction* instruction : computation.instructions())
    work += Estimate(*instruction, known);
  return known[&computation] = work;
}

double Estimate(const Instruction& instruction, Estimates& known) {
  const ops::Role role = ops::DefinitionOf(instruction).role;
  double work = WorkOf(instruction);
  if (Computes(role)) return work;
  for (const Computation* callee : instruction.callees()) {
    work += (role == ops::Role::kLoop ? kAssumedTrips : 1) *
            Estimate(*callee, known);
  }
  return work;
}

}  // namespace

double BytesOf(const Shape& shape) {
  if (!shape.is_tuple()) return ops::Count(shape) * CarrierSize(shape.type());
  double bytes = 0;
  for (const Shape& element : shape.elements()) bytes += BytesOf(element);
  return bytes;
}

double WorkOf(const Instruction& instruction) {
  const ops::Definition& definition = ops::DefinitionOf(instruction);
  if (definition.shares_storage || definition.role == ops::Role::kCall ||
      definition.role == ops::Role::kLoop) {
    return kStepsPerInstruction;
  }
  const double results = ops::Count(instruction.shape());
  return kStepsPerInstruction + (results > 0 && definition.work != nullptr
                                     ? definition.work(instruction)
                                     : results);
}

double EstimateWork(const Instruction& instruction) {
  Estimates known;
  return Estimate(instruction, known);
}

double EstimateWork(const Module& module) {
  Estimates known;
  double work = Estimate(*module.entry(), known);
  for (const Instruction* instruction : module.entry()->instructions()) {
    if (instruction->opcode() == Opcode::kParameter)
      work += ops::Count(instruction->shape());
  }
  return work;
}

bool HasLoop(const Module& module) {
  for (const Computation* computation : module.computations()) {
    for (const Instruction* instruction : computation->instructions()) {
      if (ops::DefinitionOf(*instruction).role == ops::Role::kLoop) return true;
    }
  }
  return false;
}

}  // namespace hlocheck
