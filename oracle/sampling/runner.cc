#include "oracle/sampling/runner.h"

#include <algorithm>

namespace hlocheck {
namespace {

constexpr int64_t kFewestTrips = 2048;
constexpr int64_t kTripFactor = 8;

InterpreterOptions WithFewTrips(InterpreterOptions options) {
  options.limits.max_loop_trips =
      std::min(options.limits.max_loop_trips, kFewestTrips);
  return options;
}

}  // namespace

Runner::Runner(const Module& module, const InterpreterOptions& options)
    : subject_(module),
      most_trips_(options.limits.max_loop_trips),
      options_(WithFewTrips(options)),
      interpreter_(options_) {}

absl::StatusOr<Literal> Runner::Run(const Arguments& arguments,
                                    const Observer& observer) {
  return RunOn(interpreter_, arguments, observer);
}

absl::StatusOr<Literal> Runner::RunWithin(const EvaluationLimits& limits,
                                          const Arguments& arguments) {
  if (!subject_.has_loop()) return Run(arguments);
  InterpreterOptions options = options_;
  options.limits = limits;
  Interpreter interpreter(options);
  absl::StatusOr<Literal> result = RunOn(interpreter, arguments, nullptr);
  if (result.ok() && trips_ * kTripFactor > usual_trips()) {
    options_.limits.max_loop_trips =
        std::min(trips_ * kTripFactor, most_trips_);
    interpreter_ = Interpreter(options_);
  }
  return result;
}

absl::StatusOr<Literal> Runner::RunOn(Interpreter& interpreter,
                                      const Arguments& arguments,
                                      const Observer& observer) {
  const double start = interpreter.work();
  absl::StatusOr<Literal> result =
      interpreter.Run(*module().entry(), arguments, observer);
  trips_ = interpreter.trips();
  last_work_ = interpreter.work() - start;
  work_ += last_work_;
  return result;
}

}  // namespace hlocheck
