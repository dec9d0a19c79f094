// Products and transforms have bounds. The ops that solve or normalise have
// none that is worth having, so measured noise speaks for them.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <vector>

#include "base/status_macros.h"
#include "hlo/dims.h"
#include "hlo/number_format.h"
#include "oracle/enclosure/ops.h"

namespace hlocheck {
namespace {

using enum Opcode;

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

// The products in each element of a result.
double TermCount(const EnclosedOp& op) {
  const Shape& rhs = op.operands[1].center().shape();
  if (op.opcode() != kConvolution)
    return static_cast<double>(
        Product(Pick(rhs.dims(), op.attributes().dot.rhs_contracting)));
  return static_cast<double>(Product(
      Pick(rhs.dims(),
           OtherDims(rhs.rank(),
                     {op.attributes().convolution.kernel_output_feature}))));
}

// For an op that is linear in each of a and b, the error is at most
// op(ra + slack (|a| + ra), |b| + rb) + op(|a|, rb).
absl::StatusOr<Enclosure> Bilinear(const EnclosedOp& op) {
  if (!AllExact(op.operands.subspan(2))) return EncloseAnyOp(op);
  ASSIGN_OR_RETURN(const Literal center, op.Center());
  const bool exact = AllExact(op.operands);
  if (exact && !op.rounds) return Enclosure(center);

  double slack = 0;
  double underflow = 0;
  if (op.may_round) {
    // Nobody sums in less than f32, but the operands may be rounded first.
    const FloatFormat& format = FormatOf(center.type());
    slack = (TermCount(op) * std::min<double>(format.epsilon, FLT_EPSILON) +
             2 * format.epsilon) *
            (IsComplex(center.type()) ? 2 : 1);
    underflow = op.rounds ? TermCount(op) * format.min_positive : 0;
  }
  Instruction retyped = op.instruction;
  retyped.set_shape(Shape(ElementType::kF64, center.shape().dims()));
  const auto apply = [&](Literal a, Literal b) {
    std::vector<Literal> planes = {std::move(a), std::move(b)};
    for (const Enclosure& sizes : op.operands.subspan(2))
      planes.push_back(sizes.center());
    return op.encloser.interpreter().Apply(retyped, planes);
  };
  const Enclosure& a = op.operands[0];
  const Enclosure& b = op.operands[1];
  const double own = op.rounds ? slack : 0;
  ASSIGN_OR_RETURN(Literal radii,
                   apply(Plane(a,
                               [&](double x, double r) {
                                 return r == kOpen ? r : r + own * (x + r);
                               }),
                         Plane(b, [](double x, double r) { return x + r; })));
  Literal more(radii.shape());
  if (!b.is_exact()) {
    ASSIGN_OR_RETURN(
        more, apply(Plane(a, [](double x, double) { return x; }), b.Radii()));
  }
  const absl::Span<double> radius = radii.mutable_data<double>();
  for (int64_t i = 0; i < center.size(); ++i) {
    radius[i] += more.data<double>()[i] + underflow;
    if (radius[i] == 0) continue;
    const double size = MagnitudeAt(center, i);
    if (!op.rounds && op.relaxations().rounds) radius[i] += slack * size;
    if (!op.may_round || !(size + radius[i] <= FormatOf(center.type()).max))
      radius[i] = exact && !std::isfinite(size) ? 0 : kOpen;
  }
  return Enclosure(center, std::move(radii));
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
    if (spread == 0 && !op.rounds) continue;
    const double radius = gain * (spread + slack * (size + spread)) +
                          points * format.min_positive;
    for (int64_t i = batch * outputs; i < (batch + 1) * outputs; ++i)
      result.Widen(i, IsFiniteAt(center, i) ? radius : kOpen);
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

bool HasNonFinite(const Literal& array) {
  for (int64_t i = 0; i < array.size(); ++i) {
    if (!IsFiniteAt(array, i)) return true;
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
  open |= spreads && HasNonFinite(op.operands[1].center());
  for (int64_t i = 0; i < matrices.size(); ++i) {
    open |= (matrices.radius(i) > 0 ||
             (spreads && !IsFiniteAt(matrices.center(), i))) &&
            InTriangle(matrices.center(), i, lower);
  }

  for (int64_t i = 0; i < center.size(); ++i) {
    const bool unused = is_cholesky && !InTriangle(center, i, lower);
    // The interpreter gives NaN for an indefinite matrix.
    const bool unspecified =
        op.relaxations().unspecified && is_cholesky &&
        (unused || IsNanAt(center, i) || IsNotHermitian(matrices.center(), i));
    if (open || unspecified) result.Widen(i, kOpen);
  }
  return result;
}

// Whether it normalises, and its epsilon or the square of an operand is out of
// range.
bool MayLeaveRangeWithin(const EnclosedOp& op) {
  if (op.opcode() != kBatchNormGrad && op.opcode() != kBatchNormInference &&
      op.opcode() != kBatchNormTraining)
    return false;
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

absl::StatusOr<Enclosure> Bound(const EnclosedOp& op) {
  switch (op.opcode()) {
    case kConvolution:
    case kDot:
    case kRaggedDot:
      return Bilinear(op);
    case kFft:
      return Fft(op);
    case kCholesky:
    case kTriangularSolve:
      return Triangular(op);
    default:
      return EncloseAnyOp(op);
  }
}

}  // namespace

absl::StatusOr<Enclosure> EncloseNumerical(const EnclosedOp& op) {
  ASSIGN_OR_RETURN(Enclosure result, Bound(op));
  // Cholesky's NaNs are for an indefinite input, which is unspecified.
  if (!op.relaxations().special_values || op.opcode() == kCholesky)
    return result;
  if (MayLeaveRangeWithin(op)) return result.Opened();
  std::vector<Enclosure> leaves = result.Leaves();
  for (Enclosure& leaf : leaves) {
    for (int64_t i = 0; IsInexact(leaf.center().type()) && i < leaf.size();
         ++i) {
      // A zero may be products that underflowed.
      if (op.may_round && MagnitudeAt(leaf.center(), i) == 0)
        leaf.Widen(i, FormatOf(leaf.center().type()).min_positive);
      AllowSpecialValues(leaf, i);
    }
  }
  return result.is_tuple() ? Enclosure::Tuple(std::move(leaves)) : leaves[0];
}

}  // namespace hlocheck
