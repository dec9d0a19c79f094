// Files of known faults, for --suppress.
#ifndef HLOCHECK_FUZZ_CAMPAIGN_SUPPRESSIONS_H_
#define HLOCHECK_FUZZ_CAMPAIGN_SUPPRESSIONS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "fuzz/campaign/counts.h"
#include "fuzz/campaign/signature.h"

namespace hlocheck {

// Why a step whose fault is suppressed counts as `inconclusive`.
inline constexpr char kSuppressed[] = "a known fault, suppressed";

// Reads what Signature::ToString gives, one a line, between blank lines and
// comments that begin with #. `file` is for messages.
absl::StatusOr<std::vector<Signature>> ParseSuppressions(std::string_view text,
                                                         std::string_view file);
absl::StatusOr<std::vector<Signature>> ReadSuppressions(
    const std::string& file);

// The first of `lines` that names this fault, or null.
const Signature* FindSuppression(absl::Span<const Signature> lines,
                                 const Signature& fault);

// Counts `times` steps with this fault against the line, and not as findings.
void CountAsSuppressed(const Signature& line, const Signature& fault,
                       int64_t times, Counts& counts);

// The steps of this tally that were counted so.
int64_t SuppressedSteps(const Tally& tally);

}  // namespace hlocheck

#endif  // HLOCHECK_FUZZ_CAMPAIGN_SUPPRESSIONS_H_
