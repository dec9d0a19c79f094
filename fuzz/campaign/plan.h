// What a campaign checks. Everything here decides its results; how many modules
// it gets through, and on how many cores, does not belong here.
#ifndef HLOCHECK_FUZZ_CAMPAIGN_PLAN_H_
#define HLOCHECK_FUZZ_CAMPAIGN_PLAN_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "check/check.h"
#include "check/given.h"
#include "check/pipeline.h"
#include "fuzz/campaign/shard.h"
#include "fuzz/campaign/signature.h"
#include "fuzz/generator/generator.h"
#include "hlo/module.h"
#include "oracle/judgement.h"

namespace hlocheck {

// Values as text, by the name of the flag that sets them.
using Settings = std::map<std::string, std::string>;
// Those that no flag sets.
inline constexpr char kVersionSetting[] = "hlocheck";
inline constexpr char kCorpusDigest[] = "corpus digest";
inline constexpr char kSuppressionsDigest[] = "suppressions digest";

// Generated modules are small and many, so a module that takes long is better
// set aside, and a fault is met again sooner than a search would find it.
inline OracleOptions CampaignOracleOptions() {
  return {.inputs = 6,
          .search = false,
          .interpreter = {.limits = {.max_bytes = int64_t{256} << 20,
                                     .max_loop_trips = 2000,
                                     .max_work = 200'000'000}}};
}

inline constexpr double kCampaignPassSeconds = 10;
inline constexpr int64_t kDefaultSample = 16;
// On one module in this many, proved steps are evaluated whole too. A false
// proof then shows within a few thousand modules, at little cost to the rate.
inline constexpr int64_t kOneInEvaluatesProved = 16;

struct CampaignPlan {
  // Module `number` and its inputs depend on the seed and on nothing else.
  std::shared_ptr<const Module> MakeModule(int64_t number) const;
  CheckOptions OptionsFor(int64_t number, const Module& module) const;
  // What must be the same for a campaign to resume.
  Settings AllSettings() const;

  std::shared_ptr<const Pipeline> pipeline;
  Generator generator;
  // What the generator and the rest were made from, where they do not say.
  Settings other_settings;
  // Its seed is the campaign's.
  OracleOptions oracle = CampaignOracleOptions();
  // Each holds in the modules that have its parameter.
  std::vector<ParameterRange> ranges;
  Shard shard;
  // After this long on one module, a pass has hung.
  double pass_seconds = kCampaignPassSeconds;
  // One module in this many is checked thoroughly by a compiler.
  int64_t sample = kDefaultSample;
  // Faults that are counted as `inconclusive`, and not kept.
  std::vector<Signature> suppressed;
};

}  // namespace hlocheck

#endif  // HLOCHECK_FUZZ_CAMPAIGN_PLAN_H_
