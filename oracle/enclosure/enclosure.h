// A value together with how far each of its elements may stray.
#ifndef HLOCHECK_ORACLE_ENCLOSURE_ENCLOSURE_H_
#define HLOCHECK_ORACLE_ENCLOSURE_ENCLOSURE_H_

#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "hlo/literal.h"

namespace hlocheck {

// The radius of an element that may be anything, NaN included.
inline constexpr double kOpen = std::numeric_limits<double>::infinity();

// Each element is a ball: the interpreter's value, and a radius. One plane of
// radii serves integers, floats and complex numbers alike, and moves through
// the data-movement ops as their operands do. A NaN or an infinity has radius 0
// or kOpen.
class Enclosure {
 public:
  Enclosure() = default;
  // Exactly this value, which may be a tuple.
  explicit Enclosure(const Literal& value);
  // An array, with f64 radii of the same sizes. None is NaN.
  Enclosure(Literal center, Literal radii);
  static Enclosure Tuple(std::vector<Enclosure> elements);
  static Enclosure Tuple(const Shape&, std::vector<Enclosure> elements) {
    return Tuple(std::move(elements));
  }

  bool is_tuple() const { return center_.shape().is_tuple(); }
  absl::Span<const Enclosure> elements() const {
    return elements_ ? *elements_ : absl::Span<const Enclosure>();
  }
  // Of any tuple, the empty one's.
  const Shape& shape() const { return center_.shape(); }
  // Whatever is not a tuple, depth first.
  std::vector<Enclosure> Leaves() const;
  // The interpreter's value, of a tuple too.
  Literal Value() const;
  // Whether every radius is 0, in every leaf.
  bool is_exact() const;
  // The same value, every element of which may be anything.
  Enclosure Opened() const;

  // The rest is for arrays.
  const Literal& center() const { return center_; }
  int64_t size() const { return center_.size(); }
  double radius(int64_t i) const {
    return has_radii() ? radii_.data<double>()[i] : 0;
  }
  Literal Radii() const;
  // Raises a radius to at least `radius`.
  void Widen(int64_t i, double radius) {
    if (!(radius <= this->radius(i))) SetRadius(i, radius);
  }

  // An unspecified result may be one of a few values, and not all between. A
  // filter says whether element i of `other` may be one of them. Overlap asks
  // it; an op, or any widening, keeps only the ball.
  using Filter = std::function<bool(int64_t i, const Enclosure& other)>;
  void Restrict(Filter filter) {
    filter_ = std::make_shared<const Filter>(std::move(filter));
  }
  bool Admits(int64_t i, const Enclosure& other) const {
    return !filter_ || (*filter_)(i, other);
  }
  // Lets element targets[k] be element k of `values` instead.
  void AllowAlso(absl::Span<const int64_t> targets, const Enclosure& values);

  // The elements at these offsets, as a vector.
  Enclosure Take(absl::Span<const int64_t> offsets) const;
  // Copies element k of `source` to offsets[k].
  void Put(absl::Span<const int64_t> offsets, const Enclosure& source);
  Enclosure Reshaped(const Dims& dims) const;
  // A vector, of a scalar.
  Enclosure Repeated(int64_t count) const;

 private:
  bool has_radii() const { return radii_.size() > 0; }
  void SetRadius(int64_t i, double radius);

  Literal center_;
  Literal radii_;  // Empty for as long as all are 0.
  std::shared_ptr<const std::vector<Enclosure>> elements_;
  std::shared_ptr<const Filter> filter_;
};

using Enclosures = absl::Span<const Enclosure>;

bool AllExact(Enclosures enclosures);

// For any array type.
inline double RealAt(const Literal& array, int64_t i) {
  if (array.type() == ElementType::kF64) return array.data<double>()[i];
  return IsFloat(array.type()) ? array.data<float>()[i] : array.GetDouble(i);
}
inline double ImaginaryAt(const Literal& array, int64_t i) {
  return IsComplex(array.type()) ? array.GetComplex(i).imag() : 0;
}
inline bool IsFiniteAt(const Literal& array, int64_t i) {
  return std::isfinite(RealAt(array, i)) &&
         std::isfinite(ImaginaryAt(array, i));
}
inline bool IsNanAt(const Literal& array, int64_t i) {
  return std::isnan(RealAt(array, i)) || std::isnan(ImaginaryAt(array, i));
}
inline double MagnitudeAt(const Literal& array, int64_t i) {
  return ImaginaryAt(array, i) == 0 ? std::abs(RealAt(array, i))
                                    : std::abs(array.GetComplex(i));
}
// |a[i] - b[j]|: 0 for the same bits, else infinite unless both are finite.
double Distance(const Literal& a, int64_t i, const Literal& b, int64_t j);

// The radius that a ball round a[i] needs in order to hold element j of `b`.
double Reach(const Literal& a, int64_t i, const Enclosure& b, int64_t j);

// Whether some value is in both. Zeros of opposite signs are two values.
bool Overlap(const Enclosure& a, const Enclosure& b, int64_t i);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_ENCLOSURE_ENCLOSURE_H_
