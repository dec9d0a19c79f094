#include "oracle/sampling/compare/element_set.h"

#include "absl/log/log.h"

namespace hlocheck {

void ElementSet::Insert(OutputElement element) {
  if (element.output >= std::ssize(words_)) words_.resize(element.output + 1);
  std::vector<uint64_t>& words = words_[element.output];
  const int64_t w = element.offset / kBits;
  if (w >= std::ssize(words)) words.resize(w + 1);
  size_ += (words[w] & Bit(element)) == 0;
  words[w] |= Bit(element);
}

void ElementSet::Insert(const ElementSet& others) {
  others.ForEach([&](OutputElement element) { Insert(element); });
}

bool ElementSet::Contains(OutputElement element) const {
  const int64_t w = element.offset / kBits;
  return element.output < std::ssize(words_) &&
         w < std::ssize(words_[element.output]) &&
         (words_[element.output][w] & Bit(element)) != 0;
}

int64_t ElementSet::CountIn(int64_t output) const {
  if (output >= std::ssize(words_)) return 0;
  int64_t count = 0;
  for (const uint64_t word : words_[output]) count += std::popcount(word);
  return count;
}

OutputElement ElementSet::front() const {
  for (int64_t output = 0; output < std::ssize(words_); ++output) {
    for (int64_t w = 0; w < std::ssize(words_[output]); ++w) {
      if (words_[output][w] != 0)
        return {output, w * kBits + std::countr_zero(words_[output][w])};
    }
  }
  LOG(FATAL) << "the set is empty";
}

}  // namespace hlocheck
