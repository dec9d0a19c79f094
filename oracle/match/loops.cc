// Two loops are the same if their states can be paired so that the pairs start
// equal, and if from equal pairs the conditions agree and the bodies give equal
// pairs again. State that never changes is replaced by its first value, so it
// does not matter whether something is computed in the loop or before it.
#include <algorithm>
#include <utility>
#include <vector>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "hlo/loop_hints.h"
#include "oracle/match/matcher.h"

namespace hlocheck {
namespace {

constexpr int64_t kInvariant = Numbering::kInvariant;
constexpr int64_t kUnpaired = -1;
// Tells most leaves apart by how they are computed.
constexpr int kOutlineDepth = 4;

// The name of the instruction that gives a leaf of the next state, if plain.
std::string_view NameOfNext(const Node& loop, int64_t leaf) {
  const Instruction& root = *loop.instruction->callee(1)->root();
  return root.opcode() == Opcode::kTuple &&
                 root.operand_count() == std::ssize(loop.data_operands())
             ? std::string_view(root.operand(leaf)->name())
             : std::string_view();
}

// The ops that give a value, to this depth. A constant counts as an input, as
// it may have been one; and a loop's own state may have been rearranged.
size_t Outline(const ValueGraph& graph, Value value, int depth) {
  const Node& node = graph[value];
  if (depth == 0 || !node.depends_on_input || node.kind == Node::Kind::kInput)
    return absl::HashOf(node.shape());
  size_t outline =
      absl::HashOf(node.shape(), node.operation->opcode, node.kind);
  if (node.kind == Node::Kind::kElement) return outline;
  for (const Value operand : node.operands)
    outline = absl::HashOf(outline, Outline(graph, operand, depth - 1));
  return outline;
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
    if (Outcome branch =
            matcher_.Settle({before_.operands.back(), after_.operands.back()}))
      return branch;
    KeepPlaces();
    if (!PairStates()) return Restructured();
    std::vector<ValuePair> inits;
    inits.reserve(needed_.size());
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
    if (Outcome hint = CheckKnownInitStep()) return hint;
    matcher_.matched_loops_[loops_.first] = loops_.second;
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
          before_.operands[k] == after_.operands[k]) {
        old_sources_[k] = new_sources_[k] = k;
        // It may now mean something else, as when counters are merged.
        is_ambiguous_ = true;
      }
    }
  }

  // The leaves of the state that bear on a used result, an effect or the end.
  template <typename IsUsed>
  std::vector<int64_t> FindNeeded(const Node& loop,
                                  const std::vector<int64_t>& sources,
                                  IsUsed is_used) {
    std::vector<int64_t> needed;
    const Function& condition =
        numbering_.FunctionOf(*loop.instruction->callee(0));
    const Function& body = numbering_.FunctionOf(*loop.instruction->callee(1));
    absl::flat_hash_map<Value, int64_t> leaf_of;
    std::vector<Value> pending = {condition.number};
    pending.insert(pending.end(), body.must_happen.begin(),
                   body.must_happen.end());
    for (int64_t k = 0; k < std::ssize(sources); ++k) {
      leaf_of[body.parameters[k]] = k;
      if (is_used(k)) pending.push_back(body.parameters[k]);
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
      const int64_t source = sources[leaf->second];
      if (source == leaf->second) {
        needed.push_back(source);
        pending.push_back(body.results[source]);
      } else if (source != kInvariant) {
        pending.push_back(body.parameters[source]);
      }
    }
    std::ranges::sort(needed);
    return needed;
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
    needed_ = FindNeeded(after_, new_sources_, [&](int64_t leaf) {
      return used == nullptr || used->contains(leaf);
    });
    absl::flat_hash_set<int64_t> old_used;
    for (const int64_t leaf : needed_) {
      if (used != nullptr && used->contains(leaf))
        old_used.insert(used->at(leaf));
    }
    const std::vector<int64_t> old_needed =
        FindNeeded(before_, old_sources_,
                   [&](int64_t leaf) { return old_used.contains(leaf); });
    absl::flat_hash_map<std::string_view, int64_t> by_name;
    // By the first value and an outline of the next, or 0. The last comes
    // first.
    absl::flat_hash_map<std::pair<Value, size_t>, std::vector<int64_t>> by_init;
    const auto outline = [&](const Node& loop, int64_t leaf) {
      const Function& body =
          numbering_.FunctionOf(*loop.instruction->callee(1));
      const Value next = body.results[leaf];
      return absl::HashOf(Outline(graph_, next, kOutlineDepth),
                          graph_[next].depends_on_input);
    };
    for (int64_t k = std::ssize(old_sources_) - 1; k >= 0; --k) {
      if (old_sources_[k] != k) continue;
      if (!NameOfNext(before_, k).empty()) by_name[NameOfNext(before_, k)] = k;
      by_init[{before_.operands[k], 0}].push_back(k);
      if (std::ranges::binary_search(old_needed, k))
        by_init[{before_.operands[k], outline(before_, k)}].push_back(k);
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
    const auto in_order = [&](int64_t leaf, size_t next) {
      std::vector<int64_t>& rest = by_init[{after_.operands[leaf], next}];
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
    Pair(true,
         [&](int64_t leaf) { return in_order(leaf, outline(after_, leaf)); });
    Pair(true, [&](int64_t leaf) { return in_order(leaf, 0); });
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
    std::vector<Mismatch> of_body =
        matcher_.MatchTraces(old_body, new_body, results);
    // Other trips may make up for another body; and the body of a loop that
    // never starts, or never ends, bears on no result.
    is_ambiguous_ |= !HasSameSize() ||
                     (!mismatches.empty() && !of_body.empty()) ||
                     !graph_[open.condition].depends_on_input ||
                     (trips_ && trips_->count == 0);
    std::ranges::move(of_body, std::back_inserter(mismatches));
    return mismatches;
  }

  // With no `truth`, the hint could not be checked.
  Mismatch FalseHint(std::string_view claim,
                     std::optional<std::string> truth) const {
    const std::string stem =
        absl::StrCat("the loop ", after_.instruction->name(), " has a ", claim);
    if (!truth) {
      return {.values = loops_,
              .reason = stem + ", which could not be checked",
              .cause = "a hint could not be checked"};
    }
    return {.values = loops_,
            .verdict = Verdict::kMiscompile,
            .reason = absl::StrCat(stem, ", but ", *truth),
            .is_in_loop = true};
  }

  Outcome CheckKnownTripCount() const {
    const std::optional<int64_t> claim =
        LoopHints::Of(*after_.instruction).trip_count;
    if (!claim || (trips_ && claim == trips_->count) ||
        claim == LoopHints::Of(*before_.instruction).trip_count)
      return std::nullopt;
    return FalseHint(
        absl::StrCat("known_trip_count of ", *claim),
        trips_ ? std::optional(absl::StrCat("makes ", trips_->count, " trips"))
               : std::nullopt);
  }

  // The leaf that is this element of a loop's state, or kUnpaired.
  static int64_t LeafOf(const Node& loop, int64_t index) {
    const absl::Span<const Shape> elements = loop.shape().elements();
    if (index < 0 || index >= std::ssize(elements) ||
        !elements[index].is_scalar())
      return kUnpaired;
    int64_t leaf = 0;
    for (const Shape& element : elements.first(index))
      leaf += std::ssize(element.Leaves());
    return leaf;
  }

  Outcome CheckKnownInitStep() const {
    const LoopHints now = LoopHints::Of(*after_.instruction);
    if (!now.counter) return std::nullopt;
    const LoopHints was = LoopHints::Of(*before_.instruction);
    const int64_t leaf = LeafOf(after_, now.counter_index);
    const int64_t source = leaf == kUnpaired ? kInvariant : new_sources_[leaf];
    const int64_t old = source == kInvariant ? kUnpaired : pairs_[source];
    // Where it named no counter before, the step is not to blame.
    const int64_t claimed = LeafOf(before_, was.counter_index);
    if (was.counter == now.counter &&
        (claimed == kUnpaired || old_sources_[claimed] == kInvariant ||
         old_sources_[claimed] == old))
      return std::nullopt;
    const std::string claim = absl::StrCat(
        "known_init_step of ", now.counter->init, " and ", now.counter->step,
        " for element ", now.counter_index, " of its state");
    if (leaf == kUnpaired) return FalseHint(claim, "that is no scalar");
    if (!trips_ || !trips_->counters.contains(old))
      return FalseHint(claim, std::nullopt);
    const std::optional<Progression>& real = trips_->counters.at(old);
    if (real && real->init == now.counter->init &&
        (trips_->count == 0 || real->step == now.counter->step))
      return std::nullopt;
    return FalseHint(claim, "that counts otherwise");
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
  // Whether a difference between the trips need not be a fault.
  bool is_ambiguous_ = false;
  std::optional<Trips> trips_;
};

Matcher::Outcome Matcher::MatchLoops(ValuePair loops) {
  return LoopPair(*this, loops).Match();
}

// A step can show that a leaf of a loop's state never changes, or repeats
// another. Then `after` does not take it from the loop, and it has not been
// matched yet.
bool Matcher::MatchBypassedResult(ValuePair values) {
  const Node& before = graph()[values.first];
  if (before.kind != Node::Kind::kElement) return false;
  const auto matched = matched_loops_.find(before.operands[0]);
  if (matched == matched_loops_.end()) return false;
  const ValuePair loops = *matched;
  const int64_t leaf = before.index();
  const Values results = numbering_.LoopResults(loops.second);
  if (leaf >= std::ssize(results)) return false;
  const auto image = [&](Value value) {
    const auto result = loop_results_.find(value);
    return result == loop_results_.end() ? value : result->second;
  };
  if (image(results[leaf]) != values.second) return false;
  used_results_[loops.second][leaf] = leaf;
  return !MatchLoops(loops) &&
         image(numbering_.graph().Add(Node::Kind::kElement, before.shape(),
                                      leaf, {loops.second},
                                      before.instruction)) == values.first;
}

}  // namespace hlocheck
