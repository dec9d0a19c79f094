// JAX compiles a small module for each operation that runs outside `jit`, such
// as making an array. These share a dump with the user's functions.
#ifndef HLOCHECK_AUDIT_JAX_HELPERS_H_
#define HLOCHECK_AUDIT_JAX_HELPERS_H_

#include "hlo/module.h"

namespace hlocheck {

// In both, the stack frames show no function of the user's by the module's
// name.

// Whether it has the name of a primitive, or of a common function of JAX's.
bool IsJaxHelper(const Module& module);

// Whether all of it comes from one line, as a call of any other function of
// JAX's does. But so does a one-line function under another name.
bool MayBeJaxHelper(const Module& module);

}  // namespace hlocheck

#endif  // HLOCHECK_AUDIT_JAX_HELPERS_H_
