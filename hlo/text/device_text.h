// Reads replica groups and shardings, in each of their spellings.
#ifndef HLOCHECK_HLO_TEXT_DEVICE_TEXT_H_
#define HLOCHECK_HLO_TEXT_DEVICE_TEXT_H_

#include "hlo/attributes.h"
#include "hlo/devices.h"
#include "hlo/text/scanner.h"

namespace hlocheck {

// `{{0,1},{2,3}}`, `[2,2]<=[2,2]T(1,0)` or `mesh['x'=2,'y'=2] {'x'}`.
void ReadValue(Scanner& in, ReplicaGroups& groups);

// `{replicated}`, `{devices=[2,1]<=[2]}`, `{mesh['x'=2], [{'x'},{}]}` and so
// on, or a list of such in braces.
void ReadValue(Scanner& in, Shardings& shardings);

// For an instruction of one array, or for all its leaves.
Spelled<Shardings> Spell(const Sharding& sharding);

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_TEXT_DEVICE_TEXT_H_
