// The time that the oracle takes, with its default options, on one core.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "benchmark/benchmark.h"
#include "hlo/text/load.h"
#include "oracle/oracle.h"
#include "tests/oracle/pairs.h"

namespace hlocheck {
namespace {

// Sampling alone, or with the solver.
void EveryPair(benchmark::State& state, std::optional<int64_t> solver_steps) {
  const std::vector<LabelledPair> pairs = LoadLabelledPairs();
  std::vector<double> times;
  for (auto _ : state) {
    for (const LabelledPair& pair : pairs) {
      const auto start = std::chrono::steady_clock::now();
      benchmark::DoNotOptimize(
          Judge(*pair.before, *pair.after,
                {.given = pair.stress, .solver_steps = solver_steps}));
      times.push_back(std::chrono::duration<double, std::milli>(
                          std::chrono::steady_clock::now() - start)
                          .count());
    }
  }
  std::ranges::sort(times);
  state.counters["median_ms"] = times[times.size() / 2];
  state.counters["worst_ms"] = times.back();
}
BENCHMARK_CAPTURE(EveryPair, sampling, 0)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(EveryPair, solver, std::nullopt)
    ->Unit(benchmark::kMillisecond);

// A JAX program against what XLA's pipeline makes of it.
void Program(benchmark::State& state, const std::filesystem::path& optimised) {
  const std::unique_ptr<Module> before =
      LoadModule("corpus/examples" / optimised.filename()).value();
  const std::unique_ptr<Module> after = LoadModule(optimised).value();
  for (auto _ : state)
    state.SetLabel(std::string(Name(Judge(*before, *after).verdict)));
}

const bool kRegistered = [] {
  for (const auto& file :
       std::filesystem::directory_iterator("corpus/optimised")) {
    benchmark::RegisterBenchmark("Program/" + file.path().stem().string(),
                                 Program, file.path())
        ->Unit(benchmark::kMillisecond);
  }
  return true;
}();

}  // namespace
}  // namespace hlocheck
