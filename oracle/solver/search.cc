#include "oracle/solver/search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "base/random.h"
#include "hlo/number_format.h"
#include "oracle/solver/rewriting.h"

namespace hlocheck::solver {
namespace {

using enum Opcode;

constexpr int64_t kLanes = 256;
constexpr int64_t kSurveyedInputs = 1024;
// What one step of the budget pays for: so much of Lanes::weight, or so many
// values drawn or compared.
constexpr int64_t kWeightPerStep = 2048;
constexpr int64_t kValuesPerStep = 16;
// Each round of a climb tries one change in each lane.
constexpr int kClimbingRounds = 48;
// Two lists of this many hashes of 32 bits have 16 in common.
constexpr int64_t kBirthdays = 1 << 18;
constexpr Int kMostHashes = Int{1} << 36;
constexpr int kMostCollisions = 4;

uint64_t SmallStep(Random& random) {
  return random.OneIn(2) ? 0 : random.Between(-2, 2);
}

Int UniformIn(const Interval& ranks, uint64_t bits) {
  return ranks.low +
         static_cast<Int>(
             bits * static_cast<unsigned __int128>(ranks.count()) >> 64);
}

// Each byte, half or word is one of those at which carries and borrows happen.
uint64_t DrawChunks(int width, uint64_t landmark, Random& random) {
  const int size = std::max(8, width >> random.Between(1, 3));
  uint64_t bits = 0;
  for (int at = 0; at < width; at += size) {
    const uint64_t chunk = random.Pick(std::array<uint64_t, 6>{
        0, ~uint64_t{0}, ~uint64_t{0}, uint64_t{1} << (size - 1), landmark,
        random.Bits()});
    bits |= WrapUnsigned(chunk + SmallStep(random), size) << at;
  }
  return bits;
}

uint64_t DrawInteger(const Node& variable, const std::vector<uint64_t>& known,
                     Random& random) {
  const int width = WidthOf(variable.type);
  const Interval& ranks = variable.ranks;
  const auto landmark = [&] { return known.empty() ? 1 : random.Pick(known); };
  const auto any = [&] { return UniformIn(ranks, random.Bits()); };
  const auto power = [&] { return uint64_t{1} << random.Below(width); };
  switch (random.Below(12)) {
    case 0:
      return random.Between(-4, 16);
    case 1:
      return (random.OneIn(2) ? ranks.low : ranks.high) + SmallStep(random);
    case 2:
      return landmark() + SmallStep(random);
    case 3: {
      const uint64_t first = landmark();
      return random.OneIn(2) ? first - landmark() : first + landmark();
    }
    case 4: {
      const Int x = any();
      return x - x % std::max<uint64_t>(landmark(), 1) + SmallStep(random);
    }
    case 5: {
      const uint64_t top = power();
      return top - (random.OneIn(2) ? power() : SmallStep(random));
    }
    case 6:
    case 7:
      return DrawChunks(width, landmark(), random);
    case 8: {
      const uint64_t size = power();
      const uint64_t x = random.Bits() % size + size;
      return random.OneIn(4) ? -x : x;
    }
    case 9: {
      const auto first = static_cast<int64_t>(landmark());
      const auto second = static_cast<int64_t>(landmark());
      return UniformIn({std::min(first, second), std::max(first, second)},
                       random.Bits());
    }
    default:
      return any();
  }
}

uint64_t DrawFloat(const Node& variable, const std::vector<double>& known,
                   bool is_ordinary, Random& random) {
  const ElementType type = variable.type;
  const double sign = random.OneIn(2) ? 1 : -1;
  const auto near = [&](double x) {
    const Int rank = RankOf(type, BitsOfFloat(type, x));
    return BitsOfRank(
        type,
        AllRanks(type).Nearest(rank + static_cast<int64_t>(SmallStep(random))));
  };
  const double landmark = known.empty() ? 1 : random.Pick(known);
  const double unit = random.Unit();
  switch (random.Below(is_ordinary ? 5 : 9)) {
    case 0:
      return near(sign * static_cast<double>(random.Between(1, 16)) / 2);
    case 1:
      return near(sign * landmark);
    case 2:
      return near(sign * landmark * 2 * unit);
    case 3:
      return near(sign * std::ldexp(1 + unit, random.Between(-6, 6)));
    case 4:
      return near(sign * (0.125 + 4 * unit));
    case 5:
      return near(sign * random.Pick(std::array<double, 5>{
                             0, INFINITY, NAN, FormatOf(type).min_normal,
                             FormatOf(type).max}));
    case 6:
      return DrawChunks(WidthOf(type), 0, random);
    case 7: {
      // A tie, when it is rounded to fewer bits.
      const uint64_t half = uint64_t{1}
                            << random.Below(FormatOf(type).mantissa_bits + 1);
      return ((random.Bits() & -half) | half) + SmallStep(random);
    }
    default:
      return random.Bits();
  }
}

uint64_t Confined(const Node& variable, uint64_t bits, Random& random) {
  bits &= AllBits(variable.type);
  return variable.ranks.Holds(RankOf(variable.type, bits))
             ? bits
             : BitsOfRank(variable.type,
                          UniformIn(variable.ranks, random.Bits()));
}

}  // namespace

uint64_t Draw(const Node& variable, const Landmarks& landmarks,
              bool is_ordinary, Random& random) {
  return Confined(
      variable,
      variable.type == ElementType::kPred ? random.Bits()
      : IsFloat(variable.type)
          ? DrawFloat(variable, landmarks.floats, is_ordinary, random)
          : DrawInteger(variable, landmarks.integers, random),
      random);
}

Search::Search(const Terms& terms, Term goal, uint64_t seed)
    : terms_(terms), goal_(goal), random_(seed), lanes_(terms, {goal}, kLanes) {
  for (const Term variable : variables()) columns_.push_back(lanes_[variable]);
  for (const Term term : cone()) {
    const Node& node = terms[term];
    if (!node.is_constant()) continue;
    if (IsInteger(node.type)) landmarks_.integers.push_back(node.ranks.low);
    if (const double x = NumberOf(node.type, node.key);
        node.type != ElementType::kPred && std::isfinite(x) && x != 0)
      landmarks_.floats.push_back(x);
  }
}

// The first half of the lanes hold ordinary floats, which make the best
// witnesses.
void Search::DrawAll(const Assignment& fixed) {
  for (size_t k = 0; k < columns_.size(); ++k) {
    const Node& variable = terms_[variables()[k]];
    const auto given = fixed.find(variables()[k]);
    for (int64_t lane = 0; lane < lanes_.count(); ++lane) {
      if (given != fixed.end()) {
        columns_[k].Set(lane, given->second);
        continue;
      }
      // Ties need equal values, and in some lanes most are.
      const bool repeats = k > 0 && (lane % 8 == 7) != random_.OneIn(8);
      const Column& other = columns_[repeats ? random_.Below(k) : k];
      columns_[k].Set(lane, repeats && other.type == variable.type
                                ? Confined(variable, other.Bits(lane), random_)
                                : Draw(variable, landmarks_,
                                       2 * lane < lanes_.count(), random_));
    }
  }
}

Answer Search::Run(Steps& steps) {
  steps.Spend(1 + lanes_.count() * lanes_.weight() / kWeightPerStep +
              (lanes_.count() * std::ssize(columns_) + std::ssize(cone())) /
                  kValuesPerStep);
  lanes_.Run();
  const std::optional<int64_t> lane = lanes_.FirstWith(goal_, true);
  return lane ? Answer::Found(lanes_.AssignmentOf(*lane)) : Answer();
}

Answer Search::Survey(Steps& steps) {
  seen_.assign(cone().size(), {});
  Answer first;
  for (int64_t drawn = 0; drawn < kSurveyedInputs && steps.left() > 0;
       drawn += lanes_.count()) {
    DrawAll({});
    if (Answer answer = Run(steps); !first.is_known())
      first = std::move(answer);
    steps.Spend(lanes_.count() * std::ssize(cone()) / kLanes);
    for (size_t k = 0; k < cone().size(); ++k) {
      const Term term = cone()[k];
      const Column column = lanes_[term];
      for (int64_t lane = 0; lane < lanes_.count(); ++lane)
        seen_[k].hash = MixSeed(seen_[k].hash, column.carriers[lane]);
      if (column.type != ElementType::kPred) continue;
      seen_[k].was_true |= lanes_.FirstWith(term, true).has_value();
      seen_[k].was_false |= lanes_.FirstWith(term, false).has_value();
    }
  }
  return first;
}

std::vector<Condition> Search::RareConditions() const {
  absl::flat_hash_set<Term> choices;
  for (const Term term : cone()) {
    if (terms_[term].Is(kSelect)) choices.insert(terms_[term].operands[0]);
  }
  std::vector<Condition> conditions;
  for (size_t k = seen_.size(); k-- > 0;) {
    const Term term = cone()[k];
    if (seen_[k].was_true != seen_[k].was_false &&
        (choices.contains(term) ||
         (terms_[term].Is(kCompare) && !terms_[term].kernel->total_order)))
      conditions.push_back({term, seen_[k].was_false});
  }
  std::ranges::stable_partition(
      conditions, [&](Condition rare) { return choices.contains(rare.term); });
  return conditions;
}

std::vector<std::pair<Term, Term>> Search::LookAlikes() const {
  absl::flat_hash_map<std::pair<ElementType, uint64_t>, Term> earliest;
  std::vector<std::pair<Term, Term>> pairs;
  for (size_t k = 0; k < seen_.size(); ++k) {
    const Node& node = terms_[cone()[k]];
    if (node.type == ElementType::kPred) continue;
    const auto [first, is_new] =
        earliest.try_emplace({node.type, seen_[k].hash}, cone()[k]);
    if (!is_new && node.kernel) pairs.emplace_back(first->second, cone()[k]);
  }
  return pairs;
}

Answer Search::Sample(int64_t inputs, Steps& steps, const Assignment& fixed) {
  for (; inputs > 0 && steps.left() > 0; inputs -= lanes_.count()) {
    DrawAll(fixed);
    if (Answer answer = Run(steps); answer.is_known()) return answer;
  }
  return {};
}

// By lane: 0 where the condition holds, and else more the further it is off.
std::vector<double> Search::Distances(Condition condition,
                                      const std::vector<Term>& cone) {
  // To being false, and to being true.
  using Pair = std::array<double, 2>;
  constexpr double kUnknownGap = 64;
  absl::flat_hash_map<Term, std::vector<Pair>> distances(cone.size());
  for (const Term term : cone) {
    const Node& node = terms_[term];
    if (node.type != ElementType::kPred) continue;
    std::vector<Pair> own(lanes_.count());
    const Column column = lanes_[term];
    if (node.Is(kNot) || node.Is(kAnd) || node.Is(kOr)) {
      const std::vector<Pair>& x = distances.at(node.operands.front());
      const std::vector<Pair>& y = distances.at(node.operands.back());
      // The value for which both operands must have it.
      const int both = node.Is(kAnd) ? 1 : 0;
      for (size_t i = 0; i < own.size(); ++i) {
        own[i][both] = x[i][both] + y[i][both];
        own[i][1 - both] = std::min(x[i][1 - both], y[i][1 - both]);
        if (node.Is(kNot)) own[i] = {x[i][1], x[i][0]};
      }
    } else {
      const bool compares = node.Is(kCompare);
      const Column x = compares ? lanes_[node.operands[0]] : column;
      const Column y = compares ? lanes_[node.operands[1]] : column;
      for (int64_t i = 0; i < lanes_.count(); ++i) {
        const double gap = std::log1p(std::abs(x.Number(i) - y.Number(i)));
        own[i][1 - column.Bits(i)] = std::isfinite(gap) ? 1 + gap : kUnknownGap;
      }
    }
    distances[term] = std::move(own);
  }
  std::vector<double> result;
  result.reserve(lanes_.count());
  for (const Pair& pair : distances.at(condition.term))
    result.push_back(pair[condition.value ? 1 : 0]);
  return result;
}

void Search::Mutate(int64_t lane) {
  const int64_t k = random_.Below(std::ssize(columns_));
  const Node& variable = terms_[variables()[k]];
  const ElementType type = variable.type;
  const uint64_t step = (uint64_t{1} << random_.Below(WidthOf(type))) *
                        (random_.OneIn(2) ? 1 : -1);
  uint64_t bits = columns_[k].Bits(lane) + step;
  if (random_.OneIn(8)) {
    bits = Draw(variable, landmarks_, /*is_ordinary=*/true, random_);
  } else if (IsFloat(type) && random_.OneIn(2)) {
    const double move = 2 * random_.Unit() - 1;
    bits = BitsOfFloat(type, columns_[k].Number(lane) +
                                 std::ldexp(move, random_.Between(-12, 6)));
  }
  columns_[k].Set(lane, Confined(variable, bits, random_));
}

Answer Search::Climb(Condition condition, Steps& steps) {
  const std::vector<Term> cone = Cone(terms_, {condition.term});
  DrawAll({});
  for (int round = 0; round < kClimbingRounds && steps.left() > 0; ++round) {
    if (Answer answer = Run(steps); answer.is_known()) return answer;
    steps.Spend(lanes_.count() * std::ssize(cone) / kValuesPerStep / 4);
    const std::vector<double> distances = Distances(condition, cone);
    // Of equals the last, so that the input moves on.
    const int64_t best =
        std::ranges::min_element(std::views::reverse(distances)).base() -
        distances.begin() - 1;
    for (const Column& column : columns_) {
      const uint64_t bits = column.Bits(best);
      for (int64_t lane = 0; lane < lanes_.count(); ++lane)
        column.Set(lane, bits);
    }
    for (int64_t lane = 1; lane < lanes_.count(); ++lane) {
      do {
        Mutate(lane);
      } while (random_.OneIn(2));
    }
  }
  return {};
}

Answer Search::Collide(Term equality, Steps& steps) {
  const TermList& sides = terms_[equality].operands;
  const std::vector<Term> left = VariablesOf(terms_, sides[0]);
  const std::vector<Term> right = VariablesOf(terms_, sides[1]);
  const auto is_left = [&](Term x) {
    return std::ranges::binary_search(left, x);
  };
  if (!terms_[sides[0]].kernel || !terms_[sides[1]].kernel ||
      terms_[sides[0]].ranks.count() > kMostHashes ||
      std::ranges::any_of(right, is_left))
    return {};
  const uint64_t seed = random_.Bits();
  // Of a variable, in the input with this number.
  const auto value = [&](Term variable, int64_t input) {
    const Node& node = terms_[variable];
    return BitsOfRank(node.type,
                      UniformIn(node.ranks, MixSeed(seed + input, variable)));
  };
  std::array<absl::flat_hash_map<uint64_t, int64_t>, 2> inputs_by_hash;
  int collisions = 0;
  for (int64_t first = 0; first < kBirthdays && steps.left() > 0;
       first += lanes_.count()) {
    for (size_t k = 0; k < columns_.size(); ++k) {
      for (int64_t lane = 0; lane < lanes_.count(); ++lane)
        columns_[k].Set(lane, value(variables()[k], first + lane));
    }
    if (Answer answer = Run(steps); answer.is_known()) return answer;
    std::optional<std::array<int64_t, 2>> collision;
    for (const int side : {0, 1}) {
      const Column hashes = lanes_[sides[side]];
      for (int64_t lane = 0; lane < lanes_.count(); ++lane) {
        inputs_by_hash[side][hashes.Bits(lane)] = first + lane;
        const auto other = inputs_by_hash[1 - side].find(hashes.Bits(lane));
        if (other == inputs_by_hash[1 - side].end()) continue;
        collision = {other->second, other->second};
        (*collision)[side] = first + lane;
      }
    }
    if (!collision) continue;
    Assignment fixed;
    for (const Term x : left) fixed[x] = value(x, (*collision)[0]);
    for (const Term x : right) fixed[x] = value(x, (*collision)[1]);
    if (Answer answer = Sample(1, steps, fixed);
        answer.is_known() || ++collisions == kMostCollisions)
      return answer;
  }
  return {};
}

// The variable with the most values runs along the lanes.
Answer Search::Enumerate(int64_t most_steps, Steps& steps) {
  const auto ranks_of = [&](size_t k) -> const Interval& {
    return terms_[variables()[k]].ranks;
  };
  if (columns_.empty()) return {};
  size_t inner = 0;
  for (size_t k = 1; k < columns_.size(); ++k) {
    if (ranks_of(k).count() > ranks_of(inner).count()) inner = k;
  }
  const Interval& along = ranks_of(inner);
  const bool is_integer = IsInteger(columns_[inner].type);
  // Storing a value of another type is as slow as this many additions.
  constexpr double kWeightOfAStore = 16;
  double rows = 1;
  for (size_t k = 0; k < columns_.size(); ++k)
    rows *= k == inner ? 1 : static_cast<double>(ranks_of(k).count());
  const auto count = static_cast<double>(lanes_.count());
  const double runs =
      rows * std::ceil(static_cast<double>(along.count()) / count);
  const double cost =
      count / kWeightPerStep *
      (runs * (lanes_.weight() + (is_integer ? 0 : kWeightOfAStore)) +
       rows * kWeightOfAStore * columns_.size());
  if (!(cost <= static_cast<double>(most_steps))) return {};
  steps.Spend(static_cast<int64_t>(cost));

  for (int64_t row = 0; row < static_cast<int64_t>(rows); ++row) {
    Int rest = row;
    for (size_t k = 0; k < columns_.size(); ++k) {
      if (k == inner) continue;
      const uint64_t bits = BitsOfRank(
          columns_[k].type, ranks_of(k).low + rest % ranks_of(k).count());
      rest /= ranks_of(k).count();
      for (int64_t lane = 0; lane < lanes_.count(); ++lane)
        columns_[k].Set(lane, bits);
    }
    const Column column = columns_[inner];
    const int64_t lanes = lanes_.count();
    for (Int first = along.low; first <= along.high; first += lanes) {
      if (is_integer && first + lanes <= along.high) {
        const auto start = static_cast<uint64_t>(first);
        for (int64_t i = 0; i < lanes; ++i) column.carriers[i] = start + i;
      } else {
        for (int64_t i = 0; i < lanes; ++i)
          column.Set(i, BitsOfRank(column.type, along.Nearest(first + i)));
      }
      lanes_.Run();
      if (const std::optional<int64_t> lane = lanes_.FirstWith(goal_, true))
        return Answer::Found(lanes_.AssignmentOf(*lane));
    }
  }
  return Answer::Never();
}

}  // namespace hlocheck::solver
