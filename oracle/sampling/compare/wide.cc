#include "oracle/sampling/compare/wide.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "interpreter/ops/definitions.h"
#include "oracle/enclosure/relaxations.h"
#include "oracle/sampling/compare/constant_flow.h"

namespace hlocheck {
namespace {

using enum Opcode;

Shape WideShape(const Shape& shape) {
  if (IsInexact(shape.type()))
    return shape.WithType(IsComplex(shape.type()) ? ElementType::kC128
                                                  : ElementType::kF64);
  if (!shape.is_tuple()) return shape;
  std::vector<Shape> elements;
  for (const Shape& element : shape.elements())
    elements.push_back(WideShape(element));
  return Shape::Tuple(std::move(elements));
}

// Converts each leaf of `value` to its type in `shape`.
Instruction* ConvertTo(const Shape& shape, Instruction* value,
                       Computation& computation) {
  if (shape == value->shape()) return value;
  if (!shape.is_tuple())
    return computation.Add(Instruction(kConvert, shape, {value}));
  InstructionList elements;
  for (int64_t i = 0; i < std::ssize(shape.elements()); ++i) {
    Instruction* element = computation.Add(Instruction(
        kGetTupleElement, value->shape().element(i), {value}, {.index = i}));
    elements.push_back(ConvertTo(shape.element(i), element, computation));
  }
  return computation.Add(Instruction(kTuple, shape, std::move(elements)));
}

void WidenComputation(const Computation& original, Computation& computation,
                      const ConstantFlow& flow, WideModule& wide) {
  computation.Rewrite([&](Instruction& instruction) -> Instruction* {
    const Instruction& narrow = *original.instructions()[instruction.id()];
    if (WorksOnBits(narrow)) {
      InstructionList operands;
      for (int64_t k = 0; k < narrow.operand_count(); ++k) {
        operands.push_back(ConvertTo(narrow.operand(k)->shape(),
                                     instruction.operand(k), computation));
      }
      return ConvertTo(WideShape(narrow.shape()),
                       computation.AddCopy(narrow, std::move(operands)),
                       computation);
    }
    const std::optional<ElementType> type = InexactTypeOf(narrow.shape());
    if (!type) return nullptr;
    instruction.set_shape(WideShape(narrow.shape()));
    const std::optional<Literal>& literal = narrow.attributes().literal;
    if (literal) instruction.set_attributes({.literal = Widen(*literal)});
    if (literal || MayRound(narrow)) {
      // An init is a constant too, but nothing is merged with an identity.
      const bool meets_constant =
          narrow.callees().empty()
              ? std::ranges::any_of(narrow.operands(),
                                    [&](const Instruction* operand) {
                                      return flow.MayBeConstant(*operand);
                                    })
              : flow.MayBeConstant(narrow);
      wide.roundings[&instruction] = {*type, meets_constant};
    }
    // A library factorises a matrix near its operand, of which the lowering
    // makes a copy.
    if (ops::DefinitionOf(narrow).role == ops::Role::kFactorisation &&
        narrow.operand(0)->opcode() == kCopy)
      wide.roundings[instruction.operand(0)] = {*type, false};
    wide.has_power |= narrow.opcode() == kPower;
    return nullptr;
  });
}

}  // namespace

bool WorksOnBits(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode();
  return opcode == kBitcastConvert || opcode == kStochasticConvert ||
         opcode == kRngBitGenerator || opcode == kReducePrecision ||
         (opcode == kBitcast &&
          instruction.type() != instruction.operand(0)->type());
}

WideModule Widen(const Module& module) {
  const ConstantFlow flow(module);
  WideModule wide{.module = module.Clone()};
  wide.module->header.entry_layout.reset();
  for (const Computation* original : module.computations()) {
    WidenComputation(*original, *wide.module->computations()[original->id()],
                     flow, wide);
  }
  return wide;
}

Literal Widen(const Literal& value) {
  if (value.shape().is_tuple()) {
    std::vector<Literal> elements;
    for (const Literal& element : value.elements())
      elements.push_back(Widen(element));
    return Literal::Tuple(std::move(elements));
  }
  if (!IsInexact(value.type()) || RealType(value.type()) == ElementType::kF64)
    return value;
  Literal wide = Literal::Uninitialized(WideShape(value.shape()));
  for (int64_t i = 0; i < value.size(); ++i)
    wide.SetComplex(i, value.GetComplex(i));
  return wide;
}

std::optional<ElementType> InexactTypeOf(const Shape& shape) {
  if (IsInexact(shape.type())) return shape.type();
  for (const Shape& element : shape.elements()) {
    if (const std::optional<ElementType> type = InexactTypeOf(element))
      return type;
  }
  return std::nullopt;
}

}  // namespace hlocheck
