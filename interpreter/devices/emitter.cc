#include "interpreter/devices/emitter.h"

#include <algorithm>
#include <iterator>
#include <map>

#include "hlo/dims.h"
#include "interpreter/ops/definitions.h"

namespace hlocheck::devices {
namespace {

using enum Opcode;

// Offsets and masks that follow from a device's id are this small.
constexpr int64_t kMostFoldedElements = 16;

const Literal* LiteralOf(const Instruction& instruction) {
  const std::optional<Literal>& literal = instruction.attributes().literal;
  return instruction.opcode() == kConstant && literal ? &*literal : nullptr;
}

bool IsPlainSlice(const Instruction& instruction) {
  return instruction.opcode() == kSlice &&
         std::ranges::all_of(instruction.attributes().slice,
                             [](const SliceDim& d) { return d.stride == 1; });
}

// Between passes, an op that moves data may also change the precision.
bool KeepsTheType(const Instruction& op) {
  return op.shape().is_static() &&
         std::ranges::count(op.operands(), op.type(), &Instruction::type) ==
             op.operand_count();
}

// Whether the op has one value on these constants, whatever compiles it.
bool IsSpecified(Opcode opcode, absl::Span<const Literal> operands) {
  constexpr Opcode kAlways[] = {
      kAdd,     kAnd,     kBroadcast, kClamp,    kCompare, kConcatenate,
      kConvert, kMaximum, kMinimum,   kMultiply, kNegate,  kDynamicSlice,
      kNot,     kOr,      kReshape,   kSelect,   kSlice,   kSubtract};
  if (opcode != kDivide && opcode != kRemainder)
    return std::ranges::count(kAlways, opcode) > 0;
  return operands[1].IsUniform() && operands[1].GetInt(0) > 0;
}

// Where a dynamic slice or update of these sizes starts, if that is known.
std::optional<Dims> KnownOffset(absl::Span<Instruction* const> starts,
                                const Shape& array, const Dims& sizes) {
  if (std::ssize(starts) != array.rank() || !array.is_static())
    return std::nullopt;
  Dims offset;
  for (int64_t d = 0; d < array.rank(); ++d) {
    const std::optional<int64_t> start = KnownValue(*starts[d]);
    if (!start || (*start < 0 && IsUnsigned(starts[d]->type())))
      return std::nullopt;
    offset.push_back(std::clamp<int64_t>(*start, 0, array.dim(d) - sizes[d]));
  }
  return offset;
}

}  // namespace

std::optional<int64_t> KnownValue(const Instruction& instruction) {
  if (instruction.opcode() == kBroadcast || instruction.opcode() == kReshape)
    return KnownValue(*instruction.operand(0));
  const Literal* literal = LiteralOf(instruction);
  if (literal == nullptr || !IsExact(literal->type()) || literal->size() == 0 ||
      !literal->IsUniform())
    return std::nullopt;
  return literal->GetInt(0);
}

Place PlaceOf(Instruction& value) {
  Place itself = {&value, Dims(value.shape().rank())};
  if ((value.opcode() != kCopy && value.opcode() != kConcatenate &&
       !IsPlainSlice(value)) ||
      !KeepsTheType(value))
    return itself;
  Place place = PlaceOf(*value.operand(0));
  for (size_t d = 0; d < value.attributes().slice.size(); ++d)
    place.offset[d] += value.attributes().slice[d].start;
  Place next = place;
  for (int64_t k = 1; k < value.operand_count(); ++k) {
    const int64_t along = value.dimensions()[0];
    next.offset[along] += value.operand(k - 1)->shape().dim(along);
    if (PlaceOf(*value.operand(k)) != next) return itself;
  }
  return place;
}

Instruction* Emitter::Add(Instruction instruction) {
  if (source_ != nullptr) instruction.CopyMetadataFrom(*source_);
  Instruction* added = computation_->Add(std::move(instruction));
  if (source_ != nullptr) originals_[added] = source_;
  return added;
}

Instruction* Emitter::Once(Opcode opcode, const Shape& shape,
                           const InstructionList& operands, DimSpan key,
                           const Attributes& attributes,
                           const ComputationList& callees) {
  Instruction*& made =
      made_[{opcode, shape.type(), operands, Concat(shape.dims(), key)}];
  if (made == nullptr)
    made = Add(Instruction(opcode, shape, operands, attributes, callees));
  return made;
}

Instruction* Emitter::Constant(const Literal& value) {
  const Shape shape = value.shape().WithDefaultLayout();
  Instruction*& made = constants_[{shape, value.ToBytes()}];
  if (made == nullptr) {
    made = Add(
        Instruction(kConstant, shape, {}, {.literal = value.Reshaped(shape)}));
  }
  return made;
}

Instruction* Emitter::Zeros(const Shape& shape) {
  if (shape.is_token()) return Once(kAfterAll, shape, {});
  return Broadcast(Constant(Literal(Shape(shape.type()))), shape.dims());
}

Instruction* Emitter::Anything(const Shape& shape) {
  return Once(kCustomCall, shape.WithDefaultLayout(), {}, {},
              {.custom_call_target = "AllocateBuffer"});
}

Instruction* Emitter::Reshape(Instruction* array, const Dims& sizes) {
  if (array->opcode() == kReshape) array = array->operand(0);
  if (array->shape().dims() == sizes) return array;
  return Once(kReshape, Shape(array->type(), sizes), {array});
}

Instruction* Emitter::Broadcast(Instruction* array, const Dims& sizes,
                                const Dims& dimensions) {
  if (sizes.empty()) return array;
  return Once(kBroadcast, Shape(array->type(), sizes), {array}, dimensions,
              {.dimensions = dimensions});
}

Instruction* Emitter::BlockOfParts(Instruction* array, const Dims& offset,
                                   const Dims& sizes) {
  const int64_t along = array->dimensions()[0];
  InstructionList blocks;
  int64_t start = offset[along];
  int64_t left = sizes[along];
  for (Instruction* part : array->operands()) {
    const int64_t size = part->shape().dim(along);
    Dims from = offset;
    Dims taken = sizes;
    from[along] = start;
    taken[along] = std::min(left, size - start);
    start = std::max<int64_t>(0, start - size);
    if (taken[along] <= 0) continue;
    blocks.push_back(Block(part, from, taken));
    left -= taken[along];
  }
  return Concatenate(std::move(blocks), along);
}

Instruction* Emitter::Block(Instruction* array, const Dims& offset,
                            const Dims& sizes) {
  if (array->shape().dims() == sizes) return array;
  if (Product(sizes) == 0) return Zeros(Shape(array->type(), sizes));
  if (Place place = PlaceOf(*array); place.array != array) {
    for (size_t d = 0; d < sizes.size(); ++d) place.offset[d] += offset[d];
    return Block(place.array, place.offset, sizes);
  }
  if (array->opcode() == kConcatenate && KeepsTheType(*array))
    return BlockOfParts(array, offset, sizes);

  Dims inner = offset;
  bool is_in_operand = array->opcode() == kPad && KeepsTheType(*array);
  for (size_t d = 0; is_in_operand && d < sizes.size(); ++d) {
    const PadDim& padding = array->attributes().padding[d];
    inner[d] -= padding.low;
    is_in_operand = padding.interior == 0 && inner[d] >= 0 &&
                    inner[d] + sizes[d] <= array->operand(0)->shape().dim(d);
  }
  if (is_in_operand) return Block(array->operand(0), inner, sizes);

  std::vector<SliceDim> slice(sizes.size());
  for (size_t d = 0; d < sizes.size(); ++d)
    slice[d] = {offset[d], offset[d] + sizes[d]};
  return Once(kSlice, Shape(array->type(), sizes), {array}, offset,
              {.slice = std::move(slice)});
}

Instruction* Emitter::Concatenate(InstructionList parts, int64_t dimension) {
  Dims sizes = parts[0]->shape().dims();
  const ElementType type = parts[0]->type();
  const auto size_of = [&](const Instruction* part) {
    return part->shape().dim(dimension);
  };
  sizes[dimension] = 0;
  for (const Instruction* part : parts) sizes[dimension] += size_of(part);
  parts.erase(std::ranges::remove(parts, 0, size_of).begin(), parts.end());
  if (parts.empty()) return Zeros(Shape(type, sizes));
  if (parts.size() == 1) return parts[0];
  return Once(kConcatenate, Shape(type, sizes), parts, {dimension},
              {.dimensions = {dimension}});
}

Instruction* Emitter::Overwrite(Instruction* array, Instruction* block,
                                const Dims& offset) {
  // Grows the block to the array, one dimension at a time.
  Dims from = offset;
  for (int64_t d = 0; d < array->shape().rank(); ++d) {
    Dims sizes = block->shape().dims();
    const int64_t end = offset[d] + sizes[d];
    from[d] = end;
    sizes[d] = array->shape().dim(d) - end;
    Instruction* after = Block(array, from, sizes);
    from[d] = 0;
    sizes[d] = offset[d];
    block = Concatenate({Block(array, from, sizes), block, after}, d);
  }
  return block;
}

Instruction* Emitter::Compare(Direction direction, Instruction* lhs,
                              Instruction* rhs) {
  const Shape shape(ElementType::kPred, lhs->shape().dims());
  const Attributes attributes = {.direction = direction};
  if (Instruction* folded = Folded(
          Instruction(kCompare, shape, {lhs, rhs}, attributes), {lhs, rhs}))
    return folded;
  return Once(kCompare, shape, {lhs, rhs}, {static_cast<int64_t>(direction)},
              attributes);
}

Instruction* Emitter::And(Instruction* lhs, Instruction* rhs) {
  if (KnownValue(*lhs) == 0 || KnownValue(*rhs) == 1 || lhs == rhs) return lhs;
  if (KnownValue(*rhs) == 0 || KnownValue(*lhs) == 1) return rhs;
  return Once(kAnd, lhs->shape(), {lhs, rhs});
}

Instruction* Emitter::Or(Instruction* lhs, Instruction* rhs) {
  return lhs == rhs ? lhs : Once(kOr, lhs->shape(), {lhs, rhs});
}

Instruction* Emitter::Select(Instruction* predicate, Instruction* on_true,
                             Instruction* on_false) {
  if (on_true->shape().is_token() || on_true == on_false) return on_true;
  if (const std::optional<int64_t> known = KnownValue(*predicate))
    return *known != 0 ? on_true : on_false;
  if (predicate->shape().is_scalar())
    predicate = Broadcast(predicate, on_true->shape().dims());
  return Once(kSelect, on_true->shape(), {predicate, on_true, on_false});
}

Instruction* Emitter::Tuple(const InstructionList& elements) {
  std::vector<Shape> shapes;
  for (const Instruction* element : elements)
    shapes.push_back(element->shape());
  return Once(kTuple, Shape::Tuple(std::move(shapes)), elements);
}

Instruction* Emitter::Nest(const Shape& shape,
                           absl::Span<Instruction* const>& leaves) {
  if (!shape.is_tuple()) {
    Instruction* leaf = leaves.front();
    leaves.remove_prefix(1);
    return leaf;
  }
  InstructionList elements;
  for (const Shape& element : shape.elements())
    elements.push_back(Nest(element, leaves));
  return Tuple(elements);
}

InstructionList Emitter::Leaves(Instruction* value) {
  if (!value->shape().is_tuple()) return {value};
  InstructionList leaves;
  for (int64_t k = 0; const Shape& shape : value->shape().elements()) {
    const InstructionList more =
        Leaves(Once(kGetTupleElement, shape, {value}, {k}, {.index = k}));
    leaves.insert(leaves.end(), more.begin(), more.end());
    ++k;
  }
  return leaves;
}

Instruction* Emitter::Split(Instruction* whole, const Shards& shards,
                            int64_t device) {
  if (!whole->shape().is_array()) return whole;
  const Shape shape(whole->type(), shards.sizes);
  const Dims filled = shards.Filled(device);
  if (shards.on[device].copy == kNobody || Product(filled) == 0)
    return Anything(shape);
  Instruction* block = Block(whole, shards.on[device].offset, filled);
  return filled == shards.sizes
             ? block
             : Overwrite(Anything(shape), block, Dims(filled.size()));
}

Instruction* Emitter::Join(const PerDevice& parts, const Shards& shards,
                           int64_t array, int64_t copy) {
  std::map<Dims, InstructionList> blocks;
  for (int64_t device = 0; device < std::ssize(parts); ++device) {
    const Shard& shard = shards.on[device];
    if (shard.array != array || shard.copy != copy) continue;
    if (shards.sizes == shards.whole) return parts[device];
    const Dims filled = shards.Filled(device);
    if (Product(filled) > 0)
      blocks[shard.offset] = {
          Block(parts[device], Dims(filled.size()), filled)};
  }
  if (blocks.empty()) return Zeros(Shape(parts[0]->type(), shards.whole));
  for (int64_t d = std::ssize(shards.whole) - 1; d >= 0; --d) {
    std::map<Dims, InstructionList> rows;
    for (const auto& [offset, block] : blocks)
      rows[Dims(offset.begin(), offset.begin() + d)].push_back(block[0]);
    for (auto& [offset, row] : rows) row = {Concatenate(row, d)};
    blocks = std::move(rows);
  }
  return blocks.begin()->second[0];
}

Instruction* Emitter::Stack(const PerDevice& arrays) {
  if (!arrays[0]->shape().is_array()) return arrays[0];
  InstructionList layers;
  for (Instruction* array : arrays)
    layers.push_back(Reshape(array, Concat({1}, array->shape().dims())));
  return Concatenate(std::move(layers), 0);
}

Instruction* Emitter::Layer(Instruction* stack, int64_t index) {
  if (!stack->shape().is_array()) return stack;
  Dims sizes = stack->shape().dims();
  Dims offset(sizes.size());
  sizes[0] = 1;
  offset[0] = index;
  return Reshape(Block(stack, offset, sizes),
                 Dims(sizes.begin() + 1, sizes.end()));
}

Instruction* Emitter::Folded(const Instruction& op,
                             const InstructionList& operands) {
  const Shape& shape = op.shape();
  if (!shape.is_array() || !shape.is_static() || !IsExact(shape.type()) ||
      shape.element_count() > kMostFoldedElements || operands.empty())
    return nullptr;
  std::vector<Literal> values;
  for (const Instruction* operand : operands) {
    const Literal* literal = LiteralOf(*operand);
    if (literal == nullptr || !IsExact(literal->type()) || literal->size() == 0)
      return nullptr;
    values.push_back(*literal);
  }
  if (!IsSpecified(op.opcode(), values) || !ops::IsDefined(op)) return nullptr;
  const absl::StatusOr<Literal> value =
      ops::Define({op, shape, absl::MakeSpan(values)});
  return value.ok() ? Constant(*value) : nullptr;
}

Instruction* Emitter::Simplified(const Instruction& op,
                                 const InstructionList& operands) {
  if (Instruction* folded = Folded(op, operands)) return folded;
  const Shape& shape = op.shape();
  const auto is_like_result = [&](int k) {
    return operands[k]->type() == shape.type() &&
           operands[k]->shape().is_static() && shape.is_static();
  };
  const absl::Span<Instruction* const> all = operands;
  if (op.opcode() == kSelect && is_like_result(1) && is_like_result(2) &&
      KnownValue(*operands[0]))
    return Select(operands[0], operands[1], operands[2]);
  if (IsPlainSlice(op) && is_like_result(0) &&
      operands[0]->opcode() != op.operand(0)->opcode()) {
    Dims offset;
    for (const SliceDim& slice : op.attributes().slice)
      offset.push_back(slice.start);
    return Block(operands[0], offset, shape.dims());
  }
  if (op.opcode() == kDynamicSlice && is_like_result(0)) {
    if (const std::optional<Dims> offset =
            KnownOffset(all.subspan(1), operands[0]->shape(), shape.dims()))
      return Block(operands[0], *offset, shape.dims());
  }
  if (op.opcode() == kDynamicUpdateSlice && is_like_result(0) &&
      is_like_result(1)) {
    if (const std::optional<Dims> offset =
            KnownOffset(all.subspan(2), shape, operands[1]->shape().dims()))
      return Overwrite(operands[0], operands[1], *offset);
  }
  return nullptr;
}

}  // namespace hlocheck::devices
