#include "oracle/match/matcher.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "oracle/judgement.h"

namespace hlocheck {
namespace {

using enum Opcode;
using Kind = Node::Kind;

// Operands are compared before their users, so only pairs that nothing guessed
// lead deeper. This keeps those from using up the stack.
constexpr int kMostDepth = 64;

}  // namespace

Matcher::Matcher(const Module& before, const Module& after)
    : before_(numbering_.TraceEntry(before)),
      after_(numbering_.TraceEntry(after)) {
  MarkOld(before_);
}

void Matcher::MarkOld(const Trace& trace) {
  is_old_.resize(graph().size());
  std::vector<Value> pending(trace.loops.begin(), trace.loops.end());
  for (const Trace::Step& step : trace.steps) pending.push_back(step.value);
  for (const Trace::Effect& effect : trace.effects)
    pending.push_back(effect.value);
  while (!pending.empty()) {
    const Value value = pending.back();
    pending.pop_back();
    if (is_old_[value]) continue;
    is_old_[value] = true;
    const Values& operands = graph()[value].operands;
    pending.insert(pending.end(), operands.begin(), operands.end());
  }
}

bool Matcher::Prove() {
  const auto is_old = [&](Value value) { return IsOld(value); };
  if (before_.result == after_.result && before_.effects.empty() &&
      after_.effects.empty() && std::ranges::all_of(after_.loops, is_old))
    return !numbering_.is_exhausted();
  return MatchTraces(before_, after_, {{before_.result, after_.result}})
             .empty() &&
         !numbering_.is_exhausted();
}

std::vector<Mismatch> Matcher::Match(RegionJudge& judge) {
  judge_ = &judge;
  outcomes_.clear();
  runs_.clear();
  std::vector<Mismatch> mismatches;
  if (!numbering_.is_exhausted())
    mismatches =
        MatchTraces(before_, after_, {{before_.result, after_.result}});
  judge_ = nullptr;
  if (!numbering_.is_exhausted()) return mismatches;
  return {{.reason = absl::StrCat("with their calls inlined, the modules have "
                                  "more than ",
                                  Numbering::kMostSteps, " instructions"),
           .cause = kLimitReached}};
}

std::vector<const Instruction*> Matcher::Unknowns() {
  std::vector<const Instruction*> unknowns;
  absl::flat_hash_set<const Computation*> seen;
  std::vector<Value> roots;
  for (const Trace* trace : {&before_, &after_}) {
    if (graph()[trace->result].depends_on_unknown)
      roots.push_back(trace->result);
    for (const Trace::Effect& effect : trace->effects) {
      if (effect.must_run) roots.push_back(effect.value);
    }
  }
  while (!roots.empty()) {
    for (const Value value : graph().Reached(std::exchange(roots, {}))) {
      const Node& node = graph()[value];
      if (!node.is_unknown || node.kind != Kind::kInstruction) continue;
      bool is_for_a_callee = false;
      for (const Computation* callee : node.instruction->callees()) {
        const Function& function = numbering_.FunctionOf(*callee);
        is_for_a_callee |= function.is_unknown;
        if (seen.insert(callee).second) roots.push_back(function.number);
      }
      if (!is_for_a_callee) unknowns.push_back(node.instruction);
    }
  }
  return unknowns;
}

Matcher::Outcome Matcher::Settle(ValuePair values) {
  if (const auto result = loop_results_.find(values.second);
      result != loop_results_.end())
    values.second = result->second;
  if (values.first == values.second) return std::nullopt;
  if (const auto known = outcomes_.find(values); known != outcomes_.end())
    return known->second;
  ++depth_;
  Outcome outcome = Compare(values);
  --depth_;
  return outcomes_[values] = std::move(outcome);
}

std::vector<Mismatch> Matcher::SettleOperands(
    const std::vector<ValuePair>& operands) {
  std::vector<Mismatch> mismatches;
  for (const ValuePair& pair : operands) {
    if (Outcome outcome = Settle(pair))
      mismatches.push_back(*std::move(outcome));
  }
  return mismatches;
}

Matcher::Outcome Matcher::Compare(ValuePair values) {
  const Node& before = graph()[values.first];
  const Node& after = graph()[values.second];
  // Two runs are two values, however alike.
  if ((before.is_unique || after.is_unique) && !runs_.contains(values))
    return Changed(values);
  const bool may_descend = depth_ < kMostDepth;
  if (before.Is(kWhile) && after.Is(kWhile))
    return may_descend ? MatchLoops(values) : Changed(values);
  if (may_descend && MatchBypassedResult(values)) return std::nullopt;
  const bool is_array = !before.has_elements() && !after.has_elements() &&
                        before.shape().is_array();

  std::vector<Mismatch> causes;
  // What `before` computes anyway is no rewrite of the other value's operands.
  std::optional<std::vector<ValuePair>> operands;
  if (may_descend && (!IsOld(values.second) || !is_array))
    operands = graph().Align(values.first, values.second);
  if (operands) {
    causes = SettleOperands(*operands);
    if (causes.size() == 2 && after.kind == Kind::kInstruction &&
        IsCommutative(after.operation->opcode)) {
      std::swap((*operands)[0].second, (*operands)[1].second);
      if (auto crossed = SettleOperands(*operands); crossed.size() < 2)
        causes = std::move(crossed);
    }
    if (causes.empty() && IsSameOnSameOperands(values)) return std::nullopt;
  }

  Outcome own = Changed(values);
  // To run a loop would only blur what its body showed.
  const bool follows_a_loop =
      std::ranges::any_of(causes, [](const auto& cause) {
        return cause.is_in_loop && cause.verdict == Verdict::kMiscompile;
      });
  if (judge_ != nullptr && is_array && !follows_a_loop &&
      (!after.is_unknown || IsOld(values.second))) {
    std::optional<Rarity> fault;
    if (const auto known = after_faults_.find(values.second);
        known != after_faults_.end())
      fault = known->second;
    for (const Mismatch& cause : causes) {
      if (cause.verdict == Verdict::kMiscompile)
        fault = std::max<std::optional<Rarity>>(fault, cause.rarity);
    }
    if (causes.size() > 1 && fault == Rarity::kOrdinary)
      fault = Rarity::kTentative;
    own = judge_->Compare(values, fault);
    if (!own) return std::nullopt;
  }
  return causes.empty() ? own : Follow(values, std::move(causes), own);
}

bool Matcher::IsSameOnSameOperands(ValuePair values) {
  const Node& after = graph()[values.second];
  // Loops that match may keep their state in different places.
  if (after.kind == Kind::kElement && graph()[after.operands[0]].Is(kWhile)) {
    const auto result = loop_results_.find(values.second);
    return result != loop_results_.end() && result->second == values.first;
  }
  return graph()[values.first].callees == after.callees || MatchCallees(values);
}

// The mismatch of one operation on operands that differ: theirs, if it says
// where the fault is.
Mismatch Matcher::Follow(ValuePair values, std::vector<Mismatch> causes,
                         const Outcome& own) const {
  Mismatch cause = *std::ranges::max_element(causes, {}, &Mismatch::verdict);
  const int distance =
      1 + std::ranges::min_element(causes, {}, &Mismatch::distance)->distance;
  const bool is_one = std::ranges::all_of(causes, [&](const Mismatch& other) {
    return other.values == cause.values;
  });
  // An operand that was exchanged, or a constant, is at fault where it is used.
  const Node& origin = graph()[cause.values.second];
  const bool is_a_place =
      cause.users || !cause.has_region ||
      (!IsOld(cause.values.second) && origin.depends_on_input);
  if (own->verdict > cause.verdict ||
      (own->verdict == Verdict::kMiscompile && !(is_one && is_a_place))) {
    cause = *own;
  } else if (!is_a_place && graph()[values.second].depends_on_input) {
    cause.users = values;
  }
  cause.distance = distance;
  cause.rarity = std::max(cause.rarity, own->rarity);
  return cause;
}

bool Matcher::MatchCallees(ValuePair values) {
  const Instruction& before = *graph()[values.first].instruction;
  const Instruction& after = *graph()[values.second].instruction;
  if (before.callees().size() != after.callees().size()) return false;
  const auto shape = [&](Value value) { return graph()[value].shape(); };
  for (size_t k = 0; k < before.callees().size(); ++k) {
    const Computation& old_callee = *before.callees()[k];
    const Computation& new_callee = *after.callees()[k];
    const Function& from = numbering_.FunctionOf(old_callee);
    const Function& to = numbering_.FunctionOf(new_callee);
    if (from.number == to.number) continue;
    if (from.parameters != to.parameters ||
        !std::ranges::equal(from.results, to.results, {}, shape, shape))
      return false;
    const Trace old_trace = numbering_.TraceCall(old_callee, from.parameters);
    const Trace new_trace = numbering_.TraceCall(new_callee, to.parameters);
    MarkOld(old_trace);
    if (!MatchTraces(old_trace, new_trace,
                     {{old_trace.result, new_trace.result}})
             .empty())
      return false;
  }
  return true;
}

Mismatch Matcher::Changed(ValuePair values) const {
  const Node& after = graph()[values.second];
  const Node& changed = after.is_unknown ? after : graph()[values.first];
  return {.values = values,
          .reason = absl::StrCat("the step makes, changes or removes ",
                                 changed.instruction == nullptr
                                     ? "a branch"
                                     : DescribeOperation(*changed.instruction)),
          .cause = changed.is_unknown ? "an unknown was changed"
                                      : "the two sides could not be matched"};
}

}  // namespace hlocheck
