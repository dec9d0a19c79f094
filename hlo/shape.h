// The type of an HLO value: an array with its layout, a tuple, or a token.
#ifndef HLOCHECK_HLO_SHAPE_H_
#define HLOCHECK_HLO_SHAPE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "hlo/element_type.h"

namespace hlocheck {

// Sizes, dimension numbers or an index.
using Dims = absl::InlinedVector<int64_t, 4>;
using DimSpan = absl::Span<const int64_t>;

// What follows the colon in `{1,0:T(8,128)(2,1)E(4)S(1)}`.
struct LayoutDetails {
  // A size of a tile that is written `*`: it joins the next dimension.
  static constexpr int64_t kCombined = -1;

  // Each tiles the minor dimensions of what the one before it gave.
  std::vector<Dims> tiles;             // T
  int64_t tail_padding_alignment = 1;  // L
  int64_t element_size_in_bits = 0;    // E; 0 for whole bytes.
  int64_t memory_space = 0;            // S
  // As written: what comes before T, between L and E, and after S.
  std::string level_types;
  std::string index_types;
  std::string splits_and_metadata;

  bool empty() const { return *this == LayoutDetails(); }
  std::string ToString() const;
  bool operator==(const LayoutDetails&) const = default;
};

// Immutable, and cheap to copy. Every array has a layout: row-major unless
// another is given.
class Shape {
 public:
  // The size of a dimension written `?`.
  static constexpr int64_t kUnbounded = -1;

  // The empty tuple.
  Shape() = default;
  // An array; with no dimensions, also a token or an opaque value.
  explicit Shape(ElementType type, Dims dims = {})
      : type_(type), dims_(std::move(dims)) {}
  static Shape Tuple(std::vector<Shape> elements);
  // `b(f32[2])`. Its contents are element(0).
  static Shape Buffer(Shape contents);

  ElementType type() const { return type_; }
  bool is_array() const { return IsArrayType(type_); }
  bool is_scalar() const { return is_array() && dims_.empty(); }
  bool is_tuple() const { return type_ == ElementType::kTuple; }
  bool is_token() const { return type_ == ElementType::kToken; }

  // A dynamic dimension's size is its bound.
  int64_t rank() const { return static_cast<int64_t>(dims_.size()); }
  const Dims& dims() const { return dims_; }
  int64_t dim(int64_t d) const { return dims_[d]; }
  // Of a bounded array whose size does not overflow, as in a verified module.
  int64_t element_count() const {
    int64_t count = 1;
    for (const int64_t size : dims_) count *= size;
    return count;
  }
  // Nothing if the count overflows or a dimension is unbounded.
  std::optional<int64_t> CheckedElementCount() const;

  absl::Span<const Shape> elements() const;
  const Shape& element(int64_t i) const { return elements()[i]; }
  // Whatever is not a tuple, depth first.
  std::vector<Shape> Leaves() const;

  bool is_dynamic(int64_t d) const;
  // Whether no dimension is dynamic, in any leaf.
  bool is_static() const;

  Dims minor_to_major() const;
  const LayoutDetails& layout_details() const;
  // Row-major with no details, in every leaf.
  bool has_default_layout() const;

  // These keep the layout and the dynamic dimensions, unless they set them.
  Shape WithType(ElementType type) const;
  Shape WithLayout(Dims minor_to_major, LayoutDetails details = {}) const;
  Shape WithDynamic(int64_t d, bool dynamic = true) const;
  Shape WithDefaultLayout() const;

  // As in HLO text. Leaves out a default layout.
  std::string ToString() const;

  // Compares layouts too; see Compatible.
  bool operator==(const Shape& other) const;

  template <typename H>
  friend H AbslHashValue(H state, const Shape& shape) {
    return H::combine(std::move(state), shape.type_, shape.dims_,
                      shape.elements());
  }

  template <typename Sink>
  friend void AbslStringify(Sink& sink, const Shape& shape) {
    sink.Append(shape.ToString());
  }

 private:
  // What a static, row-major array does without.
  struct Extras;
  Extras CopyOfExtras() const;
  Shape WithExtras(Extras extras) const;

  ElementType type_ = ElementType::kTuple;
  Dims dims_;
  std::shared_ptr<const Extras> extras_;
};

// The same types and sizes, whatever the layouts and whichever dimensions are
// dynamic.
bool Compatible(const Shape& a, const Shape& b);

// {rank - 1, ..., 0}.
Dims DefaultLayout(int64_t rank);

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_SHAPE_H_
