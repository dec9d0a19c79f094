// Inputs that random drawing would not find.
#ifndef HLOCHECK_ORACLE_SAMPLING_SEARCH_SEARCH_H_
#define HLOCHECK_ORACLE_SAMPLING_SEARCH_SEARCH_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "hlo/module.h"
#include "oracle/judgement.h"
#include "oracle/sampling/inputs.h"
#include "oracle/sampling/sampler.h"

namespace hlocheck {

// The share of a step's work after which no optional input is tried.
inline constexpr double kUsualShare = 1.0 / 16;

// Tries every input if there are few, and returns whether all were judged.
bool Enumerate(Sampler& sampler, const InputSource& source);

// Tries spikes, the constants of both modules, and the boundaries of their
// comparisons. `work` is that of one evaluation.
void SearchCorners(Sampler& sampler, double work);

// An input that is ordinary, but for one or two neighbouring places along every
// dimension of some size, which dwarf the rest.
struct Spike {
  int64_t size;
  int64_t position;
  int64_t width;
  double sign;
};
// Its square is in range.
double SpikeHeight(ElementType type);

// At the ends of long dimensions and where either module cuts them. The
// likeliest to show a difference come first.
std::vector<Spike> ListSpikes(const Module& before, const Module& after);
Arguments WithSpike(const Arguments& ordinary, const Spike& spike);

// The first few scalar ones other than 0, which most folds begin with.
std::vector<double> IntegerConstants(const Module& before, const Module& after);

// What a spike is to a comparison: the only place that equals a constant or
// another array, or the only one that does not.
struct Exception {
  double rest;
  double own;
};
// None unless a module compares.
std::vector<Exception> ListExceptions(const Module& before,
                                      const Module& after);
// Every number is `rest`, but at the spike in the first array that has it.
Arguments WithException(const Arguments& ordinary, const Spike& spike,
                        Exception exception);

// Visits variants of `start` on which the two sides of `comparison`, which is
// in the runner's module, are equal or next to it. Each sets one array
// throughout. At most `max_arrays` arrays are tried, from a place that `seed`
// picks.
void SteerToBoundary(Runner& runner, const Instruction& comparison,
                     const Arguments& start, int64_t max_arrays, uint64_t seed,
                     absl::FunctionRef<void(const Arguments&)> visit);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_SEARCH_SEARCH_H_
