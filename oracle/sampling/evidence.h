// Adds up what each input shows into a judgement.
#ifndef HLOCHECK_ORACLE_SAMPLING_EVIDENCE_H_
#define HLOCHECK_ORACLE_SAMPLING_EVIDENCE_H_

#include <optional>

#include "oracle/judgement.h"
#include "oracle/sampling/ladder/ladder.h"

namespace hlocheck {

class Evidence {
 public:
  // An input of the user's must be judged; a generated one may be set aside.
  void Add(Outcome outcome, bool is_given = false);

  bool has_miscompile() const {
    return judgement_.verdict == Verdict::kMiscompile;
  }
  bool has_judged_input() const {
    return judgement_.inputs > judgement_.set_aside;
  }
  // Whether the modules ran on any input.
  bool has_results() const { return judgement_.inputs > failures_; }
  int64_t failures() const { return failures_; }

  Judgement Conclude() &&;

 private:
  Judgement judgement_;
  int64_t failures_ = 0;
  std::optional<Outcome> first_set_aside_;
  std::optional<Outcome> unjudged_given_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_EVIDENCE_H_
