// A NaN, an infinity or a zero excuses what hangs on it, if the input or
// `before` has it. One that `after` alone makes of ordinary numbers excuses
// nothing, unless it is an overflow or an underflow. Nor does one that `before`
// discards.
#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "base/status_macros.h"
#include "oracle/sampling/compare/steps.h"
#include "oracle/sampling/ordinary.h"

namespace hlocheck {
namespace {

// Beyond these, a product of two numbers leaves the range of f64.
constexpr double kHuge = 1e150;
constexpr double kTiny = 1e-150;

// What a run in f64 came across, in elements.
struct Events {
  bool non_finite = false;
  // The NaNs and infinities that ops made of finite operands.
  int64_t made = 0;
  // Whether arithmetic other than a mask's addition met or gave one.
  bool computes_with_one = false;
  // Mostly up to the first NaN, after which a run says little.
  int64_t overflows = 0;
  int64_t underflows = 0;
};

// Whether an ordinary operand can take it out of range in one step.
bool IsExponential(Opcode opcode) {
  using enum Opcode;
  return opcode == kExponential || opcode == kExponentialMinusOne ||
         opcode == kLogistic || opcode == kPower || opcode == kCosh ||
         opcode == kSinh;
}

struct Census {
  explicit Census(const Literal& array) {
    for (int64_t i = 0; i < array.size(); ++i) {
      const double size = MagnitudeAt(array, i);
      nans += std::isnan(size);
      infinities += std::isinf(size);
      zeros += size == 0;
      huge += std::isfinite(size) && size > kHuge;
      tiny += size != 0 && size < kTiny;
    }
  }

  int64_t nans = 0;
  int64_t infinities = 0;
  int64_t zeros = 0;
  int64_t huge = 0;
  int64_t tiny = 0;
};

// Runs the module only for what the observer sees.
absl::Status Observe(const Sample& sample, const Module& module,
                     absl::Span<const Literal> arguments,
                     const Observer& observer) {
  RETURN_IF_ERROR(sample.Spend(kObservedCost));
  return Interpreter(sample.options)
      .Run(*module.entry(), arguments, observer)
      .status();
}

absl::StatusOr<Events> Watch(const Sample& sample, const Side& side) {
  using enum Opcode;
  Events events;
  bool seen_nan = false;
  absl::flat_hash_map<const Instruction*, int64_t> non_finite_in;
  absl::flat_hash_set<const Instruction*> extreme;
  const Observer observer = [&](const Instruction& instruction,
                                const Literal& value) {
    if (!IsInexact(value.type())) return;
    const Opcode opcode = instruction.opcode();
    const Census census(value);
    const int64_t own = census.nans + census.infinities;
    non_finite_in[&instruction] = own;
    events.non_finite |= own > 0;
    if (census.huge + census.tiny > 0) extreme.insert(&instruction);
    if (!MayRound(instruction)) return;

    int64_t inherited = 0;
    for (const Instruction* operand : instruction.operands())
      inherited += non_finite_in[operand];
    if (inherited == 0) events.made += own;
    events.computes_with_one |=
        census.nans > 0 || (own > 0 && opcode != kAdd && opcode != kSubtract);
    const int64_t new_infinities =
        std::max<int64_t>(0, census.infinities - inherited);
    const auto is_extreme = [&](const Instruction* operand) {
      return extreme.contains(operand);
    };
    if ((opcode == kMultiply || opcode == kDivide) &&
        std::ranges::any_of(instruction.operands(), is_extreme))
      events.overflows += new_infinities;
    if (seen_nan) return;
    seen_nan = census.nans > 0;
    events.overflows += census.huge;
    events.underflows += census.tiny;
    if (!IsExponential(opcode)) return;
    events.overflows += new_infinities;
    if (opcode == kExponential || opcode == kLogistic)
      events.underflows += std::max<int64_t>(0, census.zeros - inherited);
  };
  RETURN_IF_ERROR(Observe(sample, *side.subject->wide().module,
                          Widen(Literal::Tuple(sample.arguments)).elements(),
                          observer));
  return events;
}

// Whether a pass may have folded constants into an infinity.
bool HasOverflowedConstant(const Sample& sample) {
  if (sample.after.subject == nullptr) return false;
  const Arithmetic& before = sample.before.subject->arithmetic();
  const auto infinities = [](const Arithmetic& arithmetic) {
    return std::ranges::count(arithmetic.magnitudes, kOpen);
  };
  return before.has_extreme_constant &&
         infinities(sample.after.subject->arithmetic()) > infinities(before);
}

// How many NaNs and infinities the side's selects discard, as it is written.
// A pass may fold away a select whose predicate is constant.
absl::StatusOr<int64_t> CountDiscarded(const Sample& sample, const Side& side) {
  const Subject& subject = *side.subject;
  if (subject.arithmetic().Count(Opcode::kSelect) == 0) return 0;
  absl::flat_hash_map<const Instruction*, Literal> non_finite;
  int64_t discarded = 0;
  const Observer observer = [&](const Instruction& op, const Literal& value) {
    if (!IsInexact(value.type())) return;
    const Census census(value);
    non_finite.erase(&op);
    const bool is_mask =
        subject.constant_flow().MayBeConstant(op) && value.IsUniform();
    if (census.nans + census.infinities > 0 && !is_mask)
      non_finite[&op] = value;
    if (op.opcode() != Opcode::kSelect ||
        subject.constant_flow().MayBeConstant(*op.operand(0)))
      return;
    for (const int k : {1, 2}) {
      const auto found = non_finite.find(op.operand(k));
      if (found == non_finite.end()) continue;
      for (int64_t i = 0; i < value.size(); ++i)
        discarded += IsFiniteAt(value, i) && !IsFiniteAt(found->second, i);
    }
  };
  RETURN_IF_ERROR(
      Observe(sample, subject.module(), sample.arguments, observer));
  return discarded;
}

bool IsFiniteIn(const Side& side, OutputElement element) {
  return IsFiniteAt(side.outputs[element.output], element.offset);
}

bool IsLost(const Sample& sample, OutputElement element) {
  return IsFiniteIn(sample.before, element) &&
         !IsFiniteIn(sample.after, element);
}

// Moves to the result the numbers that are lost, if a guard was.
absl::StatusOr<ElementSet> TakeUnguarded(const Sample& sample,
                                         ElementSet& elements) {
  const auto is_lost = [&](OutputElement element) {
    return IsLost(sample, element);
  };
  if (sample.after.subject == nullptr ||
      ElementSet(elements).TakeIf(is_lost).empty())
    return ElementSet();
  ASSIGN_OR_RETURN(const int64_t before, CountDiscarded(sample, sample.before));
  if (before == 0) return ElementSet();
  ASSIGN_OR_RETURN(const int64_t after, CountDiscarded(sample, sample.after));
  return after < before ? elements.TakeIf(is_lost) : ElementSet();
}

// How many infinities the side's arithmetic gives, as it is written.
absl::StatusOr<int64_t> CountInfinities(const Sample& sample,
                                        const Side& side) {
  int64_t count = 0;
  const Observer observer = [&](const Instruction& op, const Literal& value) {
    if (IsInexact(value.type()) && MayRound(op))
      count += Census(value).infinities;
  };
  RETURN_IF_ERROR(
      Observe(sample, side.subject->module(), sample.arguments, observer));
  return count;
}

// A NaN that goes only into tests which both sides share moves no number. Moves
// such numbers from `explained` to `elements`.
absl::Status ReturnMovedNumbers(const Sample& sample,
                                const InstructionFilter& rounds,
                                ElementSet& explained, ElementSet& elements) {
  if (sample.sharing == nullptr || !sample.is_ordinary) return absl::OkStatus();
  ElementSet numbers = explained.TakeIf([&](OutputElement element) {
    return sample.Gap(element) > 0 && std::isfinite(sample.Gap(element));
  });
  if (numbers.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Bounds bounds,
                   EncloseBoth(sample, {.rounds = rounds,
                                        .is_settled = SharedTests(sample),
                                        .special_values = true}));
  explained.Insert(bounds.TakeOverlapping(numbers));
  elements.Insert(numbers);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ElementSet> LostToOverflow(const Sample& sample,
                                          ElementSet elements) {
  elements = elements.TakeIf(
      [&](OutputElement element) { return IsLost(sample, element); });
  if (sample.after.subject == nullptr || elements.empty()) return ElementSet();
  ASSIGN_OR_RETURN(const int64_t before,
                   CountInfinities(sample, sample.before));
  ASSIGN_OR_RETURN(const int64_t after, CountInfinities(sample, sample.after));
  if (after <= before) return ElementSet();
  return TakeEqualOverTheReals(sample, elements);
}

absl::StatusOr<SpecialValues> TakeSpecialValues(const Sample& sample,
                                                const InstructionFilter& rounds,
                                                ElementSet& elements) {
  SpecialValues special;
  // Zeros of opposite signs.
  special.explained = elements.TakeIf(
      [&](OutputElement element) { return sample.Gap(element) == 0; });
  if (elements.empty()) return special;

  ElementSet open_in_after;
  {
    ASSIGN_OR_RETURN(
        const Bounds bounds,
        EncloseBoth(sample, {.rounds = rounds, .special_values = true}));
    open_in_after = elements.TakeIf([&](OutputElement element) {
      if (RadiusAt(bounds.before, element) == kOpen) return false;
      // A machine's run cannot be watched, so only its result tells.
      return RadiusAt(bounds.after, element) == kOpen ||
             (!IsFiniteIn(sample.after, element) &&
              sample.after.subject == nullptr);
    });
    special.explained.Insert(bounds.TakeOverlapping(elements));
  }
  RETURN_IF_ERROR(
      ReturnMovedNumbers(sample, rounds, special.explained, elements));
  // An observed result has no second input to clear it up, so a zero must be
  // seen to bring a special value about.
  const bool is_ordinary =
      sample.is_ordinary ||
      (sample.after.subject == nullptr && IsOrdinaryOrZero(sample.arguments));
  if (!is_ordinary || HasOverflowedConstant(sample)) {
    special.explained.Insert(open_in_after);
    if (is_ordinary) return special;
    special.explained.Insert(elements.TakeIf([&](OutputElement element) {
      return !IsFiniteIn(sample.before, element) ||
             !IsFiniteIn(sample.after, element);
    }));
    return special;
  }

  ASSIGN_OR_RETURN(special.unguarded, TakeUnguarded(sample, open_in_after));
  // An overflow or an underflow of a narrow type.
  ASSIGN_OR_RETURN(const ElementSet equal,
                   TakeEqualOverTheReals(sample, open_in_after));
  special.explained.Insert(equal);
  if (open_in_after.empty()) return special;

  ASSIGN_OR_RETURN(const Events before, Watch(sample, sample.before));
  bool is_made = false;
  if (sample.after.subject == nullptr) {
    is_made = !before.computes_with_one &&
              !sample.before.subject->arithmetic().has_extreme_constant;
  } else {
    ASSIGN_OR_RETURN(const Events after, Watch(sample, sample.after));
    // A pass may spread what `before` has to other elements, as by multiplying
    // it by zero. In a loop, the counts say too little for that.
    const bool only_spreads = before.computes_with_one &&
                              after.made <= before.made &&
                              !sample.before.subject->has_loop();
    // Typically, those that `before` has too come of a huge mask, and are
    // harmless.
    const Events usual = sample.is_typical ? before : Events();
    special.after_diverges = after.overflows > usual.overflows ||
                             after.underflows > usual.underflows;
    is_made = after.non_finite && !only_spreads && !special.after_diverges;
    // An overflow of a narrow type does not explain a difference in f64.
    if (!after.non_finite && !special.after_diverges &&
        !sample.before.subject->arithmetic().has_extreme_constant) {
      special.made_by_after = open_in_after.TakeIf(
          [&](OutputElement element) { return IsLost(sample, element); });
    }
  }
  (is_made ? special.made_by_after : special.explained).Insert(open_in_after);
  return special;
}

}  // namespace hlocheck
