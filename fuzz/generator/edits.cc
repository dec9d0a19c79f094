#include "fuzz/generator/edits.h"

#include <algorithm>
#include <utility>

#include "fuzz/generator/constants.h"
#include "fuzz/generator/growth.h"
#include "fuzz/generator/operands.h"
#include "fuzz/generator/theme.h"
#include "hlo/dims.h"

namespace hlocheck::generator {
namespace {

using enum Opcode;

int64_t DrawDelta(Choices& choices) { return choices.Pick({1, -1, 1, -1, 2}); }

template <typename List>
auto& AnyOf(Choices& choices, List& list) {
  return list[choices.Below(std::ssize(list))];
}

void EditSlice(Choices& choices, SliceDim& slice) {
  const int64_t delta = DrawDelta(choices);
  const int64_t part = choices.Below(4);
  if (part == 0 || part == 1) slice.start += delta;
  if (part == 0 || part == 2) slice.limit += delta;
  if (part == 3) slice.stride = choices.Between(1, 3);
}

void EditPadding(Choices& choices, PadDim& pad) {
  int64_t* const field = choices.Pick({&pad.low, &pad.high, &pad.interior});
  *field = choices.OneIn(4) ? -*field : *field + DrawDelta(choices);
}

void EditWindow(Choices& choices, WindowDim& window) {
  int64_t* const field = choices.Pick(
      {&window.size, &window.stride, &window.pad_low, &window.pad_high,
       &window.base_dilation, &window.window_dilation});
  *field += DrawDelta(choices);
}

// Reorders a list of dimensions, or adds, drops or replaces one.
void EditDimensions(Choices& choices, int64_t rank, Dims& dimensions) {
  const Dims others = OtherDims(rank, dimensions);
  const int64_t count = std::ssize(dimensions);
  if (count > 1 && choices.OneIn(others.empty() ? 1 : 2)) {
    dimensions = Pick(dimensions, choices.Permutation(count));
    return;
  }
  if (count > 0 && !choices.OneIn(4)) {
    dimensions.erase(dimensions.begin() + choices.Below(count));
  }
  if (!others.empty()) {
    const int64_t added = choices.Pick(others);
    dimensions.insert(std::ranges::lower_bound(dimensions, added), added);
  }
}

// Whether the op stays meaningful with other operands, and may share its
// callees. A loop might no longer end, for one.
bool IsEditable(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode();
  if (Family(opcode) >= OpFamily::kOrdering || opcode == kParameter ||
      opcode == kWhile || opcode == kFusion || opcode == kRaggedDot) {
    return false;
  }
  return std::ranges::all_of(instruction.operands(), [](const Instruction* x) {
    return IsPlainArray(*x);
  });
}

Instruction* EditConstant(Scope& scope, const Instruction& constant) {
  const std::optional<Literal>& value = constant.attributes().literal;
  if (!value || !IsPlainArray(constant)) return nullptr;
  if (scope.choices().OneIn(5)) return Like(scope, constant.shape());
  return scope.builder().Constant(Perturb(scope.draft(), *value));
}

// Another op of the same family, or else a related op on the same operand.
Instruction* EditOpcode(Scope& scope, Instruction copy) {
  const Opcode old = copy.opcode();
  const Opcode opcode = DrawCompanion(scope.choices(), old);
  const bool is_plain =
      Family(old) <= OpFamily::kBinary && old != kCompare && opcode != kCompare;
  if (!is_plain || Family(opcode) != Family(old)) {
    return GrowOp(scope, opcode, copy.operand(0));
  }
  copy.set_opcode(opcode);
  return scope.TryAdd(std::move(copy));
}

void EditOperand(Scope& scope, Instruction& copy) {
  Instruction*& operand = AnyOf(scope.choices(), copy.mutable_operands());
  Instruction* variant =
      scope.choices().OneIn(2) ? NearCopy(scope, *operand) : nullptr;
  operand = variant ? variant : Like(scope, operand->shape());
}

Instruction* Edit(Scope& scope, const Instruction& original) {
  Choices& choices = scope.choices();
  if (original.opcode() == kConstant) return EditConstant(scope, original);
  Instruction copy = original;
  InstructionList& operands = copy.mutable_operands();
  const int has_attributes =
      !Info(copy.opcode()).attributes.empty() || copy.opcode() == kConvert;
  const int has_operands = !operands.empty();
  if (!has_attributes && !has_operands) return nullptr;
  switch (choices.Weighted({5 * has_attributes, 4 * has_operands,
                            operands.size() > 1 ? 2 : 0, 2 * has_operands,
                            2 * has_operands})) {
    case 0:
      EditAttributes(scope, copy);
      break;
    case 1:
      EditOperand(scope, copy);
      break;
    case 2: {
      const int64_t i = choices.Below(std::ssize(operands) - 1);
      std::swap(operands[i], operands[i + 1]);
      break;
    }
    case 3:
      return EditOpcode(scope, std::move(copy));
    default:
      return GrowOp(scope, copy.opcode(), operands[0]);
  }
  return scope.TryAdd(std::move(copy));
}

}  // namespace

void EditAttributes(Scope& scope, Instruction& instruction) {
  Choices& choices = scope.choices();
  Attributes edited = instruction.attributes();
  const Opcode opcode = instruction.opcode();
  if (opcode == kConvert) {
    instruction.set_shape(instruction.shape().WithType(DrawAnyType(scope)));
  } else if (opcode == kCompare) {
    edited.direction = static_cast<Direction>(choices.Below(6));
  } else if (opcode == kIota) {
    edited.iota_dimension += DrawDelta(choices);
  } else if (opcode == kDot) {
    EditDimensions(choices, instruction.operand(0)->shape().rank(),
                   edited.dot.lhs_contracting);
  } else if (opcode == kBroadcast) {
    EditDimensions(choices, instruction.shape().rank(), edited.dimensions);
  } else if (opcode != kMap && !edited.dimensions.empty()) {
    EditDimensions(choices, instruction.operand(0)->shape().rank(),
                   edited.dimensions);
  } else if (!edited.slice.empty()) {
    EditSlice(choices, AnyOf(choices, edited.slice));
  } else if (!edited.padding.empty()) {
    EditPadding(choices, AnyOf(choices, edited.padding));
  } else if (!edited.window.empty()) {
    EditWindow(choices, AnyOf(choices, edited.window));
  } else if (!edited.slice_sizes.empty()) {
    int64_t& size = AnyOf(choices, edited.slice_sizes);
    // XLA and the specification differ on an empty slice that is collapsed.
    size = std::max<int64_t>(size + DrawDelta(choices),
                             instruction.opcode() == Opcode::kGather ? 1 : 0);
  }
  instruction.set_attributes(std::move(edited));
}

Instruction* AddEdited(Scope& scope, const Instruction& original) {
  if (!IsEditable(original)) return nullptr;
  return scope.Attempt([&] { return Edit(scope, original); });
}

Instruction* NearCopy(Scope& scope, const Instruction& original) {
  if (!IsEditable(original)) return nullptr;
  return scope.Attempt([&]() -> Instruction* {
    Instruction* copy = scope.choices().OneIn(6) ? scope.TryAdd(original)
                                                 : Edit(scope, original);
    const bool fits = copy != nullptr && IsPlainArray(*copy) &&
                      Compatible(copy->shape(), original.shape());
    return fits ? copy : nullptr;
  });
}

}  // namespace hlocheck::generator
