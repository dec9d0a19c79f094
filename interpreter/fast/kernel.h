// An elementwise op resolved for its types: a loop over arrays of carriers.
#ifndef HLOCHECK_INTERPRETER_FAST_KERNEL_H_
#define HLOCHECK_INTERPRETER_FAST_KERNEL_H_

#include <cstdint>

#include "absl/types/span.h"
#include "hlo/literal.h"
#include "interpreter/fast/vector_unit.h"
#include "interpreter/ops/elementwise.h"
#include "interpreter/ops/scalar.h"

namespace hlocheck::fast {

struct Kernel : ops::Scalar {
  // `out` may be one of `in` that has the same carrier size.
  using Loop = void (*)(const ops::Scalar&, const void* const* in, void* out,
                        int64_t count);

  void operator()(const void* const* in, void* out, int64_t count) const {
    loop(*this, in, out, count);
  }
  bool operator==(const Kernel&) const = default;

  Loop loop;
};

// The operands of a function of elements, of which those past the arity repeat
// the last.
template <typename F>
class Operands {
 public:
  using Types = ops::Signature<F>;

  Operands(const void* const* in, int arity)
      : x_(static_cast<const Types::First*>(in[0])),
        y_(static_cast<const Types::Other*>(in[arity > 1])),
        z_(static_cast<const Types::Other*>(in[arity - 1])) {}

  [[gnu::always_inline]] void Apply(const ops::Scalar& s, int64_t i,
                                    void* out) const {
    [[clang::always_inline]] static_cast<Types::Out*>(out)[i] =
        F()(s, x_[i], y_[i], z_[i]);
  }

 private:
  const Types::First* x_;
  const Types::Other* y_;
  const Types::Other* z_;
};

template <typename F>
void PlainLoop(const ops::Scalar& s, const void* const* in, void* out,
               int64_t count) {
  const Operands<F> operands(in, s.arity);
#pragma clang loop vectorize(disable) unroll(disable)
  for (int64_t i = 0; i < count; ++i) operands.Apply(s, i, out);
}

// With a loop for the unit's vectors, if the op has one on its types.
Kernel KernelOf(const ops::Scalar& scalar, VectorUnit unit = VectorUnit::kSse2);

// Runs a kernel over operands of the result's size, or scalars. It may take the
// operands' storage.
Literal MapKernel(const Kernel& kernel, const Shape& shape,
                  absl::Span<Literal> operands);

// As ops::Convert.
Literal Convert(Literal operand, ElementType type, VectorUnit unit);

}  // namespace hlocheck::fast

#endif  // HLOCHECK_INTERPRETER_FAST_KERNEL_H_
