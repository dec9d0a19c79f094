// Which elements of its operands some elements of an op's result are made of,
// and the other way round.
#ifndef HLOCHECK_ORACLE_REGIONS_READS_H_
#define HLOCHECK_ORACLE_REGIONS_READS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "base/random.h"
#include "hlo/module.h"

namespace hlocheck {

// Row-major, into one array.
using Offsets = std::vector<int64_t>;

struct Read {
  // Stands for a zero, as in the padding of a convolution.
  static constexpr int64_t kZero = -1;

  int64_t operand;
  int64_t offset;
};

struct Reads {
  enum class Form : uint8_t {
    kElementwise,  // One list for each operand.
    kMovement,     // One list, which is the result.
    kProducts,     // Two lists of `terms` factors for each element.
    kFold,         // One list of `terms` for each element, and the init.
    kScatter,      // The elements as they start, and the updates to them.
  };

  Form form;
  int64_t terms = 1;
  std::vector<std::vector<Read>> lists;
  // For each update of a scatter, the place among the elements that it goes to.
  Offsets targets;
};

// How many elements of an operand each element of the result reads. Nothing if
// which they are depends on inputs, or if the op is not taken apart.
std::optional<int64_t> TermsPerElement(const Instruction& instruction);

// Of an instruction that has operands, and TermsPerElement. The elements
// ascend.
Reads ReadsOf(const Instruction& instruction,
              absl::Span<const int64_t> elements);

// Likewise. For each of these elements of an operand, one element of the result
// that reads it, or kUnread. At the edge of a window it may be a neighbour.
inline constexpr int64_t kUnread = -1;
Offsets ReadersOf(const Instruction& instruction, int64_t operand,
                  absl::Span<const int64_t> elements, Random& random);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_REGIONS_READS_H_
