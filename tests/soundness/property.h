// The RapidCheck property of a pass: what it makes of any module verifies, has
// the same shapes, and gives the same results, as far as its rules promise.
#ifndef HLOCHECK_TESTS_SOUNDNESS_PROPERTY_H_
#define HLOCHECK_TESTS_SOUNDNESS_PROPERTY_H_

#include <cstdint>
#include <functional>
#include <vector>

#include "absl/status/status.h"
#include "check/check.h"
#include "check/pipeline.h"
#include "fuzz/generator/generator.h"

namespace hlocheck {

struct PropertyOptions {
  uint64_t seed = 1;
  int modules = 500;
  // Each module is drawn from one of these.
  std::vector<Generator> generators = {Generator()};
  // Sees each module's result, up to the first that is a finding.
  std::function<void(const StepResult&)> on_result;
};

// The error describes a shrunk counterexample. It is an error too if no change
// could be judged, since then nothing was tested.
absl::Status HoldsOnRandomModules(const Pipeline& pass,
                                  const PropertyOptions& options = {});

}  // namespace hlocheck

#endif  // HLOCHECK_TESTS_SOUNDNESS_PROPERTY_H_
