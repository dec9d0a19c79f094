// Edits that leave fewer values side by side: in tuples, among the operands of
// a variadic op, and among a callee's parameters.
#include <algorithm>
#include <utility>
#include <vector>

#include "fuzz/reducer/edits.h"

namespace hlocheck {
namespace {

using enum Opcode;

template <typename List>
void EraseAt(List& list, int64_t position) {
  list.erase(list.begin() + position);
}

// What happens to a tuple: an element goes, and if one is left, it may take the
// tuple's place.
struct TupleChange {
  static constexpr int64_t kNone = -1;

  template <typename T>  // Shape or Literal.
  T Apply(const T& tuple) const {
    std::vector<T> elements(tuple.elements().begin(), tuple.elements().end());
    if (dropped != kNone) EraseAt(elements, dropped);
    return unwrap ? elements[0] : T::Tuple(std::move(elements));
  }

  int64_t dropped = kNone;
  bool unwrap = false;
};

// Follows `change` in a get-tuple-element that reads the changed tuple.
void FollowInReader(const Survey& survey, Site site, TupleChange change,
                    SpecimenDraft& draft) {
  Computation& computation = draft.at(*site.computation);
  Instruction& reader = draft.at(site);
  const int64_t index = reader.attributes().index;
  if (index == change.dropped) {
    draft.ReplaceByValue(computation, reader, survey.ValueAt(site));
  } else if (change.unwrap) {
    draft.Replace(computation, reader, [&] { return reader.operand(0); });
  } else if (index > change.dropped) {
    EditAttributes(reader, [](Attributes& a) { --a.index; });
  }
}

void ChangeTupleOp(Computation& computation, Instruction& tuple,
                   TupleChange change, SpecimenDraft& draft) {
  if (change.dropped != TupleChange::kNone) {
    EraseAt(tuple.mutable_operands(), change.dropped);
  }
  if (change.unwrap) {
    draft.Replace(computation, tuple, [&] { return tuple.operand(0); });
  }
}

// Going by shape keeps a loop's state, or a conditional's branches, in step.
void ChangeAllTuples(const Survey& survey, const Shape& shape,
                     TupleChange change, SpecimenDraft& draft) {
  for (const Site site : survey.Sites()) {
    const Instruction& original = *site.instruction;
    Computation& computation = draft.at(*site.computation);
    if (original.opcode() == kGetTupleElement &&
        Compatible(original.operand(0)->shape(), shape)) {
      FollowInReader(survey, site, change, draft);
    } else if (!Compatible(original.shape(), shape)) {
      continue;
    } else if (original.opcode() == kTuple) {
      ChangeTupleOp(computation, draft.at(site), change, draft);
    } else {
      draft.Reshape(computation, draft.at(site), change.Apply(original.shape()),
                    [&](const Literal& value) { return change.Apply(value); });
    }
  }
}

// Drops one of a callee's parameters, in a copy that no other caller has.
void DropParameter(const Survey& survey, const Computation& original,
                   int64_t number, Computation& copy, SpecimenDraft& draft) {
  draft.RemoveParameter(
      copy, number, survey.ValueAt({&original, original.Parameters()[number]}));
}

Computation& UnshareCallee(Instruction& caller, SpecimenDraft& draft) {
  caller.mutable_callees()[0] = draft.module().AddCopy(*caller.callee());
  return *caller.callee();
}

// Of a call, a fusion or a map, where each operand is one parameter.
void DropArgument(const Survey& survey, Site site, int64_t i,
                  SpecimenDraft& draft) {
  Instruction& caller = draft.at(site);
  EraseAt(caller.mutable_operands(), i);
  DropParameter(survey, *site.instruction->callee(), i,
                UnshareCallee(caller, draft), draft);
}

// Of a sort, a reduce, a reduce-window or a scatter of several arrays at once.
void DropArray(const Survey& survey, Site site, int64_t i,
               SpecimenDraft& draft) {
  Instruction& op = draft.at(site);
  const Computation& original = *site.instruction->callee();
  const int64_t count = std::ssize(op.shape().elements());
  const TupleChange change = {.dropped = i, .unwrap = count == 2};
  Computation& callee = UnshareCallee(op, draft);
  if (op.opcode() == kSort) {
    DropParameter(survey, original, 2 * i + 1, callee, draft);
    DropParameter(survey, original, 2 * i, callee, draft);
  } else {
    // The initial value, or the update, which comes after the indices.
    EraseAt(op.mutable_operands(), op.operand_count() - count + i);
    ChangeTupleOp(callee, *callee.root(), change, draft);
    DropParameter(survey, original, count + i, callee, draft);
    DropParameter(survey, original, i, callee, draft);
  }
  EraseAt(op.mutable_operands(), i);
  for (const Instruction* user : site.computation->instructions()) {
    if (user->opcode() == kGetTupleElement &&
        user->operand(0) == site.instruction) {
      FollowInReader(survey, {site.computation, user}, change, draft);
    }
  }
}

bool CanDropArray(const Instruction& op) {
  return Family(op.opcode()) == OpFamily::kApply && op.shape().is_tuple() &&
         op.shape().elements().size() > 1 &&
         (op.opcode() == kSort || op.callee()->root()->opcode() == kTuple);
}

void DropBranch(Instruction& conditional, int64_t branch) {
  EraseAt(conditional.mutable_operands(), branch + 1);
  EraseAt(conditional.mutable_callees(), branch);
}

}  // namespace

Edits ShortenTuples(const Survey& survey) {
  Edits edits;
  std::vector<Shape> shapes;
  for (const Site site : survey.Sites()) {
    const Shape& shape = site.instruction->shape();
    const auto is_same = [&](const Shape& s) { return Compatible(s, shape); };
    if (!shape.is_tuple() || std::ranges::any_of(shapes, is_same)) continue;
    shapes.push_back(shape);
    const auto add = [&](TupleChange change) {
      edits.push_back([=, &survey](SpecimenDraft& draft) {
        ChangeAllTuples(survey, shape, change, draft);
      });
    };
    const int64_t count = std::ssize(shape.elements());
    if (count == 1) add({.unwrap = true});
    for (int64_t i = 0; i < count; ++i) add({.dropped = i});
  }
  return edits;
}

Edits DropOperands(const Survey& survey) {
  Edits edits;
  for (const Site site : survey.Sites()) {
    const Instruction& op = *site.instruction;
    const Opcode opcode = op.opcode();
    for (int64_t i = 0; i < op.operand_count(); ++i) {
      if (opcode == kConcatenate || opcode == kAfterAll ||
          (opcode == kCustomCall &&
           op.attributes().custom_call_target != "Sharding") ||
          (opcode == kTuple && &op == survey.entry().root())) {
        edits.push_back([=](SpecimenDraft& draft) {
          EraseAt(draft.at(site).mutable_operands(), i);
        });
      } else if (opcode == kCall || opcode == kFusion || opcode == kMap) {
        edits.push_back([=, &survey](SpecimenDraft& draft) {
          DropArgument(survey, site, i, draft);
        });
      } else if (CanDropArray(op) && i < std::ssize(op.shape().elements())) {
        edits.push_back([=, &survey](SpecimenDraft& draft) {
          DropArray(survey, site, i, draft);
        });
      } else if (opcode == kConditional && i < std::ssize(op.callees())) {
        edits.push_back(
            [=](SpecimenDraft& draft) { DropBranch(draft.at(site), i); });
      }
    }
  }
  return edits;
}

}  // namespace hlocheck
