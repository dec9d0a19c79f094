// Tells faults apart.
#ifndef HLOCHECK_FUZZ_CAMPAIGN_SIGNATURE_H_
#define HLOCHECK_FUZZ_CAMPAIGN_SIGNATURE_H_

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "finding/finding.h"
#include "oracle/verdict.h"

namespace hlocheck {

struct Signature {
  std::string pass;
  std::string rule;
  Verdict verdict = Verdict::kMiscompile;
  // A command or a compiler names no rule, so its faults differ by the kinds of
  // change that it made or, if it left no module, by the words of its
  // complaint.
  std::set<std::string> traits;
  bool is_command = false;

  // Whether `other` may be this fault, met among other changes. That is how a
  // repeat is known without shrinking it.
  bool Covers(const Signature& other) const;
  std::string ToString() const;
  bool operator==(const Signature&) const = default;
};

// Reads neither the witness nor, for a built-in pass, the modules.
Signature SignatureOf(const Finding& finding);

// Reads what Signature::ToString gives, one a line, between blank lines and
// comments that begin with #. `file` is for messages.
absl::StatusOr<std::vector<Signature>> ParseSignatures(std::string_view text,
                                                       std::string_view file);

}  // namespace hlocheck

#endif  // HLOCHECK_FUZZ_CAMPAIGN_SIGNATURE_H_
