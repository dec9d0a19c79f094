// What rules ask about the instructions that they are offered.
#ifndef HLOCHECK_PASSES_RULES_MATCH_H_
#define HLOCHECK_PASSES_RULES_MATCH_H_

#include <cstdint>
#include <optional>

#include "hlo/builder/builder.h"
#include "hlo/element_type.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "hlo/opcode.h"

namespace hlocheck {

// bf16, f16, f32 or f64: those with infinities, NaNs and both zeros.
constexpr bool IsStandardFloat(ElementType type) {
  return type >= ElementType::kBF16 && type <= ElementType::kF64;
}
// A standard float, or an integer type that holds 0 and 1.
constexpr bool IsPlainNumber(ElementType type) {
  return IsStandardFloat(type) || (IsInteger(type) && type != ElementType::kS1);
}
// Whether `wide` holds every value of `narrow`. May say no to a small float.
bool HoldsAllOf(ElementType wide, ElementType narrow);

inline bool IsBinary(Opcode opcode) {
  return Family(opcode) == OpFamily::kBinary;
}

// `instruction` if it has this opcode, or else null.
inline Instruction* As(Opcode opcode, Instruction* instruction) {
  return instruction->opcode() == opcode ? instruction : nullptr;
}

// The first non-null of match(lhs, rhs) and match(rhs, lhs).
template <typename Match>
Instruction* InEitherOrder(const Instruction& binary, Match match) {
  Instruction* result = match(binary.operand(0), binary.operand(1));
  return result ? result : match(binary.operand(1), binary.operand(0));
}

// The operand of `binary` that is not `one`; null if neither is `one`.
Instruction* OtherOperand(const Instruction& binary, const Instruction* one);

// The scalar that fills an array: the operand of a broadcast of a scalar, or a
// scalar itself. Null for anything else.
Instruction* FillOf(Instruction* array);

// The literal of a constant that is not elided, or null.
const Literal* LiteralOf(const Instruction* instruction);

// For a constant, or a broadcast of one, whose elements all have the same bits:
// a literal whose element 0 is that value. Null for anything else.
const Literal* Uniform(const Instruction* array);

// These are false of whatever is not Uniform.
// Either zero is all 0. `value` must be small enough for a double to be exact.
bool IsAll(const Instruction* array, double value);
// Of pred or an integer type.
bool HasAllBitsSet(const Instruction* array);
// The ends of an exact type's range, or a standard float's infinities.
bool IsLowest(const Instruction* array);
bool IsHighest(const Instruction* array);

// k, for integers whose bits are those of 2^k, with k above 0.
std::optional<int> Log2Of(const Instruction* array);

// The same instruction, or Uniform with the same type and bits.
bool SameFill(const Instruction* a, const Instruction* b);

// Element 0 of two integer literals of one type.
bool IntegerLess(const Literal& a, const Literal& b);
// A scalar. `opcode` is add, subtract, multiply, and, or, xor, maximum or
// minimum.
Literal CombineIntegers(Opcode opcode, const Literal& a, const Literal& b);

// An array of the type and sizes of `like`, filled with `value`, which wraps.
Instruction* FilledWithInteger(const Shape& like, int64_t value, Builder& b);

}  // namespace hlocheck

#endif  // HLOCHECK_PASSES_RULES_MATCH_H_
