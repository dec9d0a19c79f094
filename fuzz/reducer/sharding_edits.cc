// Edits towards fewer devices and fewer split dimensions.
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "fuzz/reducer/edits.h"
#include "hlo/devices.h"
#include "hlo/dims.h"
#include "hlo/text/device_text.h"

namespace hlocheck {
namespace {

// Of one array, with no manual part.
const Sharding* PlainTiling(const Instruction& instruction) {
  const Spelled<Shardings>& shardings = instruction.attributes().sharding;
  if (!shardings || shardings->is_per_leaf) return nullptr;
  const Sharding& sharding = shardings->list[0];
  for (const Sharding::Subgroup& subgroup : sharding.subgroups) {
    if (subgroup.kind != Sharding::Kind::kReplicated) return nullptr;
  }
  return sharding.kind == Sharding::Kind::kTiled ? &sharding : nullptr;
}

// The devices are in order, and those that the tiles leave over are copies.
void SetTiles(Instruction& instruction, const Dims& tiles, int64_t devices) {
  Sharding sharding;
  if (const int64_t copies = devices / Product(tiles); copies < devices) {
    sharding = {.kind = Sharding::Kind::kTiled,
                .tiles = tiles,
                .devices = DeviceList::Iota(devices)};
    if (copies > 1) sharding.subgroups = {{.size = copies}};
  }
  EditAttributes(instruction,
                 [&](Attributes& a) { a.sharding = Spell(sharding); });
}

int64_t LeastFactor(int64_t number) {
  int64_t factor = 2;
  while (number % factor != 0) ++factor;
  return factor;
}

// Takes the factor from the copies if they have it, and else from a dimension.
void DivideDevices(SpecimenDraft& draft, int64_t factor) {
  int64_t& devices = draft.module().header.attributes.num_partitions;
  devices /= factor;
  for (Computation* computation : draft.module().computations()) {
    for (Instruction* instruction : computation->instructions()) {
      const Sharding* sharding = PlainTiling(*instruction);
      if (sharding == nullptr) continue;
      Dims tiles = sharding->tiles;
      for (int64_t& count : tiles) {
        if (devices % Product(tiles) != 0 && count % factor == 0)
          count /= factor;
      }
      SetTiles(*instruction, tiles, devices);
    }
  }
}

}  // namespace

Edits SimplifyShardings(const Survey& survey) {
  const int64_t devices = survey.module().header.attributes.num_partitions;
  Edits edits;
  for (int64_t left = devices; left > 1;) {
    const int64_t factor = LeastFactor(left);
    while (left % factor == 0) left /= factor;
    edits.push_back(
        [factor](SpecimenDraft& draft) { DivideDevices(draft, factor); });
  }
  for (const Site site : survey.Sites()) {
    const Sharding* sharding = PlainTiling(*site.instruction);
    if (sharding == nullptr || sharding->devices.size() != devices) continue;
    const auto add = [&](const Dims& tiles) {
      edits.push_back([=](SpecimenDraft& draft) {
        SetTiles(draft.at(site), tiles, devices);
      });
    };
    for (size_t d = 0; d < sharding->tiles.size(); ++d) {
      Dims tiles = sharding->tiles;
      if (tiles[d] == 1) continue;
      tiles[d] /= LeastFactor(tiles[d]);
      add(tiles);
    }
    add(sharding->tiles);
  }
  return edits;
}

}  // namespace hlocheck
