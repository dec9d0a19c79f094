#include "oracle/sampling/inputs.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "oracle/sampling/ordinary.h"
#include "oracle/sampling/profiles.h"
#include "oracle/sampling/ranges.h"

namespace hlocheck {
namespace {

using enum Profile;

// Of a large constant, the first elements say enough.
constexpr int64_t kElementsOfAConstant = 16;

// Any three in a row hold one with small numbers and one with remarkable ones.
// Nothing stands for a mix.
constexpr std::optional<Profile> kRound[] = {
    kEdges,   kTies,     std::nullopt, kSpread,      kConstants, kBenign,
    kSpecial, kTies,     std::nullopt, kEdges,       kTiny,      kUniform,
    kSpread,  kOrdinary, kConstants,   std::nullopt, kLarge,     kUniform};
constexpr Profile kMixed[] = {kOrdinary, kOrdinary, kBenign, kTies,
                              kTies,     kEdges,    kEdges,  kConstants,
                              kSpread,   kUniform,  kUniform};

void NoteConstant(const Literal& array, InputSource::Landmarks& landmarks) {
  for (int64_t i = 0; i < std::min(array.size(), kElementsOfAConstant); ++i) {
    if (IsInteger(array.type())) {
      landmarks.integers.push_back(
          IsSigned(array.type()) ? array.GetInt(i)
                                 : static_cast<int64_t>(array.GetBits(i)));
    } else if (IsInexact(array.type()) && std::isfinite(array.GetDouble(i))) {
      landmarks.floats.push_back(array.GetDouble(i));
    }
  }
}

void NoteInstruction(const Instruction& instruction,
                     InputSource::Landmarks& landmarks) {
  using enum Opcode;
  const Opcode opcode = instruction.opcode();
  if (opcode == kConstant && instruction.attributes().literal) {
    for (const Literal& leaf : instruction.attributes().literal->Leaves())
      NoteConstant(leaf, landmarks);
  } else if (opcode == kDynamicSlice || opcode == kDynamicUpdateSlice ||
             opcode == kGather || opcode == kScatter) {
    const Dims& dims = instruction.operand(0)->shape().dims();
    const Dims& window = opcode == kDynamicUpdateSlice
                             ? instruction.operand(1)->shape().dims()
                             : instruction.attributes().slice_sizes;
    for (size_t d = 0; d < dims.size(); ++d) {
      landmarks.sizes.push_back(dims[d]);
      if (d < window.size() && window[d] < dims[d])
        landmarks.sizes.push_back(dims[d] - window[d]);
    }
  } else if (opcode == kConditional) {
    landmarks.sizes.push_back(std::ssize(instruction.callees()));
  }
}

bool IsLikeAUsers(std::optional<Profile> profile) {
  return profile == kOrdinary || profile == kBenign;
}

Arguments InsideRanges(Arguments arguments, const ValueRanges& ranges,
                       bool favour_ends, Random& random) {
  if (ranges.empty()) return arguments;
  std::vector<Literal> leaves = LeavesOf(arguments);
  for (const auto& [leaf, range] : ranges) {
    if (leaf < std::ssize(leaves))
      Confine(leaves[leaf], range, favour_ends, random);
  }
  return WithLeaves(arguments, leaves);
}

template <typename T>
void Deduplicate(std::vector<T>& values, T fallback) {
  if (values.empty()) values.push_back(fallback);
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

}  // namespace

InputSource::InputSource(absl::Span<const Module* const> modules, uint64_t seed,
                         ValueRanges ranges)
    : ranges_(std::move(ranges)), seed_(seed) {
  for (const Instruction* parameter : modules[0]->entry()->Parameters())
    parameters_.push_back(parameter->shape());
  for (const Module* module : modules) {
    for (const Computation* computation : module->computations()) {
      for (const Instruction* instruction : computation->instructions())
        NoteInstruction(*instruction, landmarks_);
    }
  }
  Deduplicate<double>(landmarks_.floats, 1);
  Deduplicate<int64_t>(landmarks_.integers, 1);
  Deduplicate<int64_t>(landmarks_.sizes, 8);
}

std::optional<Profile> InputSource::ProfileOf(int64_t index) const {
  if (index == 0) return kOrdinary;
  return kRound[(MixSeed(seed_, 0) % std::size(kRound) + index) %
                std::size(kRound)];
}

bool InputSource::IsTypical(int64_t index) const {
  return IsLikeAUsers(ProfileOf(index));
}

Arguments InputSource::Draw(int64_t index) const {
  return DrawArguments(ProfileOf(index), index);
}

Arguments InputSource::Draw(Profile profile, int64_t index) const {
  return DrawArguments(profile, index);
}

Arguments InputSource::DrawArguments(std::optional<Profile> profile,
                                     int64_t index) const {
  Random random(MixSeed(seed_, index + 1));
  // Half the time the arrays share their scale or their one value.
  const std::optional<uint64_t> theme =
      random.OneIn(2) ? std::optional(random.Bits()) : std::nullopt;
  const auto draw = [&](const auto& self, const Shape& shape) -> Literal {
    if (shape.is_array()) {
      const Profile own = profile ? *profile : random.Pick(kMixed);
      return DrawArray(shape, own, landmarks_, theme ? *theme : random.Bits(),
                       random);
    }
    if (!shape.is_tuple()) return Literal(shape);
    std::vector<Literal> elements;
    for (const Shape& element : shape.elements())
      elements.push_back(self(self, element));
    return Literal::Tuple(shape, std::move(elements));
  };
  Arguments arguments;
  arguments.reserve(parameters_.size());
  for (const Shape& shape : parameters_) arguments.push_back(draw(draw, shape));
  const bool is_typical = IsLikeAUsers(profile);
  if (is_typical) arguments = MadeOrdinary(std::move(arguments));
  return InsideRanges(std::move(arguments), ranges_, !is_typical, random);
}

Arguments InputSource::Confined(const Arguments& arguments) const {
  Random random(seed_);
  return InsideRanges(arguments, ranges_, /*favour_ends=*/true, random);
}

Arguments OrdinaryArguments(const Module& module, uint64_t seed,
                            const ValueRanges& ranges) {
  return InputSource({&module}, seed, ranges).Draw(0);
}

bool InRanges(const Arguments& arguments, const ValueRanges& ranges) {
  if (ranges.empty()) return true;
  const std::vector<Literal> leaves = LeavesOf(arguments);
  return std::ranges::all_of(ranges, [&](const auto& entry) {
    return entry.first >= std::ssize(leaves) ||
           IsInRange(leaves[entry.first], entry.second);
  });
}

absl::Status CheckArgumentsFit(const Module& module,
                               const EvaluationLimits& limits) {
  double bytes = 0;
  for (const Instruction* parameter : module.entry()->Parameters()) {
    for (const Shape& leaf : parameter->shape().Leaves()) {
      const std::optional<int64_t> count = leaf.CheckedElementCount();
      if (!count)
        return absl::UnimplementedError(
            absl::StrCat("cannot evaluate parameter at ", parameter->name(),
                         ": its size is unbounded"));
      bytes += static_cast<double>(*count) *
               static_cast<double>(CarrierSize(leaf.type()));
    }
  }
  if (bytes <= static_cast<double>(limits.max_bytes)) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat("the parameters need ", bytes, " bytes, and the limit is ",
                   limits.max_bytes, "; --max-bytes raises it"));
}

std::vector<Literal> LeavesOf(const Arguments& arguments) {
  return Literal::Tuple(arguments).Leaves();
}

Arguments WithLeaves(const Arguments& arguments,
                     absl::Span<const Literal> leaves) {
  const Literal all =
      Literal::FromLeaves(Literal::Tuple(arguments).shape(), leaves);
  return {all.elements().begin(), all.elements().end()};
}

}  // namespace hlocheck
