// What XLA needs to compile and run a module on several devices.
#ifndef HLOCHECK_XLA_DEVICES_H_
#define HLOCHECK_XLA_DEVICES_H_

#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "check/step.h"
#include "hlo/module.h"
#include "oracle/judgement.h"
#include "xla/worker.h"

namespace hlocheck::xla {

// XLA partitions whatever has partitions, and takes its counts from the caller.
// So the header gets them, code for one device is marked as manual, and a
// parameter with no sharding as replicated.
std::shared_ptr<const Module> ForDevices(std::shared_ptr<const Module> module);

std::optional<NotJudged> WhyXlaCannotSpread(const Module& input);

// Of a flat module: for each argument, the part of each device in turn.
absl::StatusOr<Buffers> BuffersByDevice(const Arguments& arguments,
                                        const Module& input);

}  // namespace hlocheck::xla

#endif  // HLOCHECK_XLA_DEVICES_H_
