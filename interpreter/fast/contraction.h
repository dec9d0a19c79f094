// Dots and convolutions as matrix products. The operands are real, and no array
// is empty.
#ifndef HLOCHECK_INTERPRETER_FAST_CONTRACTION_H_
#define HLOCHECK_INTERPRETER_FAST_CONTRACTION_H_

#include <optional>

#include "hlo/attributes.h"
#include "hlo/literal.h"
#include "interpreter/fast/vector_unit.h"

namespace hlocheck::fast {

Literal Dot(const Literal& lhs, const Literal& rhs, const DotDims& dims,
            const Shape& shape, VectorUnit unit);

// Nothing if the input, padded and dilated, would be out of all proportion,
// or its holes would meet a weight that is not finite.
std::optional<Literal> Convolution(const Literal& input, const Literal& kernel,
                                   const Attributes& attributes,
                                   const Shape& shape, VectorUnit unit);

}  // namespace hlocheck::fast

#endif  // HLOCHECK_INTERPRETER_FAST_CONTRACTION_H_
