// XLA's buffer-assignment.txt: where in memory each value of a module lies.
#ifndef HLOCHECK_ORACLE_BUFFERS_ASSIGNMENT_H_
#define HLOCHECK_ORACLE_BUFFERS_ASSIGNMENT_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "hlo/shape.h"

namespace hlocheck::buffers {

// The bytes from `begin` up to `end` of an allocation.
struct Place {
  int64_t allocation = 0;
  int64_t begin = 0;
  int64_t end = 0;

  bool empty() const { return begin >= end; }
  bool StartsWith(const Place& other) const {
    return allocation == other.allocation && begin == other.begin;
  }
  // Empty if they share nothing.
  Place Shared(const Place& other) const;
  // "bytes 0 to 15 of allocation 3".
  std::string ToString() const;
};

struct Allocation {
  int64_t size = 0;
  // Whether it is freed when the module returns.
  bool is_temporary = false;
  // The caller's argument that it is: a number, and an index into its tuples.
  std::optional<std::pair<int64_t, Dims>> parameter;
};

struct Assignment {
  std::map<int64_t, Allocation> allocations;
  // By the name of the instruction that defines a value, and its index in that
  // instruction's nested tuples.
  std::map<std::pair<std::string, Dims>, Place> places;
};

absl::StatusOr<Assignment> ParseAssignment(std::string_view text);

}  // namespace hlocheck::buffers

#endif  // HLOCHECK_ORACLE_BUFFERS_ASSIGNMENT_H_
