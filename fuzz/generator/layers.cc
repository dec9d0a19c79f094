#include "fuzz/generator/layers.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

#include "hlo/builder/builder.h"
#include "hlo/dims.h"
#include "hlo/number_format.h"

namespace hlocheck::generator {
namespace {

using enum Opcode;

// Room for a batch of the largest matrices.
constexpr int64_t kMostElements = 1 << 15;

class Layer {
 public:
  explicit Layer(Scope& scope)
      : scope_(scope), choices_(scope.choices()), b_(scope.builder()) {}

  Instruction* Add() {
    Instruction* x = nullptr;
    switch (choices_.Weighted({8, 3, 4, 1, 2})) {
      case 0:
        x = Matmul();
        break;
      case 1:
        x = ScaledF8Matmul();
        break;
      case 2:
        x = Convolution();
        break;
      case 3:
        x = Attention();
        break;
      default:
        x = Input(Sizes(choices_.Between(2, 3)));
        x = choices_.OneIn(2) ? Softmax(x) : Norm(x);
    }
    for (int64_t steps = choices_.Between(1, 4); steps > 0; --steps) {
      // A second user changes what may be fused. It becomes a result.
      if (choices_.OneIn(12)) GreatestMagnitude(x);
      x = EpilogueStep(x);
    }
    return x;
  }

 private:
  // Often equal, so that a pass can mistake one dimension for another.
  int64_t Size() {
    return choices_.OneIn(3) ? choices_.Pick({8, 16, 32, 1, 5, 17, 24, 48})
                             : usual_size_;
  }
  Dims Sizes(int64_t rank) {
    Dims sizes;
    for (int64_t d = 0; d < rank; ++d)
      sizes.push_back(d < rank - 2 ? choices_.Between(1, 3) : Size());
    return sizes;
  }
  Instruction* Input(const Dims& sizes) {
    return scope_.AddParameter(Shape(type_, sizes));
  }
  Instruction* InputLike(const Instruction* x, const Dims& sizes) {
    return scope_.AddParameter(Shape(x->type(), sizes));
  }
  Instruction* With(Opcode opcode, Instruction* x, double number) {
    return b_.Binary(opcode, x, b_.Scalar(x->type(), number));
  }
  int64_t Axis(const Instruction* x) {
    const int64_t rank = x->shape().rank();
    return choices_.OneIn(4) ? choices_.Below(rank) : rank - 1;
  }
  Instruction* Along(Opcode opcode, Instruction* x, int64_t axis) {
    return b_.Binary(opcode, x, InputLike(x, {x->shape().dim(axis)}), {axis});
  }
  // The fold along an axis, spread over it again.
  Instruction* Folded(Opcode opcode, Instruction* x, int64_t axis) {
    Instruction* init = b_.Scalar(x->type(), opcode == kAdd ? 0 : -INFINITY);
    return b_.Broadcast(
        b_.Reduce(x, init, {axis}, b_.Combiner(opcode, x->type())),
        x->shape().dims(), OtherDims(x->shape().rank(), {axis}));
  }

  // Of two batches of matrices, each of which may be transposed.
  template <typename MakeOperand>
  Instruction* Product(ElementType result, const MakeOperand& make_operand) {
    const Dims sizes = Sizes(choices_.OneIn(5) ? 3 : 2);
    const int64_t rank = std::ssize(sizes);
    const int64_t terms = Size();
    Attributes attributes = {
        .dot = {Sequence(rank - 2), {}, Sequence(rank - 2), {}}};
    InstructionList operands;
    for (const int side : {0, 1}) {
      Dims own = sizes;
      int64_t contracting = rank - 1 - side;
      own[contracting] = terms;
      if (choices_.OneIn(3)) {
        std::swap(own[rank - 1], own[rank - 2]);
        contracting = rank - 2 + side;
      }
      (side == 0 ? attributes.dot.lhs_contracting
                 : attributes.dot.rhs_contracting) = {contracting};
      operands.push_back(make_operand(own));
    }
    if (choices_.OneIn(8))
      attributes.operand_precision = {Precision::kHighest, Precision::kHighest};
    return b_.AddWithShape(kDot, Shape(result, sizes), operands, attributes);
  }

  Instruction* Matmul() {
    return Product(
        choices_.OneIn(6) ? ElementType::kF32 : type_, [&](const Dims& sizes) {
          return choices_.OneIn(8)
                     ? b_.Convert(
                           scope_.AddParameter(Shape(ElementType::kS8, sizes)),
                           type_)
                     : Input(sizes);
        });
  }

  Instruction* ScaledF8Matmul() {
    Instruction* x = Product(type_, [&](const Dims& sizes) {
      const ElementType f8 =
          choices_.OneIn(4) ? ElementType::kF8E5M2 : ElementType::kF8E4M3FN;
      Instruction* wide =
          b_.Convert(scope_.AddParameter(Shape(f8, sizes)), type_);
      if (choices_.OneIn(4)) return wide;
      const Opcode opcode = choices_.OneIn(4) ? kDivide : kMultiply;
      return b_.Binary(opcode, wide, Input({}));
    });
    if (!choices_.OneIn(3)) return x;
    // Back to f8, as a recipe of delayed scaling does.
    if (choices_.OneIn(2)) x = EpilogueStep(x);
    if (choices_.OneIn(2)) GreatestMagnitude(x);
    x = b_.Binary(kDivide, x, InputLike(x, {}));
    const double most = FormatOf(ElementType::kF8E4M3FN).max;
    Instruction* low = b_.Scalar(x->type(), -most);
    x = b_.Clamp(low, x, b_.Scalar(x->type(), most));
    return b_.Convert(b_.Convert(x, ElementType::kF8E4M3FN), type_);
  }

  // Forward, or with the dilations and the reversal of a gradient.
  Instruction* Convolution() {
    const int64_t groups = choices_.OneIn(5) ? 2 : 1;
    Dims input = {choices_.Between(1, 2)};
    Dims filter;
    std::vector<WindowDim> window(choices_.OneIn(4) ? 1 : 2);
    const bool is_gradient = choices_.OneIn(4);
    for (WindowDim& dim : window) {
      dim.size = choices_.Pick({3, 3, 1, 2});
      (is_gradient ? dim.base_dilation : dim.stride) = choices_.Pick({1, 1, 2});
      dim.window_dilation = choices_.OneIn(5) ? 2 : 1;
      dim.pad_low = choices_.Pick({0, 1, 1, 2});
      dim.pad_high = choices_.OneIn(3) ? choices_.Between(-1, 2) : dim.pad_low;
      input.push_back(choices_.Pick({8, 8, 6, 7}));
      filter.push_back(dim.size);
    }
    filter.push_back(choices_.Pick({4, 8, 1, 3}));
    input.push_back(groups * filter.back());
    filter.push_back(groups * choices_.Pick({8, 4, 1, 3}));
    const int64_t count = std::ssize(window);
    const Dims spatial = OtherDims(count + 1, {0});
    Instruction* x = Input(input);
    Instruction* weights = Input(filter);
    if (is_gradient) weights = b_.Reverse(weights, Sequence(count));
    return b_.Convolution(x, weights, window,
                          {0, count + 1, spatial, count, count + 1,
                           Sequence(count), 0, count + 1, spatial},
                          groups);
  }

  Instruction* Softmax(Instruction* x) {
    const int64_t axis = Axis(x);
    x = b_.Unary(kExponential,
                 b_.Binary(kSubtract, x, Folded(kMaximum, x, axis)));
    return b_.Binary(kDivide, x, Folded(kAdd, x, axis));
  }

  // A layer norm, or one by the root mean square.
  Instruction* Norm(Instruction* x) {
    const int64_t axis = Axis(x);
    const auto mean = [&](Instruction* y) {
      return With(kMultiply, Folded(kAdd, y, axis), 1.0 / x->shape().dim(axis));
    };
    if (!choices_.OneIn(3)) x = b_.Binary(kSubtract, x, mean(x));
    Instruction* variance = mean(b_.Binary(kMultiply, x, x));
    x = b_.Binary(kMultiply, x, b_.Unary(kRsqrt, With(kAdd, variance, 1e-3)));
    return Along(kAdd, Along(kMultiply, x, axis), axis);
  }

  Instruction* Attention() {
    const Dims sizes = Sizes(3);
    Instruction* queries = Input(sizes);
    Instruction* scores = b_.Dot(queries, Input(sizes), {{0}, {2}, {0}, {2}});
    scores = With(kMultiply, scores, 1 / std::sqrt(sizes[2]));
    if (choices_.OneIn(2)) {
      const Shape places(ElementType::kS32, scores->shape().dims());
      Instruction* row = b_.Iota(places, 1);
      Instruction* seen = b_.Compare(Direction::kGe, row, b_.Iota(places, 2));
      scores = b_.Select(seen, scores, b_.Filled(scores->shape(), -1e4));
    }
    Instruction* weights = Softmax(scores);
    return b_.Dot(weights, Input(sizes), {{0}, {2}, {0}, {1}});
  }

  void GreatestMagnitude(Instruction* x) {
    Instruction* magnitudes = b_.Unary(kAbs, x);
    b_.Reduce(magnitudes, b_.Scalar(x->type(), -INFINITY),
              Sequence(x->shape().rank()), b_.Combiner(kMaximum, x->type()));
  }

  // As JAX writes them.
  Instruction* Activation(Instruction* x) {
    const auto unless_positive = [&](Instruction* other) {
      return b_.Select(b_.Compare(Direction::kGt, x, b_.Scalar(x->type(), 0)),
                       x, other);
    };
    switch (choices_.Weighted({4, 2, 2, 1, 1, 1})) {
      case 0:
        return With(kMaximum, x, choices_.OneIn(8) ? 1 : 0);
      case 1: {
        Instruction* cube = b_.Binary(kMultiply, b_.Binary(kMultiply, x, x), x);
        Instruction* y = b_.Binary(kAdd, x, With(kMultiply, cube, 0.044715));
        y = b_.Unary(kTanh,
                     With(kMultiply, y, std::sqrt(2 / std::numbers::pi)));
        return b_.Binary(kMultiply, x, With(kMultiply, With(kAdd, y, 1), 0.5));
      }
      case 2: {
        Instruction* y =
            With(kAdd, b_.Unary(kExponential, b_.Unary(kNegate, x)), 1);
        return b_.Binary(kMultiply, x,
                         b_.Binary(kDivide, b_.Scalar(x->type(), 1), y));
      }
      case 3:
        return With(kMinimum, With(kMaximum, x, 0), 6);
      case 4:
        return unless_positive(With(kMultiply, x, 0.25));
      default:
        return unless_positive(b_.Unary(kExponentialMinusOne, x));
    }
  }

  Instruction* EpilogueStep(Instruction* x) {
    const Shape& shape = x->shape();
    switch (choices_.Weighted({5, 4, 4, 3, 1, 1, 1, 1, 1})) {
      case 0:
        return Along(kAdd, x, Axis(x));
      case 1:
        return With(kMultiply, x, choices_.Pick({2.0, 0.5, -1.5, 3.0}));
      case 2:
        return Activation(x);
      case 3: {
        Instruction* side = InputLike(x, shape.dims());
        if (choices_.OneIn(3)) side = With(kMultiply, side, 0.75);
        return b_.Binary(choices_.OneIn(6) ? kSubtract : kAdd, x, side);
      }
      case 4: {
        const Opcode opcode = choices_.OneIn(2) ? kDivide : kMultiply;
        return b_.Binary(opcode, x, InputLike(x, {}));
      }
      case 5: {
        std::vector<SliceDim> slice;
        for (const int64_t size : shape.dims()) slice.push_back({0, size});
        SliceDim& cut = slice[Axis(x)];
        const int64_t less = choices_.Below(cut.limit);
        (choices_.OneIn(2) ? cut.start : cut.limit) = less;
        cut.limit = std::max(cut.limit, cut.start + 1);
        return b_.Slice(x, slice);
      }
      case 6:
        return b_.Transpose(x, choices_.Permutation(shape.rank()));
      case 7: {
        const int64_t first = choices_.Divisor(shape.element_count());
        return b_.Reshape(x, {first, shape.element_count() / first});
      }
      default:
        return b_.Convert(x, x->type() == ElementType::kF32
                                 ? ElementType::kBF16
                                 : ElementType::kF32);
    }
  }

  Scope& scope_;
  Choices& choices_;
  Builder& b_;
  const ElementType type_ =
      choices_.Pick({ElementType::kF32, ElementType::kF32, ElementType::kBF16,
                     ElementType::kF16});
  const int64_t usual_size_ = choices_.Pick({16, 16, 32});
};

}  // namespace

Instruction* AddLayer(Scope& entry) {
  int64_t& max_elements = entry.draft().max_elements;
  max_elements = std::max(max_elements, kMostElements);
  return entry.Attempt([&] { return Layer(entry).Add(); });
}

}  // namespace hlocheck::generator
