#include "hlo/text/device_text.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "hlo/dims.h"
#include "hlo/text/attribute_values.h"
#include "hlo/text/shape_text.h"

namespace hlocheck {
namespace {

using Axes = std::vector<DeviceList::Axis>;
using Kind = Sharding::Kind;

// Far above any real machine, and few enough to compare two lists at once.
constexpr int64_t kMaxDevices = int64_t{1} << 22;

// Sharding::Kind's first values, which are also the kinds of subgroup.
constexpr std::string_view kKindNames[] = {"replicated", "manual", "unreduced",
                                           "unknown", "maximal"};
constexpr std::string_view kReductionNames[] = {"sum", "max", "min"};

// The product of `sizes`, which have just been read.
int64_t DeviceCount(Scanner& in, DimSpan sizes) {
  int64_t count = 1;
  for (const int64_t size : sizes) {
    if (size < 1 || size > kMaxDevices / count) {
      in.Fail(
          absl::StrCat("there must be from 1 to ", kMaxDevices, " devices"));
      return 1;
    }
    count *= size;
  }
  return count;
}

int64_t DeviceCount(const Axes& axes) {
  int64_t count = 1;
  for (const DeviceList::Axis& axis : axes) count *= axis.size;
  return count;
}

void Append(const Axes& more, Axes& axes) {
  axes.insert(axes.end(), more.begin(), more.end());
}

// `[2,2]T(1,0)`: an iota, reshaped and then transposed.
DeviceList ReadIota(Scanner& in) {
  const Dims sizes = ReadIntegers(in, '[', ']');
  DeviceList iota = DeviceList::Iota(DeviceCount(in, sizes));
  if (in.PeekAfter(1) != '(' || !in.TryKeyword("T")) return iota;
  const size_t start = in.offset();
  const Dims order = ReadIntegers(in, '(', ')');
  if (order.size() != sizes.size() || !IsPermutation(order)) {
    in.FailAt(start, "the transpose must list each dimension once");
  }
  if (!in.ok()) return iota;
  const Dims strides = RowMajorStrides(sizes);
  Axes axes;
  for (const int64_t d : order) axes.push_back({sizes[d], strides[d]});
  return iota.Reordered(std::move(axes));
}

// `count` devices: an iota, or `3,0,1,2`.
DeviceList ReadDevices(Scanner& in, int64_t count) {
  const size_t start = in.offset();
  DeviceList devices;
  if (in.Peek() == '[') {
    devices = ReadIota(in);
  } else {
    std::vector<int64_t> listed;
    do {
      listed.push_back(in.ReadInteger());
    } while (in.TryConsume(','));
    devices = DeviceList(std::move(listed));
  }
  if (devices.size() != count) {
    in.FailAt(start, absl::StrCat("expected ", count, " devices, found ",
                                  devices.size()));
  }
  return devices;
}

// `mesh['x'=2,'y'=4], device_ids=([4,2]T(1,0))` or `maximal_mesh[device_id=3]`,
// and the lists of its axes that follow.
class Mesh {
 public:
  static bool IsNext(const Scanner& in) {
    return in.PeekWord() == "mesh" || in.PeekWord() == "maximal_mesh";
  }

  explicit Mesh(Scanner& in) : in_(in) {
    is_maximal_ = in.ReadWord("a mesh") == "maximal_mesh";
    if (is_maximal_) {
      for (const std::string_view token : {"[", "device_id", "="})
        in.Expect(token);
      devices_ = ReadDevices(in, 1);
      in.Expect(']');
      return;
    }
    in.ReadList('[', ']', [&] {
      names_.push_back(ReadAxisName());
      in.Expect('=');
      sizes_.push_back(in.ReadInteger());
    });
    devices_ = DeviceList::Iota(DeviceCount(in, sizes_));
    if (in.Peek() != ',' || in.PeekAfter(1) != 'd') return;
    for (const std::string_view token : {",", "device_ids", "=", "("})
      in.Expect(token);
    devices_ = ReadDevices(in, devices_.size());
    in.Expect(')');
  }

  bool is_maximal() const { return is_maximal_; }
  int64_t size() const { return devices_.size(); }

  // `{'x', 'y':(1)2}`. A last `?` lets propagation add more.
  Axes ReadAxes() {
    Axes axes;
    in_.ReadList('{', '}', [&] {
      if (!in_.TryConsume('?')) axes.push_back(ReadAxis());
    });
    return axes;
  }

  // What `taken` leaves of the mesh, in the mesh's order.
  Axes Rest(Axes taken) const {
    std::erase_if(taken, [](const auto& axis) { return axis.size == 1; });
    std::ranges::sort(taken, std::greater(), &DeviceList::Axis::stride);
    taken.push_back({1, 1});
    Axes rest;
    int64_t span = size();
    for (const DeviceList::Axis& axis : taken) {
      const int64_t covered = axis.size * axis.stride;
      if (span % covered != 0) in_.Fail("these axes of the mesh overlap");
      if (span > covered) rest.push_back({span / covered, covered});
      span = axis.stride;
    }
    return rest;
  }

  DeviceList InOrder(Axes axes) const {
    return devices_.Reordered(std::move(axes));
  }

 private:
  std::string ReadAxisName() {
    return in_.Peek() == '\'' || in_.Peek() == '"'
               ? in_.ReadString()
               : std::string(in_.ReadAtom("an axis"));
  }

  // An axis by name or number. `'y':(2)4` is a part of size 4, after parts of
  // size 2 in all.
  DeviceList::Axis ReadAxis() {
    const size_t start = in_.offset();
    const std::string name = ReadAxisName();
    size_t d = std::ranges::find(names_, name) - names_.begin();
    if (d == names_.size() &&
        (!absl::SimpleAtoi(name, &d) || d >= names_.size())) {
      in_.FailAt(start, absl::StrCat("the mesh has no axis ", Quoted(name)));
    }
    if (!in_.ok()) return {};
    const int64_t stride = RowMajorStrides(sizes_)[d];
    if (!in_.TryConsume(':')) return {sizes_[d], stride};
    in_.Expect('(');
    const int64_t before = in_.ReadInteger();
    in_.Expect(')');
    const int64_t size = in_.ReadInteger();
    const int64_t through = DeviceCount(in_, {before, size});
    if (sizes_[d] % through != 0) {
      in_.FailAt(start, "this part does not divide its axis");
    }
    if (!in_.ok()) return {};
    return {size, stride * (sizes_[d] / through)};
  }

  Scanner& in_;
  bool is_maximal_ = false;
  std::vector<std::string> names_;
  Dims sizes_;
  DeviceList devices_;
};

// `replicated`, `manual={'x'}` or `unreduced=max{'x'}`. Adds the axes that it
// names to those of its kind; with none, the kind is the whole sharding's.
void ReadNamedKind(Scanner& in, Mesh& mesh, Sharding& sharding,
                   Axes (&axes_by_kind)[3]) {
  const int kind = ReadChoice(in, absl::MakeConstSpan(kKindNames, 3));
  if (in.TryConsume('=') && in.Peek() != '{') {
    sharding.reduction =
        static_cast<Sharding::Reduction>(ReadChoice(in, kReductionNames));
  }
  if (in.Peek() == '{') {
    axes_by_kind[kind] = mesh.ReadAxes();
  } else {
    sharding.kind = static_cast<Kind>(kind);
  }
}

// `mesh['x'=2,'y'=2], [{'x'},{}], unreduced={'y'}`.
Sharding ReadNamedSharding(Scanner& in) {
  Mesh mesh(in);
  Sharding sharding = {.kind =
                           mesh.is_maximal() ? Kind::kMaximal : Kind::kTiled};
  Axes order;
  Axes axes_by_kind[3];
  std::vector<Axes> of_dimensions;
  while (in.ok() && in.Peek() != '}') {
    in.TryConsume(',');
    if (in.Peek() == '[') {
      in.ReadList('[', ']', [&] { of_dimensions.push_back(mesh.ReadAxes()); });
    } else if (in.TryKeyword("metadata")) {
      in.Expect('=');
      in.SkipGroup();
    } else {
      ReadNamedKind(in, mesh, sharding, axes_by_kind);
    }
  }
  if (mesh.is_maximal()) sharding.devices = mesh.InOrder({});
  if (sharding.kind != Kind::kTiled) return sharding;

  for (const Axes& axes : of_dimensions) Append(axes, order);
  Axes taken = order;
  for (const Kind kind : {Kind::kManual, Kind::kUnreduced})
    Append(axes_by_kind[static_cast<int>(kind)], taken);
  axes_by_kind[static_cast<int>(Kind::kReplicated)] = mesh.Rest(taken);
  if (!in.ok()) return sharding;

  for (const Axes& axes : of_dimensions)
    sharding.tiles.push_back(DeviceCount(axes));
  for (const Kind kind : {Kind::kManual, Kind::kUnreduced, Kind::kReplicated}) {
    const Axes& axes = axes_by_kind[static_cast<int>(kind)];
    if (DeviceCount(axes) == 1) continue;
    if (DeviceCount(axes) == mesh.size()) return {kind, sharding.reduction};
    sharding.subgroups.push_back({kind, DeviceCount(axes)});
    Append(axes, order);
  }
  sharding.devices = mesh.InOrder(std::move(order));
  return sharding;
}

// `devices=[2,1,2]<=[4] last_tile_dim_replicate`, `maximal device=0` and so on.
Sharding ReadPositionalSharding(Scanner& in) {
  Sharding sharding = {.kind = Kind::kTiled};
  std::vector<Kind> subgroups;
  const auto read_kind = [&] {
    return static_cast<Kind>(ReadChoice(in, kKindNames));
  };
  const auto try_key = [&](std::string_view key) {
    if (!in.TryKeyword(key)) return false;
    in.Expect('=');
    return true;
  };
  while (in.ok() && in.Peek() != '}') {
    if (AtShape(in)) {
      ReadShape(in);  // In 2018, the shape of a tile came first.
    } else if (try_key("devices")) {
      sharding.tiles = ReadIntegers(in, '[', ']');
      const int64_t count = DeviceCount(in, sharding.tiles);
      in.TryConsume("<=");
      sharding.devices = ReadDevices(in, count);
    } else if (try_key("device")) {
      sharding.devices = ReadDevices(in, 1);
    } else if (try_key("metadata")) {
      in.SkipGroup();
    } else if (try_key("last_tile_dims")) {
      in.ReadList('{', '}', [&] { subgroups.push_back(read_kind()); });
    } else if (in.TryKeyword("last_tile_dim_replicate")) {
      subgroups.push_back(Kind::kReplicated);
    } else if (in.TryKeyword("shard_as") || in.TryKeyword("shard_like")) {
      in.ReadInteger();  // A hint to propagation.
    } else {
      sharding.kind = read_kind();
    }
  }
  if (sharding.kind >= Kind::kMaximal && sharding.devices.size() == 0) {
    in.Fail("this sharding names no device");
  } else if (subgroups.size() > sharding.tiles.size()) {
    in.Fail("this sharding has more subgroups than dimensions of tiles");
  }
  if (!in.ok()) return sharding;
  const size_t rank = sharding.tiles.size() - subgroups.size();
  for (size_t i = 0; i < subgroups.size(); ++i)
    sharding.subgroups.push_back({subgroups[i], sharding.tiles[rank + i]});
  sharding.tiles.resize(rank);
  return sharding;
}

Sharding ReadSharding(Scanner& in) {
  in.Expect('{');
  Sharding sharding =
      Mesh::IsNext(in) ? ReadNamedSharding(in) : ReadPositionalSharding(in);
  in.Expect('}');
  return sharding;
}

ReplicaGroups ReadListedGroups(Scanner& in) {
  std::vector<int64_t> members;
  Dims sizes;
  in.ReadList('{', '}', [&] {
    const Dims group = ReadIntegers(in, '{', '}');
    members.insert(members.end(), group.begin(), group.end());
    sizes.push_back(std::ssize(group));
  });
  if (!members.empty() &&
      std::ranges::count(sizes, sizes[0]) == std::ssize(sizes)) {
    sizes.resize(1);
  }
  return {DeviceList(std::move(members)), std::move(sizes)};
}

// `[groups,size]<=[...]`.
ReplicaGroups ReadIotaGroups(Scanner& in) {
  const size_t start = in.offset();
  const Dims table = ReadIntegers(in, '[', ']');
  if (table.size() != 2) {
    in.FailAt(start, "expected the number of groups and their size");
    return {};
  }
  const int64_t count = DeviceCount(in, table);
  in.Expect("<=");
  return {ReadDevices(in, count), {table[1]}};
}

// A group spans the listed axes.
ReplicaGroups ReadMeshGroups(Scanner& in) {
  Mesh mesh(in);
  const Axes spanned = mesh.ReadAxes();
  Axes order = mesh.Rest(spanned);
  if (!in.ok()) return {};
  Append(spanned, order);
  return {mesh.InOrder(std::move(order)), {DeviceCount(spanned)}};
}

}  // namespace

void ReadValue(Scanner& in, ReplicaGroups& groups) {
  groups = Mesh::IsNext(in)   ? ReadMeshGroups(in)
           : in.Peek() == '[' ? ReadIotaGroups(in)
                              : ReadListedGroups(in);
}

void ReadValue(Scanner& in, Shardings& shardings) {
  shardings.is_per_leaf = in.PeekAfter(1) == '{' || in.PeekAfter(1) == '}';
  const auto read_one = [&] { shardings.list.push_back(ReadSharding(in)); };
  shardings.is_per_leaf ? in.ReadList('{', '}', read_one) : read_one();
}

Spelled<Shardings> Spell(const Sharding& sharding) {
  const auto name = [](Kind kind) {
    return kKindNames[static_cast<int>(kind)];
  };
  Dims grid = sharding.tiles;
  std::vector<std::string_view> kinds;
  for (const Sharding::Subgroup& subgroup : sharding.subgroups) {
    grid.push_back(subgroup.size);
    kinds.push_back(name(subgroup.kind));
  }
  Dims order(sharding.devices.size());
  for (int64_t k = 0; k < std::ssize(order); ++k)
    order[k] = sharding.devices[k];
  std::string text =
      sharding.kind == Kind::kTiled
          ? absl::StrCat("devices=[", absl::StrJoin(grid, ","), "]")
          : std::string(name(sharding.kind));
  if (sharding.kind == Kind::kMaximal) text += " device=";
  text += sharding.kind == Kind::kTiled && std::ranges::is_sorted(order)
              ? absl::StrCat("<=[", order.size(), "]")
              : absl::StrJoin(order, ",");
  if (kinds.size() == 1 && sharding.subgroups[0].kind == Kind::kReplicated) {
    text += " last_tile_dim_replicate";
  } else if (!kinds.empty()) {
    absl::StrAppend(&text, " last_tile_dims={", absl::StrJoin(kinds, ", "),
                    "}");
  }
  return {{.list = {sharding}}, absl::StrCat("{", text, "}")};
}

}  // namespace hlocheck
