#include "oracle/enclosure/relaxations.h"

#include "hlo/number_format.h"
#include "interpreter/ops/definitions.h"
#include "interpreter/ops/scalar.h"
#include "interpreter/ops/scalar_ops.h"

namespace hlocheck {
namespace {

bool HoldsEvery(ElementType to, ElementType from) {
  const FloatFormat& format = FormatOf(to);
  if (from == ElementType::kPred) return true;
  if (IsInteger(from)) return BitWidth(from) <= format.mantissa_bits + 1;
  const FloatFormat& source = FormatOf(from);
  return format.mantissa_bits >= source.mantissa_bits &&
         format.min_positive <= source.min_positive && format.max >= source.max;
}

}  // namespace

bool MayRound(const Instruction& instruction) {
  using ops::Role;
  switch (ops::DefinitionOf(instruction).role) {
    case Role::kSource:
      return instruction.opcode() == Opcode::kIota &&
             IsInexact(instruction.type());
    case Role::kScalar: {
      if (!IsInexact(instruction.type())) return false;
      const ElementType from = instruction.operand(0)->type();
      if (instruction.opcode() == Opcode::kConvert)
        return !HoldsEvery(instruction.type(), from);
      const ops::ScalarOp& row = *ops::RowOf(instruction.opcode());
      return IsComplex(from) ? static_cast<bool>(row.complex)
                             : row.rounding != ops::Rounding::kNone;
    }
    case Role::kFold:
      return MayRound(*instruction.callees().back()->root());
    case Role::kProduct:
      return IsInexact(instruction.type());
    case Role::kFactorisation:
      return IsInexact(instruction.operand(0)->type());
    case Role::kFft:
    case Role::kTriangular:
    case Role::kNormalisation:
      return true;
    default:
      return false;
  }
}

}  // namespace hlocheck
