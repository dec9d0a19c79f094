// A wider region rounds more often, so a small fault can pass for rounding in
// it. In f64 it cannot.
#include <algorithm>
#include <cmath>
#include <set>
#include <utility>
#include <vector>

#include "hlo/number_format.h"
#include "interpreter/interpreter.h"
#include "oracle/enclosure/enclosure.h"
#include "oracle/regions/sample.h"
#include "oracle/sampling/compare/wide.h"
#include "oracle/sampling/inputs.h"

namespace hlocheck {
namespace {

constexpr int kInputs = 4;
// Relative to the largest element: f64's rounding, much amplified; and in ULPs,
// how far a constant that only one side has may move a result.
constexpr double kWideTolerance = 1e-9;
constexpr double kUlpsOfAConstant = 16;

std::set<std::pair<ElementType, double>> FloatConstants(const Module& module) {
  std::set<std::pair<ElementType, double>> constants;
  for (const Computation* computation : module.computations()) {
    for (const Instruction* instruction : computation->instructions()) {
      const std::optional<Literal>& literal = instruction->attributes().literal;
      if (!literal || !IsInexact(literal->type())) continue;
      for (int64_t i = 0; i < literal->size(); ++i) {
        if (IsFiniteAt(*literal, i))
          constants.emplace(literal->type(), MagnitudeAt(*literal, i));
      }
    }
  }
  return constants;
}

double Tolerance(const Region& region) {
  std::vector<std::pair<ElementType, double>> made;
  std::ranges::set_symmetric_difference(FloatConstants(*region.after),
                                        FloatConstants(*region.before),
                                        std::back_inserter(made));
  double tolerance = kWideTolerance;
  for (const auto& [type, value] : made)
    tolerance = std::max(tolerance, kUlpsOfAConstant * FormatOf(type).epsilon);
  return tolerance;
}

}  // namespace

bool AgreeOverTheReals(const Region& region, const OracleOptions& options) {
  const WideModule before = Widen(*region.before);
  const WideModule after = Widen(*region.after);
  const double tolerance = Tolerance(region);
  const InputSource source({region.before.get()}, options.seed, options.ranges);
  for (int k = 0; k < kInputs; ++k) {
    Arguments arguments = source.Draw(Profile::kOrdinary, k);
    for (Literal& argument : arguments) argument = Widen(argument);
    const auto x = Evaluate(*before.module, arguments, options.interpreter);
    const auto y = Evaluate(*after.module, arguments, options.interpreter);
    if (!x.ok() || !y.ok()) return false;
    // Where the terms cancel, they were still of the inputs' size, which is 1.
    double largest = IsInexact(x->type()) ? kWideTolerance / tolerance : 0;
    double apart = 0;
    for (int64_t i = 0; i < x->size(); ++i) {
      if (!IsFiniteAt(*x, i)) continue;
      largest = std::max(largest, MagnitudeAt(*x, i));
      apart = std::max(apart, Distance(*x, i, *y, i));
    }
    if (!(apart <= (IsInexact(x->type()) ? tolerance * largest : 0)))
      return false;
  }
  return true;
}

}  // namespace hlocheck
