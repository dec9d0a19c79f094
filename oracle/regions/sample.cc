#include "oracle/regions/sample.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "hlo/dims.h"
#include "interpreter/interpreter.h"
#include "interpreter/work.h"
#include "oracle/regions/projection.h"
#include "oracle/regions/shrink.h"
#include "oracle/sampling/inputs.h"
#include "oracle/sampling/sampling.h"

namespace hlocheck {
namespace {

// In steps of work, for one run of both sides.
// A region of more is projected, onto as many elements as fit in this.
constexpr double kSmallWork = 1e4;
// A projection sorts and gathers each term, where the whole op would run in a
// tight loop.
constexpr double kWorkOfAGatheredTerm = 64;
// A region with seams that takes no more also runs at its real size.
constexpr double kFullSizeWork = 1e8;
// A finding of no more keeps its real size.
constexpr double kReadableWork = 2e6;

constexpr int64_t kMostElements = 256;
constexpr int64_t kFewestElements = 4;

// Inputs are drawn until they have taken kInputWork: from one round of the
// profiles to six. A costly region gets fewer, down to an ordinary input and
// three others.
constexpr double kInputWork = 3e5;
constexpr int kFewInputs = 18;
constexpr int kMostInputs = 108;
constexpr double kCostlyInputWork = 2e6;
constexpr int kFewestInputs = 4;
constexpr int kInputsAtFullSize = 1;
// A region of more is searched only if it compares, or if its bits differed.
constexpr double kAlwaysSearchedWork = 3e3;
// A search may take the work of this many runs, and at least this much.
constexpr double kRunsOfASearch = 400;
constexpr double kLeastSearchWork = 1e9;

double WorkOf(const Region& region) {
  double work = EstimateWork(*region.before) + EstimateWork(*region.after);
  for (const Instruction* input : region.before->entry()->Parameters())
    work +=
        static_cast<double>(input->shape().CheckedElementCount().value_or(0));
  return work;
}

bool Compares(const Module& module) {
  return std::ranges::count(module.entry()->instructions(), Opcode::kCompare,
                            &Instruction::opcode) > 0;
}

RegionSample Run(const Region& region, const OracleOptions& given) {
  const double work = WorkOf(region);
  OracleOptions options = given;

  options.inputs = given.inputs.value_or(static_cast<int>(std::max(
      std::clamp<double>(kCostlyInputWork / work, kFewestInputs, kFewInputs),
      std::min<double>(kInputWork / work, kMostInputs))));
  const bool may_search = given.search && work <= kReadableWork;
  options.search =
      may_search && (work <= kAlwaysSearchedWork || Compares(*region.before) ||
                     Compares(*region.after));
  Judgement judgement = JudgeBySampling(*region.before, *region.after, options);
  if (may_search && !options.search &&
      judgement.verdict > Verdict::kIdentical &&
      judgement.verdict < Verdict::kInconclusive) {
    options.search = true;
    options.inputs = 1;
    Judgement searched =
        JudgeBySampling(*region.before, *region.after, options);
    if (searched.verdict == Verdict::kMiscompile)
      judgement = std::move(searched);
  }
  judgement.region = region;
  const double spent = work * static_cast<double>(judgement.inputs);
  return {std::move(judgement), spent};
}

// Whether an ordinary input gives results that have little in common.
bool AreFarApart(const Region& region, const OracleOptions& options) {
  constexpr double kShareOfLargest = 0.5;
  if (!IsFloat(region.before->entry()->root()->type()) ||
      !CheckArgumentsFit(*region.before, options.interpreter.limits).ok())
    return false;
  const Arguments input =
      OrdinaryArguments(*region.before, options.seed, options.ranges);
  const auto before = Evaluate(*region.before, input, options.interpreter);
  const auto after = Evaluate(*region.after, input, options.interpreter);
  if (!before.ok() || !after.ok() || SameValue(*before, *after)) return false;
  double largest = 0;
  double apart = 0;
  for (int64_t i = 0; i < before->size(); ++i) {
    const double x = before->GetDouble(i);
    const double y = after->GetDouble(i);
    if (!std::isfinite(x - y)) continue;
    largest = std::max({largest, std::abs(x), std::abs(y)});
    apart = std::max(apart, std::abs(x - y));
  }
  return apart > kShareOfLargest * largest;
}

RegionSample RunUnlessFarApart(const Region& region,
                               const OracleOptions& options) {
  const double work = WorkOf(region);
  OracleOptions bounded = options;
  bounded.work =
      std::min(options.work, std::max(kLeastSearchWork, kRunsOfASearch * work));
  if (work <= kInputWork || !AreFarApart(region, options))
    return Run(region, bounded);
  return {
      {.verdict = Verdict::kMiscompile, .reason = "the results are far apart"},
      work};
}

struct Projection {
  Region region;
  Offsets elements;
};

std::optional<Projection> ProjectSome(const Region& region, double work,
                                      double most_work, uint64_t seed) {
  if (work <= kSmallWork || !TermsPerElement(*region.before->entry()->root()) ||
      !TermsPerElement(*region.after->entry()->root()))
    return std::nullopt;
  const Offsets chosen = ChooseElements(region, kMostElements, seed);
  const Offsets boundaries =
      work > std::min(most_work, kFullSizeWork) && HasSeams(region)
          ? FindBoundaries(region, seed)
          : Offsets();
  for (int64_t count = kMostElements; count >= kFewestElements; count /= 4) {
    Offsets elements(chosen.begin(),
                     chosen.begin() + std::min(count, std::ssize(chosen)));
    // Both ends of the list hold those of one side.
    const int64_t half = std::min(count, std::ssize(boundaries)) / 2;
    elements.insert(elements.end(), boundaries.begin(),
                    boundaries.begin() + half);
    elements.insert(elements.end(), boundaries.end() - half, boundaries.end());
    std::ranges::sort(elements);
    elements.erase(std::ranges::unique(elements).begin(), elements.end());
    const double most = count == kFewestElements
                            ? std::max(kSmallWork, std::min(most_work, work) /
                                                       kWorkOfAGatheredTerm)
                            : kSmallWork;
    if (std::optional<Region> projected = Project(region, elements, most))
      return Projection{*std::move(projected), std::move(elements)};
  }
  return std::nullopt;
}

int64_t OffsetOf(DimSpan index, const Shape& shape) {
  int64_t offset = 0;
  for (int64_t d = 0; d < shape.rank(); ++d)
    offset = offset * shape.dim(d) + index[d];
  return offset;
}

// Only a harmless verdict. A constant may fit one small size by chance, not
// two.
std::optional<RegionSample> RunShrunk(const Region& region,
                                      const OracleOptions& options) {
  std::optional<RegionSample> worst;
  for (const int64_t smallest : {3, 4}) {
    const std::optional<Region> small = Shrink(region, smallest);
    if (!small) return std::nullopt;
    RegionSample sample = RunUnlessFarApart(*small, options);
    if (sample.judgement.verdict >= Verdict::kInconclusive) return std::nullopt;
    sample.judgement.exhaustive = false;
    if (!worst || sample.judgement.verdict > worst->judgement.verdict)
      worst = std::move(sample);
  }
  return worst;
}

RegionSample Sample(const Region& region, const OracleOptions& options,
                    double most_work, decltype(Run) run) {
  const double work = WorkOf(region);
  const std::optional<Projection> projection =
      ProjectSome(region, work, most_work, options.seed);
  if (!projection) {
    // As for the sum of a billion elements, which no projection makes smaller.
    if (work > kReadableWork) {
      if (std::optional<RegionSample> small = RunShrunk(region, options))
        return *std::move(small);
    }
    if (work <= most_work) return run(region, options);
    return {{.verdict = Verdict::kInconclusive,
             .reason = "what the step changed is too costly to evaluate",
             .cause = "a limit was reached"},
            most_work};
  }
  RegionSample sample = run(projection->region, options);
  sample.judgement.exhaustive = false;
  if (sample.judgement.verdict >= Verdict::kInconclusive ||
      work > std::min(most_work, kFullSizeWork) || !HasSeams(region))
    return sample;
  OracleOptions once = options;
  once.inputs = kInputsAtFullSize;
  once.search = false;
  RegionSample full = run(region, once);
  if (full.judgement.verdict > sample.judgement.verdict &&
      full.judgement.verdict != Verdict::kInconclusive)
    sample.judgement = std::move(full.judgement);
  sample.work += full.work;
  return sample;
}

}  // namespace

RegionSample SampleRegion(const Region& region, const OracleOptions& options,
                          double most_work) {
  return Sample(region, options, most_work, RunUnlessFarApart);
}

Judgement ShowRegion(const Region& region, const OracleOptions& options,
                     double most_work) {
  const double work = WorkOf(region);
  Judgement shown = Sample(region, options, most_work, Run).judgement;
  if (!shown.difference) return shown;
  const bool is_projected = shown.region->before != region.before;
  if (is_projected && !ProjectSome(region, work, most_work, options.seed))
    return shown;
  if (work <= kReadableWork) {
    Judgement real = is_projected ? Run(region, options).judgement : shown;
    if (real.verdict == shown.verdict) return real;
  }
  const Shape& shape = region.before->entry()->root()->shape();
  const int64_t element =
      is_projected ? ProjectSome(region, work, most_work, options.seed)
                         ->elements[shown.difference->index[0]]
                   : OffsetOf(shown.difference->index, shape);
  const std::optional<Region> one = Project(
      region, {element}, std::max(kSmallWork, work / kWorkOfAGatheredTerm));
  if (!one || WorkOf(*one) > work / 2) return shown;
  Judgement small = Run(*one, options).judgement;
  if (small.verdict != shown.verdict) return shown;
  absl::StrAppend(&small.reason, ", shown for element [",
                  absl::StrJoin(Unravel(element, shape.dims()), ","), "] of ",
                  shape);
  return small;
}

}  // namespace hlocheck
