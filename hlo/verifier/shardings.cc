// Holds the annotations that mirror a shape, `sharding` and `origin`, to it.
#include <algorithm>
#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "base/status_macros.h"
#include "hlo/inference/invalid.h"
#include "hlo/inference/parameter_table.h"
#include "hlo/text/scanner.h"
#include "hlo/verifier/fault.h"
#include "hlo/verifier/xla_checks.h"

namespace hlocheck {
namespace {

// Into how many tiles each dimension is cut; none if the array is not split.
Dims Split(const Sharding& sharding) {
  const Dims& tiles = sharding.tiles;
  return std::ranges::count(tiles, 1) == std::ssize(tiles) ? Dims() : tiles;
}

// One for each leaf of the instruction's shape, or none.
absl::StatusOr<std::vector<const Sharding*>> ShardingsOf(
    const Instruction& instruction) {
  std::vector<const Sharding*> of_leaves;
  const Spelled<Shardings>& shardings = instruction.attributes().sharding;
  const Shape& shape = instruction.shape();
  if (!shardings || shape.is_token()) return of_leaves;
  const int64_t leaves = std::ssize(shape.Leaves());
  const int64_t count = std::ssize(shardings->list);
  // A tuple with no leaves may have one sharding, for itself.
  if (leaves == 0 && count == 1) return of_leaves;
  if (shardings->is_per_leaf && (count != leaves || !shape.is_tuple())) {
    return Invalid("a list of ", count, " shardings does not suit ", shape);
  }
  for (int64_t i = 0; i < leaves; ++i)
    of_leaves.push_back(&shardings->OfLeaf(i));
  return of_leaves;
}

absl::Status CheckSharding(const Sharding& sharding, const Shape& shape,
                           int64_t partitions) {
  const bool is_split = !Split(sharding).empty() && shape.is_array();
  if (is_split && std::ssize(sharding.tiles) != shape.rank()) {
    return Invalid("the sharding's tiles ", sharding.tiles,
                   " do not suit the rank of ", shape);
  }
  if (is_split && partitions > 1 && sharding.devices.size() != partitions) {
    return Invalid("the sharding must cover all ", partitions, " partitions");
  }
  const DimSpan listed = sharding.devices.listed();
  Dims devices(listed.begin(), listed.end());
  std::ranges::sort(devices);
  for (size_t i = 0; i < devices.size(); ++i) {
    if (devices[i] < 0 || (partitions > 1 && devices[i] >= partitions) ||
        (i > 0 && devices[i] == devices[i - 1])) {
      return Invalid("device ", devices[i],
                     " of the sharding is out of range or repeated");
    }
  }
  return absl::OkStatus();
}

// The values that a while or a conditional must split as it does its own.
std::vector<const Instruction*> ShardedAlike(const Instruction& instruction,
                                             const ParameterTable& parameters) {
  std::vector<const Instruction*> alike = {&instruction};
  if (instruction.opcode() == Opcode::kWhile) {
    alike.push_back(instruction.callee(1)->root());
    for (const Computation* callee : instruction.callees()) {
      alike.push_back(parameters.Of(*callee)[0]);
    }
  } else if (instruction.opcode() == Opcode::kConditional) {
    for (const Computation* callee : instruction.callees()) {
      alike.push_back(callee->root());
    }
  }
  return alike;
}

absl::Status CheckSplitAlike(absl::Span<const Instruction* const> values) {
  std::vector<const Sharding*> common;
  for (const Instruction* value : values) {
    ASSIGN_OR_RETURN(const std::vector<const Sharding*> own,
                     ShardingsOf(*value));
    if (common.empty()) common = own;
    if (!own.empty() &&
        !std::ranges::equal(own, common,
                            [](const Sharding* a, const Sharding* b) {
                              return Split(*a) == Split(*b);
                            })) {
      return Invalid("the sharding of ", value->name(),
                     " differs from that of the other results and states");
    }
  }
  return absl::OkStatus();
}

// An origin is `{...}` for a leaf, and `(origin, ...)` for a tuple.
bool OriginMirrors(Scanner& in, const Shape& shape) {
  if (!shape.is_tuple()) {
    if (in.Peek() != '{') return false;
    in.SkipGroup();
    return true;
  }
  if (!in.TryConsume('(')) return false;
  for (const Shape& element : shape.elements()) {
    if (!OriginMirrors(in, element)) return false;
    in.TryConsume(',');
  }
  return in.TryConsume(')');
}

absl::Status CheckOrigin(const Instruction& instruction) {
  Scanner in(Carried(instruction, "origin"));
  // `{[synthetic_call]}` suits any shape.
  if (!in.TryConsume('{') || in.Peek() == '[' ||
      OriginMirrors(in, instruction.shape())) {
    return absl::OkStatus();
  }
  return Invalid("the origin is not nested as ", instruction.shape(), " is");
}

absl::Status CheckAnnotations(const Computation& computation,
                              const Instruction& instruction) {
  ASSIGN_OR_RETURN(const std::vector<const Sharding*> shardings,
                   ShardingsOf(instruction));
  if (!shardings.empty()) {
    const std::vector<Shape> leaves = instruction.shape().Leaves();
    const int64_t partitions =
        computation.module().header.attributes.num_partitions;
    for (size_t i = 0; i < leaves.size(); ++i) {
      RETURN_IF_ERROR(CheckSharding(*shardings[i], leaves[i], partitions));
    }
  }
  return CheckOrigin(instruction);
}

}  // namespace

absl::Status CheckShardings(const Module& module) {
  RETURN_IF_ERROR(CheckEachInstruction(module, CheckAnnotations));
  const ParameterTable parameters(module);
  return CheckEachInstruction(
      module, [&](const Computation&, const Instruction& instruction) {
        if (instruction.callees().empty()) return absl::OkStatus();
        return CheckSplitAlike(ShardedAlike(instruction, parameters));
      });
}

}  // namespace hlocheck
