// Tells faults apart.
#ifndef HLOCHECK_FUZZ_CAMPAIGN_SIGNATURE_H_
#define HLOCHECK_FUZZ_CAMPAIGN_SIGNATURE_H_

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "finding/finding.h"
#include "oracle/verdict.h"

namespace hlocheck {

struct Signature {
  // Reads what ToString gives.
  static std::optional<Signature> Parse(std::string_view text);

  std::string pass;
  std::string rule;
  Verdict verdict = Verdict::kMiscompile;
  // A command or a compiler names no rule, so its faults differ by the kinds of
  // change that it made or, if it left no module, by the words of its
  // complaint.
  std::set<std::string> features;
  bool is_command = false;
  // What a line of suppressions or a stored finding may name the fault by, but
  // what does not tell it from another: the ops of a crash whose site is known.
  std::set<std::string> circumstances;
  // Those of its features that lie where the fault first shows, if that is
  // known. The others may be sound changes elsewhere.
  std::set<std::string> at_fault;

  // Whether `other` may be this fault, met among other changes that are not at
  // fault. That is how a repeat is known without shrinking it.
  bool Covers(const Signature& other) const;
  // Whether it would, if it said more. It may have no features at all, or say
  // `attribute direction` for `attribute direction GE to LT`.
  bool Resembles(const Signature& other) const;
  std::string ToString() const;
  bool operator==(const Signature& other) const {
    return Covers(other) && other.Covers(*this);
  }
};

// Reads neither the witness nor, for a built-in pass, the modules.
Signature SignatureOf(const Finding& finding);

}  // namespace hlocheck

#endif  // HLOCHECK_FUZZ_CAMPAIGN_SIGNATURE_H_
