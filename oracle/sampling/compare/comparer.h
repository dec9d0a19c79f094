// Judges two results on one input. docs/verdicts.md describes the steps.
#ifndef HLOCHECK_ORACLE_SAMPLING_COMPARE_COMPARER_H_
#define HLOCHECK_ORACLE_SAMPLING_COMPARE_COMPARER_H_

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "oracle/judgement.h"
#include "oracle/sampling/compare/element_set.h"
#include "oracle/sampling/compare/refinement.h"
#include "oracle/sampling/compare/sharing.h"
#include "oracle/sampling/compare/subject.h"

namespace hlocheck {

// What one input shows.
struct Outcome {
  // `inconclusive` if the input could not be judged.
  Verdict verdict = Verdict::kIdentical;
  Verdict guarantee = Verdict::kIdentical;
  std::string reason;
  // Why the input is no evidence that the modules agree; else empty.
  std::string cause;
  std::optional<Difference> difference;
  // Whether `before` has a steady result on it and `after` has none, which no
  // other input makes up for.
  bool only_after_fails = false;
  // Whether its floats are all ordinary numbers. Set if the results differ.
  bool is_ordinary = true;
  // The elements whose difference `before` allows, but which would hide a fault
  // as well; and whether nothing bounds how far they may move.
  ElementSet unstable;
  bool is_chaotic = false;
  // The work of judging it, in plain evaluations of one side.
  double cost = 0;
};

struct CompareOptions {
  InterpreterOptions interpreter;
  // Whether the input is the user's, or drawn to be like one.
  bool is_typical = true;
  // The guarantee that earlier inputs have left. Work that could only show this
  // input to keep a better one is spared.
  Verdict guarantee = Verdict::kIdentical;
  // Whether to look for what `after` newly leaves unspecified, and at its
  // hints.
  bool checks_refinement = true;
  // The `cost` beyond which the input goes unjudged.
  double most_cost = std::numeric_limits<double>::infinity();
};

class Comparer {
 public:
  // The modules have one signature, and outlive it.
  Comparer(const Subject& before, const Subject& after)
      : before_(before),
        after_(after),
        refinement_(before.module(), after.module()) {}

  // From the modules' results on `arguments`.
  Outcome Compare(const Arguments& arguments,
                  const absl::StatusOr<Literal>& before,
                  const absl::StatusOr<Literal>& after,
                  const CompareOptions& options) const;
  // Evaluates them first.
  Outcome Try(const Arguments& arguments,
              const InterpreterOptions& options) const;

  const Sharing& sharing() const;

 private:
  Outcome AfterFailed(const Arguments& arguments, const Literal& before,
                      const absl::Status& failure,
                      const InterpreterOptions& options) const;

  const Subject& before_;
  const Subject& after_;
  Refinement refinement_;
  mutable std::optional<Sharing> sharing_;
};

// Whether the module allows a result that some machine gave on `arguments`.
Outcome CompareWithObserved(const Subject& subject, const Arguments& arguments,
                            const absl::StatusOr<Literal>& expected,
                            const Literal& observed,
                            const InterpreterOptions& options);

// Whether an array has elements, and each is NaN.
bool IsOnlyNan(const Literal& array);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_COMPARE_COMPARER_H_
