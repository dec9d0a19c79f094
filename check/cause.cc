#include "check/cause.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <optional>
#include <tuple>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "check/check.h"
#include "check/given.h"
#include "check/step.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "hlo/text/source_location.h"
#include "interpreter/interpreter.h"
#include "oracle/explain/explain.h"
#include "oracle/judgement.h"

namespace hlocheck {
namespace {

Movement MovementOf(const StepResult& result) {
  if (result.is_finding()) return Movement::kFault;
  if (result.judgement.given.empty()) return Movement::kNone;
  const ResultChange& change = result.judgement.given.front();
  if (change.became_nan + change.became_infinite > 0)
    return Movement::kBecameSpecial;
  return Moved(change) ? Movement::kMoved : Movement::kNone;
}

// A constant has no line of its own that would help: this is where it is used.
const Instruction& FirstComputing(const Module& module,
                                  const Instruction& start) {
  const auto only_holds = [](const Instruction& instruction) {
    return instruction.opcode() == Opcode::kConstant ||
           instruction.opcode() == Opcode::kBroadcast ||
           instruction.opcode() == Opcode::kParameter;
  };
  const Instruction* place = &start;
  for (const Computation* computation : module.computations()) {
    for (const Instruction* user : computation->instructions()) {
      if (only_holds(*place) && absl::c_linear_search(user->operands(), place))
        place = user;
    }
  }
  return *place;
}

// With no module to compare with, the likeliest place for rounding to have
// moved a result: the sum or difference that is smallest beside its terms.
Place WorstCancellation(const Module& module, const Arguments& input,
                        const InterpreterOptions& options) {
  // To lose fewer bits than this explains nothing.
  constexpr double kLeastCancellation = 256;
  double worst = kLeastCancellation;
  Place place;
  absl::flat_hash_set<const Instruction*> terms;
  const auto is_sum = [](const Instruction& instruction) {
    return IsFloat(instruction.type()) &&
           (instruction.opcode() == Opcode::kAdd ||
            instruction.opcode() == Opcode::kSubtract);
  };
  for (const Computation* computation : module.computations()) {
    for (const Instruction* instruction : computation->instructions()) {
      if (is_sum(*instruction)) terms.insert(instruction->operand(0));
    }
  }
  absl::flat_hash_map<const Instruction*, Literal> values;
  const Observer observer = [&](const Instruction& instruction,
                                const Literal& value) {
    if (terms.contains(&instruction)) values[&instruction] = value;
    if (!is_sum(instruction)) return;
    const Literal& term = values[instruction.operand(0)];
    for (int64_t i = 0; i < term.size(); ++i) {
      const double cancellation =
          std::abs(term.GetDouble(i) / value.GetDouble(i));
      if (!(cancellation > worst)) continue;
      worst = cancellation;
      place = {instruction.name(), SourceLocation(module, instruction)};
    }
  };
  Interpreter(options).Run(*module.entry(), input, observer).IgnoreError();
  return place;
}

Place PlaceOf(const StepResult& result, const Arguments& input,
              const InterpreterOptions& options) {
  const Step& step = result.step;
  if (result.judgement.given.empty()) return {};
  const std::optional<Arguments> witness = Regroup(input, *step.before);
  if (!witness) return {};
  if (step.after() == nullptr)
    return result.is_finding()
               ? Place()
               : WorstCancellation(*step.before, *witness, options);
  const ResultChange& change = result.judgement.given.front();
  const Counterparts first = FirstDivergence(
      *step.before, *step.after(),
      {.witness = *witness, .output = change.output, .index = change.index},
      options);
  const Instruction& before = FirstComputing(*step.before, *first.before);
  Place place = {before.name(), SourceLocation(*step.before, before)};
  if (place.source.empty())
    place.source = SourceLocation(*step.after(), *first.after);
  return place;
}

double RelativeMove(const ResultChange& change) {
  if (!Moved(change)) return -1;
  const std::complex<double> before = change.before.GetComplex(0);
  const std::complex<double> after = change.after.GetComplex(0);
  if (before == after) return 0;
  const double move =
      std::abs(after - before) / std::max(std::abs(before), std::abs(after));
  // Between numbers it is at most 2.
  return std::isnan(move) ? 2 : move;
}

bool HasNan(const Literal& value) {
  if (absl::c_any_of(value.elements(), HasNan)) return true;
  for (int64_t i = 0;
       value.shape().is_array() && IsInexact(value.type()) && i < value.size();
       ++i) {
    const std::complex<double> element = value.GetComplex(i);
    if (std::isnan(element.real()) || std::isnan(element.imag())) return true;
  }
  return false;
}

}  // namespace

bool Moved(const ResultChange& change) {
  return !SameValue(change.before, change.after);
}

bool MovedLess(const ResultChange& a, const ResultChange& b) {
  return std::tuple(a.became_nan, a.became_infinite, RelativeMove(a)) <
         std::tuple(b.became_nan, b.became_infinite, RelativeMove(b));
}

void FollowStep(const StepResult& result, const Arguments& input,
                const InterpreterOptions& options, Cause& cause) {
  const Movement movement = MovementOf(result);
  if (movement <= cause.movement) return;
  cause = {movement, result.step.pass, PlaceOf(result, input, options),
           result.judgement.verdict};
}

std::optional<Place> FirstNan(const Module& module, const Arguments& input,
                              const InterpreterOptions& options) {
  const Instruction* first = nullptr;
  const Observer observer = [&](const Instruction& instruction,
                                const Literal& value) {
    if (first == nullptr && HasNan(value)) first = &instruction;
  };
  const absl::StatusOr<Literal> result =
      Interpreter(options).Run(*module.entry(), input, observer);
  if (!result.ok() || first == nullptr || !HasNan(*result)) return std::nullopt;
  return Place{first->name(), SourceLocation(module, *first)};
}

}  // namespace hlocheck
