// Each folding op as a Fold.
#include "oracle/enclosure/fold.h"

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "base/status_macros.h"
#include "interpreter/ops/definitions.h"
#include "interpreter/ops/folding.h"
#include "interpreter/ops/op.h"
#include "oracle/enclosure/enclosure.h"
#include "oracle/enclosure/ops.h"

namespace hlocheck {
namespace {

Results Repeated(Enclosures inits, int64_t count) {
  Results starts;
  for (const Enclosure& init : inits) starts.push_back(init.Repeated(count));
  return starts;
}

void Open(Results& results, int64_t i) {
  for (Enclosure& result : results) result.Widen(i, kOpen);
}

// A scatter's operands are its starts, its indices and its sources; a
// reduction's are its sources and its inits.
absl::Status BoundContributions(const EnclosedOp& op, Results& results) {
  absl::InlinedVector<Literal, 3> centers = op.Centers();
  const ops::Op on_centers = {op.instruction, op.shape,
                              absl::MakeSpan(centers)};
  const auto for_each = [&](ops::Contribution visit) {
    ops::DefinitionOf(op.instruction).contributions(on_centers, visit);
  };
  const size_t count = results.size();
  const Computation& combiner = *op.instruction.callee();
  if (op.opcode() != Opcode::kScatter) {
    return BoundFold(
        op,
        {combiner, Repeated(op.operands.last(count), results[0].size()),
         op.operands.first(count), for_each, true},
        results);
  }
  if (!op.operands[count].is_exact()) {
    for (Enclosure& result : results) result = result.Opened();
    return absl::OkStatus();
  }
  const Fold fold = {combiner,
                     {op.operands.begin(), op.operands.begin() + count},
                     op.operands.last(count),
                     for_each,
                     false};
  RETURN_IF_ERROR(BoundFold(op, fold, results));
  return op.unspecified ? AllowUnspecifiedUpdates(op, on_centers, fold, results)
                        : absl::OkStatus();
}

// The element that each window selects, or -1, and whether that is certain.
struct Selection {
  std::vector<int64_t> chosen;
  std::vector<bool> decided;
};

absl::StatusOr<Selection> Select(const EnclosedOp& op,
                                 const SourceLists& windows) {
  Selection selection{.decided = std::vector<bool>(windows.size(), true)};
  for (const std::vector<int64_t>& window : windows)
    selection.chosen.push_back(window.empty() ? -1 : window[0]);
  for (size_t round = 1;; ++round) {
    std::vector<int64_t> active, earlier, later;
    for (int64_t w = 0; w < std::ssize(windows); ++w) {
      if (round >= windows[w].size()) continue;
      active.push_back(w);
      earlier.push_back(selection.chosen[w]);
      later.push_back(windows[w][round]);
    }
    if (active.empty()) return selection;
    ASSIGN_OR_RETURN(const Results keep,
                     op.encloser.Map(*op.instruction.callee(0),
                                     {op.operands[0].Take(earlier),
                                      op.operands[0].Take(later)}));
    for (int64_t k = 0; k < std::ssize(active); ++k) {
      if (keep[0].center().GetInt(k) == 0)
        selection.chosen[active[k]] = later[k];
      if (keep[0].radius(k) > 0) selection.decided[active[k]] = false;
    }
  }
}

absl::Status BoundSelectAndScatter(const EnclosedOp& op, Results& results) {
  const Enclosure& source = op.operands[1];
  const SourceLists windows =
      ListSources(source.size(), [&](ops::Contribution visit) {
        ops::ForEachInWindow(op.operands[0].center().shape().dims(),
                             op.attributes().window,
                             source.center().shape().dims(), visit);
      });
  ASSIGN_OR_RETURN(const Selection selection, Select(op, windows));
  const auto for_each = [&](ops::Contribution visit) {
    for (int64_t w = 0; w < source.size(); ++w) {
      if (selection.chosen[w] >= 0) visit(selection.chosen[w], w);
    }
  };
  RETURN_IF_ERROR(
      BoundFold(op,
                {*op.instruction.callee(1),
                 Repeated(op.operands.subspan(2), results[0].size()),
                 {&source, 1},
                 for_each,
                 true},
                results));
  for (int64_t w = 0; w < source.size(); ++w) {
    if (selection.decided[w]) continue;
    for (const int64_t i : windows[w]) Open(results, i);
  }
  return absl::OkStatus();
}

}  // namespace

SourceLists ListSources(
    int64_t target_count,
    absl::FunctionRef<void(ops::Contribution)> for_each_contribution) {
  SourceLists lists(target_count);
  for_each_contribution(
      [&](int64_t target, int64_t source) { lists[target].push_back(source); });
  return lists;
}

absl::StatusOr<Enclosure> EncloseFold(const EnclosedOp& op) {
  ASSIGN_OR_RETURN(const Literal center, op.Center());
  Results results = Enclosure(center).Leaves();
  RETURN_IF_ERROR(op.opcode() == Opcode::kSelectAndScatter
                      ? BoundSelectAndScatter(op, results)
                      : BoundContributions(op, results));
  return ops::PackResults(op.shape, std::move(results));
}

absl::Status BoundFold(const EnclosedOp& op, const Fold& fold,
                       Results& results) {
  if (results.size() == 1 && BoundKnownFold(op, fold, results[0]))
    return absl::OkStatus();
  return BoundAnyFold(op, fold, results);
}

}  // namespace hlocheck
