// Evaluates one module on generated inputs.
#ifndef HLOCHECK_ORACLE_SAMPLING_RUNNER_H_
#define HLOCHECK_ORACLE_SAMPLING_RUNNER_H_

#include "absl/status/statusor.h"
#include "oracle/judgement.h"
#include "oracle/sampling/ladder/subject.h"

namespace hlocheck {

class Runner {
 public:
  // Generated inputs get a few times the loop trips that `ordinary` takes,
  // since an extreme one may ask for billions.
  Runner(const Module& module, const InterpreterOptions& options,
         const Arguments& ordinary);

  const Module& module() const { return subject_.module(); }
  const Subject& subject() const { return subject_; }
  // Whether a loop ran into the limit on the ordinary input.
  bool is_endless() const { return is_endless_; }
  const InterpreterOptions& options() const { return options_; }
  Interpreter& interpreter() { return interpreter_; }

  absl::StatusOr<Literal> Run(const Arguments& arguments) {
    return interpreter_.Run(*module().entry(), arguments);
  }

 private:
  Subject subject_;
  InterpreterOptions options_;
  bool is_endless_ = false;
  Interpreter interpreter_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_RUNNER_H_
