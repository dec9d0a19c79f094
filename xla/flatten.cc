#include "xla/flatten.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "hlo/builder/builder.h"
#include "hlo/opcode.h"
#include "hlo/shape.h"

namespace hlocheck::xla {
namespace {

bool IsFlatResult(const Shape& shape) {
  return !shape.is_tuple() ||
         (shape.elements().size() != 1 &&
          std::ranges::none_of(shape.elements(), &Shape::is_tuple));
}

Instruction* Assemble(Builder& b, const Shape& shape, int64_t& number) {
  if (!shape.is_tuple()) return b.Parameter(number++, shape);
  std::vector<Instruction*> elements;
  for (const Shape& element : shape.elements())
    elements.push_back(Assemble(b, element, number));
  return b.Tuple(elements);
}

void FlattenParameters(Computation& entry) {
  std::vector<int64_t> first_leaf = {0};
  for (const Instruction* parameter : entry.Parameters())
    first_leaf.push_back(first_leaf.back() +
                         parameter->shape().Leaves().size());

  Builder b(&entry);
  entry.Rewrite([&](Instruction& parameter) -> Instruction* {
    if (parameter.opcode() != Opcode::kParameter) return nullptr;
    int64_t number = first_leaf[parameter.attributes().index];
    if (parameter.shape().is_tuple())
      return Assemble(b, parameter.shape(), number);
    Attributes attributes = parameter.attributes();
    attributes.index = number;
    parameter.set_attributes(std::move(attributes));
    return nullptr;
  });
  entry.RemoveIf([](const Instruction& instruction) {
    return instruction.opcode() == Opcode::kParameter &&
           instruction.shape().is_tuple();
  });
}

void AppendLeaves(Builder& b, Instruction* value,
                  std::vector<Instruction*>& leaves) {
  if (!value->shape().is_tuple()) return leaves.push_back(value);
  for (int64_t k = 0; k < std::ssize(value->shape().elements()); ++k) {
    AppendLeaves(b,
                 value->opcode() == Opcode::kTuple
                     ? value->operand(k)
                     : b.GetTupleElement(value, k),
                 leaves);
  }
}

void FlattenResult(Computation& entry) {
  Builder b(&entry);
  std::vector<Instruction*> leaves;
  AppendLeaves(b, entry.root(), leaves);
  entry.set_root(leaves.size() == 1 ? leaves[0] : b.Tuple(leaves));
  entry.RemoveDead();
}

}  // namespace

std::shared_ptr<const Module> Flatten(std::shared_ptr<const Module> module) {
  const bool has_flat_result = IsFlatResult(module->entry()->root()->shape());
  if (has_flat_result &&
      std::ranges::none_of(module->entry()->Parameters(), &Shape::is_tuple,
                           &Instruction::shape))
    return module;

  std::unique_ptr<Module> flat = module->Clone();
  Computation& entry = *flat->entry();
  entry.set_root(entry.root());
  FlattenParameters(entry);
  if (!has_flat_result) FlattenResult(entry);
  flat->RemoveUnusedComputations();
  // These speak of the old signature.
  flat->header.entry_layout.reset();
  ModuleAttributes& header = flat->header.attributes;
  header.input_output_alias.clear();
  header.buffer_donor.clear();
  std::erase_if(header.carried, [](const auto& entry) {
    return entry.first != "frontend_attributes";
  });
  return flat;
}

}  // namespace hlocheck::xla
