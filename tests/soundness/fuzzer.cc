// The libFuzzer target of a plan: bytes to a module, then its passes in turn.
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/log/check.h"
#include "check/blame.h"
#include "check/check.h"
#include "fuzz/campaign/crash_triage.h"
#include "fuzz/campaign/plan.h"
#include "fuzz/generator/generator.h"
#include "hlo/module.h"
#include "oracle/judgement.h"
#include "tests/soundness/evidence.h"
#include "tests/soundness/fixture.h"

namespace hlocheck {
namespace {

std::shared_ptr<const Module> ModuleOf(std::string_view bytes) {
  static const absl::NoDestructor<std::vector<Generator>> generators(
      PlannedGenerators().value());
  return (*generators)[bytes.size() % generators->size()].FromBytes(bytes);
}

void CheckBytes(std::string_view bytes) {
  const OracleOptions options = CampaignOracleOptions();
  // tools/overnight.sh asks for this on the inputs that stopped the fuzzer.
  if (std::getenv("HLOCHECK_CRASH_TRIAGE") != nullptr) {
    CHECK_OK(TriageCrash(ModuleOf(bytes), PlannedPipeline(),
                         {.oracle = options}, EvidenceFolder()));
    return;
  }
  const std::vector<StepResult> results =
      CheckModule(ModuleOf(bytes), PlannedPipeline(), {.oracle = options})
          .value();
  for (const StepResult& result : results) {
    if (result.is_finding()) {
      std::fputs(SaveAndDescribe(MakeFinding(result, options)).c_str(), stderr);
      std::abort();
    }
  }
}

}  // namespace
}  // namespace hlocheck

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  hlocheck::CheckBytes({reinterpret_cast<const char*>(data), size});
  return 0;
}
