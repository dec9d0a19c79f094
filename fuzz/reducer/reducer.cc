#include "fuzz/reducer/reducer.h"

#include <optional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "fuzz/reducer/draft.h"
#include "fuzz/reducer/edits.h"
#include "fuzz/reducer/refit.h"
#include "fuzz/reducer/survey.h"
#include "hlo/text/printer.h"
#include "hlo/verifier/verifier.h"

namespace hlocheck {
namespace {

using EditFamily = Edits (*)(const Survey&);

// The boldest first, so that the others work on little.
constexpr EditFamily kFamilies[] = {
    RemoveDeadCode,    SimplifyHeader,  KeepOnePart,        HoistCallees,
    MoveRoots,         DropOperands,    CutOperands,        BypassInstructions,
    InlineCallees,     ShortenTuples,   SimplifyAttributes, ShrinkSizes,
    DropDimensions,    SimplifyTypes,   ResetLayouts,       SimplifyConstants,
    SimplifyShardings, MergeLookalikes,
};

size_t Fingerprint(std::string module_text, const Specimen& specimen) {
  for (const Literal& argument : specimen.arguments) {
    for (const Literal& leaf : argument.Leaves()) {
      if (leaf.shape().is_array()) module_text += leaf.ToBytes();
    }
  }
  return std::hash<std::string>()(module_text);
}

class Reducer {
 public:
  Reducer(Specimen start, ReducePredicate holds, const ReduceOptions& options)
      : holds_(holds),
        options_(options),
        best_(std::move(start), options.limits),
        best_text_(PrintModule(best_.module())) {}

  Specimen Run() {
    for (bool shrunk = true; shrunk;) {
      shrunk = false;
      for (const EditFamily family : kFamilies) shrunk |= TryAll(family);
    }
    if (options_.renames_parameters) Try(PutParametersFirst(best_));
    return best_.specimen();
  }

 private:
  bool MustStop() const {
    return tries_ >= options_.max_tries ||
           (options_.should_stop && options_.should_stop());
  }

  // After a success the list is made anew, and is taken up at the same place:
  // what failed before it will most likely fail again.
  bool TryAll(EditFamily family) {
    bool shrunk = false;
    Edits edits = family(best_);
    for (size_t next = 0; next < edits.size() && !MustStop();) {
      if (Try(edits[next])) {
        shrunk = true;
        edits = family(best_);
      } else {
        ++next;
      }
    }
    return shrunk;
  }

  std::optional<Specimen> Apply(const Edit& edit) const {
    SpecimenDraft draft(best_.specimen());
    edit(draft);
    draft.RemoveOrphans();
    if (draft.module().InstructionCount() > best_.module().InstructionCount() ||
        !Refit(draft)) {
      return std::nullopt;
    }
    Specimen candidate = std::move(draft).Finish();
    if (!Verify(*candidate.module).ok()) return std::nullopt;
    return candidate;
  }

  bool Try(const Edit& edit) {
    if (MustStop()) return false;
    std::optional<Specimen> candidate = Apply(edit);
    if (!candidate) return false;
    std::string text = PrintModule(*candidate->module);
    if (text == best_text_ ||
        !offered_.insert(Fingerprint(text, *candidate)).second) {
      return false;
    }
    ++tries_;
    if (!holds_(*candidate)) return false;
    best_ = Survey(*std::move(candidate), options_.limits);
    best_text_ = std::move(text);
    return true;
  }

  ReducePredicate holds_;
  const ReduceOptions& options_;
  Survey best_;
  std::string best_text_;
  absl::flat_hash_set<size_t> offered_;
  int64_t tries_ = 0;
};

}  // namespace

Specimen Reduce(Specimen start, ReducePredicate holds,
                const ReduceOptions& options) {
  return Reducer(std::move(start), holds, options).Run();
}

}  // namespace hlocheck
