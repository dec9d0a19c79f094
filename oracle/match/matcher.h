// Shows, value by value, that one module computes what another does. Where the
// operations differ it asks a RegionJudge. See docs/regions.md.
#ifndef HLOCHECK_ORACLE_MATCH_MATCHER_H_
#define HLOCHECK_ORACLE_MATCH_MATCHER_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "hlo/loop_hints.h"
#include "hlo/module.h"
#include "oracle/match/numbering.h"
#include "oracle/match/operation.h"
#include "oracle/match/value_graph.h"
#include "oracle/verdict.h"

namespace hlocheck {

// Two values that should be equal, and were not shown to be.
// What it took to show a difference, which decides what may refute it.
enum class Rarity : uint8_t {
  // It may come of the cut alone: only one side reads some input, or two
  // operands differ and may make up for each other.
  kTentative,
  kOrdinary,  // The first, ordinary input.
  kSampled,
  kSolved,
  // It is neither refuted nor to be reported: it met an argmax that no input
  // changed, say, or a sort that was left out of its region may rule it out.
  kDoubted,
};

struct Mismatch {
  ValuePair values;
  // A miscompile, or inconclusive.
  Verdict verdict = Verdict::kInconclusive;
  std::string reason;
  std::string cause;
  // Whether a region of these values shows the miscompile.
  bool has_region = false;
  Rarity rarity = Rarity::kTentative;
  // The instructions that use the two, where those say more.
  std::optional<ValuePair> users;
  bool is_in_loop = false;
  // Through how many unchanged ops the difference has been followed.
  int distance = 0;
};

// A loop with inputs for the state that it changes.
struct OpenLoop {
  Values inits;
  // What the condition sees, and what the body sees: one trip less.
  Values tested;
  Values carried;
  Value condition;
  Values next;
};

// What a loop does on every input.
struct Trips {
  int64_t count = 0;
  // By the leaves of its state: the integers that decide the count. Nothing for
  // one that does not advance evenly.
  std::map<int64_t, std::optional<Progression>> counters;
};

class RegionJudge {
 public:
  virtual ~RegionJudge() = default;

  // Nothing if the second value may stand for the first. `fault` is set if
  // the two are only tried because operands of theirs differ.
  virtual std::optional<Mismatch> Compare(ValuePair values,
                                          std::optional<Rarity> fault) = 0;
  // Nothing unless they are the same for every input, and not too many.
  // From then on, Compare knows what values the counters take.
  virtual std::optional<Trips> CountTrips(const OpenLoop& loop) = 0;
};

class Matcher {
 public:
  // The modules verify, have one signature, and outlive the matcher.
  Matcher(const Module& before, const Module& after);

  // Whether the modules are the same without any judge.
  bool Prove();
  // What is left unexplained, in the order of the data flow.
  std::vector<Mismatch> Match(RegionJudge& judge);

  const ValueGraph& graph() const { return numbering_.graph(); }
  // Whether the module before the step computes it.
  bool IsOld(Value value) const {
    return value < std::ssize(is_old_) && is_old_[value];
  }
  // The instructions that matter and cannot be evaluated, on either side.
  std::vector<const Instruction*> Unknowns();

 private:
  class Scope;
  class LoopPair;
  using Outcome = std::optional<Mismatch>;

  void MarkOld(const Trace& trace);
  // scope.cc: of two traces, in which these values should be equal.
  std::vector<Mismatch> MatchTraces(const Trace& before, const Trace& after,
                                    const std::vector<ValuePair>& results);

  // Nothing if the second value may stand for the first.
  Outcome Settle(ValuePair values);
  Outcome Compare(ValuePair values);
  std::vector<Mismatch> SettleOperands(const std::vector<ValuePair>& operands);
  Mismatch Follow(ValuePair values, std::vector<Mismatch> causes,
                  const Outcome& own) const;
  bool IsSameOnSameOperands(ValuePair values);
  bool MatchCallees(ValuePair values);
  Mismatch Changed(ValuePair values) const;

  // loops.cc
  Outcome MatchLoops(ValuePair loops);
  bool MatchBypassedResult(ValuePair values);

  Numbering numbering_;
  Trace before_;
  Trace after_;
  std::vector<bool> is_old_;
  RegionJudge* judge_ = nullptr;
  absl::flat_hash_map<ValuePair, Outcome> outcomes_;
  // The runs of unique instructions that are taken to be one.
  absl::flat_hash_set<ValuePair> runs_;
  // What is computed from a value that seems to be wrong.
  absl::flat_hash_map<Value, Rarity> after_faults_;
  // For a loop of `before`, the one that it was last matched with.
  absl::flat_hash_map<Value, Value> matched_loops_;
  // The results of loops that were matched, and what they stand for.
  absl::flat_hash_map<Value, Value> loop_results_;
  // For a loop of `after`, the leaves of its result that are used, each with
  // the leaf of the other loop that it is likely to stand for, or -1.
  absl::flat_hash_map<Value, absl::flat_hash_map<int64_t, int64_t>>
      used_results_;
  int depth_ = 0;
};

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_MATCH_MATCHER_H_
