#include "interpreter/fast/kernel.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/types/span.h"
#include "interpreter/fast/vector_kernels.h"
#include "interpreter/fast/vector_unit.h"
#include "interpreter/ops/elementwise.h"
#include "interpreter/ops/index.h"
#include "interpreter/ops/scalar.h"

namespace hlocheck::fast {

Kernel KernelOf(const ops::Scalar& scalar, VectorUnit unit) {
  if (const Kernel::Loop loop = CompiledLoop(scalar, unit))
    return {scalar, loop};
  return {scalar,
          ops::VisitElementFunction(scalar, []<typename F>(F) -> Kernel::Loop {
            return PlainLoop<F>;
          })};
}

Literal MapKernel(const Kernel& kernel, const Shape& shape,
                  absl::Span<Literal> operands) {
  const int64_t count = shape.element_count();
  std::array<const void*, 3> in = {};
  Literal* spent = nullptr;
  for (size_t i = 0; i < operands.size(); ++i) {
    Literal& operand = operands[i];
    if (operand.shape().rank() != shape.rank())
      operand = ops::Fill(operand, shape.dims());
    in[i] = operand.raw();
    if (operand.type() == shape.type() && !operand.is_shared())
      spent = &operand;
  }
  Literal result = spent ? std::move(*spent) : Literal::Uninitialized(shape);
  kernel(in.data(), result.mutable_raw(), count);
  return result;
}

Literal Convert(Literal operand, ElementType type, VectorUnit unit) {
  if (operand.type() == type) return operand;
  return MapKernel(KernelOf(ops::ConversionOf(operand.type(), type), unit),
                   Shape(type, operand.shape().dims()), {&operand, 1});
}

}  // namespace hlocheck::fast
