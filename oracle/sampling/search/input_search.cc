#include "oracle/sampling/search/input_search.h"

#include <algorithm>
#include <vector>

#include "base/random.h"
#include "interpreter/work.h"
#include "oracle/sampling/inputs.h"
#include "oracle/sampling/search/search.h"

namespace hlocheck {
namespace {

// In the units of EstimateWork.
constexpr double kEnumerationBudget = 1e9;
constexpr double kSteeringBudget = 2e7;
constexpr double kDrawingBudget = 1e7;

constexpr int64_t kMostComparisons = 32;
constexpr int64_t kArraysForAComparison = 4;
constexpr int64_t kMostDraws = 32;
constexpr int64_t kRescueDraws = 16;

bool Enumerate(const InputSearch& search, int64_t count) {
  const int64_t failures = search.evidence.failures();
  for (int64_t number = 0; number < count; ++number) {
    if (!search.Try(NthInput(search.ordinary, number))) return false;
    // Each costs a whole budget, and the claim is gone with the first.
    if (search.evidence.failures() > failures) return false;
  }
  return true;
}

void Steer(const InputSearch& search, const InputSource& source, int64_t most) {
  std::vector<std::pair<Runner*, const Instruction*>> comparisons;
  for (Runner* runner : {&search.before, &search.after}) {
    for (const Computation* computation : runner->module().computations()) {
      for (const Instruction* instruction : computation->instructions()) {
        const bool repeats = runner == &search.after &&
                             search.ladder.sharing().IsShared(*instruction);
        if (instruction->opcode() == Opcode::kCompare && !repeats)
          comparisons.emplace_back(runner, instruction);
      }
    }
  }
  // Those that the step changed come first.
  Random random(search.seed);
  random.Shuffle(comparisons);
  std::ranges::stable_partition(comparisons, [&](const auto& entry) {
    return !search.ladder.sharing().IsShared(*entry.second);
  });
  comparisons.resize(std::min(most, std::ssize(comparisons)));

  for (const auto& [runner, comparison] : comparisons) {
    // Small whole numbers keep the arithmetic exact, so that a root can be hit.
    const Arguments start = source.Draw(Profile::kTies, random.Below(1 << 20));
    for (const Arguments& arguments : SteerToBoundary(
             runner->module(), *comparison, start, kArraysForAComparison,
             random.Bits(), runner->interpreter())) {
      if (!search.Try(arguments)) return;
    }
  }
}

int64_t Affordable(double budget, double effort, int64_t most) {
  return static_cast<int64_t>(
      std::min(budget / effort, static_cast<double>(most)));
}

}  // namespace

bool InputSearch::Try(const Arguments& arguments) const {
  if (evidence.has_miscompile()) return false;
  evidence.Add(ladder.Compare(arguments, before.Run(arguments),
                              after.Run(arguments),
                              OptionsForBoth(before, after)));
  return !evidence.has_miscompile();
}

bool InputSearch::Run() const {
  const double effort =
      EstimateWork(before.module()) + EstimateWork(after.module());
  const std::optional<int64_t> count = CountAllInputs(ordinary);
  if (count &&
      (*count == 1 ||
       static_cast<double>(*count) * effort <= kEnumerationBudget) &&
      Enumerate(*this, *count))
    return true;

  const InputSource source({&before.module(), &after.module()},
                           MixSeed(seed, 1));
  for (int64_t i = 0; i < Affordable(kDrawingBudget, effort, kMostDraws); ++i) {
    if (!Try(source.Draw(i % 2 == 0 ? Profile::kConstants : Profile::kUniform,
                         i)))
      return false;
  }
  Steer(*this, source,
        Affordable(kSteeringBudget / kArraysForAComparison, effort,
                   kMostComparisons));
  for (int64_t i = 0; i < kRescueDraws && !evidence.has_judged_input(); ++i) {
    Try(source.Draw(i % 2 == 0 ? Profile::kBenign : Profile::kTies,
                    kMostDraws + i));
  }
  return false;
}

InterpreterOptions OptionsForBoth(const Runner& before, const Runner& after) {
  return before.options().limits.max_loop_trips >
                 after.options().limits.max_loop_trips
             ? before.options()
             : after.options();
}

}  // namespace hlocheck
