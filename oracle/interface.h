// What a module's caller and its custom-calls rely on, whatever it computes.
#ifndef HLOCHECK_ORACLE_INTERFACE_H_
#define HLOCHECK_ORACLE_INTERFACE_H_

#include <optional>

#include "hlo/module.h"
#include "oracle/judgement.h"

namespace hlocheck {

// A judgement if the modules' values cannot be compared: the parameters or the
// result changed their shapes, or the number of devices changed.
std::optional<Judgement> CompareSignatures(const Module& before,
                                           const Module& after);

// A judgement if `after` may overwrite a parameter that `before` left alone.
std::optional<Judgement> CompareDonations(const Module& before,
                                          const Module& after);

// A judgement if a custom-call's operands no longer have the layouts that it
// asks for.
std::optional<Judgement> CompareOperandLayouts(const Module& before,
                                               const Module& after);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_INTERFACE_H_
