#include "xla/devices.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "hlo/dims.h"
#include "hlo/text/device_text.h"
#include "interpreter/devices/shards.h"
#include "interpreter/devices/signature.h"
#include "interpreter/devices/topology.h"
#include "xla/codegen.h"

namespace hlocheck::xla {
namespace {

// Each is a thread of the worker.
constexpr int64_t kMostDevices = 512;

bool HasShardsOfWholeArrays(const Module& module) {
  return std::ranges::any_of(
      module.entry()->Parameters(), [](const Instruction* parameter) {
        const Sharding* sharding = devices::ShardingOf(*parameter, 0);
        return sharding != nullptr && sharding->kind != Sharding::Kind::kManual;
      });
}

// The padding repeats the array, as it does for the interpreter.
Literal PartOf(const Literal& stacked, const devices::Shards& shards,
               int64_t device) {
  const devices::Shard& shard = shards.on[device];
  Literal part(Shape(stacked.type(), shards.sizes));
  Dims index(shards.sizes.size());
  for (int64_t i = 0; i < part.size(); ++i, NextIndex(index, shards.sizes)) {
    int64_t offset = shard.array;
    for (size_t d = 0; d < index.size(); ++d)
      offset = offset * shards.whole[d] +
               (shard.offset[d] + index[d]) % shards.whole[d];
    part.SetFrom(i, stacked, offset);
  }
  return part;
}

}  // namespace

std::shared_ptr<const Module> ForDevices(std::shared_ptr<const Module> module) {
  if (!devices::HasDevices(*module)) return module;
  std::unique_ptr<Module> copy = module->Clone();
  const devices::Topology topology = devices::TopologyOf(*module);
  copy->header.attributes.replica_count = topology.replicas;
  copy->header.attributes.num_partitions = topology.partitions;
  const auto set = [](Instruction& instruction, const Sharding& sharding) {
    Attributes attributes = instruction.attributes();
    attributes.sharding = Spell(sharding);
    instruction.set_attributes(std::move(attributes));
  };
  if (devices::IsPartitioned(*module)) {
    if (HasShardsOfWholeArrays(*module)) return copy;
    for (Computation* computation : copy->computations()) {
      for (Instruction* instruction : computation->instructions())
        set(*instruction, {.kind = Sharding::Kind::kManual});
    }
  } else if (topology.partitions > 1) {
    // Or XLA might split it, and expect other arguments.
    for (Instruction* parameter : copy->entry()->Parameters()) {
      if (!parameter->attributes().sharding) set(*parameter, {});
    }
  }
  return copy;
}

std::optional<NotJudged> WhyXlaCannotSpread(const Module& input) {
  const devices::Topology topology = devices::TopologyOf(input);
  if (!topology.CheckSize().ok() || topology.size() > kMostDevices) {
    return NotJudged{
        absl::StrCat("XLA is given at most ", kMostDevices, " devices"),
        "declined: too many devices"};
  }
  for (const Instruction* parameter : input.entry()->Parameters()) {
    const Sharding* sharding = devices::ShardingOf(*parameter, 0);
    if (sharding != nullptr && sharding->kind == Sharding::Kind::kUnreduced)
      return NotJudged{"XLA is given no unreduced parameter",
                       "declined: an unreduced parameter"};
  }
  if (!devices::IsPartitioned(input) || !HasShardsOfWholeArrays(input))
    return std::nullopt;
  return NotJudged{
      "XLA takes no module that is already partitioned; give it the one "
      "from before its passes, or audit its dump",
      "declined: a partitioned module"};
}

absl::StatusOr<Buffers> BuffersByDevice(const Arguments& arguments,
                                        const Module& input) {
  if (!devices::HasDevices(input)) return ToBuffers(arguments);
  Buffers buffers;
  ASSIGN_OR_RETURN(const devices::Signature signature,
                   devices::Signature::Of(input));
  const std::optional<Arguments> wholes =
      devices::WholeArguments(arguments, input, signature);
  if (!wholes)
    return absl::InvalidArgumentError("the arguments do not suit the devices");
  for (const Instruction* parameter : input.entry()->Parameters()) {
    const Literal& whole = (*wholes)[buffers.size()];
    const Sharding* sharding = devices::ShardingOf(*parameter, 0);
    ASSIGN_OR_RETURN(
        const devices::Shards shards,
        devices::Shards::Of(sharding != nullptr ? *sharding : Sharding(),
                            parameter->shape().dims(), signature.topology));
    std::string& bytes = buffers.emplace_back();
    for (int64_t device = 0; device < signature.topology.size(); ++device)
      bytes += PartOf(whole, shards, device).ToBytes();
  }
  return buffers;
}

}  // namespace hlocheck::xla
