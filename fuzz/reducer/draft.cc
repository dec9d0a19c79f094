#include "fuzz/reducer/draft.h"

#include <algorithm>
#include <utility>

#include "hlo/dims.h"

namespace hlocheck {
namespace {

void SetNumber(Instruction& parameter, int64_t number) {
  EditAttributes(parameter, [&](Attributes& a) { a.index = number; });
}

void ConvertElement(Literal& to, int64_t i, const Literal& from, int64_t j) {
  if (to.type() == from.type()) {
    to.SetFrom(i, from, j);
  } else if (IsInteger(to.type()) && IsInteger(from.type())) {
    to.SetInt(i, from.GetInt(j));
  } else if (IsComplex(to.type())) {
    to.SetComplex(i, from.GetComplex(j));
  } else {
    to.SetDouble(i, from.GetDouble(j));
  }
}

// As much of `value` as fits in `shape`, which has the same rank, and zeros for
// the rest.
Literal ConformArray(const Literal& value, const Shape& shape, Keep keep) {
  Literal result(shape);
  if (!shape.is_array()) return result;
  const Dims& sizes = value.shape().dims();
  const Dims strides = RowMajorStrides(sizes);
  Dims index(shape.rank(), 0);
  for (int64_t i = 0; i < result.size(); ++i, NextIndex(index, shape.dims())) {
    int64_t offset = 0;
    bool inside = true;
    for (int64_t d = 0; d < shape.rank(); ++d) {
      const int64_t from =
          index[d] + (keep == Keep::kBack ? sizes[d] - shape.dim(d) : 0);
      inside &= from >= 0 && from < sizes[d];
      offset += from * strides[d];
    }
    if (inside) ConvertElement(result, i, value, offset);
  }
  return result;
}

Literal Conform(const Literal& value, const Shape& shape, Keep keep) {
  std::vector<Literal> leaves = value.Leaves();
  const std::vector<Shape> shapes = shape.Leaves();
  for (size_t i = 0; i < leaves.size(); ++i) {
    leaves[i] = ConformArray(leaves[i], shapes[i], keep);
  }
  return Literal::FromLeaves(shape, leaves);
}

}  // namespace

void EditAttributes(Instruction& instruction,
                    absl::FunctionRef<void(Attributes&)> edit) {
  Attributes attributes = instruction.attributes();
  edit(attributes);
  instruction.set_attributes(std::move(attributes));
}

bool HasPlainValue(const Shape& shape) {
  return shape.is_static() &&
         std::ranges::all_of(shape.Leaves(), &Shape::is_array);
}

SpecimenDraft::SpecimenDraft(const Specimen& original)
    : original_(*original.module),
      module_(original_.Clone()),
      arguments_(original.arguments) {
  module_->set_entry(module_->entry());
  for (Computation* computation : module_->computations()) {
    computation->set_root(computation->root());
    copies_.push_back(computation->instructions());
    const std::vector<int32_t> uses = computation->UseCounts();
    for (const Instruction* instruction : computation->instructions()) {
      if (uses[instruction->id()] == 0) kept_dead_.insert(instruction);
    }
  }
}

void SpecimenDraft::Replace(Computation& computation, const Instruction& old,
                            absl::FunctionRef<Instruction*()> make) {
  Release(old);
  computation.Rewrite([&](const Instruction& instruction) {
    return &instruction == &old ? make() : nullptr;
  });
}

Instruction* SpecimenDraft::AddSource(Computation& computation,
                                      const Shape& shape, Literal value,
                                      std::string name) {
  if (&computation != module_->entry()) {
    return computation.Add(Instruction(Opcode::kConstant, shape, {},
                                       {.literal = std::move(value)}));
  }
  Instruction parameter(Opcode::kParameter, shape, {},
                        {.index = std::ssize(arguments_)});
  parameter.set_name(std::move(name));
  arguments_.push_back(std::move(value));
  return computation.Add(std::move(parameter));
}

void SpecimenDraft::ReplaceByValue(Computation& computation,
                                   const Instruction& old,
                                   const Literal& value) {
  Replace(computation, old,
          [&] { return AddSource(computation, old.shape(), value); });
}

void SpecimenDraft::RemoveParameter(Computation& callee, int64_t number,
                                    const Literal& value) {
  const std::vector<Instruction*> parameters = callee.Parameters();
  const Instruction* removed = parameters[number];
  ReplaceByValue(callee, *removed, value);
  callee.RemoveIf([&](const Instruction& each) { return &each == removed; });
  for (int64_t i = number + 1; i < std::ssize(parameters); ++i) {
    SetNumber(*parameters[i], i - 1);
  }
}

void SpecimenDraft::Reshape(
    Computation& computation, Instruction& instruction, Shape shape,
    absl::FunctionRef<Literal(const Literal&)> convert) {
  if (instruction.opcode() == Opcode::kConstant &&
      instruction.attributes().literal) {
    EditAttributes(instruction,
                   [&](Attributes& a) { a.literal = convert(*a.literal); });
  } else if (instruction.opcode() == Opcode::kParameter &&
             &computation == module_->entry()) {
    Literal& argument = arguments_[instruction.attributes().index];
    argument = convert(argument);
  }
  instruction.set_shape(std::move(shape));
}

void SpecimenDraft::Reshape(Computation& computation, Instruction& instruction,
                            const Shape& shape, Keep keep) {
  if (shape == instruction.shape()) return;
  Reshape(computation, instruction, shape,
          [&](const Literal& value) { return Conform(value, shape, keep); });
}

void SpecimenDraft::SetEntry(Computation& entry,
                             std::vector<Literal> arguments) {
  module_->set_entry(&entry);
  arguments_ = std::move(arguments);
}

void SpecimenDraft::RemoveOrphans() {
  for (Computation* computation : module_->computations()) {
    RemoveOrphans(*computation);
  }
  module_->RemoveUnusedComputations();
}

void SpecimenDraft::RemoveOrphans(Computation& computation) {
  const bool is_callee = &computation != module_->entry();
  std::vector<bool> stays(computation.size());
  for (int64_t id = computation.size() - 1; id >= 0; --id) {
    const Instruction* instruction = computation.instructions()[id];
    stays[id] = stays[id] || instruction == computation.root() ||
                kept_dead_.contains(instruction) ||
                (is_callee && instruction->opcode() == Opcode::kParameter);
    if (!stays[id]) continue;
    for (const Instruction* operand : instruction->operands()) {
      stays[operand->id()] = true;
    }
  }
  computation.RemoveIf(
      [&](const Instruction& each) { return !stays[each.id()]; });
}

Specimen SpecimenDraft::Finish() && {
  std::vector<int64_t> old_numbers;
  std::vector<Literal> arguments;
  for (Instruction* parameter : module_->entry()->Parameters()) {
    old_numbers.push_back(parameter->attributes().index);
    SetNumber(*parameter, std::ssize(arguments));
    arguments.push_back(std::move(arguments_[old_numbers.back()]));
  }
  FitHeader(old_numbers);
  return {std::move(module_), std::move(arguments)};
}

// The entry's layouts stay wherever they still fit, since a fault may need
// them. The other keys speak of parameters by number, and cannot stay.
void SpecimenDraft::FitHeader(const std::vector<int64_t>& old_numbers) {
  ModuleHeader& header = module_->header;
  const Computation& entry = *module_->entry();
  if (old_numbers.size() != original_.entry()->Parameters().size() ||
      entry.root()->shape() != original_.entry()->root()->shape()) {
    header.attributes = {.replica_count = header.attributes.replica_count,
                         .num_partitions = header.attributes.num_partitions};
  }
  if (!header.entry_layout) return;

  const ProgramShape& old = *header.entry_layout;
  ProgramShape fitted = {.result = entry.root()->shape()};
  if (Compatible(old.result, fitted.result)) fitted.result = old.result;
  for (const Instruction* parameter : entry.Parameters()) {
    const int64_t was = old_numbers[parameter->attributes().index];
    const bool fits = was < std::ssize(old.parameters) &&
                      Compatible(old.parameters[was], parameter->shape());
    fitted.parameters.push_back(fits ? old.parameters[was]
                                     : parameter->shape());
  }
  header.entry_layout = std::move(fitted);
}

}  // namespace hlocheck
