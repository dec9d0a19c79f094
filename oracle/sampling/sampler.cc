#include "oracle/sampling/sampler.h"

#include <algorithm>
#include <new>
#include <optional>
#include <utility>

#include "oracle/sampling/inputs.h"
#include "oracle/sampling/ordinary.h"
#include "oracle/sampling/result_change.h"

namespace hlocheck {
namespace {

// A loop of `after` counts as running on once it has taken this many times what
// `before` did, and this share of the limits.
constexpr int64_t kMostSlowdown = 256;
constexpr int64_t kShareOfLimits = 8;
// A nudged run may take this many times the trips of a plain one.
constexpr int64_t kNudgedTripFactor = 8;
// Refinement is checked on equal results too, at the cost of an enclosure: on
// the first few inputs, and then until this much work is spent.
constexpr int64_t kFewestRefinementChecks = 4;
constexpr double kRefinementWork = 4e8;
// How many generated inputs are tried again without their special values.
constexpr int64_t kMostNeighbours = 8;

}  // namespace

Sampler::Sampler(const Module& before, const Module& after,
                 const OracleOptions& options)
    : options_(options),
      before_(before, options.interpreter),
      after_(after, options.interpreter),
      comparer_(before_.subject(), after_.subject()),
      evidence_(before_.subject().has_loop()) {}

void Sampler::TryGiven() {
  for (const Arguments& arguments : options_.given) {
    TryPatiently(arguments, InputKind::kGiven,
                 options_.interpreter.limits.max_loop_trips);
    ++given_tried_;
  }
}

bool Sampler::Try(const Arguments& arguments, InputKind kind) {
  return TryPatiently(arguments, kind, 0);
}

bool Sampler::TryPatiently(const Arguments& arguments, InputKind kind,
                           int64_t trips) {
  const bool is_given = kind == InputKind::kGiven;
  if (!is_given && !CanGoOn()) return false;
  try {
    // A special value explains a difference only if that goes when it does.
    if (Judge(arguments, kind, trips) && CanGoOn() &&
        (is_given ||
         (options_.search && ++neighbours_tried_ <= kMostNeighbours))) {
      const Arguments neighbour = MadeOrdinary(arguments);
      if (InRanges(neighbour, options_.ranges))
        Judge(neighbour, is_given ? InputKind::kTypical : kind, trips);
    }
  } catch (const std::bad_alloc&) {
    evidence_.AddDoubt("out of memory", "out of memory");
    other_work_ += options_.work;
  }
  return CanGoOn();
}

bool Sampler::CanGoOn(double share) const {
  return !evidence_.has_miscompile() && spent() < share * options_.work;
}

bool Sampler::Judge(const Arguments& arguments, InputKind kind, int64_t trips) {
  EvaluationLimits limits = options_.interpreter.limits;
  const int64_t most_trips = limits.max_loop_trips;
  limits.max_loop_trips = std::min(trips, most_trips);
  const absl::StatusOr<Literal> before =
      trips > 0 ? before_.RunWithin(limits, arguments) : before_.Run(arguments);
  ran_out_of_trips_ = absl::IsResourceExhausted(before.status()) &&
                      before_.subject().has_loop();
  const absl::StatusOr<Literal> after =
      before.ok() ? RunAfter(arguments, trips > 0) : before;
  if (kind == InputKind::kGiven && after.ok()) {
    if (std::optional<ResultChange> change =
            DescribeChange(given_tried_, *before, *after))
      evidence_.AddChange(*std::move(change));
  }
  if (evidence_.has_miscompile()) return false;

  const double unit =
      std::max(1.0, after.ok() ? last_work() / 2 : before_.last_work());
  CompareOptions compare = {
      .interpreter = options_.interpreter,
      .is_typical = kind != InputKind::kOther,
      .guarantee = evidence_.guarantee(),
      .checks_refinement = kind == InputKind::kGiven ||
                           ++generated_tried_ <= kFewestRefinementChecks ||
                           spent() < kRefinementWork,
      .most_cost = (options_.work - spent()) / unit};
  if (after.ok()) {
    compare.interpreter.limits.max_loop_trips = std::min(
        most_trips, std::max({before_.usual_trips(), after_.usual_trips(),
                              kNudgedTripFactor *
                                  std::max(before_.trips(), after_.trips())}));
  }
  Outcome outcome = comparer_.Compare(arguments, before, after, compare);
  other_work_ += outcome.cost * unit;
  const bool needs_special_input =
      outcome.verdict == Verdict::kSpecialValues && !outcome.is_ordinary;
  evidence_.Add(std::move(outcome), kind, before);
  return needs_special_input;
}

absl::StatusOr<Literal> Sampler::RunAfter(const Arguments& arguments,
                                          bool patiently) {
  if (!patiently) {
    absl::StatusOr<Literal> result = after_.Run(arguments);
    if (!absl::IsResourceExhausted(result.status()) ||
        !after_.subject().has_loop() || evidence_.has_doubt() ||
        !IsOrdinary(arguments))
      return result;
  }
  EvaluationLimits limits = options_.interpreter.limits;
  const auto lower = [](int64_t& limit, double taken) {
    const double enough = taken * kMostSlowdown;
    if (enough < static_cast<double>(limit))
      limit = std::max(limit / kShareOfLimits, static_cast<int64_t>(enough));
  };
  // Without a loop of its own, `before` is no measure of one.
  if (before_.subject().has_loop()) {
    lower(limits.max_loop_trips, static_cast<double>(before_.trips()));
    lower(limits.max_work, before_.last_work());
  }
  return after_.RunWithin(limits, arguments);
}

}  // namespace hlocheck
