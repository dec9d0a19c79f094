// What a scatter leaves unspecified: whether the part in bounds of a window
// that does not fit is written, and which updates race under a false
// unique_indices.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <vector>

#include "absl/status/status.h"
#include "base/status_macros.h"
#include "interpreter/ops/folding.h"
#include "interpreter/ops/op.h"
#include "oracle/enclosure/enclosure.h"
#include "oracle/enclosure/fold.h"
#include "oracle/enclosure/ops.h"

namespace hlocheck {
namespace {

// Every subset of this many doubtful updates of one element is tried. With
// more, the element is open.
constexpr int kMaxOptional = 4;

struct Update {
  int64_t source;
  bool is_optional;
};

struct Doubtful {
  int64_t target;
  std::vector<Update> updates;
  // Of updates that race, one at least lands.
  bool races = false;

  int optional_count() const {
    return static_cast<int>(
        std::ranges::count(updates, true, &Update::is_optional));
  }
};

std::vector<Doubtful> FindDoubtful(const ops::Op& op, int64_t target_count) {
  std::vector<bool> fits(op.operands.back().size()), updated(target_count),
      raced(target_count), doubted(target_count);
  ops::ForEachScattered(
      op, /*partial=*/false, [&](int64_t target, int64_t source) {
        fits[source] = true;
        raced[target] = updated[target] && op.attributes().unique_indices;
        updated[target] = true;
      });
  bool any = false;
  ops::ForEachScattered(op, /*partial=*/true,
                        [&](int64_t target, int64_t source) {
                          if (raced[target] || !fits[source])
                            any = doubted[target] = true;
                        });
  std::vector<Doubtful> found;
  if (!any) return found;
  for (int64_t target = 0; target < target_count; ++target) {
    if (doubted[target])
      found.push_back({.target = target, .races = raced[target]});
  }
  ops::ForEachScattered(
      op, /*partial=*/true, [&](int64_t target, int64_t source) {
        if (!doubted[target]) return;
        std::ranges::lower_bound(found, target, {}, &Doubtful::target)
            ->updates.push_back({source, raced[target] || !fits[source]});
      });
  return found;
}

}  // namespace

absl::Status AllowUnspecifiedUpdates(const EnclosedOp& op,
                                     const ops::Op& on_centers,
                                     const Fold& fold, Results& results) {
  const auto open = [&](int64_t target, int64_t = 0) {
    for (Enclosure& result : results) result.Widen(target, kOpen);
  };
  if (FalselySorted(op.attributes(), on_centers.operands[results.size()]))
    fold.for_each_contribution(open);

  // One list for each subset of each target's optional updates.
  std::vector<int64_t> targets;
  SourceLists lists;
  for (const Doubtful& doubtful :
       FindDoubtful(on_centers, fold.target_count())) {
    if (doubtful.optional_count() > kMaxOptional) {
      open(doubtful.target);
      continue;
    }
    for (int subset = doubtful.races; subset < 1 << doubtful.optional_count();
         ++subset) {
      targets.push_back(doubtful.target);
      std::vector<int64_t>& list = lists.emplace_back();
      for (int bit = 0; const auto [source, is_optional] : doubtful.updates) {
        if (!is_optional || (subset >> bit++ & 1)) list.push_back(source);
      }
    }
  }
  if (targets.empty()) return absl::OkStatus();

  const auto for_each = [&](ops::Contribution visit) {
    for (int64_t k = 0; k < std::ssize(lists); ++k) {
      for (const int64_t source : lists[k]) visit(k, source);
    }
  };
  Fold subsets = {
      fold.combiner, {}, fold.sources, for_each, /*starts_with_init=*/false};
  for (const Enclosure& start : fold.starts)
    subsets.starts.push_back(start.Take(targets));
  ASSIGN_OR_RETURN(Results others, FoldLists(op.encloser, subsets, lists));
  RETURN_IF_ERROR(BoundFold(op, subsets, others));
  for (size_t k = 0; k < results.size(); ++k)
    results[k].AllowAlso(targets, others[k]);
  return absl::OkStatus();
}

}  // namespace hlocheck
