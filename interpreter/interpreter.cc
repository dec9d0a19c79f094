#include "interpreter/interpreter.h"

#include <cstddef>
#include <cstdint>
#include <memory>

#include "absl/cleanup/cleanup.h"
#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "base/status_macros.h"
#include "interpreter/devices/arguments.h"
#include "interpreter/evaluator.h"
#include "interpreter/library/lower.h"
#include "interpreter/ops/definitions.h"
#include "interpreter/ops/dynamic.h"
#include "interpreter/plan.h"
#include "interpreter/work.h"

namespace hlocheck {
namespace {

absl::Status CheckArguments(absl::Span<Instruction* const> parameters,
                            absl::Span<const Literal> arguments) {
  if (arguments.size() != parameters.size()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "expected ", parameters.size(), " arguments, got ", arguments.size()));
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!Compatible(arguments[i].shape(), parameters[i]->shape())) {
      return absl::InvalidArgumentError(
          absl::StrCat("parameter ", i, " (", parameters[i]->name(), ") is ",
                       parameters[i]->shape(), ", but its argument is ",
                       arguments[i].shape()));
    }
  }
  return absl::OkStatus();
}

}  // namespace

class Interpreter::Machine {
 public:
  explicit Machine(const InterpreterOptions& options) : cache(options) {}

  // An observer may start another evaluation meanwhile.
  absl::StatusOr<Literal> Evaluate(const Observer* observer,
                                   absl::Span<const Literal> inputs,
                                   absl::FunctionRef<absl::StatusOr<Literal>(
                                       Evaluator&, absl::Span<Literal>)>
                                       run) {
    Evaluator evaluator(cache, observer);
    const absl::Cleanup count = [&] {
      work += evaluator.budget().work();
      trips = evaluator.budget().trips();
    };
    absl::InlinedVector<Literal, 4> copies(inputs.begin(), inputs.end());
    return run(evaluator, absl::MakeSpan(copies));
  }

  Evaluator::Cache cache;
  double work = 0;
  int64_t trips = 0;
};

Interpreter::Interpreter(const InterpreterOptions& options)
    : machine_(std::make_unique<Machine>(options)) {}
Interpreter::Interpreter(Interpreter&&) noexcept = default;
Interpreter& Interpreter::operator=(Interpreter&&) noexcept = default;
Interpreter::~Interpreter() = default;

absl::StatusOr<Literal> Interpreter::Run(const Computation& computation,
                                         absl::Span<const Literal> arguments,
                                         const Observer& observer) {
  return machine_->Evaluate(
      observer ? &observer : nullptr, arguments,
      [&](Evaluator& evaluator,
          absl::Span<Literal> values) -> absl::StatusOr<Literal> {
        ASSIGN_OR_RETURN(const Plan* plan, evaluator.PlanOf(computation));
        RETURN_IF_ERROR(CheckArguments(plan->parameters, values));
        double bytes = 0;
        for (const Literal& value : values) bytes += BytesOf(value.shape());
        RETURN_IF_ERROR(evaluator.budget().Enter(bytes, *plan->largest));
        return evaluator.Run(computation, values);
      });
}

absl::StatusOr<Literal> Interpreter::Apply(const Instruction& instruction,
                                           absl::Span<const Literal> operands) {
  if (!ops::IsDefined(instruction)) return ops::Undefined(instruction);
  return machine_->Evaluate(
      nullptr, operands,
      [&](Evaluator& evaluator,
          absl::Span<Literal> values) -> absl::StatusOr<Literal> {
        RETURN_IF_ERROR(evaluator.budget().Enter(BytesOf(instruction.shape()),
                                                 instruction));
        RETURN_IF_ERROR(
            evaluator.budget().Spend(WorkOf(instruction), instruction));
        absl::StatusOr<Literal> result =
            evaluator.Step(instruction, ops::DefinitionOf(instruction), values);
        if (result.ok() && !evaluator.IsAtBounds(*result, instruction.shape()))
          return ops::UndefinedBelowBounds(instruction);
        return result;
      });
}

double Interpreter::work() const { return machine_->work; }
int64_t Interpreter::trips() const { return machine_->trips; }

bool CanEvaluate(const Instruction& instruction) {
  return ops::IsDefined(instruction);
}

absl::StatusOr<Literal> Evaluate(const Module& module,
                                 absl::Span<const Literal> arguments,
                                 const InterpreterOptions& options) {
  const WithLibraryCallsLowered plain(module, options.kernels.get());
  ASSIGN_OR_RETURN(const auto run, devices::PlainRun::Of(*plain, arguments));
  return Interpreter(options).Run(*run.module().entry(), run.arguments());
}

}  // namespace hlocheck
