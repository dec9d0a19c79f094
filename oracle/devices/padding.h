// The padding of a shard holds anything, so no result may depend on it.
#ifndef HLOCHECK_ORACLE_DEVICES_PADDING_H_
#define HLOCHECK_ORACLE_DEVICES_PADDING_H_

#include "absl/functional/function_ref.h"
#include "oracle/judgement.h"

namespace hlocheck {

// The worst that `judge` says of two plain modules, with each of a few values
// for their uninitialised memory. Only the first gets the full search.
Judgement JudgeWithAnyPadding(
    const Region& sides, const OracleOptions& options,
    absl::FunctionRef<Judgement(const Region&, const OracleOptions&)> judge);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_DEVICES_PADDING_H_
