// What the definition of an op is given.
#ifndef HLOCHECK_INTERPRETER_OPS_OP_H_
#define HLOCHECK_INTERPRETER_OPS_OP_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/types/span.h"
#include "hlo/literal.h"
#include "hlo/module.h"

namespace hlocheck::ops {

// What an element holds that HLO leaves unspecified: one past a dynamic size,
// or in a tile's padding. It is not 0, which a program may write there itself.
inline constexpr double kPaddingValue = 85;

// One element of an array, by its row-major offset.
struct Element {
  const Literal* array;
  int64_t offset;
};

class Caller {
 public:
  // Calls a computation of scalars, and stores its k-th result in `results[k]`
  // at `offset`.
  virtual absl::Status CallOnElements(const Computation& callee,
                                      absl::Span<const Element> arguments,
                                      absl::Span<Literal> results,
                                      int64_t offset) = 0;

 protected:
  ~Caller() = default;
};

// An instruction applied to values. Types and sizes come from `shape` and the
// operands, not from the instruction, so the same definition also serves
// dynamic sizes, vectors that stand for scalars, and the radii of balls.
struct Op {
  const Instruction& instruction;
  const Shape& shape;
  // A definition may take their storage.
  absl::Span<Literal> operands;
  Caller* caller = nullptr;
  double padding = kPaddingValue;

  const Attributes& attributes() const { return instruction.attributes(); }
  const Dims& dimensions() const { return instruction.dimensions(); }
  const Dims& sizes(int64_t k) const { return operands[k].shape().dims(); }
};

// Says that the source at one row-major offset is folded into the target at
// another. A target gets its sources in the order of folding.
using Contribution = absl::FunctionRef<void(int64_t target, int64_t source)>;

// The elements of all leaves: a double, since a refused size may be
// astronomical.
inline double Count(const Shape& shape) {
  double count = shape.is_array() ? 1 : 0;
  for (const int64_t size : shape.dims()) {
    if (size == 0) return 0;
    count *= static_cast<double>(size);
  }
  if (shape.is_tuple()) {
    for (const Shape& element : shape.elements()) count += Count(element);
  }
  return count;
}

// The shape of an op's k-th result. Several come as a tuple, one by itself.
inline const Shape& ResultShape(const Shape& shape, int64_t k) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter)
  return shape.is_tuple() ? shape.element(k) : shape;
}

template <typename Value>
Value PackResults(const Shape& shape, std::vector<Value> results) {
  return shape.is_tuple() ? Value::Tuple(shape, std::move(results))
                          : std::move(results[0]);
}

template <typename Value>
absl::Span<const Value> UnpackResults(const Value& value) {
  return value.shape().is_tuple() ? value.elements()
                                  : absl::MakeConstSpan(&value, 1);
}

}  // namespace hlocheck::ops

#endif  // HLOCHECK_INTERPRETER_OPS_OP_H_
