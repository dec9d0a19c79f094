// In which order to lower a computation: what a recv gives is known only once
// its send is, which may stand later.
#ifndef HLOCHECK_INTERPRETER_DEVICES_ORDER_H_
#define HLOCHECK_INTERPRETER_DEVICES_ORDER_H_

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "hlo/module.h"

namespace hlocheck::devices {

struct Order {
  // What the root depends on, each after its own sources.
  std::vector<const Instruction*> instructions;
  // For a recv-done, the data of its send.
  absl::flat_hash_map<const Instruction*, InstructionList> sent;
};

// The errors are those of Lowering.
absl::StatusOr<Order> OrderOf(const Computation& computation);

}  // namespace hlocheck::devices

#endif  // HLOCHECK_INTERPRETER_DEVICES_ORDER_H_
