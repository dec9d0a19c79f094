#include "interpreter/fast/fast_paths.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "absl/status/statusor.h"
#include "interpreter/budget.h"
#include "interpreter/fast/contraction.h"
#include "interpreter/fast/copy.h"
#include "interpreter/fast/folding.h"
#include "interpreter/fast/kernel.h"
#include "interpreter/fast/key_sort.h"
#include "interpreter/fast/vector_unit.h"
#include "interpreter/ops/bitcast.h"
#include "interpreter/ops/contraction.h"
#include "interpreter/ops/definitions.h"
#include "interpreter/ops/elementwise.h"
#include "interpreter/ops/op.h"
#include "interpreter/ops/scalar.h"
#include "interpreter/ops/sorting.h"

namespace hlocheck::fast {

using enum Opcode;

std::optional<Literal> FastPaths::TryApply(const ops::Op& op) {
  // The elements of the largest array that the op reads or makes.
  int64_t extent = op.shape.is_tuple() ? 1 : op.shape.element_count();
  if (op.operands.empty() || extent == 0) return std::nullopt;
  for (const Literal& operand : op.operands) {
    if (operand.size() == 0) return std::nullopt;
    extent = std::max(extent, operand.size());
  }
  const bool is_large = extent >= tuning_.min_elements;
  if (ops::HasElementFunction(op.instruction)) {
    const ops::Scalar scalar = ops::ScalarOf(
        op.instruction, op.operands.back().type(), op.shape.type());
    return MapKernel(
        KernelOf(scalar, is_large ? tuning_.unit : VectorUnit::kSse2), op.shape,
        op.operands);
  }
  if (op.instruction.opcode() == kGather) return Gather(op);
  if (const auto index_map = ops::DefinitionOf(op.instruction).index_map)
    return Move(op, index_map, tuning_.unit);
  if (op.instruction.opcode() == kBitcast && ops::OnlyReorders(op.instruction))
    return Bitcast(op, tuning_.unit);
  return is_large && ops::Count(op.shape) > 0 ? TryLarge(op) : std::nullopt;
}

std::optional<Literal> FastPaths::TryLarge(const ops::Op& op) {
  const Opcode opcode = op.instruction.opcode();
  if (opcode == kDot || opcode == kConvolution) {
    if (IsComplex(op.operands[0].type()) || IsComplex(op.operands[1].type()))
      return std::nullopt;
    const Attributes& attributes = op.attributes();
    const Literal lhs =
        ops::AsMultiplied(op.operands[0], attributes.dot_algorithm);
    const Literal rhs =
        ops::AsMultiplied(op.operands[1], attributes.dot_algorithm);
    if (opcode == kDot)
      return Dot(lhs, rhs, attributes.dot, op.shape, tuning_.unit);
    return Convolution(lhs, rhs, attributes, op.shape, tuning_.unit);
  }
  const ScalarProgram* program = op.instruction.callees().size() == 1
                                     ? ProgramOf(*op.instruction.callee())
                                     : nullptr;
  if (program == nullptr || !ops::CalleesTakeItsElements(op.instruction))
    return std::nullopt;
  const Formula& formula = program->formula();
  if (opcode == kMap) return Map(formula, op.operands, op.shape, tuning_);
  if (opcode == kReduce) return Reduce(op, formula, tuning_);
  if (opcode == kReduceWindow) return ReduceWindow(op, formula, tuning_);
  if (opcode == kScatter) return Scatter(op, formula, tuning_);
  const std::optional<ops::Order> order =
      opcode == kSort ? TrySortOrder(op) : std::nullopt;
  return order ? std::optional(ops::Permuted(op, *order)) : std::nullopt;
}

std::optional<ops::Order> FastPaths::TrySortOrder(const ops::Op& op) {
  const ScalarProgram* program = ProgramOf(*op.instruction.callee());
  if (program == nullptr || op.operands[0].size() < tuning_.min_elements)
    return std::nullopt;
  return OrderByKey(op, program->formula(), tuning_);
}

std::optional<absl::StatusOr<Literal>> FastPaths::TryLoop(
    const Instruction& loop, const Literal& state, Budget& budget) {
  ScalarProgram* body = ProgramOf(*loop.callee(1));
  ScalarProgram* condition = body ? ProgramOf(*loop.callee(0)) : nullptr;
  if (condition == nullptr) return std::nullopt;
  return ScalarProgram::While(loop, *condition, *body, state, budget);
}

ScalarProgram* FastPaths::ProgramOf(const Computation& computation) {
  const auto [entry, is_new] = programs_.try_emplace(&computation);
  if (is_new) {
    if (std::optional<Formula> formula = Formula::OfScalars(computation)) {
      entry->second = std::make_unique<ScalarProgram>(*std::move(formula));
    }
  }
  return entry->second.get();
}

}  // namespace hlocheck::fast
