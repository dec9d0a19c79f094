// What a module's caller and its custom-calls rely on, whatever it computes.
#ifndef HLOCHECK_ORACLE_INTERFACE_H_
#define HLOCHECK_ORACLE_INTERFACE_H_

#include <optional>

#include "hlo/module.h"
#include "oracle/judgement.h"

namespace hlocheck {

// A judgement if the modules' values cannot be compared: the parameters or the
// result changed their shapes.
std::optional<Judgement> CompareSignatures(const Module& before,
                                           const Module& after);

// Likewise if the devices changed, or which shard of a parameter each has.
std::optional<Judgement> CompareDevices(const Module& before,
                                        const Module& after);

// A judgement if `after` may overwrite a parameter that `before` left alone.
std::optional<Judgement> CompareDonations(const Module& before,
                                          const Module& after);

// A judgement if a custom-call's operands no longer have the layouts that it
// asks for: a miscompile, if layouts are known to have been assigned.
std::optional<Judgement> CompareOperandLayouts(const Module& before,
                                               const Module& after);

// A judgement if one of the user's kernels is now called with another config,
// which its meaning does not cover.
std::optional<Judgement> CompareKernels(const Module& before,
                                        const Module& after,
                                        const KernelMeanings* kernels);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_INTERFACE_H_
