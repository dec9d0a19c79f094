#include "interpreter/library/call.h"

#include <cmath>
#include <numbers>
#include <utility>

#include "absl/strings/str_cat.h"
#include "hlo/dims.h"
#include "interpreter/library/layouts.h"
#include "interpreter/ops/op.h"

namespace hlocheck::library {
namespace {

using enum Opcode;

// Matrices are in the last two dimensions.
Dims ColumnMajor(int64_t rank) {
  Dims layout = DefaultLayout(rank);
  if (rank >= 2) std::swap(layout[0], layout[1]);
  return layout;
}

}  // namespace

Call::Call(const Instruction& call, bool layouts_are_assigned,
           Computation* body)
    : b(body),
      config(call),
      call_(call),
      layouts_are_assigned_(layouts_are_assigned),
      results_(call.shape().Leaves()) {
  b.set_metadata_source(&call);
  for (const Instruction* operand : call.operands())
    parameters_.push_back(
        b.Parameter(std::ssize(parameters_), operand->shape()));
}

absl::Status Call::Expect(int64_t operands, int64_t results,
                          int64_t rank) const {
  if (operand_count() != operands) return NotUnderstood("number of operands");
  const bool has_scratch = result_count() == results + 1 &&
                           IsInteger(results_.back().type()) &&
                           BitWidth(results_.back().type()) == 8;
  if (result_count() != results && !has_scratch)
    return NotUnderstood("number of results");
  return Operand(0)->shape().rank() < rank || result().rank() < rank
             ? NotUnderstood("rank")
             : absl::OkStatus();
}

Instruction* Call::Reinterpret(Instruction* value, const Dims& from,
                               const Dims& to) {
  if (!b.ok()) return nullptr;
  const Shape shape(value->type(), value->shape().dims());
  // The caller finds that a result has the wrong shape.
  if (std::ssize(from) != shape.rank() || std::ssize(to) != shape.rank() ||
      SameOrderInMemory(shape.dims(), from, to))
    return value;
  return b.Bitcast(b.AddWithShape(kCopy, shape.WithLayout(from), {value}),
                   shape.WithLayout(to));
}

Instruction* Call::Read(int64_t k, const Dims& minor_to_major) {
  if (layouts_are_assigned_) {
    return Reinterpret(Operand(k), Operand(k)->shape().minor_to_major(),
                       minor_to_major);
  }
  const auto& constraints = attributes().operand_layout_constraints;
  return constraints && k < std::ssize(*constraints)
             ? Reinterpret(Operand(k), (*constraints)[k].minor_to_major(),
                           minor_to_major)
             : Operand(k);
}

Instruction* Call::ReadRowMajor(int64_t k) {
  return Read(k, DefaultLayout(Operand(k)->shape().rank()));
}

Instruction* Call::ReadColumnMajor(int64_t k) {
  return Read(k, ColumnMajor(Operand(k)->shape().rank()));
}

Instruction* Call::Written(Instruction* value, int64_t k,
                           const Dims& minor_to_major) {
  return layouts_are_assigned_ || attributes().operand_layout_constraints
             ? Reinterpret(value, minor_to_major, result(k).minor_to_major())
             : value;
}

Instruction* Call::WrittenRowMajor(Instruction* value, int64_t k) {
  return Written(value, k, DefaultLayout(result(k).rank()));
}

Instruction* Call::WrittenColumnMajor(Instruction* value, int64_t k) {
  return Written(value, k, ColumnMajor(result(k).rank()));
}

Instruction* Call::Scratch(int64_t k) {
  return b.Filled(result(k), ops::kPaddingValue);
}

Instruction* Call::As(ElementType type, Instruction* value) {
  return b.ok() && value->type() == type ? value : b.Convert(value, type);
}

Instruction* Call::With(Opcode opcode, Instruction* value, double number) {
  return b.ok() ? b.Binary(opcode, value, b.Scalar(value->type(), number))
                : nullptr;
}

Instruction* Call::Scaled(Instruction* value, double factor) {
  return factor == 1 ? value : With(kMultiply, value, factor);
}

Instruction* Call::Transposed(Instruction* matrices) {
  if (!b.ok()) return nullptr;
  Dims order = Sequence(matrices->shape().rank());
  if (order.size() >= 2) std::swap(order.back(), order[order.size() - 2]);
  return b.Transpose(matrices, order);
}

Instruction* Call::Adjoint(Instruction* matrices) {
  Instruction* x = Transposed(matrices);
  if (!b.ok() || !IsComplex(x->type())) return x;
  Instruction* real = b.Unary(kReal, x);
  return b.Binary(kComplex, real, b.Unary(kNegate, b.Unary(kImag, x)));
}

absl::Status NotUnderstood(std::string_view what) {
  return absl::UnimplementedError(
      absl::StrCat("its ", what, " is not understood"));
}

ElementType EpilogueType(ElementType result) {
  return IsFloat(result) && BitWidth(result) < 32 ? ElementType::kF32 : result;
}

Instruction* Activate(Call& call, Activation activation, Instruction* x,
                      double slope) {
  Builder& b = call.b;
  if (!b.ok()) return nullptr;
  const auto if_positive_else = [&](Instruction* other) {
    return b.Select(b.Compare(Direction::kGt, x, b.Scalar(x->type(), 0)), x,
                    other);
  };
  // x times the mean of 1 and `odd`.
  const auto gelu = [&](Instruction* odd) {
    return b.Binary(kMultiply, x, call.Scaled(call.With(kAdd, odd, 1), 0.5));
  };
  switch (activation) {
    case Activation::kNone:
      break;
    case Activation::kRelu:
      return call.With(kMaximum, x, 0);
    case Activation::kRelu6:
      return call.With(kMinimum, call.With(kMaximum, x, 0), 6);
    case Activation::kLeakyRelu:
      return if_positive_else(call.Scaled(x, slope));
    case Activation::kElu:
      return if_positive_else(b.Unary(kExponentialMinusOne, x));
    case Activation::kSigmoid:
      return b.Unary(kLogistic, x);
    case Activation::kTanh:
      return b.Unary(kTanh, x);
    case Activation::kSilu:
      return b.Binary(kMultiply, x, b.Unary(kLogistic, x));
    case Activation::kGeluByTanh: {
      Instruction* cube = b.Binary(kMultiply, b.Binary(kMultiply, x, x), x);
      Instruction* cubic = b.Binary(kAdd, x, call.Scaled(cube, 0.044715));
      return gelu(
          b.Unary(kTanh, call.Scaled(cubic, std::sqrt(2 / std::numbers::pi))));
    }
    case Activation::kGeluByErf:
      return gelu(b.Unary(kErf, call.Scaled(x, 1 / std::numbers::sqrt2)));
  }
  return x;
}

}  // namespace hlocheck::library
