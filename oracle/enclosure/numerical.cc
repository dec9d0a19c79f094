// Products and transforms have bounds. The ops that solve or normalise have
// none that is worth having, so measured noise speaks for them.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "base/status_macros.h"
#include "hlo/dims.h"
#include "hlo/literal.h"
#include "hlo/number_format.h"
#include "hlo/precision.h"
#include "hlo/shape.h"
#include "interpreter/ops/contraction.h"
#include "interpreter/ops/op.h"
#include "oracle/enclosure/enclosure.h"
#include "oracle/enclosure/ops.h"

namespace hlocheck {
namespace {

using enum Opcode;

// Tensor cores that accumulate fast keep about 13 bits of a sum.
constexpr double kFastAccumulationEpsilon = 0x1p-13;

// An f64 array of f(magnitude, radius), with 0 for what is not finite.
template <typename Function>
Literal Plane(const Enclosure& array, Function f) {
  Literal plane = Literal::Uninitialized(
      Shape(ElementType::kF64, array.center().shape().dims()));
  const absl::Span<double> data = plane.mutable_data<double>();
  for (int64_t i = 0; i < array.size(); ++i) {
    const double magnitude = MagnitudeAt(array.center(), i);
    data[i] = f(std::isfinite(magnitude) ? magnitude : 0, array.radius(i));
  }
  return plane;
}

// Widens an operand by what the instruction's algorithm may cut off it.
Enclosure AsAlgorithmMayRound(const Enclosure& operand,
                              const DotAlgorithmInfo& algorithm) {
  if (algorithm.operand_mantissa_bits == 0 ||
      !IsInexact(operand.shape().type()))
    return operand;
  // Three products are of two parts, without the product of the low ones.
  const int bits = algorithm.products == 1 ? algorithm.operand_mantissa_bits
                   : algorithm.products == 3
                       ? 2 * algorithm.operand_mantissa_bits
                       : 3 * algorithm.operand_mantissa_bits;
  const FloatFormat& stored = FormatOf(operand.shape().type());
  if (bits >= stored.mantissa_bits &&
      algorithm.operand_exponent_bits >= stored.exponent_bits)
    return operand;
  const double epsilon = std::ldexp(1, -bits);
  const double least =
      std::ldexp(epsilon, 2 - (1 << (algorithm.operand_exponent_bits - 1)));
  return Enclosure(operand.center(), Plane(operand, [&](double x, double r) {
                     return x + r == 0 ? 0 : r + epsilon * (x + r) + least;
                   }));
}

Literal Magnitudes(const Enclosure& array) {
  return Plane(array, [](double x, double) { return x; });
}

double LargestMagnitude(const Literal& array) {
  double largest = 0;
  for (int64_t i = 0; i < array.size(); ++i)
    largest = std::max(largest, MagnitudeAt(array, i));
  return largest;
}

// The product in f64, with `x` and `y` for its first two operands.
absl::StatusOr<Literal> OnPlanes(const EnclosedOp& op, const Shape& result,
                                 Literal x, Literal y) {
  absl::InlinedVector<Literal, 3> planes = {std::move(x), std::move(y)};
  for (const Enclosure& more : op.operands.subspan(2))
    planes.push_back(op.opcode() == kScaledDot ? Magnitudes(more)
                                               : more.center());
  return op.Apply(Shape(ElementType::kF64, result.dims()), std::move(planes));
}

// For an op that is linear in each of a and b, the error is at most
// op(ra + slack (|a| + ra), |b| + rb) + op(|a|, rb).
absl::StatusOr<Enclosure> Bilinear(const EnclosedOp& op) {
  if (!AllExact(op.operands.subspan(2))) return EncloseAnyOp(op);
  ASSIGN_OR_RETURN(const Literal center, op.Center());
  if (AllExact(op.operands) && !op.rounds) return Enclosure(center);
  const DotAlgorithm algorithm = op.attributes().dot_algorithm;
  const Enclosure a = AsAlgorithmMayRound(op.operands[0], Info(algorithm));
  const Enclosure b = AsAlgorithmMayRound(op.operands[1], Info(algorithm));
  const bool exact = a.is_exact() && b.is_exact();
  const FloatFormat& format =
      FormatOf(op.may_round ? center.type() : ElementType::kF64);
  double slack = 0;
  double underflow = 0;
  if (op.may_round) {
    // Unless an algorithm says so, nobody sums in less than f32. The operands
    // may be rounded to the result's type first.
    const double terms = ops::ProductsPerElement(op.instruction);
    const double sum_epsilon =
        algorithm == DotAlgorithm::kUnset
            ? std::min<double>(format.epsilon, FLT_EPSILON)
        : algorithm == DotAlgorithm::kAnyF8AnyF8F32FastAccum
            ? kFastAccumulationEpsilon
            : FormatOf(Info(algorithm).accumulator).epsilon;
    slack = (terms * sum_epsilon + 2 * format.epsilon) *
            (IsComplex(center.type()) ? 2 : 1);
    // XLA applies both scales in bf16.
    if (op.opcode() == kScaledDot)
      slack += 2 * FormatOf(ElementType::kBF16).epsilon;
    underflow = op.rounds ? terms * format.min_positive : 0;
  }
  const double own = op.rounds ? slack : 0;
  ASSIGN_OR_RETURN(
      Literal radii,
      OnPlanes(op, center.shape(),
               Plane(a,
                     [&](double x, double r) {
                       return r == kOpen ? r : r + own * (x + r);
                     }),
               Plane(b, [](double x, double r) { return x + r; })));
  const absl::Span<double> radius = radii.mutable_data<double>();
  if (!b.is_exact()) {
    ASSIGN_OR_RETURN(const Literal more,
                     OnPlanes(op, center.shape(), Magnitudes(a), b.Radii()));
    for (int64_t i = 0; i < center.size(); ++i)
      radius[i] += more.data<double>()[i];
  }
  const double as_written = !op.rounds && op.relaxations().rounds ? slack : 0;
  for (int64_t i = 0; i < center.size(); ++i) {
    radius[i] += underflow;
    if (radius[i] == 0) continue;
    const double size = MagnitudeAt(center, i);
    radius[i] += as_written * size;
    if (!op.may_round || !(size + radius[i] <= format.max))
      radius[i] = exact && !std::isfinite(size) ? 0 : kOpen;
  }
  return Enclosure(center, std::move(radii));
}

// In another order, a part of a sum may overflow where the whole does not.
absl::Status OpenSumsThatMayOverflow(const EnclosedOp& op, Enclosure& result) {
  const double most = FormatOf(result.shape().type()).max;
  double bound = ops::ProductsPerElement(op.instruction);
  for (const Enclosure& factor : op.operands.first(2))
    bound *= LargestMagnitude(factor.center());
  if (bound <= most && op.opcode() != kScaledDot) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Literal sizes,
                   OnPlanes(op, result.shape(), Magnitudes(op.operands[0]),
                            Magnitudes(op.operands[1])));
  for (int64_t i = 0; i < result.size(); ++i) {
    if (sizes.GetDouble(i) > most) result.Widen(i, kOpen);
  }
  return absl::OkStatus();
}

// A convolution may skip padding and holes, or multiply zeros by the weights
// there. So a weight that is not finite may make NaN of all that its filter
// gives.
void OpenNonFiniteFilters(const EnclosedOp& op, Enclosure& result) {
  const ConvolutionDims& dims = op.attributes().convolution;
  const Literal& kernel = op.operands[1].center();
  const int64_t filters = op.shape.dim(dims.output_feature);
  if (IsFinite(kernel)) return;
  std::vector<bool> is_open(filters);
  const int64_t in_kernel =
      RowMajorStrides(kernel.shape().dims())[dims.kernel_output_feature];
  for (int64_t i = 0; i < kernel.size(); ++i) {
    if (!IsFiniteAt(kernel, i)) is_open[i / in_kernel % filters] = true;
  }

  const int64_t in_result =
      RowMajorStrides(op.shape.dims())[dims.output_feature];
  for (int64_t i = 0; i < result.size(); ++i) {
    if (is_open[i / in_result % filters]) result.Widen(i, kOpen);
  }
}

// Each result is a sum of all the signal's elements, turned about the origin.
absl::StatusOr<Enclosure> Fft(const EnclosedOp& op) {
  ASSIGN_OR_RETURN(const Literal center, op.Center());
  Enclosure result(center);
  if (center.size() == 0) return result;
  const Enclosure& signal = op.operands[0];
  const DimSpan lengths = op.attributes().fft_length;
  const int64_t batches =
      Product(DimSpan(center.shape().dims())
                  .first(center.shape().rank() - lengths.size()));
  const int64_t inputs = signal.size() / batches;
  const int64_t outputs = center.size() / batches;
  const auto points = static_cast<double>(Product(lengths));
  const FftType type = op.attributes().fft_type;
  // An inverse real transform reads most of its elements twice.
  const double gain = type == FftType::kIrfft  ? 2 / points
                      : type == FftType::kIfft ? 1 / points
                                               : 1;
  const FloatFormat& format = FormatOf(center.type());
  const double slack =
      op.relaxations().rounds ? 8 * format.epsilon * std::log2(2 * points) : 0;

  for (int64_t batch = 0; batch < batches; ++batch) {
    double size = 0;
    double spread = 0;
    for (int64_t i = batch * inputs; i < (batch + 1) * inputs; ++i) {
      size += MagnitudeAt(signal.center(), i);
      spread += signal.radius(i);
    }
    // An inverse transform may sum first, and scale last.
    const bool may_overflow =
        op.relaxations().special_values && 2 * size > format.max;
    if (spread == 0 && !op.rounds && !may_overflow) continue;
    const double radius = gain * (spread + slack * (size + spread)) +
                          points * format.min_positive;
    for (int64_t i = batch * outputs; i < (batch + 1) * outputs; ++i)
      result.Widen(i, IsFiniteAt(center, i) && !may_overflow ? radius : kOpen);
  }
  return result;
}

// Whether element i of a batch of square matrices is in the triangle in use.
bool InTriangle(const Literal& matrices, int64_t i, bool lower) {
  const int64_t order = matrices.shape().dims().back();
  const int64_t row = i / order % order;
  return lower ? row >= i % order : row <= i % order;
}

// Whether the matrix that holds element i has a diagonal that is not real.
bool IsNotHermitian(const Literal& matrices, int64_t i) {
  const int64_t order = matrices.shape().dims().back();
  const int64_t first = i - i % (order * order);
  for (int64_t k = 0; IsComplex(matrices.type()) && k < order; ++k) {
    if (matrices.GetComplex(first + k * (order + 1)).imag() != 0) return true;
  }
  return false;
}

// Cholesky and triangular-solve, which read one triangle of their first
// operand.
absl::StatusOr<Enclosure> Triangular(const EnclosedOp& op) {
  ASSIGN_OR_RETURN(const Literal center, op.Center());
  Enclosure result(center);
  const Enclosure& matrices = op.operands[0];
  const bool lower = op.attributes().lower;
  bool open = op.rounds || !AllExact(op.operands.subspan(1));
  const bool is_cholesky = op.opcode() == kCholesky;
  // A solver may multiply anything by the zeros of an inverse.
  const bool spreads = op.relaxations().special_values && !is_cholesky;
  open |= spreads && !(IsFinite(op.operands[1].center()) && IsFinite(center));
  const int64_t order = matrices.shape().dims().back();
  for (int64_t i = 0; i < matrices.size(); ++i) {
    // One solver skips 0 / 0, and another makes NaN of it.
    open |= spreads && !op.attributes().unit_diagonal &&
            i / order % order == i % order &&
            MagnitudeAt(matrices.center(), i) == 0;
    open |= (matrices.radius(i) > 0 ||
             (spreads && !IsFiniteAt(matrices.center(), i))) &&
            InTriangle(matrices.center(), i, lower);
  }

  for (int64_t i = 0; i < center.size(); ++i) {
    const bool unused = is_cholesky && !InTriangle(center, i, lower);
    // The interpreter gives NaN for an indefinite matrix.
    const bool unspecified =
        op.unspecified && is_cholesky &&
        (unused || IsNanAt(center, i) || IsNotHermitian(matrices.center(), i));
    if (open || unspecified) result.Widen(i, kOpen);
  }
  return result;
}

// Whether its epsilon, or the square of an operand, is out of range.
bool MayLeaveRangeWithin(const EnclosedOp& op) {
  const double epsilon = op.attributes().epsilon;
  if (epsilon > 0 && epsilon < LargestUnderflow(op.operands[0].center().type()))
    return true;
  return std::ranges::any_of(op.operands, [](const Enclosure& array) {
    const double limit = std::sqrt(FormatOf(array.center().type()).max);
    for (int64_t i = 0; i < array.size(); ++i) {
      if (!(MagnitudeAt(array.center(), i) < limit)) return true;
    }
    return false;
  });
}

absl::StatusOr<Enclosure> WithSpecialValues(const EnclosedOp& op,
                                            absl::StatusOr<Enclosure> result) {
  if (!result.ok() || !op.relaxations().special_values || !op.may_round)
    return result;
  std::vector<Enclosure> leaves = std::exchange(*result, Enclosure()).Leaves();
  for (Enclosure& leaf : leaves) {
    const double least = FormatOf(leaf.center().type()).min_positive;
    ForEachNearlySpecial(leaf, [&](int64_t i) {
      // A zero may be products that underflowed.
      if (MagnitudeAt(leaf.center(), i) == 0) leaf.Widen(i, least);
      AllowSpecialValues(leaf, i);
    });
  }
  return ops::PackResults(op.shape, std::move(leaves));
}

// A solver has no bound, so any radius opens its result. But what a zero may
// have lost to underflow is nothing beside the rest of its matrix.
void DropNegligibleRadii(const EnclosedOp& op) {
  if (!op.relaxations().special_values) return;
  for (Enclosure& array : op.operands) {
    if (array.is_exact() || !IsInexact(array.center().type())) continue;
    const FloatFormat& format = FormatOf(array.center().type());
    const double largest = LargestMagnitude(array.center());
    double widest = 0;
    for (int64_t i = 0; i < array.size(); ++i)
      widest = std::max(widest, array.radius(i));
    if (std::isfinite(largest) &&
        widest <= largest * format.epsilon * format.epsilon)
      array = Enclosure(array.center());
  }
}

}  // namespace

absl::StatusOr<Enclosure> EncloseProduct(const EnclosedOp& op) {
  ASSIGN_OR_RETURN(Enclosure result, WithSpecialValues(op, Bilinear(op)));
  if (op.relaxations().special_values && op.may_round)
    RETURN_IF_ERROR(OpenSumsThatMayOverflow(op, result));
  if (op.opcode() == kConvolution && op.relaxations().special_values)
    OpenNonFiniteFilters(op, result);
  return result;
}

absl::StatusOr<Enclosure> EncloseFft(const EnclosedOp& op) {
  return WithSpecialValues(op, Fft(op));
}

absl::StatusOr<Enclosure> EncloseTriangular(const EnclosedOp& op) {
  DropNegligibleRadii(op);
  // Cholesky's NaNs are for an indefinite input, which is unspecified.
  return op.opcode() == kCholesky ? Triangular(op)
                                  : WithSpecialValues(op, Triangular(op));
}

absl::StatusOr<Enclosure> EncloseFactorisation(const EnclosedOp& op) {
  DropNegligibleRadii(op);
  ASSIGN_OR_RETURN(Enclosure result, EncloseAnyOp(op));
  if (!op.relaxations().special_values || !op.may_round) return result;
  // Each result hangs on every element, and on sums of their squares.
  for (const Enclosure& array : op.operands) {
    if (!IsInexact(array.center().type())) continue;
    const FloatFormat& format = FormatOf(array.center().type());
    double squares = 0;
    bool is_zero = true;
    for (int64_t i = 0; i < array.size(); ++i) {
      const double magnitude = MagnitudeAt(array.center(), i);
      squares += magnitude * magnitude;
      is_zero &= magnitude == 0;
    }
    if (!is_zero && !(squares >= format.min_normal && squares <= format.max))
      return result.Opened();
  }
  std::vector<Enclosure> leaves = result.Leaves();
  for (Enclosure& leaf : leaves) {
    if (IsInexact(leaf.center().type())) AllowSpecialValues(leaf);
  }
  return Enclosure::Tuple(std::move(leaves));
}

absl::StatusOr<Enclosure> EncloseNormalisation(const EnclosedOp& op) {
  ASSIGN_OR_RETURN(const Enclosure result,
                   WithSpecialValues(op, EncloseAnyOp(op)));
  return op.relaxations().special_values && MayLeaveRangeWithin(op)
             ? result.Opened()
             : result;
}

}  // namespace hlocheck
