#include "oracle/solver/terms.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include "hlo/literal.h"
#include "hlo/number_format.h"
#include "interpreter/fast/kernel.h"
#include "interpreter/fast/vector_unit.h"
#include "interpreter/ops/elementwise.h"
#include "interpreter/ops/scalar.h"
#include "interpreter/ops/scalar_ops.h"
#include "oracle/solver/values.h"

namespace hlocheck::solver {
namespace {

using enum Opcode;
using Kind = Node::Kind;
using ops::kEqual;
using ops::kGreater;
using ops::kLess;
using ops::kUnordered;

constexpr ElementType kPred = ElementType::kPred;

ops::Scalar ScalarOf(Opcode opcode, ElementType from, ElementType to,
                     int arity) {
  ops::Scalar op = ops::ConversionOf(from, to);
  op.row = ops::RowOf(opcode);
  op.arity = arity;
  return op;
}

std::optional<Interval> ProductOf(const Interval& x, const Interval& y) {
  std::array<Int, 4> corners;
  for (int k = 0; k < 4; ++k) {
    if (__builtin_mul_overflow(k < 2 ? x.low : x.high,
                               k % 2 == 0 ? y.low : y.high, &corners[k]))
      return std::nullopt;
  }
  return Interval{std::ranges::min(corners), std::ranges::max(corners)};
}

// The least number of all ones that is no less than x, which is not negative.
Int OnesThrough(Int x) {
  return (Int{1} << std::bit_width(static_cast<uint64_t>(x))) - 1;
}

// 1 / x, if x is a power of two and the type holds that.
std::optional<uint64_t> ExactReciprocal(const Node& x) {
  const double value = NumberOf(x.type, x.key);
  int exponent = 0;
  if (!x.is_constant() || std::abs(std::frexp(value, &exponent)) != 0.5 ||
      !std::isfinite(1 / value) || RoundFloat(x.type, 1 / value) != 1 / value)
    return std::nullopt;
  return BitsOfFloat(x.type, 1 / value);
}

}  // namespace

uint64_t KeyOf(const ops::Scalar& op) {
  uint64_t key = 0;
  for (const int field :
       {static_cast<int>(op.row->opcode), static_cast<int>(op.from),
        static_cast<int>(op.to), int{op.outcomes}, op.total_order ? 1 : 0,
        op.exponent_bits, op.mantissa_bits})
    key = key << 8 | field;
  return key;
}

Term Terms::Intern(Node node) {
  const auto [place, is_new] = numbers_.try_emplace(
      Key(node.kind, node.type, node.key, node.operands), size());
  if (is_new) {
    for (const Term operand : node.operands)
      node.depth = std::max(node.depth, nodes_[operand].depth);
    nodes_.push_back(std::move(node));
  }
  return place->second;
}

Term Terms::Constant(ElementType type, uint64_t bits) {
  bits &= AllBits(type);
  const Int rank = RankOf(type, bits);
  return Intern({Kind::kConstant, type, bits, {}, {rank, rank}});
}

Term Terms::Number(ElementType type, double value) {
  return Constant(type, Literal::Scalar(type, value).GetBits(0));
}

Term Terms::Variable(ElementType type, Interval ranks) {
  if (ranks.count() == 1) return Constant(type, BitsOfRank(type, ranks.low));
  return Intern(
      {Kind::kVariable, type, static_cast<uint64_t>(size()), {}, ranks});
}

Term Terms::Bound(int depth, int64_t count) {
  const auto [place, is_new] = bound_.try_emplace({depth, count});
  if (is_new) {
    place->second = Variable(ElementType::kS64, {0, count - 1});
    if (count > 1) nodes_[place->second].depth = depth;
  }
  return place->second;
}

Term Terms::Call(uint64_t function, ElementType type, TermList arguments,
                 std::optional<Interval> ranks, int depth) {
  return Intern({.kind = Kind::kCall,
                 .type = type,
                 .key = function,
                 .operands = std::move(arguments),
                 .ranks = ranks.value_or(AllRanks(type)),
                 .depth = depth});
}

Term Terms::Choice(Freedom freedom, Term picked, Term any) {
  const ElementType type = nodes_[picked].type;
  return Intern({Kind::kChoice,
                 type,
                 static_cast<uint64_t>(freedom),
                 {picked, any},
                 AllRanks(type)});
}

Term Terms::WithOperands(Term term, TermList operands) {
  const Node& node = nodes_[term];
  if (operands == node.operands) return term;
  if (node.kernel != nullptr) return Apply(*node.kernel, std::move(operands));
  Node copy = node;
  copy.operands = std::move(operands);
  return Intern(std::move(copy));
}

Term Terms::Apply(Opcode opcode, TermList operands) {
  const ElementType type = nodes_[operands.back()].type;
  const ops::Scalar op = ScalarOf(opcode, type, type, operands.size());
  return Apply(op, std::move(operands));
}

Term Terms::Convert(Term x, ElementType type) {
  return Apply(ops::ConversionOf(nodes_[x].type, type), {x});
}

Term Terms::Compare(uint8_t outcomes, Term x, Term y, bool total_order) {
  ops::Scalar op = ScalarOf(kCompare, nodes_[x].type, kPred, 2);
  op.outcomes = outcomes;
  op.total_order = total_order && IsFloat(op.from);
  return Apply(op, {x, y});
}

const fast::Kernel& Terms::KernelOf(const ops::Scalar& op) {
  const auto [place, is_new] = kernels_.try_emplace(KeyOf(op));
  if (is_new) place->second = fast::KernelOf(op, fast::WidestVectorUnit());
  return place->second;
}

Term Terms::Fold(const ops::Scalar& op, const TermList& operands) {
  alignas(8) char carriers[4][8] = {};
  std::array<const void*, 3> in = {};
  for (size_t k = 0; k < operands.size(); ++k) {
    Store(nodes_[operands[k]].type, nodes_[operands[k]].key, carriers[k], 0);
    in[k] = carriers[k];
  }
  KernelOf(op)(in.data(), carriers[3], 1);
  return Constant(op.to, Load(op.to, carriers[3], 0));
}

Term Terms::Apply(const ops::Scalar& op, TermList operands) {
  const auto is_constant = [&](Term x) { return nodes_[x].is_constant(); };
  if (std::ranges::all_of(operands, is_constant)) return Fold(op, operands);
  const Opcode opcode = op.row->opcode;
  if ((IsCommutative(opcode) ||
       (opcode == kCompare && op.outcomes == kEqual)) &&
      std::pair(is_constant(operands[0]), operands[0]) >
          std::pair(is_constant(operands[1]), operands[1]))
    std::swap(operands[0], operands[1]);
  if (const std::optional<Term> simpler = Simplify(op, operands))
    return *simpler;

  Node node = {Kind::kScalar, op.to, KeyOf(op), std::move(operands),
               AllRanks(op.to)};
  node.kernel = &KernelOf(op);
  if (const std::optional<Interval> exact = ExactRanks(op, node.operands);
      exact && node.ranks.Holds(*exact)) {
    if (exact->count() == 1)
      return Constant(op.to, BitsOfRank(op.to, exact->low));
    node.ranks = *exact;
    node.may_wrap = false;
  }
  return Intern(std::move(node));
}

std::optional<Term> Terms::Simplify(const ops::Scalar& op,
                                    const TermList& operands) {
  const Opcode opcode = op.row->opcode;
  const Term x = operands[0];
  const Term y = operands.back();
  const Node& first = nodes_[x];
  const bool is_plain = !IsFloat(op.from) || IsIeee(op.from);
  switch (opcode) {
    case kCompare:
      return SimplifyComparison(op, x, y);
    case kSelect:
      return SimplifySelect(x, operands[1], y);
    case kClamp:
      if (!is_plain) return std::nullopt;
      return Apply(kMinimum, {Apply(kMaximum, {x, operands[1]}), y});
    case kConvert:
      if (op.from == op.to) return x;
      if (op.from == kPred)
        return Select(x, Fold(op, {Bool(true)}), Fold(op, {Bool(false)}));
      if (op.to == kPred && is_plain)
        return Not(Equal(x, Constant(op.from, 0)));
      return std::nullopt;
    case kBitcastConvert:
      if (op.from == op.to) return x;
      return std::nullopt;
    case kNot:
    case kNegate:
      if (is_plain && first.Is(opcode)) return first.operands[0];
      return std::nullopt;
    default:
      break;
  }
  if (operands.size() != 2) return std::nullopt;
  if (!IsFloat(op.from)) return SimplifyIntegers(opcode, x, y);
  return is_plain ? SimplifyFloats(opcode, x, y) : std::nullopt;
}

// Arithmetic gives one NaN, so the sign of an operand that is NaN is lost.
std::optional<Term> Terms::SimplifyFloats(Opcode opcode, Term x, Term y) {
  const Node& a = nodes_[x];
  const Node& b = nodes_[y];
  if (opcode == kSubtract) return Apply(kAdd, {x, Apply(kNegate, {y})});
  if (opcode != kMultiply && opcode != kDivide) return std::nullopt;
  if (a.Is(kNegate) && b.Is(kNegate))
    return Apply(opcode, {a.operands[0], b.operands[0]});
  const std::optional<uint64_t> factor = ExactReciprocal(b);
  if (opcode == kDivide && factor)
    return Apply(kMultiply, {x, Constant(b.type, *factor)});
  return std::nullopt;
}

std::optional<Term> Terms::SimplifyComparison(const ops::Scalar& op, Term x,
                                              Term y) {
  const bool total = op.total_order;
  const uint8_t outcomes = op.outcomes;
  if (total && !IsFloat(op.from)) return Compare(outcomes, x, y);
  if ((outcomes & kUnordered) != 0) return Not(Compare(kEqual, x, y, total));
  if ((outcomes & kGreater) != 0)
    return Compare(kLess | (outcomes & kEqual), y, x, total);
  if (IsFloat(op.from) && !total) return std::nullopt;
  if (outcomes == (kLess | kEqual)) return Not(Compare(kLess, y, x, total));
  if (x == y) return Bool(outcomes == kEqual);
  const Interval& a = nodes_[x].ranks;
  const Interval& b = nodes_[y].ranks;
  if (outcomes == kEqual) {
    if (a.high < b.low || b.high < a.low) return Bool(false);
    if (op.from == kPred) return Not(Apply(kXor, {x, y}));
  } else if (op.from == kPred) {
    return And(Not(x), y);
  } else if (!IsFloat(op.from) && (a.high < b.low || a.low >= b.high)) {
    return Bool(a.high < b.low);
  }
  return std::nullopt;
}

std::optional<Term> Terms::SimplifySelect(Term p, Term x, Term y) {
  const Node& choice = nodes_[p];
  if (choice.is_constant()) return choice.key != 0 ? x : y;
  if (x == y) return x;
  if (choice.Is(kNot)) return Select(choice.operands[0], y, x);
  if (nodes_[x].type == kPred) return Or(And(p, x), And(Not(p), y));
  if (nodes_[x].Is(kSelect) && nodes_[x].operands[0] == p)
    return Select(p, nodes_[x].operands[1], y);
  if (nodes_[y].Is(kSelect) && nodes_[y].operands[0] == p)
    return Select(p, x, nodes_[y].operands[2]);
  return std::nullopt;
}

// Of a commutative op, a constant is the second operand.
std::optional<Term> Terms::SimplifyIntegers(Opcode opcode, Term x, Term y) {
  const Node& a = nodes_[x];
  const Node& b = nodes_[y];
  const ElementType type = a.type;
  if (type == kPred && (opcode == kAdd || opcode == kMaximum)) return Or(x, y);
  if (type == kPred && (opcode == kMultiply || opcode == kMinimum))
    return And(x, y);
  const bool is_zero = Is(y, 0);
  const bool is_one = b.is_constant() && b.ranks.low == 1;
  const bool is_full = Is(y, AllBits(type));
  switch (opcode) {
    case kSubtract:
      if (x == y) return Constant(type, 0);
      if (b.is_constant()) return Apply(kAdd, {x, Constant(type, -b.key)});
      return std::nullopt;
    case kAdd:
    case kShiftLeft:
    case kShiftRightLogical:
    case kShiftRightArithmetic:
      if (is_zero) return x;
      break;
    case kMultiply:
      if (is_zero) return y;
      [[fallthrough]];
    case kDivide:
      if (is_one) return x;
      break;
    case kAnd:
    case kOr:
      if (is_zero || is_full) return is_zero == (opcode == kAnd) ? y : x;
      if (x == y) return x;
      break;
    case kXor:
      if (is_zero || is_full) return is_zero ? x : Not(x);
      if (x == y) return Constant(type, 0);
      break;
    case kMaximum:
    case kMinimum:
      if (x == y || a.ranks.high <= b.ranks.low)
        return opcode == kMinimum ? x : y;
      if (b.ranks.high <= a.ranks.low) return opcode == kMinimum ? y : x;
      break;
    default:
      break;
  }
  const bool associates = opcode == kAdd || opcode == kMultiply ||
                          opcode == kAnd || opcode == kOr || opcode == kXor;
  if (associates && b.is_constant() && a.Is(opcode) &&
      nodes_[a.operands[1]].is_constant())
    return Apply(opcode, {a.operands[0], Apply(opcode, {a.operands[1], y})});
  return std::nullopt;
}

// What the op gives before it is wrapped, where that is easy to bound.
std::optional<Interval> Terms::ExactRanks(const ops::Scalar& op,
                                          const TermList& operands) const {
  const Interval& x = nodes_[operands[operands.size() == 3 ? 1 : 0]].ranks;
  const Interval& y = nodes_[operands.back()].ranks;
  if (op.row->opcode == kSelect)
    return Interval{std::min(x.low, y.low), std::max(x.high, y.high)};
  if (!IsInteger(op.from) || !IsInteger(op.to)) return std::nullopt;
  const bool is_shift = y.count() == 1 && y.low >= 0 && y.low < op.bits;
  const bool is_divisor = y.count() == 1 && y.low > 0;
  switch (op.row->opcode) {
    case kConvert:
    case kBitcastConvert:
      return x;
    case kAdd:
      return Interval{x.low + y.low, x.high + y.high};
    case kSubtract:
      return Interval{x.low - y.high, x.high - y.low};
    case kNegate:
      return Interval{-x.high, -x.low};
    case kAbs:
      return Interval{0, std::max(-x.low, x.high)};
    case kSign:
      return Interval{-1, 1};
    case kMultiply:
      return ProductOf(x, y);
    case kDivide:
      if (!is_divisor) return std::nullopt;
      return Interval{x.low / y.low, x.high / y.low};
    case kRemainder:
      if (!is_divisor) return std::nullopt;
      return Interval{x.low < 0 ? 1 - y.low : 0,
                      std::clamp<Int>(x.high, 0, y.low - 1)};
    case kMaximum:
      return Interval{std::max(x.low, y.low), std::max(x.high, y.high)};
    case kMinimum:
      return Interval{std::min(x.low, y.low), std::min(x.high, y.high)};
    case kAnd:
      if (x.low < 0 && y.low < 0) return std::nullopt;
      return Interval{0, x.low < 0   ? y.high
                         : y.low < 0 ? x.high
                                     : std::min(x.high, y.high)};
    case kOr:
    case kXor:
      if (x.low < 0 || y.low < 0) return std::nullopt;
      return Interval{0, OnesThrough(std::max(x.high, y.high))};
    case kShiftLeft:
      if (!is_shift) return std::nullopt;
      return ProductOf(x, {Int{1} << y.low, Int{1} << y.low});
    case kShiftRightLogical:
      if (!is_shift) return std::nullopt;
      if (x.low < 0) return Interval{0, Int{AllBits(op.to)} >> y.low};
      return Interval{x.low >> y.low, x.high >> y.low};
    case kShiftRightArithmetic:
      if (!is_shift || !IsSigned(op.to)) return std::nullopt;
      return Interval{x.low >> y.low, x.high >> y.low};
    case kPopcnt:
    case kCountLeadingZeros:
      return Interval{0, op.bits};
    default:
      return std::nullopt;
  }
}

}  // namespace hlocheck::solver
