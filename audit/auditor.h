// Judges a series of modules that a compiler printed, each against the last.
#ifndef HLOCHECK_AUDIT_AUDITOR_H_
#define HLOCHECK_AUDIT_AUDITOR_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "audit/unknowns.h"
#include "check/check.h"
#include "hlo/text/parse_limits.h"
#include "oracle/oracle.h"

namespace hlocheck {

struct Snapshot {
  static Snapshot Read(std::string text, std::string_view file,
                       const ParseLimits& limits);
  // `module` verifies.
  static Snapshot Of(std::shared_ptr<const Module> module);

  std::string text;
  absl::Status validity;
  // Both are null unless it is valid. The second has stand-ins for `unknowns`.
  std::shared_ptr<const Module> written;
  std::shared_ptr<const Module> runnable;
  Unknowns unknowns;
};

class Auditor {
 public:
  // `first` is valid.
  Auditor(Snapshot first, OracleOptions options)
      : before_(std::move(first)), options_(std::move(options)) {}

  const Snapshot& latest() const { return before_; }

  // The result has no `step`. In a finding, both modules are cut down to what
  // feeds the output that differs.
  StepResult Judge(Snapshot after);

 private:
  std::optional<StepFailure> FailureOf(const Snapshot& after) const;
  void DoubtInventedValues(Judgement& judgement) const;
  void CutDown(StepResult& result) const;

  Snapshot before_;
  OracleOptions options_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_AUDIT_AUDITOR_H_
