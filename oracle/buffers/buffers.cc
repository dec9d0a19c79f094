// Runs the schedule with a number for each array in place of its elements. An
// op must find its operands' numbers in their places. It takes nothing of XLA's
// own analysis on trust: only the places come from the file.
#include "oracle/buffers/buffers.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/types/span.h"
#include "base/status_macros.h"
#include "hlo/dims.h"
#include "hlo/text/source_location.h"
#include "interpreter/ops/op.h"
#include "oracle/buffers/assignment.h"
#include "oracle/buffers/in_place.h"
#include "oracle/buffers/layouts.h"
#include "oracle/buffers/memory.h"

namespace hlocheck {
namespace buffers {
namespace {

using enum Opcode;
using Span = Memory::Span;

// Of instructions run and spans copied: some ten seconds.
constexpr int64_t kMostSteps = 50'000'000;

// A fault is an error of this code. Any other error is a doubt.
template <typename... Words>
absl::Status Fault(const Words&... words) {
  return absl::DataLossError(absl::StrCat(words...));
}

// A result, shaped as its tuples are. An array's span is empty if the array is.
struct Value {
  Span span = {{}, -1};
  std::vector<Value> elements;

  // Null if it has no such part.
  const Value* At(DimSpan index) const {
    if (index.empty()) return this;
    return index[0] >= 0 && index[0] < std::ssize(elements)
               ? elements[index[0]].At(index.subspan(1))
               : nullptr;
  }
  // Visits each array that takes memory, with its index.
  template <typename Self, typename Visit>
  static absl::Status ForEach(Self& self, const Visit& visit,
                              const Dims& index = {}) {
    for (int64_t k = 0; k < std::ssize(self.elements); ++k)
      RETURN_IF_ERROR(ForEach(self.elements[k], visit, Concat(index, {k})));
    return self.span.place.empty() ? absl::OkStatus() : visit(self.span, index);
  }
};

std::string Label(const Instruction& instruction, DimSpan index) {
  return index.empty() ? instruction.name()
                       : absl::StrCat(instruction.name(), "{",
                                      absl::StrJoin(index, ","), "}");
}

double BytesNeeded(const Shape& array) {
  return std::ceil(ops::Count(array) * static_cast<double>(StoredBits(array)) /
                   8);
}

// The element of an asynchronous op's state that is its operands.
std::optional<int64_t> OperandsInState(Opcode start) {
  if (start == kCopyStart) return 1;
  if (IsAmong(start, {kAllGatherStart, kCollectivePermuteStart, kSend}))
    return 0;
  return std::nullopt;
}

class Run {
 public:
  Run(const Module& module, const Assignment& assignment)
      : module_(module), assignment_(assignment) {}

  absl::Status All() {
    RETURN_IF_ERROR(CheckListing());
    if (!HasItsCallersLayouts(module_)) {
      return Fault(
          "a parameter or the result is not in the layout that "
          "entry_computation_layout promises");
    }
    const Computation& entry = *module_.entry();
    std::vector<Value> arguments;
    for (const Instruction* parameter : entry.Parameters()) {
      ASSIGN_OR_RETURN(arguments.emplace_back(), Load(*parameter));
    }
    absl::flat_hash_set<const Computation*> seen;
    RETURN_IF_ERROR(LoadConstants(entry, seen));
    ASSIGN_OR_RETURN(const Value result, Call(entry, arguments));
    RETURN_IF_ERROR(CheckResult(result, arguments));
    for (const auto& [span, why] : kept_) RETURN_IF_ERROR(Read(span, why));
    return doubt_;
  }

 private:
  absl::Status CheckListing() const {
    absl::flat_hash_map<std::string_view, int> names;
    for (const Computation* computation : module_.computations()) {
      for (const Instruction* instruction : computation->instructions())
        ++names[instruction->name()];
    }
    for (const auto& [position, place] : assignment_.places) {
      if (names[position.first] != 1) {
        return absl::InvalidArgumentError(
            absl::StrCat("the buffer assignment has ", position.first,
                         ", which is not one instruction of the module"));
      }
      const int64_t size = assignment_.allocations.at(place.allocation).size;
      if (place.end > size) {
        return Fault(position.first, " lies in ", place.ToString(),
                     ", which has only ", size);
      }
    }
    return absl::OkStatus();
  }

  const Place* Listed(const Instruction& instruction, const Dims& index) const {
    const auto found = assignment_.places.find({instruction.name(), index});
    return found == assignment_.places.end() ? nullptr : &found->second;
  }

  Span NewSpan(const Place& place, const Instruction& maker, Dims index) {
    makers_.emplace_back(&maker, std::move(index));
    return {place, std::ssize(makers_) - 1};
  }

  std::string NameOf(const Span& span) const {
    return Label(*makers_[span.value].first, makers_[span.value].second);
  }

  absl::Status WrittenOver(const Span& writer, const Span& lost,
                           std::string_view why) const {
    const std::string source =
        SourceLocation(module_, *makers_[writer.value].first);
    return Fault(NameOf(writer), " is written over ", NameOf(lost), ", which ",
                 why, ": they share ",
                 writer.place.Shared(lost.place).ToString(),
                 source.empty() ? "" : "; at ", source);
  }

  // `why` ends "..., which".
  absl::Status Read(const Span& span, std::string_view why) const {
    const std::optional<Span> other = memory_.Overwritten(span);
    return other ? WrittenOver(*other, span, why) : absl::OkStatus();
  }
  absl::Status Read(const Value& value, std::string_view why) const {
    return Value::ForEach(
        value, [&](const Span& span, const Dims&) { return Read(span, why); });
  }

  // The places of what an instruction makes, but for the element `except`.
  absl::StatusOr<Value> Define(const Instruction& maker, const Shape& shape,
                               const Dims& index = {},
                               std::optional<int64_t> except = std::nullopt) {
    Value value;
    for (int64_t k = 0; k < std::ssize(shape.elements()); ++k) {
      Value& element = value.elements.emplace_back();
      if (k == except) continue;
      ASSIGN_OR_RETURN(element,
                       Define(maker, shape.element(k), Concat(index, {k})));
    }
    if (!shape.is_array() || BytesNeeded(shape) == 0) return value;
    const Place* place = Listed(maker, index);
    if (place == nullptr) {
      return absl::NotFoundError(absl::StrCat(
          "the buffer assignment has no place for ", Label(maker, index)));
    }
    if (static_cast<double>(place->end - place->begin) < BytesNeeded(shape)) {
      return Fault(Label(maker, index), " does not fit in ", place->ToString());
    }
    value.span = NewSpan(*place, maker, index);
    return value;
  }

  absl::Status Write(const Value& value) {
    return Value::ForEach(value, [&](const Span& span, const Dims&) {
      memory_.Write(span);
      if (written_ != nullptr) written_->push_back(span);
      return absl::OkStatus();
    });
  }

  // A parameter or a constant is in memory from the start, and stays there.
  absl::StatusOr<Value> Load(const Instruction& source) {
    ASSIGN_OR_RETURN(Value value, Define(source, source.shape()));
    RETURN_IF_ERROR(Write(value));
    const ModuleAttributes& header = module_.header.attributes;
    RETURN_IF_ERROR(
        Value::ForEach(value, [&](const Span& span, const Dims& index) {
          const auto donates = [&](const Alias& alias) {
            return alias.number == source.attributes().index &&
                   alias.input == index;
          };
          const Allocation& allocation =
              assignment_.allocations.at(span.place.allocation);
          const bool is_anothers =
              allocation.parameter &&
              (source.opcode() != kParameter ||
               *allocation.parameter !=
                   std::pair(source.attributes().index, index));
          if (allocation.is_temporary || is_anothers) {
            return Fault(NameOf(span), " is read from ", span.place.ToString(),
                         ", where nothing has put it");
          }
          if (source.opcode() == kConstant) {
            kept_.emplace_back(span, "is a constant");
          } else if (std::ranges::none_of(header.input_output_alias, donates) &&
                     std::ranges::none_of(header.buffer_donor, donates)) {
            kept_.emplace_back(span, "the caller did not donate");
          }
          return absl::OkStatus();
        }));
    return value;
  }

  absl::Status LoadConstants(const Computation& computation,
                             absl::flat_hash_set<const Computation*>& seen) {
    if (!seen.insert(&computation).second) return absl::OkStatus();
    for (const Instruction* instruction : computation.instructions()) {
      if (instruction->opcode() == kConstant) {
        ASSIGN_OR_RETURN(constants_[instruction], Load(*instruction));
      }
      if (!IsAmong(instruction->opcode(),
                   {kCall, kWhile, kConditional, kAsyncStart}))
        continue;
      for (const Computation* callee : instruction->callees())
        RETURN_IF_ERROR(LoadConstants(*callee, seen));
    }
    return absl::OkStatus();
  }

  absl::Status CheckResult(const Value& result,
                           absl::Span<const Value> arguments) const {
    RETURN_IF_ERROR(Read(result, "the module returns"));
    for (const Alias& alias : module_.header.attributes.input_output_alias) {
      if (alias.number < 0 || alias.number >= std::ssize(arguments)) continue;
      RETURN_IF_ERROR(CheckSamePlace(result.At(alias.output),
                                     arguments[alias.number].At(alias.input),
                                     "input_output_alias"));
    }
    return Value::ForEach(result, [&](const Span& span, const Dims&) {
      return assignment_.allocations.at(span.place.allocation).is_temporary
                 ? Fault("the module returns ", NameOf(span), " in ",
                         span.place.ToString(), ", which is temporary")
                 : absl::OkStatus();
    });
  }

  absl::Status CheckSamePlace(const Value* a, const Value* b,
                              std::string_view who) const {
    if (a == nullptr || b == nullptr) return absl::OkStatus();
    return Value::ForEach(*a, [&](const Span& span, const Dims& index) {
      const Value* other = b->At(index);
      if (other == nullptr || other->span.place.empty() ||
          span.place.StartsWith(other->span.place))
        return absl::OkStatus();
      return Fault(who, " needs ", NameOf(span), " and ", NameOf(other->span),
                   " in one place, but they are in ", span.place.ToString(),
                   " and ", other->span.place.ToString());
    });
  }

  // Where the file gives a place to a value that is only passed on, later ops
  // read it there.
  absl::Status CheckPassedOn(const Instruction& instruction,
                             const Value& value) const {
    return Value::ForEach(value, [&](const Span& span, const Dims& index) {
      const Place* place = Listed(instruction, index);
      if (place == nullptr || place->StartsWith(span.place))
        return absl::OkStatus();
      return Fault(Label(instruction, index), " is read from ",
                   place->ToString(), ", but its value ", NameOf(span),
                   " is in ", span.place.ToString());
    });
  }

  absl::StatusOr<Value> Call(const Computation& computation,
                             absl::Span<const Value> arguments) {
    // A get-tuple-element points into its operand, which may be a large state.
    std::vector<Value> made(computation.size());
    std::vector<const Value*> values(computation.size());
    for (const Instruction* instruction : computation.instructions()) {
      if (++steps_ > kMostSteps) {
        return absl::ResourceExhaustedError(
            "with its calls inlined, the module is too long to follow");
      }
      std::vector<const Value*> operands;
      for (const Instruction* operand : instruction->operands())
        operands.push_back(values[operand->id()]);
      const Value*& value = values[instruction->id()];
      const int64_t index = instruction->attributes().index;
      if (instruction->opcode() == kParameter) {
        value = &arguments[index];
      } else if (instruction->opcode() == kGetTupleElement) {
        value = operands[0]->At({index});
      } else {
        ASSIGN_OR_RETURN(made[instruction->id()], Step(*instruction, operands));
        value = &made[instruction->id()];
      }
      if (value == nullptr) return NotFollowed(*instruction);
      if (!RepeatsLayouts(*instruction)) {
        return Fault(
            instruction->name(),
            " passes an array on in another layout than it was written in");
      }
      RETURN_IF_ERROR(CheckPassedOn(*instruction, *value));
    }
    return *values[computation.root()->id()];
  }

  static absl::Status NotFollowed(const Instruction& op) {
    return absl::UnimplementedError(absl::StrCat("how ", op.name(), ", a ",
                                                 Name(op.opcode()),
                                                 ", uses memory is not known"));
  }

  using Operands = absl::Span<const Value* const>;

  static Value Tuple(Operands operands) {
    Value tuple;
    for (const Value* operand : operands) tuple.elements.push_back(*operand);
    return tuple;
  }

  absl::StatusOr<Value> Step(const Instruction& op, Operands operands) {
    switch (op.opcode()) {
      case kConstant:
        return constants_[&op];
      case kTuple:
        return Tuple(operands);
      case kCopy:  // That of a tuple is shallow.
        if (op.shape().is_array()) return Compute(op, operands);
        [[fallthrough]];
      case kBitcast:
      case kAddDependency:
      case kDomain:
      case kOptBarrier:
      case kAsyncUpdate:
        return *operands[0];
      case kCall:
        return Call(*op.callee(), Tuple(operands).elements);
      case kWhile:
        return While(op, *operands[0]);
      case kConditional:
        return Conditional(op, operands);
      case kAsyncStart:
      case kAllGatherStart:
      case kAllReduceStart:
      case kCollectivePermuteStart:
      case kCopyStart:
      case kSend:
      case kRecv:
        return Start(op, operands);
      case kAsyncDone:
      case kAllGatherDone:
      case kAllReduceDone:
      case kCollectivePermuteDone:
      case kCopyDone:
      case kSendDone:
      case kRecvDone:
        return Done(op, *operands[0]);
      case kScan:
      case kTupleSelect:
        return NotFollowed(op);
      default:
        return Compute(op, operands);
    }
  }

  absl::StatusOr<Value> Compute(const Instruction& op, Operands operands,
                                std::optional<int64_t> except = std::nullopt) {
    const std::string why = absl::StrCat(op.name(), " reads later");
    for (const Value* operand : operands) RETURN_IF_ERROR(Read(*operand, why));
    ASSIGN_OR_RETURN(Value result, Define(op, op.shape(), {}, except));
    for (const Alias& alias : op.attributes().output_to_operand_aliasing) {
      if (alias.number < 0 || alias.number >= op.operand_count()) continue;
      RETURN_IF_ERROR(CheckSamePlace(result.At(alias.output),
                                     operands[alias.number]->At(alias.input),
                                     "output_to_operand_aliasing"));
    }
    RETURN_IF_ERROR(
        Value::ForEach(result, [&](const Span& span, const Dims& index) {
          return CheckInPlace(op, operands, span, index);
        }));
    RETURN_IF_ERROR(Write(result));
    RETURN_IF_ERROR(Read(result, "is made at the same time"));
    return result;
  }

  absl::Status CheckInPlace(const Instruction& op, Operands operands,
                            const Span& result, const Dims& index) {
    Dims shared;
    Span lost;
    bool is_shifted = false;
    for (int64_t k = 0; k < std::ssize(operands); ++k) {
      RETURN_IF_ERROR(
          Value::ForEach(*operands[k], [&](const Span& span, const Dims&) {
            if (span.place.Shared(result.place).empty())
              return absl::OkStatus();
            if (!is_shifted) lost = span;
            is_shifted |= !span.place.StartsWith(result.place);
            shared.push_back(k);
            return absl::OkStatus();
          }));
    }
    if (shared.empty()) return absl::OkStatus();
    const InPlace safety =
        is_shifted ? InPlace::kUnsafe : WritingInPlace(op, index, shared);
    if (safety == InPlace::kUnsafe)
      return WrittenOver(result, lost, "it is still reading");
    if (safety == InPlace::kUnknown) {
      doubt_.Update(absl::UnknownError(absl::StrCat(
          NameOf(result), " is written over its operand ", NameOf(lost),
          ", and may read elements that it has written")));
    }
    return absl::OkStatus();
  }

  // One trip shows all, since it must leave the state where it found it.
  absl::StatusOr<Value> While(const Instruction& loop, Value state) {
    const std::string why = absl::StrCat("the loop ", loop.name(), " carries");
    const auto test = [&]() -> absl::Status {
      ASSIGN_OR_RETURN(const Value goes_on, Call(*loop.callee(0), {state}));
      RETURN_IF_ERROR(Read(goes_on, absl::StrCat(loop.name(), " tests")));
      return Read(state, why);
    };
    RETURN_IF_ERROR(test());
    ASSIGN_OR_RETURN(Value next, Call(*loop.callee(1), {state}));
    RETURN_IF_ERROR(
        CheckSamePlace(&next, &state, absl::StrCat("the loop ", loop.name())));
    state = std::move(next);
    RETURN_IF_ERROR(test());
    return state;
  }

  absl::StatusOr<Value> Conditional(const Instruction& op, Operands operands) {
    RETURN_IF_ERROR(Read(*operands[0], absl::StrCat(op.name(), " tests")));
    const int64_t first_new = std::ssize(makers_);
    const Memory start = memory_;
    Memory joined = memory_;
    std::vector<Value> results;
    for (const Computation* branch : op.callees()) {
      memory_ = start;
      steps_ += start.size();
      const Value& argument = *operands[results.size() + 1];
      ASSIGN_OR_RETURN(results.emplace_back(), Call(*branch, {argument}));
      RETURN_IF_ERROR(
          Read(results.back(), absl::StrCat(op.name(), " returns")));
      RETURN_IF_ERROR(
          CheckSamePlace(&results.back(), results.data(), op.name()));
      joined.WriteNewer(memory_, first_new);
    }
    memory_ = std::move(joined);
    // Where the branches give different values, the result is a new one.
    std::map<std::vector<int64_t>, Span> merged;
    Value result = results[0];
    RETURN_IF_ERROR(Value::ForEach(result, [&](Span& span, const Dims& index) {
      std::vector<int64_t> values;
      for (const Value& other : results) {
        const Value* part = other.At(index);
        if (part == nullptr) return NotFollowed(op);
        values.push_back(part->span.value);
      }
      if (std::ranges::count(values, span.value) == std::ssize(values))
        return absl::OkStatus();
      span = merged.try_emplace(values, NewSpan(span.place, op, index))
                 .first->second;
      memory_.Write(span);
      return absl::OkStatus();
    }));
    return result;
  }

  // It holds its operands, and all that it writes, until it is done.
  absl::StatusOr<Value> Start(const Instruction& op, Operands operands) {
    std::vector<Span> held;
    std::vector<Span>* outer = std::exchange(written_, &held);
    absl::StatusOr<Value> state = StateOf(op, operands);
    written_ = outer;
    RETURN_IF_ERROR(state.status());
    if (outer != nullptr) outer->insert(outer->end(), held.begin(), held.end());
    for (const Value* operand : operands) {
      RETURN_IF_ERROR(
          Value::ForEach(*operand, [&](const Span& span, const Dims&) {
            held.push_back(span);
            return absl::OkStatus();
          }));
    }
    // What it has itself overwritten is held under the new number.
    std::vector<Span>& intact = held_[&op] = {};
    for (const Span& span : held) memory_.AppendIntactParts(span, intact);
    return state;
  }

  absl::StatusOr<Value> StateOf(const Instruction& op, Operands operands) {
    if (op.opcode() == kAsyncStart) {
      Value state = {.elements = {Tuple(operands)}};
      ASSIGN_OR_RETURN(Value result,
                       Call(*op.callee(), state.elements[0].elements));
      state.elements.push_back(std::move(result));
      state.elements.resize(op.shape().elements().size());
      return state;
    }
    const std::optional<int64_t> place = OperandsInState(op.opcode());
    ASSIGN_OR_RETURN(Value state, Compute(op, operands, place));
    if (place && *place < std::ssize(state.elements)) {
      const bool is_one =
          Compatible(op.shape().element(*place), op.operand(0)->shape());
      state.elements[*place] = is_one ? *operands[0] : Tuple(operands);
    }
    return state;
  }

  absl::StatusOr<Value> Done(const Instruction& op, const Value& state) {
    const Instruction* start = op.operand(0);
    while (start->opcode() == kAsyncUpdate) start = start->operand(0);
    const std::string why =
        absl::StrCat(start->name(), " holds until ", op.name());
    // One that was started in another trip of a loop holds only its state.
    if (!held_.contains(start)) RETURN_IF_ERROR(Read(state, why));
    for (const Span& span : held_[start]) RETURN_IF_ERROR(Read(span, why));
    held_.erase(start);
    if (op.opcode() == kAllReduceDone) return state;
    if (op.opcode() == kSendDone) return Value();
    const bool is_first = IsAmong(op.opcode(), {kCopyDone, kRecvDone});
    const Value* result = state.At({is_first ? 0 : 1});
    if (result == nullptr) return NotFollowed(op);
    return op.opcode() == kRecvDone ? Value{.elements = {*result, {}}}
                                    : *result;
  }

  const Module& module_;
  const Assignment& assignment_;
  Memory memory_;
  // By a value's number.
  std::vector<std::pair<const Instruction*, Dims>> makers_;
  absl::flat_hash_map<const Instruction*, Value> constants_;
  // What must be there at the end, and why.
  std::vector<std::pair<Span, const char*>> kept_;
  // By the asynchronous op that is under way.
  absl::flat_hash_map<const Instruction*, std::vector<Span>> held_;
  // Collects what the one that is starting writes.
  std::vector<Span>* written_ = nullptr;
  absl::Status doubt_;
  int64_t steps_ = 0;
};

absl::Status Check(const Module& module, std::string_view text) {
  if (!module.header.attributes.is_scheduled) {
    return absl::FailedPreconditionError(
        "the module is not scheduled, so the order of its ops is not known");
  }
  ASSIGN_OR_RETURN(const Assignment assignment, ParseAssignment(text));
  return Run(module, assignment).All();
}

}  // namespace
}  // namespace buffers

Judgement JudgeBufferAssignment(const Module& module,
                                std::string_view assignment) {
  const absl::Status status = buffers::Check(module, assignment);
  if (status.ok()) return {.proved = true};
  if (absl::IsDataLoss(status)) {
    return {.verdict = Verdict::kMiscompile,
            .reason = std::string(status.message()),
            .guarantee = Verdict::kMiscompile};
  }
  return {.verdict = Verdict::kInconclusive,
          .reason = std::string(status.message()),
          .cause = "the use of memory could not be followed"};
}

}  // namespace hlocheck
