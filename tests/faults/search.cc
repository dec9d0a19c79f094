#include "tests/faults/search.h"

#include "check/check.h"
#include "check/pipeline.h"
#include "fuzz/campaign/plan.h"

namespace hlocheck {

Verdict AllowedFor(const Pass& faulty) {
  return faulty.name == "fold-reduces-2018" ? Verdict::kSpecialValues
                                            : kDefaultAllowed;
}

std::optional<int64_t> ModulesToFind(const Pass& faulty, uint64_t seed,
                                     int64_t max_modules) {
  CampaignPlan plan;
  plan.oracle.seed = seed;
  plan.oracle.allowed = AllowedFor(faulty);
  const auto pipeline = BuiltInPasses({&faulty});
  for (int64_t number = 0; number < max_modules; ++number) {
    const auto module = plan.MakeModule(number);
    if (CheckStep(module, *pipeline, plan.OptionsFor(number, *module).oracle)
            .value()
            .is_finding()) {
      return number + 1;
    }
  }
  return std::nullopt;
}

}  // namespace hlocheck
