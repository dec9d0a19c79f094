#include "xla/codegen.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <utility>

#include "absl/status/status.h"
#include "hlo/builder/builder.h"
#include "interpreter/interpreter.h"
#include "oracle/oracle.h"
#include "oracle/sampling/inputs.h"

namespace hlocheck::xla {
namespace {

constexpr int kDefaultInputs = 12;

bool IsStaticArray(const Shape& shape) {
  return shape.is_array() && shape.is_static();
}

// Whether its floats are far from overflow and underflow.
bool IsTame(const Arguments& arguments) {
  constexpr double kLargest = 100;
  for (const Literal& array : arguments) {
    for (int64_t i = 0; IsInexact(array.type()) && i < array.size(); ++i) {
      const double size = std::abs(array.GetComplex(i));
      if (!(size > 1 / kLargest && size < kLargest)) return false;
    }
  }
  return true;
}

bool Ends(const Module& module, const Arguments& arguments,
          const InterpreterOptions& options) {
  return !absl::IsResourceExhausted(
      Evaluate(module, arguments, options).status());
}

std::shared_ptr<const Module> Returning(const Buffers& result,
                                        const Module& last) {
  auto module = std::make_shared<Module>();
  module->header.name = "what_the_code_returned";
  Builder b(module->AddComputation("main"));
  for (const Instruction* parameter : last.entry()->Parameters())
    b.Parameter(parameter->attributes().index, parameter->shape());
  const Shape& shape = last.entry()->root()->shape();
  std::vector<Instruction*> leaves;
  for (const Shape& leaf : shape.Leaves())
    leaves.push_back(
        b.Constant(Literal::FromBytes(leaf, result[leaves.size()])));
  if (shape.is_tuple()) b.Tuple(leaves);
  return module;
}

bool Fits(const Buffers& result, const Shape& shape) {
  return std::ranges::equal(
      result, shape.Leaves(), [](const std::string& bytes, const Shape& leaf) {
        return std::ssize(bytes) ==
               leaf.element_count() * ByteWidth(leaf.type());
      });
}

Judgement JudgeOnce(const Module& last, const Module& returned,
                    const Arguments& input, OracleOptions options) {
  options.inputs = 0;
  options.given = {input};
  Judgement judgement = Judge(last, returned, options);
  // The oracle holds it against a module that it has a NaN on other inputs too,
  // which a constant always has.
  if (judgement.verdict == Verdict::kMiscompile && !IsTame(input) &&
      std::isfinite(std::abs(judgement.difference->before.GetComplex(0))) &&
      !std::isfinite(std::abs(judgement.difference->after.GetComplex(0)))) {
    judgement.verdict = Verdict::kSpecialValues;
    judgement.reason =
        "the code gives a NaN or an infinity on an extreme input";
  }
  return judgement;
}

// An input that settles nothing counts only if no other does.
int Severity(const Judgement& judgement) {
  return judgement.verdict == Verdict::kInconclusive
             ? -1
             : static_cast<int>(judgement.verdict);
}

}  // namespace

std::vector<Arguments> InputsForCode(const Module& module,
                                     const OracleOptions& options) {
  const Computation& entry = *module.entry();
  if (!std::ranges::all_of(entry.root()->shape().Leaves(), IsStaticArray) ||
      !std::ranges::all_of(entry.Parameters(), IsStaticArray,
                           &Instruction::shape) ||
      !CheckArgumentsFit(module, options.interpreter.limits).ok())
    return {};

  std::vector<Arguments> inputs = options.given;
  const InputSource source({&module}, options.seed);
  for (int i = 0; i < options.inputs.value_or(kDefaultInputs); ++i)
    inputs.push_back(source.Draw(i));
  std::erase_if(inputs, [&](const Arguments& input) {
    return !Ends(module, input, options.interpreter);
  });
  return inputs;
}

Buffers ToBuffers(const Arguments& arguments) {
  Buffers buffers;
  for (const Literal& array : arguments) buffers.push_back(array.ToBytes());
  return buffers;
}

StepResult JudgeCode(const std::shared_ptr<const Module>& last,
                     absl::Span<const Arguments> inputs,
                     absl::Span<const Buffers> results,
                     const OracleOptions& options) {
  StepResult worst = {.before = last, .allowed = options.allowed};
  int64_t tried = 0;
  int64_t set_aside = 0;
  for (; tried < std::ssize(results) && !worst.is_finding(); ++tried) {
    if (!Fits(results[tried], last->entry()->root()->shape())) {
      worst.output = {
          .failure = StepFailure{
              Verdict::kInvalid,
              "the code returned other shapes than its module has"}};
      worst.judgement = AsJudgement(*worst.output.failure);
      continue;
    }
    std::shared_ptr<const Module> returned = Returning(results[tried], *last);
    Judgement judgement = JudgeOnce(*last, *returned, inputs[tried], options);
    set_aside += judgement.set_aside;
    if (tried > 0 && Severity(judgement) <= Severity(worst.judgement)) continue;
    worst.output = {.module = std::move(returned), .is_one_result = true};
    worst.judgement = std::move(judgement);
  }
  worst.judgement.inputs = tried;
  worst.judgement.set_aside = set_aside;
  return worst;
}

}  // namespace hlocheck::xla
