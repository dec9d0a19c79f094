// Folds whose combiner is one op with known laws: a formula covers every order.
#include <algorithm>
#include <cmath>

#include "hlo/number_format.h"
#include "oracle/enclosure/fold.h"

namespace hlocheck {
namespace {

using enum Opcode;

bool CombinesItsParameters(const Instruction& root) {
  return IsCommutative(root.opcode()) && root.operand(0) != root.operand(1) &&
         root.operand(0)->opcode() == kParameter &&
         root.operand(1)->opcode() == kParameter;
}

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
void BoundSum(const EnclosedOp& op, const Fold& fold, Enclosure& result) {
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
  for (int64_t target = 0; target < fold.target_count(); ++target) {
    const auto [count, size, spread] = sums[target];
    if (spread == 0 && (!op.rounds || !IsFiniteAt(result.center(), target)))
      continue;
    const double slack =
        op.relaxations().rounds ? std::expm1(count * format.epsilon) : 0;
    const double radius = spread + slack * (size + spread);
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
  fold.for_each_contribution([&](int64_t target, int64_t source) {
    updated[target] = true;
    result.Widen(target, updates.radius(source));
    if (op.relaxations().unspecified &&
        !SameElement(result.center(), target, updates.center(), source))
      result.Widen(target, kOpen);
  });
  for (int64_t target = 0; target < fold.target_count(); ++target) {
    if (!updated[target]) result.Widen(target, fold.starts[0].radius(target));
  }
}

// A single source needs no combining, so the init may go unused.
void OpenWhereALoneSourceDiffers(const Fold& fold, Enclosure& result) {
  const SourceLists lists =
      ListSources(fold.target_count(), fold.for_each_contribution);
  for (int64_t target = 0; target < fold.target_count(); ++target) {
    if (lists[target].size() == 1 &&
        Distance(result.center(), target, fold.sources[0].center(),
                 lists[target][0]) > 0)
      result.Widen(target, kOpen);
  }
}

// Whether using the init once more changes nothing.
bool HasIdempotentInit(const Fold& fold) {
  const Enclosure& init = fold.starts[0];
  const Opcode opcode = fold.combiner.root()->opcode();
  if (init.size() == 0 ||
      (opcode != kAdd && opcode != kMultiply && opcode != kXor))
    return true;
  const std::complex<double> value = init.center().GetComplex(0);
  return value == 0.0 || (opcode == kMultiply && value == 1.0) ||
         !IsFiniteAt(init.center(), 0);
}

}  // namespace

bool BoundKnownFold(const EnclosedOp& op, const Fold& fold, Enclosure& result) {
  const Instruction& root = *fold.combiner.root();
  if (root.opcode() == kParameter && root.attributes().index == 1 &&
      !fold.starts_with_init) {
    BoundOverwrite(op, fold, result);
    return true;
  }
  const ElementType type = result.center().type();
  const bool is_extreme =
      root.opcode() == kMaximum || root.opcode() == kMinimum;
  const bool is_float_sum = root.opcode() == kAdd && IsInexact(type);
  if (!CombinesItsParameters(root) || root.opcode() == kMulhi ||
      root.type() != type)
    return false;
  if (IsInexact(type) && !is_float_sum && !(is_extreme && IsFloat(type)))
    return false;

  if (op.relaxations().unspecified && fold.starts_with_init &&
      !HasIdempotentInit(fold)) {
    result = result.Opened();
  } else if (op.rounds || !AllExact(fold.starts) || !AllExact(fold.sources)) {
    if (is_float_sum) {
      BoundSum(op, fold, result);
    } else if (is_extreme) {
      BoundExtreme(fold, result);
    } else {
      OpenWhereATermIsInexact(fold, result);
    }
  }
  if (op.relaxations().unspecified && op.relaxations().unused_init &&
      fold.starts_with_init)
    OpenWhereALoneSourceDiffers(fold, result);
  if (op.relaxations().special_values && is_float_sum)
    AllowSpecialValues(result);
  return true;
}

}  // namespace hlocheck
