// Whether a module's layouts are binding. A library reads memory, so once they
// are, its operands must be in the layouts that it expects.
#ifndef HLOCHECK_INTERPRETER_LIBRARY_LAYOUTS_H_
#define HLOCHECK_INTERPRETER_LIBRARY_LAYOUTS_H_

#include <cstdint>

#include "hlo/module.h"
#include "hlo/shape.h"

namespace hlocheck {

enum class LayoutStage : uint8_t { kUnknown, kUnassigned, kAssigned };

// A scheduled module's layouts are assigned. No other module's text says, but
// its place in a dump does.
LayoutStage LayoutStageOf(const Module& module);
// Notes it in a frontend attribute, so that a saved finding keeps it. A module
// with no custom-call, or whose stage is known, is left alone.
void NoteLayoutStage(LayoutStage stage, Module& module);

// Whether two layouts put the elements of an array of these sizes in one order.
bool SameOrderInMemory(DimSpan sizes, DimSpan a, DimSpan b);

}  // namespace hlocheck

#endif  // HLOCHECK_INTERPRETER_LIBRARY_LAYOUTS_H_
