// One element of 100,000 is lost in the rounding of a sum, and is seldom a
// maximum. Where it dwarfs the rest, an off-by-one shows.
#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <set>
#include <vector>

#include "hlo/dims.h"
#include "hlo/number_format.h"
#include "oracle/sampling/search/search.h"

namespace hlocheck {
namespace {

// Along a shorter dimension, ordinary inputs give each place its turn.
constexpr int64_t kShortestDimension = 12;
constexpr double kHeight = 4096;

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

void AddSpike(Literal& array, const Spike& spike) {
  if (!array.shape().is_array()) return;
  const Dims dims = array.shape().dims();
  if (std::ranges::count(dims, spike.size) == 0) return;
  const Dims strides = RowMajorStrides(dims);
  const bool is_pred = array.type() == ElementType::kPred;
  const double height =
      is_pred ? spike.sign > 0 : spike.sign * SpikeHeight(array.type());
  for (int64_t i = 0; i < array.size(); ++i) {
    bool is_spike = false;
    for (size_t d = 0; d < dims.size(); ++d) {
      if (dims[d] != spike.size) continue;
      const int64_t from = i / strides[d] % dims[d] - spike.position;
      is_spike |= from >= 0 && from < spike.width;
    }
    if (is_spike || is_pred) array.SetDouble(i, is_spike ? height : 1 - height);
  }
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
  for (Literal& leaf : leaves) AddSpike(leaf, spike);
  return WithLeaves(ordinary, leaves);
}

}  // namespace hlocheck
