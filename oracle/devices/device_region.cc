#include "oracle/devices/device_region.h"

#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "oracle/match/numbering.h"

namespace hlocheck {

DeviceRegion::DeviceRegion(const ValueGraph& graph, Replication& replication,
                           Names names)
    : graph_(graph),
      replication_(replication),
      names_(names),
      lowering_(replication.topology()) {}

devices::PerDevice DeviceRegion::AddInput(Value input) {
  const Node& node = graph_[input];
  const Dims& owners = *replication_.Of(input);
  emit().set_source(node.instruction);
  devices::PerDevice values(owners.size());
  for (int64_t device = 0; device < std::ssize(owners); ++device) {
    if (owners[device] != device) {
      values[device] = values[owners[device]];
      continue;
    }
    Instruction parameter(Opcode::kParameter, node.shape(), {},
                          {.index = std::ssize(inputs_)});
    if (node.instruction != nullptr) {
      parameter.set_name(
          owners.back() == 0
              ? node.instruction->name()
              : absl::StrCat(node.instruction->name(), "_on_", device));
    }
    values[device] = emit().Add(std::move(parameter));
    inputs_.push_back(input);
  }
  return values;
}

absl::StatusOr<devices::PerDevice> DeviceRegion::Compute(
    Value root, absl::Span<const Value> inputs, const devices::Leaves& values) {
  extracted_.push_back(Extract(graph_, {root}, inputs, names_));
  ASSIGN_OR_RETURN(devices::Leaves results,
                   lowering_.Call(*extracted_.back()->entry(), values));
  return std::move(results[0]);
}

absl::StatusOr<std::vector<DeviceCase>> DeviceRegion::Cases(
    const devices::PerDevice& before, const devices::PerDevice& after) && {
  InstructionList sides;
  for (size_t device = 0; device < before.size(); ++device) {
    // Slices and concatenations that take the same elements are one value.
    const bool is_same =
        before[device]->shape().dims() == after[device]->shape().dims() &&
        devices::PlaceOf(*before[device]) == devices::PlaceOf(*after[device]);
    sides.insert(sides.end(),
                 {before[device], is_same ? before[device] : after[device]});
  }
  const std::unique_ptr<Module> both = lowering_.Finish(emit().Tuple(sides));
  Numbering numbering;
  const ValueGraph& graph = numbering.graph();
  const Values values = graph.Leaves(numbering.TraceEntry(*both).result);
  if (numbering.is_exhausted())
    return absl::ResourceExhaustedError("the devices' regions are too long");

  std::vector<DeviceCase> cases;
  absl::flat_hash_set<ValuePair> seen;
  for (int64_t device = 0; device < std::ssize(before); ++device) {
    const Value from = values[2 * device];
    const Value to = values[2 * device + 1];
    if (from == to || !seen.emplace(from, to).second) continue;
    DeviceCase& own = cases.emplace_back(device);
    std::vector<Value> parameters;
    for (const Value value :
         graph.PostOrder({from, to}, [](Value) { return false; })) {
      if (graph[value].kind != Node::Kind::kInput) continue;
      parameters.push_back(value);
      own.inputs.push_back(inputs_[graph[value].index()]);
    }
    own.region = {Extract(graph, {from}, parameters, names_),
                  Extract(graph, {to}, parameters, names_)};
  }
  return cases;
}

absl::StatusOr<std::vector<DeviceCase>> CasesOf(const ValueGraph& graph,
                                                Replication& replication,
                                                ValuePair roots,
                                                absl::Span<const Value> inputs,
                                                Names names) {
  DeviceRegion region(graph, replication, names);
  devices::Leaves values;
  for (const Value input : inputs) values.push_back(region.AddInput(input));
  ASSIGN_OR_RETURN(const devices::PerDevice before,
                   region.Compute(roots.first, inputs, values));
  ASSIGN_OR_RETURN(const devices::PerDevice after,
                   region.Compute(roots.second, inputs, values));
  return std::move(region).Cases(before, after);
}

}  // namespace hlocheck
