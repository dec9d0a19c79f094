#include "oracle/solver/encoder.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <memory>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "base/status_macros.h"
#include "hlo/equality.h"
#include "hlo/loop_hints.h"
#include "hlo/number_format.h"
#include "interpreter/ops/definitions.h"
#include "interpreter/ops/elementwise.h"
#include "interpreter/ops/op.h"
#include "interpreter/ops/scalar_functions.h"
#include "oracle/match/operation.h"

namespace hlocheck::solver {
namespace {

using enum Opcode;
using ops::Role;

// An element is made by recursion through its operands' elements.
constexpr int kMostNesting = 1000;
// A constant of more elements is read at an unknown offset as an uninterpreted
// function, and not through a tree of comparisons.
constexpr int64_t kLargestTable = 1024;
// After this many trips, a loop's arrays of up to this many elements are made
// whole in each, which keeps the recursion shallow.
constexpr int64_t kMostLazyTrips = 16;
constexpr int64_t kLargestEvaluated = 16;

constexpr int64_t kUnlimited = std::numeric_limits<int64_t>::max();

bool IsEncodable(const Shape& shape) {
  if (shape.is_tuple())
    return std::ranges::all_of(shape.elements(), IsEncodable);
  return shape.is_array() && !IsComplex(shape.type()) && shape.is_static() &&
         ops::Count(shape) <= kLargestSize;
}

bool HoldsLoop(const Computation& computation) {
  return std::ranges::any_of(ReachedFrom(computation), [](const auto* reached) {
    return std::ranges::count(reached->instructions(), kWhile,
                              &Instruction::opcode) > 0;
  });
}

// What the module does beside giving its result must be nothing, and each of
// its loops must be one that the encoder follows to its end.
absl::Status CheckOnlyComputes(const Module& module) {
  for (const Computation* computation : ReachedFrom(*module.entry())) {
    const std::vector<bool> is_live = computation->FeedsRoot();
    for (const Instruction* op : computation->instructions()) {
      const Opcode opcode = op->opcode();
      if (MustRun(*op) || Family(opcode) == OpFamily::kCollective ||
          opcode == kPartitionId || opcode == kReplicaId)
        return absl::UnimplementedError("an effect, or another device");
      const bool is_followed =
          is_live[op->id()] && (opcode == kWhile || opcode == kCall ||
                                opcode == kFusion || opcode == kConditional);
      const auto holds_loop = [](const auto* c) { return HoldsLoop(*c); };
      if (!is_followed &&
          (opcode == kWhile || std::ranges::any_of(op->callees(), holds_loop)))
        return absl::UnimplementedError("a loop that may not end");
      if (is_live[op->id()] && !ops::IsDefined(*op)) return ops::Undefined(*op);
    }
  }
  return absl::OkStatus();
}

// At least the values in the range. Nothing if it has none.
std::optional<Interval> RanksIn(ElementType type, const ValueRange& range) {
  const Interval all = AllRanks(type);
  if (IsFloat(type) && !IsIeee(type)) return all;
  const auto rank = [&](double end, double outward) -> Int {
    if (IsFloat(type)) {
      const double most = std::isinf(end) ? INFINITY : FormatOf(type).max;
      const double x = RoundFloat(type, std::clamp(end, -most, most));
      return RankOf(type, BitsOfFloat(type, x == 0 ? outward * 0.0 : x));
    }
    // The user's number may have been rounded on its way to a double.
    if (std::abs(end) >= 0x1p53) end = std::nextafter(end, outward * INFINITY);
    end = std::clamp(end, -0x1p65, 0x1p65);
    return static_cast<Int>(outward < 0 ? std::ceil(end) : std::floor(end));
  };
  const Interval ranks = {std::max(all.low, rank(range.low, -1)),
                          std::min(all.high, rank(range.high, 1))};
  return ranks.count() > 0 ? std::optional(ranks) : std::nullopt;
}

// The conditions of ScalarOp::unspecified, as terms.
std::optional<Term> IsUnspecified(Terms& terms, const ops::Scalar& op,
                                  const TermList& operands) {
  if (op.row->unspecified == nullptr || !IsInteger(op.to))
    return terms.Bool(false);
  const Term x = operands.front();
  const Term y = operands.back();
  const auto number = [&](Int rank) {
    return terms.Constant(op.from, BitsOfRank(op.from, rank));
  };
  const Interval all = AllRanks(op.to);
  if (op.row->unspecified == ops::DividesBadly) {
    const Term overflows = IsSigned(op.to)
                               ? terms.And(terms.Equal(x, number(all.low)),
                                           terms.Equal(y, number(-1)))
                               : terms.Bool(false);
    return terms.Or(terms.Equal(y, number(0)), overflows);
  }
  if (op.row->unspecified == ops::ExponentIsOutOfRange) {
    return terms.Or(terms.Less(y, number(0)),
                    terms.Less(number(all.Nearest(op.bits - 1)), y));
  }
  if (op.row->unspecified != ops::FloatIsOutOfRange) return std::nullopt;
  if (!IsFloat(op.from)) return terms.Bool(false);
  // Where no number lies between an end and the integer beyond it, they are
  // one.
  const ElementType wide =
      op.from == ElementType::kF64 ? op.from : ElementType::kF32;
  const Term value = terms.Convert(x, wide);
  const auto least = static_cast<double>(all.low);
  const double beyond = RoundFloat(wide, least - 1);
  const Term is_above = beyond < least
                            ? terms.Less(terms.Number(wide, beyond), value)
                            : terms.AtMost(terms.Number(wide, least), value);
  const Term limit = terms.Number(wide, static_cast<double>(all.high + 1));
  return terms.Not(terms.And(is_above, terms.Less(value, limit)));
}

void AppendLeaves(const Value& value, std::vector<Value>& leaves) {
  if (!value.shape().is_tuple()) return leaves.push_back(value);
  for (const Value& element : value.elements()) AppendLeaves(element, leaves);
}

}  // namespace

Value Value::Tuple(Shape shape, std::vector<Value> elements) {
  Value tuple(std::move(shape), nullptr);
  tuple.elements_ =
      std::make_shared<const std::vector<Value>>(std::move(elements));
  return tuple;
}

Encoder::Encoder(Terms& terms, ValueRanges ranges, const EncodingLimits& limits)
    : Walker(Budget({kUnlimited, kUnlimited, kUnlimited})),
      terms_(terms),
      ranges_(std::move(ranges)),
      limits_(limits) {}

absl::StatusOr<EncodedModule> Encoder::Encode(const Module& module) {
  RETURN_IF_ERROR(CheckOnlyComputes(module));
  std::vector<Value> arguments;
  int64_t leaf = 0;
  for (const Instruction* parameter : module.entry()->Parameters())
    arguments.push_back(Parameter(parameter->shape(), leaf));
  is_unfinished_ = terms_.Bool(false);
  ASSIGN_OR_RETURN(const Value result,
                   Call(*module.entry(), absl::MakeSpan(arguments)));
  RETURN_IF_ERROR(status_);
  EncodedModule encoded = {.is_unfinished = is_unfinished_};
  AppendLeaves(result, encoded.outputs);
  return encoded;
}

Term Encoder::Refuse(ElementType type, const char* what) {
  status_.Update(absl::UnimplementedError(what));
  return terms_.Constant(type, 0);
}

Value Encoder::Make(const Shape& shape, Array::Function element) {
  return {shape, &arrays_.emplace_back(std::move(element))};
}

Value Encoder::MakeResults(const Shape& shape,
                           const std::function<Term(int64_t, Term)>& element) {
  std::vector<Value> results(shape.is_tuple() ? shape.elements().size() : 1);
  for (int64_t k = 0; k < std::ssize(results); ++k) {
    results[k] = Make(ops::ResultShape(shape, k),
                      [element, k](Term offset) { return element(k, offset); });
  }
  return ops::PackResults(shape, std::move(results));
}

Value Encoder::Parameter(const Shape& shape, int64_t& leaf) {
  if (shape.is_tuple()) {
    std::vector<Value> elements;
    for (const Shape& element : shape.elements())
      elements.push_back(Parameter(element, leaf));
    return Value::Tuple(shape, std::move(elements));
  }
  return Make(shape, [this, type = shape.type(), k = leaf++](Term offset) {
    const auto range = ranges_.find(k);
    const std::optional<Interval> ranks =
        range == ranges_.end() ? AllRanks(type) : RanksIn(type, range->second);
    return ranks ? terms_.Call(k, type, {offset}, ranks)
                 : Refuse(type, "an empty range");
  });
}

Term Encoder::At(const Value& value, Term offset) {
  const ElementType type = value.shape().type();
  Array& array = *value.array();
  if (value.shape().element_count() == 1) offset = offsets_.Of(0);
  if (const auto known = array.known.find(offset); known != array.known.end())
    return known->second;
  if (!status_.ok() || ++steps_ > limits_.steps || nesting_ >= kMostNesting)
    return Refuse(type, "too many terms");
  steps_if_unrolled_ += repeats_;
  ++nesting_;
  const Term term = array.element(offset);
  --nesting_;
  if (terms_[term].type != type) return Refuse(type, "mixed precisions");
  return array.known[offset] = term;
}

Term Encoder::At(const Value& value, absl::Span<const Term> index) {
  return At(value, offsets_.Ravel(index, value.sizes()));
}

Term Encoder::Lookup(absl::Span<const Term> table, Term offset, int64_t first) {
  if (table.size() == 1) return table[0];
  ++steps_;
  const int64_t half = std::ssize(table) / 2;
  const Term is_early = terms_.Less(offset, offsets_.Of(first + half));
  const auto early = [&] { return Lookup(table.first(half), offset, first); };
  if (terms_.Is(is_early, 1)) return early();
  const Term late = Lookup(table.subspan(half), offset, first + half);
  return terms_.Is(is_early, 0) ? late : terms_.Select(is_early, early(), late);
}

TermList Encoder::CallOnTerms(const Computation& callee,
                              const TermList& arguments) {
  std::vector<Value> values;
  values.reserve(arguments.size());
  for (const Term term : arguments)
    values.push_back(
        Make(Shape(terms_[term].type), [=](Term) { return term; }));
  ++callee_nesting_;
  const Result result = Call(callee, absl::MakeSpan(values));
  status_.Update(result.status());
  TermList results;
  for (const Shape& leaf : callee.root()->shape().Leaves()) {
    results.push_back(
        result.ok()
            ? At(ops::UnpackResults(*result)[results.size()], offsets_.Of(0))
            : terms_.Constant(leaf.type(), 0));
  }
  --callee_nesting_;
  return results;
}

absl::StatusOr<const Plan*> Encoder::PlanOf(const Computation& computation) {
  return plans_.Of(computation);
}

// Visit takes every op that decides.
Encoder::Decision Encoder::Decide(const Value&) {
  Refuse(ElementType::kPred, "control flow of another kind");
  return {0, true};
}

Encoder::Result Encoder::Visit(const Plan::Step& step, Values operands) {
  const Instruction& instruction = *step.instruction;
  if (++steps_ > limits_.steps) Refuse(ElementType::kPred, "too many terms");
  RETURN_IF_ERROR(status_);
  if (!IsEncodable(instruction.shape()) || step.definition->reads_sizes)
    return absl::UnimplementedError("a type or a size that has no terms");
  const auto run = [&]() -> Result {
    switch (instruction.opcode()) {
      case kConditional:
        return Branch(instruction, operands);
      case kWhile:
        return Loop(instruction, operands[0]);
      case kTupleSelect:
        return Choose(At(operands[0], offsets_.Of(0)), operands[1],
                      operands[2]);
      case kScan:
        return Uninterpreted(instruction, {operands.begin(), operands.end()});
      case kCopyStart:
      case kAsyncStart:
        return absl::UnimplementedError("an asynchronous op");
      default:
        return Step(instruction, *step.definition, operands);
    }
  };
  ASSIGN_OR_RETURN(Value value, run());
  if (!Compatible(value.shape(), instruction.shape()))
    return absl::UnimplementedError("mixed precisions");
  // Made now, a chain of scalars needs no recursion.
  if (value.shape().is_scalar()) At(value, offsets_.Of(0));
  return value;
}

Value Encoder::Choose(Term choice, const Value& on_true,
                      const Value& on_false) {
  if (terms_[choice].is_constant())
    return terms_.Is(choice, 1) ? on_true : on_false;
  if (!Compatible(on_true.shape(), on_false.shape())) {
    Refuse(ElementType::kPred, "mixed precisions");
    return on_true;
  }
  if (on_true.shape().is_tuple()) {
    std::vector<Value> elements(on_true.elements().size());
    for (size_t k = 0; k < elements.size(); ++k)
      elements[k] =
          Choose(choice, on_true.elements()[k], on_false.elements()[k]);
    return Value::Tuple(on_true.shape(), std::move(elements));
  }
  if (on_true.array() == on_false.array()) return on_true;
  return Make(on_true.shape(), [=, this](Term offset) {
    const Term x = At(on_true, offset);
    return terms_.Select(choice, x, At(on_false, offset));
  });
}

Value Encoder::Evaluated(const Value& value) {
  if (value.shape().is_tuple()) {
    std::vector<Value> elements;
    for (const Value& element : value.elements())
      elements.push_back(Evaluated(element));
    return Value::Tuple(value.shape(), std::move(elements));
  }
  const int64_t count = value.shape().element_count();
  if (count > kLargestEvaluated) return value;
  std::vector<Term> table(count);
  for (int64_t i = 0; i < count; ++i) table[i] = At(value, offsets_.Of(i));
  if (count <= 1) return value;
  return Make(value.shape(), [this, table = std::move(table)](Term offset) {
    return Lookup(table, offset);
  });
}

// A true predicate chooses the first branch, an index out of range the last.
Encoder::Result Encoder::Branch(const Instruction& conditional,
                                Values operands) {
  const Term selector = At(operands[0], offsets_.Of(0));
  const ElementType type = terms_[selector].type;
  std::vector<std::pair<Term, Value>> branches;
  for (int64_t k = 0; branches.empty() || !terms_.Is(branches.back().first, 1);
       ++k) {
    const Term is_taken =
        k + 1 == std::ssize(conditional.callees()) ? terms_.Bool(true)
        : type == ElementType::kPred
            ? selector
            : terms_.Equal(selector, terms_.Constant(type, k));
    if (terms_.Is(is_taken, 0)) continue;
    ASSIGN_OR_RETURN(Value value,
                     Call(*conditional.callee(k), operands.subspan(1 + k, 1)));
    branches.emplace_back(is_taken, std::move(value));
  }
  Value result;
  for (const auto& [is_taken, value] : std::views::reverse(branches))
    result = Choose(is_taken, value, result);
  return result;
}

Encoder::Result Encoder::Loop(const Instruction& loop, Value state) {
  // The states at which it may end, each with whether it goes on instead.
  std::vector<std::pair<Term, Value>> exits;
  Term is_running = terms_.Bool(true);
  const LoopHints hints = LoopHints::Of(loop);
  const auto counts_as_hinted = [&](int64_t trips) {
    if (!hints.counter || hints.counter_index < 0 ||
        hints.counter_index >= std::ssize(state.elements()))
      return true;
    const Value& counter = state.elements()[hints.counter_index];
    const ElementType type = counter.shape().type();
    const double hinted =
        static_cast<double>(hints.counter->init) +
        static_cast<double>(hints.counter->step) * static_cast<double>(trips);
    return IsInteger(type) && counter.shape().element_count() == 1 &&
           At(counter, offsets_.Of(0)) == terms_.Number(type, hinted);
  };
  int64_t trips = 0;
  for (;; ++trips) {
    Value copy = state;
    ASSIGN_OR_RETURN(copy, Call(*loop.callee(0), Values(&copy, 1)));
    const Term goes_on = At(copy, offsets_.Of(0));
    is_running = terms_.And(is_running, goes_on);
    if (terms_.Is(is_running, 0)) break;
    if (!counts_as_hinted(trips))
      return absl::UnimplementedError("a known_init_step that may be false");
    if (!terms_.Is(is_running, 1) && std::ssize(exits) >= limits_.open_trips) {
      is_unfinished_ = terms_.Or(is_unfinished_, is_running);
      was_limited_ = true;
      break;
    }
    if (!terms_.Is(is_running, 1)) exits.emplace_back(goes_on, state);
    ASSIGN_OR_RETURN(state, Call(*loop.callee(1), Values(&state, 1)));
    if (trips >= kMostLazyTrips) state = Evaluated(state);
  }
  if (hints.trip_count && (!exits.empty() || !terms_.Is(is_running, 0) ||
                           hints.trip_count != trips))
    return absl::UnimplementedError("a known_trip_count that may be false");
  for (const auto& [goes_on, earlier] : std::views::reverse(exits)) {
    state = Choose(goes_on, state, earlier);
    if (std::ssize(exits) > kMostLazyTrips) state = Evaluated(state);
  }
  return state;
}

Encoder::Result Encoder::Compute(const Instruction& instruction,
                                 const Shape& shape, Values values) {
  Operands operands(values.begin(), values.end());
  const Role role = ops::DefinitionOf(instruction).role;
  switch (instruction.opcode()) {
    case kConstant:
      return Constant(instruction);
    case kIota:
      return Make(shape, [this, &instruction](Term offset) {
        const TermList index =
            offsets_.Unravel(offset, instruction.shape().dims());
        return terms_.Convert(index[instruction.attributes().iota_dimension],
                              instruction.type());
      });
    case kMap:
      return Make(shape, [this, &instruction, operands](Term offset) {
        TermList arguments;
        for (const Value& operand : operands)
          arguments.push_back(At(operand, offset));
        return CallOnTerms(*instruction.callee(), arguments)[0];
      });
    case kReduce:
      return Reduce(instruction, std::move(operands));
    case kReduceWindow:
      return ReduceWindow(instruction, std::move(operands));
    case kScatter:
      return Scatter(instruction, std::move(operands));
    case kDot:
      return Dot(instruction, std::move(operands));
    case kSort:
      return Sort(instruction, std::move(operands));
    case kCustomCall:
      return absl::UnimplementedError("a custom-call");
    case kBitcast:
      return Move(instruction, std::move(operands));
    default:
      break;
  }
  if (role == Role::kMovement) return Move(instruction, std::move(operands));
  if (role == Role::kSource) return absl::UnimplementedError("an open value");
  if (IsElementwise(instruction.opcode()) &&
      ops::HasElementFunction(instruction))
    return Elementwise(instruction, std::move(operands));
  return Uninterpreted(instruction, std::move(operands));
}

Encoder::Result Encoder::Elementwise(const Instruction& instruction,
                                     Operands operands) {
  const ElementType from = operands.back().shape().type();
  const Opcode opcode = instruction.opcode();
  const bool changes_type = opcode == kConvert || opcode == kBitcastConvert ||
                            opcode == kCompare || opcode == kIsFinite;
  for (size_t k = opcode == kSelect ? 1 : 0; k < operands.size(); ++k) {
    if (operands[k].shape().type() != from ||
        (!changes_type && from != instruction.type()))
      return absl::UnimplementedError("mixed precisions");
  }
  ops::Scalar op = ops::ScalarOf(instruction, from, instruction.type());
  op.compares_with_itself = false;
  const auto elements_at = [this, operands = std::move(operands)](Term offset) {
    TermList elements;
    for (const Value& operand : operands)
      elements.push_back(At(operand, offset));
    return elements;
  };
  const auto is_open = [this, op](const TermList& elements) {
    const std::optional<Term> is = IsUnspecified(terms_, op, elements);
    return is ? *is : Refuse(ElementType::kPred, "an unspecified result");
  };
  Value value = Make(instruction.shape(), [=, this, &instruction](Term offset) {
    const TermList elements = elements_at(offset);
    const auto any = [&] {
      const ResultAccuracy& asked = instruction.attributes().result_accuracy;
      const Key key = {static_cast<int64_t>(KeyOf(op)), asked.highest ? 1 : 0,
                       std::bit_cast<int64_t>(asked.atol),
                       std::bit_cast<int64_t>(asked.rtol),
                       std::bit_cast<int64_t>(asked.ulps)};
      return terms_.Call(FunctionOf(Function::kScalar, key), op.to, elements);
    };
    if (instruction.attributes().result_accuracy != ResultAccuracy())
      return any();
    const Term picked = terms_.Apply(op, elements);
    const Term is_unspecified = is_open(elements);
    if (terms_.Is(is_unspecified, 0)) return picked;
    return terms_.Select(is_unspecified,
                         terms_.Choice(Freedom::kUnspecified, picked, any()),
                         picked);
  });
  if (op.row->unspecified != nullptr) {
    value.array()->is_open = [=](Term offset) {
      return is_open(elements_at(offset));
    };
  }
  return value;
}

Encoder::Result Encoder::Constant(const Instruction& instruction) {
  const Literal& literal = *instruction.attributes().literal;
  if (!literal.shape().is_array())
    return absl::UnimplementedError("a constant tuple");
  const bool is_uniform = literal.IsUniform();
  return Make(
      instruction.shape(), [=, this, &instruction, &literal](Term offset) {
        const auto element = [&](int64_t i) {
          return terms_.Constant(literal.type(), literal.GetBits(i));
        };
        if (is_uniform) return element(0);
        if (terms_[offset].is_constant()) {
          return terms_[offset].key < static_cast<uint64_t>(literal.size())
                     ? element(terms_[offset].key)
                     : Refuse(literal.type(), "an offset out of bounds");
        }
        if (literal.size() > kLargestTable)
          return UninterpretedAt(instruction, {}, 0, offset);
        std::vector<Term> table(literal.size());
        for (int64_t i = 0; i < literal.size(); ++i) table[i] = element(i);
        return Lookup(table, offset);
      });
}

Encoder::Result Encoder::Uninterpreted(const Instruction& instruction,
                                       Operands operands) {
  const auto is_array = [](const Shape& shape) { return shape.is_array(); };
  if (!std::ranges::all_of(operands, is_array, &Value::shape) ||
      !std::ranges::all_of(instruction.shape().elements(), is_array))
    return absl::UnimplementedError("an op on nested tuples");
  return MakeResults(instruction.shape(),
                     [this, &instruction, operands = std::move(operands)](
                         int64_t k, Term offset) {
                       return UninterpretedAt(instruction, operands, k, offset);
                     });
}

Term Encoder::UninterpretedAt(const Instruction& instruction,
                              const Operands& operands, int64_t k,
                              Term offset) {
  Key key = {NumberOf(instruction), k};
  for (const Value& operand : operands) AppendArray(operand, key);
  return terms_.Call(FunctionOf(Function::kOp, std::move(key)),
                     ops::ResultShape(instruction.shape(), k).type(), {offset});
}

// Two arrays of one shape are equal if their elements at a bound offset are.
void Encoder::AppendArray(const Value& value, Key& key) {
  const Shape& shape = value.shape();
  if (callee_nesting_ > 0)
    Refuse(ElementType::kPred, "an op on arrays in a computation on elements");
  key.insert(key.end(), {static_cast<int64_t>(shape.type()), shape.rank()});
  key.insert(key.end(), shape.dims().begin(), shape.dims().end());
  if (const int64_t count = shape.element_count(); count > 0)
    key.push_back(At(value, terms_.Bound(1, count)));
}

int64_t Encoder::NumberOf(const Instruction& instruction) {
  if (const auto known = numbers_.find(&instruction); known != numbers_.end())
    return known->second;
  const ModuleAttributes module;
  const Operation operation = Operation::Of(instruction, module);
  const auto number_of = [&](const Computation* c) { return NumberOf(*c); };
  const int64_t number =
      std::ranges::find_if(
          operations_,
          [&](const Instruction* other) {
            return other->opcode() == instruction.opcode() &&
                   Operation::Of(*other, module) == operation &&
                   std::ranges::equal(other->callees(), instruction.callees(),
                                      {}, number_of, number_of);
          }) -
      operations_.begin();
  if (number == std::ssize(operations_)) operations_.push_back(&instruction);
  return numbers_[&instruction] = number;
}

int64_t Encoder::NumberOf(const Computation& computation) {
  if (const auto known = numbers_.find(&computation); known != numbers_.end())
    return known->second;
  const auto is_same = [&](const Computation* other) {
    return SameStructure(*other, computation);
  };
  const int64_t number =
      std::ranges::find_if(computations_, is_same) - computations_.begin();
  if (number == std::ssize(computations_))
    computations_.push_back(&computation);
  return numbers_[&computation] = number;
}

uint64_t Encoder::FunctionOf(Function kind, Key key) {
  key.insert(key.begin(), static_cast<int64_t>(kind));
  const uint64_t next = kFirstFunction + functions_.size();
  return functions_.try_emplace(std::move(key), next).first->second;
}

}  // namespace hlocheck::solver
