// The ways to make a specimen simpler, in families. An edit is a guess: what it
// leaves need not verify. It may point into the survey that it was made from.
//
// No chain of edits leads back to where it began, so that reduction ends.
#ifndef HLOCHECK_FUZZ_REDUCER_EDITS_H_
#define HLOCHECK_FUZZ_REDUCER_EDITS_H_

#include <functional>
#include <vector>

#include "fuzz/reducer/draft.h"
#include "fuzz/reducer/survey.h"

namespace hlocheck {

using Edit = std::function<void(SpecimenDraft&)>;
using Edits = std::vector<Edit>;

// graph_edits.cc: fewer instructions and computations.

Edits RemoveDeadCode(const Survey& survey);
// Keeps one instruction of the entry or a run of them, fed by parameters.
Edits KeepOnePart(const Survey& survey);
// Makes a callee the entry.
Edits HoistCallees(const Survey& survey);
// Makes an earlier instruction the root.
Edits MoveRoots(const Survey& survey);
// Replaces an instruction by a parameter or a constant with its value.
Edits CutOperands(const Survey& survey);
// Replaces an instruction by one of its operands.
Edits BypassInstructions(const Survey& survey);
// Replaces a call, a conditional or a loop by one run of a callee.
Edits InlineCallees(const Survey& survey);
// Lets one source or callee serve for two, while the module is not yet small.
Edits MergeLookalikes(const Survey& survey);
// Not smaller, but easier to read: p0, p1, ... in the order of their use.
Edit PutParametersFirst(const Survey& survey);

// tuple_edits.cc: fewer values side by side.

// Drops an element from every tuple of one shape, or unwraps a lone element.
Edits ShortenTuples(const Survey& survey);
// Drops an operand of a variadic op, and the callee's parameters for it.
Edits DropOperands(const Survey& survey);

// shape_edits.cc: smaller and plainer arrays.

Edits ShrinkSizes(const Survey& survey);
// Drops dimensions of size 1.
Edits DropDimensions(const Survey& survey);
// Moves towards s32 and f32.
Edits SimplifyTypes(const Survey& survey);
Edits ResetLayouts(const Survey& survey);

// sharding_edits.cc: fewer devices, and fewer split dimensions.

Edits SimplifyShardings(const Survey& survey);

// attribute_edits.cc: defaults.

Edits SimplifyHeader(const Survey& survey);
Edits SimplifyAttributes(const Survey& survey);
// Fills a constant with zeros or ones.
Edits SimplifyConstants(const Survey& survey);

}  // namespace hlocheck

#endif  // HLOCHECK_FUZZ_REDUCER_EDITS_H_
