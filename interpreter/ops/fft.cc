#include "interpreter/ops/fft.h"

#include <cmath>
#include <cstdint>
#include <iterator>
#include <numbers>
#include <utility>
#include <vector>

#include "hlo/dims.h"
#include "interpreter/math/complex.h"
#include "interpreter/ops/dynamic.h"
#include "interpreter/ops/elementwise.h"
#include "interpreter/ops/index.h"
#include "interpreter/ops/op.h"

namespace hlocheck::ops {
namespace {

using math::Complex;

// The least prime factor. Past a bound, which no transform that is small
// enough to compute reaches, the number itself.
int64_t LeastFactor(int64_t n) {
  for (int64_t p = 2; p * p <= n && p < (1 << 16); ++p) {
    if (n % p == 0) return p;
  }
  return n;
}

// e^(2 pi i k / n), exact at the quarter turns.
Complex RootOfUnity(int64_t k, int64_t n) {
  const int64_t quarter = (8 * k + n) / (2 * n);
  const double angle = std::numbers::pi / 2 * (4 * k - quarter * n) / n;
  Complex root(std::cos(angle), std::sin(angle));
  for (int64_t turn = 0; turn < quarter; ++turn)
    root = {-root.imag(), root.real()};
  return root;
}

// Cooley and Tukey's transform of one length, by its prime factors.
class Transform {
 public:
  Transform(int64_t length, bool inverse) : roots_(length), terms_(length) {
    for (int64_t k = 0; k < length; ++k) {
      roots_[k] =
          inverse ? RootOfUnity(k, length) : std::conj(RootOfUnity(k, length));
    }
  }

  // out[k] = sum of in[j * stride] * root^(j k), over j < n.
  void Run(const Complex* in, int64_t stride, int64_t n, Complex* out) {
    if (n == 1) {
      *out = *in;
      return;
    }
    const int64_t parts = LeastFactor(n);
    const int64_t part = n / parts;
    for (int64_t p = 0; p < parts; ++p) {
      Run(in + p * stride, stride * parts, part, out + p * part);
    }
    const int64_t root_step = std::ssize(roots_) / n;
    for (int64_t first = 0; first < part; ++first) {
      for (int64_t p = 0; p < parts; ++p) terms_[p] = out[p * part + first];
      for (int64_t k = first; k < n; k += part) {
        out[k] = terms_[0];
        for (int64_t p = 1, power = k; p < parts; ++p) {
          out[k] += math::Multiply(terms_[p], roots_[power * root_step]);
          power += power + k < n ? k : k - n;
        }
      }
    }
  }

 private:
  std::vector<Complex> roots_;
  std::vector<Complex> terms_;
};

void TransformAlong(int64_t dimension, bool inverse, Literal& array) {
  const Dims& sizes = array.shape().dims();
  const int64_t length = sizes[dimension];
  const int64_t stride = RowMajorStrides(sizes)[dimension];
  const double divisor = inverse ? static_cast<double>(length) : 1;
  Transform transform(length, inverse);
  std::vector<Complex> line(length);
  Complex* data = array.mutable_data<Complex>().data();
  for (const int64_t start :
       OffsetsAlong(sizes, OtherDims(std::ssize(sizes), {dimension}))) {
    transform.Run(data + start, stride, length, line.data());
    for (int64_t k = 0; k < length; ++k)
      data[start + k * stride] = line[k] / divisor;
  }
}

// Completes each last row as the spectrum of a real signal: its second half
// mirrors its first, and what is its own mirror image is real.
Literal Mirrored(const Literal& half, const Dims& sizes) {
  Literal whole = Literal::Uninitialized(Shape(ElementType::kC128, sizes));
  const int64_t length = sizes.back();
  const Complex* in = half.data<Complex>().data();
  Complex* out = whole.mutable_data<Complex>().data();
  for (int64_t row = 0; row < whole.size() / length; ++row) {
    for (int64_t k = 0; k < length; ++k) {
      const Complex z = 2 * k <= length ? in[k] : std::conj(in[length - k]);
      *out++ = k == 0 || 2 * k == length ? z.real() : z;
    }
    in += half.shape().dims().back();
  }
  return whole;
}

}  // namespace

Literal Fft(const Op& op) {
  const Literal& operand = op.operands[0];
  const Shape& shape = op.shape;
  const FftType type = op.attributes().fft_type;
  if (operand.size() == 0) return Literal(shape);
  const bool inverse = type == FftType::kIfft || type == FftType::kIrfft;
  const int64_t last = shape.rank() - 1;
  Literal array = Convert(operand, ElementType::kC128);
  for (int64_t d = shape.rank() - std::ssize(op.attributes().fft_length);
       d <= last; ++d) {
    if (d == last && type == FftType::kIrfft)
      array = Mirrored(array, shape.dims());
    TransformAlong(d, inverse, array);
  }
  if (type == FftType::kRfft) array = Resized(array, shape.dims(), 0);
  return RoundResult(std::move(array), shape);
}

double FftWork(const Instruction& fft) {
  double steps = 1;
  for (const int64_t length : fft.attributes().fft_length) {
    for (int64_t rest = length; rest > 1; rest /= LeastFactor(rest))
      steps += 2.0 * LeastFactor(rest);
  }
  return steps * Count(fft.shape());
}

}  // namespace hlocheck::ops
