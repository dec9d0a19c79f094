#include "oracle/sampling/sampling.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "interpreter/work.h"
#include "oracle/sampling/evidence.h"
#include "oracle/sampling/inputs.h"
#include "oracle/sampling/result_change.h"
#include "oracle/sampling/sampler.h"
#include "oracle/sampling/search/search.h"

namespace hlocheck {
namespace {

// Unless the user says how many, inputs are drawn until evaluating one side has
// taken this much work, within these counts.
constexpr double kInputWork = 2e7;
constexpr int kFewInputs = 12;
constexpr int kMostInputs = 216;
// A module that takes more work than this gets only the fewest.
constexpr double kHugeWork = 2e8;
constexpr int kFewestInputs = 3;

// How many more typical inputs may be tried before giving up.
constexpr int kMostExtraInputs = 16;
// Inputs that ran out of trips are tried again, this many with this many.
constexpr size_t kMostLongInputs = 4;
constexpr int64_t kLongTrips = 1 << 17;

int DefaultInputCount(double work) {
  if (work > kHugeWork) return kFewestInputs;
  return static_cast<int>(
      std::clamp<double>(kInputWork / work, kFewInputs, kMostInputs));
}

// Each integer scalar is at most a count of trips that 16 bits do not hold.
Arguments WithCountsWithinReach(const Arguments& input) {
  constexpr int64_t kCount = 70'000;
  std::vector<Literal> leaves = LeavesOf(input);
  for (Literal& leaf : leaves) {
    if (IsInteger(leaf.type()) && leaf.size() == 1 &&
        leaf.GetDouble(0) > kCount)
      leaf.SetInt(0, kCount);
  }
  return WithLeaves(input, leaves);
}

// A fault may show only after many trips, as when a counter is narrowed.
void TryLongInputs(Sampler& sampler, const InputSource& source,
                   const std::vector<int>& indices) {
  for (const int index : indices) {
    if (!sampler.CanGoOn(kUsualShare)) return;
    const Arguments input = source.Draw(index);
    sampler.TryPatiently(input, InputKind::kOther, kLongTrips);
    if (!sampler.ran_out_of_trips()) continue;
    sampler.TryPatiently(source.Confined(WithCountsWithinReach(input)),
                         InputKind::kOther, kLongTrips);
    return;
  }
}

// Indices that break a promise of order excuse anything. These keep it.
Arguments WithAscendingIntegers(const InputSource& source, int64_t index) {
  const Arguments benign = source.Draw(Profile::kBenign, index);
  std::vector<Literal> leaves = LeavesOf(benign);
  for (Literal& leaf : leaves) {
    for (int64_t i = 0;
         IsInteger(leaf.type()) && leaf.size() > 1 && i < leaf.size(); ++i)
      leaf.SetInt(i, i);
  }
  return source.Confined(WithLeaves(benign, leaves));
}

// Returns whether every input was tried.
bool TryGenerated(Sampler& sampler) {
  const OracleOptions& options = sampler.options();
  const Module& before = sampler.before().module();
  const InputSource source({&before}, options.seed, options.ranges);
  sampler.TryPatiently(source.Draw(0), InputKind::kTypical,
                       options.interpreter.limits.max_loop_trips);
  if (before.entry()->Parameters().empty()) return true;

  const bool is_endless = sampler.ran_out_of_trips();
  const double work =
      std::max(EstimateWork(before), sampler.before().last_work());
  const int count = options.inputs.value_or(
      is_endless ? kFewInputs : DefaultInputCount(work));
  std::vector<int> long_inputs;
  for (int i = 1; i < count && !sampler.evidence().has_miscompile(); ++i) {
    const bool is_owed = options.inputs || i < kFewestInputs;
    if (!sampler.CanGoOn(is_owed ? 1 : kUsualShare)) {
      if (i < kFewestInputs) {
        sampler.evidence().AddDoubt(
            kLimitReached,
            "trying enough inputs takes more work than a step may use");
      }
      break;
    }
    sampler.Try(source.Draw(i),
                source.IsTypical(i) ? InputKind::kTypical : InputKind::kOther);
    if (sampler.ran_out_of_trips() && long_inputs.size() < kMostLongInputs)
      long_inputs.push_back(i);
  }

  if (sampler.evidence().verdict() == Verdict::kUnspecified)
    sampler.Try(WithAscendingIntegers(source, count));
  if (options.search && sampler.evidence().has_results() && sampler.CanGoOn()) {
    if (Enumerate(sampler, source)) return true;
    SearchCorners(sampler, work);
    if (!is_endless) TryLongInputs(sampler, source, long_inputs);
  }
  for (int i = 0; i < kMostExtraInputs && sampler.CanGoOn() &&
                  sampler.evidence().wants_typical_inputs();
       ++i) {
    sampler.Try(source.Draw(i % 2 == 0 ? Profile::kBenign : Profile::kOrdinary,
                            count + i),
                InputKind::kTypical);
  }
  return false;
}

}  // namespace

Judgement JudgeBySampling(const Module& before, const Module& after,
                          const OracleOptions& options) {
  if (const absl::Status fits =
          CheckArgumentsFit(before, options.interpreter.limits);
      !fits.ok()) {
    return {.verdict = Verdict::kInconclusive,
            .reason = std::string(fits.message()),
            .cause = "the parameters are too large"};
  }
  Sampler sampler(before, after, options);
  sampler.TryGiven();
  const bool only_given = options.inputs == 0;
  const bool exhaustive = only_given || sampler.evidence().has_miscompile()
                              ? before.entry()->Parameters().empty()
                              : TryGenerated(sampler);
  Judgement judgement =
      std::move(sampler.evidence()).Conclude(exhaustive || only_given);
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
  const absl::StatusOr<Literal> expected =
      Evaluate(module, arguments, options.interpreter);
  const Subject subject(module);
  Evidence evidence(subject.has_loop());
  if (expected.ok()) {
    if (std::optional<ResultChange> change =
            DescribeChange(0, *expected, result))
      evidence.AddChange(*std::move(change));
  }
  evidence.Add(CompareWithObserved(subject, arguments, expected, result,
                                   options.interpreter),
               InputKind::kGiven, expected);
  return std::move(evidence).Conclude(/*exhaustive=*/true);
}

}  // namespace hlocheck
