#include "interpreter/devices/shards.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "hlo/dims.h"
#include "hlo/text/frontend_devices.h"

namespace hlocheck::devices {
namespace {

using Kind = Sharding::Kind;

// From those of one replica.
Shards OnEachReplica(Shards shards, const Topology& topology) {
  for (int64_t device = topology.partitions; device < topology.size();
       ++device) {
    Shard shard = shards.on[device % topology.partitions];
    shard.array += device / topology.partitions * shards.arrays;
    shards.on.push_back(std::move(shard));
  }
  shards.arrays *= topology.replicas;
  return shards;
}

Shards WholeOnEach(DimSpan sizes, int64_t partitions) {
  const Dims whole(sizes.begin(), sizes.end());
  return {.whole = whole,
          .sizes = whole,
          .on = std::vector<Shard>(partitions, {.offset = Dims(whole.size())})};
}

absl::StatusOr<Shards> Tiled(const Sharding& sharding, DimSpan whole,
                             int64_t partitions) {
  Dims grid = sharding.tiles;
  if (Product(grid) == 1) grid.assign(whole.size(), 1);
  if (grid.size() != whole.size() || sharding.devices.size() != partitions ||
      !sharding.devices.IsPermutation()) {
    return absl::FailedPreconditionError(absl::StrCat(
        "a sharding of rank ", grid.size(), " on ", sharding.devices.size(),
        " devices does not suit an array "
        "of rank ",
        whole.size(), " on ", partitions));
  }
  Shards shards = WholeOnEach(whole, partitions);
  for (size_t d = 0; d < whole.size(); ++d)
    shards.sizes[d] = whole[d] / grid[d] + (whole[d] % grid[d] != 0 ? 1 : 0);
  for (const Sharding::Subgroup& subgroup : sharding.subgroups) {
    grid.push_back(subgroup.size);
    if (subgroup.kind != Kind::kReplicated) shards.arrays *= subgroup.size;
  }
  for (int64_t position = 0; position < partitions; ++position) {
    const Dims place = Unravel(position, grid);
    Shard& shard = shards.on[sharding.devices[position]];
    for (size_t d = 0; d < whole.size(); ++d)
      shard.offset[d] = place[d] * shards.sizes[d];
    for (size_t d = whole.size(); d < grid.size(); ++d) {
      int64_t& number =
          sharding.subgroups[d - whole.size()].kind == Kind::kReplicated
              ? shard.copy
              : shard.array;
      number = number * grid[d] + place[d];
    }
  }
  return shards;
}

absl::Status Unreadable(const Instruction& border, std::string_view why) {
  return absl::UnimplementedError(absl::StrCat(
      "cannot evaluate the shard_map at ", border.name(), ": ", why));
}

// The sharding may also split by axes that are not manual, which come last.
absl::StatusOr<Shards> AtBorder(const Instruction& border,
                                const Sharding& sharding, const Shape& whole,
                                const Shape& part, const Topology& topology) {
  ASSIGN_OR_RETURN(Shards shards, Shards::Of(sharding, whole.dims(), topology));
  if (whole.type() != part.type() || whole.rank() != part.rank() ||
      !whole.is_static() || sharding.kind == Kind::kMaximal)
    return Unreadable(border, "its two sides do not pair up");
  const Dims fine = std::exchange(shards.sizes, part.dims());
  for (int64_t d = 0; d < whole.rank(); ++d) {
    if (part.dim(d) == whole.dim(d)) continue;
    if (part.dim(d) == 0 || whole.dim(d) % part.dim(d) != 0 || fine[d] == 0 ||
        part.dim(d) % fine[d] != 0)
      return Unreadable(border, "its sharding does not give its shapes");
  }
  std::map<std::pair<int64_t, Dims>, int64_t> copies;
  for (Shard& shard : shards.on) {
    for (int64_t d = 0; d < whole.rank(); ++d) {
      shard.offset[d] = part.dim(d) == whole.dim(d)
                            ? 0
                            : shard.offset[d] / part.dim(d) * part.dim(d);
    }
    shard.copy = copies[{shard.array, shard.offset}]++;
  }
  return shards;
}

}  // namespace

Shards Shards::Replicated(DimSpan sizes, const Topology& topology) {
  Shards shards = WholeOnEach(sizes, topology.partitions);
  for (int64_t p = 0; Shard& shard : shards.on) shard.copy = p++;
  return OnEachReplica(std::move(shards), topology);
}

Shards Shards::Own(DimSpan sizes, const Topology& topology) {
  Shards shards = WholeOnEach(sizes, topology.size());
  for (int64_t device = 0; Shard& shard : shards.on) shard.array = device++;
  shards.arrays = topology.size();
  return shards;
}

absl::StatusOr<Shards> Shards::Of(const Sharding& sharding, DimSpan whole,
                                  const Topology& topology) {
  if (sharding.kind == Kind::kManual || sharding.kind == Kind::kUnreduced)
    return Own(whole, topology);
  if (sharding.kind == Kind::kTiled && topology.partitions > 1) {
    ASSIGN_OR_RETURN(Shards shards,
                     Tiled(sharding, whole, topology.partitions));
    return OnEachReplica(std::move(shards), topology);
  }
  if (sharding.kind != Kind::kMaximal || sharding.devices[0] < 0 ||
      sharding.devices[0] >= topology.partitions)
    return Replicated(whole, topology);
  Shards shards = WholeOnEach(whole, topology.partitions);
  for (Shard& shard : shards.on) shard.copy = kNobody;
  shards.on[sharding.devices[0]].copy = 0;
  return OnEachReplica(std::move(shards), topology);
}

Dims Shards::Stacked() const {
  return is_stacked() ? Concat({arrays}, whole) : whole;
}

Dims Shards::Filled(int64_t device) const {
  Dims filled = sizes;
  for (size_t d = 0; d < filled.size(); ++d) {
    filled[d] =
        std::clamp<int64_t>(whole[d] - on[device].offset[d], 0, sizes[d]);
  }
  return filled;
}

int64_t Shards::copies() const {
  return std::ranges::max(on, {}, &Shard::copy).copy + 1;
}

const Sharding* ShardingOf(const Instruction& instruction, int64_t leaf) {
  const Spelled<Shardings>& shardings = instruction.attributes().sharding;
  if (!shardings ||
      (shardings->is_per_leaf && leaf >= std::ssize(shardings->list)))
    return nullptr;
  const Sharding& sharding = shardings->OfLeaf(leaf);
  return sharding.kind == Kind::kUnknown ? nullptr : &sharding;
}

absl::StatusOr<std::vector<Shards>> ShardsAtBorder(
    const Instruction& border, const ModuleAttributes& module,
    const Topology& topology) {
  std::vector<Shape> wholes;
  for (const Instruction* operand : border.operands()) {
    const std::vector<Shape> leaves = operand->shape().Leaves();
    wholes.insert(wholes.end(), leaves.begin(), leaves.end());
  }
  std::vector<Shape> parts = border.shape().Leaves();
  const bool splits = SplitsWholeArrays(border);
  if (!splits) std::swap(wholes, parts);

  std::vector<Sharding> shardings;
  if (border.attributes().custom_call_target.starts_with("xla.sdy.")) {
    absl::StatusOr<std::vector<Sharding>> read =
        ReadManualShardings(border.attributes(), module);
    if (!read.ok()) return Unreadable(border, read.status().message());
    shardings = *std::move(read);
  } else if (border.operand_count() == 1) {
    for (int64_t k = 0; k < std::ssize(wholes); ++k) {
      const Sharding* sharding =
          ShardingOf(splits ? *border.operand(0) : border, k);
      shardings.push_back(sharding != nullptr ? *sharding : Sharding());
    }
  }
  if (shardings.size() != wholes.size() || parts.size() != wholes.size())
    return Unreadable(border, "it needs a sharding for each array");
  std::vector<Shards> all;
  for (size_t k = 0; k < wholes.size(); ++k) {
    ASSIGN_OR_RETURN(
        all.emplace_back(),
        AtBorder(border, shardings[k], wholes[k], parts[k], topology));
  }
  return all;
}

Attributes BorderAttributes(const Shards& shards, bool splits,
                            const Topology& topology) {
  Dims order = Sequence(topology.partitions);
  std::ranges::stable_sort(
      order, {}, [&](int64_t device) { return shards.on[device].offset; });
  Dims tiles = shards.whole;
  for (size_t d = 0; d < tiles.size(); ++d)
    tiles[d] = tiles[d] == shards.sizes[d] ? 1 : tiles[d] / shards.sizes[d];
  return ManualShardingAttributes(tiles, order, splits);
}

}  // namespace hlocheck::devices
