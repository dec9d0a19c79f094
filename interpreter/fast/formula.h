// Elementwise ops resolved to a straight list of kernels, with no tuples, calls
// or shapes left.
#ifndef HLOCHECK_INTERPRETER_FAST_FORMULA_H_
#define HLOCHECK_INTERPRETER_FAST_FORMULA_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "interpreter/fast/kernel.h"

namespace hlocheck::fast {

class Formula {
 public:
  // Positions in nodes().
  using Values = absl::InlinedVector<int32_t, 4>;

  struct Node {
    // kParameter for an input, kConstant, kCopy, or an elementwise op.
    Opcode opcode;
    ElementType type;
    Values operands;
    Kernel kernel;
    const Literal* constant = nullptr;
  };

  // Its inputs are the parameters' leaves, and its outputs the root's. Nothing
  // unless each array has one element, and each op a kernel or nothing to do.
  static std::optional<Formula> OfScalars(const Computation& computation);

  int32_t AddInput(ElementType type);
  // Of one element. It must outlive the formula.
  int32_t AddConstant(const Literal& constant);
  int32_t AddOp(const Instruction& instruction, Values operands);
  // Each output becomes the result of a kernel, and a lone one of the last.
  void SetOutputs(Values outputs);

  // Each comes after its operands.
  const std::vector<Node>& nodes() const { return nodes_; }
  const Values& inputs() const { return inputs_; }
  const Values& outputs() const { return outputs_; }

  // The opcode, if the whole formula is one commutative op on its two inputs.
  std::optional<Opcode> AsCommutativeOp() const;

 private:
  int32_t Add(Node node);

  std::vector<Node> nodes_;
  Values inputs_;
  Values outputs_;
};

}  // namespace hlocheck::fast

#endif  // HLOCHECK_INTERPRETER_FAST_FORMULA_H_
