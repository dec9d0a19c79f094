// Scalar ops on integers as numbers, where dividing by a constant is linear,
// and on floats as real numbers.
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "absl/log/log.h"
#include "absl/numeric/int128.h"
#include "absl/strings/str_cat.h"
#include "oracle/solver/theories.h"
#include "oracle/solver/values.h"
#include "z3++.h"

namespace hlocheck::solver {
namespace {

using enum Opcode;
using z3::expr;

// Ones that are all next to each other.
bool IsRun(uint64_t bits) {
  const uint64_t low = bits >> std::countr_zero(bits) % 64;
  return bits != 0 && (low & (low + 1)) == 0;
}

bool IsNotFinite(const Node& node) {
  return node.is_constant() && !std::isfinite(NumberOf(node.type, node.key));
}

// The number of a type that has the same low bits.
expr Wrapped(const expr& x, const Interval& all) {
  const expr least = IntegerConstant(x.ctx(), all.low);
  return z3::mod(x - least, IntegerConstant(x.ctx(), all.count())) + least;
}

expr OnIntegers(const Terms& terms, const Node& node, const expr& x,
                const expr& y) {
  const ops::Scalar& op = *node.kernel;
  const Node& first = terms[node.operands.front()];
  const Node& last = terms[node.operands.back()];
  const auto number = [&](Int value) {
    return IntegerConstant(x.ctx(), value);
  };
  const auto wrapped = [&](const expr& exact) {
    return node.may_wrap ? Wrapped(exact, AllRanks(op.to)) : exact;
  };
  const Int size = AllRanks(op.from).count();
  // The operand's bits as a number without a sign, and with one.
  const auto as_unsigned = [&] {
    return first.ranks.low < 0 ? z3::ite(x < 0, x + number(size), x) : x;
  };
  const auto as_signed = [&] {
    return first.ranks.high < size / 2
               ? x
               : z3::ite(x < number(size / 2), x, x - number(size));
  };
  // Z3 rounds a quotient by a positive number down.
  const auto quotient = [&] {
    const expr divisor =
        number(last.ranks.low < 0 ? -last.ranks.low : last.ranks.low);
    const expr truncated = first.ranks.low < 0
                               ? z3::ite(x < 0, -(-x / divisor), x / divisor)
                               : x / divisor;
    return last.ranks.low < 0 ? -truncated : truncated;
  };
  const auto power = [&] { return number(Int{1} << last.key); };
  switch (node.opcode()) {
    case kAdd:
      return wrapped(x + y);
    case kSubtract:
      return wrapped(x - y);
    case kMultiply:
      return wrapped(x * y);
    case kDivide:
      return wrapped(quotient());
    case kRemainder:
      return x - y * quotient();
    case kMulhi:
      return x * y / number(size);
    case kNegate:
      return wrapped(-x);
    case kAbs:
      return wrapped(z3::abs(x));
    case kNot:
      return number(IsSigned(op.to) ? -1 : size - 1) - x;
    case kAnd: {
      const Int lowest = Int{1} << std::countr_zero(last.key);
      const Int beyond = Int{1} << std::bit_width(last.key);
      return wrapped(z3::mod(x / number(lowest), number(beyond / lowest)) *
                     number(lowest));
    }
    case kShiftLeft:
      return wrapped(x * power());
    case kShiftRightLogical:
      return wrapped(as_unsigned() / power());
    case kShiftRightArithmetic:
      return wrapped(as_signed() / power());
    case kConvert:
    case kBitcastConvert:
      return IsFloat(op.to) ? z3::to_real(x) : wrapped(x);
    default:
      LOG(FATAL) << "no form for " << Name(node.opcode());
  }
}

expr OnReals(const Node& node, const expr& x, const expr& y) {
  switch (node.opcode()) {
    case kAdd:
      return x + y;
    case kSubtract:
      return x - y;
    case kMultiply:
      return x * y;
    case kDivide: {
      // Nothing is known of 1 / y, unless y is a number other than zero.
      if (y.is_numeral() && !(y == 0).simplify().is_true()) return x / y;
      const z3::sort real = x.get_sort();
      return x * x.ctx().function("reciprocal", real, real)(y);
    }
    case kNegate:
      return -x;
    case kAbs:
      return z3::abs(x);
    case kConvert:
      return x;
    default:
      LOG(FATAL) << "no form for " << Name(node.opcode());
  }
}

}  // namespace

expr IntegerConstant(z3::context& context, Int value) {
  return context.int_val(absl::StrCat(absl::int128(value)).c_str());
}

expr RealConstant(z3::context& context, double value) {
  if (!std::isfinite(value))
    return context.real_const(absl::StrCat(value).c_str());
  return expr(context, Z3_mk_fpa_to_real(context, context.fpa_val(value)))
      .simplify();
}

bool HasArithmeticForm(const Terms& terms, const Node& node, bool with_reals) {
  const ops::Scalar& op = *node.kernel;
  const Node& first = terms[node.operands.front()];
  const Node& last = terms[node.operands.back()];
  const bool on_reals = with_reals && IsFloat(op.from) && IsFloat(op.to) &&
                        !IsNotFinite(first) && !IsNotFinite(last);
  const bool on_integers = IsInteger(op.from) && IsInteger(op.to);
  const bool by_constant = on_integers && last.is_constant();
  switch (node.opcode()) {
    case kCompare:
      return !IsFloat(op.from) || with_reals ||
             (op.total_order &&
              (op.outcomes == ops::kEqual || IsIeee(op.from)));
    case kMaximum:
    case kMinimum:
      return on_integers || with_reals;
    case kConvert:
      return on_integers || on_reals ||
             (with_reals && IsInteger(op.from) && IsFloat(op.to));
    case kAdd:
    case kSubtract:
    case kNegate:
    case kAbs:
      return on_integers || on_reals;
    case kMultiply:
      return by_constant || on_reals;
    case kDivide:
      return (by_constant && last.key != 0) || on_reals;
    case kRemainder:
    case kMulhi:
      return by_constant && last.key != 0;
    case kNot:
    case kBitcastConvert:
      return on_integers;
    case kAnd:
      return by_constant && IsRun(last.key);
    case kShiftLeft:
    case kShiftRightLogical:
    case kShiftRightArithmetic:
      return by_constant && Interval{0, op.bits - 1}.Holds(last.ranks.low);
    default:
      return false;
  }
}

expr ArithmeticForm(const Terms& terms, const Node& node,
                    const Exprs& operands) {
  const ops::Scalar& op = *node.kernel;
  const expr& x = operands.front();
  const expr& y = operands.back();
  if (node.Is(kCompare)) {
    return op.outcomes == ops::kEqual  ? x == y
           : op.outcomes == ops::kLess ? x < y
                                       : x <= y;
  }
  if (node.Is(kMaximum) || node.Is(kMinimum)) {
    const Node& last = terms[node.operands.back()];
    const double identity = node.Is(kMaximum) ? -INFINITY : INFINITY;
    if (last.is_constant() && NumberOf(last.type, last.key) == identity)
      return x;
    return node.Is(kMaximum) ? z3::max(x, y) : z3::min(x, y);
  }
  return IsFloat(op.from) ? OnReals(node, x, y) : OnIntegers(terms, node, x, y);
}

}  // namespace hlocheck::solver
