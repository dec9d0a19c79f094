// A module with every float in f64, which stands for its meaning over the
// reals.
#ifndef HLOCHECK_ORACLE_SAMPLING_LADDER_WIDE_H_
#define HLOCHECK_ORACLE_SAMPLING_LADDER_WIDE_H_

#include <memory>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "hlo/literal.h"
#include "hlo/module.h"

namespace hlocheck {

struct WideModule {
  std::unique_ptr<Module> module;
  // The constants and the instructions that round, with the type that each had.
  absl::flat_hash_map<const Instruction*, ElementType> narrow_types;
  bool has_power = false;
};

// An op that reads or makes a float's bits keeps its types, between converts.
WideModule Widen(const Module& module);
Literal Widen(const Literal& value);

// The first float or complex type among the leaves.
std::optional<ElementType> InexactTypeOf(const Shape& shape);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_LADDER_WIDE_H_
