// Comparisons.
#include <utility>

#include "passes/algsimp/families.h"
#include "passes/rules/match.h"

namespace hlocheck {
namespace {

using enum Guarantee;
using enum Opcode;
using enum Direction;

Direction DirectionOf(const Instruction& compare) {
  return compare.attributes().direction;
}

// The direction that holds when this one does not, NaN apart.
Direction Opposite(Direction direction) {
  constexpr Direction kOpposite[] = {kNe, kEq, kGe, kGt, kLe, kLt};
  return kOpposite[static_cast<int>(direction)];
}

bool IsEquality(Direction direction) {
  return direction == kEq || direction == kNe;
}
bool IsLess(Direction direction) {
  return direction == kLt || direction == kLe;
}
bool HoldsForEquals(Direction direction) {
  return direction == kEq || direction == kLe || direction == kGe;
}

// Whether every two values are ordered or equal.
bool IsTotal(const Instruction& compare) {
  return IsExact(compare.operand(0)->type()) ||
         compare.attributes().comparison_type == ComparisonType::kTotalOrder;
}

// A comparison in the same order of values as `compare`.
Instruction* CompareLike(const Instruction& compare, Direction direction,
                         InstructionList operands, Builder& b) {
  Attributes attributes = compare.attributes();
  attributes.direction = direction;
  return b.Add(kCompare, std::move(operands), std::move(attributes));
}

Instruction* MirrorComparison(const Instruction& compare, Builder& b) {
  Instruction* c = compare.operand(0);
  Instruction* x = compare.operand(1);
  if (!Uniform(c) || Uniform(x)) return nullptr;
  return CompareLike(compare, Mirrored(DirectionOf(compare)), {x, c}, b);
}
constexpr Rule kMirrorComparison = {
    .name = "mirror-comparison",
    .formula = "c < x => x > c",
    .guarantee = kIdentical,
    .roots = kCompare,
    .apply = MirrorComparison,
    .example = R"(ENTRY e {
      x = f32[4] parameter(0)
      r = compare(f32[4] broadcast(f32[] constant(1)), x), direction=LT })",
};

Instruction* CompareSelf(const Instruction& compare, Builder& b) {
  if (compare.operand(0) != compare.operand(1) || !IsTotal(compare)) {
    return nullptr;
  }
  return b.Filled(compare.shape(), HoldsForEquals(DirectionOf(compare)));
}
constexpr Rule kCompareSelf = {
    .name = "compare-self",
    .formula = "x <= x => true; x < x => false, in a total order",
    .guarantee = kIdentical,
    .roots = kCompare,
    .apply = CompareSelf,
    .example = R"(ENTRY e {
      x = s32[4] parameter(0)
      r = compare(x, x), direction=LE })",
};

Instruction* CompareWithExtreme(const Instruction& compare, Builder& b) {
  const Instruction* c = compare.operand(1);
  const Direction direction = DirectionOf(compare);
  if (!IsExact(c->type()) || IsEquality(direction)) return nullptr;
  const bool tests_lowest = direction == kLt || direction == kGe;
  if (!(tests_lowest ? IsLowest(c) : IsHighest(c))) return nullptr;
  return b.Filled(compare.shape(), HoldsForEquals(direction));
}
constexpr Rule kCompareWithExtreme = {
    .name = "compare-with-extreme",
    .formula = "x < lowest => false; x <= highest => true, in integers",
    .guarantee = kIdentical,
    .roots = kCompare,
    .apply = CompareWithExtreme,
    .example = R"(ENTRY e {
      x = u32[4] parameter(0)
      r = compare(x, u32[4] broadcast(u32[] constant(0))), direction=LT })",
};

Instruction* CompareWithTruth(const Instruction& compare, Builder& b) {
  Instruction* p = compare.operand(0);
  const Direction direction = DirectionOf(compare);
  if (p->type() != ElementType::kPred || !IsEquality(direction) ||
      !Uniform(compare.operand(1))) {
    return nullptr;
  }
  return IsAll(compare.operand(1), direction == kEq) ? p : b.Unary(kNot, p);
}
constexpr Rule kCompareWithTruth = {
    .name = "compare-with-truth",
    .formula = "p == true => p; p == false => ~p",
    .guarantee = kIdentical,
    .roots = kCompare,
    .apply = CompareWithTruth,
    .example = R"(ENTRY e {
      p = pred[4] parameter(0)
      r = compare(p, pred[4] broadcast(pred[] constant(false))),
          direction=EQ })",
};

Instruction* NotOfComparison(const Instruction& root, Builder& b) {
  const Instruction* compare = As(kCompare, root.operand(0));
  if (!compare) return nullptr;
  const Direction direction = DirectionOf(*compare);
  if (!IsEquality(direction) && !IsTotal(*compare)) return nullptr;
  return CompareLike(*compare, Opposite(direction), compare->operands(), b);
}
constexpr Rule kNotOfComparison = {
    .name = "not-of-comparison",
    .formula = "~(x == y) => x != y; ~(x < y) => x >= y, in a total order",
    .guarantee = kIdentical,
    .roots = kNot,
    .apply = NotOfComparison,
    .example = R"(ENTRY e {
      x = s32[4] parameter(0)
      y = s32[4] parameter(1)
      less = compare(x, y), direction=LT
      r = not(less) })",
};

// Only equality survives wrapping around.
Instruction* EqualityWithOffset(const Instruction& compare, Builder& b) {
  const Instruction* sum = As(kAdd, compare.operand(0));
  const Direction direction = DirectionOf(compare);
  if (!sum || !IsInteger(sum->type()) || !IsEquality(direction)) return nullptr;
  const Literal* offset = Uniform(sum->operand(1));
  const Literal* target = Uniform(compare.operand(1));
  if (!offset || !target) return nullptr;
  return b.Compare(direction, sum->operand(0),
                   b.Filled(sum->shape().dims(),
                            CombineIntegers(kSubtract, *target, *offset)));
}
constexpr Rule kEqualityWithOffset = {
    .name = "equality-with-offset",
    .formula = "x + a == b => x == b - a, for integer constants",
    .guarantee = kIdentical,
    .roots = kCompare,
    .apply = EqualityWithOffset,
    .example = R"(ENTRY e {
      x = s32[4] parameter(0)
      sum = add(x, s32[4] broadcast(s32[] constant(3)))
      r = compare(sum, s32[4] broadcast(s32[] constant(5))), direction=EQ })",
};

Instruction* CompareWidened(const Instruction& compare, Builder& b) {
  const Instruction* lhs = As(kConvert, compare.operand(0));
  const Instruction* rhs = As(kConvert, compare.operand(1));
  if (!lhs || !rhs) return nullptr;
  const ElementType narrow = lhs->operand(0)->type();
  // A total order tells NaNs apart, and a conversion need not keep them so.
  if (rhs->operand(0)->type() != narrow || !HoldsAllOf(lhs->type(), narrow) ||
      IsComplex(lhs->type()) ||
      compare.attributes().comparison_type == ComparisonType::kTotalOrder) {
    return nullptr;
  }
  return b.Compare(DirectionOf(compare), lhs->operand(0), rhs->operand(0));
}
constexpr Rule kCompareWidened = {
    .name = "compare-widened",
    .formula = "widen(x) < widen(y) => x < y",
    .guarantee = kIdentical,
    .roots = kCompare,
    .apply = CompareWidened,
    .example = R"(ENTRY e {
      x = s8[4] parameter(0)
      y = s8[4] parameter(1)
      r = compare(s32[4] convert(x), s32[4] convert(y)), direction=LT })",
};

Instruction* RedundantBound(const Instruction& root, Builder&) {
  Instruction* first = As(kCompare, root.operand(0));
  Instruction* second = As(kCompare, root.operand(1));
  if (!first || !second || first->operand(0) != second->operand(0)) {
    return nullptr;
  }
  const Direction direction = DirectionOf(*first);
  const Literal* a = Uniform(first->operand(1));
  const Literal* b = Uniform(second->operand(1));
  if (!a || !b || !IsInteger(a->type()) || IsEquality(direction) ||
      DirectionOf(*second) != direction) {
    return nullptr;
  }
  const bool first_is_tighter = IntegerLess(*a, *b) == IsLess(direction);
  return first_is_tighter == (root.opcode() == kAnd) ? first : second;
}
constexpr Rule kRedundantBound = {
    .name = "redundant-bound",
    .formula = "x < a & x < b => x < min(a, b), for integer constants",
    .guarantee = kIdentical,
    .roots = {kAnd, kOr},
    .apply = RedundantBound,
    .example = R"(ENTRY e {
      x = s32[4] parameter(0)
      p = compare(x, s32[4] broadcast(s32[] constant(4))), direction=LT
      q = compare(x, s32[4] broadcast(s32[] constant(1))), direction=LT
      r = and(p, q) })",
};

}  // namespace

absl::Span<const Rule> CompareRules() {
  static constexpr Rule kRules[] = {kMirrorComparison,   kCompareSelf,
                                    kCompareWithExtreme, kCompareWithTruth,
                                    kNotOfComparison,    kEqualityWithOffset,
                                    kCompareWidened,     kRedundantBound};
  return kRules;
}

}  // namespace hlocheck
