#include "oracle/buffers/layouts.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "absl/types/span.h"
#include "interpreter/library/layouts.h"

namespace hlocheck::buffers {
namespace {

using enum Opcode;

// Whether two instructions agree on the order of the elements that they share.
bool SameLayout(const Shape& a, const Shape& b) {
  if (!a.is_array())
    return std::ranges::equal(a.elements(), b.elements(), SameLayout);
  return a.element_count() == 0 ||
         SameOrderInMemory(a.dims(), a.minor_to_major(), b.minor_to_major());
}

bool TakesAsLaidOut(const Computation& callee,
                    absl::Span<Instruction* const> arguments) {
  const auto shape_of = &Instruction::shape;
  return std::ranges::equal(arguments, callee.Parameters(), SameLayout,
                            shape_of, shape_of);
}

}  // namespace

bool RepeatsLayouts(const Instruction& op) {
  const absl::Span<Instruction* const> operands = op.operands();
  const auto calls = [&](int64_t k, absl::Span<Instruction* const> arguments,
                         const Shape& result) {
    return TakesAsLaidOut(*op.callee(k), arguments) &&
           SameLayout(result, op.callee(k)->root()->shape());
  };
  switch (op.opcode()) {
    case kGetTupleElement:
      return SameLayout(op.operand(0)->shape().element(op.attributes().index),
                        op.shape());
    case kTuple:
      return std::ranges::equal(operands, op.shape().elements(), SameLayout,
                                &Instruction::shape);
    case kAddDependency:
    case kDomain:
    case kOptBarrier:
      return SameLayout(op.shape(), op.operand(0)->shape());
    case kWhile:
      return SameLayout(op.shape(), op.operand(0)->shape()) &&
             TakesAsLaidOut(*op.callee(0), operands) &&
             calls(1, operands, op.shape());
    case kConditional:
      for (int64_t k = 0; k < std::ssize(op.callees()); ++k) {
        if (!calls(k, operands.subspan(k + 1, 1), op.shape())) return false;
      }
      return true;
    case kCall:
    case kFusion:
      return calls(0, operands, op.shape());
    default:
      return true;
  }
}

bool HasItsCallersLayouts(const Module& module) {
  const std::optional<ProgramShape>& promised = module.header.entry_layout;
  const Computation& entry = *module.entry();
  return !promised ||
         (SameLayout(promised->result, entry.root()->shape()) &&
          std::ranges::equal(promised->parameters, entry.Parameters(),
                             SameLayout, {}, &Instruction::shape));
}

}  // namespace hlocheck::buffers
