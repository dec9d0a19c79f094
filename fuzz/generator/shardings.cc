#include "fuzz/generator/shardings.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "hlo/devices.h"
#include "hlo/dims.h"
#include "hlo/text/device_text.h"

namespace hlocheck::generator {
namespace {

using Axes = std::vector<DeviceList::Axis>;

Axes DrawMesh(int64_t devices, Choices& choices) {
  Axes mesh;
  for (int64_t left = devices; left > 1;) {
    int64_t size = choices.Divisor(left);
    if (size == 1) size = left;
    left /= size;
    mesh.push_back({size, left});
  }
  return mesh;
}

// Each axis of the mesh splits one dimension, or none.
Sharding DrawSharding(const Shape& shape, const Axes& mesh, int64_t devices,
                      bool must_divide, Choices& choices) {
  Dims long_ones;
  for (int64_t d = 0; d < shape.rank(); ++d) {
    if (shape.dim(d) > 1 || choices.OneIn(16)) long_ones.push_back(d);
  }
  Sharding sharding = {.kind = Sharding::Kind::kTiled,
                       .tiles = Dims(shape.rank(), 1)};
  std::vector<Axes> by_dimension(shape.rank() + 1);
  for (const int64_t k : choices.Permutation(std::ssize(mesh))) {
    int64_t d = long_ones.empty() || choices.OneIn(6) ? shape.rank()
                                                      : choices.Pick(long_ones);
    if (d < shape.rank() && must_divide &&
        shape.dim(d) % (sharding.tiles[d] * mesh[k].size) != 0)
      d = shape.rank();
    if (d < shape.rank()) sharding.tiles[d] *= mesh[k].size;
    by_dimension[d].push_back(mesh[k]);
  }
  const int64_t copies = devices / Product(sharding.tiles);
  if (copies == devices) return {};
  if (copies > 1) sharding.subgroups = {{.size = copies}};
  Axes order;
  for (const Axes& axes : by_dimension)
    order.insert(order.end(), axes.begin(), axes.end());
  sharding.devices = DeviceList::Iota(devices).Reordered(std::move(order));
  return sharding;
}

}  // namespace

void AddShardings(Module& module, int64_t devices, Choices& choices) {
  module.header.attributes.num_partitions = devices;
  const Axes mesh = DrawMesh(devices, choices);
  // With few constraints propagation decides, and with many the ops reshard.
  const int64_t one_in = choices.Between(1, 3);
  Computation& entry = *module.entry();
  entry.set_root(entry.root());
  entry.Rewrite([&](Instruction& value) -> Instruction* {
    const Shape& shape = value.shape();
    if (!shape.is_array() || shape.rank() == 0 || !shape.is_static())
      return nullptr;
    const bool is_parameter = value.opcode() == Opcode::kParameter;
    if (is_parameter && choices.OneIn(3)) {
      Attributes attributes = value.attributes();
      attributes.sharding =
          Spell(DrawSharding(shape, mesh, devices, true, choices));
      value.set_attributes(std::move(attributes));
      return nullptr;
    }
    if (!is_parameter && !choices.OneIn(one_in)) return nullptr;
    return entry.Add(Instruction(Opcode::kCustomCall, shape, {&value},
                                 {.custom_call_target = "Sharding",
                                  .sharding = Spell(DrawSharding(
                                      shape, mesh, devices, false, choices))}));
  });
}

}  // namespace hlocheck::generator
