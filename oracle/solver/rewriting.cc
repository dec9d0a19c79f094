#include "oracle/solver/rewriting.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <ranges>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "oracle/solver/terms.h"

namespace hlocheck::solver {
namespace {

// Each use of a function is compared with this many before it. That takes terms
// in the square, so all comparisons together are bounded too.
constexpr size_t kMostEarlierUses = 48;
constexpr int64_t kMostComparisons = 4096;

struct Use {
  TermList operands;
  Term value;
};

Term AllSame(Terms& terms, const TermList& xs, const TermList& ys) {
  Term same = terms.Bool(true);
  for (size_t k = 0; k < xs.size(); ++k)
    same = terms.And(same, terms.SameBits(xs[k], ys[k]));
  return same;
}

}  // namespace

std::vector<Term> Cone(const Terms& terms, absl::Span<const Term> roots) {
  absl::flat_hash_set<Term> seen;
  std::vector<Term> cone;
  const auto reach = [&](Term term) {
    if (seen.insert(term).second) cone.push_back(term);
  };
  std::ranges::for_each(roots, reach);
  for (size_t next = 0; next < cone.size(); ++next)
    std::ranges::for_each(terms[cone[next]].operands, reach);
  std::ranges::sort(cone);
  return cone;
}

std::vector<Term> VariablesOf(const Terms& terms, Term root) {
  std::vector<Term> cone = Cone(terms, {root});
  std::erase_if(cone,
                [&](Term x) { return terms[x].kind != Node::Kind::kVariable; });
  return cone;
}

TermMap Rewrite(Terms& terms, absl::Span<const Term> cone, Replacer replace) {
  TermMap made(cone.size());
  for (const Term term : cone) {
    TermList operands = terms[term].operands;
    for (Term& operand : operands) operand = made.at(operand);
    const std::optional<Term> replacement = replace(term, operands);
    made[term] = replacement ? *replacement
                             : terms.WithOperands(term, std::move(operands));
  }
  return made;
}

Term Substitute(Terms& terms, Term root, const TermMap& replacements) {
  const auto replace = [&](Term term, const TermList&) {
    const auto found = replacements.find(term);
    return found == replacements.end() ? std::nullopt
                                       : std::optional(found->second);
  };
  return Rewrite(terms, Cone(terms, {root}), replace).at(root);
}

TermMap Uninterpret(Terms& terms, absl::Span<const Term> cone,
                    absl::FunctionRef<bool(const Node&)> is_uninterpreted) {
  // Uses on constants need no comparing among themselves.
  struct Uses {
    std::vector<Use> all;
    std::vector<Use> on_variables;
    absl::flat_hash_map<TermList, Term> values;
  };
  absl::flat_hash_map<std::tuple<Node::Kind, ElementType, uint64_t>, Uses>
      functions;
  int64_t comparisons = 0;
  const auto replace = [&](Term term,
                           const TermList& operands) -> std::optional<Term> {
    const Node& node = terms[term];
    if (!is_uninterpreted(node)) return std::nullopt;
    Uses& uses = functions[{node.kind, node.type, node.key}];
    if (const auto same = uses.values.find(operands); same != uses.values.end())
      return same->second;
    const bool is_on_constants = std::ranges::all_of(
        operands, [&](Term x) { return terms[x].is_constant(); });
    const bool commutes = node.kernel && IsCommutative(node.opcode());
    Term value = terms.Variable(node.type, node.ranks);
    for (const Use& use : (is_on_constants ? uses.on_variables : uses.all) |
                              std::views::reverse |
                              std::views::take(kMostEarlierUses)) {
      if (++comparisons > kMostComparisons) break;
      Term same = AllSame(terms, use.operands, operands);
      if (commutes) {
        same = terms.Or(
            same, AllSame(terms, use.operands, {operands[1], operands[0]}));
      }
      value = terms.Select(same, use.value, value);
    }
    uses.all.push_back({operands, value});
    if (!is_on_constants) uses.on_variables.push_back({operands, value});
    return uses.values[operands] = value;
  };
  return Rewrite(terms, cone, replace);
}

std::vector<Term> CutPoints(const Terms& terms, Term root) {
  struct Place {
    // In the tree of dominators.
    Term parent = -1;
    int depth = 0;
    // The least depth of the parent of anything that it is made of.
    int escape = std::numeric_limits<int>::max();
  };
  std::vector<Term> cone = Cone(terms, {root});
  std::erase_if(cone, [&](Term x) { return terms[x].is_constant(); });
  absl::flat_hash_map<Term, Place> places(cone.size());
  for (const Term term : cone) places[term];
  for (const Term term : std::views::reverse(cone)) {
    Place& place = places.at(term);
    if (term != root) place.depth = places.at(place.parent).depth + 1;
    for (const Term operand : terms[term].operands) {
      if (terms[operand].is_constant()) continue;
      // A dominator has a greater number than what it dominates.
      Term& parent = places.at(operand).parent;
      for (Term other = term; parent != other;) {
        if (parent < 0) {
          parent = other;
        } else {
          Term& lower = parent < other ? parent : other;
          lower = places.at(lower).parent;
        }
      }
    }
  }
  std::vector<Term> cuts;
  for (const Term term : cone) {
    Place& place = places.at(term);
    for (const Term operand : terms[term].operands) {
      if (terms[operand].is_constant()) continue;
      const Place& below = places.at(operand);
      place.escape = std::min({place.escape, below.escape, below.depth - 1});
    }
    if (term != root && place.escape >= place.depth &&
        terms[term].type != ElementType::kPred)
      cuts.push_back(term);
  }
  std::ranges::reverse(cuts);
  return cuts;
}

}  // namespace hlocheck::solver
