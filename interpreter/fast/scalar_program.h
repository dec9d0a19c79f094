// A computation of scalars, ready to be run again and again.
#ifndef HLOCHECK_INTERPRETER_FAST_SCALAR_PROGRAM_H_
#define HLOCHECK_INTERPRETER_FAST_SCALAR_PROGRAM_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "interpreter/budget.h"
#include "interpreter/fast/formula.h"
#include "interpreter/fast/lanes.h"
#include "interpreter/ops/op.h"

namespace hlocheck::fast {

class ScalarProgram {
 public:
  explicit ScalarProgram(Formula formula);
  ScalarProgram(const ScalarProgram&) = delete;
  ScalarProgram& operator=(const ScalarProgram&) = delete;

  const Formula& formula() const { return formula_; }

  // As ops::Caller::CallOnElements.
  void Call(absl::Span<const ops::Element> arguments,
            absl::Span<Literal> results, int64_t offset);

  // A while loop.
  static absl::StatusOr<Literal> While(const Instruction& loop,
                                       ScalarProgram& condition,
                                       ScalarProgram& body,
                                       const Literal& state, Budget& budget);

 private:
  Formula formula_;
  Lanes lane_;
};

}  // namespace hlocheck::fast

#endif  // HLOCHECK_INTERPRETER_FAST_SCALAR_PROGRAM_H_
