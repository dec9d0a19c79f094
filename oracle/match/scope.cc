// Walks the values that only `after` has, in order, guessing for each which
// value of `before` it stands for. A wrong guess costs time, and proves
// nothing.
#include <algorithm>
#include <array>
#include <memory>
#include <ranges>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "oracle/match/correspondence.h"
#include "oracle/match/matcher.h"

namespace hlocheck {
namespace {

using enum Opcode;
using Kind = Node::Kind;

// A difference is followed through this many unchanged ops, in case one of them
// undoes it. XLA's rewrites look at most three ops ahead.
constexpr int kMostUnchangedOps = 4;
// And through this many instructions that kept their names but not their
// values.
constexpr int kMostChangedNames = 8;
constexpr size_t kMostGuesses = 4;
// More would tell the user nothing new.
constexpr size_t kMostMismatches = 16;
// With no name to go by, a counterpart is sought among this many users of what
// a value is made of, once it has this many new ops above it.
constexpr size_t kMostUsersSearched = 64;
constexpr int kNewOpsBeforeSearch = 6;

// Calls that only the compiler reads, and removes when it has.
bool IsCompilerMarker(const Instruction& instruction) {
  return std::ranges::any_of(
      std::array{"xla.sdy.", "SPMD", "shape_assertion"}, [&](const char* stem) {
        return absl::StartsWith(instruction.attributes().custom_call_target,
                                stem);
      });
}

}  // namespace

class Matcher::Scope {
 public:
  Scope(Matcher& matcher, const Trace& before, const Trace& after)
      : matcher_(matcher),
        graph_(matcher.numbering_.graph()),
        before_(before),
        after_(after) {
    for (const Trace::Effect& effect : before.effects)
      unclaimed_[effect.value] = &effect;
  }

  std::vector<Mismatch> Match(const std::vector<ValuePair>& results) {
    std::vector<ValuePair> leaves;
    for (const auto& [before, after] : results) {
      const Values from = graph_.Leaves(before);
      const Values to = graph_.Leaves(after);
      for (size_t k = 0; k < from.size(); ++k)
        leaves.emplace_back(from[k], to[k]);
    }
    const std::vector<Value> order = NewValues(leaves);
    GuessAll(leaves, order);
    for (const Value value : order) {
      Visit(value);
      if (IsDone()) return std::move(mismatches_);
    }
    for (const auto& [before, after] : leaves) {
      if (const Outcome outcome = matcher_.Settle({before, Image(after)}))
        Record(*outcome, after);
      if (IsDone()) return std::move(mismatches_);
    }
    CheckLoopsEnd();
    CheckEffects();
    return std::move(mismatches_);
  }

 private:
  // What is known of a value of `after`.
  struct State {
    // The value that stands for it from here on: one of `before`, if any does.
    Value image = -1;
    Values guesses;
    // The guess that has its name.
    Value namesake = -1;
    // On the longest path of values without a counterpart that ends here.
    int new_ops = 0;
    int changed_names = 0;
    // The first likely fault on such a path.
    std::shared_ptr<const Mismatch> fault;
    // The first pair on such a path that could not be judged.
    std::shared_ptr<const Mismatch> unjudged;
    // Whether the result depends on its value.
    bool is_used = false;
    bool is_matched = false;
    // Whether it depends on two values that were only assumed to be equal.
    bool is_in_doubt = false;
  };

  bool IsDone() const {
    return mismatches_.size() >=
           (matcher_.judge_ == nullptr ? 1 : kMostMismatches);
  }

  Value Image(Value value) const {
    const auto state = states_.find(value);
    return state == states_.end() ? value : state->second.image;
  }

  std::vector<Value> NewValues(const std::vector<ValuePair>& results) {
    std::vector<Value> order;
    const auto add = [&](std::vector<Value> pending, bool is_used) {
      while (!pending.empty()) {
        const Value value = pending.back();
        pending.pop_back();
        if (matcher_.IsOld(value) ||
            !states_.try_emplace(value, State{value}).second)
          continue;
        states_[value].is_used = is_used;
        order.push_back(value);
        const Values& operands = graph_[value].operands;
        pending.insert(pending.end(), operands.begin(), operands.end());
      }
    };
    std::vector<Value> roots;
    roots.reserve(results.size());
    for (const ValuePair& result : results) roots.push_back(result.second);
    for (const Trace::Effect& effect : after_.effects) {
      own_effects_[effect.value] = &effect;
      if (effect.must_run) roots.push_back(effect.value);
    }
    add(std::move(roots), true);
    add({after_.loops.begin(), after_.loops.end()}, false);
    std::ranges::sort(order);
    return order;
  }

  void Guess(ValuePair pair, bool is_by_name = false) {
    const Node& before = graph_[pair.first];
    const Node& after = graph_[pair.second];
    if (before.kind == Kind::kTuple || after.kind == Kind::kTuple) {
      if (before.kind != after.kind ||
          before.operands.size() != after.operands.size() ||
          !guessed_tuples_.insert(pair).second)
        return;
      for (size_t k = 0; k < before.operands.size(); ++k)
        Guess({before.operands[k], after.operands[k]});
      return;
    }
    if (before.kind == Kind::kElement && after.kind == Kind::kElement)
      Guess({before.operands[0], after.operands[0]});
    const auto state = states_.find(pair.second);
    if (state == states_.end()) return;
    if (is_by_name) state->second.namesake = pair.first;
    Values& guesses = state->second.guesses;
    if (guesses.size() < kMostGuesses &&
        std::ranges::count(guesses, pair.first) == 0)
      guesses.push_back(pair.first);
  }

  // Passes keep the names of what they leave alone, and the same operation on
  // both sides is likely to have operands that stand for each other.
  void GuessAll(const std::vector<ValuePair>& results,
                const std::vector<Value>& order) {
    if (order.empty()) return;
    for (const ValuePair& result : results) Guess(result);
    for (const auto& [before, after] : Namesakes(before_, after_))
      Guess({before->value, after->value}, true);
    for (const Value value : std::views::reverse(order)) {
      const Node& node = graph_[value];
      for (const Value guess : Values(states_[value].guesses)) {
        const auto operands = graph_.Align(guess, value);
        for (size_t k = 0; operands && k < operands->size(); ++k)
          Guess((*operands)[k]);
      }
      if (node.kind != Kind::kElement) continue;
      const Values& guesses = states_[value].guesses;
      const bool is_guessed =
          !guesses.empty() && graph_[guesses[0]].kind == Kind::kElement;
      used_results_[node.operands[0]][node.index()] =
          is_guessed ? graph_[guesses[0]].index() : -1;
    }
  }

  void Visit(Value value) {
    const Node& node = graph_[value];
    State& state = states_[value];
    Values operands;
    for (const Value operand : node.operands) {
      operands.push_back(Image(operand));
      const auto source = states_.find(operand);
      if (source == states_.end()) continue;
      state.is_in_doubt |= source->second.is_in_doubt;
      if (matcher_.IsOld(source->second.image)) continue;
      state.new_ops = std::max(state.new_ops, source->second.new_ops);
      state.changed_names =
          std::max(state.changed_names, source->second.changed_names);
      if (state.fault == nullptr) state.fault = source->second.fault;
      if (state.unjudged == nullptr) state.unjudged = source->second.unjudged;
      // A pass that gives an instruction another type or shape undoes that
      // next.
      if (node.operands.size() == 1 && node.kind == Kind::kInstruction &&
          !IsElementwise(node.operation->opcode) == !node.Is(kConvert)) {
        for (const Value guess : source->second.guesses) {
          if (graph_[guess].shape() != graph_[operand].shape())
            Guess({guess, value});
        }
      }
    }
    ++state.new_ops;
    state.image = graph_.WithOperands(value, std::move(operands));
    if (const auto result = matcher_.loop_results_.find(state.image);
        result != matcher_.loop_results_.end())
      state.image = result->second;
    state.is_matched = matcher_.IsOld(state.image);
    if (state.is_matched) return;
    if (state.fault != nullptr)
      matcher_.after_faults_[state.image] = state.fault->rarity;
    if (node.Is(kWhile)) {
      auto& used = matcher_.used_results_[state.image];
      used.merge(used_results_[value]);
    }
    if (own_effects_.contains(value)) {
      VisitEffect(value, state);
    } else if (!node.is_unique) {
      VisitPure(value, state);
    }
  }

  bool Fits(Value guess, Value value) const {
    const Node& before = graph_[guess];
    const Node& after = graph_[value];
    return before.has_elements() || after.has_elements()
               ? before.operation->opcode == after.operation->opcode
               : before.shape() == after.shape() &&
                     (before.kind == Kind::kBranch) ==
                         (after.kind == Kind::kBranch);
  }

  // A loop keeps its own number, since its results may be in another order.
  void Merge(Value before, State& state) const {
    state.is_matched = true;
    if (!graph_[before].Is(kWhile)) state.image = before;
  }

  void VisitPure(Value value, State& state) {
    Outcome nearest;
    Value counterpart = -1;
    for (const Value guess : state.guesses) {
      if (!Fits(guess, value)) continue;
      Outcome outcome = matcher_.Settle({guess, state.image});
      if (!outcome) return Merge(guess, state);
      if (guess == state.namesake) ++state.changed_names;
      if (!nearest || outcome->distance < nearest->distance) {
        nearest = std::move(outcome);
        counterpart = guess;
      }
    }
    if (!nearest) {
      if (matcher_.judge_ == nullptr || state.new_ops < kNewOpsBeforeSearch)
        return;
      for (const Value guess : Search(state.image)) {
        if (!matcher_.Settle({guess, state.image})) return Merge(guess, state);
      }
      return;
    }
    if (state.fault == nullptr && IsLikelyFault(*nearest, counterpart, state))
      state.fault = std::make_shared<const Mismatch>(*nearest);
    if (state.unjudged == nullptr && nearest->verdict == Verdict::kInconclusive)
      state.unjudged = std::make_shared<const Mismatch>(*nearest);
    const bool is_final = matcher_.judge_ == nullptr
                              ? state.changed_names > 0 && state.is_used &&
                                    !graph_[value].has_elements()
                              : nearest->distance >= kMostUnchangedOps ||
                                    state.changed_names >= kMostChangedNames;
    if (!is_final || graph_[value].has_elements()) return;
    Record(*nearest, value);
    Assume(counterpart, *nearest, state);
  }

  // Rather than a wrong guess: an unchanged op used it, or it was edited in
  // place.
  bool IsLikelyFault(const Mismatch& mismatch, Value guess,
                     const State& state) const {
    const Node& node = graph_[state.image];
    return mismatch.verdict == Verdict::kMiscompile && node.depends_on_input &&
           (mismatch.distance > 0 || (guess == state.namesake &&
                                      graph_[guess].operands == node.operands));
  }

  // Goes on as if the two were equal, so that one fault is met once.
  void Assume(Value before, const Mismatch& mismatch, State& state) const {
    Merge(before, state);
    state.is_in_doubt |= mismatch.verdict == Verdict::kInconclusive;
  }

  // Values of `before` that are made of the same values, at the same place in
  // the user's program.
  Values Search(Value value) {
    if (users_.empty()) {
      for (const Value user : graph_.Reached({before_.result})) {
        for (const Value operand : graph_[user].operands)
          users_[operand].push_back(user);
      }
    }
    std::vector<Value> sources;
    std::vector<Value> pending = {value};
    absl::flat_hash_set<Value> seen;
    for (size_t k = 0; k < pending.size() && k < kMostUsersSearched; ++k) {
      for (const Value operand : graph_[pending[k]].operands) {
        if (graph_[operand].depends_on_input && seen.insert(operand).second)
          (matcher_.IsOld(operand) ? sources : pending).push_back(operand);
      }
    }
    if (sources.empty()) return {};
    // The counterpart comes after all of them.
    pending = {*std::ranges::max_element(sources)};
    const std::string_view place = graph_[value].instruction->metadata();
    Values found;
    for (size_t k = 0; k < pending.size() && k < kMostUsersSearched; ++k) {
      for (const Value user : users_[pending[k]]) {
        if (graph_[user].kind == Kind::kTuple || !seen.insert(user).second)
          continue;
        pending.push_back(user);
        if (found.size() < kMostGuesses && Fits(user, value) &&
            (place.empty() ? graph_[user].operation == graph_[value].operation
                           : graph_[user].instruction->metadata() == place))
          found.push_back(user);
      }
    }
    return found;
  }

  void VisitEffect(Value value, State& state) {
    const Node& node = graph_[state.image];
    const auto is_same = [&](Value effect) {
      return graph_[effect].operation == node.operation &&
             graph_[effect].operands == node.operands;
    };
    const auto is_alike = [&](Value effect) {
      return DescribeOperation(*graph_[effect].instruction) ==
             DescribeOperation(*node.instruction);
    };
    const auto find = [&](const auto& effects, const auto& test) -> Value {
      for (const Value effect : effects) {
        if (unclaimed_.contains(effect) && test(effect)) return effect;
      }
      return -1;
    };
    const auto all =
        std::views::transform(before_.effects, &Trace::Effect::value);
    Value before = find(state.guesses, is_same);
    if (before < 0) before = find(all, is_same);
    if (before < 0) before = find(state.guesses, is_alike);
    if (before < 0) before = find(all, is_alike);
    if (before < 0) {
      if (own_effects_[value]->must_run) added_.push_back(state.image);
      return;
    }
    claims_.emplace_back(unclaimed_.extract(before).mapped(),
                         own_effects_[value]);
    counterparts_[value] = before;
    matcher_.runs_.emplace(before, state.image);
    if (const Outcome outcome = matcher_.Settle({before, state.image})) {
      Record(*outcome, value);
      Assume(before, *outcome, state);
    } else {
      Merge(before, state);
    }
  }

  void Record(Mismatch mismatch, Value value) {
    if (const auto entry = states_.find(value); entry != states_.end()) {
      const State& state = entry->second;
      // It may only undo what could not be judged.
      if (state.is_in_doubt) return;
      const Rarity rarity = mismatch.rarity;
      if (state.fault != nullptr && !state.is_matched &&
          mismatch.verdict == Verdict::kMiscompile)
        mismatch = *state.fault;
      if (state.unjudged != nullptr && !state.is_matched &&
          mismatch.verdict == Verdict::kInconclusive)
        mismatch = *state.unjudged;
      mismatch.rarity = std::max(mismatch.rarity, rarity);
    }
    if (std::ranges::count(mismatches_, mismatch.values, &Mismatch::values) > 0)
      return;
    mismatches_.push_back(std::move(mismatch));
  }

  void CheckLoopsEnd() {
    for (const Value loop : after_.loops) {
      const auto state = states_.find(loop);
      if (state == states_.end() || state->second.is_used ||
          state->second.is_matched)
        continue;
      Record(
          {.values = {loop, loop},
           .reason = absl::StrCat("the loop ", graph_[loop].instruction->name(),
                                  " was changed, and may not end"),
           .cause = "the two sides could not be matched"},
          loop);
    }
  }

  void CheckEffects() {
    std::vector<Value> removed;
    for (const Trace::Effect& effect : before_.effects) {
      if (effect.must_run && unclaimed_.contains(effect.value))
        removed.push_back(effect.value);
    }
    // One effect may have become another, or moved into an unknown.
    const bool is_plain =
        mismatches_.empty() && removed.empty() != added_.empty();
    for (const Value value : removed.empty() ? added_ : removed) {
      const Node& node = graph_[value];
      Mismatch mismatch = matcher_.Changed({value, value});
      if (is_plain && MustRun(*node.instruction) &&
          !IsCompilerMarker(*node.instruction) &&
          graph_[node.operands.back()].operands.empty()) {
        mismatch.verdict = Verdict::kMiscompile;
        mismatch.reason = absl::StrCat(
            node.instruction->name(), ", a ",
            DescribeOperation(*node.instruction), " with a side effect, ",
            removed.empty() ? "now runs, and did not" : "no longer runs");
      }
      mismatches_.push_back(std::move(mismatch));
    }
    for (const auto& [before, after] : claims_) {
      if (before->is_ordered) CheckOrder(*before, *after);
    }
  }

  void CheckOrder(const Trace::Effect& before, const Trace::Effect& after) {
    for (const Value earlier : before.predecessors) {
      if (std::ranges::any_of(after.predecessors, [&](Value value) {
            const auto counterpart = counterparts_.find(value);
            return counterpart != counterparts_.end() &&
                   counterpart->second == earlier;
          }))
        continue;
      mismatches_.push_back(
          {.values = {before.value, after.value},
           .reason = absl::StrCat(graph_[before.value].instruction->name(),
                                  " may no longer run after ",
                                  graph_[earlier].instruction->name(),
                                  ", and both have side effects"),
           .cause = "effects may be reordered"});
    }
  }

  Matcher& matcher_;
  ValueGraph& graph_;
  const Trace& before_;
  const Trace& after_;
  // Of the values that `before` lacks. None is added once the walk has begun.
  absl::flat_hash_map<Value, State> states_;
  absl::flat_hash_set<ValuePair> guessed_tuples_;
  absl::flat_hash_map<Value, absl::flat_hash_map<int64_t, int64_t>>
      used_results_;
  absl::flat_hash_map<Value, Values> users_;

  absl::flat_hash_map<Value, const Trace::Effect*> unclaimed_;
  absl::flat_hash_map<Value, const Trace::Effect*> own_effects_;
  std::vector<std::pair<const Trace::Effect*, const Trace::Effect*>> claims_;
  absl::flat_hash_map<Value, Value> counterparts_;
  std::vector<Value> added_;
  std::vector<Mismatch> mismatches_;
};

std::vector<Mismatch> Matcher::MatchTraces(
    const Trace& before, const Trace& after,
    const std::vector<ValuePair>& results) {
  return Scope(*this, before, after).Match(results);
}

}  // namespace hlocheck
