#include "fuzz/campaign/plan.h"

#include <algorithm>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/random.h"
#include "check/check.h"

namespace hlocheck {

absl::StatusOr<Shard> Shard::Parse(std::string_view text) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(text, absl::MaxSplits('/', 1));
  int32_t index = 0;
  int32_t count = 0;
  if (!absl::SimpleAtoi(parts.first, &index) ||
      !absl::SimpleAtoi(parts.second, &count) || count < 1 || index < 0 ||
      index > count) {
    return absl::InvalidArgumentError(absl::StrCat(
        "'", text,
        "' is not a shard: write I/N with I at most N, such as 0/4"));
  }
  return Shard{index % count, count};
}

std::string Shard::ToString() const { return absl::StrCat(index, "/", count); }

std::shared_ptr<const Module> CampaignPlan::MakeModule(int64_t number) const {
  return generator.FromSeed(MixSeed(oracle.seed, number));
}

CheckOptions CampaignPlan::OptionsFor(int64_t number) const {
  CheckOptions options = {.oracle = oracle};
  options.oracle.seed = MixSeed(~oracle.seed, number);
  options.thorough = options.oracle.seed % sample == 0;
  return options;
}

bool CampaignPlan::Suppresses(const Signature& signature) const {
  return std::ranges::any_of(suppressed, [&](const Signature& known) {
    return known.Covers(signature);
  });
}

Settings CampaignPlan::AllSettings() const {
  Settings settings = generator_settings;
  settings.merge(pipeline->Settings());
  if (pipeline->origin().kind == Origin::Kind::kCompiler)
    settings["--sample"] = absl::StrCat(sample);
  settings["--seed"] = absl::StrCat(oracle.seed);
  settings["--shard"] = shard.ToString();
  if (oracle.inputs) settings["--inputs"] = absl::StrCat(*oracle.inputs);
  settings["--allow"] = Name(oracle.allowed);
  const EvaluationLimits& limits = oracle.interpreter.limits;
  settings["--max-bytes"] = absl::StrCat(limits.max_bytes);
  settings["--max-loop-trips"] = absl::StrCat(limits.max_loop_trips);
  settings["--max-work"] = absl::StrCat(limits.max_work);
  std::erase_if(settings, [](const auto& each) { return each.second.empty(); });
  return settings;
}

}  // namespace hlocheck
