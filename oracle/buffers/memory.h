// Which value each byte of memory holds.
#ifndef HLOCHECK_ORACLE_BUFFERS_MEMORY_H_
#define HLOCHECK_ORACLE_BUFFERS_MEMORY_H_

#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "oracle/buffers/assignment.h"

namespace hlocheck::buffers {

class Memory {
 public:
  // Values are numbered in the order in which they are made.
  struct Span {
    Place place;
    int64_t value;
  };

  void Write(const Span& span) {
    const Place& place = span.place;
    if (place.empty()) return;
    Split(place.allocation, place.begin);
    Split(place.allocation, place.end);
    spans_.erase(spans_.lower_bound({place.allocation, place.begin}),
                 spans_.lower_bound({place.allocation, place.end}));
    spans_.emplace(Key(place.allocation, place.begin), span);
  }

  // The first part of a span, once written, that now holds another value.
  std::optional<Span> Overwritten(const Span& span) const {
    const Place& place = span.place;
    auto next = spans_.upper_bound({place.allocation, place.begin});
    if (next != spans_.begin()) --next;
    for (;
         next != spans_.end() && next->first < Key(place.allocation, place.end);
         ++next) {
      const Place shared = next->second.place.Shared(place);
      if (!shared.empty() && next->second.value != span.value)
        return Span{shared, next->second.value};
    }
    return std::nullopt;
  }

  void AppendIntactParts(const Span& span, std::vector<Span>& parts) const {
    Span rest = span;
    while (const std::optional<Span> lost = Overwritten(rest)) {
      if (rest.place.begin < lost->place.begin) {
        parts.push_back(rest);
        parts.back().place.end = lost->place.begin;
      }
      rest.place.begin = lost->place.end;
    }
    if (!rest.place.empty()) parts.push_back(rest);
  }

  // Writes what `other` holds of the values from `first` on.
  void WriteNewer(const Memory& other, int64_t first) {
    for (const auto& [key, span] : other.spans_) {
      if (span.value >= first) Write(span);
    }
  }

  int64_t size() const { return std::ssize(spans_); }

 private:
  using Key = std::pair<int64_t, int64_t>;

  // Makes a span begin at this byte, if any holds it.
  void Split(int64_t allocation, int64_t byte) {
    const auto next = spans_.lower_bound({allocation, byte});
    if (next == spans_.begin()) return;
    Span& span = std::prev(next)->second;
    if (span.place.allocation != allocation || span.place.end <= byte) return;
    spans_.emplace(Key(allocation, byte),
                   Span{{allocation, byte, span.place.end}, span.value});
    span.place.end = byte;
  }

  // By allocation and first byte.
  std::map<Key, Span> spans_;
};

}  // namespace hlocheck::buffers

#endif  // HLOCHECK_ORACLE_BUFFERS_MEMORY_H_
