// The elementwise ops: each result element comes of the operands' elements at
// the same index. This joins a row of scalar_ops.h to an instruction's types.
#ifndef HLOCHECK_INTERPRETER_OPS_ELEMENTWISE_H_
#define HLOCHECK_INTERPRETER_OPS_ELEMENTWISE_H_

#include <complex>
#include <cstdint>
#include <type_traits>

#include "hlo/literal.h"
#include "hlo/module.h"
#include "interpreter/math/complex.h"
#include "interpreter/ops/conversion.h"
#include "interpreter/ops/op.h"
#include "interpreter/ops/scalar.h"

namespace hlocheck::ops {

// `from` is the type of the last operand.
Scalar ScalarOf(const Instruction& instruction, ElementType from,
                ElementType to);
Scalar ConversionOf(ElementType from, ElementType to);

// Only stochastic-convert, and bitcast-convert between widths, have none.
bool HasElementFunction(const Instruction& instruction);

// A function of elements is an empty object that is called as
// `Out(const Scalar&, X, Y, Y)` on carriers. It ignores what is past the arity.
// These read a column of `Row::Of(s)`, which a fast path knows when compiling.
template <typename Row, typename Out, typename T>
struct OnIntegers {
  using Wide = std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>;
  Out operator()(const Scalar& s, T x, T y, T z) const {
    return Wrap<Out>(s, Row::Of(s).integer(s, Wide{x}, Wide{y}, Wide{z}));
  }
};

template <typename Row, typename To, typename T = To::Carrier>
struct OnReals {
  T operator()(const Scalar& s, T x, T y, T z) const {
    return To::Round(s, Row::Of(s).real(s, x, y, z));
  }
};

template <typename Row, typename Out, typename T>
struct Exactly {
  Out operator()(const Scalar& s, T x, T y, T z) const {
    const T result = Row::Of(s).exact(s, x, y, z);
    return std::is_same_v<Out, uint8_t> ? result != 0 : result;
  }
};

template <typename T>
struct Select {
  T operator()(const Scalar&, uint8_t choice, T on_true, T on_false) const {
    return choice != 0 ? on_true : on_false;
  }
};

template <typename To, typename From>
struct Converts {
  To operator()(const Scalar& s, From x, From, From) const {
    return ConvertElement<To>(s, x);
  }
};

namespace internal {

struct AnyRow {
  static const ScalarOp& Of(const Scalar& s) { return *s.row; }
};

template <typename Out, typename T>
struct OnComplex {
  Out operator()(const Scalar& s, T x, T y, T z) const {
    if (s.row->exact_complex)
      return ConvertElement<Out>(s, s.row->exact_complex(s, x, y, z));
    const math::Complex result = s.row->complex(s, x, y, z);
    return ConvertElement<Out>(
        s, math::Complex(Canonical(result.real()), Canonical(result.imag())));
  }
};

template <typename T, typename Visitor>
auto VisitOnFloats(const Scalar& s, Visitor visit) {
  using S = const Scalar&;
  if (IsComplex(s.to))
    return visit([](S, T x, T y, T) { return std::complex<T>(x, y); });
  if (s.to == ElementType::kPred) return visit(Exactly<AnyRow, uint8_t, T>());
  if (s.row->real) {
    if (s.to == ElementType::kF64) return visit(OnReals<AnyRow, ToF64>());
    if (s.to == ElementType::kF32) return visit(OnReals<AnyRow, ToF32>());
    return visit(OnReals<AnyRow, ToSmallFloat>());
  }
  if (!LacksANegative(s.to)) return visit(Exactly<AnyRow, T, T>());
  return visit([](S s, float x, float y, float z) {
    return ToSmallFloat::Round(s, s.row->exact(s, x, y, z));
  });
}

}  // namespace internal

// Calls `visit` with the instruction's function of elements.
template <typename Visitor>
auto VisitElementFunction(const Scalar& s, Visitor visit) {
  using internal::AnyRow;
  const Opcode opcode = s.row->opcode;
  const bool gives_pred = s.to == ElementType::kPred;
  return VisitCarrier(s.from, [&]<typename T>(T) {
    if (opcode == Opcode::kSelect) return visit(Select<T>());
    if (opcode == Opcode::kConvert) {
      return VisitCarrier(
          s.to, [&]<typename To>(To) { return visit(Converts<To, T>()); });
    }
    if constexpr (kIsComplex<T>) {
      if (gives_pred) return visit(internal::OnComplex<uint8_t, T>());
      if (IsComplex(s.to)) return visit(internal::OnComplex<T, T>());
      return visit(internal::OnComplex<typename T::value_type, T>());
    } else if (opcode == Opcode::kBitcastConvert) {
      return VisitCarrier(s.to, [&]<typename To>(To) {
        return visit([](const Scalar& s, T x, T, T) {
          return BitcastElement<To>(s, x);
        });
      });
    } else if constexpr (std::is_integral_v<T>) {
      return gives_pred ? visit(OnIntegers<AnyRow, uint8_t, T>())
                        : visit(OnIntegers<AnyRow, T, T>());
    } else {
      return internal::VisitOnFloats<T>(s, visit);
    }
  });
}

// The carriers of a function of elements.
template <typename F, typename = decltype(&F::operator())>
struct Signature;
template <typename F, typename O, typename X, typename Y>
struct Signature<F, O (F::*)(const Scalar&, X, Y, Y) const> {
  using Out = O;
  using First = X;
  using Other = Y;
};

Literal Elementwise(const Op& op);
Literal BitcastConvert(const Op& op);
// Rounds away from zero if the second operand, as a fraction of its range, is
// less than the first one's fraction, and else toward zero.
Literal StochasticConvert(const Op& op);

Literal Convert(const Literal& operand, ElementType type);
// Stores what an op computed in a wider type. A NaN becomes the canonical one.
Literal RoundResult(Literal wide, const Shape& shape);
// Reads the operand's bits, low ones first, as elements of `shape`, which may
// have fewer. The pitches are the bits from one element to the next.
Literal Reinterpret(const Literal& operand, int operand_pitch,
                    const Shape& shape, int pitch);

}  // namespace hlocheck::ops

#endif  // HLOCHECK_INTERPRETER_OPS_ELEMENTWISE_H_
