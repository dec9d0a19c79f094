// Which devices hold the parts of an array, and which take part in a
// collective. Every spelling of these is read into the same types.
#ifndef HLOCHECK_HLO_DEVICES_H_
#define HLOCHECK_HLO_DEVICES_H_

#include <cstdint>
#include <vector>

#include "hlo/shape.h"

namespace hlocheck {

// Device numbers in order. It takes no more memory than its text did, however
// many devices there are.
class DeviceList {
 public:
  // One dimension of a view of a list: `size` positions, `stride` apart.
  struct Axis {
    int64_t size = 1;
    int64_t stride = 1;
    bool operator==(const Axis&) const = default;
  };

  DeviceList() = default;
  explicit DeviceList(std::vector<int64_t> devices);
  // 0 to count - 1.
  static DeviceList Iota(int64_t count);

  // The same devices, walked in the row-major order of `axes`, which must reach
  // each position once.
  DeviceList Reordered(std::vector<Axis> axes) const;

  int64_t size() const { return size_; }
  int64_t operator[](int64_t position) const;
  // Whether it holds each of 0 to size() - 1 once.
  bool IsPermutation() const;
  // Those that the text listed one by one; none for an iota.
  DimSpan listed() const { return listed_; }

  // The same numbers in the same order.
  bool operator==(const DeviceList& other) const;

 private:
  int64_t size_ = 0;
  std::vector<int64_t> listed_;
  std::vector<std::vector<Axis>> reorderings_;  // The last comes first.
};

// What the numbers stand for depends on channel_id and use_global_device_ids.
struct ReplicaGroups {
  // One group after another. With none, all devices are one group.
  DeviceList members;
  // The size of each group, or of all if they are alike.
  Dims sizes;

  int64_t count() const;
  Dims Group(int64_t number) const;
  bool operator==(const ReplicaGroups&) const = default;
};

// Of one array.
struct Sharding {
  enum class Kind : uint8_t {
    kReplicated,  // Each device has the whole.
    kManual,      // Each has a value of its own.
    kUnreduced,   // Each has a term of the reduction that gives the whole.
    kUnknown,     // Left to the compiler.
    kMaximal,     // One device has the whole.
    kTiled,
  };
  enum class Reduction : uint8_t { kSum, kMax, kMin };
  // The devices that have the same tile, and how their values are related.
  struct Subgroup {
    Kind kind = Kind::kReplicated;
    int64_t size = 1;
    bool operator==(const Subgroup&) const = default;
  };

  Kind kind = Kind::kReplicated;
  Reduction reduction = Reduction::kSum;
  // Into how many tiles each dimension is cut.
  Dims tiles;
  std::vector<Subgroup> subgroups;
  // Row-major over the tiles and then the subgroups; or the maximal device.
  DeviceList devices;

  bool operator==(const Sharding&) const = default;
};

// Of an instruction: one for each leaf of its shape, or one for all.
struct Shardings {
  std::vector<Sharding> list;
  bool is_per_leaf = false;

  const Sharding& OfLeaf(int64_t i) const { return list[is_per_leaf ? i : 0]; }
  bool operator==(const Shardings&) const = default;
};

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_DEVICES_H_
