// What the oracle is asked, and what it answers.
#ifndef HLOCHECK_ORACLE_JUDGEMENT_H_
#define HLOCHECK_ORACLE_JUDGEMENT_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "hlo/literal.h"
#include "hlo/module.h"
#include "hlo/shape.h"
#include "interpreter/interpreter.h"
#include "oracle/verdict.h"

namespace hlocheck {

// One value for each parameter of the entry computation.
using Arguments = std::vector<Literal>;

// The values that can occur in an array. Both ends are included, and NaN is
// not. It bounds each part of a complex number.
struct ValueRange {
  double low = 0;
  double high = 0;

  bool operator==(const ValueRange&) const = default;
};
// By the parameters' leaves, numbered depth first.
using ValueRanges = std::map<int64_t, ValueRange>;

struct OracleOptions {
  uint64_t seed = 1;
  // How many inputs to generate. Unset, the number suits the modules' cost.
  // With 0 the oracle also makes no search: only `given` is tried.
  std::optional<int> inputs;
  // Whether to search too: steer inputs to the boundaries of comparisons,
  // enumerate a small input, and try more where none could be judged.
  bool search = true;
  // Tried first, and in addition.
  std::vector<Arguments> given;
  // No generated input leaves them.
  ValueRanges ranges;
  // The worst harmless verdict.
  Verdict allowed = kDefaultAllowed;
  // Threads to spread inputs over. The judgement does not depend on it.
  int jobs = 1;
  InterpreterOptions interpreter;
  // The most that sampling spends on one pair of modules, in the units of
  // EvaluationLimits::max_work. Cheap modules use far less.
  double work = 4e10;
  // Whether to evaluate a proved step whole too, as a check of the proof.
  bool evaluate_proved = false;
  // The solver's budget for one pair of modules, in its own steps; 0 switches
  // it off. Unset, the solver runs wherever the oracle searches.
  std::optional<int64_t> solver_steps;
  // Whether an observed result is of a machine that, like a CPU, never cuts the
  // f32 operands of a product to fewer bits.
  bool full_precision = false;
};

// An input, and the element of the result that earns the verdict on it.
struct Difference {
  Arguments witness;
  int64_t output = 0;  // Among the result's leaves, depth first.
  Dims index;
  Literal before;  // Scalars.
  Literal after;
  std::string allowed;    // What `before` allowed there, such as "[1, 1.5]".
  int64_t differing = 0;  // How many of that output's elements differ.
};

// What became of one of the user's inputs: the element that moved most.
struct ResultChange {
  int64_t input = 0;  // Its place in OracleOptions::given.
  int64_t output = 0;
  Dims index;
  Literal before;  // Scalars. They are equal if nothing moved.
  Literal after;
  // Over all outputs.
  int64_t became_nan = 0;
  int64_t became_infinite = 0;
};

inline bool Moved(const ResultChange& change) {
  return !SameValue(change.before, change.after);
}

// The cause of a verdict that more work or memory might have settled.
inline constexpr char kLimitReached[] = "a limit was reached";

// The part that a step changed, cut out of both sides.
struct Region {
  std::shared_ptr<const Module> before;
  std::shared_ptr<const Module> after;
  // In the whole modules: the instructions that differ, and their source line.
  std::string before_name;
  std::string after_name;
  std::string source;
  // What is known of its inputs.
  ValueRanges ranges;
};

struct Judgement {
  Verdict verdict = Verdict::kIdentical;
  // Why, in one line. Empty for `identical`.
  std::string reason;
  // For `inconclusive`, the kind of cause in a few words, to count by.
  std::string cause;
  // The inputs tried, and those among them that were no evidence.
  int64_t inputs = 0;
  int64_t set_aside = 0;
  // Whether every possible input was tried.
  bool exhaustive = false;
  // The verdict that a rule's guarantee is held to. It leaves out what later
  // ops made of a difference that every guarantee permits, such as a NaN's
  // payload, and what `before` left unspecified.
  Verdict guarantee = Verdict::kIdentical;
  // Set when results were compared and differed.
  std::optional<Difference> difference;
  // When set, `difference` refers to these modules.
  std::optional<Region> region;
  // Whether the verdict is known to hold for every input.
  bool proved = false;
  // Whether the sides are known to be the same with every float taken as a real
  // number. Set only where the verdict is harmless and not `proved`.
  bool proved_over_reals = false;
  // What the modules hold that has no meaning here, such as a custom-call.
  std::set<std::string> unknowns;
  // One for each given input on which both sides gave a result with elements.
  std::vector<ResultChange> given;
};

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_JUDGEMENT_H_
