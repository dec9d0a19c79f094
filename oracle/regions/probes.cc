#include "oracle/regions/probes.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "hlo/number_format.h"
#include "interpreter/work.h"
#include "oracle/sampling/inputs.h"
#include "oracle/sampling/sampler.h"
#include "oracle/sampling/search/search.h"

namespace hlocheck {
namespace {

// In a shorter fold, random inputs give each term its turn.
constexpr int64_t kLongFold = 12;
// The likeliest to matter come first: a guard such as 1e-12 shows where the
// squares are below it, and an exponential overflows past 88.
constexpr double kScales[] = {1e-7, 30, 1e-3, 1e-11, 1e4, 1e-16, 0.1, 4, 1e9};
// The first dominates a sum of exponentials, and does not overflow it.
constexpr double kHeights[] = {30, 1e6, -1e6};
// It saturates a sigmoid, and makes up for the logarithm of a long sum.
constexpr double kShift = 10;
constexpr double kScaleOfOneArray = 1e-3;
constexpr size_t kMostArraysScaledAlone = 4;
// Or as large as the type allows.
constexpr double kLargestInteger = 0x1p31 - 1;

template <typename Visitor>
void ForEachOp(const Region& region, Visitor visit) {
  for (const Module* module : {region.before.get(), region.after.get()}) {
    for (const Computation* computation : module->computations()) {
      for (const Instruction* op : computation->instructions()) visit(*op);
    }
  }
}

int64_t LongestFold(const Region& region) {
  int64_t longest = 1;
  ForEachOp(region, [&](const Instruction& op) {
    longest = std::max(longest, TermsPerElement(op).value_or(1));
  });
  return longest;
}

// The ordinary input, with change(x, type, parameter's number) for each real x.
template <typename Change>
Arguments Changed(const InputSource& source, const Change& change) {
  Arguments arguments = source.Draw(0);
  for (size_t k = 0; k < arguments.size(); ++k) {
    Literal& array = arguments[k];
    if (!IsExact(array.type()) && !IsFloat(array.type())) continue;
    for (int64_t i = 0; i < array.size(); ++i)
      array.SetDouble(i, change(array.GetDouble(i), array.type(), k));
  }
  return source.Confined(arguments);
}

// A projection holds the first or the last element of its result, and so the
// places that these dominate, as in a softmax.
Arguments WithSpikesAtTheEnds(const InputSource& source, double height) {
  Arguments arguments = source.Draw(0);
  for (Literal& array : arguments) {
    if (!IsFloat(array.type()) || array.size() == 0) continue;
    const double most = std::sqrt(FormatOf(array.type()).max) / 2;
    for (const int64_t i : {int64_t{0}, array.size() - 1})
      array.SetDouble(i, std::clamp(height, -most, most));
  }
  return source.Confined(arguments);
}

// Of floats.
struct Scaling {
  double operator()(double x, ElementType type, size_t) const {
    return IsFloat(type) ? x * factor : x;
  }
  double factor;
};

// Of integers and preds.
struct Filling {
  double operator()(double x, ElementType type, size_t) const {
    if (IsFloat(type)) return x;
    return IsInteger(type)
               ? std::min(value, static_cast<double>(MaxInteger(type)))
               : value != 0;
  }
  double value;
};

}  // namespace

bool HasLongFold(const Region& region) {
  return LongestFold(region) >= kLongFold;
}

std::vector<Arguments> FoldProbes(const Region& region,
                                  const OracleOptions& options) {
  bool selects = false;
  bool may_saturate = false;
  bool may_wrap = false;
  ForEachOp(region, [&](const Instruction& op) {
    selects |= IsAmong(op.opcode(), {Opcode::kMaximum, Opcode::kMinimum});
    may_saturate |=
        IsTranscendental(op.opcode()) || op.opcode() == Opcode::kClamp;
    may_wrap |= IsInteger(op.type()) && TermsPerElement(op) >= kLongFold;
  });
  if (!HasLongFold(region) ||
      !CheckArgumentsFit(*region.before, options.interpreter.limits).ok())
    return {};
  const InputSource source({region.before.get()}, options.seed, options.ranges);
  std::vector<Arguments> probes;
  const auto add = [&](const auto& change) {
    probes.push_back(Changed(source, change));
  };
  for (const double sign : {-1, 1}) {
    if (!selects) break;
    add([&](double x, ElementType type, size_t) {
      return type == ElementType::kPred
                 ? x
                 : sign * SpikeHeight(type) / (1 + std::abs(x) / 4);
    });
  }
  if (selects || may_saturate)
    add(Scaling{1 / std::sqrt(static_cast<double>(LongestFold(region)))});
  if (may_wrap) add(Filling{kLargestInteger});
  return probes;
}

Judgement ProbeWithWholeArrays(const Module& before, const Module& after,
                               const OracleOptions& options, double most_work) {
  if (!CheckArgumentsFit(before, options.interpreter.limits).ok()) return {};
  const InputSource source({&before}, options.seed, options.ranges);
  Sampler sampler(before, after, options);
  const double each = EstimateWork(before) + EstimateWork(after);
  const auto can_try = [&] {
    return sampler.CanGoOn() && (most_work -= each) >= 0;
  };
  const auto probe = [&](const auto& change) {
    if (can_try()) sampler.Try(Changed(source, change));
  };
  const auto parameters = before.entry()->Parameters();
  const int64_t floats =
      std::ranges::count_if(parameters, IsFloat, &Instruction::type);
  if (floats < std::ssize(parameters)) {
    for (const double value : {0.0, 1.0, kLargestInteger})
      probe(Filling{value});
    for (const double value : IntegerConstants(before, after))
      probe(Filling{value});
  }
  if (floats > 0) {
    for (const double height : kHeights) {
      if (can_try()) sampler.Try(WithSpikesAtTheEnds(source, height));
    }
    for (const double factor : kScales) probe(Scaling{factor});
    for (const double shift : {kShift, -kShift}) {
      probe([&](double x, ElementType type, size_t) {
        return IsFloat(type) ? x + shift : x;
      });
    }
    probe([](double, ElementType, size_t) { return 1; });
  }
  for (size_t k = 0; k < std::min(parameters.size(), kMostArraysScaledAlone);
       ++k) {
    if (floats < 2 || !IsFloat(parameters[k]->type())) continue;
    probe([&](double x, ElementType, size_t number) {
      return number == k ? x * kScaleOfOneArray : x;
    });
  }
  return std::move(sampler.evidence()).Conclude(/*exhaustive=*/true);
}

std::vector<Arguments> SpikeProbes(const Projection& projection,
                                   const std::vector<Offsets>& spike,
                                   const OracleOptions& options) {
  const Region& region = projection.region;
  const InputSource source({region.before.get()}, options.seed, options.ranges);
  const auto put = [&](Literal& array, size_t k, double value) {
    const std::optional<Offsets>& held = projection.inputs[k];
    for (int64_t place : spike[k]) {
      if (held) {
        if (!std::ranges::binary_search(*held, place)) continue;
        place = std::ranges::lower_bound(*held, place) - held->begin();
      }
      array.SetDouble(place, value);
    }
  };
  std::vector<Arguments> probes;
  for (const double sign : {1, -1}) {
    Arguments arguments = source.Draw(0);
    for (size_t k = 0; k < spike.size(); ++k) {
      if (spike[k].empty()) continue;
      Literal& array = arguments[k];
      const bool is_pred = array.type() == ElementType::kPred;
      if (is_pred) array = Literal::Filled(array.shape(), sign < 0);
      put(array, k, is_pred ? sign > 0 : sign * SpikeHeight(array.type()));
    }
    probes.push_back(source.Confined(arguments));
  }

  const size_t first =
      std::ranges::find_if_not(spike, &Offsets::empty) - spike.begin();
  if (first == spike.size()) return probes;
  for (const Exception exception :
       ListExceptions(*region.before, *region.after)) {
    Arguments arguments =
        Changed(source, [&](double x, ElementType type, size_t) {
          return type == ElementType::kPred ? x : exception.rest;
        });
    put(arguments[first], first, exception.own);
    probes.push_back(source.Confined(arguments));
  }
  return probes;
}

std::optional<Judgement> TryProbes(const Region& region,
                                   const std::vector<Arguments>& inputs,
                                   const OracleOptions& options) {
  if (inputs.empty()) return std::nullopt;
  Sampler sampler(*region.before, *region.after, options);
  for (const Arguments& input : inputs) sampler.Try(input);
  if (!sampler.evidence().has_miscompile()) return std::nullopt;
  Judgement judgement =
      std::move(sampler.evidence()).Conclude(/*exhaustive=*/false);
  judgement.region = region;
  return judgement;
}

}  // namespace hlocheck
