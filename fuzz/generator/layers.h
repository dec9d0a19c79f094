// The layers of neural networks, which a GPU compiler hands to libraries or
// fuses, in the forms that it looks for and in forms that just miss.
#ifndef HLOCHECK_FUZZ_GENERATOR_LAYERS_H_
#define HLOCHECK_FUZZ_GENERATOR_LAYERS_H_

#include "fuzz/generator/scope.h"
#include "hlo/module.h"

namespace hlocheck::generator {

// Adds a product, attention or a norm to the entry, and then an epilogue.
// Returns its result, or null if it is beyond the vocabulary.
Instruction* AddLayer(Scope& entry);

}  // namespace hlocheck::generator

#endif  // HLOCHECK_FUZZ_GENERATOR_LAYERS_H_
