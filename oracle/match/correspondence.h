// Which instruction of the module after a step stands for which of the module
// before it.
#ifndef HLOCHECK_ORACLE_MATCH_CORRESPONDENCE_H_
#define HLOCHECK_ORACLE_MATCH_CORRESPONDENCE_H_

#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "hlo/module.h"
#include "oracle/match/numbering.h"

namespace hlocheck {

struct Counterparts {
  const Instruction* before = nullptr;
  const Instruction* after = nullptr;
};

// Instructions correspond if they have one name, as passes leave it. Of the
// rest, those correspond that are the same op and have the same value.
class Correspondence {
 public:
  // Neither module need verify, but values are only compared if both do.
  Correspondence(const Module& before, const Module& after);

  // Of an instruction of either module. Null if it has none.
  const Instruction* CounterpartOf(const Instruction& instruction) const;

 private:
  void Pair(const Instruction* before, const Instruction* after);
  void PairByName(const Module& before, const Module& after,
                  bool within_computations);
  void PairByValue(const Module& before, const Module& after);

  absl::flat_hash_map<const Instruction*, const Instruction*> counterparts_;
};

// The steps that have one name, reached by calls of the same names if any are.
std::vector<std::pair<const Trace::Step*, const Trace::Step*>> Namesakes(
    const Trace& before, const Trace& after);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_MATCH_CORRESPONDENCE_H_
