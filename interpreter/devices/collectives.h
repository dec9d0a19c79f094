// What each collective means: data movement and folds among devices' values.
#ifndef HLOCHECK_INTERPRETER_DEVICES_COLLECTIVES_H_
#define HLOCHECK_INTERPRETER_DEVICES_COLLECTIVES_H_

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "hlo/module.h"
#include "interpreter/devices/emitter.h"
#include "interpreter/devices/topology.h"

namespace hlocheck::devices {

// A value on each device, leaf by leaf.
using Leaves = std::vector<PerDevice>;

struct Collective {
  const Instruction& op;
  // The leaves of all its operands. For a recv, those that were sent.
  const Leaves& operands;
  // The copy of its combiner in the module that is being written, or null.
  Computation* combiner;
  const Topology& topology;
  Emitter& emit;
};

// The data that a collective gives, or the start of one, or a recv.
absl::StatusOr<Leaves> Communicate(const Collective& collective);

// The sets of devices that must all run it, or none.
absl::StatusOr<std::vector<Dims>> Participants(const Instruction& op,
                                               const Topology& topology);

// Whether every member of a group gets the same.
bool IsSymmetric(Opcode opcode);

// The op that a combiner applies to its two parameters, if that is all it does.
std::optional<Opcode> CombiningOp(const Computation& combiner);

}  // namespace hlocheck::devices

#endif  // HLOCHECK_INTERPRETER_DEVICES_COLLECTIVES_H_
