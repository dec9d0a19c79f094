// The few ops, types and sizes that one module favours. A rewrite wants two or
// three particular ops in a row, on equal sizes; drawing each afresh from all
// that there are would hardly ever give them.
#ifndef HLOCHECK_FUZZ_GENERATOR_THEME_H_
#define HLOCHECK_FUZZ_GENERATOR_THEME_H_

#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "fuzz/generator/choices.h"
#include "fuzz/generator/recipe.h"
#include "fuzz/generator/vocabulary.h"
#include "hlo/element_type.h"
#include "hlo/opcode.h"
#include "hlo/shape.h"

namespace hlocheck::generator {

struct Theme {
  absl::InlinedVector<const Recipe*, 8> recipes;
  absl::InlinedVector<ElementType, 4> types;
  ElementType index_type = ElementType::kS32;
  Dims sizes;
  // If not 0, the size of one dimension of most parameters.
  int64_t long_size = 0;
  // A new array has no more elements, but for one with a long dimension.
  int64_t max_drawn_elements = 36;
  // Nor has any that is computed.
  int64_t max_elements = 128;
  // New arrays have at least this rank.
  int64_t min_rank = 0;
  // Whether most further operands are constants.
  bool favours_constants = false;
  // Whether arrays get layouts other than the default.
  bool has_layouts = false;
  // What most reductions combine with, where their type allows it.
  Opcode combiner = Opcode::kAdd;
};

enum class Scale : uint8_t {
  kSmall,
  // Each of a few devices gets several elements of a dimension.
  kShardable,
  // Past the sizes at which compilers tile, split a reduction, use several
  // threads or call a library.
  kLarge,
};

Theme DrawTheme(Choices& choices, const Vocabulary& vocabulary, Scale scale);

// An op that is often seen, and rewritten, together with this one.
Opcode DrawCompanion(Choices& choices, Opcode opcode);

}  // namespace hlocheck::generator

#endif  // HLOCHECK_FUZZ_GENERATOR_THEME_H_
