// Finds the smallest module on which a step goes wrong in the same way.
#ifndef HLOCHECK_FUZZ_CAMPAIGN_SHRINK_H_
#define HLOCHECK_FUZZ_CAMPAIGN_SHRINK_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "check/given.h"
#include "check/pipeline.h"
#include "finding/finding.h"
#include "fuzz/reducer/reducer.h"
#include "hlo/module.h"
#include "oracle/judgement.h"

namespace hlocheck {

struct ShrinkOptions {
  // For the first check. The given inputs are tried before any other.
  OracleOptions oracle;
  // In place of the oracle's. Each stays with its parameter as others go.
  std::vector<ParameterRange> ranges;
  // For one run of the step. A built-in pass may crash or hang.
  double pass_seconds = 60;
  // Its limits on evaluation are taken from the oracle's.
  ReduceOptions reduce;
  // Called with the instructions of each smaller module, and a way to make its
  // finding.
  std::function<void(int64_t, absl::FunctionRef<Finding()>)> on_smaller;
};

// The verdict and the blamed rule stay the same, and a witness is taken only if
// it shows the fault alone. Nothing, if the step does not go wrong on `module`.
absl::StatusOr<std::optional<Finding>> Shrink(
    std::shared_ptr<const Module> module, const Pipeline& pipeline,
    const ShrinkOptions& options);

// The module on which the finding that was read from `folder` was made. Gives
// `options` its witness and its bar for what is harmless.
absl::StatusOr<std::shared_ptr<const Module>> InputOfFinding(
    const Finding& finding, const std::filesystem::path& folder,
    OracleOptions& options);

// Shrinks that; or its region, if it has one on which the pass goes wrong.
absl::StatusOr<std::optional<Finding>> ShrinkAgain(
    const Finding& finding, const std::filesystem::path& folder,
    const Pipeline& pipeline, const ShrinkOptions& options);

// The finding as one of each module that its pass must get right for the fault
// to be fixed. A pass may do nothing to a region, whose witness is no input of
// the whole, so both are run; but a compiler may not take a region.
std::vector<Finding> ToRunAgain(const Finding& finding);

}  // namespace hlocheck

#endif  // HLOCHECK_FUZZ_CAMPAIGN_SHRINK_H_
