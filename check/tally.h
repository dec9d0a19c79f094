// Counts what each pass did over any number of modules.
#ifndef HLOCHECK_CHECK_TALLY_H_
#define HLOCHECK_CHECK_TALLY_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "check/check.h"
#include "check/pipeline.h"
#include "oracle/verdict.h"

namespace hlocheck {

struct NamedCount {
  std::string name;
  int64_t count = 0;
  bool operator==(const NamedCount&) const = default;
};

// A pass that runs twice in a pipeline has one of these, and counts a module
// once, with the worse verdict.
struct PassTally {
  std::string name;
  // Modules.
  int64_t checks = 0;
  int64_t changed = 0;
  // Those changed on which the verdict holds for every input.
  int64_t proved = 0;
  // Of the modules that it changed or failed on.
  std::array<int64_t, kVerdictCount> verdicts = {};
  // The inputs tried, and those among them that were no evidence.
  int64_t inputs = 0;
  int64_t set_aside = 0;
  // Steps that were findings, repeats of one fault included.
  int64_t findings = 0;
  // Firings of every rule that is switched on, in the pass's order.
  std::vector<NamedCount> rules;
  // Those firings that were in a step that was proved, and in one that was
  // proved over the reals. In order of name, and without zeros.
  std::vector<NamedCount> rules_proved;
  std::vector<NamedCount> rules_proved_over_reals;
  // Inconclusive steps by their cause, in order of name.
  std::vector<NamedCount> causes;
  // Summed over the modules that it was given, where they were measured.
  CostChange flops;
  CostChange bytes_accessed;

  int64_t count(Verdict verdict) const {
    return verdicts[static_cast<int>(verdict)];
  }
  bool has_costs() const {
    return flops != CostChange() || bytes_accessed != CostChange();
  }
  // Nothing if it never changed a module or failed.
  std::optional<Verdict> Worst() const;
  bool operator==(const PassTally&) const = default;
};

// The order in which modules are added and tallies merged does not matter.
struct Tally {
  // With nothing counted yet.
  static Tally For(const Pipeline& pipeline);

  // Counts one module's steps.
  void Add(absl::Span<const StepResult> results);
  // Counts one of the findings of this pass as `inconclusive` instead.
  void Excuse(std::string_view name, Verdict verdict, std::string_view cause);
  // Passes and rules are matched by name, and new ones are appended.
  void Merge(const Tally& other);

  // The worst verdict of any step.
  Verdict Worst() const;
  // The same, but `inconclusive` only if no step at all was settled.
  Verdict WorstSettled() const;
  bool operator==(const Tally&) const = default;

  std::vector<PassTally> passes;
};

}  // namespace hlocheck

#endif  // HLOCHECK_CHECK_TALLY_H_
