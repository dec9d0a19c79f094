#include "interpreter/devices/signature.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "hlo/dims.h"
#include "interpreter/devices/emitter.h"

namespace hlocheck::devices {
namespace {

// A leaf of a parameter or of the result.
struct Leaf {
  Shape shape;
  const Sharding* sharding;
  // A constraint that happens to be the root promises the caller nothing.
  bool is_promised;
};

std::vector<Leaf> LeavesOf(const std::vector<Instruction*>& instructions) {
  std::vector<Leaf> leaves;
  for (const Instruction* instruction : instructions) {
    for (int64_t k = 0; const Shape& shape : instruction->shape().Leaves()) {
      const Sharding* sharding = ShardingOf(*instruction, k++);
      if (!shape.is_array()) sharding = nullptr;
      leaves.push_back({shape, sharding,
                        sharding != nullptr &&
                            instruction->opcode() != Opcode::kCustomCall});
    }
  }
  return leaves;
}

std::vector<Leaf> Parameters(const Module& module) {
  return LeavesOf(module.entry()->Parameters());
}

std::vector<Leaf> Results(const Module& module) {
  return LeavesOf({module.entry()->root()});
}

// Of a module that has shards already.
absl::StatusOr<Shards> FromPart(const Leaf& leaf, const Topology& topology) {
  const Dims& sizes = leaf.shape.dims();
  if (leaf.sharding == nullptr) return Shards::Own(sizes, topology);
  Dims whole = sizes;
  if (leaf.sharding->tiles.size() == sizes.size()) {
    for (size_t d = 0; d < sizes.size(); ++d)
      whole[d] *= leaf.sharding->tiles[d];
  }
  return Shards::Of(*leaf.sharding, whole, topology);
}

// Of a module of whole arrays, where only a manual sharding moves values.
absl::StatusOr<Shards> FromWhole(const Leaf& leaf, const Topology& topology) {
  if (leaf.sharding == nullptr ||
      leaf.sharding->kind == Sharding::Kind::kUnreduced)
    return Shards::Replicated(leaf.shape.dims(), topology);
  absl::StatusOr<Shards> shards =
      Shards::Of(*leaf.sharding, leaf.shape.dims(), topology);
  if (shards.ok() && shards->arrays > topology.replicas) return shards;
  return Shards::Replicated(leaf.shape.dims(), topology);
}

// By the sharding that the caller was promised or, with none, by any that gives
// the shape.
absl::StatusOr<Shards> FromBoth(const Leaf& whole, const Leaf& part,
                                const Topology& topology) {
  const Sharding replicated;
  std::optional<Shards> chosen;
  for (const Sharding* sharding :
       {whole.sharding, part.sharding, &replicated}) {
    if (sharding == nullptr || whole.shape.type() != part.shape.type())
      continue;
    if (sharding->kind == Sharding::Kind::kUnreduced ||
        std::ranges::count(sharding->subgroups, Sharding::Kind::kUnreduced,
                           &Sharding::Subgroup::kind) > 0)
      return absl::UnimplementedError("an unreduced array is not judged");
    const absl::StatusOr<Shards> shards =
        Shards::Of(*sharding, whole.shape.dims(), topology);
    if (!shards.ok() || shards->sizes != part.shape.dims()) {
      if (sharding == whole.sharding && whole.is_promised) break;
    } else if (!chosen) {
      chosen = *shards;
    } else if (sharding == part.sharding && whole.is_promised &&
               *shards != *chosen) {
      return absl::UnimplementedError(
          absl::StrCat("the devices now have other shards of ", whole.shape,
                       " than its caller was promised"));
    }
  }
  if (chosen) return *std::move(chosen);
  if (!whole.is_promised && part.sharding == nullptr &&
      whole.shape.type() == part.shape.type() &&
      std::ranges::equal(part.shape.dims(), whole.shape.dims(),
                         std::less_equal())) {
    return absl::UnimplementedError(absl::StrCat(
        "neither module says which ", part.shape, " of ", whole.shape,
        " each device has; audit a dump of every pass"));
  }
  return absl::InvalidArgumentError(absl::StrCat(
      whole.is_promised ? "its sharding does not make " : "no sharding makes ",
      part.shape, " of ", whole.shape));
}

template <typename Make>
absl::StatusOr<Signature> MakeSignature(const Module& module,
                                        const Topology& topology, Make make) {
  RETURN_IF_ERROR(topology.CheckSize());
  Signature signature = {topology};
  for (const bool is_result : {false, true}) {
    std::vector<Shards>& all =
        is_result ? signature.results : signature.parameters;
    for (const Leaf& leaf : is_result ? Results(module) : Parameters(module)) {
      ASSIGN_OR_RETURN(Shards shards, make(leaf, is_result, all.size()));
      if (!leaf.shape.is_array()) {
        shards = Shards::Replicated({}, {.partitions = topology.size()});
      }
      if (!leaf.shape.is_static() && shards.Stacked() != shards.sizes) {
        return absl::UnimplementedError(
            absl::StrCat("cannot spread ", leaf.shape,
                         " over devices: its size is dynamic"));
      }
      all.push_back(std::move(shards));
    }
  }
  return signature;
}

absl::StatusOr<Signature> OnDevices(const Module& module,
                                    const Topology& topology) {
  const auto from = IsPartitioned(module) ? FromPart : FromWhole;
  return MakeSignature(module, topology, [&](const Leaf& leaf, bool, size_t) {
    return from(leaf, topology);
  });
}

Shape WholeShape(const Shape& shape, absl::Span<const Shards>& leaves) {
  if (!shape.is_tuple()) {
    const Dims sizes = leaves.front().Stacked();
    leaves.remove_prefix(1);
    return sizes == shape.dims() ? shape : Shape(shape.type(), sizes);
  }
  std::vector<Shape> elements;
  for (const Shape& element : shape.elements())
    elements.push_back(WholeShape(element, leaves));
  return Shape::Tuple(std::move(elements));
}

// Whether the array is one device's, or a whole one before it was padded.
bool MakesUp(const Dims& given, const Shards& shards) {
  if (given == shards.sizes) return true;
  if (given.size() != shards.whole.size()) return false;
  for (size_t d = 0; d < given.size(); ++d) {
    const int64_t padding = shards.whole[d] - given[d];
    if (padding != 0 &&
        (padding < 0 || padding >= shards.whole[d] / shards.sizes[d]))
      return false;
  }
  return true;
}

// Repeats an array along each dimension, and along new leading ones.
Literal Repeated(const Literal& array, const Dims& sizes) {
  Literal result(Shape(array.type(), sizes));
  const Dims& own = array.shape().dims();
  Dims index(sizes.size());
  for (int64_t i = 0; i < result.size(); ++i, NextIndex(index, sizes)) {
    int64_t offset = 0;
    for (size_t d = 0; d < own.size(); ++d)
      offset = offset * own[d] + index[sizes.size() - own.size() + d] % own[d];
    result.SetFrom(i, array, offset);
  }
  return result;
}

}  // namespace

absl::StatusOr<Signature> Signature::Of(const Module& module) {
  return OnDevices(module, TopologyOf(module));
}

absl::StatusOr<Signature> Signature::PerDevice(const Module& module) {
  const Topology topology = TopologyOf(module);
  return MakeSignature(module, topology, [&](const Leaf& leaf, bool, size_t) {
    absl::StatusOr<Shards> shards = Shards::Own(leaf.shape.dims(), topology);
    shards->is_always_stacked = true;
    return shards;
  });
}

absl::StatusOr<Signature> Signature::Of(const Module& before,
                                        const Module& after) {
  const Topology topology = TopologyOf(before, after);
  const std::vector<Leaf> parts[] = {Parameters(after), Results(after)};
  const auto fit = [](const Leaf& a, const Leaf& b) {
    return Compatible(a.shape, b.shape);
  };
  const bool is_same = std::ranges::equal(Parameters(before), parts[0], fit) &&
                       std::ranges::equal(Results(before), parts[1], fit);
  if (is_same && (IsPartitioned(before) || !IsPartitioned(after)))
    return OnDevices(before, topology);
  if (IsPartitioned(before) || Parameters(before).size() != parts[0].size() ||
      Results(before).size() != parts[1].size())
    return absl::InvalidArgumentError("the signature changed");
  return MakeSignature(
      before, topology, [&](const Leaf& leaf, bool is_result, size_t k) {
        return FromBoth(leaf, parts[is_result ? 1 : 0][k], topology);
      });
}

std::vector<Shape> ArgumentShapes(const Module& module,
                                  const Signature& signature) {
  std::vector<Shape> shapes;
  absl::Span<const Shards> leaves = signature.parameters;
  for (const Instruction* parameter : module.entry()->Parameters())
    shapes.push_back(WholeShape(parameter->shape(), leaves));
  return shapes;
}

Shape ResultShape(const Module& module, const Signature& signature) {
  absl::Span<const Shards> leaves = signature.results;
  return WholeShape(module.entry()->root()->shape(), leaves);
}

std::optional<std::vector<Literal>> WholeArguments(
    absl::Span<const Literal> leaves, const Module& module,
    const Signature& signature) {
  const Shape all = Shape::Tuple(ArgumentShapes(module, signature));
  const std::vector<Shape> shapes = all.Leaves();
  if (leaves.size() != shapes.size()) return std::nullopt;
  std::vector<Literal> wholes(leaves.begin(), leaves.end());
  for (size_t k = 0; k < wholes.size(); ++k) {
    if (Compatible(leaves[k].shape(), shapes[k])) continue;
    if (leaves[k].type() != shapes[k].type() ||
        !MakesUp(leaves[k].shape().dims(), signature.parameters[k]))
      return std::nullopt;
    wholes[k] = Repeated(leaves[k], shapes[k].dims());
  }
  const Literal nested = Literal::FromLeaves(all, wholes);
  return std::vector(nested.elements().begin(), nested.elements().end());
}

absl::StatusOr<std::vector<InstructionList>> LowerEntry(
    const Module& module, const Signature& signature, Lowering& lowering) {
  Emitter& emit = lowering.emit();
  const int64_t devices = signature.topology.size();
  const std::vector<Instruction*> parameters = module.entry()->Parameters();
  const std::vector<Leaf> own = Parameters(module);
  const bool has_parts = IsPartitioned(module);
  const auto is_part = [&](const Shape& shape, const Shards& shards) {
    return has_parts || shape.dims() != shards.whole;
  };

  Leaves arguments;
  for (int64_t k = 0; const Shape& shape : ArgumentShapes(module, signature)) {
    Instruction parameter(Opcode::kParameter, shape, {}, {.index = k});
    parameter.set_name(parameters[k]->name());
    emit.set_source(parameters[k++]);
    for (Instruction* leaf : emit.Leaves(emit.Add(std::move(parameter)))) {
      const Shards& shards = signature.parameters[arguments.size()];
      const bool is_split = is_part(own[arguments.size()].shape, shards);
      PerDevice& values = arguments.emplace_back(devices, leaf);
      for (int64_t device = 0; device < devices; ++device) {
        Instruction*& value = values[device];
        if (shards.is_stacked())
          value = emit.Layer(leaf, shards.on[device].array);
        if (is_split) value = emit.Split(value, shards, device);
      }
    }
  }
  ASSIGN_OR_RETURN(Leaves results, lowering.Call(*module.entry(), arguments));

  std::vector<InstructionList> wholes;
  for (PerDevice& values : results) {
    const Shards& shards = signature.results[wholes.size()];
    const bool is_everywhere = !is_part(values[0]->shape(), shards) &&
                               std::ranges::count(values, values[0]) == devices;
    for (int64_t device = 0; device < devices && !is_everywhere; ++device) {
      if (!is_part(values[device]->shape(), shards))
        values[device] = emit.Split(values[device], shards, device);
    }
    InstructionList& copies = wholes.emplace_back();
    for (int64_t copy = 0; copy < shards.copies(); ++copy) {
      PerDevice arrays(shards.arrays, values[0]);
      for (int64_t k = 0; k < shards.arrays && !is_everywhere; ++k)
        arrays[k] = emit.Join(values, shards, k, copy);
      copies.push_back(shards.is_stacked() ? emit.Stack(arrays) : arrays[0]);
    }
  }
  return wholes;
}

absl::StatusOr<std::unique_ptr<Module>> OnOneDevice(
    const Module& module, const Signature& signature) {
  Lowering lowering(signature.topology);
  ASSIGN_OR_RETURN(const std::vector<InstructionList> wholes,
                   LowerEntry(module, signature, lowering));
  InstructionList firsts;
  for (const InstructionList& copies : wholes) firsts.push_back(copies[0]);
  absl::Span<Instruction* const> leaves = firsts;
  std::unique_ptr<Module> plain = lowering.Finish(
      lowering.emit().Nest(module.entry()->root()->shape(), leaves));
  plain->header.stack_frames = module.header.stack_frames;
  return plain;
}

}  // namespace hlocheck::devices
