#include "fuzz/campaign/baseline.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "check/check.h"
#include "fuzz/campaign/merge.h"
#include "fuzz/campaign/shrink.h"

namespace hlocheck {
namespace {

// A command is the pass under test, whatever it was called last time.
Signature AnyCommand(Signature signature) {
  if (signature.is_command) signature.pass.clear();
  return signature;
}

bool RunsPassOf(const Pipeline& pipeline, const Finding& finding) {
  switch (pipeline.origin().kind) {
    case Origin::Kind::kCommand:
      return !finding.pass_command.empty();
    case Origin::Kind::kCompiler:
      return !finding.compiler.empty();
    default:
      return finding.compiler.empty() &&
             std::ranges::count(pipeline.Passes(), finding.pass,
                                &PlannedPass::name) > 0;
  }
}

bool Passes(const SavedFinding& saved, const BaselineOptions& options) {
  OracleOptions oracle = options.oracle;
  oracle.given.clear();
  oracle.ranges.clear();
  const auto module = InputOfFinding(saved.finding, saved.folder, oracle);
  if (!module.ok()) return false;
  const absl::StatusOr<std::vector<StepResult>> results = CheckModule(
      *module, *options.pipeline->Only(saved.finding.pass), {.oracle = oracle});
  return results.ok() &&
         std::ranges::none_of(*results, [](const StepResult& result) {
           return result.is_finding() ||
                  result.judgement.verdict == Verdict::kInconclusive;
         });
}

bool WasSuppressed(const Signature& fault, const Counts& counts) {
  return std::ranges::any_of(counts.suppressed, [&](const auto& entry) {
    const std::optional<Signature> line = Signature::Parse(entry.first);
    return entry.second > 0 && line && line->Covers(fault);
  });
}

bool IsFixed(const SavedFinding& saved, const BaselineOptions& options) {
  if (options.is_partial) return false;
  if (options.pipeline == nullptr) return true;
  return RunsPassOf(*options.pipeline, saved.finding) &&
         std::ranges::all_of(ToRunAgain(saved.finding),
                             [&](const Finding& each) {
                               return Passes({each, saved.folder}, options);
                             });
}

}  // namespace

absl::StatusOr<Baseline> Baseline::Read(const std::string& folder) {
  Baseline baseline;
  std::error_code error;
  if (std::filesystem::is_directory(folder, error) &&
      std::filesystem::is_empty(folder, error)) {
    return baseline;
  }
  if (!std::filesystem::exists(folder, error)) {
    return absl::NotFoundError(absl::StrCat(
        "--baseline ", folder,
        " does not exist; with no earlier results, give an empty folder"));
  }
  ASSIGN_OR_RETURN(Results results, MergeResults({folder}));
  baseline.faults_ = std::move(results.faults);
  return baseline;
}

UnmetFaults Baseline::Compare(std::vector<SavedFinding>& findings,
                              const Counts& counts,
                              const BaselineOptions& options) const {
  const std::vector<KnownFault>& known = faults_.all();
  std::vector<bool> was_met(known.size());
  for (SavedFinding& saved : findings) {
    const Signature now = AnyCommand(SignatureOf(saved.finding));
    saved.is_known = false;
    for (size_t i = 0; i < known.size(); ++i) {
      const Signature then = AnyCommand(known[i].signature);
      if (!now.Covers(then) && !then.Covers(now)) continue;
      was_met[i] = true;
      if (options.are_shrunk || now.Covers(then)) saved.is_known = true;
    }
  }
  UnmetFaults unmet = {.were_run_again = options.pipeline != nullptr};
  for (size_t i = 0; i < known.size(); ++i) {
    if (was_met[i] || WasSuppressed(known[i].signature, counts)) continue;
    const SavedFinding& saved = known[i].saved;
    (IsFixed(saved, options) ? unmet.fixed : unmet.not_fixed).push_back(saved);
  }
  return unmet;
}

}  // namespace hlocheck
