// Judges two results on one input. docs/verdicts.md describes the steps.
#ifndef HLOCHECK_ORACLE_SAMPLING_LADDER_LADDER_H_
#define HLOCHECK_ORACLE_SAMPLING_LADDER_LADDER_H_

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "oracle/judgement.h"
#include "oracle/sampling/ladder/sharing.h"
#include "oracle/sampling/ladder/subject.h"

namespace hlocheck {

// What one input shows.
struct Outcome {
  // `inconclusive` if the input could not be judged at all.
  Verdict verdict = Verdict::kIdentical;
  Verdict guarantee = Verdict::kIdentical;
  std::string reason;
  // Why the input is no evidence that the modules agree; else empty.
  std::string cause;
  std::optional<Difference> difference;
};

// Thread-safe.
class Ladder {
 public:
  // The modules have one signature, and outlive the ladder.
  Ladder(const Subject& before, const Subject& after)
      : before_(before), after_(after) {}

  // From the modules' results on `arguments`.
  Outcome Compare(const Arguments& arguments,
                  const absl::StatusOr<Literal>& before,
                  const absl::StatusOr<Literal>& after,
                  const InterpreterOptions& options) const;
  // Evaluates them first.
  Outcome Try(const Arguments& arguments,
              const InterpreterOptions& options) const;

  const Sharing& sharing() const;

 private:
  const Subject& before_;
  const Subject& after_;
  mutable std::once_flag compared_;
  mutable std::optional<Sharing> sharing_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_LADDER_LADDER_H_
