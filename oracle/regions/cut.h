// Chooses how much round two values goes into their region.
#ifndef HLOCHECK_ORACLE_REGIONS_CUT_H_
#define HLOCHECK_ORACLE_REGIONS_CUT_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "oracle/judgement.h"
#include "oracle/match/matcher.h"
#include "oracle/match/value_graph.h"

namespace hlocheck {

// The two sides of a region are what the roots compute from the inputs.
struct Cut {
  ValuePair roots;
  // In an order that follows from the structure, operands first.
  std::vector<Value> inputs;
  std::vector<Value> interior;
  // Whether each side has inputs, and none of the other's.
  bool is_disjoint = false;
  // Whether each side has all of the inputs.
  bool is_tied = false;
  // An input that a pass may know more of than we do, so that a difference
  // proves no fault; or -1.
  Value doubtful_input = -1;
  // Whether the step drops an abs or a bound, which an op that is too costly to
  // take in may have made needless.
  bool may_lack_a_bound = false;
};

// What is known of inputs, such as a loop's counter.
using KnownRanges = absl::flat_hash_map<Value, ValueRange>;

class Cutter {
 public:
  // Width 0 holds what the step changed. Each further one holds more of what
  // could tell a pass something about the inputs.
  static constexpr int kWidest = 3;

  // Both outlive it.
  Cutter(const Matcher& matcher, const KnownRanges& ranges)
      : matcher_(matcher), graph_(matcher.graph()), ranges_(ranges) {}

  // kUnimplemented if the step made an unknown, kResourceExhausted if the
  // region has too many ops.
  absl::StatusOr<Cut> Make(ValuePair roots, int width);

  // Whether a constant NaN or infinity reaches the value.
  bool IsMasked(Value value) { return FactsOf(value).is_masked; }
  // Whether ordinary inputs are likely to give it that, or a zero.
  bool MayBeSpecial(Value value) {
    return IsMasked(value) || FactsOf(value).has_zeros;
  }

 private:
  class Draft;

  struct Facts {
    // It can be any finite array of its type, so its operands say nothing.
    bool is_arbitrary = false;
    // A constant NaN or infinity reaches it, as from a mask.
    bool is_masked = false;
    // Ordinary inputs give it zeros, as through a ReLU or padding.
    bool has_zeros = false;
    // An offset or a mask that each device has a constant for.
    bool follows_from_device_id = false;
    // The ops that make it if it is a constant, up to a bound.
    int constant_size = 0;
  };
  const Facts& FactsOf(Value value);
  Facts Derive(Value value) const;

  const Matcher& matcher_;
  const ValueGraph& graph_;
  const KnownRanges& ranges_;
  std::vector<Facts> facts_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_REGIONS_CUT_H_
