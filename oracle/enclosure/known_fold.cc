// Folds whose combiner is one op with known laws: a formula covers every order.
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <numeric>
#include <vector>

#include "hlo/literal.h"
#include "hlo/module.h"
#include "hlo/number_format.h"
#include "interpreter/ops/op.h"
#include "interpreter/ops/window.h"
#include "oracle/enclosure/enclosure.h"
#include "oracle/enclosure/fold.h"
#include "oracle/enclosure/ops.h"
#include "oracle/enclosure/relaxations.h"

namespace hlocheck {
namespace {

using enum Opcode;

// A compiler that splits a fold uses the init once more for each part, and may
// pad with it: twice for each element of a window or a list, and this often for
// the padding of XLA's trees, which are 32 wide.
constexpr double kPaddingUses = 64;

// Visits each target's start, then its sources.
template <typename Visitor>
void ForEachTerm(const Fold& fold, Visitor visit) {
  for (int64_t target = 0; target < fold.target_count(); ++target)
    visit(target, fold.starts[0], target);
  fold.for_each_contribution([&](int64_t target, int64_t source) {
    visit(target, fold.sources[0], source);
  });
}

// Two orders of summing n terms differ by at most n roundings of their size.
// With `any_order`, even where rounding is not relaxed.
void BoundSum(const EnclosedOp& op, const Fold& fold, bool any_order,
              Enclosure& result) {
  struct Terms {
    double count = -1;
    double size = 0;
    double radius = 0;
  };
  std::vector<Terms> sums(fold.target_count());
  ForEachTerm(fold, [&](int64_t target, const Enclosure& array, int64_t i) {
    sums[target].count += 1;
    sums[target].size += MagnitudeAt(array.center(), i);
    sums[target].radius += array.radius(i);
  });
  const FloatFormat& format = FormatOf(result.center().type());
  const bool rounds = any_order || op.relaxations().rounds;
  for (int64_t target = 0; target < fold.target_count(); ++target) {
    const auto [count, size, spread] = sums[target];
    if (spread == 0 &&
        (!(op.rounds || any_order) || !IsFiniteAt(result.center(), target)))
      continue;
    const double radius =
        spread +
        (rounds ? std::expm1(count * format.epsilon) : 0) * (size + spread);
    result.Widen(target,
                 MagnitudeAt(result.center(), target) + radius <= format.max
                     ? radius
                     : kOpen);
  }
}

// A term moves a maximum or a minimum by as much as it reaches past it.
void BoundExtreme(const Fold& fold, Enclosure& result) {
  ForEachTerm(fold, [&](int64_t target, const Enclosure& array, int64_t i) {
    const double radius = array.radius(i);
    if (radius > 0)
      result.Widen(target, radius == kOpen
                               ? kOpen
                               : radius - Distance(result.center(), target,
                                                   array.center(), i));
  });
}

void OpenWhereATermIsInexact(const Fold& fold, Enclosure& result) {
  ForEachTerm(fold, [&](int64_t target, const Enclosure& array, int64_t i) {
    if (array.radius(i) > 0) result.Widen(target, kOpen);
  });
}

// A scatter that keeps the last update, which may be any of them.
void BoundOverwrite(const EnclosedOp& op, const Fold& fold, Enclosure& result) {
  const Enclosure& updates = fold.sources[0];
  std::vector<bool> updated(fold.target_count());
  std::vector<int64_t> targets, overwritten;
  fold.for_each_contribution([&](int64_t target, int64_t source) {
    updated[target] = true;
    result.Widen(target, updates.radius(source));
    if (!op.unspecified ||
        SameElement(result.center(), target, updates.center(), source))
      return;
    targets.push_back(target);
    overwritten.push_back(source);
  });
  for (int64_t target = 0; target < fold.target_count(); ++target) {
    if (!updated[target]) result.Widen(target, fold.starts[0].radius(target));
  }
  result.AllowAlso(targets, updates.Take(overwritten));
}

// A single source needs no combining, so the init may go unused.
void AllowLoneSources(const Fold& fold, Enclosure& result) {
  std::vector<bool> has_one(fold.target_count()), has_more(fold.target_count());
  fold.for_each_contribution([&](int64_t target, int64_t) {
    has_more[target] = has_one[target];
    has_one[target] = true;
  });
  if (has_one == has_more) return;
  std::vector<int64_t> targets, sources;
  fold.for_each_contribution([&](int64_t target, int64_t source) {
    if (has_more[target] || Distance(result.center(), target,
                                     fold.sources[0].center(), source) == 0)
      return;
    targets.push_back(target);
    sources.push_back(source);
  });
  result.AllowAlso(targets, fold.sources[0].Take(sources));
}

// Whether using the init once more changes the result.
bool HasOddInit(const Fold& fold) {
  const Literal& init = fold.starts[0].center();
  const Opcode opcode = fold.combiner.root()->opcode();
  const bool accumulates =
      opcode == kXor || (init.type() != ElementType::kPred &&
                         (opcode == kAdd || opcode == kMultiply));
  if (init.size() == 0 || !accumulates) return false;
  const std::complex<double> value = init.GetComplex(0);
  return value != 0.0 && !(opcode == kMultiply && value == 1.0) &&
         IsFiniteAt(init, 0);
}

double MostUsesOfInit(const EnclosedOp& op, const Fold& fold) {
  double terms =
      static_cast<double>(fold.sources[0].size()) / fold.target_count();
  if (!op.attributes().window.empty())
    terms = ops::Count(
        Shape(ElementType::kPred, ops::WindowSizes(op.attributes().window)));
  return 2 * terms + kPaddingUses;
}

// The sum with the init used not at all, or up to `uses` times more.
void AllowMultiplesOfInit(const Enclosure& init, double uses,
                          Enclosure& result) {
  const Enclosure once = result;
  const ElementType type = once.center().type();
  if (IsInteger(type)) {
    const int bits = BitWidth(type);
    const int64_t step = WrapSigned(init.center().GetBits(0), bits);
    const double reach = uses * std::abs(static_cast<double>(step));
    for (int64_t i = 0; i < result.size(); ++i) {
      const double center = once.center().GetDouble(i);
      const bool wraps =
          center - reach < static_cast<double>(MinInteger(type)) ||
          center + reach > static_cast<double>(MaxInteger(type));
      result.Widen(i, wraps ? kOpen : once.radius(i) + reach);
    }
    result.Restrict([=](int64_t i, const Enclosure& other) {
      if (once.radius(i) + other.radius(i) > 0 || other.center().type() != type)
        return true;
      const __int128 apart = WrapSigned(
          other.center().GetBits(i) - once.center().GetBits(i), bits);
      // Multiples that wrap reach whatever has the step's trailing zeros.
      if (reach >= std::ldexp(1, bits - 1))
        return apart % (__int128{1}
                        << std::countr_zero(static_cast<uint64_t>(step))) ==
               0;
      const auto steps = apart / step;
      return apart % step == 0 && steps >= -1 &&
             static_cast<double>(steps) <= uses;
    });
    return;
  }
  const std::complex<double> step = init.center().GetComplex(0);
  const FloatFormat& format = FormatOf(type);
  // How far the sum with k more uses may be from where it should be.
  const auto error = [=, step_radius = init.radius(0)](int64_t i, double k) {
    return once.radius(i) + k * step_radius +
           std::expm1(uses * format.epsilon) *
               (MagnitudeAt(once.center(), i) + once.radius(i) +
                k * std::abs(step));
  };
  for (int64_t i = 0; i < result.size(); ++i) {
    const double radius = uses * std::abs(step) + error(i, uses);
    if (IsFiniteAt(once.center(), i))
      result.Widen(i, MagnitudeAt(once.center(), i) + radius <= format.max
                          ? radius
                          : kOpen);
  }
  result.Restrict([=](int64_t i, const Enclosure& other) {
    if (!IsFiniteAt(once.center(), i) || !IsFiniteAt(other.center(), i))
      return true;
    const std::complex<double> apart =
        other.center().GetComplex(i) - once.center().GetComplex(i);
    const double k = std::clamp(std::round((apart / step).real()), -1.0, uses);
    return !(std::abs(apart - k * step) >
             error(i, std::abs(k)) + other.radius(i));
  });
}

// The product of integers with the init used not at all, or up to `uses` times
// more.
void AllowPowersOfInit(const Literal& init, double uses, Enclosure& result) {
  const Enclosure once = result;
  result = result.Opened();
  result.Restrict([=](int64_t i, const Enclosure& other) {
    if (once.radius(i) + other.radius(i) > 0 ||
        other.center().type() != init.type())
      return true;
    const int bits = BitWidth(init.type());

    const uint64_t wanted = other.center().GetBits(i);
    uint64_t product = once.center().GetBits(i);
    if (WrapUnsigned(wanted * init.GetBits(0), bits) == product) return true;
    for (int64_t k = 0; static_cast<double>(k) < uses && product != wanted; ++k)
      product = WrapUnsigned(product * init.GetBits(0), bits);
    return product == wanted;
  });
}

void AllowOtherUsesOfInit(const EnclosedOp& op, const Fold& fold,
                          Enclosure& result) {
  const Enclosure& init = fold.starts[0];
  const Opcode opcode = fold.combiner.root()->opcode();
  if (opcode == kAdd)
    return AllowMultiplesOfInit(init, MostUsesOfInit(op, fold), result);
  if (opcode == kMultiply)
    return AllowPowersOfInit(init.center().At(0), MostUsesOfInit(op, fold),
                             result);
  std::vector<int64_t> targets(result.size());
  std::iota(targets.begin(), targets.end(), 0);
  Literal flipped = result.center();
  for (const int64_t i : targets)
    flipped.SetBits(i, flipped.GetBits(i) ^ init.center().GetBits(0));
  result.AllowAlso(targets, Enclosure(flipped));
}

}  // namespace

bool CombinesItsParameters(const Instruction& root) {
  return IsCommutative(root.opcode()) && root.operand(0) != root.operand(1) &&
         root.operand(0)->opcode() == kParameter &&
         root.operand(1)->opcode() == kParameter;
}

bool BoundKnownFold(const EnclosedOp& op, const Fold& fold, Enclosure& result) {
  const Instruction& root = *fold.combiner.root();
  const ElementType type = result.center().type();
  if (root.type() != type) return false;
  if (root.opcode() == kParameter && root.attributes().index == 1 &&
      !fold.starts_with_init) {
    BoundOverwrite(op, fold, result);
    return true;
  }
  const bool is_extreme =
      root.opcode() == kMaximum || root.opcode() == kMinimum;
  const bool is_float_sum = root.opcode() == kAdd && IsInexact(type);
  if (!CombinesItsParameters(root) || root.opcode() == kMulhi) return false;
  if (IsInexact(type) && !is_float_sum && !(is_extreme && IsFloat(type)))
    return false;

  const Relaxations& relaxations = op.relaxations();
  const bool init_is_free = op.unspecified && fold.starts_with_init;
  const bool has_odd_init = init_is_free && HasOddInit(fold);
  if (op.rounds || has_odd_init || !AllExact(fold.starts) ||
      !AllExact(fold.sources)) {
    if (is_float_sum) {
      BoundSum(op, fold, /*any_order=*/has_odd_init, result);
    } else if (is_extreme) {
      BoundExtreme(fold, result);
    } else {
      OpenWhereATermIsInexact(fold, result);
    }
  }
  if (relaxations.special_values && is_float_sum) AllowSpecialValues(result);
  if (has_odd_init) AllowOtherUsesOfInit(op, fold, result);
  const bool has_many_each =
      op.opcode() == kReduce && fold.sources[0].size() > fold.target_count();
  if (init_is_free && relaxations.unused_init && !has_many_each)
    AllowLoneSources(fold, result);
  return true;
}

}  // namespace hlocheck
