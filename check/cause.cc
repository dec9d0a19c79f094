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
#include "interpreter/devices/arguments.h"
#include "interpreter/devices/topology.h"
#include "interpreter/interpreter.h"
#include "interpreter/library/lower.h"
#include "oracle/devices/explain.h"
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
  const WithLibraryCallsLowered from(*step.before, options.kernels.get());
  if (step.after() == nullptr) {
    const auto run = devices::PlainRun::Of(*from, *witness);
    if (result.is_finding() || !run.ok()) return {};
    return WorstCancellation(run->module(), run->arguments(), options);
  }
  const ResultChange& change = result.judgement.given.front();
  const WithLibraryCallsLowered to(*step.after(), options.kernels.get());
  if (devices::HasDevices(*from)) {
    const Region first = FirstDivergenceOnDevices(*from, *to, *witness,
                                                  {.interpreter = options});
    return {first.before_name, first.source};
  }
  const Counterparts first = FirstDivergence(
      *from, *to,
      {.witness = *witness, .output = change.output, .index = change.index},
      options);
  const Instruction& before = *first.before;
  Place place = {before.name(), SourceLocation(*from, before)};
  if (place.source.empty()) place.source = SourceLocation(*to, *first.after);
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
  const WithLibraryCallsLowered plain(module, options.kernels.get());
  const auto run = devices::PlainRun::Of(*plain, input);
  if (!run.ok()) return std::nullopt;
  const absl::StatusOr<Literal> result = Interpreter(options).Run(
      *run->module().entry(), run->arguments(), observer);
  if (!result.ok() || first == nullptr || !HasNan(*result)) return std::nullopt;
  return Place{first->name(), SourceLocation(module, *first)};
}

}  // namespace hlocheck
