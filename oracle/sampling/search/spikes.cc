// One element of 100,000 is lost in the rounding of a sum, and is seldom a
// maximum. Where it dwarfs the rest, an off-by-one shows.
#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <set>
#include <utility>
#include <vector>

#include "hlo/dims.h"
#include "hlo/number_format.h"
#include "oracle/sampling/search/search.h"

namespace hlocheck {
namespace {

// Along a shorter dimension, ordinary inputs give each place its turn.
constexpr int64_t kShortestDimension = 12;
constexpr double kHeight = 4096;
constexpr size_t kMostConstants = 4;

// The places at which a module may treat neighbours differently.
std::set<int64_t> SeamsOf(const Module& module) {
  std::set<int64_t> seams;
  for (const Computation* computation : module.computations()) {
    for (const Instruction* instruction : computation->instructions()) {
      const Attributes& attributes = instruction->attributes();
      for (const SliceDim& slice : attributes.slice)
        seams.insert({slice.start, slice.limit});
      for (const WindowDim& window : attributes.window)
        seams.insert(window.size);
      for (const int64_t size : instruction->shape().dims()) seams.insert(size);
      const std::optional<Literal>& literal = attributes.literal;
      if (literal && IsInteger(literal->type()) && literal->size() == 1)
        seams.insert(literal->GetInt(0));
    }
  }
  return seams;
}

bool HasPlaceFor(const Literal& array, const Spike& spike) {
  return array.shape().is_array() && Contains(array.shape().dims(), spike.size);
}

void SetSpike(Literal& array, const Spike& spike, double value) {
  const Dims dims = array.shape().dims();
  const Dims strides = RowMajorStrides(dims);
  for (int64_t i = 0; i < array.size(); ++i) {
    for (size_t d = 0; d < dims.size(); ++d) {
      if (dims[d] != spike.size) continue;
      const int64_t from = i / strides[d] % dims[d] - spike.position;
      if (from >= 0 && from < spike.width) array.SetDouble(i, value);
    }
  }
}

std::vector<const Instruction*> OpsOf(const Module& before,
                                      const Module& after) {
  std::vector<const Instruction*> ops;
  for (const Module* module : {&before, &after}) {
    for (const Computation* computation : module->computations())
      std::ranges::copy(computation->instructions(), std::back_inserter(ops));
  }
  return ops;
}

}  // namespace

double SpikeHeight(ElementType type) {
  return std::min(kHeight, IsInexact(type)
                               ? std::sqrt(FormatOf(type).max) / 2
                               : static_cast<double>(MaxInteger(type)));
}

std::vector<Spike> ListSpikes(const Module& before, const Module& after) {
  std::set<int64_t, std::greater<>> sizes;
  for (const Instruction* parameter : before.entry()->Parameters()) {
    for (const Shape& leaf : parameter->shape().Leaves()) {
      for (const int64_t size : leaf.dims()) {
        if (size >= kShortestDimension) sizes.insert(size);
      }
    }
  }
  if (sizes.empty()) return {};
  std::vector<int64_t> changed;
  std::ranges::set_symmetric_difference(SeamsOf(before), SeamsOf(after),
                                        std::back_inserter(changed));

  // By how likely each is to matter.
  std::vector<Spike> next_to_a_seam;
  std::vector<Spike> at_an_end;
  std::vector<Spike> rest;
  for (const int64_t size : sizes) {
    at_an_end.push_back({size, size - 1, 1, 1});
    at_an_end.push_back({size, 0, 1, 1});
    for (const int64_t seam : changed) {
      if (seam <= 0 || seam >= size) continue;
      const bool has_gap =
          seam == size - 1 || std::ranges::binary_search(changed, seam + 1);
      (has_gap ? next_to_a_seam : rest).push_back({size, seam, 1, 1});
      rest.push_back({size, seam - 1, 2, 1});
      rest.push_back({size, seam - 1, 1, 1});
    }
  }
  std::vector<Spike> spikes;
  for (const std::vector<Spike>* group : {&next_to_a_seam, &at_an_end, &rest}) {
    for (const double sign : {1, -1}) {
      for (Spike spike : *group) {
        spike.sign = sign;
        spikes.push_back(spike);
      }
    }
  }
  return spikes;
}

Arguments WithSpike(const Arguments& ordinary, const Spike& spike) {
  std::vector<Literal> leaves = LeavesOf(ordinary);
  for (Literal& leaf : leaves) {
    if (!HasPlaceFor(leaf, spike)) continue;
    const bool is_pred = leaf.type() == ElementType::kPred;
    if (is_pred) leaf = Literal::Filled(leaf.shape(), spike.sign < 0);
    SetSpike(leaf, spike,
             is_pred ? spike.sign > 0 : spike.sign * SpikeHeight(leaf.type()));
  }
  return WithLeaves(ordinary, leaves);
}

std::vector<double> IntegerConstants(const Module& before,
                                     const Module& after) {
  std::vector<double> values;
  for (const Instruction* op : OpsOf(before, after)) {
    const std::optional<Literal>& literal = op->attributes().literal;
    if (!literal || !IsInteger(op->type()) || literal->size() != 1) continue;
    const double value = literal->GetDouble(0);
    if (value != 0 && values.size() < kMostConstants &&
        std::ranges::count(values, value) == 0)
      values.push_back(value);
  }
  return values;
}

std::vector<Exception> ListExceptions(const Module& before,
                                      const Module& after) {
  if (std::ranges::count(OpsOf(before, after), Opcode::kCompare,
                         &Instruction::opcode) == 0)
    return {};
  std::vector<double> constants = IntegerConstants(before, after);
  constants.push_back(0);
  std::vector<Exception> exceptions;
  for (const double constant : constants)
    exceptions.insert(exceptions.end(),
                      {{constant + 1, constant}, {constant, constant + 1}});
  return exceptions;
}

Arguments WithException(const Arguments& ordinary, const Spike& spike,
                        Exception exception) {
  std::vector<Literal> leaves = LeavesOf(ordinary);
  bool is_set = false;
  for (Literal& leaf : leaves) {
    if (!IsInteger(leaf.type()) && !IsFloat(leaf.type())) continue;
    leaf = Literal::Filled(leaf.shape(), exception.rest);
    if (HasPlaceFor(leaf, spike) && !std::exchange(is_set, true))
      SetSpike(leaf, spike, exception.own);
  }
  return WithLeaves(ordinary, leaves);
}

}  // namespace hlocheck
