#include "oracle/regions/sample.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "hlo/dims.h"
#include "interpreter/interpreter.h"
#include "interpreter/ops/index.h"
#include "interpreter/work.h"
#include "oracle/regions/batch.h"
#include "oracle/regions/copies.h"
#include "oracle/regions/indices.h"
#include "oracle/regions/probes.h"
#include "oracle/regions/projection.h"
#include "oracle/regions/seams.h"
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

// A few elements may take this many times what a run may: they are the only way
// to clear a wide region of long folds.
constexpr double kGraceForProjections = 4;
// A projection's lists take some 40 bytes for each term.
constexpr double kMostGatheredTerms = 1e7;
// For the seams that the first projection had no room for, and for spikes.
constexpr double kWorkForSeams = 2e5;
constexpr size_t kFewestSpikes = 4;
constexpr size_t kMostSpikes = 16;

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
// A region of more is searched only if it compares, or if its bits differed.
constexpr double kAlwaysSearchedWork = 3e3;
// A search may take the work of this many runs, and at least this much.
constexpr double kRunsOfASearch = 400;
constexpr double kLeastSearchWork = 1e9;

double WorkOf(const Region& region) {
  return EstimateWork(*region.before) + EstimateWork(*region.after);
}

bool Has(const Region& region, Opcode opcode) {
  const auto has = [&](const Module& module) {
    return std::ranges::count(module.entry()->instructions(), opcode,
                              &Instruction::opcode) > 0;
  };
  return has(*region.before) || has(*region.after);
}

RegionSample Run(const Region& region, const OracleOptions& given) {
  const double work = WorkOf(region);
  OracleOptions options = given;

  options.inputs = given.inputs.value_or(static_cast<int>(std::max(
      std::clamp<double>(kCostlyInputWork / work, kFewestInputs, kFewInputs),
      std::min<double>(kInputWork / work, kMostInputs))));
  const bool may_search = given.search && work <= kReadableWork;
  options.search = may_search && (work <= kAlwaysSearchedWork ||
                                  Has(region, Opcode::kCompare) ||
                                  Has(region, Opcode::kWhile));
  Judgement judgement = JudgeBySampling(*region.before, *region.after, options);
  if (may_search && !options.search &&
      judgement.verdict > Verdict::kIdentical &&
      judgement.verdict < Verdict::kInconclusive) {
    options.search = true;
    options.inputs = 1;
    Judgement searched =
        JudgeBySampling(*region.before, *region.after, options);
    searched.inputs += judgement.inputs;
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

// For a second look at what has been sampled in full elsewhere.
OracleOptions OnOneInput(OracleOptions options) {
  options.inputs = 1;
  options.search = false;
  return options;
}

bool IsSettled(const RegionSample& sample) {
  return sample.judgement.verdict >= Verdict::kInconclusive;
}

// A sample, and what its `region` is a projection of, if it is one.
struct Traced : RegionSample {
  std::optional<Region> source;
  Offsets elements;

  // A second look that cannot tell takes nothing from the first.
  void Add(Traced other) {
    other.work += work;
    work = other.work;
    if (other.judgement.verdict > judgement.verdict &&
        other.judgement.verdict != Verdict::kInconclusive)
      *this = std::move(other);
  }
};

class RegionSampler {
 public:
  RegionSampler(const OracleOptions& options, double most_work,
                decltype(Run) run)
      : options_(options), most_work_(most_work), run_(run) {}

  Traced Sample(const Region& region) const {
    const double work = WorkOf(region);
    const bool is_indexed = HasVariableIndices(region);
    if (is_indexed && work > std::min(most_work_, kReadableWork)) {
      if (std::optional<Traced> sample = AtFixedIndices(region))
        return *std::move(sample);
    }
    std::optional<Traced> sample = Projected(region, options_);
    if (sample) {
      if (!IsSettled(*sample) && FitsAtFullSize(region) && HasSeams(region))
        sample->Add({run_(region, OnOneInput(options_))});
    } else if (work > kReadableWork) {
      if (const std::optional<Region> small = WithSmallBatches(region)) {
        Traced narrow = Sample(*small);
        narrow.judgement.exhaustive = narrow.judgement.proved = false;
        return narrow;
      }
      // As for the sum of a billion elements, which no projection makes
      // smaller.
      sample = Shrunk(region);
    }
    if (!sample && work > most_work_) {
      return {{{.verdict = Verdict::kInconclusive,
                .reason = "what the step changed is too costly to evaluate",
                .cause = kLimitReached},
               most_work_}};
    }
    if (!sample) {
      sample = {run_(region, options_)};
      if (!IsSettled(*sample))
        sample->Add(Probed(region, FoldProbes(region, options_)));
    }
    if (is_indexed && !IsSettled(*sample) && work <= most_work_)
      sample->Add(Probed(region, IndexProbes(region)));
    return *std::move(sample);
  }

 private:
  bool FitsAtFullSize(const Region& region) const {
    return WorkOf(region) <= std::min(most_work_, kFullSizeWork);
  }

  Traced Probed(const Region& region,
                const std::vector<Arguments>& probes) const {
    return {{TryProbes(region, probes, options_).value_or(Judgement()),
             WorkOf(region) * static_cast<double>(probes.size())}};
  }

  static Traced From(const Region& source, Projection projection,
                     RegionSample sample) {
    sample.judgement.exhaustive = sample.judgement.proved = false;
    return {std::move(sample), source, std::move(projection.elements)};
  }

  std::vector<Arguments> IndexProbes(const Region& region) const {
    std::vector<Arguments> probes;
    if (!CheckArgumentsFit(*region.before, options_.interpreter.limits).ok())
      return probes;
    const Arguments ordinary =
        OrdinaryArguments(*region.before, options_.seed, options_.ranges);
    for (const IndexInputs& inputs :
         DrawIndexInputs(region, options_, /*with_profiles=*/false)) {
      Arguments& arguments = probes.emplace_back(ordinary);
      for (const auto& [number, value] : inputs) arguments[number] = value;
    }
    return probes;
  }

  // Nothing if a draw cannot be projected, or none was any evidence.
  std::optional<Traced> AtFixedIndices(const Region& region) const {
    std::optional<Traced> worst;
    for (const IndexInputs& inputs :
         DrawIndexInputs(region, options_, /*with_profiles=*/true)) {
      const std::optional<Region> fixed =
          FixIndices(region, inputs, options_.interpreter);
      if (!fixed) return std::nullopt;
      if (std::ranges::any_of(
              fixed->before->entry()->instructions(),
              [](const Instruction* op) { return HasUnspecifiedIndices(*op); }))
        continue;
      std::optional<Traced> sample =
          Projected(*fixed, worst ? OnOneInput(options_) : options_);
      if (!sample) return std::nullopt;
      if (worst) {
        worst->Add(*std::move(sample));
      } else if (sample->judgement.verdict != Verdict::kInconclusive) {
        worst = std::move(sample);
      }
      if (worst && IsSettled(*worst)) break;
    }
    return worst;
  }

  // Onto as many of the first of `elements` as `budget` allows, or else onto
  // the fewest, at up to `most`.
  static std::optional<Projection> ProjectFirst(const Region& region,
                                                Offsets elements, double budget,
                                                double most) {
    for (size_t count = elements.size();;
         count = std::max<size_t>(count / 4, kFewestElements)) {
      elements.resize(count);
      const bool is_last = count <= kFewestElements;
      std::optional<Projection> projection =
          Project(region, elements, is_last ? most : budget);
      if (projection || is_last) return projection;
    }
  }

  std::optional<Traced> Projected(const Region& region,
                                  const OracleOptions& options) const {
    const double work = WorkOf(region);
    const Instruction& root = *region.before->entry()->root();
    if (work <= kSmallWork || !TermsPerElement(root) ||
        !TermsPerElement(*region.after->entry()->root()))
      return std::nullopt;
    const bool has_long_fold = HasLongFold(region);
    const Seams seams = FindSeams(
        region, has_long_fold || !FitsAtFullSize(region), options.seed);
    const double most =
        std::clamp(std::min(kGraceForProjections * most_work_, work) /
                       kWorkOfAGatheredTerm,
                   kSmallWork, kMostGatheredTerms);
    std::optional<Projection> first =
        ProjectFirst(region,
                     ChooseElements(root.shape(), seams.elements, kMostElements,
                                    options.seed),
                     kSmallWork, most);
    if (!first) return std::nullopt;
    Traced sample = From(region, *first, run_(first->region, options));
    if (!IsSettled(sample) && has_long_fold)
      sample.Add(
          From(region, *first,
               Probed(first->region, FoldProbes(first->region, options))));

    Offsets rest = seams.elements;
    std::erase_if(rest, [&](int64_t element) {
      return std::ranges::binary_search(first->elements, element);
    });
    if (!IsSettled(sample) && !rest.empty() && HasSeams(region)) {
      if (const auto more = ProjectFirst(region, rest, kWorkForSeams, most))
        sample.Add(
            From(region, *more, run_(more->region, OnOneInput(options))));
    }
    if (has_long_fold && (HasSeams(region) || Has(region, Opcode::kSlice)))
      AddSpikes(region, seams, most, sample);
    return sample;
  }

  void AddSpikes(const Region& region, const Seams& seams, double most,
                 Traced& sample) const {
    const double start = sample.work;
    for (size_t k = 0;
         k < std::min(seams.terms.size(), kMostSpikes) && !IsSettled(sample) &&
         (k < kFewestSpikes || sample.work - start < kWorkForSeams);
         ++k) {
      const Seams::Term& term = seams.terms[k];
      const std::optional<Projection> one =
          Project(region, {term.element}, most);
      if (!one) return;
      const std::vector<Offsets> spike =
          InputsRead(*term.entry, *term.array, term.offset, most);
      sample.Add(From(region, *one,
                      Probed(one->region, SpikeProbes(*one, spike, options_))));
    }
  }

  // Only a harmless verdict. A constant may fit one small size by chance, not
  // two; and the second has sums as large as the real ones.
  std::optional<Traced> Shrunk(const Region& region) const {
    const std::optional<Region> flat = WithoutReductionTrees(region);
    std::optional<Traced> worst;
    for (const int64_t smallest : {3, 4}) {
      const std::optional<Region> small = Shrink(
          flat.value_or(region), smallest, /*weighted=*/worst.has_value());
      if (!small) return std::nullopt;
      RegionSample sample = RunUnlessFarApart(*small, options_);
      if (IsSettled(sample)) return std::nullopt;
      sample.judgement.exhaustive = sample.judgement.proved = false;
      if (!worst || sample.judgement.verdict > worst->judgement.verdict)
        worst = {std::move(sample)};
    }
    Judgement& judgement = worst->judgement;
    if (flat && judgement.verdict == Verdict::kIdentical &&
        IsInexact(region.before->entry()->root()->type())) {
      judgement.verdict = judgement.guarantee = Verdict::kRounding;
      judgement.reason = "the terms of a sum are taken in another order";
    }
    return worst;
  }

  const OracleOptions& options_;
  double most_work_;
  decltype(&Run) run_;
};

}  // namespace

RegionSample SampleRegion(const Region& region, const OracleOptions& options,
                          double most_work) {
  Traced sample =
      RegionSampler(options, most_work, RunUnlessFarApart).Sample(region);
  return {std::move(sample.judgement), sample.work};
}

Judgement ShowRegion(const Region& region, const OracleOptions& options,
                     double most_work) {
  const double work = WorkOf(region);
  const Traced sample = RegionSampler(options, most_work, Run).Sample(region);
  const Judgement& shown = sample.judgement;
  if (!shown.difference) return shown;
  const bool is_real = shown.region->before == region.before;
  if (work <= kReadableWork) {
    Judgement real = is_real ? shown : Run(region, options).judgement;
    if (real.verdict == shown.verdict) return real;
  }
  // It was shrunk, or its batches were.
  const Shape& shape = region.before->entry()->root()->shape();
  if (!is_real && (!sample.source ||
                   sample.source->before->entry()->root()->shape() != shape))
    return shown;

  const Dims& index = shown.difference->index;
  const int64_t element =
      is_real ? ops::OffsetOf(index, shape.dims()) : sample.elements[index[0]];
  Judgement small = shown;
  if (is_real || sample.elements.size() > 1) {
    const std::optional<Projection> one =
        Project(sample.source.value_or(region), {element},
                std::clamp(work / kWorkOfAGatheredTerm, kSmallWork,
                           kMostGatheredTerms));
    if (!one || WorkOf(one->region) > work / 2) return shown;
    small = Run(one->region, options).judgement;
    if (small.verdict != shown.verdict) return shown;
  }
  absl::StrAppend(&small.reason, ", shown for element [",
                  absl::StrJoin(Unravel(element, shape.dims()), ","), "] of ",
                  shape);
  return small;
}

}  // namespace hlocheck
