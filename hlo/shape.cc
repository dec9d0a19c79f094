#include "hlo/shape.h"

#include <algorithm>

#include "absl/base/no_destructor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace hlocheck {

struct Shape::Extras {
  std::vector<Shape> elements;
  std::optional<Dims> minor_to_major;                   // Unless row-major.
  std::shared_ptr<const LayoutDetails> layout_details;  // Unless empty.
  Dims dynamic;  // The dynamic dimensions, in order.

  bool operator==(const Extras& other) const {
    return elements == other.elements &&
           minor_to_major == other.minor_to_major && dynamic == other.dynamic &&
           (layout_details == other.layout_details ||
            (layout_details && other.layout_details &&
             *layout_details == *other.layout_details));
  }
};

namespace {

void AppendLeaves(const Shape& shape, std::vector<Shape>& leaves) {
  if (!shape.is_tuple()) {
    leaves.push_back(shape);
    return;
  }
  for (const Shape& element : shape.elements()) AppendLeaves(element, leaves);
}

}  // namespace

std::string LayoutDetails::ToString() const {
  std::string text = level_types;
  if (!tiles.empty()) text += 'T';
  for (const Dims& tile : tiles) {
    const auto append_size = [](std::string* out, int64_t size) {
      *out += size == kCombined ? "*" : absl::StrCat(size);
    };
    absl::StrAppend(&text, "(", absl::StrJoin(tile, ",", append_size), ")");
  }
  if (tail_padding_alignment != 1)
    absl::StrAppend(&text, "L(", tail_padding_alignment, ")");
  text += index_types;
  if (element_size_in_bits != 0)
    absl::StrAppend(&text, "E(", element_size_in_bits, ")");
  if (memory_space != 0) absl::StrAppend(&text, "S(", memory_space, ")");
  return text + splits_and_metadata;
}

Shape::Extras Shape::CopyOfExtras() const {
  return extras_ ? *extras_ : Extras{};
}

Shape Shape::WithExtras(Extras extras) const {
  Shape shape(type_, dims_);
  if (extras != Extras{})
    shape.extras_ = std::make_shared<const Extras>(std::move(extras));
  return shape;
}

Shape Shape::Tuple(std::vector<Shape> elements) {
  return Shape().WithExtras({.elements = std::move(elements)});
}

Shape Shape::Buffer(Shape contents) {
  return Shape(ElementType::kBuffer)
      .WithExtras({.elements = {std::move(contents)}});
}

std::optional<int64_t> Shape::CheckedElementCount() const {
  // Zeros are left out, so that every partial product of the sizes fits too.
  int64_t count = 1;
  for (const int64_t size : dims_) {
    if (size < 0 ||
        __builtin_mul_overflow(count, std::max<int64_t>(size, 1), &count))
      return std::nullopt;
  }
  return element_count();
}

absl::Span<const Shape> Shape::elements() const {
  return extras_ ? absl::MakeConstSpan(extras_->elements)
                 : absl::Span<const Shape>();
}

std::vector<Shape> Shape::Leaves() const {
  std::vector<Shape> leaves;
  AppendLeaves(*this, leaves);
  return leaves;
}

bool Shape::is_dynamic(int64_t d) const {
  return dims_[d] == kUnbounded ||
         (extras_ && std::ranges::binary_search(extras_->dynamic, d));
}

bool Shape::is_static() const {
  if (std::ranges::count(dims_, kUnbounded) > 0) return false;
  return !extras_ || (extras_->dynamic.empty() &&
                      std::ranges::all_of(elements(), &Shape::is_static));
}

Dims Shape::minor_to_major() const {
  return extras_ && extras_->minor_to_major ? *extras_->minor_to_major
                                            : DefaultLayout(rank());
}

const LayoutDetails& Shape::layout_details() const {
  static const absl::NoDestructor<LayoutDetails> kNone;
  return extras_ && extras_->layout_details ? *extras_->layout_details : *kNone;
}

bool Shape::has_default_layout() const {
  return !extras_ ||
         (!extras_->minor_to_major && !extras_->layout_details &&
          std::ranges::all_of(elements(), &Shape::has_default_layout));
}

Shape Shape::WithType(ElementType type) const {
  Shape shape = *this;
  shape.type_ = type;
  return shape;
}

Shape Shape::WithLayout(Dims minor_to_major, LayoutDetails details) const {
  Extras extras = CopyOfExtras();
  extras.minor_to_major.reset();
  if (minor_to_major != DefaultLayout(rank()))
    extras.minor_to_major = std::move(minor_to_major);
  extras.layout_details =
      details.empty()
          ? nullptr
          : std::make_shared<const LayoutDetails>(std::move(details));
  return WithExtras(std::move(extras));
}

Shape Shape::WithDynamic(int64_t d, bool dynamic) const {
  Extras extras = CopyOfExtras();
  const auto place = std::ranges::lower_bound(extras.dynamic, d);
  const bool listed = place != extras.dynamic.end() && *place == d;
  if (listed && !dynamic) extras.dynamic.erase(place);
  // An unbounded dimension is dynamic by its size.
  if (!listed && dynamic && dims_[d] != kUnbounded)
    extras.dynamic.insert(place, d);
  return WithExtras(std::move(extras));
}

Shape Shape::WithDefaultLayout() const {
  if (has_default_layout()) return *this;
  Extras extras{.dynamic = extras_->dynamic};
  for (const Shape& element : elements())
    extras.elements.push_back(element.WithDefaultLayout());
  return WithExtras(std::move(extras));
}

std::string Shape::ToString() const {
  if (is_tuple())
    return absl::StrCat("(", absl::StrJoin(elements(), ", "), ")");
  if (type_ == ElementType::kBuffer) return absl::StrCat("b(", element(0), ")");

  std::string text = absl::StrCat(Name(type_), "[");
  for (int64_t d = 0; d < rank(); ++d) {
    if (d > 0) text += ',';
    if (dims_[d] == kUnbounded) {
      text += '?';
    } else {
      absl::StrAppend(&text, is_dynamic(d) ? "<=" : "", dims_[d]);
    }
  }
  text += ']';
  if (!has_default_layout()) {
    const std::string details = layout_details().ToString();
    absl::StrAppend(&text, "{", absl::StrJoin(minor_to_major(), ","),
                    details.empty() ? "" : ":", details, "}");
  }
  return text;
}

bool Shape::operator==(const Shape& other) const {
  if (type_ != other.type_ || dims_ != other.dims_) return false;
  return extras_ == other.extras_ ||
         (extras_ && other.extras_ && *extras_ == *other.extras_);
}

bool Compatible(const Shape& a, const Shape& b) {
  if (a.type() != b.type() || a.dims() != b.dims()) return false;
  if (a.is_array()) return true;
  // Copies of a tuple share their elements. Without this shortcut, passing a
  // wide tuple along would take quadratic time.
  return a.elements().data() == b.elements().data() ||
         std::ranges::equal(a.elements(), b.elements(), Compatible);
}

Dims DefaultLayout(int64_t rank) {
  Dims layout(rank);
  for (int64_t i = 0; i < rank; ++i) layout[i] = rank - 1 - i;
  return layout;
}

}  // namespace hlocheck
