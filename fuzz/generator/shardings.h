// Spreads a module over several devices, as a JAX program's constraints do.
#ifndef HLOCHECK_FUZZ_GENERATOR_SHARDINGS_H_
#define HLOCHECK_FUZZ_GENERATOR_SHARDINGS_H_

#include <cstdint>

#include "fuzz/generator/choices.h"
#include "hlo/module.h"

namespace hlocheck::generator {

// Draws a mesh, and asks for shardings on it of some values of the entry. They
// need not divide a value's sizes, unless it is a parameter. No value changes.
void AddShardings(Module& module, int64_t devices, Choices& choices);

}  // namespace hlocheck::generator

#endif  // HLOCHECK_FUZZ_GENERATOR_SHARDINGS_H_
