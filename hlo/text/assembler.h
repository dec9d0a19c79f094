// Turns an instruction as it was written into one of a computation.
#ifndef HLOCHECK_HLO_TEXT_ASSEMBLER_H_
#define HLOCHECK_HLO_TEXT_ASSEMBLER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "hlo/module.h"
#include "hlo/text/scanner.h"

namespace hlocheck {

// An instruction as it was written.
struct WrittenOp {
  // Whether the text gave this attribute, or implied it.
  bool Has(std::string_view key) const;

  Computation* computation = nullptr;
  size_t offset = 0;
  TextPosition position;
  std::string_view name;  // Empty for a nested operand.
  std::optional<Shape> shape;
  Opcode opcode = Opcode::kParameter;
  InstructionList operands;
  // By an async op, whose later steps may bring further operands.
  bool is_wrapped = false;
  absl::InlinedVector<std::string_view, 8> keys;
  Attributes attributes;
  ComputationList callees;
  std::vector<Instruction*> control_predecessors;
  std::string metadata;
};

class Assembler {
 public:
  Assembler(Scanner& in, Module& module);

  // Checks the count of operands and the required attributes, settles the
  // shape and adds the instruction. Null after a failure.
  Instruction* Add(WrittenOp& draft);

  // Adds to `computation` what `draft` needs but the text does not spell out.
  Instruction* AddImplied(const WrittenOp& draft, Computation& computation,
                          Instruction instruction);
  Instruction* AddImpliedParameter(const WrittenOp& draft,
                                   Computation& computation, int64_t number,
                                   Shape shape);
  Computation* AddUnnamedComputation(std::string_view stem);

  // Fails at the draft, and names it. Returns null.
  Instruction* Fail(const WrittenOp& draft, std::string_view cause);

 private:
  // Equal attributes are stored once, for they are most of a model's memory.
  Instruction WithSharedAttributes(WrittenOp& draft);
  void CheckForm(const WrittenOp& draft);
  std::optional<Shape> InferredShape(const WrittenOp& draft,
                                     const Instruction& instruction);
  // Keeps a shape that the text does not spell out within the limits, since
  // `t2 = tuple(t1, t1)` doubles a shape in one line.
  void ChargeShape(const Shape& shape, int64_t depth);
  // `stem.anon.N`, which is nowhere in the text.
  std::string UnusedName(std::string_view stem);

  Scanner& in_;
  Module& module_;
  int64_t shape_budget_;
  // By the hash of its attributes, an instruction that has nothing else.
  absl::flat_hash_map<size_t, Instruction> with_attributes_;
  // The N of each `anon.N` in the text, in order; found at the first need.
  std::optional<std::vector<int64_t>> taken_numbers_;
  int64_t last_number_ = 0;
};

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_TEXT_ASSEMBLER_H_
