// Looks further, once the inputs that every step gets have found no fault.
#include <algorithm>
#include <utility>
#include <vector>

#include "base/random.h"
#include "oracle/sampling/search/search.h"

namespace hlocheck {
namespace {

// The work of evaluation that each kind of search may take, and its most
// inputs.
constexpr double kSpikeWork = 4e7;
constexpr int64_t kMostSpikes = 32;
constexpr double kDrawingWork = 5e6;
constexpr int64_t kMostDraws = 32;
constexpr double kSteeringWork = 1e7;
constexpr int64_t kMostComparisons = 32;

// Spikes matter most in large arrays, so those get a few at any cost.
constexpr int64_t kFewestSpikes = 2;
constexpr int64_t kArraysForAComparison = 4;

int64_t Affordable(double budget, double work, int64_t most) {
  return static_cast<int64_t>(
      std::min(budget / work, static_cast<double>(most)));
}

void TrySpikes(Sampler& sampler, const InputSource& source, int64_t most) {
  const std::vector<Spike> spikes =
      ListSpikes(sampler.before().module(), sampler.after().module());
  for (int64_t i = 0;
       i < std::min(std::ssize(spikes), std::max(most, kFewestSpikes)) &&
       sampler.CanGoOn(i < kFewestSpikes ? 1 : kUsualShare);
       ++i) {
    sampler.Try(source.Confined(
        WithSpike(source.Draw(Profile::kOrdinary, i), spikes[i])));
  }
  if (spikes.empty()) return;
  for (const Exception exception :
       ListExceptions(sampler.before().module(), sampler.after().module())) {
    if (--most < 0 || !sampler.CanGoOn(kUsualShare)) return;
    sampler.Try(
        source.Confined(WithException(source.Draw(0), spikes[0], exception)));
  }
}

void Steer(Sampler& sampler, const InputSource& source, int64_t most) {
  if (most == 0) return;
  std::vector<std::pair<Runner*, const Instruction*>> comparisons;
  for (Runner* runner : {&sampler.before(), &sampler.after()}) {
    for (const Computation* computation : runner->module().computations()) {
      for (const Instruction* instruction : computation->instructions()) {
        if (instruction->opcode() != Opcode::kCompare) continue;
        if (runner == &sampler.before() ||
            !sampler.sharing().IsShared(*instruction))
          comparisons.emplace_back(runner, instruction);
      }
    }
  }
  // Those that the step changed come first.
  Random random(sampler.options().seed);
  random.Shuffle(comparisons);
  std::ranges::stable_partition(comparisons, [&](const auto& entry) {
    return !sampler.sharing().IsShared(*entry.second);
  });
  comparisons.resize(std::min(most, std::ssize(comparisons)));

  for (const auto& [runner, comparison] : comparisons) {
    if (!sampler.CanGoOn(kUsualShare)) return;
    // Small whole numbers keep the arithmetic exact, so that a root can be hit.
    const Arguments start = source.Draw(Profile::kTies, random.Below(1 << 20));
    SteerToBoundary(*runner, *comparison, start, kArraysForAComparison,
                    random.Bits(), [&](const Arguments& arguments) {
                      if (InRanges(arguments, sampler.options().ranges))
                        sampler.Try(arguments);
                    });
  }
}

}  // namespace

void SearchCorners(Sampler& sampler, double work) {
  const InputSource source(
      {&sampler.before().module(), &sampler.after().module()},
      MixSeed(sampler.options().seed, 1), sampler.options().ranges);
  TrySpikes(sampler, source, Affordable(kSpikeWork, work, kMostSpikes));
  const int64_t draws = Affordable(kDrawingWork, work, kMostDraws);
  for (int64_t i = 0; i < draws && sampler.CanGoOn(kUsualShare); ++i)
    sampler.Try(
        source.Draw(i % 2 == 0 ? Profile::kConstants : Profile::kUniform, i));
  Steer(sampler, source,
        Affordable(kSteeringWork / kArraysForAComparison, work,
                   kMostComparisons));
}

}  // namespace hlocheck
