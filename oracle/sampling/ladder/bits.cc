// The first step, where most comparisons end.
#include "oracle/sampling/ladder/steps.h"

namespace hlocheck {
namespace {

// Whether any element is not NaN. Sets `any_element` if there is one at all.
bool HasANumber(const Literal& value, bool& any_element) {
  for (const Literal& element : value.elements()) {
    if (HasANumber(element, any_element)) return true;
  }
  for (int64_t i = 0; i < value.size(); ++i) {
    any_element = true;
    if (!IsNanAt(value, i)) return true;
  }
  return false;
}

}  // namespace

OutputElements DifferentBits(const Sample& sample) {
  OutputElements elements;
  for (int64_t output = 0; output < std::ssize(sample.before.outputs);
       ++output) {
    const Literal& before = sample.before.outputs[output];
    const Literal& after = sample.after.outputs[output];
    for (int64_t i = 0; i < before.size(); ++i) {
      if (!SameElement(before, i, after, i)) elements.push_back({output, i});
    }
  }
  return elements;
}

bool IsOnlyNan(const Literal& value) {
  bool any_element = false;
  return !HasANumber(value, any_element) && any_element;
}

}  // namespace hlocheck
