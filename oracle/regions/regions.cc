#include "oracle/regions/regions.h"

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "hlo/text/printer.h"
#include "hlo/text/source_location.h"
#include "oracle/regions/counters.h"
#include "oracle/regions/extract.h"
#include "oracle/regions/sample.h"

namespace hlocheck {
namespace {

using enum Verdict;

// One run of a region may take this share of the work of a pair of modules; of
// a wider one, this much, in search of a fault or of a reason against one.
constexpr double kShareForOneRun = 1.0 / 16;
constexpr double kWorkToDoubtAnExcuse = 3e5;
constexpr double kWorkToDoubtAFault = 1e7;
// A longer region is not worth remembering from step to step.
constexpr size_t kMostCachedBytes = 1 << 15;
// How many of a finding's inputs its reason names.
constexpr size_t kMostNamedInputs = 6;

Region Extract(const ValueGraph& graph, const Cut& cut, Names names) {
  return {Extract(graph, {cut.roots.first}, cut.inputs, names),
          Extract(graph, {cut.roots.second}, cut.inputs, names)};
}

RegionVerdict Inconclusive(std::string reason, std::string cause) {
  return {.verdict = kInconclusive,
          .reason = std::move(reason),
          .cause = std::move(cause)};
}

RegionVerdict Uncut(const absl::Status& status) {
  return Inconclusive(std::string(status.message()),
                      absl::IsUnimplemented(status) ? "an unknown was changed"
                                                    : "a limit was reached");
}

RegionVerdict Doubtful(const Node& input) {
  const Node::Kind kind = input.kind;
  if (kind == Node::Kind::kInput) {
    return Inconclusive(absl::StrCat("the loop ", input.instruction->name(),
                                     " was restructured"),
                        "the two sides could not be matched");
  }
  return Inconclusive(absl::StrCat("the step reads, changes or removes ",
                                   DescribeOperation(*input.instruction)),
                      "an unknown was changed");
}

std::string NameOf(const Node& node) {
  if (node.instruction == nullptr) return "";
  if (node.kind == Node::Kind::kInput &&
      node.instruction->opcode() == Opcode::kWhile)
    return absl::StrCat("the state of ", node.instruction->name());
  return node.instruction->name();
}

}  // namespace

Regions::Regions(const Matcher& matcher, const Module& before,
                 const Module& after, const OracleOptions& options,
                 RegionCache& cache, double most_work)
    : matcher_(matcher),
      graph_(matcher.graph()),
      before_(before),
      after_(after),
      options_(options),
      cache_(cache),
      most_work_(most_work) {
  const auto devices = [](int64_t count) {
    return ValueRange{0, static_cast<double>(count - 1)};
  };
  for (Value value = 0; value < graph_.size(); ++value) {
    const Node& node = graph_[value];
    if (node.kind == Node::Kind::kInput &&
        options.ranges.contains(node.index())) {
      ranges_[value] = options.ranges.at(node.index());
    } else if (node.Is(Opcode::kPartitionId)) {
      ranges_[value] = devices(before.header.attributes.num_partitions);
    } else if (node.Is(Opcode::kReplicaId)) {
      ranges_[value] = devices(before.header.attributes.replica_count);
    }
  }
}

OracleOptions Regions::OptionsFor(const Cut& cut) const {
  OracleOptions options = {
      .seed = options_.seed,
      .inputs = options_.inputs == 0 ? std::nullopt : options_.inputs,
      .search = options_.search,
      .interpreter = options_.interpreter,
      .work = options_.work};
  for (int64_t k = 0; k < std::ssize(cut.inputs); ++k) {
    if (const auto range = ranges_.find(cut.inputs[k]); range != ranges_.end())
      options.ranges[k] = range->second;
  }
  return options;
}

// Equal for cuts that differ only in which values their inputs are.
std::vector<int64_t> Regions::KindOf(const Cut& cut) const {
  absl::flat_hash_map<Value, int64_t> places;
  std::vector<int64_t> kind;
  for (const Value input : cut.inputs) {
    places.emplace(input, places.size());
    const Shape& shape = graph_[input].shape();
    kind.insert(kind.end(), {static_cast<int64_t>(shape.type()), shape.rank()});
    kind.insert(kind.end(), shape.dims().begin(), shape.dims().end());
    const auto range = ranges_.find(input);
    kind.push_back(range == ranges_.end() ? 0 : 1);
    if (range == ranges_.end()) continue;
    kind.insert(kind.end(), {std::bit_cast<int64_t>(range->second.low),
                             std::bit_cast<int64_t>(range->second.high)});
  }
  for (const Value value : cut.interior) {
    places.emplace(value, places.size());
    const Node& node = graph_[value];
    kind.insert(kind.end(), {std::bit_cast<int64_t>(node.operation),
                             std::ssize(node.operands)});
    kind.insert(kind.end(), node.callees.begin(), node.callees.end());
    for (const Value operand : node.data_operands())
      kind.push_back(places.at(operand));
  }
  kind.insert(kind.end(),
              {places.at(cut.roots.first), places.at(cut.roots.second)});
  return kind;
}

RegionVerdict Regions::Judge(const Cut& cut, bool must_agree,
                             double most_work) {
  std::vector<int64_t> kind = KindOf(cut);
  kind.insert(kind.end(),
              {must_agree ? 1 : 0, std::bit_cast<int64_t>(most_work)});
  if (const auto known = kinds_.find(kind); known != kinds_.end())
    return known->second;
  if (work_ > most_work_) {
    return Inconclusive("the step's regions take more work than a step may use",
                        "a limit was reached");
  }
  const Region region = Extract(graph_, cut, Names::kFresh);
  const OracleOptions options = OptionsFor(cut);
  std::string text = absl::StrCat(must_agree, PrintModule(*region.before),
                                  PrintModule(*region.after));
  for (const auto& [input, range] : options.ranges) {
    absl::StrAppend(&text, " ", input, " ", std::bit_cast<int64_t>(range.low),
                    " ", std::bit_cast<int64_t>(range.high));
  }
  if (const auto known = cache_.verdicts.find(text);
      known != cache_.verdicts.end())
    return kinds_[kind] = known->second;

  const RegionSample sample = SampleRegion(region, options, most_work);
  work_ += sample.work;
  const Judgement& judgement = sample.judgement;
  RegionVerdict verdict = {judgement.verdict, judgement.guarantee,
                           judgement.reason,  judgement.cause,
                           judgement.inputs,  judgement.exhaustive};
  if (must_agree &&
      (verdict.verdict == kRounding || verdict.verdict == kSpecialValues) &&
      !AgreeOverTheReals(*judgement.region, options))
    verdict = Inconclusive("the sides are not the same over the reals",
                           "a small difference");
  // Another step may have more work to spend.
  if (text.size() <= kMostCachedBytes && verdict.verdict != kInconclusive)
    cache_.verdicts[text] = verdict;
  return kinds_[kind] = verdict;
}

// A pass may have known something of the inputs that makes a difference
// impossible; and what looks special alone, ordinary inputs may bring about.
RegionVerdict Regions::Widen(const Cut& narrow, RegionVerdict verdict) {
  Cut last = narrow;
  for (int width = 1; width <= Cutter::kWidest && verdict.verdict > kRounding;
       ++width) {
    const bool is_excused = verdict.verdict < kInconclusive;
    absl::StatusOr<Cut> cut = cutter_.Make(narrow.roots, width);
    if (!cut.ok()) break;
    // Functions of different inputs do not become equal by more of them.
    if (cut->interior != last.interior && (is_excused || !cut->is_disjoint)) {
      RegionVerdict wider =
          Judge(*cut, verdict.verdict == kMiscompile,
                is_excused ? kWorkToDoubtAnExcuse : kWorkToDoubtAFault);
      if (wider.verdict == kInconclusive) {
        if (is_excused || wider.cause == "a limit was reached") break;
        continue;
      }
      // The narrow excuse may be for inputs that the wider region did not meet.
      if (!is_excused || wider.verdict > verdict.verdict)
        verdict = std::move(wider);
      last = *std::move(cut);
    }
    // A mask is seldom further away.
    if (is_excused && width == Cutter::kWidest - 1) break;
  }
  if (verdict.verdict == kMiscompile && last.doubtful_input >= 0)
    return Doubtful(graph_[last.doubtful_input]);
  if (verdict.verdict == kSpecialValues &&
      std::ranges::any_of(last.inputs, [&](Value input) {
        return special_states_.contains(input);
      })) {
    return Inconclusive(
        "a loop's body now treats an infinity or a NaN otherwise, and its "
        "state starts with one",
        "a special value may be an ordinary state");
  }
  return verdict;
}

std::optional<Mismatch> Regions::Compare(ValuePair values, bool is_widening) {
  const absl::StatusOr<Cut> cut = cutter_.Make(values, 0);
  RegionVerdict verdict =
      cut.ok()
          ? Widen(*cut,
                  Judge(*cut, is_widening,
                        std::min(most_work_, kShareForOneRun * options_.work)))
          : Uncut(cut.status());
  if (verdict.verdict >= kInconclusive) {
    return Mismatch{.values = values,
                    .verdict = verdict.verdict,
                    .reason = std::move(verdict.reason),
                    .cause = std::move(verdict.cause),
                    .has_region = verdict.verdict == kMiscompile};
  }
  if (verdict.verdict > accepted_.verdict) {
    accepted_.verdict = verdict.verdict;
    accepted_.reason = std::move(verdict.reason);
    worst_ = values;
  }
  accepted_.guarantee = std::max(accepted_.guarantee, verdict.guarantee);
  accepted_.inputs = accepted_.inputs == 0
                         ? verdict.inputs
                         : std::min(accepted_.inputs, verdict.inputs);
  accepted_.proved &= verdict.exhaustive && verdict.verdict == kIdentical;
  return std::nullopt;
}

std::optional<int64_t> Regions::CountTrips(const OpenLoop& loop) {
  for (size_t k = 0; k < loop.carried.size(); ++k) {
    if (graph_[loop.carried[k]].kind == Node::Kind::kInput &&
        cutter_.IsMasked(loop.inits[k]))
      special_states_.insert({loop.tested[k], loop.carried[k]});
  }
  return RunCounters(graph_, loop, options_.interpreter, ranges_);
}

Judgement Regions::Accepted() {
  return IsFinding(accepted_.verdict, options_.allowed)
             ? Show(worst_, worst_, accepted_)
             : accepted_;
}

Judgement Regions::Show(const Mismatch& mismatch) {
  Judgement judgement = {.verdict = mismatch.verdict,
                         .reason = mismatch.reason,
                         .cause = mismatch.cause};
  if (mismatch.verdict != kInconclusive) judgement.guarantee = mismatch.verdict;
  if (!mismatch.has_region) return judgement;
  return Show(mismatch.values, mismatch.users.value_or(mismatch.values),
              judgement);
}

Judgement Regions::Show(ValuePair values, ValuePair place,
                        const Judgement& judgement) {
  for (int width = 0; width <= Cutter::kWidest; ++width) {
    const absl::StatusOr<Cut> cut = cutter_.Make(values, width);
    if (!cut.ok()) break;
    // Its sides might differ only for inputs that cannot occur together.
    if (width == 0 && !cut->is_tied) {
      const absl::StatusOr<Cut> wider = cutter_.Make(values, 1);
      if (wider.ok() && wider->inputs.size() < cut->inputs.size()) continue;
    }
    const auto side = [&](Value root, const Module& original) {
      std::unique_ptr<Module> module =
          Extract(graph_, {root}, cut->inputs, Names::kKept);
      module->header.stack_frames = original.header.stack_frames;
      return module;
    };
    Judgement shown =
        ShowRegion({side(values.first, before_), side(values.second, after_)},
                   OptionsFor(*cut), kShareForOneRun * options_.work);
    if (shown.verdict != judgement.verdict || !shown.difference) continue;

    const Node& before = graph_[place.first];
    const Node& after = graph_[place.second];
    Region& region = *shown.region;
    region.before_name = before.instruction->name();
    region.after_name = after.instruction->name();
    region.source = SourceLocation(before_, *before.instruction);
    if (region.source.empty())
      region.source = SourceLocation(after_, *after.instruction);
    std::vector<std::string> names;
    for (const Value input : cut->inputs) {
      if (!std::ranges::count(names, NameOf(graph_[input])))
        names.push_back(NameOf(graph_[input]));
    }
    if (names.size() > kMostNamedInputs) {
      names.resize(kMostNamedInputs);
      names.emplace_back("others");
    }
    if (!names.empty())
      absl::StrAppend(&shown.reason,
                      ", taking as arbitrary: ", absl::StrJoin(names, ", "));
    shown.guarantee = judgement.guarantee;
    shown.exhaustive = false;
    return shown;
  }
  return {.verdict = kInconclusive,
          .reason = absl::StrCat(NameOf(graph_[place.first]),
                                 " seems to have changed (", judgement.reason,
                                 "), but no region shows it"),
          .cause = "a difference that no input showed"};
}

}  // namespace hlocheck
