// A module with every float in f64, which stands for its meaning over the
// reals.
#ifndef HLOCHECK_ORACLE_SAMPLING_COMPARE_WIDE_H_
#define HLOCHECK_ORACLE_SAMPLING_COMPARE_WIDE_H_

#include <memory>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "hlo/literal.h"
#include "hlo/module.h"

namespace hlocheck {

// A constant, or an instruction that rounds.
struct Rounding {
  ElementType type;  // The one that it had.
  // Whether a pass may merge it with a constant, and round the result.
  bool meets_constant = false;
};

struct WideModule {
  std::unique_ptr<Module> module;
  absl::flat_hash_map<const Instruction*, Rounding> roundings;
  bool has_power = false;
};

// Whether the op reads or makes the bits of its elements.
bool WorksOnBits(const Instruction& instruction);

// Such an op keeps its types, between converts.
WideModule Widen(const Module& module);
Literal Widen(const Literal& value);

// The first float or complex type among the leaves.
std::optional<ElementType> InexactTypeOf(const Shape& shape);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_COMPARE_WIDE_H_
