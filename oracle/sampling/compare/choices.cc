#include "oracle/sampling/compare/choices.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "hlo/number_format.h"
#include "interpreter/interpreter.h"
#include "oracle/enclosure/encloser.h"

namespace hlocheck {
namespace {

// The op alone, on parameters.
std::unique_ptr<Module> Isolated(const Instruction& op) {
  auto module = std::make_unique<Module>();
  Computation* entry = module->AddComputation("main");
  module->set_entry(entry);
  InstructionList operands;
  for (int64_t k = 0; k < op.operand_count(); ++k) {
    operands.push_back(entry->Add(Instruction(
        Opcode::kParameter, op.operand(k)->shape(), {}, {.index = k})));
  }
  for (Computation*& callee :
       entry->AddCopy(op, std::move(operands))->mutable_callees())
    callee = module->AddDeepCopy(*callee);
  return module;
}

Literal OtherChoice(const Enclosure& array, uint64_t pattern) {
  Literal value = array.center();
  for (int64_t i = 0; !array.is_exact() && i < array.size(); ++i) {
    const double radius = array.radius(i);
    // A tie of zeros leaves only the sign open, which is a special value.
    const bool is_sign = IsInexact(value.type()) &&
                         MagnitudeAt(value, i) == 0 &&
                         radius <= FormatOf(value.type()).min_positive;
    if (radius == 0 || is_sign) continue;
    if (value.type() == ElementType::kPred) {
      value.SetInt(i, 1 - value.GetInt(i));
    } else if (IsInteger(value.type()) && radius == kOpen) {
      value.SetBits(i, value.GetBits(i) ^ pattern);
    } else {
      const double step = std::min(radius, 1 + MagnitudeAt(value, i));
      value.SetComplex(i, value.GetComplex(i) + (pattern == 1 ? step : -step));
    }
  }
  return value;
}

}  // namespace

absl::StatusOr<Literal> EvaluateWithOtherChoices(
    const Module& module, const Arguments& arguments,
    const Relaxations& relaxations, uint64_t pattern,
    const InterpreterOptions& options) {
  absl::flat_hash_map<const Instruction*, std::unique_ptr<Module>> ops;
  absl::flat_hash_map<const Instruction*, Literal> operand_values;
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      if (!relaxations.leaves_unspecified(*op)) continue;
      ops[op] = Isolated(*op);
      for (const Instruction* operand : op->operands()) operand_values[operand];
    }
  }
  const Observer observer = [&](const Instruction& instruction,
                                Literal& result) {
    if (const auto op = ops.find(&instruction); op != ops.end()) {
      std::vector<Literal> values;
      for (const Instruction* operand : instruction.operands())
        values.push_back(operand_values[operand]);
      const absl::StatusOr<std::vector<Enclosure>> balls =
          Enclose(*op->second, values, relaxations, options);
      values.clear();
      for (size_t k = 0; balls.ok() && k < balls->size(); ++k)
        values.push_back(OtherChoice((*balls)[k], pattern));
      if (balls.ok()) result = Literal::FromLeaves(result.shape(), values);
    }
    if (const auto kept = operand_values.find(&instruction);
        kept != operand_values.end())
      kept->second = result;
  };
  return Interpreter(options).Run(*module.entry(), arguments, observer);
}

}  // namespace hlocheck
