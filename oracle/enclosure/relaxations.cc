#include "oracle/enclosure/relaxations.h"

#include <algorithm>

#include "hlo/number_format.h"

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

bool HasInexactLeaf(const Shape& shape) {
  return IsInexact(shape.type()) ||
         std::ranges::any_of(shape.elements(), HasInexactLeaf);
}

}  // namespace

bool MayRound(const Instruction& instruction) {
  using enum Opcode;
  if (!HasInexactLeaf(instruction.shape())) return false;
  switch (instruction.opcode()) {
    case kAdd:
    case kSubtract:
    case kMultiply:
    case kDivide:
    case kIota:
      return true;
    case kAbs:
    case kSign:
      return IsComplex(instruction.operand(0)->type());
    case kConvert:
      return !HoldsEvery(instruction.type(), instruction.operand(0)->type());
    case kReduce:
    case kReduceWindow:
    case kScatter:
    case kSelectAndScatter:
      return MayRound(*instruction.callees().back()->root());
    case kTopk:
    case kRngBitGenerator:
      return false;
    default:
      return IsTranscendental(instruction.opcode()) ||
             Family(instruction.opcode()) == OpFamily::kNumerical;
  }
}

}  // namespace hlocheck
