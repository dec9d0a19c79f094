// The GPUs that XLA can be asked to compile for, with none present.
#ifndef HLOCHECK_XLA_TARGETS_H_
#define HLOCHECK_XLA_TARGETS_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace hlocheck::xla {

inline constexpr std::string_view kCpu = "cpu";

bool IsKnownCard(std::string_view name);

// XLA's GpuTargetConfigProto as text, for a card's name or a file that holds
// one. Empty for the CPU.
absl::StatusOr<std::string> DescribeTarget(const std::string& target);

}  // namespace hlocheck::xla

#endif  // HLOCHECK_XLA_TARGETS_H_
