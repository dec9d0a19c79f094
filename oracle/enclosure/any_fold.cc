// Folds with any combiner: it is run on enclosures, for all targets at once.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "base/random.h"
#include "base/status_macros.h"
#include "oracle/enclosure/enclosure.h"
#include "oracle/enclosure/fold.h"
#include "oracle/enclosure/ops.h"

namespace hlocheck {
namespace {

// The orders tried beside the interpreter's and its reverse.
constexpr int kShuffles = 4;
// The sources that get a turn at coming before the init.
constexpr size_t kTurns = 8;

Results Taken(Enclosures arrays, absl::Span<const int64_t> offsets) {
  Results vectors;
  for (const Enclosure& array : arrays) vectors.push_back(array.Take(offsets));
  return vectors;
}

absl::StatusOr<Results> Combine(Encloser& encloser, const Fold& fold,
                                const Results& left, const Results& right) {
  Results arguments = left;
  arguments.insert(arguments.end(), right.begin(), right.end());
  ASSIGN_OR_RETURN(Results combined,
                   encloser.Map(fold.combiner, std::move(arguments)));
  for (size_t k = 0; k < combined.size(); ++k) {
    ASSIGN_OR_RETURN(combined[k], encloser.Converted(std::move(combined[k]),
                                                     left[k].shape().type()));
  }
  return combined;
}

// Each list with source number `turn` first, and the init last; or, after a
// single source, which needs no combining, not at all.
absl::StatusOr<Results> FoldWithoutLeadingInit(Encloser& encloser, Fold fold,
                                               SourceLists lists, size_t turn) {
  const Results inits = fold.starts;
  std::vector<int64_t> targets, firsts, singles;
  for (int64_t target = 0; target < std::ssize(lists); ++target) {
    if (lists[target].empty()) continue;
    if (lists[target].size() == 1) singles.push_back(target);
    targets.push_back(target);
    const auto first = lists[target].begin() + turn % lists[target].size();
    firsts.push_back(*first);
    lists[target].erase(first);
  }
  for (size_t k = 0; k < inits.size(); ++k)
    fold.starts[k].Put(targets, fold.sources[k].Take(firsts));
  ASSIGN_OR_RETURN(const Results totals, FoldLists(encloser, fold, lists));
  ASSIGN_OR_RETURN(Results closed, Combine(encloser, fold, totals, inits));
  for (size_t k = 0; k < inits.size(); ++k)
    closed[k].Put(singles, totals[k].Take(singles));
  return closed;
}

// The results of other orders, bracketings and numbers of uses of the init.
absl::StatusOr<std::vector<Results>> OtherWays(Encloser& encloser,
                                               const Fold& fold,
                                               SourceLists lists,
                                               const Results& totals) {
  std::vector<Results> ways;
  if (fold.starts_with_init) {
    ASSIGN_OR_RETURN(ways.emplace_back(),
                     Combine(encloser, fold, totals, fold.starts));
    ASSIGN_OR_RETURN(ways.emplace_back(),
                     Combine(encloser, fold, fold.starts, totals));
    size_t longest = 0;
    for (const std::vector<int64_t>& list : lists)
      longest = std::max(longest, list.size());
    for (size_t turn = 0; turn < std::min(longest, kTurns); ++turn) {
      ASSIGN_OR_RETURN(ways.emplace_back(),
                       FoldWithoutLeadingInit(encloser, fold, lists, turn));
    }
    SourceLists firsts = lists;
    SourceLists seconds = lists;
    for (size_t target = 0; target < lists.size(); ++target) {
      const int64_t half = std::ssize(lists[target]) / 2;
      firsts[target].resize(half);
      seconds[target].erase(seconds[target].begin(),
                            seconds[target].begin() + half);
    }
    ASSIGN_OR_RETURN(const Results first, FoldLists(encloser, fold, firsts));
    ASSIGN_OR_RETURN(const Results second, FoldLists(encloser, fold, seconds));
    ASSIGN_OR_RETURN(ways.emplace_back(),
                     Combine(encloser, fold, first, second));
  }
  if (std::ranges::all_of(lists,
                          [](const auto& list) { return list.size() < 2; }))
    return ways;

  Random random(0);
  for (int shuffles = 0; shuffles <= kShuffles; ++shuffles) {
    for (std::vector<int64_t>& list : lists) {
      if (shuffles == 0) {
        std::ranges::reverse(list);
      } else {
        random.Shuffle(list);
      }
    }
    ASSIGN_OR_RETURN(ways.emplace_back(), FoldLists(encloser, fold, lists));
  }
  return ways;
}

// Whether it is a scatter whose updates give one result over the reals in any
// order.
bool OrderOnlyRounds(const Fold& fold) {
  const Instruction& root = *fold.combiner.root();
  if (fold.starts_with_init) return false;
  if (root.opcode() == Opcode::kMultiply) return CombinesItsParameters(root);
  return (root.opcode() == Opcode::kSubtract ||
          root.opcode() == Opcode::kDivide) &&
         IsInexact(root.type()) &&
         std::ranges::equal(root.operands(), fold.combiner.Parameters());
}

}  // namespace

absl::StatusOr<Results> FoldLists(Encloser& encloser, const Fold& fold,
                                  const SourceLists& lists) {
  Results totals = fold.starts;
  std::vector<int64_t> targets(lists.size());
  std::iota(targets.begin(), targets.end(), 0);
  for (size_t round = 0;; ++round) {
    std::erase_if(
        targets, [&](int64_t target) { return lists[target].size() <= round; });
    if (targets.empty()) return totals;
    std::vector<int64_t> sources;
    sources.reserve(targets.size());
    for (const int64_t target : targets)
      sources.push_back(lists[target][round]);
    ASSIGN_OR_RETURN(const Results combined,
                     Combine(encloser, fold, Taken(totals, targets),
                             Taken(fold.sources, sources)));
    for (size_t k = 0; k < totals.size(); ++k)
      totals[k].Put(targets, combined[k]);
  }
}

absl::Status BoundAnyFold(const EnclosedOp& op, const Fold& fold,
                          std::vector<Enclosure>& results) {
  const SourceLists lists =
      ListSources(fold.target_count(), fold.for_each_contribution);
  ASSIGN_OR_RETURN(const Results totals, FoldLists(op.encloser, fold, lists));
  std::vector<Results> other_ways;
  if (op.unspecified && (op.rounds || !OrderOnlyRounds(fold))) {
    ASSIGN_OR_RETURN(other_ways, OtherWays(op.encloser, fold, lists, totals));
  }
  for (size_t k = 0; k < results.size(); ++k) {
    for (int64_t i = 0; i < fold.target_count(); ++i) {
      // The interpreter may have kept more precision along the way.
      results[k].Widen(
          i, totals[k].radius(i) +
                 Distance(results[k].center(), i, totals[k].center(), i));
      for (const Results& way : other_ways) {
        const double reach = way[k].radius(i) + Distance(results[k].center(), i,
                                                         way[k].center(), i);
        results[k].Widen(i, Overlap(totals[k], way[k], i) ? reach : kOpen);
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace hlocheck
