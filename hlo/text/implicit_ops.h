// What some of XLA's passes leave ill formed, for a later pass to mend.
#ifndef HLOCHECK_HLO_TEXT_IMPLICIT_OPS_H_
#define HLOCHECK_HLO_TEXT_IMPLICIT_OPS_H_

#include "hlo/module.h"

namespace hlocheck {

// Adds the ops that these stand for, in a module that has not been verified:
//  - An op whose floats differ in precision works in the widest of them, or in
//    that of the computation that it applies. Converts go round it.
//  - A scatter whose update_window_dims are out of order takes a transpose of
//    its updates.
// Whatever else is ill formed stays so.
void MakeImplicitOpsExplicit(Module& module);

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_TEXT_IMPLICIT_OPS_H_
