#include "fuzz/campaign/plan.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/digest.h"
#include "base/random.h"
#include "base/version.h"
#include "check/check.h"

namespace hlocheck {
namespace {

// Their passes are those of small arrays, but their code is not.
bool HasLargeArray(const Module& module) {
  constexpr int64_t kLarge = 4096;
  return std::ranges::any_of(
      module.entry()->Parameters(), [](const Instruction* parameter) {
        return parameter->shape().is_array() &&
               parameter->shape().element_count() >= kLarge;
      });
}

}  // namespace

std::shared_ptr<const Module> CampaignPlan::MakeModule(int64_t number) const {
  return generator.FromSeed(MixSeed(oracle.seed, number));
}

CheckOptions CampaignPlan::OptionsFor(int64_t number,
                                      const Module& module) const {
  CheckOptions options = {.oracle = oracle};
  options.oracle.seed = MixSeed(~oracle.seed, number);
  options.oracle.ranges = RangesThatFit(ranges, module);
  options.thorough = options.oracle.seed % sample == 0 || HasLargeArray(module);
  options.oracle.evaluate_proved =
      MixSeed(options.oracle.seed, 0) % kOneInEvaluatesProved == 0;
  return options;
}

Settings CampaignPlan::AllSettings() const {
  Settings settings = other_settings;
  settings.merge(pipeline->Settings());
  if (pipeline->origin().kind == Origin::Kind::kCompiler)
    settings["--sample"] = absl::StrCat(sample);
  settings[kVersionSetting] = kVersion;
  std::set<std::string> lines;
  for (const Signature& line : suppressed) lines.insert(line.ToString());
  if (!lines.empty())
    settings[kSuppressionsDigest] = Digest(absl::StrJoin(lines, "\n"));
  settings["--pass-timeout"] = absl::StrCat(pass_seconds);
  settings["--seed"] = absl::StrCat(oracle.seed);
  settings["--shard"] = shard.ToString();
  if (oracle.inputs) settings["--inputs"] = absl::StrCat(*oracle.inputs);
  if (oracle.solver_steps.value_or(0) > 0)
    settings["--solver-steps"] = absl::StrCat(*oracle.solver_steps);
  for (const auto& [parameter, range] : ranges) {
    std::string& text = settings["--range"];
    absl::StrAppendFormat(&text, "%s%s=%.17g:%.17g", text.empty() ? "" : " ",
                          parameter, range.low, range.high);
  }
  settings["--allow"] = Name(oracle.allowed);
  const EvaluationLimits& limits = oracle.interpreter.limits;
  settings["--max-bytes"] = absl::StrCat(limits.max_bytes);
  settings["--max-loop-trips"] = absl::StrCat(limits.max_loop_trips);
  settings["--max-work"] = absl::StrCat(limits.max_work);
  std::erase_if(settings, [](const auto& each) { return each.second.empty(); });
  return settings;
}

}  // namespace hlocheck
