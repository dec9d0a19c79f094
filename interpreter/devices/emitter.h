// Writes the plain ops that stand for several devices. Asked twice for one
// thing, it gives one instruction, so devices share what they do alike.
#ifndef HLOCHECK_INTERPRETER_DEVICES_EMITTER_H_
#define HLOCHECK_INTERPRETER_DEVICES_EMITTER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "hlo/shape.h"
#include "interpreter/devices/shards.h"

namespace hlocheck::devices {

// An array or a token, by device.
using PerDevice = std::vector<Instruction*>;

// For an op that was written, the one that it is a part of.
using Originals = absl::flat_hash_map<const Instruction*, const Instruction*>;

// Shapes are not checked: they follow from those of a verified module.
class Emitter {
 public:
  Emitter(Computation* computation, Originals& originals)
      : computation_(computation), originals_(originals) {}

  Computation* computation() const { return computation_; }
  // Later instructions are parts of it, and get its metadata.
  void set_source(const Instruction* source) { source_ = source; }

  // Always a new one.
  Instruction* Add(Instruction instruction);
  // `key` tells apart the ops of one opcode and type on the same operands.
  Instruction* Once(Opcode opcode, const Shape& shape,
                    const InstructionList& operands, DimSpan key = {},
                    const Attributes& attributes = {},
                    const ComputationList& callees = {});

  Instruction* Constant(const Literal& value);
  Instruction* Zeros(const Shape& shape);
  // Its elements are unspecified.
  Instruction* Anything(const Shape& shape);

  Instruction* Reshape(Instruction* array, const Dims& sizes);
  Instruction* Broadcast(Instruction* array, const Dims& sizes,
                         const Dims& dimensions = {});
  Instruction* Block(Instruction* array, const Dims& offset, const Dims& sizes);
  Instruction* Concatenate(InstructionList parts, int64_t dimension);
  // `array`, with `block` in the place of the elements from `offset` on.
  Instruction* Overwrite(Instruction* array, Instruction* block,
                         const Dims& offset);

  Instruction* Compare(Direction direction, Instruction* lhs, Instruction* rhs);
  // Of scalar predicates.
  Instruction* And(Instruction* lhs, Instruction* rhs);
  Instruction* Or(Instruction* lhs, Instruction* rhs);
  Instruction* Select(Instruction* predicate, Instruction* on_true,
                      Instruction* on_false);

  // Takes the leaves that it nests.
  Instruction* Nest(const Shape& shape, absl::Span<Instruction* const>& leaves);
  Instruction* Tuple(const InstructionList& elements);
  InstructionList Leaves(Instruction* value);

  // A device's part of its own whole array, with anything as padding.
  Instruction* Split(Instruction* whole, const Shards& shards, int64_t device);
  // One of the whole arrays, from one copy of each of its parts.
  Instruction* Join(const PerDevice& parts, const Shards& shards, int64_t array,
                    int64_t copy);
  // Along a new leading axis, and back.
  Instruction* Stack(const PerDevice& arrays);
  Instruction* Layer(Instruction* stack, int64_t index);

  // What an op comes to when it is known which device runs it: a constant, or
  // plain slices. Null if it stays as it is.
  Instruction* Simplified(const Instruction& op,
                          const InstructionList& operands);

 private:
  Instruction* BlockOfParts(Instruction* array, const Dims& offset,
                            const Dims& sizes);
  Instruction* Folded(const Instruction& op, const InstructionList& operands);

  Computation* computation_;
  Originals& originals_;
  const Instruction* source_ = nullptr;
  absl::flat_hash_map<std::tuple<Opcode, ElementType, InstructionList, Dims>,
                      Instruction*>
      made_;
  absl::flat_hash_map<std::pair<Shape, std::string>, Instruction*> constants_;
};

// Where a value lies in the array that slices and concatenations took it from,
// which may be the value itself.
struct Place {
  Instruction* array;
  Dims offset;

  bool operator==(const Place&) const = default;
};
Place PlaceOf(Instruction& value);

// The value of an integer or a predicate that is one constant throughout.
std::optional<int64_t> KnownValue(const Instruction& instruction);

}  // namespace hlocheck::devices

#endif  // HLOCHECK_INTERPRETER_DEVICES_EMITTER_H_
