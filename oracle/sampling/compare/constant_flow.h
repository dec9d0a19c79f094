// Which values a pass may be able to fold into constants.
#ifndef HLOCHECK_ORACLE_SAMPLING_COMPARE_CONSTANT_FLOW_H_
#define HLOCHECK_ORACLE_SAMPLING_COMPARE_CONSTANT_FLOW_H_

#include "absl/container/flat_hash_set.h"
#include "hlo/module.h"

namespace hlocheck {

class ConstantFlow {
 public:
  explicit ConstantFlow(const Module& module);

  // Whether the value, or an element of it, may follow from constants alone. It
  // errs toward yes for tuples, callees' parameters and loops' states.
  bool MayBeConstant(const Instruction& instruction) const {
    return values_.contains(&instruction);
  }

 private:
  absl::flat_hash_set<const Instruction*> values_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_SAMPLING_COMPARE_CONSTANT_FLOW_H_
