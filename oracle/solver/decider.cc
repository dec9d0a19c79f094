#include "oracle/solver/decider.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "base/random.h"
#include "oracle/solver/lanes.h"
#include "oracle/solver/rewriting.h"

namespace hlocheck::solver {
namespace {

using enum Opcode;

// In steps. Enumerating this much is quicker than starting Z3.
constexpr int64_t kQuickEnumeration = 10'000;
// What Z3 gets at first, and for a lemma or one step of an inversion.
constexpr int64_t kQuickQuery = 150'000;
constexpr int64_t kSmallQuery = 40'000;
// Each means between the first query and the last gets this share of the steps.
constexpr int64_t kShare = 12;

constexpr int64_t kManyInputs = 1 << 19;
constexpr size_t kMostConditions = 6;
constexpr size_t kMostLemmas = 32;
constexpr size_t kMostFixedVariables = 4;
constexpr int kMostCases = 2048;
// One step pays for making this many terms anew.
constexpr int64_t kRewritesPerStep = 6;

bool IsByPowerOfTwo(const Terms& terms, const Node& node) {
  const Node& last = terms[node.operands.back()];
  return last.is_constant() && std::has_single_bit(last.key);
}

bool Divides(const Terms& terms, const Node& node) {
  return IsInteger(node.type) &&
         (node.Is(kDivide) || node.Is(kRemainder) || node.Is(kMulhi)) &&
         !IsByPowerOfTwo(terms, node);
}

bool Multiplies(const Terms& terms, const Node& node) {
  return IsInteger(node.type) && node.Is(kMultiply) &&
         !IsByPowerOfTwo(terms, node);
}

// Arithmetic that may wrap is on data, and seldom on indices.
bool IsCostly(const Terms& terms, const Node& node) {
  return Divides(terms, node) ||
         (node.may_wrap && (Multiplies(terms, node) ||
                            (IsInteger(node.type) && node.Is(kAdd) &&
                             !terms[node.operands[1]].is_constant())));
}

// Roughly the steps of making an op's circuit, which Z3 hardly counts.
int64_t CircuitSteps(const Terms& terms, const Node& node) {
  if (node.kernel == nullptr) return 0;
  const int64_t width = WidthOf(node.kernel->from);
  if (Divides(terms, node) || !Encodes(Theory::kBits, terms, node))
    return 12 * width * width;
  return Multiplies(terms, node) ? 3 * width * width : 4 * width;
}

}  // namespace

Term Decider::HasValue(Term term, uint64_t bits) {
  return terms_.SameBits(term, terms_.Constant(terms_[term].type, bits));
}

Term Decider::InTheory(Theory theory, Term goal, Steps& steps, bool cheaply) {
  const auto is_uninterpreted = [&](const Node& node) {
    return node.kernel != nullptr && (!Encodes(theory, terms_, node) ||
                                      (cheaply && IsCostly(terms_, node)));
  };
  // Simplifying what is left can make an op that the theory lacks.
  for (;;) {
    const std::vector<Term> cone = Cone(terms_, {goal});
    if (std::ranges::none_of(
            cone, [&](Term x) { return is_uninterpreted(terms_[x]); }))
      return goal;
    const int64_t terms = terms_.size();
    goal = Uninterpret(terms_, cone, is_uninterpreted).at(goal);
    steps.Spend(terms_.size() - terms);
  }
}

Answer Decider::Ask(Term goal, Steps& whole, int64_t most) {
  Steps steps(whole, most);
  if (terms_[goal].is_constant())
    return terms_.Is(goal, 1) ? Answer::Found({}) : Answer::Never();
  if (steps.left() == 0) return {};
  bool divides = false;
  bool multiplies = false;
  bool product_wraps = false;
  bool is_costly = false;
  bool is_linear = true;
  bool is_polynomial = false;
  bool rounds = false;
  for (const Term term : Cone(terms_, {goal})) {
    const Node& node = terms_[term];
    if (node.kernel == nullptr) continue;
    divides |= Divides(terms_, node);
    multiplies |= Multiplies(terms_, node);
    product_wraps |= Multiplies(terms_, node) && node.may_wrap;
    is_costly |= IsCostly(terms_, node);
    is_linear &= Encodes(Theory::kIntegers, terms_, node);
    is_polynomial |=
        Multiplies(terms_, node) && !terms_[node.operands[1]].is_constant();
    rounds |= !Encodes(Theory::kBits, terms_, node) &&
              Encodes(Theory::kFloats, terms_, node);
  }
  if (is_polynomial) {
    Steps part(steps, kSmallQuery);
    if (smt_.IsFalseWhenExpanded(InTheory(Theory::kBits, goal, steps), part))
      return Answer::Never();
  }

  struct Query {
    Theory theory;
    bool cheaply = false;
  };
  std::vector<Query> queries;
  const bool suits_integers =
      divides || (is_costly && is_linear && !product_wraps);
  if (suits_integers) queries.push_back({Theory::kIntegers});
  if (is_costly) queries.push_back({Theory::kBits, true});
  queries.push_back({Theory::kBits});
  if (multiplies && !suits_integers) queries.push_back({Theory::kIntegers});
  if (rounds) queries.push_back({Theory::kFloats});
  for (const Query& query : queries) {
    // IEEE arithmetic is the slowest, and seldom comes to an end if not soon.
    Steps part(steps, query.theory == Theory::kFloats
                          ? std::max(kQuickQuery, steps.left() / 3)
                      : &query == &queries.back() ? steps.left()
                                                  : steps.left() * 2 / 3);
    const Term asked = InTheory(query.theory, goal, steps, query.cheaply);
    if (terms_.Is(asked, 0)) return Answer::Never();
    if (query.theory <= Theory::kFloats) {
      int64_t circuit = 0;
      for (const Term term : Cone(terms_, {asked}))
        circuit += CircuitSteps(terms_, terms_[term]);
      if (circuit > part.left()) continue;
      part.Spend(circuit);
    }
    Answer answer = smt_.Check(query.theory, asked, part);
    if (answer.is_never() ||
        (answer.is_found() && Holds(terms_, goal, answer.input)))
      return answer;
  }
  return {};
}

// Takes the outermost cut points for variables. If that finds values for them,
// each is then a goal of its own, so a hash is inverted one op at a time.
Answer Decider::AskThroughCuts(Term goal, Steps& whole, int64_t most,
                               Term solved) {
  Steps steps(whole, most);
  if (steps.left() == 0) return Ask(goal, steps, 0);
  TermMap variables;
  std::vector<Term> cuts;
  absl::flat_hash_set<Term> inner;
  for (const Term cut : CutPoints(terms_, goal)) {
    if (cut == solved || !terms_[cut].kernel || inner.contains(cut)) continue;
    const std::vector<Term> cone = Cone(terms_, {cut});
    inner.insert(cone.begin(), cone.end());
    variables[cut] = terms_.Variable(terms_[cut].type, terms_[cut].ranks);
    cuts.push_back(cut);
  }
  if (cuts.empty()) return Ask(goal, steps, steps.left());
  Answer answer =
      Ask(Substitute(terms_, goal, variables), steps, steps.left() * 3 / 4);
  if (!answer.is_found()) return answer;
  for (const Term cut : cuts) {
    const auto value = answer.input.find(variables.at(cut));
    if (value == answer.input.end()) continue;
    const Answer part = AskThroughCuts(HasValue(cut, value->second), steps,
                                       steps.left() * 3 / 4, cut);
    if (!part.is_found()) break;
    answer.input.insert(part.input.begin(), part.input.end());
  }
  return Holds(terms_, goal, answer.input) ? answer
                                           : Ask(goal, steps, steps.left());
}

// Proves inner terms equal, from the operands up, so that each query is small.
Answer Decider::MergeLookAlikes(Term goal, const Search& search, Steps& whole,
                                int64_t most) {
  Steps steps(whole, most);
  TermMap earlier;
  for (const auto& [first, second] :
       search.LookAlikes() | std::views::take(kMostLemmas))
    earlier[second] = first;
  TermMap made;
  bool has_merged = false;
  const auto merge = [&](Term term, const TermList& operands) {
    Term result = terms_.WithOperands(term, operands);
    if (const auto alike = earlier.find(term); alike != earlier.end()) {
      const Term other = made.at(alike->second);
      const Term differ = terms_.Not(terms_.SameBits(other, result));
      if (AskThroughCuts(differ, steps, kSmallQuery).is_never()) {
        result = other;
        has_merged = true;
      }
    }
    return made[term] = result;
  };
  const Term merged = Rewrite(terms_, search.cone(), merge).at(goal);
  if (!has_merged) return {};
  Answer answer = AskThroughCuts(merged, steps, steps.left());
  return answer.is_never() || Holds(terms_, goal, answer.input) ? answer
                                                                : Answer();
}

Answer Decider::MeetRareConditions(Search& search, Steps& whole, int64_t most) {
  Steps steps(whole, most);
  const std::vector<Condition> rare = search.RareConditions();
  for (const Condition& condition : rare | std::views::take(kMostConditions)) {
    Steps part(steps, steps.left() / 2);
    Steps climbing(part, part.left() / 4);
    if (Answer answer = search.Climb(condition, climbing); answer.is_known())
      return answer;
    const Answer met = AskThroughCuts(
        condition.value ? condition.term : terms_.Not(condition.term), part,
        part.left());
    if (!met.is_found()) continue;
    if (Answer answer = search.Sample(1, steps, met.input); answer.is_known())
      return answer;
  }
  return {};
}

// Makes the sides of each comparison of integers equal, or neighbours.
Answer Decider::MeetBoundaries(Search& search, Steps& whole, int64_t most) {
  Steps steps(whole, most);
  const auto compares = [&](Term term) {
    return terms_[term].Is(kCompare) && IsInteger(terms_[term].kernel->from);
  };
  for (const Term term : search.cone() | std::views::reverse |
                             std::views::filter(compares) |
                             std::views::take(kMostConditions)) {
    const Node& node = terms_[term];
    if (node.kernel->outcomes == ops::kEqual) {
      if (Answer answer = search.Collide(term, steps); answer.is_known())
        return answer;
      continue;
    }
    for (const uint64_t gap : {0, 1}) {
      const Term lower = terms_.Apply(
          kAdd, {node.operands[0], terms_.Constant(node.kernel->from, gap)});
      const Answer met = AskThroughCuts(terms_.Equal(lower, node.operands[1]),
                                        steps, kSmallQuery);
      if (!met.is_found()) continue;
      if (Answer answer = search.Sample(1, steps, met.input); answer.is_known())
        return answer;
    }
  }
  return {};
}

// A product of variables is linear in each.
Answer Decider::FixAllButOne(Term goal, Search& search, Steps& whole,
                             int64_t most) {
  Steps steps(whole, most);
  const std::vector<Term>& variables = search.variables();
  if (variables.size() < 2 || variables.size() > kMostFixedVariables) return {};
  Random random(seed_);
  for (const bool is_plain : {true, false}) {
    for (const Term free : variables) {
      TermMap constants;
      Assignment fixed;
      for (const Term variable : variables) {
        if (variable == free) continue;
        const Node& node = terms_[variable];
        const Int one = terms_[terms_.Number(node.type, 1)].ranks.low;
        fixed[variable] = is_plain
                              ? BitsOfRank(node.type, node.ranks.Nearest(one))
                              : Draw(node, {}, /*is_ordinary=*/true, random);
        constants[variable] = terms_.Constant(node.type, fixed[variable]);
      }
      Answer answer = AskThroughCuts(Substitute(terms_, goal, constants), steps,
                                     kQuickQuery);
      answer.input.insert(fixed.begin(), fixed.end());
      if (answer.is_found() && Holds(terms_, goal, answer.input)) return answer;
    }
  }
  return {};
}

// By the values of a cut point that has few, such as a loop's trip count.
Answer Decider::SplitIntoCases(Term goal, Search& search, Steps& whole,
                               int64_t most) {
  Steps steps(whole, most);
  // The one that most terms use is the likeliest to settle them.
  absl::flat_hash_map<Term, int64_t> uses;
  for (const Term term : search.cone()) {
    for (const Term operand : terms_[term].operands) ++uses[operand];
  }
  std::vector<Term> cuts = CutPoints(terms_, goal);
  std::erase_if(cuts,
                [&](Term x) { return terms_[x].ranks.count() > kMostCases; });
  if (cuts.empty()) return {};
  const Term cut =
      std::ranges::max(cuts, {}, [&](Term x) { return uses.at(x); });
  const Node& node = terms_[cut];
  const int64_t cost = 1 + std::ssize(search.cone()) / kRewritesPerStep;
  if (cost * node.ranks.count() > steps.left()) return {};
  for (Int rank = node.ranks.low; rank <= node.ranks.high; ++rank) {
    steps.Spend(cost);
    const uint64_t bits = BitsOfRank(node.type, rank);
    const auto fix = [&](Term term, const TermList&) {
      return term == cut ? std::optional(terms_.Constant(node.type, bits))
                         : std::nullopt;
    };
    const Term in_case = Rewrite(terms_, search.cone(), fix).at(goal);
    if (terms_.Is(in_case, 0)) continue;
    const Answer reached =
        AskThroughCuts(HasValue(cut, bits), steps, kSmallQuery, cut);
    if (reached.is_never()) continue;
    if (Answer answer = search.Sample(1, steps, reached.input);
        answer.is_known())
      return answer;
    if (!Ask(in_case, steps, kSmallQuery).is_never()) return {};
  }
  return Answer::Never();
}

Answer Decider::Decide(Term goal, Steps& steps) {
  if (terms_[goal].is_constant()) return Ask(goal, steps, 0);
  if (steps.left() == 0) return {};
  const int64_t share = steps.left() / kShare;
  Search search(terms_, goal, seed_);
  Answer answer = search.Survey(steps);
  if (!answer.is_known())
    answer = search.Enumerate(std::min(steps.left(), kQuickEnumeration), steps);
  if (!answer.is_known())
    answer =
        AskThroughCuts(goal, steps, std::min(steps.left() / 2, kQuickQuery));
  if (!answer.is_known()) answer = search.Enumerate(share, steps);
  if (!answer.is_known()) answer = MergeLookAlikes(goal, search, steps, share);
  if (!answer.is_known()) {
    Steps part(steps, share);
    answer = search.Sample(kManyInputs, part);
  }
  if (!answer.is_known()) answer = MeetRareConditions(search, steps, 2 * share);
  if (!answer.is_known()) answer = MeetBoundaries(search, steps, share);
  if (!answer.is_known()) answer = FixAllButOne(goal, search, steps, share);
  if (!answer.is_known())
    answer = SplitIntoCases(goal, search, steps, steps.left() * 2 / 3);
  if (!answer.is_known()) answer = AskThroughCuts(goal, steps, steps.left());
  return answer;
}

Answer Decider::Enumerate(Term goal, int64_t most_steps) {
  Steps steps(most_steps);
  return Search(terms_, goal, seed_).Enumerate(most_steps, steps);
}

bool Decider::IsNeverOverTheReals(Term goal, Steps& whole) {
  Steps steps(whole, kSmallQuery);
  const Term asked = InTheory(Theory::kReals, goal, steps);
  return terms_.Is(asked, 0) ||
         smt_.Check(Theory::kReals, asked, steps).is_never();
}

}  // namespace hlocheck::solver
