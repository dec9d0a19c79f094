// Makes a witness plain by trying plainer values, on ever smaller parts of it.
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "interpreter/work.h"
#include "oracle/explain/explain.h"
#include "oracle/sampling/compare/comparer.h"
#include "oracle/sampling/inputs.h"

namespace hlocheck {
namespace {

// In the units of EstimateWork. One try may be 64 evaluations.
constexpr double kBudget = 1e7;
constexpr double kMostTries = 600;
constexpr double kMostWork = 2e8;
constexpr int64_t kLoopTrips = 1 << 16;

using Simplification = double (*)(double);

double ToDigits(double value, int digits) {
  const double scale =
      std::pow(10, digits - 1 - std::floor(std::log10(std::abs(value))));
  return std::isfinite(value) && std::isnormal(scale)
             ? std::round(value * scale) / scale
             : value;
}

// The plainest first. None touches what an earlier one has settled.
constexpr Simplification kSimplifications[] = {
    [](double) { return 0.0; },
    [](double x) { return x == 0 ? x : 1.0; },
    [](double x) { return x == 0 || x == 1 ? x
                          : x < 0          ? -1.0
                                           : 2.0; },
    [](double x) {
      return std::abs(x) > 0.5 ? ToDigits(std::round(x), 1) : ToDigits(x, 1);
    },
    [](double x) { return ToDigits(x, 2); },
};

class Simplifier {
 public:
  Simplifier(const Module& before, const Module& after,
             const Judgement& judgement, const OracleOptions& options)
      : before_(before),
        after_(after),
        comparer_(before_, after_),
        options_(options.interpreter),
        ranges_(options.ranges),
        work_(EstimateWork(before)),
        judgement_(judgement),
        leaves_(LeavesOf(judgement.difference->witness)),
        tries_left_(static_cast<int64_t>(
            std::min(kBudget / (EstimateWork(before) + EstimateWork(after)),
                     kMostTries))) {
    options_.limits.max_loop_trips =
        std::min(options_.limits.max_loop_trips, kLoopTrips);
  }

  Judgement Run() && {
    // Whole arrays first, so that a short budget is spent where it shows most.
    for (const bool in_parts : {false, true}) {
      for (const Simplification simplify : kSimplifications) {
        for (size_t leaf = 0; leaf < leaves_.size(); ++leaf)
          Simplify(simplify, leaf, 0, leaves_[leaf].size(), in_parts);
      }
    }
    return std::move(judgement_);
  }

 private:
  void Simplify(Simplification simplify, size_t leaf, int64_t begin,
                int64_t end, bool in_parts) {
    if (tries_left_ <= 0 || spent_ > kMostWork) return;
    std::vector<Literal> leaves = leaves_;
    for (int64_t i = begin; i < end; ++i) {
      const std::complex<double> value = leaves[leaf].GetComplex(i);
      const std::complex<double> plainer(simplify(value.real()),
                                         simplify(value.imag()));
      // A 64-bit integer that stays must not pass through a double.
      if (plainer != value || value == 0.0) leaves[leaf].SetComplex(i, plainer);
    }
    if (leaves[leaf] == leaves_[leaf] || Accept(std::move(leaves)) ||
        !in_parts || end - begin < 2)
      return;
    const int64_t middle = begin + (end - begin) / 2;
    Simplify(simplify, leaf, begin, middle, true);
    Simplify(simplify, leaf, middle, end, true);
  }

  bool Accept(std::vector<Literal> leaves) {
    --tries_left_;
    const Arguments arguments =
        WithLeaves(judgement_.difference->witness, leaves);
    if (!InRanges(arguments, ranges_)) return false;
    Outcome outcome = comparer_.Try(arguments, options_);
    spent_ += outcome.cost * work_;
    if (outcome.verdict != judgement_.verdict || !outcome.cause.empty())
      return false;
    if (outcome.guarantee < judgement_.guarantee &&
        outcome.verdict == judgement_.guarantee)
      return false;
    leaves_ = std::move(leaves);
    judgement_.reason = std::move(outcome.reason);
    judgement_.difference = std::move(outcome.difference);
    return true;
  }

  Subject before_;
  Subject after_;
  Comparer comparer_;
  InterpreterOptions options_;
  const ValueRanges& ranges_;
  double work_;
  double spent_ = 0;
  Judgement judgement_;
  std::vector<Literal> leaves_;
  int64_t tries_left_;
};

}  // namespace

Judgement OnPlainestWitness(const Module& before, const Module& after,
                            const Judgement& judgement,
                            const OracleOptions& options) {
  return Simplifier(before, after, judgement, options).Run();
}

}  // namespace hlocheck
