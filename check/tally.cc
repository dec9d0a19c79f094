#include "check/tally.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "check/check.h"
#include "check/compiler.h"
#include "check/step.h"
#include "oracle/verdict.h"
#include "passes/analysis/cost.h"
#include "passes/pass.h"

namespace hlocheck {
namespace {

// The entry of this name, which is appended if there is none.
template <typename Entry>
Entry& Named(std::vector<Entry>& entries, std::string_view name) {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  if (found != entries.end()) return *found;
  return entries.emplace_back(Entry{.name = std::string(name)});
}

void AddObstacle(PassTally& pass, std::string_view obstacle, int64_t count) {
  Named(pass.obstacles, obstacle).count += count;
  std::ranges::sort(pass.obstacles, {}, &NamedCount::name);
}

bool IsSwitchedOn(const RuleInfo& rule, const PassOptions& options) {
  return rule.guarantee <= options.weakest &&
         !absl::c_linear_search(options.disabled_rules, rule.name);
}

using Runs = absl::InlinedVector<const StepResult*, 2>;

Runs RunsOf(const PassTally& pass, absl::Span<const StepResult> results) {
  Runs runs;
  for (const StepResult& result : results) {
    if (result.name() == pass.name) runs.push_back(&result);
  }
  return runs;
}

void AddModule(const Runs& runs, PassTally& pass) {
  bool changed = false;
  std::optional<Verdict> worst;
  for (const StepResult* run : runs) {
    for (const int32_t rule : run->output.fired) {
      ++Named(pass.rules, run->step->pass->rules[rule].name).count;
    }
    if (!run->changed() && !run->output.failure) continue;
    const Judgement& judgement = run->judgement;
    changed |= run->changed();
    worst = std::max(worst, std::optional(judgement.verdict));
    pass.inputs += judgement.inputs;
    pass.set_aside += judgement.set_aside;
    pass.findings += run->is_finding();
    if (judgement.verdict == Verdict::kInconclusive) {
      AddObstacle(pass, judgement.cause, 1);
    }
  }
  ++pass.checks;
  pass.changed += changed;
  if (worst) ++pass.verdicts[static_cast<int>(*worst)];
}

void operator+=(CostChange& sum, const CostChange& more) {
  sum.before += more.before;
  sum.after += more.after;
}

void MergePass(const PassTally& from, PassTally& into) {
  into.checks += from.checks;
  into.changed += from.changed;
  for (int v = 0; v < kVerdictCount; ++v) into.verdicts[v] += from.verdicts[v];
  into.inputs += from.inputs;
  into.set_aside += from.set_aside;
  into.findings += from.findings;
  for (const auto& [name, count] : from.rules) {
    Named(into.rules, name).count += count;
  }
  for (const auto& [name, count] : from.obstacles) {
    AddObstacle(into, name, count);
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

Tally Tally::For(absl::Span<const Step> steps) {
  Tally tally;
  for (const Step& step : steps) {
    PassTally& pass = Named(tally.passes, step.name);
    if (step.compiler) {
      for (const std::string& part : step.compiler->parts())
        Named(tally.passes, part);
    }
    if (step.pass == nullptr) continue;
    for (const RuleInfo& rule : step.pass->rules) {
      if (IsSwitchedOn(rule, step.pass_options)) Named(pass.rules, rule.name);
    }
  }
  return tally;
}

void Tally::Add(absl::Span<const StepResult> results) {
  for (const StepResult& result : results) {
    if (!result.part.empty()) Named(passes, result.part);
  }
  for (PassTally& pass : passes) {
    if (const Runs runs = RunsOf(pass, results); !runs.empty()) {
      AddModule(runs, pass);
    }
  }
}

void Tally::AddCosts(absl::Span<const StepResult> results) {
  if (results.empty() || results.front().compiled) return;
  Cost before = AnalyzeCost(*results.front().before).total;
  for (const StepResult& result : results) {
    const bool is_kept =
        result.changed() && result.judgement.verdict != Verdict::kInvalid;
    const Cost after =
        is_kept ? AnalyzeCost(*result.output.module).total : before;
    PassTally& pass = Named(passes, result.step->name);
    pass.flops += {before.flops, after.flops};
    pass.bytes_accessed += {before.bytes_accessed, after.bytes_accessed};
    before = after;
  }
}

void Tally::Excuse(std::string_view name, Verdict verdict,
                   std::string_view obstacle) {
  PassTally& pass = Named(passes, name);
  --pass.findings;
  AddObstacle(pass, obstacle, 1);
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
