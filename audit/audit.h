// Judges each step of one of XLA's compilations.
#ifndef HLOCHECK_AUDIT_AUDIT_H_
#define HLOCHECK_AUDIT_AUDIT_H_

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "audit/dump_folder.h"
#include "finding/finding.h"
#include "hlo/text/parse_limits.h"
#include "oracle/judgement.h"

namespace hlocheck {

struct AuditOptions {
  OracleOptions oracle;
  ParseLimits parse;
  // NumPy files with an input, for the modules whose parameters it fits.
  std::vector<std::string> args;
  std::function<void(const DumpFile&)> on_step;
};

struct AuditedStep {
  DumpFile file;
  // False for a repeat of the module before it.
  bool changed = false;
  Judgement judgement;
  // Cut down to what feeds the output that differs.
  std::optional<Finding> finding;
};

struct AuditedDump {
  std::vector<AuditedStep> steps;
  // What was taken as an unknown function or value.
  std::set<std::string> unknowns;
  // Why `args` were not used, if they were not.
  absl::Status args_error;
};

// An error is a file that cannot be read, or a first module that is not valid.
absl::StatusOr<AuditedDump> Audit(const Dump& dump,
                                  const AuditOptions& options);

}  // namespace hlocheck

#endif  // HLOCHECK_AUDIT_AUDIT_H_
