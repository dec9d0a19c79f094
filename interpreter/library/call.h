// What a lowering is given, and the pieces that several are made of.
#ifndef HLOCHECK_INTERPRETER_LIBRARY_CALL_H_
#define HLOCHECK_INTERPRETER_LIBRARY_CALL_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "hlo/builder/builder.h"
#include "hlo/module.h"
#include "interpreter/library/config.h"

namespace hlocheck::library {

// A library call whose operands and results are static arrays.
class Call {
 public:
  // Gives the empty `body` a parameter for each operand.
  Call(const Instruction& call, bool layouts_are_assigned, Computation* body);

  const Attributes& attributes() const { return call_.attributes(); }
  int64_t operand_count() const { return call_.operand_count(); }
  int64_t result_count() const { return std::ssize(results_); }
  const Shape& result(int64_t k = 0) const { return results_[k]; }
  bool layouts_are_assigned() const { return layouts_are_assigned_; }
  // For a call that XLA makes only once they are.
  void AssumeLayoutsAssigned() { layouts_are_assigned_ = true; }

  // Fails unless it has this many operands, and this many results before its
  // scratch memory, if any. The first operand and result have at least `rank`.
  absl::Status Expect(int64_t operands, int64_t results,
                      int64_t rank = 0) const;

  // An operand whose layout the library is told.
  Instruction* Operand(int64_t k) const { return parameters_[k]; }
  // What the library finds in an operand's memory, which it takes to be in this
  // layout.
  Instruction* Read(int64_t k, const Dims& minor_to_major);
  Instruction* ReadRowMajor(int64_t k);
  Instruction* ReadColumnMajor(int64_t k);
  // What result k holds once the library has written `value` in this layout.
  Instruction* Written(Instruction* value, int64_t k,
                       const Dims& minor_to_major);
  Instruction* WrittenRowMajor(Instruction* value, int64_t k = 0);
  Instruction* WrittenColumnMajor(Instruction* value, int64_t k = 0);
  // For a result that the library uses as scratch memory.
  Instruction* Scratch(int64_t k);

  // These accept the null of a failed Builder.
  // Adds nothing if `value` has the type.
  Instruction* As(ElementType type, Instruction* value);
  // `opcode(value, number)`, with the number in the value's type.
  Instruction* With(Opcode opcode, Instruction* value, double number);
  // Adds nothing for a factor of 1.
  Instruction* Scaled(Instruction* value, double factor);
  // Exchanges the last two dimensions.
  Instruction* Transposed(Instruction* matrices);
  Instruction* Adjoint(Instruction* matrices);

  Builder b;
  Config config;

 private:
  Instruction* Reinterpret(Instruction* value, const Dims& from,
                           const Dims& to);

  const Instruction& call_;
  bool layouts_are_assigned_;
  InstructionList parameters_;
  std::vector<Shape> results_;
};

// Builds the results that come before the scratch memory. An error says why
// this form of the call has no meaning here.
using Lowered = absl::StatusOr<InstructionList>;

// "its WHAT is not understood".
absl::Status NotUnderstood(std::string_view what);

// Libraries compute their epilogues in at least f32.
ElementType EpilogueType(ElementType result);

enum class Activation : uint8_t {
  kNone,
  kRelu,
  kRelu6,
  kLeakyRelu,
  kElu,
  kSigmoid,
  kTanh,
  kSilu,
  kGeluByTanh,
  kGeluByErf,
};

// `slope` is a leaky ReLU's.
Instruction* Activate(Call& call, Activation activation, Instruction* x,
                      double slope = 0);

}  // namespace hlocheck::library

#endif  // HLOCHECK_INTERPRETER_LIBRARY_CALL_H_
