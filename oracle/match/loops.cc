// Two loops are the same if their states can be paired so that the pairs start
// equal, and if from equal pairs the conditions agree and the bodies give equal
// pairs again. State that never changes is replaced by its first value, so it
// does not matter whether something is computed in the loop or before it.
#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "oracle/match/matcher.h"

namespace hlocheck {
namespace {

constexpr int64_t kInvariant = Numbering::kInvariant;
constexpr int64_t kUnpaired = -1;

// The name of the instruction that gives a leaf of the next state, if plain.
std::string_view NameOfNext(const Node& loop, int64_t leaf) {
  const Instruction& root = *loop.instruction->callee(1)->root();
  return root.opcode() == Opcode::kTuple &&
                 root.operand_count() == std::ssize(loop.data_operands())
             ? std::string_view(root.operand(leaf)->name())
             : std::string_view();
}

}  // namespace

class Matcher::LoopPair {
 public:
  LoopPair(Matcher& matcher, ValuePair loops)
      : matcher_(matcher),
        numbering_(matcher.numbering_),
        graph_(numbering_.graph()),
        loops_(loops),
        before_(graph_[loops.first]),
        after_(graph_[loops.second]),
        old_sources_(numbering_.StateSources(loops.first)),
        new_sources_(numbering_.StateSources(loops.second)),
        pairs_(new_sources_.size(), kUnpaired),
        is_paired_(old_sources_.size()) {}

  Outcome Match() {
    if (UnknownAttribute(*before_.instruction) ||
        UnknownAttribute(*after_.instruction))
      return matcher_.Changed(loops_);
    if (Outcome branch =
            matcher_.Settle({before_.operands.back(), after_.operands.back()}))
      return branch;
    KeepPlaces();
    if (!PairStates()) return Restructured();
    std::vector<ValuePair> inits;
    for (const int64_t leaf : needed_)
      inits.emplace_back(before_.operands[pairs_[leaf]], after_.operands[leaf]);
    const std::vector<Mismatch> starts = matcher_.SettleOperands(inits);
    std::vector<Mismatch> trips = MatchTrips();
    // One may make up for the other, or the states were paired wrongly.
    if (!trips.empty() && (!starts.empty() || is_ambiguous_))
      return Restructured();
    if (!starts.empty()) return matcher_.Follow(loops_, starts, Restructured());
    if (!trips.empty()) {
      Mismatch worst = *std::ranges::max_element(trips, {}, &Mismatch::verdict);
      worst.is_in_loop = true;
      worst.distance = 0;
      return worst;
    }
    if (Outcome hint = CheckKnownTripCount()) return hint;
    const Values from = numbering_.LoopResults(loops_.first);
    for (const int64_t leaf : needed_) {
      const Value result = graph_.Add(
          Node::Kind::kElement, graph_[after_.operands[leaf]].shape(), leaf,
          {loops_.second}, after_.instruction);
      matcher_.loop_results_[result] = from[pairs_[leaf]];
    }
    return std::nullopt;
  }

 private:
  Mismatch Restructured() const {
    return {.values = loops_,
            .reason = absl::StrCat("the loop ", before_.instruction->name(),
                                   " was restructured"),
            .cause = "the two sides could not be matched"};
  }

  bool HasSameSize() const {
    return old_sources_.size() == new_sources_.size();
  }

  // A leaf that only one side changes, or repeats, is state for both.
  void KeepPlaces() {
    for (int64_t k = 0; HasSameSize() && k < std::ssize(old_sources_); ++k) {
      if (old_sources_[k] != new_sources_[k] &&
          before_.operands[k] == after_.operands[k])
        old_sources_[k] = new_sources_[k] = k;
    }
  }

  // The leaves of the state that bear on a used result, an effect or the end.
  void FindNeeded(const absl::flat_hash_map<int64_t, int64_t>* used) {
    const Function& condition =
        numbering_.FunctionOf(*after_.instruction->callee(0));
    const Function& body =
        numbering_.FunctionOf(*after_.instruction->callee(1));
    absl::flat_hash_map<Value, int64_t> leaf_of;
    std::vector<Value> pending = {condition.number};
    pending.insert(pending.end(), body.must_happen.begin(),
                   body.must_happen.end());
    for (int64_t k = 0; k < std::ssize(new_sources_); ++k) {
      leaf_of[body.parameters[k]] = k;
      if (used == nullptr || used->contains(k))
        pending.push_back(body.parameters[k]);
    }
    absl::flat_hash_set<Value> seen;
    while (!pending.empty()) {
      const Value value = pending.back();
      pending.pop_back();
      if (!seen.insert(value).second) continue;
      const Values& operands = graph_[value].operands;
      pending.insert(pending.end(), operands.begin(), operands.end());
      const auto leaf = leaf_of.find(value);
      if (leaf == leaf_of.end()) continue;
      const int64_t source = new_sources_[leaf->second];
      if (source == leaf->second) {
        needed_.push_back(source);
        pending.push_back(body.results[source]);
      } else if (source != kInvariant) {
        pending.push_back(body.parameters[source]);
      }
    }
    std::ranges::sort(needed_);
  }

  // Pairs each leaf that has no pair yet with `guess(leaf)`, where that fits.
  template <typename Guess>
  void Pair(bool needs_same_init, Guess guess) {
    for (const int64_t leaf : needed_) {
      if (pairs_[leaf] != kUnpaired) continue;
      const int64_t old = guess(leaf);
      if (old < 0 || old >= std::ssize(old_sources_) ||
          old_sources_[old] != old)
        continue;
      const Value from = before_.operands[old];
      const Value to = after_.operands[leaf];
      if (needs_same_init ? from != to
                          : graph_[from].shape() != graph_[to].shape())
        continue;
      pairs_[leaf] = old;
      is_paired_[old] = true;
    }
  }

  bool PairStates() {
    const auto entry = matcher_.used_results_.find(loops_.second);
    const auto* used =
        entry == matcher_.used_results_.end() ? nullptr : &entry->second;
    FindNeeded(used);
    absl::flat_hash_map<std::string_view, int64_t> by_name;
    absl::flat_hash_map<Value, std::vector<int64_t>> by_init;
    for (int64_t k = std::ssize(old_sources_) - 1; k >= 0; --k) {
      if (old_sources_[k] != k) continue;
      if (!NameOfNext(before_, k).empty()) by_name[NameOfNext(before_, k)] = k;
      by_init[before_.operands[k]].push_back(k);
    }
    const auto as_used = [&](int64_t leaf) {
      return used != nullptr && used->contains(leaf) ? used->at(leaf)
                                                     : kUnpaired;
    };
    const auto as_named = [&](int64_t leaf) {
      const auto namesake = by_name.find(NameOfNext(after_, leaf));
      return namesake == by_name.end() ? kUnpaired : namesake->second;
    };
    const auto as_placed = [&](int64_t leaf) {
      return HasSameSize() && !is_paired_[leaf] ? leaf : kUnpaired;
    };
    const auto in_order = [&](int64_t leaf) {
      std::vector<int64_t>& rest = by_init[after_.operands[leaf]];
      while (!rest.empty() && is_paired_[rest.back()]) rest.pop_back();
      is_ambiguous_ |= rest.size() > 1;
      return rest.empty() ? kUnpaired : rest.back();
    };
    // A body that is the same keeps its state in place, whoever uses the
    // results.
    if (before_.callees == after_.callees) Pair(false, as_placed);
    Pair(true, as_named);
    Pair(true, as_used);
    Pair(true, as_placed);
    Pair(true, in_order);
    Pair(false, as_named);
    Pair(false, as_used);
    Pair(false, as_placed);
    return std::ranges::all_of(
        needed_, [&](int64_t leaf) { return pairs_[leaf] != kUnpaired; });
  }

  // The arguments of `before`'s condition or body.
  Values OldState() {
    Values state;
    for (int64_t k = 0; k < std::ssize(old_sources_); ++k) {
      const Value init = before_.operands[k];
      const int64_t source = old_sources_[k];
      // One that has no pair may follow from the others.
      state.push_back(source == kInvariant ? init
                      : source < k         ? state[source]
                                   : graph_.AddInput(graph_[init].shape(),
                                                     before_.instruction,
                                                     !is_paired_[k]));
    }
    return state;
  }

  Values NewState(const Values& old_state) {
    Values state;
    for (int64_t k = 0; k < std::ssize(new_sources_); ++k) {
      const Value init = after_.operands[k];
      const int64_t source = new_sources_[k];
      state.push_back(source == kInvariant ? init
                      : source < k         ? state[source]
                      : pairs_[k] != kUnpaired
                          ? old_state[pairs_[k]]
                          : graph_.AddInput(graph_[init].shape(),
                                            after_.instruction, true));
    }
    return state;
  }

  std::vector<Mismatch> MatchTrips() {
    const auto trace = [&](const Node& loop, int callee, const Values& state) {
      return numbering_.TraceCall(*loop.instruction->callee(callee), state);
    };
    OpenLoop open = {
        .inits = before_.operands, .tested = OldState(), .carried = OldState()};
    const Trace old_condition = trace(before_, 0, open.tested);
    const Trace old_body = trace(before_, 1, open.carried);
    open.condition = old_condition.result;
    open.next = graph_.Leaves(old_body.result);
    matcher_.MarkOld(old_condition);
    matcher_.MarkOld(old_body);
    if (matcher_.judge_ != nullptr) trips_ = matcher_.judge_->CountTrips(open);

    const Trace new_condition = trace(after_, 0, NewState(open.tested));
    const Trace new_body = trace(after_, 1, NewState(open.carried));
    const Values next = graph_.Leaves(new_body.result);
    std::vector<ValuePair> results;
    results.reserve(needed_.size());
    for (const int64_t leaf : needed_)
      results.emplace_back(open.next[pairs_[leaf]], next[leaf]);
    std::vector<Mismatch> mismatches = matcher_.MatchTraces(
        old_condition, new_condition, {{open.condition, new_condition.result}});
    std::ranges::move(matcher_.MatchTraces(old_body, new_body, results),
                      std::back_inserter(mismatches));
    return mismatches;
  }

  Outcome CheckKnownTripCount() const {
    const std::optional<int64_t> claim = KnownTripCount(*after_.instruction);
    if (!claim || claim == trips_ ||
        claim == KnownTripCount(*before_.instruction))
      return std::nullopt;
    const std::string stem =
        absl::StrCat("the loop ", after_.instruction->name(),
                     " has a known_trip_count of ", *claim);
    if (!trips_) {
      return Mismatch{.values = loops_,
                      .reason = stem + ", which could not be checked",
                      .cause = "a hint could not be checked"};
    }
    return Mismatch{
        .values = loops_,
        .verdict = Verdict::kMiscompile,
        .reason = absl::StrCat(stem, ", but makes ", *trips_, " trips"),
        .is_in_loop = true};
  }

  Matcher& matcher_;
  Numbering& numbering_;
  ValueGraph& graph_;
  ValuePair loops_;
  const Node& before_;
  const Node& after_;
  std::vector<int64_t> old_sources_;
  std::vector<int64_t> new_sources_;
  // Leaves of `after`'s state, and for each leaf the one of `before`'s.
  std::vector<int64_t> needed_;
  std::vector<int64_t> pairs_;
  // By `before`'s leaves.
  std::vector<bool> is_paired_;
  bool is_ambiguous_ = false;
  std::optional<int64_t> trips_;
};

Matcher::Outcome Matcher::MatchLoops(ValuePair loops) {
  return LoopPair(*this, loops).Match();
}

}  // namespace hlocheck
