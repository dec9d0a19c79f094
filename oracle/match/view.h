// A normal form for ops that only choose and arrange the elements of one array,
// so that different chains of them can be seen to be the same.
#ifndef HLOCHECK_ORACLE_MATCH_VIEW_H_
#define HLOCHECK_ORACLE_MATCH_VIEW_H_

#include <cstdint>
#include <optional>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "hlo/module.h"

namespace hlocheck {

// Where each element of an array lies in another, the base. The row-major
// offset of the element is written in the mixed radix of the axes' sizes, and
// each digit is multiplied by its stride.
struct View {
  struct Axis {
    int64_t size;
    int64_t stride;

    bool operator==(const Axis&) const = default;
    template <typename H>
    friend H AbslHashValue(H state, const Axis& axis) {
      return H::combine(std::move(state), axis.size, axis.stride);
    }
  };
  using Axes = absl::InlinedVector<Axis, 4>;

  // All of a base of this many elements, in order.
  static View Whole(int64_t count);

  int64_t OffsetInBase(int64_t offset) const;
  bool operator==(const View&) const = default;

  int64_t origin = 0;
  // None has size 1, and no two neighbours could be one.
  Axes axes;
};

// Whether it is a reshape, transpose, broadcast, slice, reverse or bitcast that
// a view describes.
bool IsView(const Instruction& instruction);

// The result of an instruction that IsView, given its operand. Nothing if that
// is no view of the same base, which for a whole one takes an odd bitcast.
std::optional<View> ViewThrough(const Instruction& instruction,
                                const View& operand);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_MATCH_VIEW_H_
