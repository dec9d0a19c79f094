// A fold: lists of source elements, each combined into one target element.
// Reduce, reduce-window, scatter and select-and-scatter differ only in the
// lists.
#ifndef HLOCHECK_ORACLE_ENCLOSURE_FOLD_H_
#define HLOCHECK_ORACLE_ENCLOSURE_FOLD_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "hlo/module.h"
#include "interpreter/ops/op.h"
#include "oracle/enclosure/enclosure.h"
#include "oracle/enclosure/ops.h"

namespace hlocheck {

using Results = std::vector<Enclosure>;
// For each target, the offsets of its sources.
using SourceLists = std::vector<std::vector<int64_t>>;

struct Fold {
  const Computation& combiner;
  // What each target begins as. An array for each of the combiner's results.
  Results starts;
  Enclosures sources;
  absl::FunctionRef<void(ops::Contribution)> for_each_contribution;
  // Whether the start is an init value, which may be used any number of times.
  bool starts_with_init;

  int64_t target_count() const { return starts[0].size(); }
};

// Whether a combiner's root is a commutative op on its two parameters.
bool CombinesItsParameters(const Instruction& root);

SourceLists ListSources(
    int64_t target_count,
    absl::FunctionRef<void(ops::Contribution)> for_each_contribution);

// Folds each list into its target, from the left.
absl::StatusOr<Results> FoldLists(Encloser& encloser, const Fold& fold,
                                  const SourceLists& lists);

// These widen `results`, which are the interpreter's, to hold every order of
// folding. The first knows sums, extremes, bitwise ops and overwriting, and
// returns false for another combiner. The second runs the combiner, and finds
// an order that matters by trying several. The third takes whichever applies.
bool BoundKnownFold(const EnclosedOp& op, const Fold& fold, Enclosure& result);
absl::Status BoundAnyFold(const EnclosedOp& op, const Fold& fold,
                          Results& results);
absl::Status BoundFold(const EnclosedOp& op, const Fold& fold,
                       Results& results);

// Widens a scatter's results to what its unspecified cases may give.
absl::Status AllowUnspecifiedUpdates(const EnclosedOp& op,
                                     const ops::Op& on_centers,
                                     const Fold& fold, Results& results);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_ENCLOSURE_FOLD_H_
