// Small changes to one instruction, which turn a case that a rewrite handles
// into one that it must tell apart.
#ifndef HLOCHECK_FUZZ_GENERATOR_EDITS_H_
#define HLOCHECK_FUZZ_GENERATOR_EDITS_H_

#include "fuzz/generator/scope.h"
#include "hlo/module.h"

namespace hlocheck::generator {

// Changes one attribute a little, if the op has any. The instruction is in no
// computation, and may be left invalid.
void EditAttributes(Scope& scope, Instruction& instruction);

// Adds `original`, whose operands are in the scope, with another opcode,
// attribute, operand or constant. The shape may differ. Null if the edit does
// not fit, and then nothing is added.
Instruction* AddEdited(Scope& scope, const Instruction& original);

// Adds a duplicate of an instruction of the scope, or more often a variant with
// the same shape. May return null.
Instruction* NearCopy(Scope& scope, const Instruction& original);

}  // namespace hlocheck::generator

#endif  // HLOCHECK_FUZZ_GENERATOR_EDITS_H_
