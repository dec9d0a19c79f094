#include "oracle/regions/regions.h"

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "hlo/text/printer.h"
#include "hlo/text/source_location.h"
#include "interpreter/devices/topology.h"
#include "oracle/regions/counters.h"
#include "oracle/regions/extract.h"
#include "oracle/regions/sample.h"
#include "oracle/sampling/inputs.h"
#include "oracle/sampling/sampling.h"
#include "oracle/solver/solver.h"

namespace hlocheck {
namespace {

using enum Verdict;

// One run of a region may take this share of the work of a pair of modules; of
// a wider one, this much, in search of a fault or of a reason against one.
constexpr double kShareForOneRun = 1.0 / 16;
constexpr double kWorkToDoubtAnExcuse = 3e5;
constexpr double kWorkToDoubtAFault = 1e7;
// The shares of the solver's budget that one region may take, and those of a
// step together.
constexpr int64_t kSolverShareOfARegion = 40;
constexpr int64_t kSolverShareOfAStep = 4;
// A longer region is not worth remembering from step to step.
constexpr size_t kMostCachedBytes = 1 << 15;
// How many of a finding's inputs its reason names.
constexpr size_t kMostNamedInputs = 6;

Region Extract(const ValueGraph& graph, const Cut& cut, Names names) {
  return {Extract(graph, {cut.roots.first}, cut.inputs, names),
          Extract(graph, {cut.roots.second}, cut.inputs, names)};
}

int64_t KeyOf(const std::optional<Suspicion>& suspicion) {
  return suspicion ? suspicion->Key() : -1;
}

RegionVerdict Inconclusive(std::string reason, std::string cause) {
  return {.verdict = kInconclusive,
          .reason = std::move(reason),
          .cause = std::move(cause)};
}

RegionVerdict Uncut(const absl::Status& status) {
  return Inconclusive(
      std::string(status.message()),
      absl::IsUnimplemented(status) ? "an unknown was changed" : kLimitReached);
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

// A region computes every branch, so it cannot show that only one side ends.
const Node* LoopOutOfItsBranch(const Matcher& matcher, const Cut& cut) {
  const ValueGraph& graph = matcher.graph();
  absl::flat_hash_set<Value> old_branches;
  bool is_in_a_branch = false;
  for (const Value value : cut.interior) {
    if (!graph[value].Is(Opcode::kWhile) || !matcher.IsOld(value)) continue;
    const Value branch = graph[value].operands.back();
    old_branches.insert(branch);
    is_in_a_branch |= !graph[branch].operands.empty();
  }
  for (const Value value : cut.interior) {
    if (is_in_a_branch && graph[value].Is(Opcode::kWhile) &&
        !old_branches.contains(graph[value].operands.back()))
      return &graph[value];
  }
  return nullptr;
}

// Whether both sides compare one float with a constant, each with another. No
// pass does that for what it knows of the float, however seldom it lies
// between.
bool MovesAThreshold(const Matcher& matcher, const Cut& cut) {
  const ValueGraph& graph = matcher.graph();
  const auto is_threshold = [&](Value value) {
    const Node& node = graph[value];
    return node.Is(Opcode::kCompare) &&
           IsFloat(graph[node.operands[0]].shape().type()) &&
           graph[node.operands[0]].depends_on_input &&
           !graph[node.operands[1]].depends_on_input;
  };
  absl::flat_hash_set<std::pair<const Operation*, Value>> old_tests;
  for (const Value value : cut.interior) {
    if (is_threshold(value) && matcher.IsOld(value))
      old_tests.emplace(graph[value].operation, graph[value].operands[0]);
  }
  return std::ranges::any_of(cut.interior, [&](Value value) {
    return is_threshold(value) && !matcher.IsOld(value) &&
           old_tests.contains(
               std::pair(graph[value].operation, graph[value].operands[0]));
  });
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
  for (Value value = 0; value < graph_.size(); ++value) {
    const Node& node = graph_[value];
    if (node.kind == Node::Kind::kInput &&
        options.ranges.contains(node.index()))
      ranges_[value] = options.ranges.at(node.index());
  }
}

bool Regions::SpansDevices(const Cut& cut) const {
  return std::ranges::any_of(cut.interior, [&](Value value) {
    return graph_[value].depends_on_device;
  });
}

absl::StatusOr<Replication*> Regions::replication() {
  if (replication_ == nullptr) {
    ASSIGN_OR_RETURN(signature_, devices::Signature::Of(before_, after_));
    replication_ = std::make_unique<Replication>(
        graph_, signature_.topology, signature_.parameters,
        devices::IsPartitioned(before_));
  }
  return replication_.get();
}

absl::StatusOr<std::vector<DeviceCase>> Regions::CasesOf(const Cut& cut,
                                                         Names names) {
  if (!SpansDevices(cut))
    return std::vector<DeviceCase>{
        {devices::kNobody, Extract(graph_, cut, names), cut.inputs}};
  ASSIGN_OR_RETURN(Replication * known, replication());
  return hlocheck::CasesOf(graph_, *known, cut.roots, cut.inputs, names);
}

OracleOptions Regions::OptionsFor(absl::Span<const Value> inputs) const {
  OracleOptions options = {
      .seed = options_.seed,
      .inputs = options_.inputs == 0 ? std::nullopt : options_.inputs,
      .search = options_.search,
      .interpreter = options_.interpreter,
      .work = options_.work};
  for (int64_t k = 0; k < std::ssize(inputs); ++k) {
    if (const auto range = ranges_.find(inputs[k]); range != ranges_.end())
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

RegionVerdict Regions::Judge(const Cut& cut,
                             const std::optional<Suspicion>& suspicion,
                             double most_work) {
  if (const Node* loop = LoopOutOfItsBranch(matcher_, cut)) {
    return Inconclusive(
        absl::StrCat("the loop ", loop->instruction->name(),
                     " now runs under another condition, and may not end"),
        "the two sides could not be matched");
  }
  std::vector<int64_t> kind = KindOf(cut);
  kind.insert(kind.end(),
              {KeyOf(suspicion), std::bit_cast<int64_t>(most_work)});
  if (SpansDevices(cut) && replication().ok()) {
    for (const Value input : cut.inputs)
      kind.push_back(std::bit_cast<int64_t>(replication_->Of(input)));
  }
  if (const auto known = kinds_.find(kind); known != kinds_.end())
    return known->second;
  const absl::StatusOr<std::vector<DeviceCase>> cases =
      CasesOf(cut, Names::kFresh);
  if (!cases.ok())
    return Inconclusive(std::string(cases.status().message()),
                        "an op cannot be evaluated");
  RegionVerdict worst = {.proved = true, .proved_over_reals = true};
  for (const DeviceCase& own : *cases) {
    RegionVerdict verdict =
        Judge(own.region, OptionsFor(own.inputs), suspicion, most_work);
    if (verdict.verdict >= worst.verdict) std::swap(worst, verdict);
    worst.guarantee = std::max(worst.guarantee, verdict.guarantee);
    worst.proved_over_reals = (worst.proved_over_reals || worst.proved) &&
                              (verdict.proved_over_reals || verdict.proved);
    worst.proved &= verdict.proved;
    if (worst.verdict >= kInconclusive) break;
  }
  if (worst.verdict == kMiscompile && !cut.is_tied)
    worst.rarity = Rarity::kTentative;
  return kinds_[kind] = worst;
}

RegionVerdict Regions::Judge(const Region& region, const OracleOptions& options,
                             const std::optional<Suspicion>& suspicion,
                             double most_work) {
  if (work_ > most_work_) {
    return Inconclusive("the step's regions take more work than a step may use",
                        kLimitReached);
  }
  std::string text = absl::StrCat(KeyOf(suspicion), PrintModule(*region.before),
                                  PrintModule(*region.after));
  for (const auto& [input, range] : options.ranges) {
    absl::StrAppend(&text, " ", input, " ", std::bit_cast<int64_t>(range.low),
                    " ", std::bit_cast<int64_t>(range.high));
  }
  if (const auto known = cache_.verdicts.find(text);
      known != cache_.verdicts.end())
    return known->second;

  RegionSample sample = SampleRegion(region, options, most_work);
  work_ += sample.work;
  Judgement judgement =
      solver_steps_ < SolverSteps(options_) / kSolverShareOfAStep
          ? Solve(region, options, sample.judgement)
          : sample.judgement;
  const bool is_suspect = suspicion && judgement.verdict < kInconclusive;
  if (is_suspect && !judgement.proved && !judgement.proved_over_reals) {
    if (auto shown = Confirm(*suspicion, sample.judgement, options, work_))
      judgement = sample.judgement = *std::move(shown);
  }
  // Sampling takes one NaN for another, and a later op may not.
  const bool is_enumerated = judgement.exhaustive &&
                             judgement.verdict == kIdentical &&
                             !IsInexact(region.before->entry()->root()->type());
  RegionVerdict verdict = {
      judgement.verdict,          judgement.guarantee,
      judgement.reason,           judgement.cause,
      judgement.inputs,           judgement.proved || is_enumerated,
      judgement.proved_over_reals};
  if (verdict.verdict == kMiscompile) {
    verdict.rarity = RarityOf(sample.judgement);
  } else if (is_suspect) {
    if (const std::optional<Objection> objection =
            ObjectionTo(*suspicion, sample.judgement, judgement, options)) {
      verdict =
          Inconclusive(objection->reason, "a difference that no input showed");
      if (objection->leaves_doubt) verdict.rarity = Rarity::kDoubted;
    }
  }
  // Another step may have more work to spend.
  if (text.size() <= kMostCachedBytes && verdict.verdict != kInconclusive)
    cache_.verdicts[text] = verdict;
  return verdict;
}

Judgement Regions::Solve(const Region& region, const OracleOptions& options,
                         const Judgement& sampled) {
  const int64_t most = SolverSteps(options_) / kSolverShareOfARegion;
  int64_t left = most;
  Judgement judgement = SolveRegion(region, options, sampled, left);
  solver_steps_ += most - left;
  return judgement;
}

// A pass may have known something of the inputs that makes a difference
// impossible; and what looks special alone, ordinary inputs may bring about.
RegionVerdict Regions::Widen(const Cut& narrow, RegionVerdict verdict,
                             std::optional<Suspicion> suspicion) {
  if (verdict.verdict == kMiscompile && narrow.doubtful_input < 0 &&
      MovesAThreshold(matcher_, narrow))
    return verdict;
  Cut last = narrow;
  for (int width = 1; width <= Cutter::kWidest && verdict.verdict > kRounding;
       ++width) {
    const bool is_excused = verdict.verdict < kInconclusive;
    if (verdict.verdict == kMiscompile && !suspicion) suspicion.emplace();
    if (suspicion) {
      suspicion->rarity = std::max(suspicion->rarity, verdict.rarity);
      suspicion->starts_earlier = true;
    }
    absl::StatusOr<Cut> cut = cutter_.Make(narrow.roots, width);
    if (!cut.ok()) break;
    // Functions of different inputs do not become equal by more of them.
    if (cut->interior != last.interior && (is_excused || !cut->is_disjoint)) {
      RegionVerdict wider =
          Judge(*cut, is_excused ? std::nullopt : suspicion,
                is_excused ? kWorkToDoubtAnExcuse : kWorkToDoubtAFault);
      if (wider.verdict == kInconclusive) {
        verdict.rarity = std::max(verdict.rarity, wider.rarity);
        if (is_excused || wider.cause == kLimitReached) break;
        continue;
      }
      // The narrow excuse may be for inputs that the wider region did not meet.
      if (!is_excused || wider.verdict > verdict.verdict)
        verdict = std::move(wider);
      last = *std::move(cut);
    }
    if (is_excused && width == Cutter::kWidest - 1 &&
        std::ranges::none_of(last.inputs, [&](Value input) {
          return cutter_.MayBeSpecial(input);
        }))
      break;
  }
  if (suspicion) verdict.rarity = std::max(verdict.rarity, suspicion->rarity);
  if (verdict.verdict == kMiscompile && last.may_lack_a_bound)
    verdict.rarity = Rarity::kDoubted;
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

std::optional<Mismatch> Regions::Compare(ValuePair values,
                                         std::optional<Rarity> fault) {
  std::optional<Suspicion> suspicion;
  if (fault) suspicion = {*fault, true, IsDecision(graph_, values.second)};
  const absl::StatusOr<Cut> cut = cutter_.Make(values, 0);
  RegionVerdict verdict =
      cut.ok()
          ? Widen(*cut,
                  Judge(*cut, suspicion,
                        std::min(most_work_, kShareForOneRun * options_.work)),
                  suspicion)
          : Uncut(cut.status());
  if (verdict.verdict >= kInconclusive) {
    return Mismatch{.values = values,
                    .verdict = verdict.verdict,
                    .reason = std::move(verdict.reason),
                    .cause = std::move(verdict.cause),
                    .has_region = verdict.verdict == kMiscompile,
                    .rarity = verdict.rarity};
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
  has_accepted_a_loop_ |=
      !verdict.proved && std::ranges::any_of(cut->interior, [&](Value value) {
        return graph_[value].Is(Opcode::kWhile);
      });
  are_proved_ &= verdict.proved;
  are_proved_over_reals_ &= verdict.proved || verdict.proved_over_reals;
  return std::nullopt;
}

std::optional<Trips> Regions::CountTrips(const OpenLoop& loop) {
  for (size_t k = 0; k < loop.carried.size(); ++k) {
    if (graph_[loop.carried[k]].kind == Node::Kind::kInput &&
        cutter_.IsMasked(loop.inits[k]))
      special_states_.insert({loop.tested[k], loop.carried[k]});
  }
  return RunCounters(graph_, loop, options_.interpreter, ranges_);
}

Judgement Regions::Accepted() {
  return IsFinding(accepted_.verdict, options_.allowed)
             ? Show(worst_, worst_, accepted_, options_.work)
             : accepted_;
}

void Regions::AddProofs(Judgement& judgement) const {
  judgement.proved = are_proved_ && judgement.verdict == kIdentical;
  judgement.proved_over_reals = !judgement.proved && are_proved_over_reals_ &&
                                judgement.verdict <= kSpecialValues;
}

Judgement Regions::Show(const Mismatch& mismatch, double work) {
  Judgement judgement = {.verdict = mismatch.verdict,
                         .reason = mismatch.reason,
                         .cause = mismatch.cause};
  if (mismatch.verdict != kInconclusive) judgement.guarantee = mismatch.verdict;
  if (!mismatch.has_region) return judgement;
  return Show(mismatch.values, mismatch.users.value_or(mismatch.values),
              judgement, work);
}

std::optional<Arguments> Regions::Reach(const Mismatch& mismatch) const {
  Cut cut = {.roots = mismatch.values};
  const auto is_input = [&](Value value) {
    return graph_[value].kind == Node::Kind::kInput;
  };
  const auto parameters = before_.entry()->Parameters();
  for (const Value value :
       graph_.PostOrder({cut.roots.first, cut.roots.second}, is_input)) {
    const Node& node = graph_[value];
    if (node.depends_on_device || node.is_unknown ||
        (is_input(value) && !std::ranges::count(parameters, node.instruction)))
      return std::nullopt;
    if (is_input(value)) cut.inputs.push_back(value);
  }
  const Region region = Extract(graph_, cut, Names::kFresh);
  const Judgement judgement =
      JudgeBySampling(*region.before, *region.after, OptionsFor(cut.inputs));
  if (judgement.verdict != kMiscompile || !judgement.difference)
    return std::nullopt;
  const Arguments ordinary =
      OrdinaryArguments(before_, options_.seed, options_.ranges);
  std::vector<Literal> leaves = LeavesOf(ordinary);
  for (size_t k = 0; k < cut.inputs.size(); ++k)
    leaves[graph_[cut.inputs[k]].index()] = judgement.difference->witness[k];
  return WithLeaves(ordinary, leaves);
}

Judgement Regions::ShowFirstCase(const Cut& cut, Verdict wanted, double work) {
  const auto with_frames = [](const Module& side, const Module& original) {
    std::unique_ptr<Module> module = side.Clone();
    module->header.stack_frames = original.header.stack_frames;
    return module;
  };
  for (const DeviceCase& own :
       CasesOf(cut, Names::kKept).value_or(std::vector<DeviceCase>())) {
    const Region region = {with_frames(*own.region.before, before_),
                           with_frames(*own.region.after, after_)};
    OracleOptions options = OptionsFor(own.inputs);
    options.work = work;
    Judgement shown =
        ShowRegion(region, options, kShareForOneRun * options_.work);
    if (shown.verdict < wanted) shown = Solve(region, options, shown);
    if (shown.verdict != wanted || !shown.difference) continue;
    shown.region->ranges = options.ranges;
    if (own.device != devices::kNobody)
      absl::StrAppend(&shown.reason, ", on device ", own.device);
    return shown;
  }
  return {};
}

Judgement Regions::Show(ValuePair values, ValuePair place,
                        const Judgement& judgement, double work) {
  for (int width = 0; width <= Cutter::kWidest; ++width) {
    const absl::StatusOr<Cut> cut = cutter_.Make(values, width);
    if (!cut.ok()) break;
    // Its sides might differ only for inputs that cannot occur together.
    if (width == 0 && !cut->is_tied) {
      const absl::StatusOr<Cut> wider = cutter_.Make(values, 1);
      if (wider.ok() && wider->inputs.size() < cut->inputs.size()) continue;
    }
    Judgement shown = ShowFirstCase(*cut, judgement.verdict, work);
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
