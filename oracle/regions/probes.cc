#include "oracle/regions/probes.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "oracle/sampling/inputs.h"
#include "oracle/sampling/sampler.h"
#include "oracle/sampling/search/search.h"

namespace hlocheck {
namespace {

// In a shorter fold, random inputs give each term its turn.
constexpr int64_t kLongFold = 12;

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

}  // namespace

bool HasLongFold(const Region& region) {
  return LongestFold(region) >= kLongFold;
}

std::vector<Arguments> FoldProbes(const Region& region,
                                  const OracleOptions& options) {
  bool selects = false;
  bool may_saturate = false;
  ForEachOp(region, [&](const Instruction& op) {
    selects |=
        op.opcode() == Opcode::kMaximum || op.opcode() == Opcode::kMinimum;
    may_saturate |=
        IsTranscendental(op.opcode()) || op.opcode() == Opcode::kClamp;
  });
  if (!(selects || may_saturate) || !HasLongFold(region) ||
      !CheckArgumentsFit(*region.before, options.interpreter.limits).ok())
    return {};
  const InputSource source({region.before.get()}, options.seed, options.ranges);
  std::vector<Arguments> probes;
  const auto add = [&](const auto& change) {
    Arguments arguments = source.Draw(0);
    for (Literal& array : arguments) {
      if (!IsInteger(array.type()) && !IsFloat(array.type())) continue;
      for (int64_t i = 0; i < array.size(); ++i)
        array.SetDouble(i, change(array.GetDouble(i), array.type()));
    }
    probes.push_back(source.Confined(arguments));
  };
  for (const double sign : {-1, 1}) {
    if (!selects) break;
    add([&](double x, ElementType type) {
      return sign * SpikeHeight(type) / (1 + std::abs(x) / 4);
    });
  }
  const double scale = 1 / std::sqrt(static_cast<double>(LongestFold(region)));
  add([&](double x, ElementType type) {
    return IsFloat(type) ? x * scale : x;
  });
  return probes;
}

std::vector<Arguments> SpikeProbes(const Projection& projection,
                                   const std::vector<Offsets>& spike,
                                   const OracleOptions& options) {
  const InputSource source({projection.region.before.get()}, options.seed,
                           options.ranges);
  std::vector<Arguments> probes(2, source.Draw(0));
  for (double sign = 1; Arguments& arguments : probes) {
    for (size_t k = 0; k < spike.size(); ++k) {
      if (spike[k].empty()) continue;
      Literal& array = arguments[k];
      const bool is_pred = array.type() == ElementType::kPred;
      if (is_pred) array = Literal::Filled(array.shape(), sign < 0);
      const std::optional<Offsets>& held = projection.inputs[k];
      for (int64_t place : spike[k]) {
        if (held) {
          if (!std::ranges::binary_search(*held, place)) continue;
          place = std::ranges::lower_bound(*held, place) - held->begin();
        }
        array.SetDouble(place,
                        is_pred ? sign > 0 : sign * SpikeHeight(array.type()));
      }
    }
    arguments = source.Confined(arguments);
    sign = -sign;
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
