#include "oracle/buffers/assignment.h"

#include <algorithm>
#include <cstddef>
#include <optional>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace hlocheck::buffers {
namespace {

// Two of these add up within an int64_t.
constexpr int64_t kMostBytes = int64_t{1} << 61;

// From the first `start` to the next of `ends`.
std::string_view Between(std::string_view text, std::string_view start,
                         std::string_view ends) {
  const size_t first = text.find(start);
  if (first == std::string_view::npos) return {};
  text.remove_prefix(first + start.size());
  return text.substr(0, text.find_first_of(ends));
}

std::optional<int64_t> Count(std::string_view text) {
  int64_t count = 0;
  if (!absl::SimpleAtoi(text, &count) || count < 0 || count > kMostBytes)
    return std::nullopt;
  return count;
}

// {1,0}
std::optional<Dims> IndexIn(std::string_view text) {
  Dims index;
  for (const std::string_view number :
       absl::StrSplit(Between(text, "{", "}"), ',', absl::SkipEmpty())) {
    if (!absl::SimpleAtoi(number, &index.emplace_back())) return std::nullopt;
  }
  return index;
}

// allocation 3: size 40, parameter 0, shape |f32[10]| at ShapeIndex {}:
bool ReadAllocation(std::string_view line, Assignment& assignment,
                    std::optional<int64_t>& number) {
  number = Count(Between(line, "allocation ", ":"));
  const std::optional<int64_t> size = Count(Between(line, "size ", ",:"));
  const std::optional<Dims> index = IndexIn(Between(line, "ShapeIndex ", ":"));
  if (!number || !size || !index) return false;
  Allocation allocation = {*size,
                           absl::StrContains(line, "preallocated-temp") ||
                               absl::StrContains(line, "thread-local")};
  if (const auto parameter = Count(Between(line, ", parameter ", ",:")))
    allocation.parameter = {*parameter, *index};
  return assignment.allocations.try_emplace(*number, allocation).second;
}

// value: <101 state{1} (phi) @0> (size=512,offset=0): f32[8,16]{1,0}
bool ReadValue(std::string_view line, int64_t allocation,
               Assignment& assignment) {
  const std::string_view label = Between(Between(line, "<", ">"), " ", " ");
  const std::optional<int64_t> size = Count(Between(line, "(size=", ","));
  const std::optional<int64_t> offset = Count(Between(line, "offset=", ")"));
  const std::optional<Dims> index = IndexIn(label);
  return !label.empty() && index && size && offset &&
         assignment.places
             .try_emplace(
                 {std::string(label.substr(0, label.find('{'))), *index},
                 allocation, *offset, *offset + *size)
             .second;
}

}  // namespace

Place Place::Shared(const Place& other) const {
  if (allocation != other.allocation) return {};
  return {allocation, std::max(begin, other.begin), std::min(end, other.end)};
}

std::string Place::ToString() const {
  return absl::StrCat("bytes ", begin, " to ", end - 1, " of allocation ",
                      allocation);
}

absl::StatusOr<Assignment> ParseAssignment(std::string_view text) {
  Assignment assignment;
  std::optional<int64_t> allocation;
  int64_t number = 0;
  for (std::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    // Older releases go on to list each value's uses and live range.
    if (line.starts_with("Total bytes used")) break;
    const bool is_read =
        line.starts_with("allocation ")
            ? ReadAllocation(line, assignment, allocation)
            : !line.starts_with("value:") ||
                  (allocation && ReadValue(line, *allocation, assignment));
    if (!is_read) {
      return absl::InvalidArgumentError(
          absl::StrCat("line ", number,
                       " of the buffer assignment cannot be read, or repeats "
                       "an earlier one"));
    }
  }
  return assignment;
}

}  // namespace hlocheck::buffers
