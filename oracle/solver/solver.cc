// Gives whole modules and regions their shares of the budget.
#include "oracle/solver/solver.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "hlo/dims.h"
#include "oracle/regions/projection.h"
#include "oracle/sampling/sampling.h"
#include "oracle/solver/answer.h"
#include "oracle/solver/problem.h"

namespace hlocheck {
namespace {

// Modules of more instructions get a smaller share of the budget, and those of
// many more are left to their regions.
constexpr int64_t kMostInstructionsInFull = 128;
constexpr int64_t kShareOfLongModules = 16;
constexpr int64_t kMostInstructions = 2000;
// As a last resort, trying every input of a short module may take this many
// budgets: by default, all 2^32 inputs of some 18 additions,
// products, shifts and masks.
constexpr int64_t kBudgetsForEnumeration = 5;

constexpr double kMostWorkOfAnElement = 1e4;
constexpr int kInputsForAnElement = 12;

// Samples one element of a large region.
std::optional<Judgement> FaultAt(const Region& region, int64_t element,
                                 OracleOptions options) {
  const Shape& shape = region.before->entry()->root()->shape();
  if (element < 0 || element >= shape.element_count()) return std::nullopt;
  const std::optional<Projection> one =
      Project(region, {element}, kMostWorkOfAnElement);
  if (!one) return std::nullopt;
  options.inputs = kInputsForAnElement;
  options.search = false;
  Judgement shown =
      JudgeBySampling(*one->region.before, *one->region.after, options);
  if (shown.verdict != Verdict::kMiscompile) return std::nullopt;
  shown.region = one->region;
  absl::StrAppend(&shown.reason, ", shown for element [",
                  absl::StrJoin(Unravel(element, shape.dims()), ","), "] of ",
                  shape);
  return shown;
}

}  // namespace

int64_t SolverSteps(const OracleOptions& options) {
  if (options.inputs == 0) return 0;
  // So that no share of it overflows.
  constexpr int64_t kMostSteps = int64_t{1} << 50;
  return std::min(kMostSteps, options.solver_steps.value_or(
                                  options.search ? kDefaultSolverSteps : 0));
}

Judgement SolveModules(const Module& before, const Module& after,
                       const OracleOptions& options, Judgement sampled) {
  const int64_t budget = SolverSteps(options);
  if (budget == 0) return sampled;
  const int64_t size =
      std::max(before.InstructionCount(), after.InstructionCount());
  if (size > kMostInstructions) return sampled;
  const bool is_short = size <= kMostInstructionsInFull;
  solver::Steps steps(is_short ? budget : budget / kShareOfLongModules);
  return solver::Solve(
      {.before = before,
       .after = after,
       .options = options,
       .is_whole = true,
       .judgement = std::move(sampled),
       .enumeration_steps = is_short ? kBudgetsForEnumeration * budget : 0},
      steps);
}

Judgement SolveRegion(const Region& region, const OracleOptions& options,
                      const Judgement& sampled, int64_t& steps) {
  solver::Steps budget(steps);
  Offsets suspects;
  const auto solve = [&](const Region& sides, const Judgement& so_far) {
    Judgement solved = solver::Solve({.before = *sides.before,
                                      .after = *sides.after,
                                      .options = options,
                                      .is_whole = false,
                                      .judgement = so_far,
                                      .suspects = &suspects},
                                     budget);
    if (solved.difference && !solved.region) solved.region = sides;
    return solved;
  };
  Judgement judgement = solve(region, sampled);
  if (!solver::IsSettled(judgement) && !suspects.empty() &&
      region.before->entry()->root()->shape().is_array()) {
    if (std::optional<Judgement> shown = FaultAt(region, suspects[0], options))
      judgement = *std::move(shown);
  }
  if (!solver::IsSettled(judgement) && sampled.region &&
      solver::WorkOfARun(*region.before, *region.after) >
          solver::kMostWorkOfARegion) {
    Judgement smaller = solve(*sampled.region, sampled);
    if (smaller.verdict == Verdict::kMiscompile) judgement = std::move(smaller);
  }
  steps = budget.left();
  return judgement;
}

}  // namespace hlocheck
