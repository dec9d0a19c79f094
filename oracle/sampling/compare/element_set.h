// Sets of a result's elements, at one bit an element.
#ifndef HLOCHECK_ORACLE_SAMPLING_COMPARE_ELEMENT_SET_H_
#define HLOCHECK_ORACLE_SAMPLING_COMPARE_ELEMENT_SET_H_

#include <bit>
#include <cstdint>
#include <iterator>
#include <vector>

namespace hlocheck {

struct OutputElement {
  int64_t output = 0;  // Among the result's leaves, depth first.
  int64_t offset = 0;
};

class ElementSet {
 public:
  void Insert(OutputElement element);
  void Insert(const ElementSet& others);
  bool Contains(OutputElement element) const;

  bool empty() const { return size_ == 0; }
  int64_t size() const { return size_; }
  int64_t CountIn(int64_t output) const;
  // Of a set that is not empty.
  OutputElement front() const;

  // In order.
  template <typename Visit>
  void ForEach(Visit visit) const {
    for (int64_t output = 0; output < std::ssize(words_); ++output) {
      for (int64_t w = 0; w < std::ssize(words_[output]); ++w) {
        for (uint64_t bits = words_[output][w]; bits != 0; bits &= bits - 1)
          visit(OutputElement{output, w * kBits + std::countr_zero(bits)});
      }
    }
  }

  // Removes and returns the elements that `test` accepts.
  template <typename Test>
  ElementSet TakeIf(Test test) {
    ElementSet taken;
    ForEach([&](OutputElement element) {
      if (!test(element)) return;
      taken.Insert(element);
      words_[element.output][element.offset / kBits] &= ~Bit(element);
    });
    size_ -= taken.size();
    return taken;
  }

 private:
  static constexpr int64_t kBits = 64;
  static uint64_t Bit(OutputElement element) {
    return uint64_t{1} << (element.offset % kBits);
  }

  std::vector<std::vector<uint64_t>> words_;  // By output.
  int64_t size_ = 0;
};

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_COMPARE_ELEMENT_SET_H_
