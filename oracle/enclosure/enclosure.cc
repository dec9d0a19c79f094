#include "oracle/enclosure/enclosure.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "hlo/number_format.h"
#include "interpreter/ops/index.h"

namespace hlocheck {
namespace {

Shape PlaneShape(const Literal& array) {
  return Shape(ElementType::kF64, array.shape().dims());
}

void AppendLeaves(const Enclosure& enclosure, std::vector<Enclosure>& leaves) {
  if (!enclosure.is_tuple()) leaves.push_back(enclosure);
  for (const Enclosure& element : enclosure.elements())
    AppendLeaves(element, leaves);
}

// Zeros of opposite signs are two values.
bool BallsMeet(const Enclosure& a, int64_t i, const Enclosure& b, int64_t j) {
  const double reach = a.radius(i) + b.radius(j);
  if (reach == 0) return SameElement(a.center(), i, b.center(), j);
  return Distance(a.center(), i, b.center(), j) <= reach;
}

// Exact, where a subtraction of doubles would lose the low bits.
template <typename T>
double IntegerDistance(T a, T b) {
  return static_cast<double>(static_cast<uint64_t>(std::max(a, b)) -
                             static_cast<uint64_t>(std::min(a, b)));
}

}  // namespace

Enclosure::Enclosure(const Literal& value) {
  if (!value.shape().is_tuple()) {
    center_ = value;
  } else {
    elements_ = std::make_shared<const std::vector<Enclosure>>(
        value.elements().begin(), value.elements().end());
  }
}

Enclosure::Enclosure(Literal center, Literal radii)
    : center_(std::move(center)) {
  if (std::ranges::any_of(radii.data<double>(),
                          [](double radius) { return radius > 0; }))
    radii_ = std::move(radii);
}

Enclosure Enclosure::Tuple(std::vector<Enclosure> elements) {
  Enclosure tuple;
  tuple.elements_ =
      std::make_shared<const std::vector<Enclosure>>(std::move(elements));
  return tuple;
}

std::vector<Enclosure> Enclosure::Leaves() const {
  std::vector<Enclosure> leaves;
  AppendLeaves(*this, leaves);
  return leaves;
}

Literal Enclosure::Value() const {
  if (!is_tuple()) return center_;
  std::vector<Literal> values;
  values.reserve(elements().size());
  for (const Enclosure& element : elements()) values.push_back(element.Value());
  return Literal::Tuple(std::move(values));
}

bool Enclosure::is_exact() const {
  return !has_radii() && AllExact(elements());
}

Enclosure Enclosure::Opened() const {
  if (!is_tuple())
    return Enclosure(
        center_, Literal::Filled(Shape(ElementType::kF64,
                                       size() > 0 ? shape().dims() : Dims{0}),
                                 kOpen));
  std::vector<Enclosure> opened;
  for (const Enclosure& element : elements())
    opened.push_back(element.Opened());
  return Tuple(std::move(opened));
}

Literal Enclosure::Radii() const {
  return has_radii() ? radii_ : Literal(PlaneShape(center_));
}

void Enclosure::SetRadius(int64_t i, double radius) {
  if (!has_radii()) radii_ = Radii();
  filter_.reset();
  radii_.mutable_data<double>()[i] = std::isnan(radius) ? kOpen : radius;
}

void Enclosure::AllowAlso(absl::Span<const int64_t> targets,
                          const Enclosure& values) {
  if (targets.empty()) return;
  const Enclosure before = *this;
  std::vector<std::pair<int64_t, int64_t>> others;
  for (int64_t k = 0; k < std::ssize(targets); ++k) {
    Widen(targets[k], Reach(center_, targets[k], values, k));
    others.emplace_back(targets[k], k);
  }
  std::ranges::sort(others);
  Restrict([before, values, others = std::move(others)](
               int64_t i, const Enclosure& other) {
    auto next = std::ranges::lower_bound(others, std::pair(i, int64_t{0}));
    for (; next != others.end() && next->first == i; ++next) {
      if (BallsMeet(values, next->second, other, i)) return true;
    }
    return BallsMeet(before, i, other, i) && before.Admits(i, other);
  });
}

Enclosure Enclosure::Take(absl::Span<const int64_t> offsets) const {
  const Dims sizes = {std::ssize(offsets)};
  return Enclosure(ops::Take(center_, offsets, sizes),
                   has_radii() ? ops::Take(radii_, offsets, sizes) : Literal());
}

Enclosure Enclosure::Repeated(int64_t count) const {
  return Enclosure(ops::Fill(center_, {count}),
                   has_radii() ? ops::Fill(radii_, {count}) : Literal());
}

void Enclosure::Put(absl::Span<const int64_t> offsets,
                    const Enclosure& source) {
  filter_.reset();
  for (int64_t k = 0; k < std::ssize(offsets); ++k) {
    center_.SetFrom(offsets[k], source.center_, k);
    if (has_radii()) radii_.mutable_data<double>()[offsets[k]] = 0;
    Widen(offsets[k], source.radius(k));
  }
}

Enclosure Enclosure::Reshaped(const Dims& dims) const {
  Enclosure reshaped(center_.Reshaped(Shape(center_.type(), dims)));
  if (has_radii())
    reshaped.radii_ = radii_.Reshaped(PlaneShape(reshaped.center_));
  reshaped.filter_ = filter_;
  return reshaped;
}

bool AllExact(Enclosures enclosures) {
  return std::ranges::all_of(enclosures, &Enclosure::is_exact);
}

double Distance(const Literal& a, int64_t i, const Literal& b, int64_t j) {
  if (a.type() == b.type()) {
    if (IsSigned(a.type()))
      return IntegerDistance(a.data<int64_t>()[i], b.data<int64_t>()[j]);
    if (IsUnsigned(a.type()))
      return IntegerDistance(a.data<uint64_t>()[i], b.data<uint64_t>()[j]);
  }
  const std::complex<double> x(RealAt(a, i), ImaginaryAt(a, i));
  const std::complex<double> y(RealAt(b, j), ImaginaryAt(b, j));
  const auto apart = [](double p, double q) {
    if (p == q || (std::isnan(p) && std::isnan(q))) return 0.0;
    return std::isnan(p - q) ? kOpen : std::abs(p - q);
  };
  const double imaginary = apart(x.imag(), y.imag());
  return imaginary == 0 ? apart(x.real(), y.real())
                        : std::hypot(apart(x.real(), y.real()), imaginary);
}

double Reach(const Literal& a, int64_t i, const Enclosure& b, int64_t j) {
  const double apart = Distance(a, i, b.center(), j);
  const bool opposite_zeros = apart == 0 && !SameElement(a, i, b.center(), j);
  return b.radius(j) +
         (opposite_zeros ? FormatOf(a.type()).min_positive : apart);
}

bool Overlap(const Enclosure& a, const Enclosure& b, int64_t i) {
  return BallsMeet(a, i, b, i) && a.Admits(i, b) && b.Admits(i, a);
}

}  // namespace hlocheck
