#include "oracle/regions/cut.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "interpreter/work.h"
#include "oracle/regions/reads.h"

namespace hlocheck {
namespace {

using enum Opcode;
using Kind = Node::Kind;
using ValueSet = absl::flat_hash_set<Value>;

// Of what a step made, or folded into a constant.
constexpr size_t kMostOps = 4096;
// Widening stops here, so that a finding stays short enough to read.
constexpr size_t kMostOpsToWiden = 120;
// Nor does it take in an op of more work than this that reads much for each
// element.
constexpr double kMostWorkToWiden = 1e5;
// A constant of no more ops is part of every region that uses it.
constexpr int kSmallConstant = 24;

// How many ops back to look.
struct Reach {
  // From what only `before` reads to what `after` does.
  int replaced;
  // From what only one side reads, and from any input, to a common source.
  int own;
  int shared;
  // For what restricts an input's values.
  int facts;
  bool at_any_cost;
};
constexpr std::array<Reach, Cutter::kWidest + 1> kReach = {
    {{8, 3, 0, 0, true},
     {32, 4, 2, 2, false},
     {128, 6, 3, 6, false},
     {1024, 8, 4, 32, false}}};

double LargestOperand(const Instruction& instruction) {
  int64_t largest = 0;
  for (const Instruction* operand : instruction.operands()) {
    if (operand->shape().is_array())
      largest =
          std::max(largest, operand->shape().CheckedElementCount().value_or(0));
  }
  return static_cast<double>(largest);
}

bool HoldsSpecialValue(const Literal& literal) {
  if (!IsFloat(literal.type())) return false;
  for (int64_t i = 0; i < literal.size(); ++i) {
    if (!std::isfinite(literal.GetDouble(i))) return true;
  }
  return false;
}

bool HoldsZero(const Literal& literal) {
  for (int64_t i = 0; literal.shape().is_array() && i < literal.size(); ++i) {
    if (literal.GetComplex(i) == 0.0) return true;
  }
  return false;
}

// Whether a zero among its operands is likely to be one in its result.
bool KeepsZeros(Opcode opcode) {
  return Family(opcode) == OpFamily::kMovement ||
         Family(opcode) == OpFamily::kTernary ||
         Family(opcode) == OpFamily::kConversion ||
         IsAmong(opcode, {kAbs, kDivide, kErf, kExponentialMinusOne,
                          kLogPlusOne, kMaximum, kMinimum, kMultiply, kNegate,
                          kPower, kSign, kSine, kSqrt, kTanh});
}

}  // namespace

Cutter::Facts Cutter::Derive(Value value) const {
  const Node& node = graph_[value];
  if (node.kind == Kind::kInput)
    return {.is_arbitrary = !ranges_.contains(value)};
  if (node.is_unknown)
    return {.is_arbitrary = true, .constant_size = kSmallConstant};
  const auto any = [&](bool Facts::* fact) {
    return std::ranges::any_of(node.operands,
                               [&](Value v) { return facts_[v].*fact; });
  };
  Facts facts = {.is_masked = any(&Facts::is_masked), .constant_size = 1};
  for (const Value operand : node.operands) {
    facts.constant_size =
        std::min(kSmallConstant + 1,
                 facts.constant_size + facts_[operand].constant_size);
  }
  if (node.kind != Kind::kInstruction) return facts;
  facts.follows_from_device_id =
      (node.depends_on_device ? node.operands.empty()
                              : any(&Facts::follows_from_device_id)) &&
      node.shape().is_array() && !IsInexact(node.shape().type()) &&
      std::ranges::all_of(node.operands, [&](Value v) {
        return facts_[v].follows_from_device_id || !graph_[v].depends_on_input;
      });

  const Opcode opcode = node.operation->opcode;
  const auto arbitrary = [&](int k) {
    return facts_[node.operands[k]].is_arbitrary;
  };
  const auto varies = [&](int k) {
    return graph_[node.operands[k]].depends_on_input;
  };
  facts.has_zeros = IsAmong(opcode, {kCeil, kCompare, kFloor, kIota,
                                     kRoundNearestAfz, kRoundNearestEven}) ||
                    (opcode == kConvert &&
                     !IsInexact(graph_[node.operands[0]].shape().type())) ||
                    (KeepsZeros(opcode) && any(&Facts::has_zeros));
  if (opcode == kConstant) {
    facts.has_zeros = HoldsZero(*node.instruction->attributes().literal);
    facts.is_masked =
        HoldsSpecialValue(*node.instruction->attributes().literal);
  } else if (IsAmong(opcode, {kAdd, kSubtract, kXor})) {
    // A constant addend leaves a float no bits below its own last place.
    facts.is_arbitrary =
        (arbitrary(0) || arbitrary(1)) &&
        node.operands[0] != node.operands[1] &&
        ((varies(0) && varies(1)) || !IsInexact(node.shape().type()));
  } else if (IsAmong(opcode, {kDot, kConvolution, kMultiply})) {
    // A constant factor may hold zeros, and an integer one makes multiples.
    facts.is_arbitrary = (arbitrary(0) || arbitrary(1)) && varies(0) &&
                         varies(1) && node.operands[0] != node.operands[1] &&
                         IsInexact(node.shape().type());
    facts.is_masked &= opcode == kMultiply;
  } else if (IsAmong(opcode,
                     {kNegate, kNot, kReshape, kTranspose, kBitcast, kReverse,
                      kSlice, kDynamicSlice, kGather, kAllGather, kAllReduce,
                      kAllToAll, kReduceScatter})) {
    facts.is_arbitrary = arbitrary(0) && !graph_.IsBroadcast(value);
  } else if (opcode == kConvert) {
    const ElementType from = graph_[node.operands[0]].shape().type();
    facts.is_arbitrary = arbitrary(0) && IsFloat(from) &&
                         IsFloat(node.shape().type()) &&
                         BitWidth(from) > BitWidth(node.shape().type());
  } else if (Family(opcode) == OpFamily::kApply) {
    facts.is_masked = facts_[node.operands[0]].is_masked;
  }
  facts.is_arbitrary &= !facts.is_masked && !facts.has_zeros;
  return facts;
}

const Cutter::Facts& Cutter::FactsOf(Value value) {
  while (std::ssize(facts_) <= value)
    facts_.push_back(Derive(static_cast<Value>(facts_.size())));
  return facts_[value];
}

// A region as it grows.
class Cutter::Draft {
 public:
  Draft(Cutter& cutter, ValuePair roots)
      : cutter_(cutter), graph_(cutter.graph_), roots_(roots) {}

  // Takes in all that the step made.
  absl::Status AddNew() {
    std::vector<Value> pending = {roots_.second};
    while (!pending.empty() && interior_.size() <= kMostOps) {
      const Value value = pending.back();
      pending.pop_back();
      const Node& node = graph_[value];
      if (cutter_.matcher_.IsOld(value) || node.kind == Kind::kInput) continue;
      if (node.is_unknown) {
        return absl::UnimplementedError(
            absl::StrCat("the step makes or changes ",
                         DescribeOperation(*node.instruction)));
      }
      if (!interior_.insert(value).second) continue;
      const absl::Span<const Value> operands = node.data_operands();
      pending.insert(pending.end(), operands.begin(), operands.end());
    }
    return CheckSize();
  }

  // Takes in what leads from inputs to other parts of the region, so that
  // neither is taken as arbitrary beside the other.
  void TieInputs(const Reach& reach) {
    const auto own = [&](bool both_sides) {
      const std::array<ValueSet, 2> sides = InputsBySide();
      std::vector<Value> inputs;
      for (const int side : {0, 1}) {
        for (const Value input : sides[side]) {
          if ((side == 0 || both_sides) && !sides[1 - side].contains(input))
            inputs.push_back(input);
        }
      }
      return inputs;
    };
    Tie(own(false), reach.replaced, false, reach.at_any_cost);
    // What the step replaced is part of the region even if it leads nowhere.
    if (!InputsBySide()[1].contains(roots_.first)) Expand(roots_.first);
    Tie(own(true), reach.own, true, reach.at_any_cost);
    if (reach.shared > 0 && interior_.size() < kMostOpsToWiden)
      Tie(Inputs(), reach.shared, true, false);
  }

  // Takes in constants, broadcasts and, to this depth, whatever else restricts
  // an input's values.
  void AddFacts(int depth) {
    // A pass that dropped an input knew something of it, however it looks.
    const ValueSet kept = InputsBySide()[1];
    std::vector<std::tuple<Value, int, bool>> pending;
    for (const Value input : Inputs())
      pending.emplace_back(input, depth, !kept.contains(input));
    for (size_t k = 0; k < pending.size() && interior_.size() <= kMostOps;
         ++k) {
      const auto [value, left, is_dropped] = pending[k];
      const Facts facts = cutter_.FactsOf(value);
      const bool is_free =
          facts.follows_from_device_id || graph_.IsBroadcast(value) ||
          (!graph_[value].depends_on_input &&
           (depth > 0 || facts.constant_size <= kSmallConstant));
      const bool restricts =
          left > 0 &&
          (!facts.is_arbitrary || (is_dropped && !kept.contains(value))) &&
          interior_.size() < kMostOpsToWiden && !IsCostly(value);
      if (!(is_free || restricts) || !Expand(value)) continue;
      for (const Value operand : Sources(value))
        pending.emplace_back(operand, is_free ? left : left - 1, is_dropped);
    }
  }

  absl::StatusOr<Cut> Finish() const {
    RETURN_IF_ERROR(CheckSize());
    Cut cut = {.roots = roots_};
    for (const Value value : Reached({roots_.first, roots_.second}))
      (interior_.contains(value) ? cut.interior : cut.inputs).push_back(value);
    const std::array<ValueSet, 2> sides = InputsBySide();
    cut.is_disjoint = !sides[0].empty() && !sides[1].empty() &&
                      sides[0].size() + sides[1].size() == cut.inputs.size();
    cut.is_tied = sides[0] == sides[1];
    for (const Value input : cut.inputs) {
      const Node& node = graph_[input];
      const bool is_shared =
          sides[0].contains(input) && sides[1].contains(input);
      if (!node.depends_on_input || (!is_shared && IsUnknown(input)))
        cut.doubtful_input = input;
      // A product, even of constant weights, seldom has a known sign.
      cut.may_lack_a_bound |= DropsABound() && IsCostly(input) &&
                              !node.Is(kDot) && !node.Is(kConvolution) &&
                              !cutter_.FactsOf(input).is_arbitrary;
      // The other side may compute the same from what such a bitcast reads.
      for (const Value operand : node.operands) {
        if (!is_shared && IsUnknown(operand) && graph_[operand].Is(kBitcast))
          cut.doubtful_input = operand;
      }
    }
    return cut;
  }

 private:
  absl::Status CheckSize() const {
    if (interior_.size() <= kMostOps) return absl::OkStatus();
    return absl::ResourceExhaustedError(absl::StrCat(
        "the step changes more than ", kMostOps, " ops in one piece"));
  }

  // As a step may if it knows the sign or the range of the operand.
  bool DropsABound() const {
    const Node& root = graph_[roots_.first];
    return root.kind == Kind::kInstruction &&
           IsAmong(root.operation->opcode,
                   {kAbs, kClamp, kMaximum, kMinimum}) &&
           cutter_.matcher_.IsOld(roots_.second);
  }

  // The op whose result it is, or is a part of.
  Value Maker(Value value) const {
    return graph_[value].kind == Kind::kElement ? graph_[value].operands[0]
                                                : value;
  }
  absl::Span<const Value> Sources(Value value) const {
    return graph_[Maker(value)].data_operands();
  }
  bool IsUnknown(Value value) const { return graph_[Maker(value)].is_unknown; }
  // A projection would have to run all of it, or much.
  bool IsCostly(Value value) const {
    const Node& node = graph_[Maker(value)];
    return node.kind == Kind::kInstruction &&
           (node.Is(kWhile) ||
            (node.depends_on_device && !node.operands.empty()) ||
            ((!TermsPerElement(*node.instruction) ||
              Family(node.operation->opcode) == OpFamily::kNumerical) &&
             EstimateWork(*node.instruction) +
                     LargestOperand(*node.instruction) >
                 kMostWorkToWiden));
  }
  bool CanExpand(Value value) const {
    return graph_[value].kind != Kind::kInput && !IsUnknown(value);
  }

  bool Expand(Value value) {
    if (!CanExpand(value) || !interior_.insert(value).second) return false;
    interior_.insert(Maker(value));
    return true;
  }

  std::vector<Value> Reached(absl::Span<const Value> roots) const {
    return graph_.PostOrder(
        roots, [&](Value value) { return !interior_.contains(value); });
  }

  std::vector<Value> InputsOf(absl::Span<const Value> roots) const {
    std::vector<Value> values = Reached(roots);
    std::erase_if(values,
                  [&](Value value) { return interior_.contains(value); });
    return values;
  }
  std::vector<Value> Inputs() const {
    return InputsOf({roots_.first, roots_.second});
  }

  std::array<ValueSet, 2> InputsBySide() const {
    const std::vector<Value> before = InputsOf({roots_.first});
    const std::vector<Value> after = InputsOf({roots_.second});
    return {ValueSet(before.begin(), before.end()),
            ValueSet(after.begin(), after.end())};
  }

  // Expands the paths, of up to `depth` ops, from `starts` to the region's
  // inputs or, with `may_meet`, to a value that two of them depend on.
  void Tie(std::vector<Value> starts, int depth, bool may_meet,
           bool at_any_cost) {
    const auto may_expand = [&](Value value) {
      return CanExpand(value) && (at_any_cost || !IsCostly(value));
    };
    if (starts.empty()) return;
    std::ranges::sort(starts);
    const std::vector<Value> inputs = Inputs();
    ValueSet ends(inputs.begin(), inputs.end());
    absl::flat_hash_map<Value, Value> start_of;
    std::vector<std::pair<Value, int>> found;
    for (const Value start : starts) {
      start_of[start] = start;
      found.emplace_back(start, depth);
    }
    for (size_t k = 0; k < found.size() && k < kMostOps; ++k) {
      const auto [value, left] = found[k];
      if (left == 0 || !may_expand(value)) continue;
      const Value start = start_of[value];
      for (const Value operand : Sources(value)) {
        if (!graph_[operand].depends_on_input || ends.contains(operand))
          continue;
        const auto [entry, is_new] = start_of.try_emplace(operand, start);
        if (is_new) found.emplace_back(operand, left - 1);
        if (may_meet && entry->second != start) ends.insert(operand);
      }
    }
    std::ranges::sort(found);
    ValueSet leads;
    for (const auto& [value, left] : found) {
      if (left > 0 && may_expand(value) &&
          std::ranges::any_of(Sources(value), [&](Value operand) {
            return graph_[operand].depends_on_input &&
                   (ends.contains(operand) || leads.contains(operand));
          }))
        leads.insert(value);
    }
    while (!starts.empty()) {
      const Value value = starts.back();
      starts.pop_back();
      if (!leads.contains(value) || !Expand(value)) continue;
      for (const Value operand : Sources(value)) {
        if (!ends.contains(operand)) starts.push_back(operand);
      }
    }
  }

  Cutter& cutter_;
  const ValueGraph& graph_;
  ValuePair roots_;
  ValueSet interior_;
};

absl::StatusOr<Cut> Cutter::Make(ValuePair roots, int width) {
  Draft draft(*this, roots);
  RETURN_IF_ERROR(draft.AddNew());
  draft.TieInputs(kReach[0]);
  if (width > 0) draft.TieInputs(kReach[width]);
  draft.AddFacts(kReach[width].facts);
  return draft.Finish();
}

}  // namespace hlocheck
