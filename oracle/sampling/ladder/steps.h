// The ladder's steps, one source file each. A step takes elements of the result
// that differ, and tells which of them it cannot explain. None knows a rewrite.
#ifndef HLOCHECK_ORACLE_SAMPLING_LADDER_STEPS_H_
#define HLOCHECK_ORACLE_SAMPLING_LADDER_STEPS_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "oracle/enclosure/enclosure.h"
#include "oracle/enclosure/relaxations.h"
#include "oracle/judgement.h"
#include "oracle/sampling/ladder/sharing.h"
#include "oracle/sampling/ladder/subject.h"

namespace hlocheck {

// One element of the result.
struct OutputElement {
  int64_t output;
  int64_t offset;
  // How far from its value `before` may be, as the last step to look saw it.
  double allowed = 0;
};
using OutputElements = std::vector<OutputElement>;

// One module on one input.
struct Side {
  const Subject& subject;
  std::vector<Literal> outputs;
};

struct Sample {
  const Arguments& arguments;
  const InterpreterOptions& options;
  const Sharing& sharing;
  Side before;
  Side after;
};

// bits.cc
OutputElements DifferentBits(const Sample& sample);
// Whether a value has elements, and each is NaN.
bool IsOnlyNan(const Literal& value);

// enclosures.cc
struct Bounds {
  std::vector<Enclosure> before;
  std::vector<Enclosure> after;

  // Moves those whose balls overlap from `elements` to the result.
  OutputElements TakeOverlapping(OutputElements& elements) const;
  // Whether the balls are so small that only rounding fits in them.
  bool AreTight(const OutputElement& element) const;
};
// Adds what the sample knows of constants and shared values to `relaxations`.
absl::StatusOr<std::vector<Enclosure>> EncloseSide(const Sample& sample,
                                                   const Side& side,
                                                   Relaxations relaxations);
// Only `before` gets the liberty of what is unspecified.
absl::StatusOr<Bounds> EncloseBoth(const Sample& sample,
                                   const Relaxations& relaxations);

// noise.cc: for where enclosures have grown too wide to tell.
struct Noise {
  // The elements that differ by more than rounding was seen to move them.
  OutputElements beyond;
  // How many of the others it moved by as much as their size.
  int64_t swamped = 0;
};
// After's roundings to `literal_bits` of mantissa or fewer count as its
// meaning.
absl::StatusOr<Noise> MeasureNoise(const Sample& sample,
                                   const OutputElements& elements,
                                   int literal_bits = -1);

// lost_precision.cc: the elements that rounding explains only through a type
// that is narrower than any that `before` rounds to on the way there.
absl::StatusOr<OutputElements> LostPrecision(const Sample& sample,
                                             const Bounds& rounding,
                                             const OutputElements& elements);

// lost_values.cc: the elements where `after` has no finite value on ordinary
// inputs either, while `before` has. No special value in the input explains
// that.
OutputElements LostValues(const Sample& sample, const OutputElements& elements);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_LADDER_STEPS_H_
