// Inputs that find faults, drawn from profiles.
#ifndef HLOCHECK_ORACLE_SAMPLING_INPUTS_H_
#define HLOCHECK_ORACLE_SAMPLING_INPUTS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "hlo/module.h"
#include "oracle/judgement.h"

namespace hlocheck {

enum class Profile : uint8_t {
  kOrdinary,   // Floats near 1 in size, small integers.
  kBenign,     // Positive floats, dominant diagonals, indices in order.
  kTies,       // A few small whole numbers and halves.
  kEdges,      // The extremes of each type, and indices at and past bounds.
  kConstants,  // The modules' constants and their neighbours.
  kSpread,     // Every magnitude.
  kSpecial,    // NaN, infinities, signed zeros and subnormals, among others.
  kTiny,       // Floats that are all small, by one factor.
  kLarge,      // Or all large.
  kUniform,    // One remarkable value throughout an array.
};

// Draws arguments for modules that have the same parameters.
class InputSource {
 public:
  // The first module must pass CheckArgumentsFit.
  InputSource(absl::Span<const Module* const> modules, uint64_t seed,
              ValueRanges ranges = {});

  // Input 0 is ordinary. The rest go round the profiles and mixes of them, from
  // a place that the seed picks, so that even a few inputs are varied.
  Arguments Draw(int64_t index) const;
  Arguments Draw(Profile profile, int64_t index) const;

  // Whether that input is like a user's: ordinary or benign.
  bool IsTypical(int64_t index) const;
  // With what is outside the ranges moved into them.
  Arguments Confined(const Arguments& arguments) const;

  // What the modules hold that an input may be compared with or index into.
  struct Landmarks {
    std::vector<double> floats;
    std::vector<int64_t> integers;
    std::vector<int64_t> sizes;
  };

 private:
  std::optional<Profile> ProfileOf(int64_t index) const;
  // With no profile, each array draws its own.
  Arguments DrawArguments(std::optional<Profile> profile, int64_t index) const;

  std::vector<Shape> parameters_;
  Landmarks landmarks_;
  ValueRanges ranges_;
  uint64_t seed_;
};

// Ordinary values for each parameter.
Arguments OrdinaryArguments(const Module& module, uint64_t seed,
                            const ValueRanges& ranges = {});

bool InRanges(const Arguments& arguments, const ValueRanges& ranges);

// An error unless the entry's parameters have sizes, and fit in the limit.
absl::Status CheckArgumentsFit(const Module& module,
                               const EvaluationLimits& limits);

// Between arguments and their arrays, depth first.
std::vector<Literal> LeavesOf(const Arguments& arguments);
Arguments WithLeaves(const Arguments& arguments,
                     absl::Span<const Literal> leaves);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_INPUTS_H_
