#include "oracle/solver/problem.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "hlo/number_format.h"
#include "interpreter/ops/op.h"
#include "interpreter/work.h"
#include "oracle/sampling/inputs.h"
#include "oracle/sampling/sampler.h"
#include "oracle/solver/answer.h"
#include "oracle/solver/decider.h"
#include "oracle/solver/encoder.h"
#include "oracle/solver/lanes.h"
#include "oracle/solver/rewriting.h"
#include "oracle/solver/search.h"
#include "oracle/solver/terms.h"

namespace hlocheck::solver {
namespace {

using enum Verdict;
using Kind = Node::Kind;

// Where the sides are known to differ, only an unlikely find is left to make.
constexpr int64_t kShareWhereSidesDiffer = 8;

// One of the encoder's steps costs this many, and it may take this share.
constexpr int64_t kStepsPerEncodingStep = 6;
constexpr int64_t kShareForEncoding = 5;
// Most proofs need no fold unrolled, and most faults few trips of a loop.
constexpr EncodingLimits kShallow = {.unrolled_terms = 1, .open_trips = 3};
constexpr EncodingLimits kDeep = {.unrolled_terms = kMostUnrolledTerms,
                                  .open_trips = 1024};
// An output of no more elements may be asked about one element at a time.
constexpr int64_t kMostSeparateElements = 256;

// Inputs that the interpreter is asked to run, and the work of each.
constexpr int kMostProposals = 6;
constexpr int kMostFinds = 2;
constexpr double kMostWorkOfModules = 2e8;
// A comparison takes many runs.
constexpr double kWorkPerStep = 20;
constexpr size_t kMostRareConditions = 4;
constexpr int kTriesForARoundInput = 4;
constexpr int kBitsOfARoundFloat = 3;

// What is compared: one element of an output, or any.
struct Question {
  Term before;
  Term after;
  // Where nothing is promised of `before`.
  Term is_open;
  // Of the element in its output.
  std::optional<Term> offset;
};

// Which of the results that HLO permits each side is taken to give. `before`
// may be held to the interpreter's; a proof must cover all of `after`'s.
struct Picks {
  bool before = false;
  bool after = false;
  // Whether even so an unspecified result is any, and only precision is picked.
  bool only_precision = false;
};

// Terms with variables in place of calls.
struct Goal {
  Term before;
  Term after;
  Term is_open;
  Term is_unfinished;
  std::optional<Term> offset;
  // The elements of parameters that they read.
  struct Read {
    int64_t leaf;
    Term offset;
    Term value;
  };
  std::vector<Read> reads;
};

bool MayBeIdentical(const Judgement& judgement) {
  return judgement.verdict == kIdentical || judgement.verdict == kInconclusive;
}

// The solver only proposes: what an input shows is for the interpreter to say.
void Propose(Problem& problem, const Arguments& input) {
  Sampler sampler(problem.before, problem.after, problem.options);
  sampler.Try(input);
  Judgement shown = std::move(sampler.evidence()).Conclude(/*exhaustive=*/true);
  Judgement& judgement = problem.judgement;
  judgement.inputs += shown.inputs;
  judgement.set_aside += shown.set_aside;
  if (shown.verdict == kInconclusive) return;
  if (std::pair(shown.verdict, shown.guarantee) >
      std::pair(judgement.verdict, judgement.guarantee)) {
    judgement.verdict = shown.verdict;
    judgement.reason = std::move(shown.reason);
    judgement.difference = std::move(shown.difference);
    judgement.cause.clear();
    judgement.region.reset();
    judgement.exhaustive = false;
  }
  if (judgement.verdict != kInconclusive)
    judgement.guarantee = std::max(judgement.guarantee, shown.guarantee);
}

// One encoding of the problem.
class Attempt {
 public:
  Attempt(Problem& problem, const EncodingLimits& limits)
      : problem_(problem),
        encoder_(terms_, problem.options.ranges, limits),
        decider_(terms_, problem.options.seed),
        limits_(limits) {}

  // Returns whether there are questions to ask.
  bool Encode(Steps& steps);
  // Whether a deeper encoding would hold more, and be affordable.
  bool is_shallow() const {
    return limits_.unrolled_terms < kDeep.unrolled_terms &&
           encoder_.was_limited() &&
           encoder_.steps_if_unrolled() <= static_cast<double>(limits_.steps);
  }
  void Solve(Steps& steps);

 private:
  bool AddQuestions(const Value& before, const Value& after, bool is_alone);
  bool HasChoice(Term Question::* side) const;
  Term Resolve(Term term, bool picks, bool only_precision);
  Goal GoalOf(const Question& question, Picks picks);
  Term Differ(const Goal& goal);
  Term IsOrdinary(const Goal& goal);

  bool CanGoOn(const Steps& steps) const {
    return !IsSettled(problem_.judgement) && proposals_left_ > 0 &&
           steps.left() > 0;
  }
  bool Prove(Picks picks, bool where_defined, Steps& steps);
  Answer Decide(Term term, const Goal& goal, Steps& steps);
  void ProposeInput(const Goal& goal, const Assignment& input, Steps& steps);
  std::optional<Assignment> FindRoundInput(Search& search, Term goal,
                                           Steps& steps);
  void SearchOrdinaryInputs(const Question& question, Steps& steps);
  bool ProveOverTheReals(Steps& steps);

  Problem& problem_;
  Terms terms_;
  Encoder encoder_;
  Decider decider_;
  EncodingLimits limits_;
  std::vector<Question> questions_;
  int proposals_left_ = kMostProposals;
  // Of both sides.
  Question is_unfinished_ = {terms_.Bool(false), terms_.Bool(false)};
};

bool Attempt::Encode(Steps& steps) {
  const absl::StatusOr<EncodedModule> before = encoder_.Encode(problem_.before);
  const absl::StatusOr<EncodedModule> after =
      before.ok() ? encoder_.Encode(problem_.after) : before;
  bool is_encoded =
      after.ok() && before->outputs.size() == after->outputs.size();
  for (size_t k = 0; is_encoded && k < before->outputs.size(); ++k) {
    is_encoded = AddQuestions(before->outputs[k], after->outputs[k],
                              before->outputs.size() == 1);
  }
  if (is_encoded)
    is_unfinished_ = {before->is_unfinished, after->is_unfinished};
  steps.Spend(kStepsPerEncodingStep * encoder_.steps());
  return is_encoded;
}

// One question with a variable index covers an array of any size. But where the
// index matters, a question for each of a few elements is easier.
bool Attempt::AddQuestions(const Value& before, const Value& after,
                           bool is_alone) {
  if (!Compatible(before.shape(), after.shape())) return false;
  const int64_t count = before.shape().element_count();
  if (count == 0) return true;
  const auto question_at = [&](Term offset) {
    const Array::Function& is_open = before.array()->is_open;
    return Question{encoder_.At(before, offset), encoder_.At(after, offset),
                    is_alone && is_open ? is_open(offset) : terms_.Bool(false),
                    offset};
  };
  TermList index;
  for (const int64_t size : before.sizes())
    index.push_back(terms_.Variable(ElementType::kS64, {0, size - 1}));
  const int64_t steps_before = encoder_.steps();
  const Question any =
      question_at(encoder_.offsets().Ravel(index, before.sizes()));
  if (!encoder_.status().ok()) return false;
  if (any.before == any.after) return true;

  std::vector<Question> each;
  if (count <= kMostSeparateElements &&
      count * (encoder_.steps() - steps_before) <=
          limits_.steps - encoder_.steps()) {
    const std::vector<Term> variables =
        VariablesOf(terms_, Differ(GoalOf(any, {})));
    const bool index_matters = std::ranges::any_of(
        index, [&](Term i) { return std::ranges::count(variables, i) > 0; });
    for (int64_t i = 0; index_matters && i < count; ++i)
      each.push_back(question_at(encoder_.offsets().Of(i)));
  }
  if (each.empty() || !encoder_.status().ok()) each = {any};
  std::erase_if(each, [](const Question& q) { return q.before == q.after; });
  questions_.insert(questions_.end(), each.begin(), each.end());
  return true;
}

bool Attempt::HasChoice(Term Question::* side) const {
  std::vector<Term> roots = {is_unfinished_.*side};
  for (const Question& question : questions_) roots.push_back(question.*side);
  return std::ranges::any_of(Cone(terms_, roots), [&](Term term) {
    return terms_[term].kind == Kind::kChoice;
  });
}

Term Attempt::Resolve(Term term, bool picks, bool only_precision) {
  const auto choose = [&](Term old,
                          const TermList& operands) -> std::optional<Term> {
    const Node& node = terms_[old];
    if (node.kind != Kind::kChoice) return std::nullopt;
    const bool is_precision =
        static_cast<Freedom>(node.key) == Freedom::kPrecision;
    return operands[picks && (is_precision || !only_precision) ? 0 : 1];
  };
  return Rewrite(terms_, Cone(terms_, {term}), choose).at(term);
}

Goal Attempt::GoalOf(const Question& question, Picks picks) {
  const auto of_before = [&](Term term) {
    return Resolve(term, picks.before, picks.only_precision);
  };
  const auto of_after = [&](Term term) {
    return Resolve(term, picks.after, picks.only_precision);
  };
  const Term roots[] = {of_before(question.before), of_after(question.after),
                        of_before(question.is_open),
                        terms_.Or(of_before(is_unfinished_.before),
                                  of_after(is_unfinished_.after))};
  const std::vector<Term> cone = Cone(terms_, roots);
  const TermMap made = Uninterpret(
      terms_, cone, [](const Node& node) { return node.kind == Kind::kCall; });
  Goal goal = {made.at(roots[0]), made.at(roots[1]), made.at(roots[2]),
               made.at(roots[3]), question.offset};
  for (const Term term : cone) {
    const Node& node = terms_[term];
    if (node.kind == Kind::kCall && node.key < kFirstFunction)
      goal.reads.emplace_back(node.key, made.at(node.operands[0]),
                              made.at(term));
  }
  return goal;
}

// In a module's result, any NaN is the same as any other.
Term Attempt::Differ(const Goal& goal) {
  Term same = terms_.SameBits(goal.before, goal.after);
  if (problem_.is_whole && IsFloat(terms_[goal.before].type)) {
    const auto is_nan = [&](Term x) { return terms_.Not(terms_.Equal(x, x)); };
    const Term before_is_nan = is_nan(goal.before);
    same = terms_.Or(same, terms_.And(before_is_nan, is_nan(goal.after)));
  }
  return terms_.Not(terms_.Or(same, goal.is_unfinished));
}

// Whether the floats that are read are far from overflow and underflow, and the
// result is finite.
Term Attempt::IsOrdinary(const Goal& goal) {
  Term is_ordinary = terms_.Not(goal.is_open);
  for (const Goal::Read& read : goal.reads) {
    const ElementType type = terms_[read.value].type;
    if (!IsIeee(type)) continue;
    const Term size = terms_.Apply(Opcode::kAbs, {read.value});
    const Term least =
        terms_.Number(type, std::sqrt(FormatOf(type).min_normal));
    const Term most = terms_.Number(type, std::sqrt(FormatOf(type).max));
    const Term is_large_enough = terms_.Less(least, size);
    is_ordinary = terms_.And(
        is_ordinary, terms_.And(is_large_enough, terms_.Less(size, most)));
  }
  const ElementType type = terms_[goal.before].type;
  if (!IsIeee(type)) return is_ordinary;
  const Term size = terms_.Apply(Opcode::kAbs, {goal.before});
  return terms_.And(is_ordinary,
                    terms_.Less(size, terms_.Number(type, INFINITY)));
}

void Attempt::ProposeInput(const Goal& goal, const Assignment& input,
                           Steps& steps) {
  const OracleOptions& options = problem_.options;
  const double work = WorkOfARun(problem_.before, problem_.after);
  if (--proposals_left_ < 0) return;
  if (work > (problem_.is_whole ? kMostWorkOfModules : kMostWorkOfARegion) ||
      !CheckArgumentsFit(problem_.before, options.interpreter.limits).ok()) {
    if (problem_.suspects == nullptr || !goal.offset) return;
    Lanes lanes(terms_, {*goal.offset}, 1);
    lanes.Assign(0, input);
    lanes.Run();
    problem_.suspects->push_back(
        static_cast<int64_t>(lanes[*goal.offset].Bits(0)));
    return;
  }
  steps.Spend(static_cast<int64_t>(work / kWorkPerStep));

  std::vector<Term> roots;
  for (const Goal::Read& read : goal.reads)
    roots.insert(roots.end(), {read.offset, read.value});
  Lanes lanes(terms_, roots, 1);
  lanes.Assign(0, input);
  lanes.Run();
  const InputSource source({&problem_.before}, options.seed, options.ranges);
  const Arguments ordinary = source.Draw(Profile::kOrdinary, 0);
  std::vector<Literal> leaves = LeavesOf(ordinary);
  for (const Goal::Read& read : std::views::reverse(goal.reads)) {
    const uint64_t offset = lanes[read.offset].Bits(0);
    if (offset < static_cast<uint64_t>(leaves[read.leaf].size()))
      leaves[read.leaf].SetBits(offset, lanes[read.value].Bits(0));
  }
  const Arguments arguments = source.Confined(WithLeaves(ordinary, leaves));
  if (InRanges(arguments, options.ranges)) Propose(problem_, arguments);
}

Answer Attempt::Decide(Term term, const Goal& goal, Steps& steps) {
  Answer answer = decider_.Decide(term, steps);
  if (answer.is_found()) ProposeInput(goal, answer.input, steps);
  return answer;
}

// Asks every question, even after one has failed, since another may hold a
// fault.
bool Attempt::Prove(Picks picks, bool where_defined, Steps& steps) {
  const Term no = terms_.Bool(false);
  bool holds = decider_.Decide(GoalOf({no, no, no}, picks).is_unfinished, steps)
                   .is_never();
  int found = 0;
  for (size_t k = 0; k < questions_.size(); ++k) {
    if (!CanGoOn(steps)) return false;
    const int64_t terms = terms_.size();
    const Goal goal = GoalOf(questions_[k], picks);
    steps.Spend(terms_.size() - terms);
    Term differ = Differ(goal);
    if (where_defined) differ = terms_.And(differ, terms_.Not(goal.is_open));
    Steps part(steps,
               k + 1 == questions_.size() ? steps.left() : steps.left() / 2);
    Answer answer = Decide(differ, goal, part);
    if (!answer.is_known() && holds) {
      answer = decider_.Enumerate(differ,
                                  std::exchange(problem_.enumeration_steps, 0));
      if (answer.is_found()) ProposeInput(goal, answer.input, steps);
    }
    holds &= answer.is_never();
    // What the interpreter did not confirm came of an uninterpreted function,
    // and other elements would only repeat it.
    if (answer.is_found() && (is_shallow() || ++found == kMostFinds))
      return false;
  }
  return holds;
}

// One whose floats have few digits. Arithmetic on them is mostly exact, so that
// rounding is no excuse.
std::optional<Assignment> Attempt::FindRoundInput(Search& search, Term goal,
                                                  Steps& steps) {
  for (int tries = 0; tries < kTriesForARoundInput; ++tries) {
    Answer answer = search.Sample(1, steps);
    for (auto& [variable, bits] : answer.input) {
      const ElementType type = terms_[variable].type;
      if (!IsFloat(type)) continue;
      bits &= ~uint64_t{0} << std::max(
                  0, FormatOf(type).mantissa_bits - kBitsOfARoundFloat);
    }
    if (answer.is_found() && Holds(terms_, goal, answer.input))
      return std::move(answer.input);
  }
  return std::nullopt;
}

// A difference that is excused must not hide one that is not. So this looks for
// one on ordinary inputs, and where only one side makes a rare choice.
void Attempt::SearchOrdinaryInputs(const Question& question, Steps& steps) {
  const Goal goal = GoalOf(question, {.before = true, .after = true});
  const Term differ = Differ(goal);
  const Term target = terms_.And(differ, IsOrdinary(goal));
  if (terms_[target].is_constant()) return;
  Search search(terms_, target, problem_.options.seed);
  const Answer seen = search.Survey(steps);
  if (seen.is_found()) {
    if (const std::optional<Assignment> round =
            FindRoundInput(search, target, steps)) {
      ProposeInput(goal, *round, steps);
    } else if (problem_.judgement.verdict != kRounding) {
      ProposeInput(goal, seen.input, steps);
    }
  } else if (Steps part(steps, steps.left() / 2);
             problem_.judgement.verdict != kRounding &&
             Decide(target, goal, part).is_never()) {
    return;
  }
  const std::vector<Term> before = Cone(terms_, {goal.before});
  const std::vector<Term> after = Cone(terms_, {goal.after});
  std::vector<Condition> rare = search.RareConditions();
  std::erase_if(rare, [&](Condition condition) {
    return std::ranges::binary_search(before, condition.term) ==
           std::ranges::binary_search(after, condition.term);
  });
  for (const Condition& condition :
       rare | std::views::take(kMostRareConditions)) {
    if (!CanGoOn(steps)) return;
    const Term met =
        condition.value ? condition.term : terms_.Not(condition.term);
    Steps part(steps, steps.left() / 2);
    Decide(terms_.And(met, target), goal, part);
  }
}

bool Attempt::ProveOverTheReals(Steps& steps) {
  constexpr Picks kPicks = {true, true, /*only_precision=*/true};
  const Term no = terms_.Bool(false);
  if (!terms_.Is(GoalOf({no, no, no}, kPicks).is_unfinished, 0)) return false;
  return std::ranges::all_of(questions_, [&](const Question& question) {
    const Goal goal = GoalOf(question, kPicks);
    const Term differ = terms_.Not(terms_.SameBits(goal.before, goal.after));
    return decider_.IsNeverOverTheReals(differ, steps);
  });
}

void Attempt::Solve(Steps& steps) {
  Judgement& judgement = problem_.judgement;
  const bool before_chooses = HasChoice(&Question::before);
  const bool after_chooses = HasChoice(&Question::after);
  // `before` makes the choices that `after` makes, or else the interpreter's.
  const auto prove = [&](bool where_defined) {
    if (before_chooses && after_chooses) {
      Steps part(steps, steps.left() / 2);
      if (Prove({}, where_defined, part)) return true;
    }
    Steps part(steps, after_chooses ? steps.left() / 2 : steps.left());
    return Prove({.before = true}, where_defined, part);
  };
  if (MayBeIdentical(judgement)) {
    if (prove(/*where_defined=*/false) && MayBeIdentical(judgement)) {
      judgement = {.inputs = judgement.inputs,
                   .set_aside = judgement.set_aside,
                   .exhaustive = judgement.exhaustive,
                   .proved = true,
                   .given = std::move(judgement.given)};
      return;
    }
    if (after_chooses) Prove({true, true}, /*where_defined=*/false, steps);
  }
  if (judgement.verdict == kUnspecified && problem_.is_whole) {
    judgement.proved =
        prove(/*where_defined=*/true) && judgement.verdict == kUnspecified;
  }
  if (IsSettled(judgement)) return;

  Steps rest(steps, steps.total() / kShareWhereSidesDiffer);
  if (judgement.verdict <= kSpecialValues && !judgement.proved_over_reals) {
    Steps part(rest, rest.left() / 2);
    judgement.proved_over_reals = ProveOverTheReals(part);
  }
  for (const Question& question : questions_) {
    if (!CanGoOn(rest) || MayBeIdentical(judgement)) break;
    SearchOrdinaryInputs(question, rest);
  }
}

}  // namespace

bool IsSettled(const Judgement& judgement) {
  return judgement.proved || judgement.verdict > kInconclusive;
}

double WorkOfARun(const Module& before, const Module& after) {
  double work = EstimateWork(before) + EstimateWork(after);
  for (const Instruction* parameter : before.entry()->Parameters())
    work += ops::Count(parameter->shape());
  return work;
}

Judgement Solve(Problem problem, Steps& steps) {
  Judgement& judgement = problem.judgement;
  for (EncodingLimits limits : {kShallow, kDeep}) {
    if (IsSettled(judgement) || steps.left() == 0) break;
    limits.steps = steps.left() / kShareForEncoding / kStepsPerEncodingStep /
                   (MayBeIdentical(judgement) ? 1 : kShareWhereSidesDiffer);
    Attempt attempt(problem, limits);
    const bool is_encoded = attempt.Encode(steps);
    const bool is_last = !attempt.is_shallow();
    Steps part(steps, is_last ? steps.left() : steps.left() / 4);
    if (is_encoded) attempt.Solve(part);
    if (is_last || !is_encoded) break;
  }
  if (judgement.proved || judgement.verdict > kSpecialValues)
    judgement.proved_over_reals = false;
  return std::move(judgement);
}

}  // namespace hlocheck::solver
