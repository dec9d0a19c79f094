#include "interpreter/interpreter.h"

#include <optional>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/container/inlined_vector.h"
#include "absl/container/node_hash_map.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "interpreter/budget.h"
#include "interpreter/fast/fast_paths.h"
#include "interpreter/fast/fuse.h"
#include "interpreter/ops/caller.h"
#include "interpreter/ops/definitions.h"
#include "interpreter/plan.h"
#include "interpreter/work.h"

namespace hlocheck {
namespace {

using Values = absl::InlinedVector<Literal, 4>;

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

// What lasts from one evaluation to the next.
class Interpreter::Machine {
 public:
  class Evaluation;

  explicit Machine(const InterpreterOptions& options)
      : limits_(options.limits) {
    if (options.reference) return;
    fast_.emplace(options.tuning != nullptr ? *options.tuning : fast::Tuning());
  }

  double work = 0;
  int64_t trips = 0;

 private:
  absl::StatusOr<const Plan*> PlanOf(const Computation& computation,
                                     bool observed) {
    const std::pair key(&computation, observed);
    auto found = plans_.find(key);
    if (found == plans_.end()) {
      ASSIGN_OR_RETURN(Plan plan, MakePlan(computation));
      if (fast_ && !observed)
        fast::FuseElementwise(computation, fast_->tuning(), plan);
      found = plans_.emplace(key, std::move(plan)).first;
    }
    return &found->second;
  }

  EvaluationLimits limits_;
  std::optional<fast::FastPaths> fast_;
  // An observer must see every instruction, so it has plans of its own.
  absl::node_hash_map<std::pair<const Computation*, bool>, Plan> plans_;
};

// One call of Run or Apply. An observer may start another meanwhile.
class Interpreter::Machine::Evaluation final : public ops::Caller {
 public:
  Evaluation(Machine& machine, const Observer* observer)
      : machine_(machine), observer_(observer), budget_(machine.limits_) {}
  ~Evaluation() {
    machine_.work += budget_.work();
    machine_.trips = budget_.trips();
  }

  absl::StatusOr<Literal> Run(const Computation& computation,
                              absl::Span<const Literal> arguments) {
    ASSIGN_OR_RETURN(const Plan* plan,
                     machine_.PlanOf(computation, observed()));
    RETURN_IF_ERROR(CheckArguments(plan->parameters, arguments));
    double bytes = 0;
    for (const Literal& argument : arguments)
      bytes += BytesOf(argument.shape());
    RETURN_IF_ERROR(budget_.Enter(bytes, *plan->largest));
    Values copies(arguments.begin(), arguments.end());
    return Call(computation, absl::MakeSpan(copies));
  }

  absl::StatusOr<Literal> Apply(const Instruction& instruction,
                                absl::Span<const Literal> operands) {
    ops::OperandShapes shapes;
    for (const Literal& operand : operands) shapes.push_back(&operand.shape());
    if (!ops::IsDefined(instruction, shapes))
      return ops::Undefined(instruction);
    RETURN_IF_ERROR(budget_.Enter(BytesOf(instruction.shape()), instruction));
    RETURN_IF_ERROR(budget_.Spend(WorkOf(instruction, shapes), instruction));
    Values copies(operands.begin(), operands.end());
    return Execute(instruction, absl::MakeSpan(copies));
  }

  absl::StatusOr<Literal> Call(const Computation& callee,
                               absl::Span<Literal> arguments) override {
    ASSIGN_OR_RETURN(const Plan* plan, machine_.PlanOf(callee, observed()));
    RETURN_IF_ERROR(budget_.Enter(plan->peak_bytes, *plan->largest));
    const absl::Cleanup leave = [&] { budget_.Leave(plan->peak_bytes); };
    RETURN_IF_ERROR(budget_.Spend(plan->work, *plan->busiest));

    std::vector<Literal> values(callee.size());
    Values operands;
    for (const Plan::Step& step : plan->steps) {
      const Instruction& instruction = *step.instruction;
      Literal& result = values[instruction.id()];
      for (const auto [id, is_last_use] : step.inputs) {
        is_last_use ? operands.push_back(std::move(values[id]))
                    : operands.push_back(values[id]);
      }
      if (instruction.opcode() == Opcode::kParameter) {
        result = std::move(arguments[instruction.attributes().index]);
      } else if (step.shortcut) {
        result = step.shortcut(absl::MakeSpan(operands));
      } else {
        ASSIGN_OR_RETURN(result,
                         Execute(instruction, absl::MakeSpan(operands)));
      }
      operands.clear();
      if (observed()) (*observer_)(instruction, result);
    }
    return std::move(values[callee.root()->id()]);
  }

  absl::Status CallOnElements(const Computation& callee,
                              absl::Span<const ops::Element> arguments,
                              absl::Span<Literal> results,
                              int64_t offset) override {
    const bool is_observed = &callee == observed_map_;
    if (fast::ScalarProgram* program = machine_.fast_ && !is_observed
                                           ? machine_.fast_->ProgramOf(callee)
                                           : nullptr) {
      program->Call(arguments, results, offset);
      return absl::OkStatus();
    }
    Values scalars;
    for (const ops::Element& element : arguments) {
      scalars.push_back(element.array->At(element.offset));
    }
    const Observer* observer =
        std::exchange(observer_, is_observed ? observer_ : nullptr);
    const absl::Cleanup resume = [&] { observer_ = observer; };
    ASSIGN_OR_RETURN(const Literal value,
                     Call(callee, absl::MakeSpan(scalars)));
    for (size_t k = 0; k < results.size(); ++k) {
      results[k].SetFrom(offset, ops::UnpackResults(value)[k], 0);
    }
    return absl::OkStatus();
  }

  absl::Status CountTrip(const Instruction& loop) override {
    return budget_.CountTrip(loop);
  }

 private:
  absl::StatusOr<Literal> Execute(const Instruction& instruction,
                                  absl::Span<Literal> operands) {
    if (instruction.opcode() == Opcode::kMap && observed()) {
      const Computation* outer =
          std::exchange(observed_map_, instruction.callee());
      const absl::Cleanup leave = [&] { observed_map_ = outer; };
      return ops::Define(instruction, operands, *this);
    }
    if (std::optional<fast::FastPaths>& fast = machine_.fast_) {
      if (instruction.opcode() == Opcode::kWhile && !observed()) {
        if (auto state = fast->TryLoop(instruction, operands[0], *this))
          return *std::move(state);
      } else if (auto result = fast->TryApply(instruction, operands)) {
        return *std::move(result);
      }
    }
    return ops::Define(instruction, operands, *this);
  }

  bool observed() const { return observer_ != nullptr; }

  Machine& machine_;
  const Observer* observer_;
  const Computation* observed_map_ = nullptr;
  Budget budget_;
};

Interpreter::Interpreter(const InterpreterOptions& options)
    : machine_(std::make_unique<Machine>(options)) {}
Interpreter::Interpreter(Interpreter&&) noexcept = default;
Interpreter& Interpreter::operator=(Interpreter&&) noexcept = default;
Interpreter::~Interpreter() = default;

absl::StatusOr<Literal> Interpreter::Run(const Computation& computation,
                                         absl::Span<const Literal> arguments,
                                         const Observer& observer) {
  return Machine::Evaluation(*machine_, observer ? &observer : nullptr)
      .Run(computation, arguments);
}

absl::StatusOr<Literal> Interpreter::Apply(const Instruction& instruction,
                                           absl::Span<const Literal> operands) {
  return Machine::Evaluation(*machine_, nullptr).Apply(instruction, operands);
}

double Interpreter::work() const { return machine_->work; }
int64_t Interpreter::trips() const { return machine_->trips; }

bool CanEvaluate(const Instruction& instruction) {
  return ops::IsDefined(instruction, ops::ShapesOfOperands(instruction));
}

absl::StatusOr<Literal> Evaluate(const Module& module,
                                 absl::Span<const Literal> arguments,
                                 const InterpreterOptions& options) {
  return Interpreter(options).Run(*module.entry(), arguments);
}

}  // namespace hlocheck
