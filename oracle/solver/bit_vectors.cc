// Scalar ops on the bits of their operands.
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/log/log.h"
#include "hlo/number_format.h"
#include "oracle/solver/theories.h"
#include "oracle/solver/values.h"
#include "z3++.h"

namespace hlocheck::solver {
namespace {

using enum Opcode;
using z3::expr;

unsigned Width(const expr& x) { return x.get_sort().bv_size(); }
expr Like(const expr& x, uint64_t bits) {
  return x.ctx().bv_val(WrapUnsigned(bits, Width(x)), Width(x));
}
expr Checked(z3::context& context, Z3_ast made) {
  context.check_error();
  return {context, made};
}

expr Resized(const expr& x, unsigned width, bool is_signed) {
  if (width <= Width(x)) return x.extract(width - 1, 0);
  return is_signed ? z3::sext(x, width - Width(x))
                   : z3::zext(x, width - Width(x));
}

expr Less(const expr& x, const expr& y, bool is_signed) {
  return is_signed ? z3::slt(x, y) : z3::ult(x, y);
}

// A tree of narrow sums, which is far easier on the solver than a chain.
expr CountOnes(const expr& x) {
  const unsigned width = Width(x);
  if (width == 1) return x;
  return z3::zext(CountOnes(x.extract(width - 1, width / 2)), 1) +
         z3::zext(CountOnes(x.extract(width / 2 - 1, 0)), 1);
}

expr OnIntegers(const ops::Scalar& op, const expr& x, const expr& y) {
  const bool is_signed = IsSigned(op.from);
  const unsigned width = Width(x);
  const expr zero = Like(x, 0);
  switch (op.row->opcode) {
    case kAdd:
      return x + y;
    case kSubtract:
      return x - y;
    case kMultiply:
      return x * y;
    case kDivide:
      return z3::ite(y == zero, ~zero, is_signed ? x / y : z3::udiv(x, y));
    case kRemainder:
      return z3::ite(y == zero, x, is_signed ? z3::srem(x, y) : z3::urem(x, y));
    case kMulhi:
      return (Resized(x, 2 * width, is_signed) *
              Resized(y, 2 * width, is_signed))
          .extract(2 * width - 1, width);
    case kNegate:
      return -x;
    case kAbs:
      return z3::ite(z3::slt(x, zero), -x, x);
    case kSign:
      return z3::ite(z3::slt(x, zero), ~zero,
                     z3::ite(x == zero, x, Like(x, 1)));
    case kMaximum:
      return z3::ite(Less(x, y, is_signed), y, x);
    case kMinimum:
      return z3::ite(Less(x, y, is_signed), x, y);
    case kCompare:
      return op.outcomes == ops::kEqual ? x == y : Less(x, y, is_signed);
    case kAnd:
      return x & y;
    case kOr:
      return x | y;
    case kXor:
      return x ^ y;
    case kNot:
      return ~x;
    case kShiftLeft:
      return z3::shl(x, y);
    case kShiftRightLogical:
      return z3::lshr(x, y);
    case kShiftRightArithmetic:
      return z3::ashr(x, y);
    case kPopcnt:
      return Resized(CountOnes(x), width, false);
    case kCountLeadingZeros: {
      expr count = Like(x, width);
      for (unsigned bit = 0; bit < width; ++bit)
        count =
            z3::ite(x.extract(bit, bit) == 1, Like(x, width - 1 - bit), count);
      return count;
    }
    case kConvert:
      return Resized(x, op.bits, is_signed);
    default:
      LOG(FATAL) << "no form for " << Name(op.row->opcode);
  }
}

// The bits of an IEEE float.
struct Float {
  expr Of(double x) const { return Like(bits, BitsOfFloat(type, x)); }
  expr Magnitude() const { return bits & ~Of(-0.0); }
  expr IsNan() const { return z3::ugt(Magnitude(), Of(INFINITY)); }
  expr IsZero() const { return Magnitude() == Of(0); }
  expr Key() const { return SignedKey(type, bits); }

  ElementType type;
  expr bits;
};

z3::sort SortOf(z3::context& context, ElementType type) {
  const FloatFormat& format = FormatOf(type);
  return context.fpa_sort(format.exponent_bits, format.mantissa_bits + 1);
}

expr Decoded(const Float& x) {
  return x.bits.mk_from_ieee_bv(SortOf(x.bits.ctx(), x.type));
}

// Arithmetic gives one NaN.
expr Encoded(const expr& number, ElementType type) {
  const Float result = {type, number.mk_to_ieee_bv()};
  return z3::ite(number.mk_is_nan(), result.Of(NAN), result.bits);
}

expr NearestEven(z3::context& context) {
  return Checked(context, Z3_mk_fpa_rne(context));
}

expr Rounded(const expr& number, ElementType type) {
  z3::context& context = number.ctx();
  const expr mode = NearestEven(context);
  const z3::sort sort = SortOf(context, type);
  return Checked(context, Z3_mk_fpa_to_fp_float(context, mode, number, sort));
}

// It keeps its sign and the top of its payload, and stays a NaN. The processor,
// which converts to and from f64, also makes it quiet.
expr ConvertedNan(const Float& x, ElementType to) {
  const unsigned had = FormatOf(x.type).mantissa_bits;
  const unsigned has = FormatOf(to).mantissa_bits;
  z3::context& context = x.bits.ctx();
  const expr padded =
      z3::concat(x.bits.extract(had - 1, 0), context.bv_val(0, has));
  const expr kept = padded.extract(had + has - 1, had);
  const expr quiet = Like(kept, uint64_t{1} << (has - 1));
  const expr payload = x.type == ElementType::kF64 || to == ElementType::kF64
                           ? kept | quiet
                           : z3::ite(kept == 0, quiet, kept);
  const unsigned top = Width(x.bits) - 1;
  return z3::concat(
      x.bits.extract(top, top),
      z3::concat(~context.bv_val(0, FormatOf(to).exponent_bits), payload));
}

expr Saturated(const Float& x, ElementType to) {
  z3::context& context = x.bits.ctx();
  const ElementType wide =
      x.type == ElementType::kF64 ? x.type : ElementType::kF32;
  const expr number = wide == x.type ? Decoded(x) : Rounded(Decoded(x), wide);
  const auto constant = [&](Int value) {
    return Decoded(
        {wide, context.bv_val(BitsOfFloat(wide, static_cast<double>(value)),
                              BitWidth(wide))});
  };
  const expr mode = Checked(context, Z3_mk_fpa_rtz(context));
  const expr whole =
      Checked(context, (IsSigned(to) ? Z3_mk_fpa_to_sbv : Z3_mk_fpa_to_ubv)(
                           context, mode, number, WidthOf(to)));
  const Interval all = AllRanks(to);
  return z3::ite(x.IsNan(), Like(whole, 0),
                 z3::ite(number <= constant(all.low), Like(whole, all.low),
                         z3::ite(number >= constant(all.high + 1),
                                 Like(whole, all.high), whole)));
}

expr FromInteger(const ops::Scalar& op, const expr& x) {
  z3::context& context = x.ctx();
  const expr mode = NearestEven(context);
  const z3::sort sort = SortOf(context, op.to);
  const expr wide = Resized(x, Width(x) + 1, IsSigned(op.from));
  return Checked(context, Z3_mk_fpa_to_fp_signed(context, mode, wide, sort))
      .mk_to_ieee_bv();
}

// f64 has over twice the bits of the narrower types, so for these ops rounding
// to it first changes nothing.
expr OnFloats(const ops::Scalar& op, const Float& x, const Float& y) {
  z3::context& context = x.bits.ctx();
  const auto arithmetic = [&](decltype(Z3_mk_fpa_add) make) {
    const expr mode = NearestEven(context);
    const expr a = Decoded(x);
    const expr b = Decoded(y);
    return Encoded(Checked(context, make(context, mode, a, b)), op.to);
  };
  const auto whole = [&](decltype(Z3_mk_fpa_rne) make_mode) {
    const expr mode = Checked(context, make_mode(context));
    const expr a = Decoded(x);
    return Encoded(
        Checked(context, Z3_mk_fpa_round_to_integral(context, mode, a)), op.to);
  };
  const expr is_unordered = x.IsNan() || y.IsNan();
  expr is_less = z3::slt(x.Key(), y.Key());
  switch (op.row->opcode) {
    case kNegate:
      return x.bits ^ x.Of(-0.0);
    case kAbs:
      return x.Magnitude();
    case kSign:
      return z3::ite(x.IsNan() || x.IsZero(), x.bits,
                     (x.bits & x.Of(-0.0)) | x.Of(1));
    case kIsFinite:
      return z3::ult(x.Magnitude(), x.Of(INFINITY));
    case kMaximum:
      return z3::ite(is_unordered, x.Of(NAN), z3::ite(is_less, y.bits, x.bits));
    case kMinimum:
      return z3::ite(is_unordered, x.Of(NAN), z3::ite(is_less, x.bits, y.bits));
    case kCompare: {
      if (op.total_order) return is_less;
      const expr is_equal = x.bits == y.bits || (x.IsZero() && y.IsZero());
      return !is_unordered &&
             (op.outcomes == ops::kEqual  ? is_equal
              : op.outcomes == ops::kLess ? is_less && !is_equal
                                          : is_less || is_equal);
    }
    case kAdd:
      return arithmetic(Z3_mk_fpa_add);
    case kSubtract:
      return arithmetic(Z3_mk_fpa_sub);
    case kMultiply:
      return arithmetic(Z3_mk_fpa_mul);
    case kDivide:
      return arithmetic(Z3_mk_fpa_div);
    case kFloor:
      return whole(Z3_mk_fpa_rtn);
    case kCeil:
      return whole(Z3_mk_fpa_rtp);
    case kRoundNearestEven:
      return whole(Z3_mk_fpa_rne);
    case kRoundNearestAfz:
      return whole(Z3_mk_fpa_rna);
    case kConvert:
      if (IsInteger(op.to)) return Saturated(x, op.to);
      return z3::ite(x.IsNan(), ConvertedNan(x, op.to),
                     Rounded(Decoded(x), op.to).mk_to_ieee_bv());
    default:
      LOG(FATAL) << "no form for " << Name(op.row->opcode);
  }
}

// Z3's arithmetic does not take the formats of 8 bits.
bool HasArithmetic(ElementType type) {
  return IsInteger(type) || (IsFloat(type) && BitWidth(type) >= 16);
}

}  // namespace

expr SignedKey(ElementType type, const expr& bits) {
  if (IsSigned(type)) return bits;
  if (!IsFloat(type)) return z3::zext(bits, 1);
  return z3::ite(z3::slt(bits, Like(bits, 0)),
                 bits ^ Like(bits, AllBits(type) >> 1), bits);
}

bool HasBitVectorForm(const Node& node, bool with_floats) {
  const ops::Scalar& op = *node.kernel;
  const bool rounds =
      with_floats && HasArithmetic(op.from) && HasArithmetic(op.to);
  switch (node.opcode()) {
    case kBitcastConvert:
      return op.from != ElementType::kPred && op.to != ElementType::kPred;
    case kConvert:
      return rounds || (IsInteger(op.from) && IsInteger(op.to));
    case kCompare:
      return !IsFloat(op.from) || IsIeee(op.from) ||
             (op.total_order && op.outcomes == ops::kEqual);
    case kNegate:
    case kAbs:
    case kSign:
    case kIsFinite:
    case kMaximum:
    case kMinimum:
      return !IsFloat(op.from) || IsIeee(op.from);
    case kAdd:
    case kSubtract:
    case kMultiply:
    case kDivide:
    case kFloor:
    case kCeil:
    case kRoundNearestEven:
    case kRoundNearestAfz:
      return rounds || IsInteger(op.from);
    case kRemainder:
    case kMulhi:
    case kAnd:
    case kOr:
    case kXor:
    case kNot:
    case kShiftLeft:
    case kShiftRightLogical:
    case kShiftRightArithmetic:
    case kPopcnt:
    case kCountLeadingZeros:
      return IsInteger(op.from);
    default:
      return false;
  }
}

expr BitVectorForm(const Node& node, const Exprs& operands) {
  const ops::Scalar& op = *node.kernel;
  const expr& x = operands.front();
  const expr& y = operands.back();
  if (node.Is(kBitcastConvert)) return x;
  if (op.total_order && op.outcomes == ops::kEqual) return x == y;
  if (IsFloat(op.from)) return OnFloats(op, {op.from, x}, {op.from, y});
  return IsFloat(op.to) ? FromInteger(op, x) : OnIntegers(op, x, y);
}

}  // namespace hlocheck::solver
