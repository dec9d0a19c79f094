// Tries inputs on two modules, within a budget of work.
#ifndef HLOCHECK_ORACLE_SAMPLING_SAMPLER_H_
#define HLOCHECK_ORACLE_SAMPLING_SAMPLER_H_

#include <cstdint>

#include "oracle/judgement.h"
#include "oracle/sampling/compare/comparer.h"
#include "oracle/sampling/evidence.h"
#include "oracle/sampling/runner.h"

namespace hlocheck {

class Sampler {
 public:
  // All three outlive it.
  Sampler(const Module& before, const Module& after,
          const OracleOptions& options);

  // Each of the user's inputs gets an account, even after a miscompile.
  void TryGiven();
  // These return whether to go on.
  bool Try(const Arguments& arguments, InputKind kind = InputKind::kOther);
  // Lets loops make this many trips, and not just the usual number.
  bool TryPatiently(const Arguments& arguments, InputKind kind, int64_t trips);

  // Whether there is no miscompile yet, and less than this share of the budget
  // has been spent.
  bool CanGoOn(double share = 1) const;
  // What evaluating both sides last took.
  double last_work() const { return before_.last_work() + after_.last_work(); }
  // Whether the last input was set aside because `before` had not yet ended.
  bool ran_out_of_trips() const { return ran_out_of_trips_; }

  const OracleOptions& options() const { return options_; }
  Runner& before() { return before_; }
  Runner& after() { return after_; }
  const Sharing& sharing() const { return comparer_.sharing(); }
  Evidence& evidence() { return evidence_; }

 private:
  // With `trips` at 0, loops get the usual number. Returns whether special
  // values in the input were needed to excuse a difference.
  bool Judge(const Arguments& arguments, InputKind kind, int64_t trips);
  absl::StatusOr<Literal> RunAfter(const Arguments& arguments, bool patiently);
  double spent() const { return before_.work() + after_.work() + other_work_; }

  const OracleOptions& options_;
  Runner before_;
  Runner after_;
  Comparer comparer_;
  Evidence evidence_;
  double other_work_ = 0;
  int64_t given_tried_ = 0;
  int64_t generated_tried_ = 0;
  int64_t neighbours_tried_ = 0;
  bool ran_out_of_trips_ = false;
};

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_SAMPLER_H_
