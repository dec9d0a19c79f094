#include "oracle/sampling/compare/nudged_run.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "base/random.h"
#include "base/status_macros.h"
#include "hlo/number_format.h"
#include "interpreter/ops/contraction.h"

namespace hlocheck {
namespace {

// f32 and f64 have precision to spare for another library's functions.
constexpr double kWideTypeUlps = 8;
constexpr double kNarrowTypeUlps = 0.75;
// Covers the f64 rounding of a long sum whose terms cancel.
constexpr double kSlightError = 0x1p-42;
// The last runs nudge each sum in its own way, since two sums that both lost a
// small term have one value and different errors.
constexpr int kFirstRunByPlace = NudgedRunner::kRuns * 3 / 4;
// A negative number has no power but a whole one.
constexpr double kLargestWholeExponent = 64;

// How far a value may be moved.
struct Error {
  double relative = kSlightError;
  double absolute = 0;
};

Error ErrorOf(ElementType type) {
  const FloatFormat& format = FormatOf(type);
  const double ulps =
      BitWidth(RealType(type)) >= 32 ? kWideTypeUlps : kNarrowTypeUlps;
  return {ulps * format.epsilon, ulps * format.min_positive};
}

// One run's nudges. They depend on the value and the salt, so that a value that
// is computed twice can still equal itself.
class Nudger {
 public:
  explicit Nudger(int run)
      : seed_(MixSeed(0, run / 2)), sign_(run % 2 == 0 ? 1 : -1) {}

  // Relative to `value`, or to `scale` if that is larger.
  double operator()(double value, Error error, uint64_t salt,
                    double scale = 0) const {
    scale = std::max(scale, std::abs(value));
    if (scale == 0 || !std::isfinite(value)) return value;
    const uint64_t bits =
        MixSeed(MixSeed(seed_, salt), std::bit_cast<uint64_t>(value));
    const double unit = static_cast<double>(bits >> 11) * 0x1p-53 - 0.5;
    return value + sign_ * (unit + std::copysign(0.5, unit)) *
                       std::max(error.relative * scale, error.absolute);
  }

 private:
  uint64_t seed_;
  double sign_;
};

// Replaces each float x at offset i, in every leaf, with change(x, i).
template <typename Change>
Literal Changed(Literal value, const Change& change) {
  if (value.shape().is_tuple()) {
    std::vector<Literal> elements;
    for (const Literal& element : value.elements())
      elements.push_back(Changed(element, change));
    return Literal::Tuple(value.shape(), std::move(elements));
  }
  if (!IsInexact(value.type())) return value;
  // Every wide float is a double, or a pair of them.
  auto* parts = reinterpret_cast<double*>(value.mutable_raw());
  for (int64_t i = 0; i < value.size() * (IsComplex(value.type()) ? 2 : 1); ++i)
    parts[i] = change(parts[i], i);
  return value;
}

Literal NudgedArgument(const Literal& argument, const Nudger& nudge,
                       Nudging nudging, uint64_t salt) {
  if (IsInexact(argument.type())) {
    const Error error =
        nudging == Nudging::kEverything ? ErrorOf(argument.type()) : Error();
    return Changed(Widen(argument), [&](double x, int64_t i) {
      return nudge(x, error, salt + i);
    });
  }
  if (!argument.shape().is_tuple()) return argument;
  std::vector<Literal> elements;
  for (const Literal& element : argument.elements()) {
    elements.push_back(NudgedArgument(element, nudge, nudging,
                                      MixSeed(salt, elements.size())));
  }
  return Literal::Tuple(std::move(elements));
}

// What an op's rounding is relative to, where that is more than the number.
class RoundingScale {
 public:
  RoundingScale(Opcode opcode, const Literal& result) {
    using enum Opcode;
    if (opcode == kFft || opcode == kCopy) {
      // It spreads the rounding of its largest element over all, and so does a
      // factorisation over the copy that it takes.
      for (int64_t i = 0; i < result.size(); ++i) {
        if (IsFiniteAt(result, i))
          least_ = std::max(least_, MagnitudeAt(result, i));
      }
    } else if (IsComplex(result.type()) &&
               (IsTranscendental(opcode) || opcode == kDivide)) {
      whole_ = result;
      // The logarithm of a number near 1 has that number's error.
      if (opcode == kLog || opcode == kAtan2) least_ = 1;
    }
  }

  double At(int64_t part) const {
    return whole_ && IsFiniteAt(*whole_, part / 2)
               ? std::max(least_, MagnitudeAt(*whole_, part / 2))
               : least_;
  }

 private:
  double least_ = 0;
  // Set if each part of a complex number is rounded as the whole is.
  std::optional<Literal> whole_;
};

// A fused multiply-add leaves its product unrounded, so even a product less
// itself need not be zero.
class Products {
 public:
  // Sees each result in turn. Of a sum, returns a product that is a term of it.
  std::optional<Literal> See(const Instruction& op, const Literal& result) {
    using enum Opcode;
    const Opcode opcode = op.opcode();
    const bool is_sum = opcode == kAdd || opcode == kSubtract;
    const bool is_view = opcode == kBitcast || opcode == kReshape;
    std::optional<Literal> product;
    for (const Instruction* operand : op.operands()) {
      if (!is_sum && !is_view) break;
      if (auto held = held_.extract(operand))
        product = std::move(held.mapped());
    }
    if (IsInexact(op.type()) && (opcode == kMultiply || (is_view && product)))
      held_[&op] = result;
    return is_sum ? product : std::nullopt;
  }

 private:
  absl::flat_hash_map<const Instruction*, Literal> held_;
};

bool IsSum(const Instruction& instruction) {
  return instruction.opcode() == Opcode::kAdd ||
         instruction.opcode() == Opcode::kSubtract ||
         instruction.opcode() == Opcode::kDot ||
         instruction.opcode() == Opcode::kConvolution ||
         Family(instruction.opcode()) == OpFamily::kApply;
}

// A machine may add the terms one by one, in f32 at the least, and its errors
// then grow with the root of their number.
double ErrorOfALongSum(const Instruction& op, ElementType type) {
  double terms = 1;
  if (op.opcode() == Opcode::kDot || op.opcode() == Opcode::kConvolution) {
    terms = ops::ProductsPerElement(op);
  } else if (op.opcode() == Opcode::kReduce) {
    for (const int64_t d : op.dimensions())
      terms *= static_cast<double>(op.operand(0)->shape().dim(d));
  }
  return std::sqrt(terms) / 4 *
         std::min<double>(FormatOf(type).epsilon, FLT_EPSILON);
}

}  // namespace

absl::StatusOr<std::vector<Literal>> NudgedRunner::RunWithoutNudges() {
  Observer observer;
  if (literal_bits_ >= 0) {
    observer = [&](const Instruction& instruction, Literal& result) {
      RoundsAsWritten(instruction, result);
    };
  }
  return Evaluate(Widen(Literal::Tuple(sample_.arguments)), observer);
}

absl::StatusOr<std::vector<Literal>> NudgedRunner::Run(int run,
                                                       Nudging nudging) {
  const WideModule& wide = side_.subject->wide();
  const Subject* other = sample_.Other(side_).subject;
  const bool is_before = &side_ == &sample_.before;
  const bool everything = nudging == Nudging::kEverything;
  const Nudger nudge(run);

  const auto nudge_constant = [&](Error error, Literal& result) {
    if (is_before && !everything) return;
    result = Changed(std::move(result), [&](double x, int64_t) {
      const bool stays = (!everything && other->arithmetic().HasConstant(x)) ||
                         (wide.has_power && x == std::trunc(x) &&
                          std::abs(x) <= kLargestWholeExponent);
      return stays ? x : nudge(x, error, 0);
    });
  };
  const auto may_be_replaced = [&](Opcode opcode) {
    return IsTranscendental(opcode) &&
           other->arithmetic().Count(opcode) <
               side_.subject->arithmetic().Count(opcode);
  };

  Products products;
  const Observer observer = [&](const Instruction& instruction,
                                Literal& result) {
    const Opcode opcode = instruction.opcode();
    const auto found = wide.roundings.find(&instruction);
    if (found == wide.roundings.end() || RoundsAsWritten(instruction, result)) {
      products.See(instruction, result);
      return;
    }
    const auto [type, meets_constant] = found->second;
    if (opcode == Opcode::kConstant) {
      nudge_constant(ErrorOf(type), result);
      return;
    }
    Error error =
        everything || (is_before && meets_constant) || may_be_replaced(opcode)
            ? ErrorOf(type)
            : Error();
    if (everything && other == nullptr)
      error.relative =
          std::max(error.relative, ErrorOfALongSum(instruction, type));
    const RoundingScale scale(opcode, result);
    const bool by_place = run >= kFirstRunByPlace && IsSum(instruction);
    const uint64_t salt =
        by_place ? MixSeed(0, instruction.id()) : static_cast<uint64_t>(opcode);
    result = Changed(std::move(result), [&](double x, int64_t part) {
      return nudge(x, error, salt + (by_place ? part : 0), scale.At(part));
    });

    const std::optional<Literal> product = products.See(instruction, result);
    if (!product) return;
    const int64_t parts = IsComplex(result.type()) ? 2 : 1;
    result = Changed(std::move(result), [&](double x, int64_t part) {
      return x == 0 && IsFiniteAt(*product, part / parts)
                 ? nudge(x, error, 0, MagnitudeAt(*product, part / parts))
                 : x;
    });
  };
  return Evaluate(
      NudgedArgument(Literal::Tuple(sample_.arguments), nudge, nudging, 0),
      observer);
}

absl::StatusOr<std::vector<Literal>> NudgedRunner::Evaluate(
    const Literal& arguments, const Observer& observer) {
  RETURN_IF_ERROR(sample_.Spend(observer ? kObservedCost : kWideCost));
  ASSIGN_OR_RETURN(const Literal result,
                   interpreter_.Run(*side_.subject->wide().module->entry(),
                                    arguments.elements(), observer));
  return result.Leaves();
}

bool NudgedRunner::RoundsAsWritten(const Instruction& instruction,
                                   Literal& result) const {
  if (literal_bits_ < 0 || instruction.opcode() == Opcode::kConstant)
    return false;
  const auto& roundings = side_.subject->wide().roundings;
  const auto found = roundings.find(&instruction);
  if (found == roundings.end()) return false;
  const ElementType type = RealType(found->second.type);
  if (FormatOf(type).mantissa_bits > literal_bits_) return false;
  result = Changed(std::move(result),
                   [&](double x, int64_t) { return RoundFloat(type, x); });
  return true;
}

}  // namespace hlocheck
