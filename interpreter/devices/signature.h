// How a module's arguments and results are spread over its devices, and the
// plain module that takes and gives the whole arrays.
#ifndef HLOCHECK_INTERPRETER_DEVICES_SIGNATURE_H_
#define HLOCHECK_INTERPRETER_DEVICES_SIGNATURE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "interpreter/devices/lowering.h"
#include "interpreter/devices/shards.h"
#include "interpreter/devices/topology.h"

namespace hlocheck::devices {

struct Signature {
  // Of one module, by its entry's shardings. Without one, the devices of a
  // partitioned module have an array each.
  static absl::StatusOr<Signature> Of(const Module& module);
  // Each device has its own of everything, whatever the shardings say.
  static absl::StatusOr<Signature> PerDevice(const Module& module);
  // That which two modules share. The second may be the first, partitioned.
  // kInvalidArgument if their shapes do not fit any.
  static absl::StatusOr<Signature> Of(const Module& before,
                                      const Module& after);

  Topology topology;
  // By leaf.
  std::vector<Shards> parameters;
  std::vector<Shards> results;
};

// The shapes of the whole arguments, nested as the module's parameters are.
std::vector<Shape> ArgumentShapes(const Module& module,
                                  const Signature& signature);
Shape ResultShape(const Module& module, const Signature& signature);

// The arguments, from the leaves of the whole arrays or of one device's, which
// every device then gets. Nothing if they are neither.
std::optional<std::vector<Literal>> WholeArguments(
    absl::Span<const Literal> leaves, const Module& module,
    const Signature& signature);

// Gives `lowering` the parameters of the whole arguments. Returns each leaf of
// the result as each copy of it makes it up: [leaf][copy].
absl::StatusOr<std::vector<InstructionList>> LowerEntry(
    const Module& module, const Signature& signature, Lowering& lowering);

// Its result is nested as the module's is, and is made of the first copies.
absl::StatusOr<std::unique_ptr<Module>> OnOneDevice(const Module& module,
                                                    const Signature& signature);

}  // namespace hlocheck::devices

#endif  // HLOCHECK_INTERPRETER_DEVICES_SIGNATURE_H_
