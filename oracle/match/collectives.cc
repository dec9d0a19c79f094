// Passes combine collectives, make them asynchronous and respell the borders of
// a shard_map. Each form is numbered as the plain op on each of its arrays.
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "interpreter/devices/shards.h"
#include "interpreter/devices/topology.h"
#include "oracle/match/numbering.h"

namespace hlocheck {

using enum Opcode;

const Instruction& Numbering::StandIn(const Instruction& original,
                                      Instruction instruction) {
  instruction.set_name(original.name());
  instruction.CopyMetadataFrom(original);
  return stand_ins_.emplace_back(std::move(instruction));
}

std::optional<Values> Numbering::ByArray(const Instruction& instruction,
                                         Opcode opcode, const Values& operands,
                                         absl::Span<const Shape> results,
                                         const Frame& frame) {
  const Values arrays = graph_.Leaves(graph_.Tuple(operands));
  if (arrays.size() != results.size() ||
      instruction.attributes().has_dynamic_root)
    return std::nullopt;
  std::vector<Attributes> attributes(arrays.size(), instruction.attributes());
  if (opcode == kCustomCall) {
    const Module& module = current_->module();
    const devices::Topology topology = devices::TopologyOf(module);
    if (!topology.CheckSize().ok()) return std::nullopt;
    const absl::StatusOr<std::vector<devices::Shards>> shards =
        devices::ShardsAtBorder(instruction, module.header.attributes,
                                topology);
    if (!shards.ok()) return std::nullopt;
    for (size_t k = 0; k < arrays.size(); ++k) {
      attributes[k] = devices::BorderAttributes(
          (*shards)[k], devices::SplitsWholeArrays(instruction), topology);
    }
  }
  Values values;
  for (size_t k = 0; k < arrays.size(); ++k) {
    Instruction* operand =
        &stand_ins_.emplace_back(kParameter, graph_[arrays[k]].shape());
    values.push_back(Apply(
        StandIn(instruction,
                Instruction(opcode, results[k].WithDefaultLayout(), {operand},
                            std::move(attributes[k]), instruction.callees())),
        {arrays[k]}, frame));
  }
  return values;
}

Value Numbering::WithContext(const Instruction& start, Values state) {
  const std::vector<Shape> shapes = start.shape().Leaves();
  while (state.size() < shapes.size()) {
    const Shape& shape = shapes[state.size()];
    state.push_back(graph_.AddInput(shape, &start, /*is_unknown=*/true));
  }
  return graph_.Nest(start.shape(), state);
}

std::optional<Value> Numbering::Respelled(const Instruction& instruction,
                                          const Values& operands,
                                          const Frame& frame) {
  const Shape& shape = instruction.shape();
  const auto plain = [&](Opcode opcode) -> std::optional<Value> {
    const auto arrays =
        ByArray(instruction, opcode, operands, shape.Leaves(), frame);
    if (!arrays) return std::nullopt;
    return graph_.Nest(shape, *arrays);
  };
  const auto started =
      [&](std::optional<Values> results) -> std::optional<Value> {
    if (!results) return std::nullopt;
    Values state = graph_.Leaves(graph_.Tuple(operands));
    state.insert(state.end(), results->begin(), results->end());
    return WithContext(instruction, std::move(state));
  };
  switch (instruction.opcode()) {
    case kAllGather:
    case kAllReduce:
    case kCollectivePermute:
    case kReduceScatter:
      return shape.is_tuple() ? plain(instruction.opcode()) : std::nullopt;
    case kAllReduceStart:
      return plain(kAllReduce);
    case kAllGatherStart:
    case kCollectivePermuteStart:
      return started(ByArray(instruction,
                             instruction.opcode() == kAllGatherStart
                                 ? kAllGather
                                 : kCollectivePermute,
                             operands, shape.element(1).Leaves(), frame));
    case kAsyncStart:
      return started(
          graph_.Leaves(Inline(*instruction.callee(), operands, frame)));
    case kAllReduceDone:
    case kAsyncUpdate:
      return operands[0];
    case kAllGatherDone:
    case kAsyncDone:
    case kCollectivePermuteDone:
      return graph_[operands[0]].operands[1];
    default:
      return devices::IsBorder(instruction) ? plain(kCustomCall) : std::nullopt;
  }
}

}  // namespace hlocheck
