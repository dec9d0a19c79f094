#include "oracle/regions/refutation.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>
#include <vector>

#include "hlo/number_format.h"
#include "interpreter/interpreter.h"
#include "interpreter/work.h"
#include "oracle/enclosure/enclosure.h"
#include "oracle/regions/probes.h"
#include "oracle/sampling/compare/wide.h"
#include "oracle/sampling/inputs.h"

namespace hlocheck {
namespace {

// One input in this many must leave numbers to compare.
constexpr int64_t kLeastShareJudged = 2;
// For all the probes of one region.
constexpr double kMostWorkToConfirm = 1e9;

constexpr int kWideInputs = 4;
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

// A wider region rounds more often, so a small fault can pass for rounding in
// it. In f64 it cannot: the results may differ by no more than the sides' own
// constants were rounded.
bool AgreeOverTheReals(const Region& region, const OracleOptions& options) {
  const WideModule before = Widen(*region.before);
  const WideModule after = Widen(*region.after);
  const double tolerance = Tolerance(region);
  const InputSource source({region.before.get()}, options.seed, options.ranges);
  for (int k = 0; k < kWideInputs; ++k) {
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

// Whether a result hangs on so many values that a few of them seldom show.
bool MixesManyValues(const Region& region) {
  using enum Opcode;
  return HasLongFold(region) ||
         std::ranges::any_of(
             region.before->entry()->instructions(), [](const Instruction* op) {
               return IsAmong(op->opcode(), {kSort, kTopk, kWhile}) ||
                      (Family(op->opcode()) == OpFamily::kApply &&
                       op->shape().is_tuple());
             });
}

}  // namespace

Rarity RarityOf(const Judgement& sampled) {
  if (sampled.verdict != Verdict::kMiscompile) return Rarity::kSolved;
  return sampled.inputs > 1 ? Rarity::kSampled : Rarity::kOrdinary;
}

bool IsDecision(const ValueGraph& graph, Value value) {
  const ElementType type = graph[value].shape().type();
  if (!IsExact(type)) return false;
  const Node& maker = graph[value].kind == Node::Kind::kElement
                          ? graph[graph[value].operands[0]]
                          : graph[value];
  if (maker.Is(Opcode::kWhile) || maker.Is(Opcode::kBitcastConvert))
    return false;
  return maker.Is(Opcode::kCompare) ||
         (maker.Is(Opcode::kReduce) && maker.has_elements()) ||
         std::ranges::any_of(maker.data_operands(), [&](Value operand) {
           return IsInexact(graph[operand].shape().type());
         });
}

std::optional<Judgement> Confirm(const Suspicion& suspicion,
                                 const Judgement& sampled,
                                 const OracleOptions& options, double& work) {
  const Region& region = *sampled.region;
  const bool is_a_wrong_guess =
      !suspicion.starts_earlier && suspicion.rarity == Rarity::kTentative;
  if (sampled.exhaustive || !(suspicion.meets_a_decision ||
                              (!is_a_wrong_guess && MixesManyValues(region))))
    return std::nullopt;
  Judgement probed = ProbeWithWholeArrays(*region.before, *region.after,
                                          options, kMostWorkToConfirm);
  work += static_cast<double>(probed.inputs) *
          (EstimateWork(*region.before) + EstimateWork(*region.after));
  if (probed.verdict != Verdict::kMiscompile) return std::nullopt;
  probed.inputs += sampled.inputs;
  probed.region = region;
  return probed;
}

std::optional<Objection> ObjectionTo(const Suspicion& suspicion,
                                     const Judgement& sampled,
                                     const Judgement& solved,
                                     const OracleOptions& options) {
  const Verdict verdict = solved.verdict;
  if ((verdict == Verdict::kRounding || verdict == Verdict::kSpecialValues) &&
      !AgreeOverTheReals(*sampled.region, options))
    return {{"the sides are not the same over the reals"}};
  if (solved.proved || solved.proved_over_reals || solved.exhaustive)
    return std::nullopt;
  const bool is_real = suspicion.rarity != Rarity::kTentative;
  if ((is_real && suspicion.meets_a_decision) ||
      suspicion.rarity == Rarity::kDoubted) {
    return {{"a value has changed, and no input showed whether that matters",
             /*leaves_doubt=*/true}};
  }
  if (suspicion.rarity == Rarity::kSolved ||
      (suspicion.rarity == Rarity::kSampled && suspicion.ends_later &&
       MixesManyValues(*sampled.region)))
    return {{"the inputs tried may have missed a rare difference"}};
  if ((is_real ? verdict < Verdict::kUnspecified
               : verdict == Verdict::kRounding) &&
      (solved.inputs - solved.set_aside) * kLeastShareJudged < solved.inputs)
    return {{"most inputs left nothing to compare"}};
  return std::nullopt;
}

}  // namespace hlocheck
