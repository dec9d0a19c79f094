#include "hlo/devices.h"

#include <utility>

#include "hlo/dims.h"

namespace hlocheck {

DeviceList::DeviceList(std::vector<int64_t> devices)
    : size_(std::ssize(devices)), listed_(std::move(devices)) {}

DeviceList DeviceList::Iota(int64_t count) {
  DeviceList iota;
  iota.size_ = count;
  return iota;
}

DeviceList DeviceList::Reordered(std::vector<Axis> axes) const {
  DeviceList list = *this;
  list.reorderings_.insert(list.reorderings_.begin(), std::move(axes));
  return list;
}

int64_t DeviceList::operator[](int64_t position) const {
  for (const std::vector<Axis>& axes : reorderings_) {
    int64_t rest = std::exchange(position, 0);
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
      position += rest % axis->size * axis->stride;
      rest /= axis->size;
    }
  }
  return listed_.empty() ? position : listed_[position];
}

bool DeviceList::IsPermutation() const {
  return hlocheck::IsPermutation(listed_);
}

bool DeviceList::operator==(const DeviceList& other) const {
  if (size_ != other.size_) return false;
  if (listed_ == other.listed_ && reorderings_ == other.reorderings_) {
    return true;
  }
  for (int64_t i = 0; i < size_; ++i) {
    if ((*this)[i] != other[i]) return false;
  }
  return true;
}

int64_t ReplicaGroups::count() const {
  return sizes.size() == 1 && sizes[0] > 0 ? members.size() / sizes[0]
                                           : std::ssize(sizes);
}

Dims ReplicaGroups::Group(int64_t number) const {
  const bool are_alike = sizes.size() == 1;
  int64_t position = are_alike ? number * sizes[0] : 0;
  for (int64_t i = 0; !are_alike && i < number; ++i) position += sizes[i];
  Dims group(sizes[are_alike ? 0 : number]);
  for (int64_t& member : group) member = members[position++];
  return group;
}

}  // namespace hlocheck
