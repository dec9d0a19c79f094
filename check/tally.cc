#include "check/tally.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "check/check.h"
#include "check/pipeline.h"
#include "oracle/verdict.h"

namespace hlocheck {
namespace {

// The entry of this name, which is appended if there is none.
template <typename Entry>
Entry& Named(std::vector<Entry>& entries, std::string_view name) {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  if (found != entries.end()) return *found;
  return entries.emplace_back(Entry{.name = std::string(name)});
}

// To counts that are in order of name.
void AddCount(std::vector<NamedCount>& counts, std::string_view name,
              int64_t count) {
  auto place = std::ranges::lower_bound(counts, name, {}, &NamedCount::name);
  if (place == counts.end() || place->name != name)
    place = counts.insert(place, {std::string(name)});
  place->count += count;
}

void operator+=(CostChange& sum, const CostChange& more) {
  sum.before += more.before;
  sum.after += more.after;
}

using Runs = absl::InlinedVector<const StepResult*, 2>;

Runs RunsOf(const PassTally& pass, absl::Span<const StepResult> results) {
  Runs runs;
  for (const StepResult& result : results) {
    if (result.step.pass == pass.name) runs.push_back(&result);
  }
  return runs;
}

void AddModule(const Runs& runs, PassTally& pass) {
  bool changed = false;
  bool proved = true;
  std::optional<Verdict> worst;
  for (const StepResult* run : runs) {
    for (const std::string_view rule : run->step.fired) {
      ++Named(pass.rules, rule).count;
      if (run->judgement.proved) AddCount(pass.rules_proved, rule, 1);
      if (run->judgement.proved_over_reals)
        AddCount(pass.rules_proved_over_reals, rule, 1);
    }
    pass.flops += run->flops;
    pass.bytes_accessed += run->bytes_accessed;
    if (run->is_idle()) continue;
    const Judgement& judgement = run->judgement;
    changed |= run->changed();
    proved &= judgement.proved;
    worst = std::max(worst, std::optional(judgement.verdict));
    pass.inputs += judgement.inputs;
    pass.set_aside += judgement.set_aside;
    pass.findings += run->is_finding();
    if (judgement.verdict == Verdict::kInconclusive) {
      AddCount(pass.causes, judgement.cause, 1);
    }
  }
  ++pass.checks;
  pass.changed += changed;
  pass.proved += changed && proved;
  if (worst) ++pass.verdicts[static_cast<int>(*worst)];
}

void MergePass(const PassTally& from, PassTally& into) {
  into.checks += from.checks;
  into.changed += from.changed;
  into.proved += from.proved;
  for (int v = 0; v < kVerdictCount; ++v) into.verdicts[v] += from.verdicts[v];
  into.inputs += from.inputs;
  into.set_aside += from.set_aside;
  into.findings += from.findings;
  for (const auto& [name, count] : from.rules) {
    Named(into.rules, name).count += count;
  }
  for (const auto counts :
       {&PassTally::rules_proved, &PassTally::rules_proved_over_reals,
        &PassTally::causes}) {
    for (const auto& [name, count] : from.*counts)
      AddCount(into.*counts, name, count);
  }
  into.flops += from.flops;
  into.bytes_accessed += from.bytes_accessed;
}

}  // namespace

std::optional<Verdict> PassTally::Worst() const {
  for (int v = kVerdictCount - 1; v >= 0; --v) {
    if (verdicts[v] > 0) return static_cast<Verdict>(v);
  }
  return std::nullopt;
}

Tally Tally::For(const Pipeline& pipeline) {
  Tally tally;
  for (const PlannedPass& planned : pipeline.Passes()) {
    PassTally& pass = Named(tally.passes, planned.name);
    for (const std::string_view rule : planned.rules) Named(pass.rules, rule);
  }
  return tally;
}

void Tally::Add(absl::Span<const StepResult> results) {
  for (const StepResult& result : results) Named(passes, result.step.pass);
  for (PassTally& pass : passes) {
    if (const Runs runs = RunsOf(pass, results); !runs.empty()) {
      AddModule(runs, pass);
    }
  }
}

void Tally::Excuse(std::string_view name, Verdict verdict,
                   std::string_view cause) {
  PassTally& pass = Named(passes, name);
  --pass.findings;
  AddCount(pass.causes, cause, 1);
  // A module on which the pass went wrong twice has only one verdict.
  int64_t& count = pass.verdicts[static_cast<int>(verdict)];
  if (count == 0) return;
  --count;
  ++pass.verdicts[static_cast<int>(Verdict::kInconclusive)];
}

void Tally::Merge(const Tally& other) {
  for (const PassTally& pass : other.passes) {
    MergePass(pass, Named(passes, pass.name));
  }
}

Verdict Tally::Worst() const {
  Verdict worst = Verdict::kIdentical;
  for (const PassTally& pass : passes) {
    worst = std::max(worst, pass.Worst().value_or(worst));
  }
  return worst;
}

Verdict Tally::WorstSettled() const {
  Tally settled = *this;
  bool has_any = false;
  for (PassTally& pass : settled.passes) {
    pass.verdicts[static_cast<int>(Verdict::kInconclusive)] = 0;
    has_any |= pass.Worst().has_value();
  }
  return has_any ? settled.Worst() : Worst();
}

}  // namespace hlocheck
