#include "hlo/text/shape_text.h"

#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "hlo/dims.h"

namespace hlocheck {
namespace {

bool TryPart(Scanner& in, std::string_view part) {
  return in.PeekAfter(part.size()) == '(' && in.TryConsume(part);
}

std::string ReadPartsAsText(Scanner& in,
                            std::initializer_list<std::string_view> parts) {
  const size_t start = in.offset();
  for (const std::string_view part : parts) {
    if (!TryPart(in, part)) continue;
    while (in.Peek() == '(') in.SkipGroup();
  }
  return in.offset() == start ? "" : in.TextSince(start);
}

int64_t ReadSize(Scanner& in) {
  if (in.Peek() == '-') in.FailExpecting("a size");
  return in.ReadInteger();
}

void ReadNumberPart(Scanner& in, std::string_view part, int64_t& value) {
  if (!TryPart(in, part)) return;
  in.Expect('(');
  value = ReadSize(in);
  in.Expect(')');
}

// `T(8,128)(2,1)E(4)S(1)`: each part is optional, but their order is fixed.
LayoutDetails ReadLayoutDetails(Scanner& in) {
  LayoutDetails details;
  details.level_types = ReadPartsAsText(in, {"D"});
  for (const bool is_tiled = TryPart(in, "T"); is_tiled && in.Peek() == '(';) {
    Dims& tile = details.tiles.emplace_back();
    in.ReadList('(', ')', [&] {
      if (in.Peek() == '0') in.FailExpecting("a positive size of a tile");
      tile.push_back(in.TryConsume('*') ? LayoutDetails::kCombined
                                        : ReadSize(in));
    });
  }
  ReadNumberPart(in, "L", details.tail_padding_alignment);
  details.index_types = ReadPartsAsText(in, {"#", "*"});
  ReadNumberPart(in, "E", details.element_size_in_bits);
  ReadNumberPart(in, "S", details.memory_space);
  details.splits_and_metadata = ReadPartsAsText(in, {"SC", "M"});
  if (in.Peek() == 'P') in.Fail("a layout cannot have a physical shape");
  return details;
}

Shape ReadLayout(Scanner& in, const Shape& shape) {
  const size_t start = in.offset();
  in.Expect('{');
  Dims minor_to_major;
  if (in.Peek() != ':') {
    do {
      minor_to_major.push_back(in.ReadInteger());
    } while (in.TryConsume(','));
  }
  // As nearly every array is written.
  if (shape.is_array() && minor_to_major == DefaultLayout(shape.rank()) &&
      in.TryConsume('}')) {
    return shape;
  }
  LayoutDetails details;
  if (in.TryConsume(':')) details = ReadLayoutDetails(in);
  in.Expect('}');
  if (!in.ok()) return shape;
  if (!shape.is_array() || std::ssize(minor_to_major) != shape.rank() ||
      !IsPermutation(minor_to_major)) {
    in.FailAt(start, absl::StrCat("the layout ", Quoted(in.TextSince(start)),
                                  " does not list each dimension of ", shape,
                                  " once"));
    return shape;
  }
  return shape.WithLayout(std::move(minor_to_major), std::move(details));
}

// A computation's opening brace may follow a shape too.
bool AtLayout(const Scanner& in) {
  if (in.Peek() != '{') return false;
  const char first = in.PeekAfter(1);
  return absl::ascii_isdigit(first) || first == ':';
}

// `[2,<=3,?]`.
Shape ReadDimensions(Scanner& in, ElementType type) {
  const size_t start = in.offset();
  Dims sizes;
  Dims dynamic;
  in.ReadList('[', ']', [&] {
    in.CheckNesting(std::ssize(sizes) + 1);
    const bool unbounded = in.TryConsume('?');
    if (unbounded || in.TryConsume("<=")) dynamic.push_back(std::ssize(sizes));
    sizes.push_back(unbounded ? Shape::kUnbounded : ReadSize(in));
  });
  Shape shape(type, std::move(sizes));
  if (!shape.is_array() && shape.rank() > 0) {
    in.FailAt(start, absl::StrCat("a ", Name(type), " has no dimensions"));
  } else if (!shape.CheckedElementCount() &&
             !Contains(shape.dims(), Shape::kUnbounded)) {
    in.FailAt(start, absl::StrCat("the size of ", shape, " overflows"));
  }
  if (!in.ok()) return Shape(ElementType::kPred);
  for (const int64_t d : dynamic) shape = shape.WithDynamic(d);
  return shape;
}

Shape ReadLeaf(Scanner& in, bool literal_follows) {
  const std::optional<ElementType> type = ElementTypeNamed(in.PeekWord());
  if (!type) {
    in.FailExpecting("a shape, such as f32[2,3]");
    return Shape();
  }
  in.ReadWord("a type");
  Shape shape = ReadDimensions(in, *type);
  if (in.AtAdjacent() && in.PeekWord() == "sparse") {
    in.Fail("sparse layouts are not supported; XLA has removed them");
  }
  // 2018 had `f32[2]dense{0}` and `f32[]{}` too.
  if (in.AtAdjacent()) in.TryKeyword("dense");
  if (in.AtAdjacent() && shape.is_scalar()) in.TryConsume("{}");
  if (!AtLayout(in) || (literal_follows && !in.AtAdjacent())) return shape;
  return ReadLayout(in, shape);
}

Shape ReadBuffer(Scanner& in) {
  in.Expect('(');
  const size_t start = in.offset();
  Shape contents = ReadLeaf(in, /*literal_follows=*/false);
  if (!contents.is_array()) in.FailAt(start, "a buffer must hold an array");
  in.Expect(')');
  return Shape::Buffer(std::move(contents));
}

}  // namespace

bool AtShape(const Scanner& in) {
  if (in.Peek() == '(') return true;
  const std::string_view word = in.PeekWord();
  if (word.empty()) return false;
  const char next = in.PeekAfter(word.size());
  return next == '[' || (next == '(' && word == "b");
}

Shape ReadShape(Scanner& in) {
  if (in.TryKeyword("b")) return ReadBuffer(in);
  if (in.Peek() != '(') return ReadLeaf(in, /*literal_follows=*/false);
  const Scanner::Level level(in);
  std::vector<Shape> elements;
  in.ReadList('(', ')', [&] { elements.push_back(ReadShape(in)); });
  return Shape::Tuple(std::move(elements));
}

Shape ReadShapeOfLiteral(Scanner& in) {
  return in.Peek() == '(' ? ReadShape(in)
                          : ReadLeaf(in, /*literal_follows=*/true);
}

}  // namespace hlocheck
