#include "finding/finding.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "hlo/text/parser.h"
#include "hlo/text/printer.h"
#include "hlo/text/source_location.h"
#include "interpreter/devices/topology.h"
#include "interpreter/library/lower.h"
#include "oracle/devices/explain.h"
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

// With the user's kernels spelled out, so that the finding replays alone.
std::string TextOf(const Module& module, const InterpreterOptions& options) {
  const std::unique_ptr<Module> lowered =
      options.kernels ? LowerKernels(module, *options.kernels) : nullptr;
  return PrintModule(lowered ? *lowered : module);
}

}  // namespace

std::vector<std::string> WitnessNames(const Finding& finding) {
  std::vector<std::string> names(finding.witness.size());
  if (names.empty()) return names;
  if (const auto before = ParseModule(finding.before_text); before.ok()) {
    size_t leaf = 0;
    for (const Instruction* parameter : (*before)->entry()->Parameters()) {
      if (!parameter->shape().is_tuple() && leaf < names.size())
        names[leaf] =
            finding.is_region ? parameter->name() : SourceOpName(*parameter);
      leaf += parameter->shape().Leaves().size();
    }
  }
  for (size_t k = 0; k < names.size(); ++k) {
    if (names[k].empty()) names[k] = absl::StrCat("arg", k);
  }
  return names;
}

Finding ExplainAsItIs(const Module& before, const Module& after,
                      const Judgement& judgement,
                      const OracleOptions& options) {
  if (judgement.region) {
    Judgement own = judgement;
    own.region.reset();
    Finding finding = ExplainAsItIs(*judgement.region->before,
                                    *judgement.region->after, own, options);
    finding.is_region = true;
    return finding;
  }
  Finding finding{.verdict = judgement.verdict,
                  .reason = judgement.reason,
                  .allowed = options.allowed,
                  .before_text = TextOf(before, options.interpreter),
                  .after_text = TextOf(after, options.interpreter),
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
    // The user's inputs are those of the whole module.
    const OracleOptions own = {.seed = options.seed,
                               .ranges = region->ranges,
                               .allowed = options.allowed,
                               .interpreter = options.interpreter};
    Judgement plain =
        OnPlainestWitness(*region->before, *region->after, judgement, own);
    plain.reason = judgement.reason;
    Finding finding =
        ExplainAsItIs(*region->before, *region->after, plain, own);
    finding.divergence = {region->before_name, region->after_name,
                          region->source};
    finding.is_region = true;
    return finding;
  }
  const WithLibraryCallsLowered from(before, options.interpreter.kernels.get());
  const WithLibraryCallsLowered to(after, options.interpreter.kernels.get());
  if (devices::HasDevices(before) || devices::HasDevices(after)) {
    Finding finding = ExplainAsItIs(
        before, after, OnPlainestWholeArrays(*from, *to, judgement, options),
        options);
    const Region first =
        FirstDivergenceOnDevices(*from, *to, finding.witness, options);
    finding.divergence = {first.before_name, first.after_name, first.source};
    return finding;
  }
  const Judgement plain = OnPlainestWitness(*from, *to, judgement, options);
  Finding finding = ExplainAsItIs(before, after, plain, options);
  const Counterparts first =
      FirstDivergence(*from, *to, *plain.difference, options.interpreter);
  finding.divergence = {first.before->name(), first.after->name(),
                        SourceLocation(*from, *first.before)};
  if (finding.divergence->source.empty())
    finding.divergence->source = SourceLocation(*to, *first.after);
  return finding;
}

}  // namespace hlocheck
