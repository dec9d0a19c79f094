#ifndef HLOCHECK_HLO_LOOP_HINTS_H_
#define HLOCHECK_HLO_LOOP_HINTS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "hlo/module.h"

namespace hlocheck {

// An integer that a loop advances evenly.
struct Progression {
  int64_t init = 0;
  int64_t step = 0;

  bool operator==(const Progression&) const = default;
};

// What a loop's backend_config claims, and code generation trusts.
struct LoopHints {
  static LoopHints Of(const Instruction& loop);
  // A backend_config that makes these claims.
  std::string ToConfig() const;

  std::optional<int64_t> trip_count;
  // known_init_step, and the element of the state that it speaks of.
  std::optional<Progression> counter;
  int64_t counter_index = 0;
};

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_LOOP_HINTS_H_
