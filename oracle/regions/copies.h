// The interpreter's index maps, read for a few elements of arrays that may be
// too large to hold.
#ifndef HLOCHECK_ORACLE_REGIONS_COPIES_H_
#define HLOCHECK_ORACLE_REGIONS_COPIES_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "base/random.h"
#include "hlo/module.h"
#include "interpreter/fast/block.h"

namespace hlocheck {

// A block of an operand that goes to the result, from and to several places.
struct Copies {
  struct Place {
    // Added to the block's own offsets.
    int64_t from = 0;
    int64_t to = 0;
    // Not so for a scatter's window that is out of bounds.
    bool lands = true;
  };

  // The element of the operand that goes to this one of the result, if any.
  std::optional<int64_t> Source(const Place& place, int64_t target) const;
  // One of the elements of the result that this one of the operand goes to.
  std::optional<int64_t> Target(const Place& place, int64_t source,
                                Random& random) const;

  int64_t operand;
  fast::Block block;
  // Of a gather or a scatter: one for each index vector, in order.
  std::vector<Place> places = {{}};
};

// The operands whose values say where a gather, a scatter, a dynamic-slice or a
// dynamic-update-slice reads or writes. None for another op.
absl::Span<Instruction* const> IndexOperands(const Instruction& instruction);

// Whether its indices are constants that break a promise of order, or put a
// scatter's window partly out of bounds.
bool HasUnspecifiedIndices(const Instruction& instruction);

// Whether it only copies elements, or is a scatter of one array, and its shapes
// and constants say which go where. Its arrays are static, and not empty.
bool HasCopies(const Instruction& instruction);

// Of an instruction that HasCopies. Later ones overwrite earlier ones, or in a
// scatter are combined with them.
std::vector<Copies> CopiesOf(const Instruction& instruction);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_REGIONS_COPIES_H_
