// Evaluates one module on many inputs, and counts the work.
#ifndef HLOCHECK_ORACLE_SAMPLING_RUNNER_H_
#define HLOCHECK_ORACLE_SAMPLING_RUNNER_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "oracle/judgement.h"
#include "oracle/sampling/compare/subject.h"

namespace hlocheck {

class Runner {
 public:
  Runner(const Module& module, const InterpreterOptions& options);

  const Module& module() const { return subject_.module(); }
  const Subject& subject() const { return subject_; }

  // Within the usual number of loop trips, since an extreme input may ask for
  // billions.
  absl::StatusOr<Literal> Run(const Arguments& arguments,
                              const Observer& observer = nullptr);
  // Within these limits. If it ends, several times its trips become usual.
  absl::StatusOr<Literal> RunWithin(const EvaluationLimits& limits,
                                    const Arguments& arguments);

  int64_t usual_trips() const { return options_.limits.max_loop_trips; }
  // Of the last run.
  int64_t trips() const { return trips_; }
  double last_work() const { return last_work_; }
  // Of all runs.
  double work() const { return work_; }

 private:
  absl::StatusOr<Literal> RunOn(Interpreter& interpreter,
                                const Arguments& arguments,
                                const Observer& observer);

  Subject subject_;
  int64_t most_trips_;
  InterpreterOptions options_;
  Interpreter interpreter_;
  int64_t trips_ = 0;
  double last_work_ = 0;
  double work_ = 0;
};

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_RUNNER_H_
