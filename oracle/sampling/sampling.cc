#include "oracle/sampling/sampling.h"

#include <algorithm>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "hlo/builder/builder.h"
#include "interpreter/work.h"
#include "oracle/sampling/evidence.h"
#include "oracle/sampling/inputs.h"
#include "oracle/sampling/runner.h"
#include "oracle/sampling/search/input_search.h"

namespace hlocheck {
namespace {

// In the units of EstimateWork.
constexpr double kInputBudget = 2e7;
constexpr double kHugeEffort = 2e8;

constexpr int kFewestInputs = 3;
constexpr int kFewInputs = 12;
constexpr int kMostInputs = 216;

int DefaultInputCount(double effort) {
  if (effort > kHugeEffort) return kFewestInputs;
  return static_cast<int>(
      std::clamp<double>(kInputBudget / effort, kFewInputs, kMostInputs));
}

}  // namespace

Judgement JudgeBySampling(const Module& before_module,
                          const Module& after_module,
                          const OracleOptions& options) {
  if (const absl::Status fits =
          CheckArgumentsFit(before_module, options.interpreter.limits);
      !fits.ok()) {
    return {.verdict = Verdict::kInconclusive,
            .reason = std::string(fits.message()),
            .cause = "the parameters are too large"};
  }
  int count = options.inputs ? *options.inputs
                             : DefaultInputCount(EstimateWork(before_module));
  const InputSource source({&before_module}, options.seed);
  const Arguments ordinary =
      count == 0 && !options.given.empty() ? options.given[0] : source.Draw(0);
  if (ordinary.empty()) count = std::min(count, 1);
  Runner before(before_module, options.interpreter, ordinary);
  Runner after(after_module, options.interpreter, ordinary);
  if (before.is_endless() && !options.inputs)
    count = std::min(count, kFewInputs);

  const Ladder ladder(before.subject(), after.subject());
  Evidence evidence;
  for (const Arguments& given : options.given) {
    if (!evidence.has_miscompile())
      evidence.Add(ladder.Try(given, options.interpreter), true);
  }
  const InputSearch search{before,   after,        ladder,
                           ordinary, options.seed, evidence};
  for (int i = 0; i < count && search.Try(source.Draw(i));) ++i;
  bool exhaustive = ordinary.empty();
  if (options.search && options.inputs != 0 && !exhaustive &&
      evidence.has_results() && !evidence.has_miscompile())
    exhaustive = search.Run();

  Judgement judgement = std::move(evidence).Conclude();
  judgement.exhaustive =
      exhaustive && judgement.verdict < Verdict::kInconclusive;
  return judgement;
}

Judgement JudgeObservedResult(const Module& module, const Arguments& arguments,
                              const Literal& result,
                              const OracleOptions& options) {
  if (!Compatible(module.entry()->root()->shape(), result.shape())) {
    return {.verdict = Verdict::kInvalid,
            .reason = "the result has another shape than the module's",
            .guarantee = Verdict::kInvalid};
  }
  Module constant;
  Builder builder(constant.AddComputation("main"));
  for (const Instruction* parameter : module.entry()->Parameters())
    builder.Parameter(parameter->attributes().index, parameter->shape());
  builder.Constant(result);
  return JudgeBySampling(
      module, constant,
      {.inputs = 0, .given = {arguments}, .interpreter = options.interpreter});
}

}  // namespace hlocheck
