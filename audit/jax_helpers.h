// JAX compiles a small module for each operation that runs outside `jit`, such
// as making an array. These share a dump with the user's functions.
#ifndef HLOCHECK_AUDIT_JAX_HELPERS_H_
#define HLOCHECK_AUDIT_JAX_HELPERS_H_

#include "hlo/module.h"

namespace hlocheck {

// Whether the module has the name of one of JAX's own operations, and its stack
// frames show no function of the user's by that name.
bool IsJaxHelper(const Module& module);

}  // namespace hlocheck

#endif  // HLOCHECK_AUDIT_JAX_HELPERS_H_
