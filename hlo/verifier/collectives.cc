// Holds collectives to their replica groups and to the number of devices.
#include <algorithm>
#include <cstdint>
#include <map>

#include "absl/status/statusor.h"
#include "base/status_macros.h"
#include "hlo/dims.h"
#include "hlo/inference/invalid.h"
#include "hlo/verifier/fault.h"
#include "hlo/verifier/xla_checks.h"

namespace hlocheck {
namespace {

using enum Opcode;

// Saturates, since the numbers are whatever the text says.
int64_t Times(int64_t a, int64_t b) {
  int64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

// What the numbers in a collective's groups stand for.
struct Devices {
  int64_t count;       // How many there are to name; 1 if not known.
  int64_t multiplier;  // How many devices each number stands for.
};

Devices DevicesOf(const Module& module, const Instruction& collective) {
  const int64_t replicas = module.header.attributes.replica_count;
  const int64_t partitions = module.header.attributes.num_partitions;
  if (!collective.attributes().channel_id) return {replicas, 1};
  if (collective.attributes().use_global_device_ids) {
    return {Times(replicas, partitions), 1};
  }
  const bool could_be_global =
      Info(collective.opcode()).attributes.find("use_global_device_ids") !=
      std::string_view::npos;
  return could_be_global ? Devices{replicas, partitions}
                         : Devices{partitions, 1};
}

// The number of devices that take part in one instance of the collective.
absl::StatusOr<int64_t> GroupSize(const Module& module,
                                  const Instruction& collective) {
  const Attributes& attributes = collective.attributes();
  const Spelled<ReplicaGroups>& groups = attributes.replica_groups;
  const bool has_groups = groups && !groups->sizes.empty();
  const Devices devices = DevicesOf(module, collective);
  if (attributes.use_global_device_ids &&
      (!has_groups || !attributes.channel_id)) {
    return Invalid("use_global_device_ids needs replica_groups and channel_id");
  }
  if (!has_groups) return Times(devices.count, devices.multiplier);
  const int64_t members = groups->members.size();
  if (Contains(groups->sizes, 0)) return Invalid("a replica group is empty");
  if (!groups->members.IsPermutation()) {
    return Invalid("replica_groups must name each of 0 to ", members - 1,
                   " once");
  }
  if (devices.count != 1 && members != devices.count) {
    return Invalid("replica_groups name ", members,
                   " devices, but the module has ", devices.count);
  }
  const Opcode opcode = collective.opcode();
  if (groups->sizes.size() > 1 && opcode != kAllReduce &&
      opcode != kAllReduceStart && opcode != kCollectiveReduce) {
    return Invalid("the replica groups differ in size");
  }
  return Times(groups->sizes[0], devices.multiplier);
}

absl::Status CheckShardCount(const Instruction& collective, const Shape& shards,
                             const Shape& wholes, int64_t group_size) {
  const int64_t d = collective.dimensions()[0];
  const int64_t shard = shards.Leaves()[0].dim(d);
  const int64_t whole = wholes.Leaves()[0].dim(d);
  if (group_size == 1 || whole == Times(shard, group_size)) {
    return absl::OkStatus();
  }
  return Invalid(wholes, " is not made of ", group_size,
                 " shards, one for each device of a group");
}

absl::Status CheckSplit(const Instruction& all_to_all, int64_t group_size) {
  if (all_to_all.dimensions().empty()) {
    if (all_to_all.operand_count() == group_size) return absl::OkStatus();
    return Invalid("all-to-all needs an operand for each of ", group_size,
                   " devices, but has ", all_to_all.operand_count());
  }
  const int64_t d = all_to_all.dimensions()[0];
  if (group_size > 0 && all_to_all.shape().dim(d) % group_size == 0) {
    return absl::OkStatus();
  }
  return Invalid("dimension ", d, " of ", all_to_all.shape(),
                 " does not split among ", group_size, " devices");
}

absl::Status CheckGrouped(const Module& module, const Instruction& collective) {
  ASSIGN_OR_RETURN(const int64_t size, GroupSize(module, collective));
  const Shape& operand = collective.operand(0)->shape();
  const Shape& result = collective.shape();
  switch (collective.opcode()) {
    case kAllGather:
      return CheckShardCount(collective, operand, result, size);
    case kAllGatherStart:
      return CheckShardCount(collective, operand, result.element(1), size);
    case kReduceScatter:
      return CheckShardCount(collective, result, operand, size);
    case kAllToAll:
      return CheckSplit(collective, size);
    default:
      return absl::OkStatus();
  }
}

// How often a device may send or receive: once for each offset.
int64_t TransfersPerDevice(const Instruction& permute) {
  if (Carried(permute, "slice_sizes").empty()) return 1;
  const Shape& offsets = permute.operand(2)->shape();
  const bool is_nested =
      permute.operand(0)->shape().is_tuple() && !offsets.elements().empty();
  return std::ssize((is_nested ? offsets.element(0) : offsets).elements());
}

absl::Status CheckPairs(const Module& module, const Instruction& permute) {
  const int64_t devices = DevicesOf(module, permute).count;
  for (const int side : {0, 1}) {
    std::map<int64_t, int64_t> transfers;
    const std::string_view role = side == 0 ? "source " : "target ";
    for (const auto& [source, target] :
         permute.attributes().source_target_pairs) {
      const int64_t device = side == 0 ? source : target;
      if (device < 0 || (devices != 1 && device >= devices)) {
        return Invalid(role, device, " is not one of the devices");
      }
      if (++transfers[device] > TransfersPerDevice(permute)) {
        return Invalid(role, device, " is named too often");
      }
    }
  }
  return absl::OkStatus();
}

// `first` is the module's first all-reduce, with which the others must agree.
absl::Status CheckAllReduce(const Instruction& all_reduce,
                            const Instruction& first) {
  if (all_reduce.opcode() == kAllReduce &&
      all_reduce.attributes().channel_id.value_or(1) < 1) {
    return Invalid("the channel_id of an all-reduce must be positive");
  }
  if (all_reduce.attributes().constrain_layout !=
      first.attributes().constrain_layout) {
    return Invalid("its constrain_layout differs from that of ", first.name());
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckCollectives(const Module& module) {
  const Instruction* first_all_reduce = nullptr;
  return CheckEachInstruction(
      module, [&](const Computation&, const Instruction& instruction) {
        switch (instruction.opcode()) {
          case kAllReduce:
          case kAllReduceStart:
            if (first_all_reduce == nullptr) first_all_reduce = &instruction;
            RETURN_IF_ERROR(CheckAllReduce(instruction, *first_all_reduce));
            return CheckGrouped(module, instruction);
          case kAllGather:
          case kAllGatherStart:
          case kAllToAll:
          case kCollectiveReduce:
          case kRaggedAllToAll:
          case kReduceScatter:
            return CheckGrouped(module, instruction);
          case kCollectivePermute:
          case kCollectivePermuteStart:
            return CheckPairs(module, instruction);
          default:
            return absl::OkStatus();
        }
      });
}

}  // namespace hlocheck
