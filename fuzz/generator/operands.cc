#include "fuzz/generator/operands.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "fuzz/generator/constants.h"
#include "fuzz/generator/edits.h"
#include "fuzz/generator/growth.h"
#include "hlo/dims.h"

namespace hlocheck::generator {
namespace {

// Larger constants are broadcasts, which keeps the text short.
constexpr int64_t kMaxLiteralSize = 48;

Instruction* Earlier(Scope& scope, const Shape& shape) {
  return scope.Find([&](const Instruction& value) {
    return value.type() == shape.type() &&
           value.shape().dims() == shape.dims() && IsPlainArray(value);
  });
}

// An op that gives `shape`, on operands that are made to measure.
Instruction* Derive(Scope& scope, const Shape& shape) {
  Choices& choices = scope.choices();
  Builder& b = scope.builder();
  const int64_t rank = shape.rank();
  const int moves = rank > 0 ? 1 : 0;
  switch (choices.Weighted({5, 1, 4 * moves, moves, moves, moves})) {
    case 0: {
      Instruction* result = GrowElementwise(scope, Like(scope, shape));
      return result && Compatible(result->shape(), shape) ? result : nullptr;
    }
    case 1:
      return Fit(scope, Input(scope, shape.WithType(DrawAnyType(scope))),
                 shape);
    case 2: {
      const Dims kept = choices.Subset(rank, choices.Below(rank));
      const Shape smaller(shape.type(), Pick(shape.dims(), kept));
      return b.Broadcast(Input(scope, smaller), shape.dims(), kept);
    }
    case 3:
      if (shape.type() == ElementType::kPred) return nullptr;
      return b.Iota(shape, choices.Below(rank));
    case 4: {
      const Dims order = choices.Permutation(rank);
      const Shape permuted(shape.type(), Pick(shape.dims(), order));
      return b.Transpose(Like(scope, permuted), InversePermutation(order));
    }
    default:
      return Fit(scope, Like(scope, Shape(shape.type(), DrawDims(scope, 1))),
                 shape);
  }
}

Instruction* FitType(Builder& b, Instruction* x, ElementType type) {
  if (IsComplex(x->type()) && !IsComplex(type)) x = b.Unary(Opcode::kReal, x);
  return x->type() == type ? x : b.Convert(x, type);
}

// Crops or pads each dimension at its end.
Instruction* FitSizes(Scope& scope, Instruction* x, const Dims& sizes) {
  std::vector<SliceDim> slice;
  std::vector<PadDim> padding;
  bool grows = false;
  for (int64_t d = 0; d < std::ssize(sizes); ++d) {
    slice.push_back({.limit = sizes[d]});
    padding.push_back({.high = sizes[d] - x->shape().dim(d)});
    grows |= padding.back().high > 0;
  }
  if (!grows) return scope.builder().Slice(x, std::move(slice));
  Instruction* filler = AnyConstant(scope, Shape(x->type()));
  return scope.builder().Pad(x, filler, std::move(padding));
}

}  // namespace

int64_t DrawSize(Scope& scope) {
  Choices& choices = scope.choices();
  return choices.OneIn(8) ? choices.Between(1, 5)
                          : choices.Pick(scope.theme().sizes);
}

Dims DrawDims(Scope& scope, int64_t min_rank) {
  if (scope.kind() == Scope::Kind::kScalar) return {};
  Choices& choices = scope.choices();
  const int64_t rank = std::max<int64_t>(
      {min_rank, scope.theme().min_rank, choices.Weighted({2, 7, 9, 5, 1})});
  Dims dims(rank);
  for (int64_t& size : dims) size = DrawSize(scope);
  // As a batch of one is.
  if (rank > 1 && choices.OneIn(5)) dims[choices.Below(rank)] = 1;
  const bool is_long = rank > 0 && scope.theme().long_size && !choices.OneIn(4);
  while (Product(dims) > (is_long ? 2 : scope.theme().max_drawn_elements)) {
    int64_t& largest = *std::ranges::max_element(dims);
    largest = (largest + 1) / 2;
  }
  if (is_long) dims[choices.Below(rank)] = scope.theme().long_size;
  return dims;
}

ElementType DrawType(Scope& scope, TypeFilter wanted) {
  const auto& favourites = scope.theme().types;
  const int64_t first = scope.choices().Below(std::ssize(favourites));
  for (size_t i = 0; i < favourites.size(); ++i) {
    const ElementType type = favourites[(first + i) % favourites.size()];
    if (wanted(type)) return type;
  }
  return scope.vocabulary().DrawType(scope.choices(), wanted);
}

ElementType DrawAnyType(Scope& scope) {
  const auto any = [](ElementType) { return true; };
  return scope.choices().OneIn(2)
             ? scope.vocabulary().DrawType(scope.choices(), any)
             : DrawType(scope, any);
}

ElementType DrawTypeBeside(Scope& scope, ElementType type) {
  const ElementType other = DrawAnyType(scope);
  return IsFloat(type) && IsFloat(other) ? type : other;
}

ElementType DrawIndexType(Scope& scope) {
  const ElementType type = scope.theme().index_type;
  // If no integer is allowed, the attempt that needs one will be taken back.
  return IsInteger(type) ? type : ElementType::kS32;
}

int64_t DrawAxis(Choices& choices, const Instruction& x) {
  const Attributes& made = Maker(x).attributes();
  Dims axes = Concat(made.dimensions, made.indexing.index_map);
  for (int64_t d = 0; d < std::ssize(made.padding); ++d) {
    if (made.padding[d] != PadDim()) axes.push_back(d);
  }
  const int64_t rank = x.shape().rank();
  return axes.empty() || choices.OneIn(3) ? choices.Below(rank)
                                          : choices.Pick(axes) % rank;
}

Shape DrawLayout(Scope& scope, const Shape& shape) {
  if (!scope.theme().has_layouts || shape.rank() < 2) return shape;
  const Dims order = scope.choices().Permutation(shape.rank());
  return shape.WithLayout(Pick(DefaultLayout(shape.rank()), order));
}

Instruction* Like(Scope& scope, const Shape& shape, Instruction* sibling) {
  const Shape plain(shape.type(), shape.dims());
  if (scope.WantsConstants()) return AnyConstant(scope, plain);
  const bool has_near_copies = sibling != nullptr &&
                               sibling->operand_count() > 0 &&
                               Compatible(sibling->shape(), plain);
  Instruction* value = nullptr;
  const int constants = scope.theme().favours_constants ? 150 : 22;
  switch (scope.choices().Weighted(
      {26, constants, 20, 14, has_near_copies ? 20 : 0})) {
    case 0:
      break;
    case 1:
      return AnyConstant(scope, plain);
    case 2:
      value = Earlier(scope, plain);
      break;
    case 3:
      value = scope.Attempt([&] { return Derive(scope, plain); });
      break;
    default:
      value = NearCopy(scope, *sibling);
  }
  return value ? value : Input(scope, plain);
}

Instruction* ValueLike(Scope& scope, const Shape& shape) {
  if (shape.is_array()) return Like(scope, shape);
  if (scope.MayAddParameter() && scope.choices().OneIn(4)) {
    return scope.AddParameter(shape);
  }
  InstructionList elements;
  for (const Shape& element : shape.elements()) {
    elements.push_back(ValueLike(scope, element));
  }
  return scope.builder().Tuple(elements);
}

Instruction* Input(Scope& scope, const Shape& shape) {
  if (scope.MayAddParameter()) {
    return scope.AddParameter(DrawLayout(scope, shape));
  }
  Instruction* earlier =
      scope.WantsConstants() ? nullptr : Earlier(scope, shape);
  return earlier ? earlier : AnyConstant(scope, shape);
}

Instruction* AnyConstant(Scope& scope, const Shape& shape) {
  Builder& b = scope.builder();
  const bool dense = shape.element_count() <= kMaxLiteralSize &&
                     (!scope.Allows(Opcode::kBroadcast) ||
                      scope.WantsConstants() || scope.choices().OneIn(3));
  if (dense || shape.is_scalar()) {
    Instruction* constant =
        b.Constant(DrawLiteral(scope.draft(), shape.WithDefaultLayout()));
    constant->set_shape(DrawLayout(scope, constant->shape()));
    return constant;
  }
  return b.Filled(shape.dims(),
                  DrawLiteral(scope.draft(), Shape(shape.type())));
}

Instruction* SharedConstant(Scope& scope, Literal value) {
  Instruction* earlier = scope.Find([&](const Instruction& candidate) {
    return candidate.opcode() == Opcode::kConstant &&
           candidate.attributes().literal == value;
  });
  if (earlier != nullptr && !scope.choices().OneIn(4)) return earlier;
  return scope.builder().Constant(std::move(value));
}

Instruction* Index(Scope& scope, ElementType type, int64_t last) {
  Choices& choices = scope.choices();
  const Shape scalar(type);
  const auto constant = [&](int64_t value) {
    return SharedConstant(scope, IntegerScalar(type, value));
  };
  if (last == 0 && !choices.OneIn(3)) return constant(0);
  Instruction* index = nullptr;
  switch (choices.Weighted({8, 7, 3, 1, 1})) {
    case 0:
      index = Input(scope, scalar);
      break;
    case 1:
      break;
    case 2:
      index = Earlier(scope, scalar);
      break;
    case 3:
      index = Like(scope, scalar);
      break;
    default:
      index = scope.Attempt([&] {
        return scope.builder().Add(
            Opcode::kClamp,
            {constant(0), Input(scope, scalar), constant(last)});
      });
  }
  if (index != nullptr) return index;
  Literal value(scalar);
  DrawIndex(choices, last, value, 0);
  return SharedConstant(scope, std::move(value));
}

Instruction* Predicate(Scope& scope, const Dims& dims, Instruction* x) {
  Instruction* comparison = nullptr;
  if (!scope.choices().OneIn(3)) {
    comparison = scope.Attempt([&] {
      if (x->shape().dims() != dims) x = Input(scope, Shape(x->type(), dims));
      return GrowOp(scope, Opcode::kCompare, x);
    });
  }
  return comparison ? comparison : Like(scope, Shape(ElementType::kPred, dims));
}

Instruction* Fit(Scope& scope, Instruction* x, const Shape& shape) {
  Builder& b = scope.builder();
  x = FitType(b, x, shape.type());
  const Dims& sizes = shape.dims();
  if (x->shape().dims() == sizes) return x;
  if (x->shape().is_scalar()) return b.Broadcast(x, sizes);
  if (x->shape().element_count() != shape.element_count()) {
    if (x->shape().rank() == shape.rank()) return FitSizes(scope, x, sizes);
    if (x->shape().rank() != 1) x = b.Reshape(x, {x->shape().element_count()});
    x = FitSizes(scope, x, {shape.element_count()});
  }
  return x->shape().dims() == sizes ? x : b.Reshape(x, sizes);
}

Instruction* Combine(Scope& scope, Instruction* x, Instruction* y) {
  using enum Opcode;
  absl::InlinedVector<Opcode, 8> options;
  for (const Opcode opcode : {kAdd, kAdd, kSubtract, kMultiply, kXor}) {
    if (scope.Allows(opcode) && Accepts(opcode, x->type())) {
      options.push_back(opcode);
    }
  }
  const Opcode opcode = options.empty() ? kAdd : scope.choices().Pick(options);
  return scope.builder().Binary(opcode, x, y);
}

}  // namespace hlocheck::generator
