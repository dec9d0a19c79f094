// Judges the partitioner: a module of whole arrays against one device's code.
#ifndef HLOCHECK_ORACLE_DEVICES_PARTITIONING_H_
#define HLOCHECK_ORACLE_DEVICES_PARTITIONING_H_

#include <optional>

#include "hlo/module.h"
#include "oracle/judgement.h"

namespace hlocheck {

// Whether `after` is, or claims to be, `before` partitioned.
bool IsPartitioning(const Module& before, const Module& after);

Judgement JudgePartitioning(const Module& before, const Module& after,
                            const OracleOptions& options);

// The first values whose shards are wrong, if a region shows any.
std::optional<Region> FindWrongShards(const Module& before, const Module& after,
                                      const OracleOptions& options);

}  // namespace hlocheck

#endif  // HLOCHECK_ORACLE_DEVICES_PARTITIONING_H_
