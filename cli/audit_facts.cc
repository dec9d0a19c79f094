#include "cli/audit_facts.h"

#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "check/tally.h"
#include "hlo/text/load.h"
#include "passes/analysis/cost.h"

namespace hlocheck {
namespace {

std::optional<Cost> CostOf(const DumpFile& file, const ParseLimits& limits) {
  const auto module = LoadModule(file.path, limits);
  if (!module.ok()) return std::nullopt;
  return AnalyzeCost(**module).total;
}

PassTally TallyOf(const AuditedStep& step) {
  const Judgement& judgement = step.judgement;
  PassTally pass = {.name = step.file.pass,
                    .checks = 1,
                    .changed = step.changed,
                    .inputs = judgement.inputs,
                    .set_aside = judgement.set_aside,
                    .findings = step.finding.has_value()};
  pass.verdicts[static_cast<int>(judgement.verdict)] = step.changed;
  if (judgement.verdict == Verdict::kInconclusive)
    pass.obstacles = {{judgement.cause, 1}};
  return pass;
}

}  // namespace

void AddAuditFacts(const Dump& dump, const AuditedDump& audited,
                   const ParseLimits& limits, report::Facts& facts) {
  int64_t findings = 0;
  for (const PassTally& pass : facts.counts.tally.passes)
    findings += pass.findings;

  report::Pipeline pipeline = {.module = dump.module};
  std::optional<Cost> cost = CostOf(dump.files.front(), limits);
  for (const AuditedStep& step : audited.steps) {
    const Judgement& judgement = step.judgement;
    report::PipelineStep& shown = pipeline.steps.emplace_back(
        report::PipelineStep{.pass = step.file.pass,
                             .file = step.file.path.filename(),
                             .changed = step.changed,
                             .verdict = judgement.verdict,
                             .reason = judgement.reason,
                             .inputs = judgement.inputs});
    if (step.finding) shown.finding = findings++;
    if (step.changed) {
      const auto before = std::exchange(cost, CostOf(step.file, limits));
      if (before && cost) {
        shown.flops = {before->flops, cost->flops};
        shown.bytes_accessed = {before->bytes_accessed, cost->bytes_accessed};
      }
    }
    if (judgement.verdict == Verdict::kInconclusive)
      facts.doubts.push_back({dump.module, step.file.pass, judgement.reason});
    facts.counts.tally.Merge({{TallyOf(step)}});
  }
  facts.pipelines.push_back(std::move(pipeline));
  ++facts.counts.modules;
  facts.unknowns.insert(audited.unknowns.begin(), audited.unknowns.end());
  if (!audited.args_error.ok()) {
    facts.caveats.insert(absl::StrCat("--args do not fit ", dump.module,
                                      ": only generated inputs were tried."));
  }
}

}  // namespace hlocheck
