#include "interpreter/devices/topology.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "hlo/dims.h"
#include "hlo/text/frontend_devices.h"

namespace hlocheck::devices {
namespace {

using enum Opcode;
using Pairs = std::vector<std::pair<int64_t, int64_t>>;

// What the numbers in groups and pairs stand for.
enum class Mode : uint8_t {
  kReplicas,           // Each partition has an instance of its own.
  kPartitions,         // Each replica has.
  kReplicasWithParts,  // A replica, with all its partitions.
  kDevices,
};

Mode ModeOf(const Instruction& op) {
  const Attributes& attributes = op.attributes();
  if (attributes.channel_id.value_or(0) <= 0 &&
      (!attributes.channel_id || Family(op.opcode()) == OpFamily::kEffect))
    return Mode::kReplicas;
  if (attributes.use_global_device_ids) return Mode::kDevices;
  return absl::StrContains(Info(op.opcode()).attributes,
                           "use_global_device_ids")
             ? Mode::kReplicasWithParts
             : Mode::kPartitions;
}

int64_t CountOf(Mode mode, const Topology& topology) {
  return mode == Mode::kDevices      ? topology.size()
         : mode == Mode::kPartitions ? topology.partitions
                                     : topology.replicas;
}

// For each instance, the devices that the numbers stand for.
std::vector<Dims> Instances(DimSpan numbers, Mode mode,
                            const Topology& topology) {
  const int64_t partitions = topology.partitions;
  std::vector<Dims> instances(mode == Mode::kReplicas     ? partitions
                              : mode == Mode::kPartitions ? topology.replicas
                                                          : 1);
  for (int64_t k = 0; k < std::ssize(instances); ++k) {
    for (const int64_t number : numbers) {
      if (mode == Mode::kReplicasWithParts) {
        for (int64_t p = 0; p < partitions; ++p)
          instances[k].push_back(number * partitions + p);
      } else {
        instances[k].push_back(mode == Mode::kReplicas
                                   ? number * partitions + k
                                   : k * partitions + number);
      }
    }
  }
  return instances;
}

Pairs PairsOf(const Instruction& op) {
  return Family(op.opcode()) == OpFamily::kEffect
             ? ReadTransferPairs(op.attributes()).value_or(Pairs())
             : op.attributes().source_target_pairs;
}

// One more than the greatest number that the op names.
int64_t NumbersNamed(const Instruction& op) {
  int64_t count = 0;
  if (const auto& groups = op.attributes().replica_groups) {
    count = groups->members.size();
    for (const int64_t member : groups->members.listed())
      count = std::max(count, std::min(member, Topology::kMostDevices) + 1);
  }
  for (const auto& [source, target] : PairsOf(op)) {
    count = std::max(
        count, std::min(std::max(source, target), Topology::kMostDevices) + 1);
  }
  return count;
}

bool AnyInstruction(const Module& module, const auto& test) {
  return std::ranges::any_of(
      module.computations(), [&](const Computation* computation) {
        return std::ranges::any_of(
            computation->instructions(),
            [&](const Instruction* instruction) { return test(*instruction); });
      });
}

absl::Status CheckNumbers(const Instruction& op, DimSpan numbers, int64_t count,
                          std::vector<bool>& seen) {
  for (const int64_t number : numbers) {
    const bool exists = number >= 0 && number < count;
    if (!exists || seen[number]) {
      return absl::FailedPreconditionError(absl::StrCat(
          op.name(), " names device ", number,
          exists ? " twice" : absl::StrCat(", but there are ", count)));
    }
    seen[number] = true;
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Topology::CheckSize() const {
  if (replicas >= 1 && partitions >= 1 && partitions <= kMostDevices / replicas)
    return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat("the module runs on ", replicas, " x ", partitions,
                   " devices, and the limit is ", kMostDevices));
}

Topology TopologyOf(const Module& module) {
  const ModuleAttributes& header = module.header.attributes;
  // By Mode.
  int64_t named[4] = {1, 1, 1, 1};
  AnyInstruction(module, [&](const Instruction& op) {
    if (Communicates(op)) {
      int64_t& count = named[static_cast<int>(ModeOf(op))];
      count = std::max(count, NumbersNamed(op));
    } else if (IsBorder(op) && op.attributes().sharding) {
      named[1] =
          std::max(named[1], op.attributes().sharding->list[0].devices.size());
    }
    return false;
  });
  Topology topology = {header.replica_count, header.num_partitions};
  if (topology.replicas == 1) topology.replicas = std::max(named[0], named[2]);
  if (topology.partitions == 1 && topology.replicas > 0)
    topology.partitions = std::max(named[1], named[3] / topology.replicas);
  return topology;
}

Topology TopologyOf(const Module& before, const Module& after) {
  const Topology from = TopologyOf(before);
  const Topology to = TopologyOf(after);
  return {from.replicas > 1 ? from.replicas : to.replicas,
          from.partitions > 1 ? from.partitions : to.partitions};
}

bool SplitsWholeArrays(const Instruction& border) {
  const std::string_view target = border.attributes().custom_call_target;
  return target == "SPMDFullToShardShape" ||
         target == "xla.sdy.GlobalToLocalShape";
}

bool IsBorder(const Instruction& instruction) {
  if (instruction.opcode() != kCustomCall) return false;
  const std::string_view target = instruction.attributes().custom_call_target;
  return SplitsWholeArrays(instruction) || target == "SPMDShardToFullShape" ||
         target == "xla.sdy.LocalToGlobalShape";
}

bool Communicates(const Instruction& instruction) {
  switch (instruction.opcode()) {
    case kSend:
    case kRecv:
      return !instruction.attributes().is_host_transfer &&
             ReadTransferPairs(instruction.attributes());
    case kSendDone:
    case kRecvDone:
      return Communicates(*instruction.operand(0));
    default:
      return Family(instruction.opcode()) == OpFamily::kCollective;
  }
}

bool DependsOnTheDevice(const Instruction& instruction) {
  return instruction.opcode() == kPartitionId ||
         instruction.opcode() == kReplicaId || IsBorder(instruction) ||
         Communicates(instruction);
}

bool IsPartitioned(const Module& module) {
  if (TopologyOf(module).partitions == 1 || AnyInstruction(module, IsBorder))
    return false;
  return absl::StrContains(module.entry()->name(), "_spmd") ||
         AnyInstruction(module, [](const Instruction& op) {
           return op.opcode() == kPartitionId ||
                  (Communicates(op) && ModeOf(op) != Mode::kReplicas);
         });
}

bool UsesDevices(const Module& module) {
  const ModuleAttributes& header = module.header.attributes;
  return (header.num_partitions > 1 && IsPartitioned(module)) ||
         AnyInstruction(module, [&](const Instruction& op) {
           return op.opcode() == kReplicaId     ? header.replica_count > 1
                  : op.opcode() == kPartitionId ? header.num_partitions > 1
                                                : DependsOnTheDevice(op);
         });
}

bool HasDevices(const Module& module) {
  const ModuleAttributes& header = module.header.attributes;
  return header.replica_count > 1 || header.num_partitions > 1 ||
         UsesDevices(module);
}

absl::StatusOr<std::vector<Dims>> GroupsOf(const Instruction& collective,
                                           const Topology& topology) {
  const Mode mode = ModeOf(collective);
  const int64_t count = CountOf(mode, topology);
  const Spelled<ReplicaGroups>& written =
      collective.attributes().replica_groups;
  if (!written || written->sizes.empty())
    return Instances(Sequence(count), mode, topology);
  if (written->members.size() > count ||
      (written->members.size() < count &&
       collective.opcode() != kCollectiveBroadcast)) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the groups of ", collective.name(), " name ", written->members.size(),
        " devices, but there are ", count));
  }
  std::vector<Dims> groups;
  std::vector<bool> seen(count);
  for (int64_t k = 0; k < written->count(); ++k) {
    const Dims numbers = written->Group(k);
    if (absl::Status fit = CheckNumbers(collective, numbers, count, seen);
        !fit.ok())
      return fit;
    if (numbers.empty()) continue;
    for (Dims& group : Instances(numbers, mode, topology))
      groups.push_back(std::move(group));
  }
  return groups;
}

absl::StatusOr<Dims> SourcesOf(const Instruction& transfer,
                               const Topology& topology) {
  const Mode mode = ModeOf(transfer);
  const int64_t count = CountOf(mode, topology);
  Dims sources(topology.size(), kNobody);
  std::vector<bool> sends(count);
  std::vector<bool> receives(count);
  for (const auto& [source, target] : PairsOf(transfer)) {
    absl::Status fit = CheckNumbers(transfer, {source}, count, sends);
    fit.Update(CheckNumbers(transfer, {target}, count, receives));
    if (!fit.ok()) return fit;
    for (const Dims& pair : Instances({source, target}, mode, topology))
      sources[pair[1]] = pair[0];
  }
  return sources;
}

}  // namespace hlocheck::devices
