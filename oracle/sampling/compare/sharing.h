// What two modules' entry computations compute by the very same instructions.
#ifndef HLOCHECK_ORACLE_SAMPLING_COMPARE_SHARING_H_
#define HLOCHECK_ORACLE_SAMPLING_COMPARE_SHARING_H_

#include "absl/container/flat_hash_set.h"
#include "hlo/module.h"

namespace hlocheck {

class Sharing {
 public:
  Sharing(const Module& before, const Module& after);

  // Whether the other module has the same expression of the parameters.
  bool IsShared(const Instruction& instruction) const {
    return shared_.contains(&instruction);
  }

  // Whether it is a changed comparison, floor, sort or the like, of values that
  // both modules compute alike and both decide on. Rounding before it cannot
  // excuse a different outcome, since both sides see the same rounded values.
  bool DecidesOnSharedValues(const Instruction& instruction) const {
    return decisions_.contains(&instruction);
  }

 private:
  absl::flat_hash_set<const Instruction*> shared_;
  absl::flat_hash_set<const Instruction*> decisions_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_COMPARE_SHARING_H_
