// An array must be read in the layout that it was written in.
#ifndef HLOCHECK_ORACLE_BUFFERS_LAYOUTS_H_
#define HLOCHECK_ORACLE_BUFFERS_LAYOUTS_H_

#include "hlo/module.h"

namespace hlocheck::buffers {

// Whether an op that only passes arrays on leaves their layouts as they are.
bool RepeatsLayouts(const Instruction& op);

// Whether the entry keeps to entry_computation_layout.
bool HasItsCallersLayouts(const Module& module);

}  // namespace hlocheck::buffers

#endif  // HLOCHECK_ORACLE_BUFFERS_LAYOUTS_H_
