// Says what a pass changed, in terms that do not depend on names, sizes, or how
// often it did so.
#ifndef HLOCHECK_FUZZ_CAMPAIGN_CHANGES_H_
#define HLOCHECK_FUZZ_CAMPAIGN_CHANGES_H_

#include <set>
#include <string>
#include <string_view>

#include "hlo/module.h"

namespace hlocheck {

// Such as "add to subtract", "attribute direction" or "removed pad". Never
// empty. Neither module need verify.
std::set<std::string> KindsOfChange(const Module& before, const Module& after);

// Such as "with pad".
std::set<std::string> KindsOfOp(const Module& module);

// The partitioner rewrites every op, so these are the ops that it was given and
// the collectives that it used: "with pad", "by collective-permute".
std::set<std::string> KindsOfPartitioning(const Module& whole,
                                          const Module& parts);
// Those that are due to the op of this name.
std::set<std::string> KindsOfPartitioning(const Module& whole,
                                          std::string_view op);
// What generating the code of the kernel of this name does away with: "removed
// pad".
std::set<std::string> KindsOfKernel(const Module& module,
                                    std::string_view kernel);
// Such as "with complex numbers".
std::set<std::string> RareKindsOfType(const Module& module);
// Such as "with a loop on direction=LT", or "inlined a loop".
std::set<std::string> KindsOfLoop(const Module& before, const Module& after);

}  // namespace hlocheck

#endif  // HLOCHECK_FUZZ_CAMPAIGN_CHANGES_H_
