// Puts each element that differs under the best verdict that explains it.
#ifndef HLOCHECK_ORACLE_SAMPLING_COMPARE_CLASSIFY_H_
#define HLOCHECK_ORACLE_SAMPLING_COMPARE_CLASSIFY_H_

#include <optional>

#include "absl/status/statusor.h"
#include "oracle/sampling/compare/steps.h"

namespace hlocheck {

struct Classes {
  // If set, the rest is incomplete.
  std::optional<Violation> violation;

  ElementSet rounded;
  ElementSet special;
  ElementSet unspecified;

  // As in Outcome.
  ElementSet unstable;
  bool is_chaotic = false;
  bool only_after_is_unstable = false;
};

// `known` is the worst guarantee that other inputs have shown.
absl::StatusOr<Classes> Classify(const Sample& sample,
                                 const ElementSet& differing, Verdict known);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_COMPARE_CLASSIFY_H_
