#include "finding/finding.h"

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "hlo/text/printer.h"
#include "hlo/text/source_location.h"
#include "oracle/explain/explain.h"
#include "oracle/sampling/inputs.h"

namespace hlocheck {
namespace {

// A lower limit can only hide a finding, so the replay needs none.
std::vector<std::string> RaisedLimits(const EvaluationLimits& limits) {
  constexpr EvaluationLimits kDefaults;
  std::vector<std::string> words;
  const auto add = [&](const char* flag, int64_t value, int64_t by_default) {
    if (value > by_default)
      words.insert(words.end(), {flag, absl::StrCat(value)});
  };
  add("--max-bytes", limits.max_bytes, kDefaults.max_bytes);
  add("--max-loop-trips", limits.max_loop_trips, kDefaults.max_loop_trips);
  add("--max-work", limits.max_work, kDefaults.max_work);
  return words;
}

}  // namespace

Finding ExplainAsItIs(const Module& before, const Module& after,
                      const Judgement& judgement,
                      const OracleOptions& options) {
  if (judgement.region) {
    Judgement own = judgement;
    own.region.reset();
    return ExplainAsItIs(*judgement.region->before, *judgement.region->after,
                         own, options);
  }
  Finding finding{.verdict = judgement.verdict,
                  .reason = judgement.reason,
                  .allowed = options.allowed,
                  .before_text = PrintModule(before),
                  .after_text = PrintModule(after),
                  .limit_flags = RaisedLimits(options.interpreter.limits)};
  if (!judgement.difference) {
    if (CheckArgumentsFit(before, options.interpreter.limits).ok())
      finding.witness = LeavesOf(OrdinaryArguments(before, options.seed));
    return finding;
  }
  const Difference& difference = *judgement.difference;
  finding.witness = LeavesOf(difference.witness);
  finding.symptom = {difference.output,
                     difference.index,
                     difference.before.ElementToString(0),
                     difference.after.ElementToString(0),
                     difference.allowed,
                     difference.differing};
  return finding;
}

Finding Explain(const Module& before, const Module& after,
                const Judgement& judgement, const OracleOptions& options) {
  if (!judgement.difference)
    return ExplainAsItIs(before, after, judgement, options);
  if (const std::optional<Region>& region = judgement.region) {
    // The user's inputs and ranges are those of the whole module.
    const OracleOptions own = {.seed = options.seed,
                               .allowed = options.allowed,
                               .interpreter = options.interpreter};
    Judgement plain =
        OnPlainestWitness(*region->before, *region->after, judgement, own);
    plain.reason = judgement.reason;
    Finding finding =
        ExplainAsItIs(*region->before, *region->after, plain, own);
    finding.divergence = {region->before_name, region->after_name,
                          region->source};
    return finding;
  }
  const Judgement plain = OnPlainestWitness(before, after, judgement, options);
  Finding finding = ExplainAsItIs(before, after, plain, options);
  const Counterparts first =
      FirstDivergence(before, after, *plain.difference, options.interpreter);
  finding.divergence = {first.before->name(), first.after->name(),
                        SourceLocation(before, *first.before)};
  if (finding.divergence->source.empty())
    finding.divergence->source = SourceLocation(after, *first.after);
  return finding;
}

}  // namespace hlocheck
