// Runs both sides in f64, where what is equal over the reals agrees. Where they
// still differ, runs them again with each constant and each rounded value
// nudged by about its rounding error, to see how far that moves the result.
#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "base/random.h"
#include "base/status_macros.h"
#include "hlo/number_format.h"
#include "oracle/sampling/ladder/steps.h"

namespace hlocheck {
namespace {

// A rounding that decided a comparison goes the other way in most pairs of
// opposite nudges, so this many miss it less than once in a billion.
constexpr int kSamples = 32;
constexpr int kMostNans = kSamples * 3 / 4;
// A difference is a fault when it is this many times the widest move seen.
constexpr double kMargin = 3;
// Wide results this close, in units of the output's epsilon, are the same.
constexpr double kAgreementUlps = 4;

// One sample's nudges. They depend on the value and the op, not on the place,
// so that a value that is computed twice still equals itself.
class Nudger {
 public:
  explicit Nudger(int sample)
      : seed_(MixSeed(0, sample / 2)), sign_(sample % 2 == 0 ? 1 : -1) {}

  // By the rounding of `value`, or of `scale` if that is larger.
  double operator()(double value, ElementType type, uint64_t salt,
                    double scale = 0) const {
    scale = std::max(scale, std::abs(value));
    if (scale == 0 || !std::isfinite(value)) return value;
    const FloatFormat& format = FormatOf(type);
    // f32 and f64 have precision to spare for another library's functions.
    const double ulps = BitWidth(RealType(type)) >= 32 ? 8 : 0.75;
    Random random(MixSeed(seed_, salt) ^ std::bit_cast<uint64_t>(value));
    const double unit = random.Unit() - 0.5;
    const double amount = sign_ * (unit + std::copysign(0.5, unit));
    return value + amount * ulps *
                       std::max(format.epsilon * scale, format.min_positive);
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
                       uint64_t salt) {
  if (!argument.shape().is_tuple()) {
    return Changed(Widen(argument), [&](double x, int64_t i) {
      return nudge(x, argument.type(), salt + i);
    });
  }
  std::vector<Literal> elements;
  for (const Literal& element : argument.elements())
    elements.push_back(
        NudgedArgument(element, nudge, MixSeed(salt, elements.size())));
  return Literal::Tuple(std::move(elements));
}

// What an op's rounding is relative to, where that is more than the number.
class RoundingScale {
 public:
  RoundingScale(Opcode opcode, const Literal& result) {
    using enum Opcode;
    if (opcode == kFft) {
      // It spreads the rounding of its largest element over all.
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
    if (opcode == kMultiply || (is_view && product)) held_[&op] = result;
    return is_sum ? product : std::nullopt;
  }

 private:
  absl::flat_hash_map<const Instruction*, Literal> held_;
};

// One side, in f64.
class WideRunner {
 public:
  WideRunner(const Sample& sample, const Side& side, int literal_bits)
      : wide_(side.subject.wide()),
        arguments_(Literal::Tuple(sample.arguments)),
        literal_bits_(literal_bits),
        interpreter_(sample.options) {}

  absl::StatusOr<std::vector<Literal>> Run(const Nudger* nudge) {
    const Literal arguments = nudge != nullptr
                                  ? NudgedArgument(arguments_, *nudge, 0)
                                  : Widen(arguments_);
    Products products;
    Observer observer;
    if (nudge != nullptr || literal_bits_ >= 0) {
      observer = [&](const Instruction& instruction, Literal& result) {
        Observe(instruction, nudge, result);
        if (nudge != nullptr)
          NudgeCancelled(instruction, *nudge, products, result);
      };
    }
    ASSIGN_OR_RETURN(const Literal result,
                     interpreter_.Run(*wide_.module->entry(),
                                      arguments.elements(), observer));
    return result.Leaves();
  }

 private:
  void Observe(const Instruction& instruction, const Nudger* nudge,
               Literal& result) const {
    const auto found = wide_.narrow_types.find(&instruction);
    if (found == wide_.narrow_types.end()) return;
    const ElementType type = RealType(found->second);
    if (FormatOf(type).mantissa_bits <= literal_bits_ &&
        instruction.opcode() != Opcode::kConstant) {
      result = Changed(std::move(result),
                       [&](double x, int64_t) { return RoundFloat(type, x); });
    } else if (nudge != nullptr) {
      // A negative number has no power but a whole one.
      const bool keep_whole =
          wide_.has_power && instruction.opcode() == Opcode::kConstant;
      const RoundingScale scale(instruction.opcode(), result);
      result = Changed(std::move(result), [&](double x, int64_t part) {
        return keep_whole && x == std::trunc(x) && std::abs(x) <= 64
                   ? x
                   : (*nudge)(x, type,
                              static_cast<uint64_t>(instruction.opcode()),
                              scale.At(part));
      });
    }
  }

  void NudgeCancelled(const Instruction& instruction, const Nudger& nudge,
                      Products& products, Literal& result) const {
    const std::optional<Literal> product = products.See(instruction, result);
    const auto found = wide_.narrow_types.find(&instruction);
    if (!product || found == wide_.narrow_types.end()) return;
    const int64_t parts = IsComplex(result.type()) ? 2 : 1;
    result = Changed(std::move(result), [&](double x, int64_t part) {
      return x == 0 && IsFiniteAt(*product, part / parts)
                 ? nudge(x, RealType(found->second), 0,
                         MagnitudeAt(*product, part / parts))
                 : x;
    });
  }

  const WideModule& wide_;
  Literal arguments_;
  int literal_bits_;
  Interpreter interpreter_;
};

double DistanceAt(const std::vector<Literal>& a, const std::vector<Literal>& b,
                  const OutputElement& element) {
  return Distance(a[element.output], element.offset, b[element.output],
                  element.offset);
}

// How far the samples of one side have moved an element.
struct Movement {
  double widest = 0;
  int nans = 0;

  // A nudge over the edge of a function's domain says nothing of where the
  // numbers lie, unless a NaN is the very difference or there is little else.
  void Add(const std::vector<Literal>& plain,
           const std::vector<Literal>& nudged, const OutputElement& element,
           double gap) {
    if (std::isfinite(gap) && IsNanAt(nudged[element.output], element.offset) &&
        ++nans <= kMostNans)
      return;
    widest = std::max(widest, DistanceAt(plain, nudged, element));
  }
};

struct Suspect {
  OutputElement element;
  double gap;      // Between the sides.
  double rounded;  // What rounding did to both on this very input.
  Movement before;
  Movement after;

  double noise() const { return rounded + before.widest + after.widest; }
};

}  // namespace

absl::StatusOr<Noise> MeasureNoise(const Sample& sample,
                                   const OutputElements& elements,
                                   int literal_bits) {
  Noise noise;
  if (elements.empty()) return noise;
  WideRunner before(sample, sample.before, -1);
  WideRunner after(sample, sample.after, literal_bits);
  ASSIGN_OR_RETURN(const std::vector<Literal> wide_before, before.Run(nullptr));
  ASSIGN_OR_RETURN(const std::vector<Literal> wide_after, after.Run(nullptr));

  std::vector<Suspect> suspects;
  for (const OutputElement& element : elements) {
    const ElementType type = sample.before.outputs[element.output].type();
    const double size =
        MagnitudeAt(wide_before[element.output], element.offset);
    const double agreement =
        IsInexact(type) && std::isfinite(size)
            ? kAgreementUlps * FormatOf(type).epsilon * size
            : 0;
    const double gap = std::min(
        DistanceAt(wide_before, wide_after, element),
        DistanceAt(sample.before.outputs, sample.after.outputs, element));
    if (gap <= agreement) continue;
    suspects.push_back(
        {element, gap,
         DistanceAt(sample.before.outputs, wide_before, element) +
             DistanceAt(sample.after.outputs, wide_after, element)});
  }
  const auto is_explained = [&](const Suspect& suspect) {
    if (suspect.gap > kMargin * suspect.noise()) return false;
    noise.swamped += kMargin * suspect.noise() >=
                     MagnitudeAt(wide_before[suspect.element.output],
                                 suspect.element.offset);
    return true;
  };
  std::erase_if(suspects, is_explained);

  for (int run = 0; run < kSamples && !suspects.empty(); ++run) {
    const Nudger nudge(run);
    ASSIGN_OR_RETURN(const std::vector<Literal> nudged_before,
                     before.Run(&nudge));
    ASSIGN_OR_RETURN(const std::vector<Literal> nudged_after,
                     after.Run(&nudge));
    for (Suspect& suspect : suspects) {
      suspect.before.Add(wide_before, nudged_before, suspect.element,
                         suspect.gap);
      suspect.after.Add(wide_after, nudged_after, suspect.element, suspect.gap);
    }
    std::erase_if(suspects, is_explained);
  }
  for (const Suspect& suspect : suspects)
    noise.beyond.push_back({suspect.element.output, suspect.element.offset,
                            kMargin * suspect.noise()});
  return noise;
}

}  // namespace hlocheck
