// Each folding op as a Fold.
#include "oracle/enclosure/fold.h"

#include <algorithm>

#include "base/status_macros.h"

namespace hlocheck {
namespace {

using Results = std::vector<Enclosure>;

std::vector<Enclosure> Repeated(Enclosures inits, int64_t count) {
  std::vector<Enclosure> starts;
  for (const Enclosure& init : inits)
    starts.push_back(init.Take(std::vector<int64_t>(count)));
  return starts;
}

absl::Status Bound(const EnclosedOp& op, const Fold& fold, Results& results) {
  if (results.size() == 1 && BoundKnownFold(op, fold, results[0]))
    return absl::OkStatus();
  return BoundAnyFold(op, fold, results);
}

void Open(Results& results, int64_t i) {
  for (Enclosure& result : results) result.Widen(i, kOpen);
}

absl::Status BoundReduction(const EnclosedOp& op, Results& results) {
  const Dims& operand = op.operands[0].center().shape().dims();
  const Dims dims = results[0].center().shape().dims();
  const auto for_each = [&](Contribution visit) {
    if (op.opcode() == Opcode::kReduce) {
      ForEachReduced(operand, op.instruction.dimensions(), visit);
    } else {
      ForEachInWindow(operand, op.attributes().window, dims, visit);
    }
  };
  const size_t count = results.size();
  return Bound(op,
               {*op.instruction.callee(),
                Repeated(op.operands.subspan(count), results[0].size()),
                op.operands.first(count), for_each, true},
               results);
}

absl::Status BoundScatter(const EnclosedOp& op, Results& results) {
  const size_t count = results.size();
  const Enclosure& indices = op.operands[count];
  const Enclosures updates = op.operands.subspan(count + 1);
  if (!indices.is_exact()) {
    for (Enclosure& result : results) result = result.Opened();
    return absl::OkStatus();
  }
  const auto for_each = [&](Contribution visit) {
    ForEachScattered(op.operands[0].center().shape().dims(), indices.center(),
                     updates[0].center().shape().dims(),
                     op.attributes().indexing, visit);
  };
  RETURN_IF_ERROR(Bound(op,
                        {*op.instruction.callee(),
                         {op.operands.begin(), op.operands.begin() + count},
                         updates,
                         for_each,
                         false},
                        results));

  if (!op.relaxations().unspecified) return absl::OkStatus();
  const bool falsely_sorted = FalselySorted(op.attributes(), indices.center());
  std::vector<bool> updated(results[0].size());
  for_each([&](int64_t target, int64_t) {
    if (falsely_sorted || (op.attributes().unique_indices && updated[target]))
      Open(results, target);
    updated[target] = true;
  });
  return absl::OkStatus();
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
      ListSources(source.size(), [&](Contribution visit) {
        ForEachInWindow(op.operands[0].center().shape().dims(),
                        op.attributes().window, source.center().shape().dims(),
                        visit);
      });
  ASSIGN_OR_RETURN(const Selection selection, Select(op, windows));
  const auto for_each = [&](Contribution visit) {
    for (int64_t w = 0; w < source.size(); ++w) {
      if (selection.chosen[w] >= 0) visit(selection.chosen[w], w);
    }
  };
  RETURN_IF_ERROR(Bound(op,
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
    absl::FunctionRef<void(Contribution)> for_each_contribution) {
  SourceLists lists(target_count);
  for_each_contribution(
      [&](int64_t target, int64_t source) { lists[target].push_back(source); });
  return lists;
}

absl::StatusOr<Enclosure> EncloseFold(const EnclosedOp& op) {
  ASSIGN_OR_RETURN(const Literal center, op.Center());
  Results results = Enclosure(center).Leaves();
  if (op.opcode() == Opcode::kScatter) {
    RETURN_IF_ERROR(BoundScatter(op, results));
  } else if (op.opcode() == Opcode::kSelectAndScatter) {
    RETURN_IF_ERROR(BoundSelectAndScatter(op, results));
  } else {
    RETURN_IF_ERROR(BoundReduction(op, results));
  }
  return center.shape().is_tuple() ? Enclosure::Tuple(std::move(results))
                                   : results[0];
}

}  // namespace hlocheck
